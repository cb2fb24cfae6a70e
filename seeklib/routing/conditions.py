"""The state of the community and of the asker when a question arrives, from which the wait is forecast."""

import numpy as np

from seeklib.history.history import History, Question
from seeklib.history.rhythm import Rhythm
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array
from seeklib.numerics.timeline import NamedLedger, Timeline

_EVERYONE = np.zeros(1, np.int64)
"""The one key of a timeline of the whole community."""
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

    def __init__(self, history: History, usual: float) -> None:
        self.history = history
        self._usual = usual
        firsts = history.answers[history.answers["first"]]
        times = firsts.time.to_numpy()
        excess = np.log1p(firsts.wait.to_numpy() / MINUTE) - usual
        everyone = Timeline(np.zeros(len(times), np.int64), times, 1)
        askers = Timeline(history.authors[firsts.question], times, len(history.people))
        self._answered = NamedLedger(everyone, {name: (1, life) for name, life in _HALF_LIVES.items()})
        self._excess = NamedLedger(everyone, {name: (excess, life) for name, life in _HALF_LIVES.items()})
        self._askers = NamedLedger(askers, {"answered": (1, np.inf), "excess": (excess, np.inf)})
        self._rhythm = Rhythm(everyone, times, 120 * DAY)
        self._answer_times = history.answers.time.to_numpy()
        self._question_times = history.times[history.questions]
        self._regulars = NamedLedger(history.answered, {"answers": (1, 14 * DAY)})

    def of(self, question: Question) -> dict[str, float]:
        """Every fact by name. The forecast is a correction to `recent_wait`."""
        rhythm = self._rhythm.excess(_EVERYONE, question.at, soon=HOUR, later=3 * HOUR, much_later=8 * HOUR)
        return {
            **self._recent_waits(question.at),
            **{f"rhythm_{name}": values[0] for name, values in rhythm.items()},
            "time_of_day": question.at % DAY,
            "weekday": (question.at / DAY + 3) % 7,  # 1970 began on a Thursday
            **self._pace(question.at),
            **self._regulars_around(question),
            **self._asker(question),
            "length": len(question.text),
            "terms": len(question.terms),
            "tags": len(question.tags),
            "mentions": len(question.mentioned),
            "question_marks": question.text.count("?"),
        }

    def _recent_waits(self, at: float) -> dict[str, float]:
        answered = self._answered.read(_EVERYONE, at)
        excess = self._excess.read(_EVERYONE, at)
        level = {name: excess[name][0] / (answered[name][0] + 10) for name in _HALF_LIVES}
        return {
            "recent_wait": self._usual + level["season"],
            "change_in_weeks": level["weeks"] - level["season"],
            "change_in_a_day": level["day"] - level["season"],
        }

    def _pace(self, at: float) -> dict[str, float]:
        """How much of the last month's answering and asking was done just now."""
        answers = _counts(self._answer_times, at)
        questions = _counts(self._question_times, at)
        short = ("hour", "shift", "day")
        return {
            **{f"answers_{name}": answers[name] / (answers["month"] + 30) for name in short},
            **{f"questions_{name}": questions[name] / (questions["month"] + 30) for name in short},
            "answers_per_question": answers["month"] / (questions["month"] + 5),
        }

    def _regulars_around(self, question: Question) -> dict[str, float]:
        """The share of recent answering done by people who have just posted, for three meanings of "just"."""
        history = self.history
        end = history.times.searchsorted(question.at)
        people = np.unique(history.authors[max(0, end - 100) : end]).astype(np.int64)
        people = people[(people >= 0) & (people != question.asker)]
        answering = self._regulars.read(people, question.at)["answers"]
        shares = answering / (answering.sum() + 1)
        idle = history.posted.idle(people, question.at)
        return {f"regulars_{name}": shares @ (1 / (1 + idle / seconds)) for name, seconds in _JUST_NOW.items()}

    def _asker(self, question: Question) -> dict[str, float]:
        history = self.history
        posts = history.posted.before(question.asker, question.at)
        asked = len(history.asked.before(question.asker, question.at))
        earlier = {"answered": 0.0, "excess": 0.0}
        if question.asker >= 0:
            sums = self._askers.read(np.array([question.asker]), question.at)
            earlier = {name: values[0] for name, values in sums.items()}
        return {
            "asker_posts": len(posts),
            "asker_questions": asked,
            "asker_idle": question.at - history.times[posts[-1]] if len(posts) else 1_000 * DAY,
            "asker_wait": earlier["excess"] / (earlier["answered"] + 3),
            "asker_answered": (earlier["answered"] + 1) / (asked + 2),
        }


def _counts(times: Array, at: float) -> dict[str, int]:
    """How many of the sorted `times` lie in each of the periods up to `at`."""
    end = times.searchsorted(at)
    return {name: int(end - times.searchsorted(at - seconds)) for name, seconds in _PERIODS.items()}
