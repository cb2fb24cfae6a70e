"""Finding advocates, in the user's terms."""

from typing import Self

import pandas as pd

from seeklib import advocacy
from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.blend import lead
from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.strategies import LABELS
from seeklib.base.phrases import counted, listed
from seeklib.base.progress import Progress, part, silent
from seeklib.classifier import Classification, Labels, checked_labels
from seeklib.corpus import Corpus
from seeklib.text.lexicons import CATEGORIES, WordLists

_EVERYONE = Campaign()
_BUILT_IN = WordLists()
_WHY_UNMEASURED = {
    CATEGORIES: "the word lists are English and their own posts are not, or have no words",
    ("entropy",): "their own posts have no words",
    ("targeting",): "their own posts name nobody",
    ("hub", "authority"): "the data shows no reposts among them",
}


class AdvocateFinder(Classification):
    """Ranks accounts by how much they resemble the labelled advocates.

    `method` is a key of `seeklib.advocacy.METHODS`; `settings` go to that method.

    >>> texts = {"ann": "vote yes today", "bob": "vote yes now", "cy": "nice cake today", "di": "nice cake now"}
    >>> posts = pd.DataFrame({"post_id": list("1234"), "author_id": list(texts), "text": list(texts.values())})
    >>> finder = AdvocateFinder().fit(Corpus(posts.assign(created_at="2025-01-01")), {"ann": True, "cy": False})
    >>> finder.scores[["bob", "di"]].idxmax()
    'bob'
    """

    METHODS = advocacy.METHODS
    ITEM = "account in the comparison"
    WANTED = "accounts labelled as advocates"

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
        self._learn(self.accounts, checked_labels(corpus, "advocates", labels), part(progress, 0.6, 1))
        self.is_lead = not self.known[1].any()
        return self

    @property
    def notes(self) -> list[str]:
        """What the model went without."""
        accounts = self.accounts
        notes = []
        if self.is_lead:
            notes.append("No account is labelled as an advocate, so this ranking is a lead and not a classification.")
        if outside := len(self.labels) - len(self.known[0]):
            notes.append(f"{counted(outside, 'labelled account')} did not post in this campaign, or matched nobody.")
        missing = accounts.strategies.columns[accounts.strategies.isna().mean() > 0.5]
        for strategies, cause in _WHY_UNMEASURED.items():
            if names := [LABELS[name].lower() for name in missing if name in strategies]:
                notes.append(f"Not measured for most accounts, since {cause}: {listed(names)}.")
        if not accounts.covered.all():
            covered = f"{accounts.covered.sum():,} of {len(accounts):,}"
            notes.append(f"The ties table covers {covered} accounts. The others' ties are unknown, not zero.")
        return notes

    def ranking(self) -> pd.DataFrame:
        """Every account, likeliest first. A labelled one's score comes from a model that did not see its label."""
        accounts = self.accounts
        names = accounts.history.people.names.array[accounts.people]
        table = pd.DataFrame({"score": self.scores, "name": names, "label": self._label_column()})
        table = table.join([accounts.activity, accounts.strategies]).assign(ties_known=accounts.covered.astype(int))
        return table.sort_values("score", ascending=False, kind="stable").reset_index()

    def explain(self, account: str) -> pd.Series:
        """What each kind of evidence added to an account's score; for other methods, how its strategies stand out."""
        added = super().explain(account)
        return lead(self.accounts).loc[account] if added.empty else added
