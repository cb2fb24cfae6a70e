"""How long a question will wait for its first reply, and whether one comes within a day."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.additive import AdditiveModel
from seeklib.numerics.arrays import DAY, MINUTE, Array, Matrix, one_thread
from seeklib.numerics.timeline import Ledger, Timeline
from seeklib.routing.conditions import OWN_FACTS, Conditions

COLUMNS = ["wait_minutes", "wait_low", "wait_high", "p_answer_24h"]
FEWEST_TO_LEARN = 300
TRAINING_QUESTIONS = 20_000
_AT_ONCE = 5_000
_RECENT_QUESTIONS = 100
"""A question's weight in the recent rate of answers halves with every so many later ones."""
_TRUST = 0.75
"""How much of the learnt correction to that rate holds on later questions."""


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
    """Additive median regression on log minutes, with an 80% range from its errors on later, unseen questions.

    The chance of an answer within a day is the recent rate, corrected likewise or, for a typed question, by its words
    alone.
    """

    def __init__(self, corpus: Corpus, until: float, learns: bool = True, progress: Progress = silent) -> None:
        """Learn from the questions before `until`. Unless it `learns`, every question gets the usual wait.

        It keeps only what it learnt, so a packed one also serves a corpus that has grown since.
        """
        self.history = history = corpus.derived(History)
        self.until = until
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
        self._median: AdditiveModel | None = None
        self._chance: AdditiveModel | None = None
        if not learns:
            return
        if answered.sum() < FEWEST_TO_LEARN:
            fallback = "the wait is the community's usual one" if answered.any() else "no wait can be given"
            self.notes.append(f"With {answered.sum()} answered questions to learn from, {fallback}.")
            return

        facts, words = self._describe([history.question(row) for row in rows])
        with one_thread():
            progress(0.5, "Learning how long questions wait")
            excess = waits - facts.recent_wait.to_numpy()
            self._median = AdditiveModel(median=True).fit(facts.to_numpy()[answered], words[answered], excess[answered])
            low, high = np.quantile(self._median.later_errors, [0.1, 0.9])
            self._margins = np.array([0, min(low, 0), max(high, 0)])
            # Until enough questions have had their day, the rate is a guess, and correcting it would teach nothing.
            usable = settled & (
                corpus.derived(_answer_rates)[0].searchsorted(history.times[rows]) >= _RECENT_QUESTIONS / 2
            )
            if min(in_a_day[usable].sum(), (~in_a_day[usable]).sum()) >= 30:
                excess = in_a_day - self._recent_rate(history.times[rows])
                own = facts[OWN_FACTS].to_numpy()
                self._chance = AdditiveModel().fit(own[usable], words[usable], excess[usable])

    def _recent_rate(self, times: Array) -> Array:
        """At each of `times`, the share answered within a day, of the latest questions that had had their day."""
        settled_at, rates = self.history.corpus.derived(_answer_rates)
        return np.append(np.nan, rates)[settled_at.searchsorted(times)]

    def _describe(self, questions: Sequence[Question]) -> tuple[pd.DataFrame, Matrix]:
        conditions = self.history.corpus.derived(Conditions, float(self._usual[0]))
        vocabulary = self.history.corpus.derived(Vocabulary, self.until)
        return conditions.of(questions), vocabulary.weighted(vocabulary.of_questions(questions))

    def usual(self, count: int) -> pd.DataFrame:
        """What `predict` gives when it knows nothing of the questions."""
        return pd.DataFrame([[*np.expm1(self._usual), self._usual_chance]] * count, columns=COLUMNS, dtype=float)

    def predict(self, questions: Sequence[Question], typed: bool = False) -> pd.DataFrame:
        """A row of `COLUMNS` for each question. One that is asked now counts as `typed` in any case."""
        if len(questions) > _AT_ONCE:
            batches = [questions[first : first + _AT_ONCE] for first in range(0, len(questions), _AT_ONCE)]
            return pd.concat([self.predict(batch, typed) for batch in batches], ignore_index=True)
        times = np.array([question.at for question in questions], float)
        chances = self._recent_rate(times)
        if not (self._median and questions):
            return self.usual(len(questions)).assign(p_answer_24h=chances)
        facts, words = self._describe(questions)
        with one_thread():
            medians = facts.recent_wait.to_numpy() + self._median.predict(facts.to_numpy(), words)
            if self._chance:
                # A typed line lacks the length and the author that the model learnt from, and misleads it.
                is_typed = typed | (times >= self.history.now)
                posted = self._chance.predict(facts[OWN_FACTS].to_numpy(), words)
                corrections = np.where(is_typed, self._chance.reading(words), posted)
                chances = (chances + _TRUST * corrections).clip(0.01, 0.99)
        waits = np.expm1(np.maximum(medians[:, None] + self._margins, 0))
        return pd.DataFrame(np.column_stack([waits, chances]), columns=COLUMNS)


def _answer_rates(corpus: Corpus) -> tuple[Array, Array]:
    """When each question had had its day, and from then on the fading share of those answered within it.

    The share counts one more success and one more failure.
    """
    history = corpus.derived(History)
    places = np.arange(len(history.questions), dtype=float)
    outcomes = np.column_stack([first_waits(history, history.questions) <= DAY / MINUTE, np.ones(len(places))])
    sums = Ledger(Timeline(np.zeros(len(places)), places, 1), outcomes, [_RECENT_QUESTIONS] * 2).sums
    return history.times[history.questions] + DAY, (sums[:, 0] + 1.0) / (sums[:, 1] + 2)
