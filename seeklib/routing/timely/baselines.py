"""Two baselines of the timely chapter, built only as far as it describes them."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from seeklib.base.progress import Progress
from seeklib.history.history import Question
from seeklib.history.rhythm import Rhythm
from seeklib.numerics.arrays import DAY, MINUTE, Array
from seeklib.numerics.timeline import Ledger
from seeklib.routing.baselines import TextMatch
from seeklib.routing.ranker import Ranker


class Nandi(TextMatch):
    """The product of a content match and the person's rate of posting at this time of day, in logarithms."""

    label = "Nandi et al. (from an outline)"

    def _learn(self, progress: Progress) -> None:
        history = self.history
        self._rhythm = Rhythm(history.posted, history.times, 120 * DAY)
        self._rate = Ledger(history.posted, np.ones((len(history.times), 1), np.float32), [30 * DAY])

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        return {
            "words": np.log1p(100 * super().parts(question, people)["words"]),
            "online": np.log(self._rate.read(people, question.at)[:, 0] + 0.01),
            "rhythm": np.log(np.maximum(1 + self._rhythm.excess(people, question.at)[:, 0], 0.05)),
        }


class Mahmud(Ranker):
    """Logistic regression on when a person posts and how fast they have replied."""

    label = "Mahmud et al. (from an outline)"
    _SIGNALS = ("online", "online", "rhythm", "record", "record")

    def _learn(self, progress: Progress) -> None:
        history, rng = self.history, np.random.default_rng(self.random_state)
        self._rhythm = Rhythm(history.posted, history.times, 120 * DAY)
        log_waits = np.log1p(history.answers.wait.to_numpy() / MINUTE)
        self._replies = Ledger(history.answered, np.column_stack([np.ones(len(log_waits)), log_waits]))
        tables, answered = [], []
        for question, responders in map(self._example, self._answered_rows(2_000)):
            people = np.union1d(responders, rng.integers(max(question.known, 1), size=60))
            people = people[(people < question.known) & (people != question.asker)]
            tables.append(self._table(question, people))
            answered += list(np.isin(people, responders))
        self._weights = np.array([-1.0, 0, 0, 0, 0])
        if len(set(answered)) == 2:
            self._weights = LogisticRegression(max_iter=500).fit(np.vstack(tables), answered).coef_[0]

    def _table(self, question: Question, people: Array) -> Array:
        posted, at = self.history.posted, question.at
        answers, log_waits = self._replies.read(people, at).T
        idle = np.log1p(np.minimum(posted.idle(people, at), 1_000 * DAY) / MINUTE)
        hour = self._rhythm.excess(people, at)[:, 0]
        return np.column_stack(
            [idle, np.log1p(posted.count(people, at)), hour, np.log1p(answers), log_waits / (answers + 1)]
        )

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        terms = self._table(question, people) * self._weights
        return {
            signal: terms[:, np.equal(self._SIGNALS, signal)].sum(axis=1) for signal in dict.fromkeys(self._SIGNALS)
        }
