"""Timely responders (Ranganath, 2017, chapter 3): f = availability + α · past response + β · relevance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.base.progress import Progress, track
from seeklib.history.history import Question
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.adam import Adam
from seeklib.numerics.arrays import DAY, MINUTE, Array, Matrix
from seeklib.numerics.timeline import Timeline
from seeklib.routing.ranker import Ranker
from seeklib.routing.reasons import Evidence, Reason
from seeklib.routing.timely.availability import Availability, active_sample
from seeklib.routing.timely.warp import Examples, Factors, Profiles, Warp

NEGATIVES = 100
FEWEST_TO_LEARN = 30
RATE = 0.01


@dataclass(eq=False)
class Timely(Ranker):
    """Past response is qSᵀTS Pᵀ(1/rt), for the questions P that a person answered after rt; relevance is qSᵀTV kᵀ,
    for the person's own words k. S, V and T are learnt.

    `alpha` weighs past response and `beta` relevance. S and V have `k` rows and the penalty `gamma`, and take `steps`
    steps on the last `training_questions`.
    """

    label = "Timely responders"
    WEIGHTS = ("alpha", "beta")
    alpha: float = 1.0
    beta: float = 1.0
    gamma: float = 0.08
    k: int = 32
    half_life_days: float | None = 60.0
    """How fast earlier posts fade from a person's profile. In the paper they never do."""
    steps: int = 30
    training_questions: int = 10_000
    uses_availability: bool = True
    learns_correlation: bool = True
    """False keeps T at the identity."""

    @property
    def _half_life(self) -> float:
        return (self.half_life_days or np.inf) * DAY

    def _learn(self, progress: Progress) -> None:
        history = self.history
        progress(0, "Forecasting activity")
        self.availability = history.corpus.derived(Availability, self.until, self.random_state)
        self.vocabulary = history.corpus.derived(Vocabulary, self.until)
        counts = self.vocabulary.of_posts(slice(None))
        # In some exports a reply has no text. The question that it answers then speaks for it.
        is_wordless = np.diff(history.words.counts.indptr) == 0
        bags = self._bags(counts + Matrix(history.answering.multiply(is_wordless[:, None])) @ counts)
        self._answered_bags = bags[history.answers.question.to_numpy()]
        self._promptness = self.availability.promptness(history.answers.wait.to_numpy())
        self._answered = Profiles(history.answered, self._answered_bags, self._promptness, self._half_life)
        self._posted = Profiles(history.posted, bags, np.ones(bags.shape[0]), self._half_life)
        self.factors = self._factors(bags, progress)
        self._past = self._answered.project(self.factors.question_words)
        self._own = self._posted.project(self.factors.person_words)

    def _bags(self, counts: Matrix) -> Matrix:
        return self.vocabulary.weighted(counts)

    def _factors(self, bags: Matrix, progress: Progress) -> Factors:
        rng = np.random.default_rng(self.random_state)
        # One random projection for both keeps inner products, so the start is a rough word match.
        start = rng.standard_normal((bags.shape[1], self.k), np.float32) * np.float32(0.02)
        factors = Factors(start, start.copy(), np.eye(self.k, dtype=np.float32))
        if not (self.steps and (self.alpha or self.beta)):
            return factors
        warp = self._objective(bags, rng)
        if len(warp.examples.weights) < FEWEST_TO_LEARN:
            self.notes.append("Too few answered questions to learn the word projections: mostly availability counts.")
            return factors
        learnt = [name for name in Factors._fields if self.learns_correlation or name != "correlation"]
        optimiser = Adam([getattr(factors, name) for name in learnt])
        for step in track(range(self.steps), progress, "Learning word projections"):
            _, gradients = warp.loss_and_gradients(factors, 1 + rng.permutation(NEGATIVES))
            optimiser.step([getattr(gradients, name) for name in learnt], RATE * (1 - step / self.steps))
        return factors

    def _relevant(self, answers: pd.DataFrame) -> pd.DataFrame:
        """The answers to learn from: acknowledged ones, to the latest questions, by people who were known by then."""
        acknowledged = answers.accepted | answers.thanked
        # A handful of acknowledgements would leave next to nothing to learn from.
        if acknowledged.sum() < max(FEWEST_TO_LEARN, len(answers) / 20):
            acknowledged[:] = True
            self.notes.append("Few answers are accepted or thanked, so every answer counts as relevant.")
        latest = answers.question.isin(np.unique(answers.question)[-self.training_questions :])
        known = self.history.people.known_since[answers.person] < self.history.times[answers.question]
        return answers[acknowledged & latest & known]

    def _rivals(self, rows: Array, at: Array, answers: pd.DataFrame, rng: np.random.Generator) -> Array:
        """A person drawn for each of `at`, which has a row for each question; -1 for one who is no fair negative."""
        history = self.history
        anyone = (rng.random(at.shape) * history.people.known_since.searchsorted(at[:, :1])).astype(int)
        people = np.where(rng.random(at.shape) < 0.8, active_sample(history, at, rng), anyone)
        # Neither the asker nor a responder who went unacknowledged is a negative.
        everyone = len(history.people)
        replied = np.isin(rows[:, None] * everyone + people, answers.question * everyone + answers.person)
        return np.where(replied | (people == history.authors[rows, None]), -1, people)

    def _objective(self, bags: Matrix, rng: np.random.Generator) -> Warp:
        history = self.history
        answers = history.answers_before(self.until)
        relevant = self._relevant(answers)
        rows = relevant.question.to_numpy()
        at = np.repeat(history.times[rows, None], NEGATIVES + 1, axis=1)
        people = self._rivals(rows, at, answers, rng)
        people[:, 0] = relevant.person
        unfair = people < 0
        people[unfair] = 0

        # Training needs no profile from after the fitting date.
        answer_line = Timeline(answers.person.to_numpy(), answers.time.to_numpy(), len(history.people))
        answered = Profiles(answer_line, self._answered_bags, self._promptness, self._half_life)
        posts = history.rows_before(self.until)
        post_line = Timeline(history.authors[posts], history.times[posts], len(history.people))
        posted = Profiles(post_line, bags, np.ones(len(posts)), self._half_life)
        examples = Examples(
            questions=bags[rows],
            weights=1 + self._promptness[relevant.index],
            availability=np.where(unfair, -1e9, self._available(people.ravel(), at.ravel()).reshape(at.shape)),
            answered=answered.locate(people, at),
            posted=posted.locate(people, at),
        )
        return Warp(answered, posted, examples, self.alpha, self.beta, self.gamma)

    def _available(self, people: Array, at: Array | float) -> Array:
        if not self.uses_availability:
            return np.zeros(len(people))
        return self.availability.promptness(self.availability.forecast(people, at))

    def _asked(self, question: Question) -> Array:
        """qSᵀT."""
        latent = self._bags(self.vocabulary.of_questions([question])) @ self.factors.question_words
        return latent[0] @ self.factors.correlation

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        asked = self._asked(question)
        at = question.at
        past, past_scales = self._answered.locate(people, at)
        own, own_scales = self._posted.locate(people, at)
        return {
            "availability": self._available(people, at),
            "past": self.alpha * past_scales * (self._past.take(past, axis=0) @ asked),
            "relevance": self.beta * own_scales * (self._own.take(own, axis=0) @ asked),
        }

    def reason(self, evidence: Evidence, signal: str, person: int) -> Reason | None:
        if signal == "past":
            return evidence.words(person) or evidence.record(person)
        if signal == "relevance":
            return evidence.interests(person)
        return evidence.online(person)

    def paper_wait(self, question: Question, people: Array) -> float:
        """Algorithm 2: the top person's earlier reply times in minutes, weighted by how near their questions are."""
        parts = self.parts(question, people)
        top = people[np.argmax(parts["availability"] + parts["past"])] if len(people) else -1
        answers = self.history.answered.before(top, question.at)
        if not len(answers):
            return self.availability.unit / MINUTE
        latent = self._answered_bags[answers] @ self.factors.question_words
        distances = np.linalg.norm(latent - self._asked(question), axis=1)
        return float(np.average(self.history.answers.wait.to_numpy()[answers], weights=1 / (1 + distances))) / MINUTE
