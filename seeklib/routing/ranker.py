"""The interface that every routing method shares."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.method import Method
from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.numerics.arrays import Array, best, one_thread
from seeklib.parallel import for_each
from seeklib.routing.reasons import Evidence, Reason

Result = TypeVar("Result")
REASONS_SHOWN = 3
_PEOPLE_AT_ONCE = 30_000


@dataclass(eq=False)
class Ranker(Method):
    """Scores people for a question. A fitted ranker is read-only, so threads can share it.

    A method implements `parts`, or `score` as well if it has a faster way, and `_learn` if it learns.
    """

    QUESTIONS_PER_JOB: ClassVar[float] = np.inf
    """Where questions cost more than copying the model, they are shared out among workers."""
    QUESTIONS_AT_ONCE: ClassVar[int] = 1
    """How many questions `shortlists` is best given at a time."""
    WEIGHTS: ClassVar[tuple[str, ...]] = ()
    """The settings that can change after fitting."""
    WITH_NO_MATCH = "the order says little about who knows the subject"
    """What the ranking amounts to when nothing resembles the question."""

    def fit(self, corpus: Corpus, until: pd.Timestamp | None = None, progress: Progress = silent) -> Self:
        """Learn from the posts before `until`. Later questions still see all that was posted before them."""
        self.history = corpus.derived(History)
        self.until = self.history.now if until is None else until.timestamp()
        self.notes: list[str] = []
        with one_thread():
            self._learn(progress)
        return self

    def _learn(self, progress: Progress) -> None:
        pass

    def reweighted(self, **weights: Any) -> Self:
        """A copy of this fitted ranker with other values for settings in `WEIGHTS`."""
        if fixed := [name for name in weights if name not in self.WEIGHTS]:
            raise SeeklibError(f"Changing {fixed[0]} of {self.label} needs a new fit.")
        other = copy.copy(self)
        vars(other).update(weights)
        other.__post_init__()
        return other

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        """What each signal adds to the score of each of `people`."""
        raise NotImplementedError

    def score(self, question: Question, people: Array) -> Array:
        """The score of each of `people`; higher is better."""
        return np.sum(list(self.parts(question, people).values()), axis=0)

    def shortlists(self, questions: Sequence[Question], size: int) -> list[tuple[Array, Array]]:
        """For each question the candidates worth scoring, at least `size` if there are so many, and their scores."""
        return [(question.community, self.score(question, question.community)) for question in questions]

    def score_among(self, question: Question, people: Array) -> Array:
        """The scores of `shortlists`, had `people` been its only candidates."""
        return self.score(question, people)

    def top(
        self, question: Question, count: int, excluded: Array | None = None, among: Array | None = None
    ) -> tuple[Array, Array]:
        """The best people, of everyone or of those in `among`, and their scores. Never a bot or one of `excluded`."""
        if among is None:
            return self.tops([question], count, excluded)[0]
        people = np.setdiff1d(np.intersect1d(question.community, among), self._barred(excluded)).astype(np.int64)
        return _best(people, self.score_among(question, people) if len(people) else np.zeros(0), count)

    def tops(
        self, questions: Sequence[Question], count: int, excluded: Array | None = None
    ) -> list[tuple[Array, Array]]:
        """`top` for each question. For many questions, it is faster."""
        barred = self._barred(excluded)
        found = []
        # Questions go together only if as many barred people are known, so that later ones change nothing.
        for spare, alike in groupby(questions, lambda question: int(barred.searchsorted(question.known))):
            group = list(alike)
            step = max(1, min(self.QUESTIONS_AT_ONCE, _PEOPLE_AT_ONCE // (count + spare)))
            for first in range(0, len(group), step):
                for people, scores in self.shortlists(group[first : first + step], count + spare):
                    allowed = ~np.isin(people, barred) if spare else slice(None)
                    found.append(_best(people[allowed], scores[allowed], count))
        return found

    def _barred(self, excluded: Array | None) -> Array:
        return np.union1d(self.history.people.bots, np.zeros(0, int) if excluded is None else excluded)

    def in_batches(
        self, work: Callable[[Self, Array], Result], rows: Array, progress: Progress, step: str
    ) -> list[Result]:
        """`work(self, some_rows)` for `QUESTIONS_AT_ONCE` of the `rows` at a time, on workers if that pays."""
        size = self.QUESTIONS_AT_ONCE
        firsts = np.arange(0, len(rows), size)
        batch = partial(_batch, work, rows, size)
        return for_each(batch, self, firsts, self.QUESTIONS_PER_JOB / size, progress, step, frees_python=size > 1)

    def reasons(self, evidence: Evidence, person: int, amounts: dict[str, float]) -> list[Reason]:
        """The facts behind the signals that added most for `person`, given the `amounts` that each added."""
        reasons: list[Reason] = []
        for signal in sorted(amounts, key=amounts.__getitem__, reverse=True):
            if len(reasons) == REASONS_SHOWN or (reasons and amounts[signal] <= 0):
                break
            if reason := self.reason(evidence, signal, person):
                reasons.append(reason)
        return reasons

    def reason(self, evidence: Evidence, signal: str, person: int) -> Reason | None:
        """The facts behind one of the method's `parts`, if there are any to show."""
        return evidence.reason(signal, person)

    def remarks(self, question: Question) -> list[str]:
        """What the method went without, in general and for this question."""
        return self.notes

    def _answered_rows(self, most: int) -> Array:
        """The latest questions that were answered before the fitting date."""
        answers = self.history.answers
        recent = (answers.time < self.until) & (answers.question >= self.history.recent_rows(self.until).start)
        rows = np.unique(answers.question[recent])
        return rows[max(len(rows) - most, 0) :]

    def _example(self, row: int) -> tuple[Question, Array]:
        """The question, and those who answered it before the fitting date."""
        return self.history.question(row), self.history.answerers_of(row, self.until)


def _best(people: Array, scores: Array, count: int) -> tuple[Array, Array]:
    order = best(scores, count)
    return people[order], scores[order]


def _batch(work: Callable[[Any, Array], Result], rows: Array, size: int, ranker: Ranker, first: int) -> Result:
    return work(ranker, rows[first : first + size])
