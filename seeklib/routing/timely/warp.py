"""The time-weighted WARP loss of the timely model, and its gradient."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seeklib.numerics.arrays import Array, Matrix, compiled
from seeklib.numerics.timeline import Timeline


class Factors(NamedTuple):
    """Sᵀ, Vᵀ and T, or the gradients by them."""

    question_words: Array
    person_words: Array
    correlation: Array


class Profiles:
    """Each person's running sum of weighted word vectors, fading by `half_life` seconds."""

    def __init__(self, timeline: Timeline, bags: Matrix, weights: Array, half_life: float) -> None:
        self.timeline = timeline
        self._rate = np.log(2) / half_life
        self._bags = Matrix(bags[timeline.events].multiply(weights[timeline.events, None].astype(np.float32)))
        self._kept = self._fading(np.diff(timeline.times, prepend=0))
        self._kept[timeline.starts[:-1][np.diff(timeline.starts) > 0]] = 0  # a new person's sum starts afresh

    def _fading(self, seconds: Array) -> Array:
        return np.exp(-(self._rate * seconds).clip(0, 20)).astype(np.float32)

    def locate(self, people: Array, at: Array | float) -> tuple[Array, Array]:
        """A profile at `at` is a row of `project` times a scale. Returns those rows and scales."""
        slots = self.timeline.ends(people.ravel(), np.ravel(at)).reshape(people.shape) - 1
        active = slots >= self.timeline.starts[people]
        scales = np.zeros(people.shape, np.float32)
        seen = slots[active]
        scales[active] = self._fading(np.broadcast_to(at, people.shape)[active] - self.timeline.times[seen])
        return np.where(active, slots, len(self._kept)), scales

    def project(self, projection: Array) -> Array:
        """The projected sum after each event, and a last row of zeros for people who have none."""
        return _running_sums(self._bags @ projection, self._kept)

    def pull_back(self, gradient: Array) -> Array:
        """From a gradient by the rows of `project`, which is overwritten, to the gradient by the projection."""
        _later_sums(gradient, self._kept)
        return self._bags.T @ gradient[:-1]


@dataclass(frozen=True)
class Examples:
    """A row for each relevant answer. In the last three, column 0 is its author and the rest did not answer."""

    questions: Matrix
    weights: Array
    """1 + 1/rt."""
    availability: Array
    answered: tuple[Array, Array]
    posted: tuple[Array, Array]


@dataclass(frozen=True)
class Warp:
    """f = availability + qSᵀT(α S r + β V k)."""

    answered: Profiles
    posted: Profiles
    examples: Examples
    alpha: float
    beta: float
    gamma: float

    def loss_and_gradients(self, factors: Factors, order: Array) -> tuple[float, Factors]:
        """Negatives are tried in the column `order`, up to the first that violates the margin."""
        question_words, person_words, correlation = factors
        examples = self.examples
        latent = examples.questions @ question_words
        asked = latent @ correlation
        past = self.answered.project(question_words)
        # With no weight on them, the posts need no projecting, which is most of the work.
        own = self.posted.project(person_words) if self.beta else np.zeros((1, asked.shape[1]), asked.dtype)
        by_asked = np.zeros_like(asked)
        by_past = np.zeros_like(past)
        by_own = np.zeros_like(own)
        harmonic = np.cumsum(1 / np.arange(1, len(order) + 1))
        past_slots, past_scales = examples.answered
        own_slots, own_scales = examples.posted
        if not self.beta:
            own_slots = np.zeros_like(own_slots)
        loss = _hinges(
            asked, past, own, examples.availability, past_slots, self.alpha * past_scales, own_slots,
            self.beta * own_scales, examples.weights / len(asked), order, harmonic, by_asked, by_past, by_own,
        )  # fmt: skip
        gradients = Factors(
            examples.questions.T @ (by_asked @ correlation.T) + self.answered.pull_back(by_past),
            self.posted.pull_back(by_own) if self.beta else np.zeros_like(person_words),
            latent.T @ by_asked,
        )
        for gradient, factor in zip(gradients, factors, strict=True):
            gradient += 2 * self.gamma * factor
        return loss + self.gamma * sum(float(np.vdot(factor, factor)) for factor in factors), gradients


@compiled
def _hinges(
    asked: Array, past: Array, own: Array, availability: Array, past_slots: Array, past_scales: Array, own_slots: Array,
    own_scales: Array, weights: Array, order: Array, harmonic: Array, by_asked: Array, by_past: Array, by_own: Array,
) -> float:  # fmt: skip
    """The summed loss. Its gradients by `asked`, `past` and `own` are added to the last three."""
    loss = 0.0
    width = asked.shape[1]
    for row in range(len(asked)):
        target = 0.0
        for tried in range(len(order) + 1):
            column = order[tried - 1] if tried else 0
            past_slot = past_slots[row, column]
            own_slot = own_slots[row, column]
            response = relevance = np.float32(0)
            for factor in range(width):
                response += asked[row, factor] * past[past_slot, factor]
                relevance += asked[row, factor] * own[own_slot, factor]
            score = (
                availability[row, column] + past_scales[row, column] * response + own_scales[row, column] * relevance
            )
            if tried == 0:
                target = score
            elif 1 + score > target:
                cost = weights[row] * harmonic[len(order) // tried - 1]
                loss += cost * (1 + score - target)
                for person, pull in ((column, cost), (0, -cost)):
                    past_slot = past_slots[row, person]
                    past_pull = pull * past_scales[row, person]
                    own_slot = own_slots[row, person]
                    own_pull = pull * own_scales[row, person]
                    for factor in range(width):
                        by_asked[row, factor] += past_pull * past[past_slot, factor] + own_pull * own[own_slot, factor]
                        by_past[past_slot, factor] += past_pull * asked[row, factor]
                        by_own[own_slot, factor] += own_pull * asked[row, factor]
                break
    return loss


@compiled
def _running_sums(vectors: Array, kept: Array) -> Array:
    sums = np.zeros((len(vectors) + 1, vectors.shape[1]), vectors.dtype)
    total = np.zeros(vectors.shape[1], vectors.dtype)
    for slot in range(len(vectors)):
        for factor in range(len(total)):
            total[factor] = total[factor] * kept[slot] + vectors[slot, factor]
            sums[slot, factor] = total[factor]
    return sums


@compiled
def _later_sums(gradient: Array, kept: Array) -> None:
    total = np.zeros(gradient.shape[1], gradient.dtype)
    for slot in range(len(kept) - 1, -1, -1):
        for factor in range(len(total)):
            gradient[slot, factor] += total[factor]
            total[factor] = gradient[slot, factor] * kept[slot]
