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
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import DAY, MINUTE, Array, Matrix, one_thread
from seeklib.routing.conditions import Conditions

COLUMNS = ["wait_minutes", "wait_low", "wait_high", "p_answer_24h"]
FEWEST_TO_LEARN = 300
TRAINING_QUESTIONS = 20_000
_TREES: dict[str, Any] = {
    "max_iter": 120,
    "learning_rate": 0.04,
    "max_depth": 4,
    "min_samples_leaf": 60,
    "max_features": 0.4,
    "early_stopping": False,
    "random_state": 0,
}


class Wait(dict[str, float]):
    """One question's `COLUMNS`, with the `resolution` in seconds of the times that they were learnt from."""

    def __init__(self, figures: dict[str, float], resolution: float) -> None:
        super().__init__(figures)
        self.resolution = resolution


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
        if history.resolution >= DAY:
            self.notes.append("The data has dates without times, so waits are known only to the day.")
        rows = history.questions_between(-np.inf, until)[-TRAINING_QUESTIONS:]
        waits = np.log1p(first_waits(history, rows, until))
        answered = ~np.isnan(waits)
        settled = history.times[rows] + DAY <= until
        in_a_day = waits <= np.log1p(DAY / MINUTE)
        self._usual = np.quantile(waits[answered], [0.5, 0.1, 0.9]) if answered.any() else np.full(3, np.nan)
        self._usual_chance = (in_a_day[settled].sum() + 1) / (settled.sum() + 2) if settled.any() else np.nan
        self._median: _Stack | None = None
        self._chance: _Stack | None = None
        if answered.sum() < FEWEST_TO_LEARN:
            fallback = "the wait is the community's usual one" if answered.any() else "no wait can be given"
            self.notes.append(f"With {answered.sum()} answered questions to learn from, {fallback}.")
            return

        self._vocabulary = corpus.derived(Vocabulary, until)
        self._conditions = Conditions(history, self._usual[0])
        facts, words = self._describe([history.question(row) for row in rows])
        with one_thread():
            progress(0.5, "Learning how long questions wait")
            self._fit_median(facts[answered], words[answered], (waits - facts.recent_wait.to_numpy())[answered])
            if min(in_a_day[settled].sum(), (~in_a_day[settled]).sum()) >= 30:
                trees = HistGradientBoostingClassifier(**_TREES)
                self._chance = _Stack(trees).fit(facts[settled], words[settled], in_a_day[settled])

    def _fit_median(self, facts: pd.DataFrame, words: Matrix, excess: Array) -> None:
        trees = HistGradientBoostingRegressor(loss="absolute_error", **_TREES)
        split = len(excess) * 3 // 4
        trial = _Stack(trees).fit(facts[:split], words[:split], excess[:split])
        errors = excess[split:] - trial.predict(facts[split:], words[split:])
        low, high = np.quantile(errors, [0.1, 0.9])
        self._margins = np.array([0, min(low, 0), max(high, 0)])
        self._median = _Stack(trees).fit(facts, words, excess)

    def _describe(self, questions: Sequence[Question]) -> tuple[pd.DataFrame, Matrix]:
        facts = pd.DataFrame([self._conditions.of(question) for question in questions], dtype=float)
        return facts, self._vocabulary.weighted(self._vocabulary.of_questions(questions))

    def usual(self, count: int) -> pd.DataFrame:
        """What `predict` gives when it knows nothing of the questions."""
        return pd.DataFrame([[*np.expm1(self._usual), self._usual_chance]] * count, columns=COLUMNS, dtype=float)

    def predict(self, questions: Sequence[Question]) -> pd.DataFrame:
        """A row of `COLUMNS` for each question."""
        if not (self._median and questions):
            return self.usual(len(questions))
        facts, words = self._describe(questions)
        with one_thread():
            medians = facts.recent_wait.to_numpy() + self._median.predict(facts, words)
            chances = self._chance.predict(facts, words) if self._chance else np.full(len(facts), self._usual_chance)
        waits = np.expm1(np.maximum(medians[:, None] + self._margins, 0))
        return pd.DataFrame(np.column_stack([waits, chances]), columns=COLUMNS)


class _Stack:
    """Trees on the facts and on one more column: a linear model's out-of-fold reading of the words."""

    def __init__(self, trees: Any) -> None:
        self._trees = trees
        self._linear = Ridge(alpha=8.0, solver="sparse_cg")

    def fit(self, facts: pd.DataFrame, words: Matrix, targets: Array) -> Self:
        words = _with_constant(words)
        reading = cross_val_predict(self._linear, words, targets.astype(float), cv=KFold(5))
        self._linear.fit(words, targets.astype(float))
        self._trees.fit(np.column_stack([facts, reading]), targets)
        return self

    def predict(self, facts: pd.DataFrame, words: Matrix) -> Array:
        inputs = np.column_stack([facts, self._linear.predict(_with_constant(words))])
        if isinstance(self._trees, HistGradientBoostingClassifier):
            return self._trees.predict_proba(inputs)[:, 1]
        return self._trees.predict(inputs)


def _with_constant(words: Matrix) -> Matrix:
    """Posts without text leave no words, and a model needs at least one column."""
    return sparse.hstack([words, np.ones((words.shape[0], 1))], format="csr")
