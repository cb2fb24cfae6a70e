"""The accounts of a campaign's comparison: their words and their ties."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.discovery.coordination import WINDOW, coordination_in
from seeklib.advocacy.discovery.matches import Matches
from seeklib.advocacy.strategies import hits, popularity, topic_entropy
from seeklib.base.cache import DerivedCache
from seeklib.base.errors import SeeklibError
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.history.ties import FOLLOW, MENTION, REPLY, REPOST
from seeklib.numerics.arrays import MINUTE, Array, Matrix, best, tally
from seeklib.text.lexicons import CATEGORIES, WordLists, english_markers, is_english

MOST_CELLS = 3 * 10**8
"""Accounts times terms: with very many accounts, fewer terms are kept."""


class Accounts(DerivedCache):
    """Get it with `corpus.derived(Accounts, campaign, word_lists)`. Row i of every matrix is the account `ids[i]`.

    `rows` are their posts within the campaign's dates, and `owners` says which account wrote each.
    """

    def __init__(self, corpus: Corpus, campaign: Campaign, word_lists: WordLists) -> None:
        self.history = history = corpus.derived(History)
        self.campaign = campaign
        self.word_lists = word_lists
        self.on_topic = campaign.matches(history)
        period = campaign.period(history)
        people = np.unique(history.authors[period][self.on_topic[period]])
        self.people = people[people >= 0]
        if len(self.people) < 2:
            what = f"'{campaign.name}'" if campaign.terms else "anything"
            raise SeeklibError(f"Fewer than two accounts posted {what} in those dates, so there is nobody to compare.")
        self.ids = pd.Index(history.people.ids.array[self.people], name="id")
        self.places = np.full(len(history.people) + 1, -1, np.int32)  # the extra place is where -1, nobody, lands
        self.places[self.people] = np.arange(len(self.people))
        self.rows = (period.start + np.flatnonzero(self.places[history.authors[period]] >= 0)).astype(np.int32)
        self.owners = self.places[history.authors[self.rows]]
        self.is_repost = (history.posts.kind == "repost").to_numpy()[self.rows]
        self._dates = history.times[period][[0, -1]]
        self._tie_events = history.tie_events()

    def __len__(self) -> int:
        return len(self.ids)

    def during(self, start: float, end: float) -> Self:
        """The same accounts, known only by what they did from `start` to just before `end`."""
        stage = copy(self)
        for name in [name for name in vars(self) if isinstance(getattr(Accounts, name, None), cached_property)]:
            delattr(stage, name)
        inside = slice(*self.history.times[self.rows].searchsorted([start, end]))
        stage.rows = self.rows[inside]
        stage.owners = self.owners[inside]
        stage.is_repost = self.is_repost[inside]
        stage._dates = self.history.times[stage.rows[[0, -1]]]
        return stage

    def summed(self, by_post: Matrix, columns: Array | None = None, own_only: bool = False) -> Matrix:
        """Rows of a matrix over all posts, summed by account; with `own_only`, reposts are left out."""
        owners = np.where(self.is_repost, -1, self.owners) if own_only else self.owners
        posts = tally(owners, self.rows, (len(self), by_post.shape[0]))
        blocks = (posts[start : start + 500] @ by_post for start in range(0, len(self), 500))
        return sparse.vstack([block if columns is None else block[:, columns] for block in blocks], format="csr")

    def commonest(self, among: Array, count: int) -> Array:
        """Of the terms `among`, those that the accounts use most."""
        posted = np.zeros(len(self.history.times), np.float32)
        posted[self.rows] = 1
        uses = (posted @ self.history.words.counts)[among]
        return among[np.sort(best(uses, min(count, (uses >= 2).sum())))]

    def words(self) -> Matrix:
        """Counts of the commonest terms, hashtags and mentions, reposts included."""
        counts = self.history.words.counts
        return self.summed(counts, self.commonest(np.arange(counts.shape[1]), min(50_000, MOST_CELLS // len(self))))

    def mentions(self, own_only: bool = False) -> Matrix:
        """How often each account names each handle."""
        words = self.history.words
        return self.summed(words.counts[:, words.starting_with("@")], own_only=own_only)

    @cached_property
    def word_members(self) -> dict[str, Array]:
        """For each word list, whether each term is on it."""
        return {category: self.word_lists.members(category, self.history.words) for category in CATEGORIES}

    @cached_property
    def hashtags(self) -> Matrix:
        """Whether each account used each tag."""
        return self.summed(self.history.tags.by_post).sign()

    def ties(self, *kinds: int, given: bool | None = None) -> Matrix:
        """Row i, column j: the weight of i's ties to j. Follows count whenever they were made.

        `given` keeps only the ties of the ties table, or only those that posts imply.
        """
        events = self._tie_events
        in_time = events.time.between(*self._dates) | np.isinf(events.time) | (events.kind == FOLLOW)
        events = events[events.kind.isin(kinds) & in_time]
        if given is not None:
            events = events[(events.post < 0) == given]
        return tally(self.places[events.source], self.places[events.target], (len(self),) * 2, events.weight.to_numpy())

    @cached_property
    def slices(self) -> dict[str, Matrix]:
        """The `follows` and the `interactions` among the accounts."""
        return {"follows": self.ties(FOLLOW).sign(), "interactions": self.ties(MENTION, REPOST, REPLY)}

    @cached_property
    def network(self) -> Matrix:
        """Row i, column j: 1 if i follows or addresses j, and 2 if both."""
        return self.slices["follows"] + self.slices["interactions"].sign()

    @cached_property
    def covered(self) -> Array:
        """Accounts whose ties are known: those in the ties table or, with no such table, all."""
        given = self.history.corpus.ties
        return self.ids.isin(pd.concat([given.source, given.target]).unique()) | given.empty

    @cached_property
    def strategies(self) -> pd.DataFrame:
        """A column for each key of `strategies.LABELS`; missing where it could not be measured."""
        words = self.history.words
        content = self.commonest(np.flatnonzero(words.is_content), 10_000)
        named = self.mentions(own_only=True)
        columns = self._word_rates() | {
            "entropy": topic_entropy(self.summed(words.counts, content, own_only=True)),
            "targeting": np.log1p(named @ popularity(self.history, named)) if named.nnz else np.nan,
        }
        return pd.DataFrame(columns | self._repost_scores(), self.ids, dtype=float)

    def _word_rates(self) -> dict[str, Array]:
        words = self.history.words
        own = ~self.is_repost

        def uses(terms: Array) -> Array:
            return np.bincount(self.owners[own], (words.counts @ terms.astype(np.float32))[self.rows[own]], len(self))

        totals = uses(np.ones(len(words.ids)))
        english = is_english(uses(english_markers(words)), totals)
        rates = {}
        for category, members in self.word_members.items():
            measurable = (totals > 0) & (english | (not self.word_lists.is_built_in(category)))
            rates[category] = np.where(measurable, 100 * uses(members) / np.maximum(totals, 1), np.nan)
        return rates

    def _repost_scores(self) -> dict[str, Array]:
        reposts = self.ties(REPOST)
        # Where reposts come from the ties table, an account that it leaves out has unknown scores, not low ones.
        measurable = (self.covered | (self.history.corpus.ties.kind != "repost").all()) & (reposts.nnz > 0)
        scores = zip(("hub", "authority"), hits(reposts), strict=True)
        return {name: np.where(measurable, np.log1p(values * len(self)), np.nan) for name, values in scores}

    @cached_property
    def coordinated(self) -> Matrix:
        """Row i, column j: how often the two posted the same thing together, at any date, if beyond chance."""
        return self.history.corpus.derived(coordination_in, WINDOW).ties[self.people][:, self.people]

    @property
    def matches(self) -> Matches:
        """The posts that any other account matched within coordination's window, whether by chance or not."""
        return self.history.corpus.derived(Matches, WINDOW)

    @cached_property
    def activity(self) -> pd.DataFrame:
        """Plain counts of each account's posts."""

        def total(chosen: Array | slice = slice(None)) -> Array:
            return np.bincount(self.owners[chosen], minlength=len(self))

        columns = {
            "posts": total(),
            "campaign_posts": total(self.on_topic[self.rows]),
            "repost_share": total(self.is_repost) / total(),
            "times_reposted": self.ties(REPOST).sum(axis=0).astype(int),
            "echoed_posts": total(np.isin(self.rows, self.matches.within(MINUTE))),
        }
        return pd.DataFrame(columns, self.ids)
