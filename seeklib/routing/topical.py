"""Baselines that match a question's topics with the topics of what each person wrote or answered before it."""

from dataclasses import dataclass

import numpy as np

from seeklib.base.progress import Progress
from seeklib.history.history import Question
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import Array, Matrix, tally
from seeklib.numerics.timeline import Ledger
from seeklib.routing.ranker import Ranker
from seeklib.text.topics import Topics


@dataclass(eq=False)
class ContentLda(Ranker):
    """LDA on one document a person; the score is the likelihood of the question under the person's mix."""

    label = "Content-LDA"
    k: int = 50

    def _learn(self, progress: Progress) -> None:
        history = self.history
        self._vocabulary = history.corpus.derived(Vocabulary, self.until)
        counts = self._vocabulary.of_posts(slice(None))
        # A reply speaks for the question it answers too: in some exports it has no text of its own.
        counts = counts + history.answering @ counts
        rows = history.rows_before(self.until)
        rows = rows[history.authors[rows] >= 0]
        self._topics = self._fit_topics(counts[rows], history.authors[rows])
        shares = self._topics.transform(counts) * self._weights(counts.sum(axis=1))[:, None]
        self._profiles = Ledger(history.posted, shares.astype(np.float32))

    def _fit_topics(self, counts: Matrix, writers: Array) -> Topics:
        documents = tally(writers, np.arange(len(writers)), (writers.max(initial=0) + 1, len(writers))) @ counts
        return Topics(self.k, random_state=self.random_state).fit(documents)

    def _weights(self, lengths: Array) -> Array:
        return lengths

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        counts = self._vocabulary.of_questions([question])
        profiles = self._profiles.read(people, question.at) + 0.1
        chances = profiles @ self._topics.words[counts.indices].T / profiles.sum(axis=1, keepdims=True)
        return {"interests": np.log(chances) @ counts.data}


class ContentStm(ContentLda):
    """As Content-LDA, but each post is a segment with a mix of its own, and posts count alike."""

    label = "Content-STM"

    def _fit_topics(self, counts: Matrix, writers: Array) -> Topics:
        return Topics(self.k, random_state=self.random_state).fit_segments(counts, writers)

    def _weights(self, lengths: Array) -> Array:
        return np.sign(lengths)


@dataclass(eq=False)
class Tspm(Ranker):
    """Σ p(topic | question) p(person | topic), with LDA on the questions."""

    label = "TSPM"
    PRIOR = 0.1
    k: int = 10

    def _learn(self, progress: Progress) -> None:
        history = self.history
        self._vocabulary = history.corpus.derived(Vocabulary, self.until)
        asked = self._vocabulary.of_posts(history.questions_between(-np.inf, self.until))
        self._topics = Topics(self.k, self.PRIOR, self.random_state).fit(asked)
        answered = self._topics.transform(self._vocabulary.of_posts(history.answers.question.to_numpy()))
        self._profiles = Ledger(history.answered, answered)
        self._totals = np.cumsum(answered, axis=0)

    def _mix(self, question: Question) -> Array:
        return self._topics.transform(self._vocabulary.of_questions([question]))[0]

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        earlier = self.history.answers.time.to_numpy().searchsorted(question.at)
        totals = self._totals[earlier - 1] if earlier else 1
        return {"words": self._profiles.read(people, question.at) @ (self._mix(question) / totals)}


class Drm(Tspm):
    """The answerer's role of the dual role model: the cosine of PLSA mixes, with no weight on how much one answers."""

    label = "DRM"
    PRIOR = 0.0

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        profiles = self._profiles.read(people, question.at) + 1 / self.k
        mix = self._mix(question)
        return {"words": profiles @ mix / np.linalg.norm(profiles, axis=1) / np.linalg.norm(mix)}
