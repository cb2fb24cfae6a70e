"""CP decomposition of a few sparse square slices, by alternating least squares."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from seeklib.numerics.arrays import Array, Matrix


@dataclass(frozen=True)
class Decomposition:
    """Slice t is about U diag(T[t]) Vᵀ. U and V have columns of unit length."""

    u: Array
    v: Array
    t: Array
    fit: float
    """1 − ‖Z − [U, V, T]‖ / ‖Z‖."""

    @property
    def latent(self) -> Array:
        """L = U + V, with v flipped where it opposes u, since CP fixes no signs."""
        return self.u + self.v * np.where((self.u * self.v).sum(axis=0) < 0, -1, 1)


def balanced(ties: Matrix) -> Matrix:
    """Counts damped and the slice at unit norm, so that no kind of tie drowns the others."""
    damped = ties.log1p()
    return damped / max(float(np.linalg.norm(damped.data)), 1e-12)


def sweeps(slices: list[Matrix], k: int, seed: int = 0) -> Iterator[Decomposition]:
    """The rank-`k` decomposition after each round of updates, without end."""
    rng = np.random.default_rng(seed)
    v = rng.random((slices[0].shape[0], k)).astype(slices[0].dtype)
    t = rng.random((len(slices), k)).astype(slices[0].dtype)
    total = max(sum(float(ties.data.astype(float) @ ties.data) for ties in slices), 1e-30)
    while True:
        u = _unit(_solve(sum((ties @ v) * row for ties, row in zip(slices, t, strict=True)), v, t))
        reached = [ties.T @ u for ties in slices]
        v = _unit(_solve(sum(part * row for part, row in zip(reached, t, strict=True)), u, t))
        matched = np.array([np.einsum("ik,ik->k", part, v) for part in reached])
        t = _solve(matched, u, v)
        # At the least-squares T, the model's squared norm equals its inner product with the data.
        yield Decomposition(u, v, t, 1 - (max(total - float((matched * t).sum(dtype=float)), 0) / total) ** 0.5)


def decompose(slices: list[Matrix], k: int, seed: int = 0, most: int = 40) -> Decomposition:
    """The rank-`k` decomposition once its fit stops rising, or after `most` rounds."""
    previous = -np.inf
    for step, found in enumerate(sweeps(slices, k, seed), 1):
        if step == most or found.fit - previous < 1e-3 * abs(found.fit):
            break
        previous = found.fit
    return found


def _solve(matched: Any, first: Array, second: Array) -> Array:
    gram = (first.T @ first).astype(float) * (second.T @ second)
    return matched @ np.linalg.pinv(gram, 1e-7, hermitian=True).astype(matched.dtype)


def _unit(columns: Array) -> Array:
    return columns / np.maximum(np.sqrt(np.einsum("ik,ik->k", columns, columns)), 1e-12)
