"""Simple rankers that any method must beat to be worth its cost."""

import numpy as np

from seeklib.base.progress import Progress
from seeklib.history.history import Question
from seeklib.numerics.arrays import DAY, Array
from seeklib.numerics.timeline import Ledger, Timeline
from seeklib.routing.ranker import Ranker


class RandomOrder(Ranker):
    """Chance, the same each time for one question."""

    label = "Random"

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        seed = [self.random_state, abs(round(question.at * 1e3)), question.asker + 1]
        return {"chance": np.random.default_rng(seed).random(question.known)[people]}


class MostAnswers(Ranker):
    """How many questions a person has answered."""

    label = "Most answers so far"

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        return {"record": self.history.answered.count(people, question.at).astype(float)}


class LastActive(Ranker):
    """How lately a person posted."""

    label = "Whoever posted last"

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        return {"online": 1 / (1 + self.history.posted.idle(people, question.at) / DAY)}


class RecentAnswers(Ranker):
    """Answers that fade with time, counted and faded in whichever way did best before the fitting date."""

    label = "Recent answers"
    HALF_LIVES = DAY * np.array([7, 1 / 24, 1, 30, 180])
    """With nothing to go on, the first."""

    def _learn(self, progress: Progress) -> None:
        history = self.history
        replies = history.replies[~history.replies.by_asker]
        every_reply = Timeline(replies.person.to_numpy(), replies.time.to_numpy(), len(history.people))
        ledgers = [
            Ledger(timeline, np.ones((len(replies), len(self.HALF_LIVES)), np.float32), self.HALF_LIVES)
            for timeline in (every_reply, history.answered)  # or one reply for each question
        ]
        repliers = np.flatnonzero(np.diff(every_reply.starts))
        merit = np.zeros(len(ledgers) * len(self.HALF_LIVES))
        for question, responders in map(self._example, self._answered_rows(1_500)):
            people = np.setdiff1d(repliers[: repliers.searchsorted(question.known)], question.asker, True)
            sums = np.hstack([ledger.read(people, question.at) for ledger in ledgers])
            reached = sums[np.isin(people, responders)].max(axis=0, initial=0)
            ranks = np.maximum((sums >= reached).sum(axis=0), 1)
            merit += np.where(reached > 0, 1 / ranks, 0)
        counting, fading = divmod(int(merit.argmax()), len(self.HALF_LIVES))
        self.half_life = self.HALF_LIVES[fading]
        self._ledger = Ledger(ledgers[counting].timeline, np.ones((len(replies), 1), np.float32), [self.half_life])

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        recent = self._ledger.read(people, question.at)[:, 0].astype(float)
        # Where the sums have faded to nothing, the last to answer still comes first.
        return {"answering": recent + 1e-12 / (1 + self.history.answered.idle(people, question.at))}


class TextMatch(Ranker):
    """The question's tf-idf vector against the sum of the questions that a person has answered (the VSM baseline)."""

    label = "Text match"

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        history = self.history
        similar = history.question_words.similar(question.terms, question.counts, question.at)
        credited, matches = history.answerers.spread(*similar, question.at)
        sums = np.zeros(question.known)
        sums[credited] = matches["sum"]
        # The root of the count stands in for the length of the summed vector.
        return {"words": sums[people] / np.sqrt(history.answered.count(people, question.at) + 10)}
