"""The state of the community and of the asker when a question arrives, from which the wait is forecast."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.history.rhythm import Rhythm
from seeklib.numerics import ragged
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array
from seeklib.numerics.timeline import NamedLedger, Past, Timeline

_LATEST_POSTS = 100
_HALF_LIVES = {"season": 120 * DAY, "weeks": 14 * DAY, "day": DAY}
_PERIODS = {"hour": HOUR, "shift": 6 * HOUR, "day": DAY, "month": 30 * DAY}
_JUST_NOW = {"minutes": 5 * MINUTE, "hour": HOUR, "shift": 6 * HOUR}
OWN_FACTS = [
    "asker_posts", "asker_questions", "asker_idle", "asker_wait", "asker_answered",
    "length", "terms", "tags", "mentions", "question_marks",
]  # fmt: skip
"""Those of the question and its asker. The moment says how soon an answer comes, but not whether."""


class Conditions:
    """Facts about the moment of any question. Waits are log minutes, and `usual` is their median."""

    def __init__(self, corpus: Corpus, usual: float) -> None:
        self.history = history = corpus.derived(History)
        self._usual = usual
        firsts = history.answers[history.answers["first"]]
        times = firsts.time.to_numpy()
        excess = np.log1p(firsts.wait.to_numpy() / MINUTE) - usual
        self._everyone = everyone = Timeline(np.zeros(len(times), np.int64), times, 1)
        askers = Timeline(history.authors[firsts.question], times, len(history.people))
        self._answered = NamedLedger(everyone, {name: (1, life) for name, life in _HALF_LIVES.items()})
        self._excess = NamedLedger(everyone, {name: (excess, life) for name, life in _HALF_LIVES.items()})
        self._askers = NamedLedger(askers, {"answered": (1, np.inf), "excess": (excess, np.inf)})
        self._rhythm = Rhythm(everyone, times, 120 * DAY)
        self._answer_times = history.answers.time.to_numpy()
        self._question_times = history.times[history.questions]
        self._regulars = NamedLedger(history.answered, {"answers": (1, 14 * DAY)})

    def of(self, questions: Sequence[Question]) -> pd.DataFrame:
        """A row of facts for each question. The forecast is a correction to `recent_wait`."""
        at = np.array([question.at for question in questions])
        askers = np.array([question.asker for question in questions])
        everyone = self._everyone.past(np.zeros((len(at), 1), np.int64), at[:, None])
        rhythm = self._rhythm.excess_of(everyone, at, soon=HOUR, later=3 * HOUR, much_later=8 * HOUR)
        facts = {
            **self._recent_waits(everyone),
            **{f"rhythm_{name}": values[:, 0] for name, values in rhythm.items()},
            "time_of_day": at % DAY,
            "weekday": (at / DAY + 3) % 7,  # 1970 began on a Thursday
            **self._pace(at),
            **self._regulars_around(askers, at),
            **self._askers_record(askers, at),
            "length": [len(question.text) for question in questions],
            "terms": [len(question.terms) for question in questions],
            "tags": [len(question.tags) for question in questions],
            "mentions": [len(question.mentioned) for question in questions],
            "question_marks": [question.text.count("?") for question in questions],
        }
        return pd.DataFrame(np.array(list(facts.values()), float).T, columns=list(facts))

    def _recent_waits(self, everyone: Past) -> dict[str, Array]:
        answered = self._answered.of(everyone)
        excess = self._excess.of(everyone)
        level = {name: excess[name][:, 0] / (answered[name][:, 0] + 10) for name in _HALF_LIVES}
        return {
            "recent_wait": self._usual + level["season"],
            "change_in_weeks": level["weeks"] - level["season"],
            "change_in_a_day": level["day"] - level["season"],
        }

    def _pace(self, at: Array) -> dict[str, Array]:
        """How much of the last month's answering and asking was done just now."""
        answers = _counts(self._answer_times, at)
        questions = _counts(self._question_times, at)
        short = ("hour", "shift", "day")
        return {
            **{f"answers_{name}": answers[name] / (answers["month"] + 30) for name in short},
            **{f"questions_{name}": questions[name] / (questions["month"] + 30) for name in short},
            "answers_per_question": answers["month"] / (questions["month"] + 5),
        }

    def _regulars_around(self, askers: Array, at: Array) -> dict[str, Array]:
        """The share of recent answering done by people who have just posted, for three meanings of "just"."""
        history = self.history
        latest = history.times.searchsorted(at)[:, None] - 1 - np.arange(_LATEST_POSTS)
        authors = ragged.picked(history.authors, latest, -1)
        people = ragged.first_distinct(
            np.where(authors == askers[:, None], -1, authors), _LATEST_POSTS, len(history.people)
        )
        answering = self._regulars.read(people, at[:, None])["answers"]
        shares = answering / (answering.sum(axis=1, keepdims=True) + 1)
        idle = history.posted.idle(people, at[:, None])
        return {f"regulars_{name}": (shares / (1 + idle / seconds)).sum(axis=1) for name, seconds in _JUST_NOW.items()}

    def _askers_record(self, askers: Array, at: Array) -> dict[str, Array]:
        posted = self.history.posted.past(askers, at)
        asked = self.history.asked.count(askers, at)
        earlier = self._askers.read(askers, at)
        return {
            "asker_posts": posted.count,
            "asker_questions": asked,
            "asker_idle": np.minimum(posted.idle, 1_000 * DAY),
            "asker_wait": earlier["excess"] / (earlier["answered"] + 3),
            "asker_answered": (earlier["answered"] + 1) / (asked + 2),
        }


def _counts(times: Array, at: Array) -> dict[str, Array]:
    """How many of the sorted `times` lie in each of the periods up to each of `at`."""
    ends = times.searchsorted(at)
    return {name: ends - times.searchsorted(at - seconds) for name, seconds in _PERIODS.items()}
