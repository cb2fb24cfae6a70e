"""The non-negative factorisation behind social foci: α‖S − UPᵀ‖² + β‖N − UVUᵀ‖² + γ(‖U‖² + ‖V‖² + ‖P‖²)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seeklib.numerics.arrays import Array, Matrix, tally
from seeklib.numerics.solvers import descend, leading_directions, nonnegative_rotation

_SKETCH = 1_536


@dataclass(frozen=True)
class Factors:
    """A solution, and the `objective` that it reaches."""

    people: Array
    """U: people by foci."""
    links: Array
    """V: foci by foci."""
    words: Array
    """P: words by foci."""
    objective: float = np.inf


class Factorisation:
    """`usage` is Sᵀ (words by people), and `network` is N."""

    def __init__(self, usage: Matrix, network: Matrix, alpha: float, beta: float, gamma: float) -> None:
        self.usage = usage
        self.network = network
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self._constant = alpha * _squares(usage.data) + beta * _squares(network.data)

    def start(self, k: int, seed: int) -> Factors:
        """The leading eigenvectors of how alike people are, rotated to be as non-negative as they can be."""
        rng = np.random.default_rng(seed)
        dtype = self.usage.dtype
        words = _sketch(self.usage, rng)
        likeness = self.alpha * (words.T @ words)
        if self.beta:
            likeness += self.beta / 2 * (self.network @ self.network.T + self.network.T @ self.network).toarray()
        people = nonnegative_rotation(leading_directions(likeness.dot, len(likeness), k, rng))
        people /= np.sqrt(np.maximum(np.linalg.norm(people, axis=0), 1e-9))
        links = np.eye(k) * 0.1 + 0.01
        return Factors(people.astype(dtype), links.astype(dtype), np.zeros((self.usage.shape[0], k), dtype))

    def solve(self, start: Factors, tolerance: float = 3e-4, most: int = 100) -> Factors:
        """Take `steps` until one gains less than the share `tolerance`, or `most` have been taken."""
        previous = np.inf
        for step, factors in enumerate(self.steps(start), 1):
            if step == most or previous - factors.objective <= tolerance * abs(factors.objective):
                break
            previous = factors.objective
        return factors

    def steps(self, start: Factors) -> Iterator[Factors]:
        """Ever better factors. P takes exact coordinate steps; U and V, which are small, take several cheap ones."""
        people = start.people.copy()
        links = start.links.copy()
        words = start.words.copy()
        identity = np.eye(len(links), dtype=links.dtype)
        while True:
            if self.alpha:
                gram = self.alpha * people.T @ people + self.gamma * identity
                descend(words, gram, self.usage @ (self.alpha * people), 2)
            else:
                words[:] = 0
            word_gram = words.T @ words
            content = self.alpha * word_gram + self.gamma * identity, self.alpha * (self.usage.T @ words)
            if self.beta:
                for _ in range(3):
                    people, links, value = self._network_step(people, links, *content)
            else:
                links[:] = 0
                descend(people, *content, 3)
                value = _squares(people, people @ content[0] - 2 * content[1])
            yield Factors(people, links, words, self._constant + value + self.gamma * float(np.trace(word_gram)))

    def _network_step(self, people: Array, links: Array, gram: Array, target: Array) -> tuple[Array, Array, float]:
        """One step for V, then one for U. Returns the objective, less the terms that depend on neither."""
        beta = self.beta
        gamma = self.gamma
        overlap = people.T @ people
        incoming = self.network @ people
        between = beta * people.T @ incoming
        for _ in range(4):
            links = np.maximum(links * between / (beta * overlap @ links @ overlap + gamma * links + 1e-20), 1e-9)

        def value(trial: Array, trial_incoming: Array) -> float:
            square = trial.T @ trial
            fit = _squares(square @ links, links @ square) - 2 * _squares(trial.T @ trial_incoming, links)
            return _squares(square, gram) - 2 * _squares(trial, target) + beta * fit + gamma * _squares(links)

        # Holding one U of UVUᵀ still gives a quadratic with the true gradient, so its minimum lies downhill.
        proposal = people.copy()
        current = value(people, incoming)
        both_ways = incoming @ links.T + (self.network.T @ people) @ links
        curvature = links @ overlap @ links.T + links.T @ overlap @ links
        descend(proposal, gram + beta * curvature, target + beta * both_ways, 2)
        proposed_incoming = self.network @ proposal
        for share in (1.0, 0.5, 0.25, 0.1, 0.01):
            trial = people + share * (proposal - people)
            if (reached := value(trial, incoming + share * (proposed_incoming - incoming))) < current:
                return trial, links, reached
        return people, links, current


def _sketch(usage: Matrix, rng: np.random.Generator) -> Array:
    """Fewer rows with about the same inner products: the heaviest words whole, the rest hashed with random signs."""
    count = usage.shape[0]
    weights = usage.power(2) @ np.ones(usage.shape[1], usage.dtype)
    rank = np.argsort(np.argsort(-weights, kind="stable"))
    buckets = np.where(rank < _SKETCH, rank, _SKETCH + rank % _SKETCH)
    signs = rng.choice(np.array([-1, 1], usage.dtype), count)
    return (tally(buckets, np.arange(count), (min(count, 2 * _SKETCH), count), signs) @ usage).toarray()


def _squares(values: Array, others: Array | None = None) -> float:
    return float((values * (values if others is None else others)).sum(dtype=float))
