"""Timely responders (Ranganath, 2017, chapter 3): f = availability + α · past response + β · relevance."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from seeklib.base.phrases import duration
from seeklib.base.progress import Progress, track
from seeklib.history.history import Question
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.adam import Adam
from seeklib.numerics.arrays import DAY, MINUTE, Array, Matrix
from seeklib.numerics.timeline import Timeline
from seeklib.routing.ranker import Ranker
from seeklib.routing.reasons import Evidence, Reason
from seeklib.routing.timely.availability import Availability, active_sample
from seeklib.routing.timely.warp import Examples, Profiles, Warp
from seeklib.text.topics import Topics

NEGATIVES, FEWEST_TO_LEARN, RATE = 100, 30, 0.01


@dataclass(eq=False)
class Timely(Ranker):
    """Past response is qSᵀTS Pᵀ(1/rt), for the questions P that a person answered after rt; relevance is qSᵀTV kᵀ,
    for the person's own words k. S, V and T are learnt."""

    label = "Timely responders"
    WEIGHTS = ("alpha", "beta")
    USES_AVAILABILITY: ClassVar[bool] = True
    LEARNS_CORRELATION: ClassVar[bool] = True
    alpha: float = 1.0
    beta: float = 1.0
    gamma: float = 0.08
    k: int = 32
    half_life_days: float | None = 60.0
    """How fast earlier posts fade from a person's profile. In the paper they never do."""
    steps: int = 30
    training_questions: int = 10_000

    def _learn(self, progress: Progress) -> None:
        history, half_life = self.history, (self.half_life_days or np.inf) * DAY
        progress(0, "Forecasting activity")
        self.availability = history.corpus.derived(Availability, self.until, self.random_state)
        self.vocabulary = history.corpus.derived(Vocabulary, self.until)
        bags = self._bags(self.vocabulary.of_posts(slice(None)))
        self._answered_bags = bags[history.answers.question.to_numpy()]
        self._promptness = self.availability.promptness(history.answers.wait.to_numpy())
        self._answered = Profiles(history.answered, self._answered_bags, self._promptness, half_life)
        self._posted = Profiles(history.posted, bags, np.ones(bags.shape[0]), half_life)
        self.factors = self._factors(bags, progress)
        self._past, self._own = self._answered.project(self.factors[0]), self._posted.project(self.factors[1])

    def _bags(self, counts: Matrix) -> Matrix:
        return self.vocabulary.weighted(counts)

    def _factors(self, bags: Matrix, progress: Progress) -> list[Array]:
        rng = np.random.default_rng(self.random_state)
        # One random projection for both keeps inner products, so the start is a rough word match.
        start = rng.standard_normal((bags.shape[1], self.k), np.float32) * np.float32(0.02)
        factors = [start, start.copy(), np.eye(self.k, dtype=np.float32)]
        if not (self.steps and (self.alpha or self.beta)):
            return factors
        warp = self.objective(bags, rng)
        if len(warp.examples.weights) < FEWEST_TO_LEARN:
            self.notes.append("Too few answered questions to learn the word projections: mostly availability counts.")
            return factors
        learnt = 3 if self.LEARNS_CORRELATION else 2
        optimiser = Adam(factors[:learnt])
        for step in track(range(self.steps), progress, "Learning word projections"):
            gradients = warp.loss_and_gradients(factors, 1 + rng.permutation(NEGATIVES))[1]
            optimiser.step(gradients[:learnt], RATE * (1 - step / self.steps))
        return factors

    def objective(self, bags: Matrix, rng: np.random.Generator) -> Warp:
        history, half_life = self.history, (self.half_life_days or np.inf) * DAY
        answers = history.answers_before(self.until)
        acknowledged = answers.accepted | answers.thanked
        # A handful of acknowledgements would leave next to nothing to learn from.
        if acknowledged.sum() < max(FEWEST_TO_LEARN, len(answers) / 20):
            acknowledged[:] = True
            self.notes.append("Few answers are accepted or thanked, so every answer counts as relevant.")
        relevant = answers[
            acknowledged & answers.question.isin(np.unique(answers.question)[-self.training_questions :])
        ]
        relevant = relevant[self.history.people.known_since[relevant.person] < history.times[relevant.question]]
        rows = relevant.question.to_numpy()
        at = np.repeat(history.times[rows, None], NEGATIVES + 1, axis=1)
        anyone = (rng.random(at.shape) * history.people.known_since.searchsorted(at[:, :1])).astype(int)
        people = np.where(rng.random(at.shape) < 0.8, active_sample(history, at, rng), anyone)
        pairs, replied = (rows[:, None] << 32) + people, (answers.question.to_numpy() << 32) + answers.person.to_numpy()
        # Neither the asker nor a responder who went unacknowledged is a negative.
        unfit = (people < 0) | (people == history.authors[rows, None]) | np.isin(pairs, replied)
        people[unfit], unfit[:, 0], people[:, 0] = 0, False, relevant.person

        # Training needs no profile from after the fitting date.
        answer_count, post_count, everyone = len(answers), history.times.searchsorted(self.until), len(history.people)
        answer_line = Timeline(answers.person.to_numpy(), answers.time.to_numpy(), everyone)
        answered = Profiles(answer_line, self._answered_bags[:answer_count], self._promptness[:answer_count], half_life)
        post_line = Timeline(history.authors[:post_count], history.times[:post_count], everyone)
        posted = Profiles(post_line, bags[:post_count], np.ones(post_count), half_life)
        examples = Examples(
            bags[rows],
            1 + self._promptness[relevant.index],
            np.where(unfit, -1e9, self._available(people.ravel(), at.ravel()).reshape(at.shape)),
            answered.locate(people, at),
            posted.locate(people, at),
        )
        return Warp(answered, posted, examples, self.alpha, self.beta, self.gamma)

    def _available(self, people: Array, at: Array | float) -> Array:
        if not self.USES_AVAILABILITY:
            return np.zeros(len(people))
        return self.availability.promptness(self.availability.forecast(people, at))

    def _asked(self, question: Question) -> Array:
        """qSᵀT."""
        return (self._bags(self.vocabulary.of_questions([question])) @ self.factors[0])[0] @ self.factors[2]

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        asked, at = self._asked(question), question.at
        past, past_scales = self._answered.locate(people, at)
        own, own_scales = self._posted.locate(people, at)
        return {
            "availability": self._available(people, at),
            "past": self.alpha * past_scales * (self._past.take(past, axis=0) @ asked),
            "relevance": self.beta * own_scales * (self._own.take(own, axis=0) @ asked),
        }

    def reason(self, evidence: Evidence, signal: str, person: int) -> Reason | None:
        if signal == "past":
            return evidence.reason("words", person) or evidence.reason("record", person)
        if signal == "relevance":
            return evidence.reason("interests", person)
        seconds = self.availability.forecast(np.array([person]), evidence.question.at)[0]
        online = evidence.reason("online", person)
        return online and Reason(f"Expected back in about {duration(seconds / MINUTE)}", online.posts)

    def paper_wait(self, question: Question, people: Array) -> float:
        """Algorithm 2: the top person's earlier reply times in minutes, weighted by how near their questions are."""
        parts = self.parts(question, people)
        top = people[np.argmax(parts["availability"] + parts["past"])] if len(people) else -1
        answers = self.history.answered.before(top, question.at)
        if not len(answers):
            return self.availability.unit / MINUTE
        distances = np.linalg.norm((self._answered_bags[answers] @ self.factors[0]) - self._asked(question), axis=1)
        return float(np.average(self.history.answers.wait.to_numpy()[answers], weights=1 / (1 + distances))) / MINUTE


