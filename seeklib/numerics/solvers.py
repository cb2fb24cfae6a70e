"""Steps that the factorisations share: non-negative least squares, and leading eigenvectors."""

from collections.abc import Callable

import numpy as np

from seeklib.numerics.arrays import Array, compiled

_BLOCK = 64


def leading_directions(times: Callable[[Array], Array], size: int, k: int, rng: np.random.Generator) -> Array:
    """Z with ZZᵀ close to a positive semi-definite matrix, given as the function that multiplies by it."""
    basis = rng.standard_normal((size, k + 20), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(times(times(basis)))[0]
    values, vectors = np.linalg.eigh(basis.T @ times(basis))
    return basis @ vectors[:, -k:] * np.sqrt(values[-k:].clip(0))


def nonnegative_rotation(points: Array) -> Array:
    """`points` turned to be as non-negative as they can be, and cut at zero: a good start for a factorisation."""
    rest, anchors = points.copy(), []
    for _ in range(points.shape[1]):  # each axis starts at the row that the earlier ones explain worst
        anchors.append(np.einsum("ij,ij->i", rest, rest).argmax())
        axis = rest[anchors[-1]] / max(float(np.linalg.norm(rest[anchors[-1]])), 1e-12)
        rest -= np.outer(rest @ axis, axis)
    shares = np.maximum(points @ np.linalg.pinv(points[anchors]), 0)
    for _ in range(15):
        left, _, right = np.linalg.svd(points.T @ shares)
        shares = np.maximum(points @ (left @ right), 0)
    return shares


@compiled
def descend(rows: Array, gram: Array, targets: Array, sweeps: int) -> None:
    """Exact coordinate steps on xᵀGx − 2xᵀb over x ≥ 0, for each row. Blocks of rows take each step together."""
    k = rows.shape[1]
    block, goals = np.zeros((k + 3, _BLOCK), rows.dtype), np.zeros((k, _BLOCK), rows.dtype)
    padded, slope = np.zeros((k, k + 3), rows.dtype), np.empty(_BLOCK, rows.dtype)
    for a in range(k):
        for b in range(k):
            padded[a, b] = gram[a, b] * (a != b)
    for first in range(0, len(rows), _BLOCK):
        size = min(_BLOCK, len(rows) - first)
        for row in range(size):
            for a in range(k):
                block[a, row], goals[a, row] = rows[first + row, a], targets[first + row, a]
        for step in range(sweeps * k):
            a = step % k
            for row in range(_BLOCK):
                slope[row] = goals[a, row]
            for b in range(0, k, 4):
                w, x, y, z = padded[a, b], padded[a, b + 1], padded[a, b + 2], padded[a, b + 3]
                for row in range(_BLOCK):
                    slope[row] -= (
                        w * block[b, row] + x * block[b + 1, row] + y * block[b + 2, row] + z * block[b + 3, row]
                    )
            inverse = np.float32(gram[a, a] > 1e-20) / (gram[a, a] + np.float32(1e-30))
            for row in range(_BLOCK):
                block[a, row] = slope[row] * inverse if slope[row] > 0 else np.float32(0)
        for row in range(size):
            for a in range(k):
                rows[first + row, a] = block[a, row]
