"""The circle of people around an asker, with their words and ties as they stood when the question was asked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from seeklib.base.cache import DerivedCache
from seeklib.base.packing import Shared
from seeklib.corpus import Corpus
from seeklib.history.history import History, Question, RecentPosts
from seeklib.numerics.arrays import DAY, Array, Matrix, best, tally, unit_rows
from seeklib.numerics.timeline import Ledger

MOST_CONTACTS = 600
FEWEST_CONTACTS = 5
STAND_INS = 60
POSTS_EACH = 500
MOST_WORDS = 4_000

TAG_WEIGHT = 15.0
"""In place of idf, by which a rare word weighs about 8."""
HALF_LIVES = np.array([0.5, 4, 32, 256])
"""In days. Together they make an answer count about in inverse proportion to its age, whatever the community's pace."""


@dataclass(frozen=True, eq=False)
class Ego(DerivedCache):
    """`members` starts with the asker, unless the circle only stands in for one who has no ties."""

    KEPT_OF_A_KIND = 40  # fits, one for each setting of the sliders
    egos: "Egos"
    members: Array
    at: float
    contacts: int
    """How many members, after the asker, are tied to them directly."""

    @property
    def scope(self) -> str | None:
        """A note for the reader, where the circle is not simply the asker's contacts."""
        if not self.contacts:
            return "The asker has no ties yet, so the most active answerers stand in, matched on the question's words."
        if self.contacts < len(self.members) - 1:
            return f"The asker has few ties ({self.contacts}), so the circle is widened to their contacts' contacts."
        return None

    @property
    def is_asker(self) -> Array:
        """For each member, whether they are the asker."""
        is_asker = np.zeros(len(self.members), bool)
        is_asker[:1] = self.contacts > 0
        return is_asker

    @cached_property
    def network(self) -> Matrix:
        """N: 1 in row i and column j where j has followed, answered, named or reposted i."""
        sources = self.egos.history.ties.timeline.summed(self.egos.sources, self.members, self.at)
        return sources[:, self.members].sign().sorted_indices()

    @cached_property
    def among_contacts(self) -> Matrix:
        """N without the asker's own ties. They reach everyone, and would only give the asker a focus of one."""
        others = np.where(self.is_asker, 0, 1).astype(np.float32)
        ties = Matrix(self.network.multiply(others).multiply(others[:, None]))
        ties.eliminate_zeros()
        return ties

    @cached_property
    def activity(self) -> Array:
        """How much each member has answered lately. It is never 0, so that foci still order those who never have."""
        return self.egos.answers.read(self.members, self.at) @ (1 / HALF_LIVES) + 1e-3

    def columns_of(self, question: Question) -> Array:
        """Those of S's columns that are words or tags of the question."""
        wanted = np.append(question.terms, question.tags + len(self.egos.history.words.ids))
        return np.flatnonzero(np.isin(self.terms, wanted))

    @property
    def usage(self) -> Matrix:
        """S: members by words, as damped counts times idf, with rows of unit length."""
        return self._content[0]

    @property
    def terms(self) -> Array:
        """The place in `egos.words_of` of each column of S."""
        return self._content[1]

    def posts(self) -> tuple[Matrix, Array]:
        """The members' posts and the questions that they answered: their counts of S's columns, and their rows."""
        history = self.egos.history
        own = np.concatenate([history.posted.before(member, self.at, POSTS_EACH) for member in self.members])
        rows = np.union1d(own, history.answering[own].indices)
        return self.egos.words_of(rows)[:, self.terms], rows

    @cached_property
    def _content(self) -> tuple[Matrix, Array]:
        history = self.egos.history
        counts = history.posted.summed(self.egos.texts, self.members, self.at, POSTS_EACH)
        users = np.bincount(counts.indices, minlength=1)
        terms = np.flatnonzero(users >= min(2, len(self.members)))
        terms = terms[np.sort(best(users[terms], MOST_WORDS))]
        counts = counts[:, terms]
        is_tag = terms >= len(history.words.ids)
        rarity = np.append(self.egos.idf(terms[~is_tag], self.at), np.full(is_tag.sum(), TAG_WEIGHT))
        idf = rarity * np.log((len(self.members) + 2) / users[terms])
        counts.data = np.log1p(counts.data) * idf[counts.indices]
        return unit_rows(counts), terms


class Egos(Shared, DerivedCache):
    """Get it with `corpus.derived(Egos)`. It remembers the last few circles, so methods and sliders share them."""

    def __init__(self, corpus: Corpus) -> None:
        self.history = history = corpus.derived(History)
        usable = np.append(history.words.is_content, np.ones(len(history.tags.names), bool))
        usable[history.words.starting_with("#")] = False  # they are among the tags
        words = self.words_of(slice(None))
        ties = history.ties
        # A reply speaks for the question it answers too: in some exports it has no text of its own.
        texts = Matrix((words + history.answering @ words).multiply(usable.astype(np.float32)))
        texts.eliminate_zeros()
        self.texts = texts[history.posted.events]
        self.idf = corpus.derived(RecentPosts, 0).words.idf
        self.answers = Ledger(history.answered, np.ones((len(history.answers), len(HALF_LIVES))), HALF_LIVES * DAY)
        rows = ties.timeline.events
        sources = np.where(ties.is_incoming(rows), ties.other[rows], -1)
        self.sources = tally(np.arange(len(rows)), sources, (len(rows), len(history.people)))
        """For each slot of the ties' timeline that holds an incoming tie, whom it is from."""

    def words_of(self, rows: Array | slice) -> Matrix:
        """The counts of the terms, then the tags, in these posts."""
        return sparse.hstack([self.history.words.counts[rows], self.history.tags.by_post[rows]], format="csr")

    def of(self, question: Question) -> Ego:
        """The circle of the question's asker."""
        if len(self.history.ties.of(question.asker, question.at, question.known)):
            return self.derived(Egos._own_circle, question.asker, question.at)
        # First-time askers of one day share a circle, and so one fit.
        ego = self.derived(Egos._stand_in_circle, question.at // DAY * DAY)
        return ego if len(ego.members) >= FEWEST_CONTACTS else self.derived(Egos._stand_in_circle, question.at)

    def _closest(self, people: Array, at: float, count: int, besides: Array) -> Array:
        """Those with the strongest and newest ties to `people`."""
        ties = self.history.ties
        known = self.history.people.known(at)
        rows = np.concatenate([ties.of(person, at, known)[-5_000:] for person in people])
        days = np.minimum((at - ties.time[rows]) / DAY, 90)
        strength = np.bincount(ties.other[rows], ties.weight[rows] / (1 + days / 7), known)
        strength[besides] = 0
        tied = np.flatnonzero(strength)
        return tied[best(strength[tied], count)]

    def _own_circle(self, asker: int, at: float) -> Ego:
        members = np.array([asker])
        contacts = self._closest(members, at, MOST_CONTACTS, members)
        members = np.append(members, contacts)
        if len(contacts) < FEWEST_CONTACTS:
            members = np.append(members, self._closest(contacts, at, STAND_INS - len(contacts), members))
        return Ego(self, members, at, len(contacts))

    def _stand_in_circle(self, at: float) -> Ego:
        history = self.history
        answerers = history.answers.person.to_numpy()[: history.answers.time.to_numpy().searchsorted(at)][-1_000:]
        posters = history.authors[: history.times.searchsorted(at)][-1_000:]
        activity = np.bincount(np.concatenate([np.repeat(answerers, 10), posters[posters >= 0]]))
        return Ego(self, best(activity, min(STAND_INS, int(np.count_nonzero(activity)))), at, contacts=0)
