"""How long a question will wait for its first reply, and whether one comes within a day."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.history.rhythm import Rhythm
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array, Matrix, one_thread
from seeklib.numerics.timeline import Ledger, Timeline

COLUMNS = ["wait_minutes", "wait_low", "wait_high", "p_answer_24h"]
FEWEST_TO_LEARN, TRAINING_QUESTIONS = 300, 20_000
_TREES: dict[str, Any] = {
    "max_iter": 120,
    "learning_rate": 0.04,
    "max_depth": 4,
    "min_samples_leaf": 60,
    "max_features": 0.4,
    "early_stopping": False,
    "random_state": 0,
}
_EVERYONE = np.zeros(1, np.int64)


def first_waits(history: History, rows: Array, until: float = np.inf) -> Array:
    """Minutes from each question in `rows` to its first answer; missing where none came before `until`."""
    firsts = history.answers[history.answers["first"] & (history.answers.time < until)]
    return firsts.set_index("question").wait.reindex(rows).to_numpy() / MINUTE


class WaitModel:
    """Boosted median regression on log minutes, with an 80% range from its errors on later, unseen questions."""

    def __init__(self, corpus: Corpus, until: float, progress: Progress = silent) -> None:
        """Learn from the questions before `until`."""
        history = corpus.derived(History)
        progress(0, "Learning how long questions wait")
        self.notes: list[str] = []
        rows = history.questions_between(-np.inf, until)[-TRAINING_QUESTIONS:]
        waits = np.log1p(first_waits(history, rows, until))
        answered, settled = ~np.isnan(waits), history.times[rows] + DAY <= until
        in_a_day = waits <= np.log1p(DAY / MINUTE)
        self._usual = np.quantile(waits[answered], [0.5, 0.1, 0.9]) if answered.any() else np.full(3, np.nan)
        self._usual_chance = (in_a_day[settled].sum() + 1) / (settled.sum() + 2) if settled.any() else np.nan
        self._median: _Stack | None = None
        self._chance: _Stack | None = None
        if answered.sum() < FEWEST_TO_LEARN:
            fallback = "the wait is the community's usual one" if answered.any() else "no wait can be given"
            self.notes.append(f"With {answered.sum()} answered questions to learn from, {fallback}.")
            return

        self._vocabulary, self._conditions = corpus.derived(Vocabulary, until), _Conditions(history, self._usual[0])
        facts, words = self._describe([history.question(row) for row in rows])
        with one_thread():
            progress(0.5, "Learning how long questions wait")
            self._fit_median(facts[answered], words[answered], waits[answered] - facts[answered, 0])
            if min(in_a_day[settled].sum(), (~in_a_day[settled]).sum()) >= 30:
                trees = HistGradientBoostingClassifier(**_TREES)
                self._chance = _Stack(trees).fit(facts[settled], words[settled], in_a_day[settled])

    def _fit_median(self, facts: Array, words: Matrix, excess: Array) -> None:
        trees = HistGradientBoostingRegressor(loss="absolute_error", **_TREES)
        split = len(excess) * 3 // 4
        trial = _Stack(trees).fit(facts[:split], words[:split], excess[:split])
        errors = excess[split:] - trial.predict(facts[split:], words[split:])
        low, high = np.quantile(errors, [0.1, 0.9])
        self._margins = np.array([0, min(low, 0), max(high, 0)])
        self._median = _Stack(trees).fit(facts, words, excess)

    def _describe(self, questions: Sequence[Question]) -> tuple[Array, Matrix]:
        facts = np.array([self._conditions.of(question) for question in questions])
        return facts, self._vocabulary.weighted(self._vocabulary.of_questions(questions))

    def usual(self, count: int) -> pd.DataFrame:
        """What `predict` gives when it knows nothing of the questions."""
        return pd.DataFrame([[*np.expm1(self._usual), self._usual_chance]] * count, columns=COLUMNS, dtype=float)

    def predict(self, questions: Sequence[Question]) -> pd.DataFrame:
        table = self.usual(len(questions))
        if self._median and questions:
            facts, words = self._describe(questions)
            with one_thread():
                waits = (facts[:, 0] + self._median.predict(facts, words))[:, None] + self._margins
                chances = self._chance.predict(facts, words) if self._chance else table.p_answer_24h
            return pd.DataFrame(np.column_stack([np.expm1(waits.clip(0)), chances]), columns=COLUMNS)
        return table


class _Stack:
    """Trees on the facts and on one more column: a linear model's out-of-fold reading of the words."""

    def __init__(self, trees: Any) -> None:
        self._trees, self._linear = trees, Ridge(alpha=8.0, solver="sparse_cg")

    def fit(self, facts: Array, words: Matrix, targets: Array) -> Self:
        words = _with_constant(words)
        reading = cross_val_predict(self._linear, words, targets.astype(float), cv=KFold(5))
        self._linear.fit(words, targets.astype(float))
        self._trees.fit(np.column_stack([facts, reading]), targets)
        return self

    def predict(self, facts: Array, words: Matrix) -> Array:
        inputs = np.column_stack([facts, self._linear.predict(_with_constant(words))])
        return (
            self._trees.predict_proba(inputs)[:, 1] if hasattr(self._trees, "classes_") else self._trees.predict(inputs)
        )


