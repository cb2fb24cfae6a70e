"""What a signal of `blend` is, and the steps that several signals share."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.numerics import ragged
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array, Matrix
from seeklib.numerics.timeline import Past, Timeline
from seeklib.text.search import Authorship, Weighted

Columns: TypeAlias = dict[str, Array]
"""Figures by name, each shaped like the people asked about."""
_NEIGHBOURS = 10
_BORROWED_TAGS = 3


class Cases:
    """Several questions, with what has been looked up for them, so that no signal looks anything up twice."""

    def __init__(self, history: History, questions: Sequence[Question]) -> None:
        self.history = history
        self.questions = questions
        self.at = np.array([question.at for question in questions])
        self.known = np.array([question.known for question in questions])
        self.askers = np.array([question.asker for question in questions])
        counts = np.concatenate([question.counts for question in questions])
        self.terms = Weighted(*ragged.joined([question.terms for question in questions]), counts)
        self.similar = history.question_words.similar_to_each(self.terms, self.at)
        self.tags = self._tags()
        """Each one's own or, with none, those of its nearest neighbours."""
        self.leads: dict[str, Leads] = {}
        """What each signal's `search` found, by the signal's name."""

    def _tags(self) -> Weighted:
        tags = [question.tags for question in self.questions]
        if len(self.history.tags.names) and not all(map(len, tags)):
            tags = [own if len(own) else likely[likely >= 0] for own, likely in zip(tags, self._likely(), strict=True)]
        starts, numbers = ragged.joined(tags)
        return Weighted(starts, numbers, np.ones(len(numbers), np.float32))

    def _likely(self) -> Array:
        """A padded table of the commonest tags on the most similar questions."""
        similar = self.similar
        starts, entries = ragged.unpadded(ragged.leading(similar.starts, similar.weights, _NEIGHBOURS))
        voters = Matrix((similar.weights[entries] ** 2, np.arange(len(entries)), starts), (len(self.at), len(entries)))
        votes = voters @ self.history.tags.by_post[self.history.questions[similar.numbers[entries]]]
        votes.sort_indices()
        chosen = ragged.leading(votes.indptr, votes.data, _BORROWED_TAGS)
        strength = ragged.picked(votes.data, chosen, 0)
        return np.where(strength >= strength[:, :1] / 2, ragged.picked(votes.indices, chosen, -1), -1)


class Pairs:
    """`cases`, each with a row of `people`, padded with -1. `at` is their times, as a column."""

    def __init__(self, cases: Cases, people: Array) -> None:
        self.cases = cases
        self.people = np.ascontiguousarray(people, np.int64)
        self.at = cases.at[:, None]
        self._pasts: dict[Timeline, Past] = {}

    def past(self, timeline: Timeline) -> Past:
        """What each person had done when the question came. Each timeline is searched once."""
        if timeline not in self._pasts:
            self._pasts[timeline] = timeline.past(self.people, self.at)
        return self._pasts[timeline]

    def figures(self, leads: "Leads") -> Columns:
        """The figures of `leads` for these people."""
        entries = ragged.find(leads.starts, leads.people, self.people, len(self.cases.history.people))
        return {name: ragged.picked(values, entries, 0) for name, values in leads.figures.items()}


class Candidates(NamedTuple):
    """A padded row of people for each question, best first. Twice the weight has twice as many of them taken."""

    people: Array
    weight: float


class Signal:
    """One kind of evidence about people. It is built once for a corpus, and learns only from before `until`."""

    name: ClassVar[str]
    label: ClassVar[str]
    MIX: ClassVar[dict[str, float]] = {}
    """The weights of its columns before anything is learnt; 0 for the others."""
    TURN: ClassVar[int] = 9
    """Where two lists give their people the same place, the signal with the lower turn goes first."""

    def __init__(self, corpus: Corpus, until: float, seed: int) -> None:
        self.history = corpus.derived(History)
        self.until = until
        self.seed = seed
        self._prepare()

    def _prepare(self) -> None:
        """Build whatever `columns` and `candidates` will look up."""

    def search(self, cases: Cases) -> "Leads | None":
        """Work that `columns` and `candidates` share. It is done once, and kept in `cases.leads`."""
        return None

    def columns(self, pairs: Pairs) -> Columns:
        """The signal's figures for `pairs.people`, from what came before each question, each at a size of about 1."""
        raise NotImplementedError

    def candidates(self, cases: Cases, size: int) -> list[Candidates]:
        """Lists of at most `size` people whom the signal points to."""
        return []


class Leads(NamedTuple):
    """For each question, a ragged row of the few `people` whom something points to. Everyone else's figures are 0."""

    starts: Array
    people: Array
    figures: Columns

    def leading(self, column: str, size: int) -> Array:
        """A padded table of at most `size` people with the highest figures above 0."""
        return ragged.picked(self.people, ragged.leading(self.starts, self.figures[column], size), -1)


def busiest(doers: Authorship, times: Array, at: Array, events: int, size: int) -> Array:
    """The `size` people who did most of the last `events` things before each of `at`, the latest counting most."""
    ends = times.searchsorted(at)
    starts, latest = ragged.ranges(np.maximum(ends - events, 0), ends)
    freshness = 1 / (ragged.for_entries(starts, at + HOUR) - times[latest])
    return Leads(*doers.spread_each(Weighted(starts, latest, freshness), at)).leading("sum", size)


def logs(columns: Columns, scale: float) -> Columns:
    """log(1 + `scale` × value) of each column."""
    return {name: np.log1p(scale * values, dtype=np.float32) for name, values in columns.items()}


def log_minutes(seconds: Array) -> Array:
    """A time since something last happened, where never counts as a thousand days."""
    return np.log1p(np.minimum(seconds, 1_000 * DAY) / MINUTE, dtype=np.float32)
