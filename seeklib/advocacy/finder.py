"""Finding advocates, in the user's terms."""

from typing import Any, Self

import pandas as pd

from seeklib.advocacy import METHODS
from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.blend import Blend, lead
from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.base.method import make
from seeklib.base.phrases import counted, listed
from seeklib.base.progress import Progress, part, silent
from seeklib.classifier import Labels, checked_labels, located, queue
from seeklib.corpus import Corpus
from seeklib.text.lexicons import CATEGORIES, WordLists

_EVERYONE, _BUILT_IN = Campaign(), WordLists()


class AdvocateFinder:
    """`method` is a key of `seeklib.advocacy.METHODS`; `settings` go to that method."""

    def __init__(self, method: str = "blend", **settings: Any) -> None:
        self.method, self.classifier = method, make(METHODS, method, **settings)

    def fit(
        self,
        corpus: Corpus,
        labels: Labels | None = None,
        campaign: Campaign = _EVERYONE,
        word_lists: WordLists = _BUILT_IN,
        progress: Progress = silent,
    ) -> Self:
        """`labels` maps ids or handles to whether they are advocates; by default they are the corpus's own."""
        progress(0, "Measuring the accounts' strategies")
        self.accounts = corpus.derived(Accounts, campaign, word_lists)
        self.labels = checked_labels(corpus, "advocates", labels)
        self.known = known, truth = located(self.accounts.ids, self.labels)
        self.is_lead = not truth.any()
        if self.is_lead and self.classifier.NEEDS_LABELS:
            raise SeeklibError(f"The method {self.method} needs accounts labelled as advocates. blend works without.")
        scores = self.classifier.held_out(self.accounts, known, truth, part(progress, 0.6, 1))
        self.scores = pd.Series(scores, self.accounts.ids)
        return self

    @property
    def notes(self) -> list[str]:
        accounts, notes = self.accounts, []
        if self.is_lead:
            notes.append("No account is labelled as an advocate, so this ranking is a lead and not a classification.")
        if outside := len(self.labels) - len(self.known[0]):
            notes.append(f"{counted(outside, 'labelled account')} did not post in this campaign, or matched nobody.")
        missing = accounts.strategies.columns[accounts.strategies.isna().mean() > 0.5]
        if in_words := [LABELS[name].lower() for name in missing if name in CATEGORIES]:
            notes.append(f"Not measured for most accounts, since the word lists are English: {listed(in_words)}.")
        if in_ties := [LABELS[name].lower() for name in missing if name not in CATEGORIES]:
            notes.append(f"Not measured, for lack of words, mentions or reposts: {listed(in_ties)}.")
        if not accounts.covered.all():
            covered = f"{accounts.covered.sum():,} of {len(accounts):,}"
            notes.append(f"The ties table covers {covered} accounts. The others' ties are unknown, not zero.")
        return notes

    def ranking(self) -> pd.DataFrame:
        """Every account, likeliest first. A labelled one's score comes from a model that did not see its label."""
        accounts = self.accounts
        columns = {
            "score": self.scores,
            "name": pd.Series(accounts.history.people.names.array[accounts.people], accounts.ids),
            "label": self.labels.reindex(accounts.ids).astype("boolean").astype("Int8"),
        }
        table = (
            pd.DataFrame(columns)
            .join([accounts.activity, accounts.strategies])
            .assign(ties_known=accounts.covered.astype(int))
        )
        return table.sort_values("score", ascending=False, kind="stable").reset_index()

    def explain(self, account: str) -> pd.Series:
        """What each kind of evidence added to an account's score; for other methods, how its strategies stand out."""
        if account not in self.accounts.ids:
            raise SeeklibError(f"No account in the comparison has the id '{account}'.")
        row = self.accounts.ids.get_loc(account)
        if not isinstance(self.classifier, Blend):
            return lead(self.accounts).iloc[row]
        return self.classifier.drivers(self.accounts, *self.classifier.without(row, *self.known), row)

    def queue(self) -> pd.Index:
        """The unlabelled accounts, most worth labelling first."""
        return queue(self.scores, self.labels.index)