def _with_constant(words: Matrix) -> Matrix:
    """Posts without text leave no words, and a model needs at least one column."""
    return sparse.hstack([words, np.ones((words.shape[0], 1))], format="csr")


class _Conditions:
    """The state of the community and of the asker when a question arrives. The first fact is the recent log wait."""

    def __init__(self, history: History, usual: float) -> None:
        self.history, self._usual = history, usual
        firsts, people = history.answers[history.answers["first"]], len(history.people)
        first_times, answer_times = firsts.time.to_numpy(), history.answers.time.to_numpy()
        excess = np.column_stack([np.ones(len(firsts)), np.log1p(firsts.wait / MINUTE) - usual])
        lives = np.repeat([120 * DAY, 14 * DAY, DAY], 2)
        self._recent_waits = Ledger(_whole(first_times), np.tile(excess, 3), lives)
        self._asker_waits = Ledger(Timeline(history.authors[firsts.question], first_times, people), excess)
        self._answer_rhythm = Rhythm(_whole(first_times), first_times, 120 * DAY)
        self._answer_times, self._question_times = answer_times, history.times[history.questions]
        self._regulars = Ledger(history.answered, np.ones((len(answer_times), 1), np.float32), [14 * DAY])

    def of(self, question: Question) -> Array:
        history, at, text = self.history, question.at, question.text
        sums = self._recent_waits.read(_EVERYONE, at)[0]
        levels = sums[1::2] / (sums[::2] + 10)
        asker = np.array([max(question.asker, 0)])
        answered, excess = self._asker_waits.read(asker, at)[0] * (question.asker >= 0)
        posts, asked = history.posted.before(question.asker, at), len(history.asked.before(question.asker, at))
        idle = at - history.times[posts[-1]] if len(posts) else 1_000 * DAY
        answers, questions = (
            times.searchsorted(at) - times.searchsorted(at - np.array([HOUR, 6 * HOUR, DAY, 30 * DAY]))
            for times in (self._answer_times, self._question_times)
        )
        return np.concatenate([
            [self._usual + levels[0]], levels[1:] - levels[0],
            self._answer_rhythm.excess(_EVERYONE, at, (0, HOUR, 3 * HOUR, 8 * HOUR))[0], [at % DAY, (at / DAY + 3) % 7],
            answers[:3] / (answers[3] + 30), questions[:3] / (questions[3] + 30), [answers[3] / (questions[3] + 5)],
            self._regulars_around(question),
            [len(posts), asked, idle, excess / (answered + 3), (answered + 1) / (asked + 2)],
            [len(text), len(question.terms), len(question.tags), len(question.mentioned), text.count("?")],
        ])  # fmt: skip

    def _regulars_around(self, question: Question) -> Array:
        """The share of recent answering done by people who have just posted, for three meanings of "just"."""
        history, at = self.history, question.at
        end = history.times.searchsorted(at)
        people = np.unique(history.authors[max(0, end - 100) : end])
        people = people[(people >= 0) & (people != question.asker)]
        answering, idle = self._regulars.read(people, at)[:, 0], history.posted.idle(people, at)
        return answering @ (1 / (1 + idle[:, None] / [5 * MINUTE, HOUR, 6 * HOUR])) / (answering.sum() + 1)


def _whole(times: Array) -> Timeline:
    return Timeline(np.zeros(len(times), np.int64), times, 1)
