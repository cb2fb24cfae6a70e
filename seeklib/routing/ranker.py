"""The interface that every routing method shares."""

import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.method import Method
from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.numerics.arrays import Array, best, one_thread
from seeklib.routing.reasons import Evidence, Reason

REASONS_SHOWN = 3


@dataclass(eq=False)
class Ranker(Method):
    """Scores people for a question. A fitted ranker is read-only, so threads can share it.

    A method implements `parts`, or `score` as well if it has a faster way, and `_learn` if it learns.
    """

    QUESTIONS_PER_JOB: ClassVar[float] = np.inf
    """Where questions cost more than copying the model, they are shared out among workers."""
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

    def shortlist(self, question: Question, size: int) -> tuple[Array, Array]:
        """The candidates worth scoring, at least `size` if the community has them, and their scores."""
        people = question.community
        return people, self.score(question, people)

    def score_among(self, question: Question, people: Array) -> Array:
        """The scores of `shortlist`, had `people` been its only candidates."""
        return self.score(question, people)

    def top(
        self, question: Question, count: int, excluded: Array | None = None, among: Array | None = None
    ) -> tuple[Array, Array]:
        """The best people, of everyone or of those in `among`, and their scores. Never a bot or one of `excluded`."""
        barred = self.history.people.bots if excluded is None else np.union1d(self.history.people.bots, excluded)
        if among is None:
            people, scores = self.shortlist(question, count + len(barred[barred < question.known]))
        else:
            people = np.setdiff1d(np.intersect1d(question.community, among), barred).astype(np.int64)
            scores = self.score_among(question, people) if len(people) else np.zeros(0)
        if len(barred):
            allowed = ~np.isin(people, barred)
            people = people[allowed]
            scores = scores[allowed]
        order = best(scores, count)
        return people[order], scores[order]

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
        return np.unique(answers.question[recent])[-most:]

    def _example(self, row: int) -> tuple[Question, Array]:
        """The question, and those who answered it before the fitting date."""
        return self.history.question(row), self.history.answerers_of(row, self.until)
