"""Cold-start experts (Zhao et al., 2015): who would write a well-rated answer, even with few answers so far."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from seeklib.base.phrases import counted, listed
from seeklib.base.progress import Progress
from seeklib.history.answers import damped
from seeklib.history.history import Question
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import Array, Matrix, best
from seeklib.routing.experts.graph import newcomer_ties, presence
from seeklib.routing.experts.grlm import Grlm
from seeklib.routing.ranker import Ranker
from seeklib.routing.reasons import Evidence, Reason

COLD = 5
"""τ: someone with at most this many earlier answers is a cold-start person."""


def quality(answers: pd.DataFrame) -> tuple[pd.Series, str | None]:
    """S for each answer, 1 for a plain one, and a note if votes were missing."""
    if answers.score.fillna(0).any():
        return 1 + damped(answers.score.fillna(0)), None
    if answers.accepted.any():
        return 1.0 + answers.accepted, "The data has no votes, so an accepted answer counts as a good one."
    return pd.Series(1.0, answers.index), "The data has no votes or accepted answers, so every answer counts alike."


def best_answers(answers: pd.DataFrame) -> pd.DataFrame:
    """Each question's best answer: by votes, then acceptance, then speed."""
    ranked = answers.assign(quality=quality(answers)[0]).sort_values(
        ["quality", "accepted"], ascending=False, kind="stable"
    )
    return ranked.drop_duplicates("question")


@dataclass(eq=False)
class Experts(Ranker):
    """The score is the predicted quality of the person's answer, qᵀu. People who arrive after fitting score 0.

    There are `k` topics. `lambda_w` pulls cold-start people towards those with a record who share their interests, and
    `lambda_u` pulls everyone to 0.
    """

    label = "Cold-start experts"
    k: int = 10
    lambda_w: float = 1.0
    lambda_u: float = 20.0
    training_questions: int | None = None
    joint: bool = True
    """False freezes the topics first, as the basic latent model does."""
    uses_presence: bool = True
    """False pulls those who have long been away as hard as those who have just posted."""

    def _learn(self, progress: Progress) -> None:
        history = self.history
        known = self.history.people.known(self.until)
        self.vocabulary = history.corpus.derived(Vocabulary, self.until)
        self.answers = history.answers_before(self.until)
        self.answers["quality"], note = quality(self.answers)
        if note:
            self.notes.append(note)
        self.rows = history.questions_between(-np.inf, self.until)
        if self.training_questions:
            self.rows = self.rows[-self.training_questions :]
        self.answers = self.answers[self.answers.question.isin(self.rows)]
        self.graph = self._graph(known) if self.lambda_w else Matrix((known, known))
        answered = self.rows.searchsorted(self.answers.question), self.answers.person
        scores = Matrix((self.answers.quality, answered), shape=(len(self.rows), known))
        self.model = Grlm(self.k, self.lambda_w, self.lambda_u, joint=self.joint, random_state=self.random_state)
        self.model.fit(self.vocabulary.of_posts(self.rows), scores, self.graph, progress)

    def _graph(self, known: int) -> Matrix:
        graph = newcomer_ties(self.vocabulary, self.until, np.bincount(self.answers.person, minlength=known) <= COLD)
        if not graph.nnz:
            self.notes.append("No newcomer shares words or topics with a regular answerer, so none is vouched for.")
        if not self.uses_presence:
            return graph
        return Matrix(graph.multiply(presence(self.history.posted.idle(np.arange(known), self.until))[:, None]))

    @cached_property
    def named_topics(self) -> pd.DataFrame:
        """For each topic, its `name` and the `row` of a typical question, which is -1 if it has none."""
        named = self.history.namer.topic_names(self.model.words, self.vocabulary.of_posts(self.rows), self.rows)
        return named.replace({"name": {"": "(no words)"}})

    @property
    def topic_names(self) -> list[str]:
        """The names in `named_topics`."""
        return list(self.named_topics.name)

    def mix(self, question: Question) -> Array:
        """The question's share of each topic."""
        return self.model.transform(self.vocabulary.of_questions([question]))[0]

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        scores = np.zeros(max(question.known, len(self.model.people)))
        scores[: len(self.model.people)] = self.model.people @ self.mix(question)
        return {"expertise": scores[people]}

    def vouchers(self, person: int, mix: Array, count: int = 3) -> Array:
        """The neighbours in the topic graph who add most to this person's expertise in `mix`."""
        if person >= self.graph.shape[0]:
            return np.zeros(0, np.int64)
        edges = self.graph[[person]]
        support = edges.data * (self.model.people[edges.indices] @ mix)
        order = best(support, count)
        return edges.indices[order[support[order] > 0]]

    def reason(self, evidence: Evidence, signal: str, person: int) -> Reason | None:
        mix = self.mix(evidence.question)
        record = evidence.words(person) or evidence.record(person)
        is_cold = len(self.history.answered.before(person, evidence.question.at)) <= COLD
        if is_cold and len(vouchers := self.vouchers(person, mix)):
            names = [f"“{name}”" for name in self.history.people.names.array[vouchers]]
            sentence = f"Shares topics with {listed(names)}"
            return Reason(f"{sentence}; {record.sentence}", record.posts) if record else Reason(sentence)
        if record and (on_topic := self._answers_on(mix, person, evidence.question.at)):
            sentence = f"Answered {counted(on_topic, 'question')} on “{self.topic_names[mix.argmax()]}”"
            return Reason(f"{sentence}; {record.sentence}", record.posts)
        return record

    @cached_property
    def question_topics(self) -> Array:
        """The main topic of each of the questions in `rows`."""
        return self.model.mixes.argmax(axis=1)

    def _answers_on(self, mix: Array, person: int, at: float) -> int:
        """How many fitted questions of the main topic in `mix` the person answered; 0 if no topic stands out."""
        if not np.ptp(mix):
            return 0
        answered = self.answers.question[(self.answers.person == person) & (self.answers.time < at)]
        return int((self.question_topics[self.rows.searchsorted(answered)] == mix.argmax()).sum())


class AuthorityRank(Ranker):
    """How many best answers a person had written by the fitting date."""

    label = "AuthorityRank"

    def _learn(self, progress: Progress) -> None:
        winners = best_answers(self.history.answers_before(self.until)).person
        self._wins = np.bincount(winners, minlength=len(self.history.people)).astype(float)

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        return {"record": self._wins[people]}
