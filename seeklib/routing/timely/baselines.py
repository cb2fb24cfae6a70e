"""Baselines of the timely chapter, built only as far as it describes them."""

import numpy as np

from seeklib.base.progress import Progress
from seeklib.history.history import Question
from seeklib.history.rhythm import Rhythm
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import DAY, MINUTE, Array, Matrix
from seeklib.numerics.timeline import NamedLedger
from seeklib.routing.baselines import TextMatch
from seeklib.routing.ranker import Ranker
from seeklib.routing.timely.model import Timely
from seeklib.routing.timely.warp import Factors
from seeklib.text.topics import Topics


class Nandi(TextMatch):
    """The product of a content match and the person's rate of posting at this time of day, in logarithms."""

    label = "Nandi et al. (from an outline)"

    def _learn(self, progress: Progress) -> None:
        history = self.history
        self._rhythm = Rhythm(history.posted, history.times, 120 * DAY)
        self._rate = NamedLedger(history.posted, {"posts": (1, 30 * DAY)})

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        return {
            "words": np.log1p(100 * super().parts(question, people)["words"]),
            "online": np.log(self._rate.read(people, question.at)["posts"] + 0.01),
            "rhythm": np.log(np.maximum(1 + self._rhythm.excess(people, question.at)["hour"], 0.05)),
        }


class Mahmud(Ranker):
    """Logistic regression on when a person posts and how fast they have replied."""

    label = "Mahmud et al. (from an outline)"

    def _learn(self, progress: Progress) -> None:
        from sklearn.linear_model import LogisticRegression

        history = self.history
        rng = np.random.default_rng(self.random_state)
        self._rhythm = Rhythm(history.posted, history.times, 120 * DAY)
        log_waits = np.log1p(history.answers.wait.to_numpy() / MINUTE)
        self._replies = NamedLedger(history.answered, {"answers": (1, np.inf), "log_waits": (log_waits, np.inf)})
        tables = []
        answered = []
        for question, responders in map(self._example, self._answered_rows(2_000)):
            people = np.union1d(responders, rng.integers(max(question.known, 1), size=60))
            people = people[(people < question.known) & (people != question.asker)]
            columns = self._columns(question, people)
            tables.append(np.column_stack(list(columns.values())))
            answered += list(np.isin(people, responders))
        self._weights = {"idle": -1.0}
        if len(set(answered)) == 2:
            weights = LogisticRegression(max_iter=500).fit(np.vstack(tables), answered).coef_[0]
            self._weights = dict(zip(columns, weights, strict=True))

    def _columns(self, question: Question, people: Array) -> dict[str, Array]:
        posted = self.history.posted
        replies = self._replies.read(people, question.at)
        return {
            "idle": np.log1p(np.minimum(posted.idle(people, question.at), 1_000 * DAY) / MINUTE),
            "posts": np.log1p(posted.count(people, question.at)),
            "hour": self._rhythm.excess(people, question.at)["hour"],
            "answers": np.log1p(replies["answers"]),
            "speed": replies["log_waits"] / (replies["answers"] + 1),
        }

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        terms = {name: self._weights.get(name, 0) * values for name, values in self._columns(question, people).items()}
        return {
            "online": terms["idle"] + terms["posts"],
            "rhythm": terms["hour"],
            "record": terms["answers"] + terms["speed"],
        }


class TimelyOnTopics(Timely):
    """LDA's topic mixes take the place of the learnt projections."""

    label = "Topics"

    def _learn(self, progress: Progress) -> None:
        counts = self.history.corpus.derived(Vocabulary, self.until).of_posts(self.history.rows_before(self.until))
        self._topics = Topics(self.k, random_state=self.random_state).fit(counts)
        super()._learn(progress)

    def _bags(self, counts: Matrix) -> Matrix:
        mixes = self._topics.transform(counts)
        mixes[np.diff(counts.indptr) == 0] = 0
        return Matrix(mixes)

    def _factors(self, bags: Matrix, progress: Progress) -> Factors:
        identity = np.eye(self.k, dtype=np.float32)
        return Factors(identity, identity, identity)
