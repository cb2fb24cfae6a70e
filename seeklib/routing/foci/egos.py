"""The circle of people around an asker, with their words and ties as they stood when the question was asked."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from seeklib.base.packing import Shared
from seeklib.corpus import Corpus
from seeklib.history.history import History, Question, RecentPosts
from seeklib.numerics.arrays import DAY, Array, Matrix, best, compiled, unit_rows
from seeklib.numerics.timeline import first_from

MOST_CONTACTS, FEWEST_CONTACTS, STAND_INS, POSTS_EACH, MOST_WORDS = 600, 5, 60, 500, 4_000

TAG_WEIGHT = 15.0
"""In place of idf, by which a rare word weighs about 8."""


@dataclass(frozen=True, eq=False)
class Ego:
    """`members` starts with the asker, unless the circle only stands in for one who has no ties."""

    egos: "Egos"
    members: Array
    at: float
    contacts: int
    """How many members, after the asker, are tied to them directly."""

    @property
    def scope(self) -> str | None:
        if not self.contacts:
            return "The asker has no ties yet, so the most active answerers stand in, matched on the question's words."
        if self.contacts < len(self.members) - 1:
            return f"The asker has few ties ({self.contacts}), so the circle is widened to their contacts' contacts."
        return None

    @cached_property
    def network(self) -> Matrix:
        """N: 1 in row i and column j where j has followed, answered, named or reposted i."""
        ties, places = self.egos.history.ties, np.full(len(self.egos.history.people), -1, np.int32)
        places[self.members] = np.arange(len(self.members))
        line = ties.timeline
        return Matrix(_adjacency(self.members, places, line.starts, line.times, self.egos.sources, self.at))

    @cached_property
    def among_contacts(self) -> Matrix:
        """N without the asker's own ties. They reach everyone, and would only give the asker a focus of one."""
        others = (np.arange(len(self.members)) >= bool(self.contacts)).astype(np.float32)
        ties = Matrix(self.network.multiply(others).multiply(others[:, None]))
        ties.eliminate_zeros()
        return ties

    def columns_of(self, question: Question) -> Array:
        """Those of S's columns that are words or tags of the question."""
        wanted = np.append(question.terms, question.tags + len(self.egos.history.words.ids))
        return np.flatnonzero(np.isin(self.content[1], wanted))

    @cached_property
    def content(self) -> tuple[Matrix, Array]:
        """S, as damped counts times idf with rows of unit length, and the term of each column."""
        history, texts, posted = self.egos.history, self.egos.texts, self.egos.history.posted
        ends = posted.ends(self.members, self.at)
        firsts = np.maximum(posted.starts[self.members], ends - POSTS_EACH)
        counts = Matrix(
            _summed_rows(firsts, ends, texts.indptr, texts.indices, texts.data, texts.shape[1]),
            (len(ends), texts.shape[1]),
        )
        users = np.bincount(counts.indices, minlength=1)
        terms = np.flatnonzero(users >= min(2, len(self.members)))
        terms = terms[np.sort(best(users[terms], MOST_WORDS))]
        counts = counts[:, terms]
        is_tag = terms >= len(history.words.ids)
        rarity = np.append(self.egos.idf(terms[~is_tag], self.at), np.full(is_tag.sum(), TAG_WEIGHT))
        idf = rarity * np.log((len(self.members) + 2) / users[terms])
        counts.data = np.log1p(counts.data) * idf[counts.indices]
        return unit_rows(counts), terms


class Egos(Shared):
    """Get it with `corpus.derived(Egos)`. It remembers the last few circles, so methods and sliders share them."""

    def __init__(self, corpus: Corpus) -> None:
        self.history = history = corpus.derived(History)
        usable = np.append(history.words.is_content, np.ones(len(history.tags.names), bool))
        usable[history.words.starting_with("#")] = False  # they are among the tags
        words, ties = sparse.hstack([history.words.counts, history.tags.by_post], format="csr"), history.ties
        self.spellings = np.append(history.words.spellings, history.tags.names.to_numpy(object))
        """Of the columns of `texts`: the terms, then the tags."""
        # A reply speaks for the question it answers too: in some exports it has no text of its own.
        texts = Matrix((words + history.answering @ words).multiply(usable.astype(np.float32)))
        texts.eliminate_zeros()
        self.texts = texts[history.posted.events]
        self.idf = corpus.derived(RecentPosts, 0).words.idf
        rows = ties.timeline.events
        self.sources = np.where(rows % 2, ties.other[rows], -1).astype(np.int32)
        self._own, self._stand_in = lru_cache(8)(self._own_circle), lru_cache(4)(self._stand_in_circle)

    def of(self, question: Question) -> Ego:
        if len(self.history.ties.of(question.asker, question.at, question.known)):
            return self._own(question.asker, question.at)
        # First-time askers of one day share a circle, and so one fit.
        ego = self._stand_in(question.at // DAY * DAY)
        return ego if len(ego.members) >= FEWEST_CONTACTS else self._stand_in(question.at)

    def _closest(self, people: Array, at: float, count: int, besides: Array) -> Array:
        """Those with the strongest and newest ties to `people`."""
        ties, known = self.history.ties, self.history.people.known(at)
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
        return Ego(self, best(activity, min(STAND_INS, (activity > 0).sum())) if activity.any() else answerers, at, 0)


@compiled
def _adjacency(members: Array, places: Array, starts: Array, times: Array, sources: Array, at: float) -> Array:
    linked = np.zeros((len(members), len(members)), np.float32)
    for row, person in enumerate(members):
        for slot in range(starts[person], first_from(times, starts[person], starts[person + 1], at)):
            if sources[slot] >= 0 and places[sources[slot]] >= 0:
                linked[row, places[sources[slot]]] = 1
    return linked


@compiled
def _summed_rows(
    firsts: Array, ends: Array, starts: Array, columns: Array, counts: Array, width: int
) -> tuple[Array, Array, Array]:
    room = 1
    for row in range(len(firsts)):
        room += starts[ends[row]] - starts[firsts[row]]
    sums, found, found_starts = (
        np.empty(room, np.float32),
        np.empty(room, np.int32),
        np.zeros(len(firsts) + 1, np.int32),
    )
    totals, size = np.zeros(width, np.float32), 0
    for row in range(len(firsts)):
        for entry in range(starts[firsts[row]], starts[ends[row]]):
            found[size] = columns[entry]
            size += totals[columns[entry]] == 0
            totals[columns[entry]] += counts[entry]
        for entry in range(found_starts[row], size):
            sums[entry], totals[found[entry]] = totals[found[entry]], 0
        found_starts[row + 1] = size
    return sums[:size], found[:size], found_starts
