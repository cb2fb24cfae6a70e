"""What a signal of `blend` is, and the steps that several signals share."""

from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array, best

Columns: TypeAlias = dict[str, Array]
"""Figures by name, each with a value for every person asked about."""


class Case:
    """One question, with what has been looked up for it, so that no signal looks anything up twice."""

    def __init__(self, history: History, question: Question) -> None:
        self.history = history
        self.question = question
        self.at = question.at
        self.similar = history.question_words.similar(question.terms, question.counts, question.at)
        self.tags = question.tags if len(question.tags) else history.likely_tags(*self.similar)
        """Its own or, with none, those of its nearest neighbours."""
        self.leads: dict[str, Leads] = {}
        """What each signal's `search` found, by the signal's name."""


class Candidates(NamedTuple):
    """People worth scoring, best first. A list of twice the weight has twice as many of its people taken."""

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

    def search(self, case: Case) -> "Leads | None":
        """Work that `columns` and `candidates` share. It is done once for a question, and kept in `case.leads`."""
        return None

    def columns(self, case: Case, people: Array) -> Columns:
        """The signal's figures for `people`, from what came before the question, each at a size of about 1."""
        raise NotImplementedError

    def candidates(self, case: Case, size: int) -> list[Candidates]:
        """Lists of at most `size` people whom the signal points to."""
        return []


class Leads:
    """The few `people` whom something points to, with `figures` for each. Everyone else has 0."""

    def __init__(self, people: Array, figures: Columns) -> None:
        self.people = people
        self.figures = figures

    def leading(self, column: str, size: int) -> Array:
        """At most `size` people with the highest figures above 0."""
        values = self.figures[column]
        return self.people[best(values, min(size, int(np.count_nonzero(values))))]

    def of(self, people: Array, known: int) -> Columns:
        """The figures of any `people` among the first `known`."""
        if not len(self.people):
            return dict.fromkeys(self.figures, np.zeros(len(people), np.float32))
        places = np.full(known, -1)
        places[self.people] = np.arange(len(self.people))
        places = places[people]
        table = np.where(places >= 0, [values[places] for values in self.figures.values()], 0)
        return dict(zip(self.figures, table, strict=True))


def busiest(people: Array, times: Array, at: float, events: int, size: int) -> Array:
    """The `size` people who did most of the last `events` things before `at`, the latest counting most."""
    end = times.searchsorted(at)
    latest = slice(max(0, end - events), end)
    activity = np.bincount(people[latest] + 1, 1 / (HOUR + at - times[latest]))[1:]  # an unknown author is -1
    active = (activity > 0).nonzero()[0]
    return active[best(activity[active], size)]


def logs(columns: Columns, scale: float) -> Columns:
    """log(1 + `scale` × value) of each column."""
    return dict(zip(columns, np.log1p(scale * np.array(list(columns.values()), np.float32)), strict=True))


def log_minutes(seconds: Array) -> Array:
    """A time since something last happened, where never counts as a thousand days."""
    return np.log1p(np.minimum(seconds, 1_000 * DAY) / MINUTE)