@dataclass(eq=False)
class FutureAvailability(Timely):
    label = "Future availability"
    alpha: float = 0.0
    beta: float = 0.0


@dataclass(eq=False)
class PastResponse(Timely):
    label = "Past response"
    USES_AVAILABILITY = False
    beta: float = 0.0


@dataclass(eq=False)
class Relevance(Timely):
    label = "Relevance"
    USES_AVAILABILITY = False
    alpha: float = 0.0


@dataclass(eq=False)
class TimelyWithoutFading(Timely):
    label = "Timely without fading"
    half_life_days: float | None = None


class TimelyWithoutCorrelation(Timely):
    label = "Timely without T"
    LEARNS_CORRELATION = False


class TimelyOnTopics(Timely):
    """LDA's topic mixes take the place of the learnt projections."""

    label = "Topics"

    def _learn(self, progress: Progress) -> None:
        counts = self.history.corpus.derived(Vocabulary, self.until).of_posts(self.history.rows_before(self.until))
        self._topics = Topics(self.k, random_state=self.random_state).fit(counts)
        super()._learn(progress)

    def _bags(self, counts: Matrix) -> Matrix:
        return Matrix(self._topics.transform(counts) * (np.diff(counts.indptr) > 0)[:, None])

    def _factors(self, bags: Matrix, progress: Progress) -> list[Array]:
        return [np.eye(self.k, dtype=np.float32)] * 3
