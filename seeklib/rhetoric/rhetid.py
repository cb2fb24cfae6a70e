"""RhetId's semi-supervised factorisation (Ranganath, 2017, equation 6.8), by exact coordinate steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from seeklib.numerics.arrays import Array, Matrix
from seeklib.numerics.solvers import descend


def shift_costs(count: int) -> Array:
    """D of equation 6.7: dear for a change of sign or for no change, cheap for a change of degree."""
    levels = np.arange(count) - count // 2
    signs = np.sign(np.outer(levels, levels))
    return np.select([signs > 0, signs < 0], [count // 2 - np.abs(levels[:, None] - levels), count // 2 + 1], 0)


@dataclass(eq=False)
class RhetId:
    """Minimises ‖P − UVᵀ‖² + α tr(UᵀLU) + β tr((QD)ᵀMQ) + ‖I(UW − Y)‖² + ‖Q − T‖² + η(‖U‖² + ‖V‖²) + ‖W‖².

    The first half of the rows of P are questions, and the second half their previous messages. Q = UVᵀO and T = PO.
    """

    k: int = 50
    alpha: float = 1.0
    beta: float = 1.0
    eta: float = 0.1
    sweeps: int = 20
    random_state: int = 0

    def fit(self, posts: Matrix, levels: Matrix, targets: Array) -> Self:
        """`targets` is Y for the questions: [1, 0] if rhetorical, [0, 1] if not, and [0, 0] if unlabelled."""
        for _ in self.steps(posts, levels, targets):
            pass
        return self

    def steps(self, posts: Matrix, levels: Matrix, targets: Array) -> Iterator[None]:
        """As `fit`, pausing after each sweep."""
        rng = np.random.default_rng(self.random_state)
        dtype = posts.dtype
        self.levels = levels.astype(dtype)
        self.costs = shift_costs(levels.shape[1]).astype(dtype)
        self.u = (rng.random((posts.shape[0], self.k), np.float32) ** 8).astype(dtype) * 0.1
        self.v = np.full((posts.shape[1], self.k), 0.01, dtype)
        self.w = np.zeros((self.k, 2), dtype)
        sentiment = (posts @ self.levels).toarray()
        targets = targets.astype(dtype)
        for _ in range(self.sweeps):
            self._update_words(posts, sentiment)
            self._update_posts(self.u, self.evidence(posts, sentiment), targets)
            labelled = np.tile(targets.any(axis=1), 2)
            seen = self.u[labelled]
            wanted = np.tile(targets, (2, 1))[labelled]
            self.w = np.linalg.solve(seen.T @ seen + np.eye(self.k, dtype=dtype), seen.T @ wanted)
            yield

    def evidence(self, posts: Matrix, sentiment: Array) -> Array:
        """PV + TOᵀV: what each post's own words pull its row of U towards."""
        return (posts @ self.v) + sentiment @ (self.levels.T @ self.v)

    def post_problems(self, u: Array, evidence: Array, targets: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Groups of rows with G and b such that, all else fixed, the objective is xᵀGx − 2xᵀb for each row x."""
        by_level = self.levels.T @ self.v
        half = len(targets)
        identity = np.eye(self.k, dtype=u.dtype)
        gram = self.v.T @ self.v + by_level.T @ by_level + (self.eta + self.alpha) * identity
        partner_pull = self.alpha * identity - self.beta * by_level.T @ self.costs @ by_level
        labelled = targets.any(axis=1)
        for own, other in ((0, half), (half, 0)):
            for pairs, extra in ((np.flatnonzero(labelled), self.w @ self.w.T), (np.flatnonzero(~labelled), 0)):
                pull = evidence[pairs + own] + u[pairs + other] @ partner_pull + targets[pairs] @ self.w.T
                yield pairs + own, gram + extra, pull

    def _update_posts(self, u: Array, evidence: Array, targets: Array) -> None:
        for rows, gram, pull in self.post_problems(u, evidence, targets):
            block = u[rows]
            descend(block, gram, pull, 1)
            u[rows] = block

    def word_problem(self, posts: Matrix, sentiment: Array) -> tuple[Array, Array, Array]:
        """UᵀU, UᵀMU and b: half the gradient by V is `word_push` less b."""
        half = len(self.u) // 2
        paired = self.u[:half].T @ self.u[half:]
        pull = (posts.T @ self.u) + (self.levels @ (sentiment.T @ self.u))
        return self.u.T @ self.u, paired + paired.T, pull

    def word_push(self, overlap: Array, paired: Array) -> Array:
        """The part of half the gradient by V that pushes it down, from the first two results of `word_problem`."""
        by_level = self.levels.T @ self.v
        shared = by_level @ overlap + self.beta * self.costs @ by_level @ paired
        return self.v @ overlap + self.eta * self.v + (self.levels @ shared)

    def _update_words(self, posts: Matrix, sentiment: Array) -> None:
        overlap, paired, pull = self.word_problem(posts, sentiment)
        rated = np.diff(self.levels.indptr) > 0
        plain = self.v[~rated]
        descend(plain, overlap + self.eta * np.eye(self.k, dtype=plain.dtype), pull[~rated], 2)
        self.v[~rated] = plain
        for _ in range(3):  # words of one level are coupled; with no negative term, this step cannot go uphill
            ratios = pull[rated] / (self.word_push(overlap, paired)[rated] + 1e-20)
            self.v[rated] = np.maximum(self.v[rated] * ratios, 1e-10)

    def transform(self, posts: Matrix) -> Array:
        """U for new questions and their previous messages, folded in together against the fixed V."""
        u = np.zeros((posts.shape[0], self.k), self.v.dtype)
        unlabelled = np.zeros((posts.shape[0] // 2, 2), self.v.dtype)
        evidence = self.evidence(posts, (posts @ self.levels).toarray())
        for _ in range(8):
            self._update_posts(u, evidence, unlabelled)
        return u
