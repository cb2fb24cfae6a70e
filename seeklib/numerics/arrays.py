"""Array types and the settings of compiled loops."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeAlias, TypeVar, cast

import numba
import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., object])
Array = np.ndarray
Matrix: TypeAlias = sparse.csr_array

MINUTE, HOUR, DAY = 60.0, 3_600.0, 86_400.0


def compiled(function: Function) -> Function:
    # Sums may be reordered so that they vectorise; infinities keep their meaning.
    relaxed = {"reassoc", "contract", "arcp", "nsz"}
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=relaxed, error_model="numpy")(function))


@cache
def _thread_pools(with_scikit_learn: bool) -> ThreadpoolController:
    """Finding the pools takes milliseconds, and is needed again only once scikit-learn has brought its own."""
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """The matrices here are small: a second BLAS or OpenMP thread gains little, and stalls badly on a busy machine."""
    return _thread_pools("sklearn" in sys.modules).limit(limits=1)


def best(scores: Array, count: int) -> Array:
    """Positions of the highest scores, best first; of equal scores, the earlier position wins."""
    if not 0 < count < len(scores):
        return np.argsort(-scores, kind="stable")[:count]
    threshold = np.partition(scores, -count)[-count]
    above, level = np.flatnonzero(scores > threshold), np.flatnonzero(scores == threshold)
    return np.concatenate([above[np.argsort(-scores[above], kind="stable")], level[: count - len(above)]])


def unit_rows(matrix: Matrix) -> Matrix:
    scaled = matrix.data.astype(np.float32)
    _to_unit_length(matrix.indptr, scaled)
    return Matrix((scaled, matrix.indices, matrix.indptr), matrix.shape)


@compiled
def _to_unit_length(starts: Array, values: Array) -> None:
    for row in range(len(starts) - 1):
        squares = 1e-24
        for entry in range(starts[row], starts[row + 1]):
            squares += values[entry] ** 2
        for entry in range(starts[row], starts[row + 1]):
            values[entry] /= np.sqrt(squares)


def tally(rows: Array, columns: Array, shape: tuple[int, int], weights: Array | None = None) -> Matrix:
    """How often each (row, column) pair occurs. Pairs with a negative number belong to nobody and are dropped."""
    kept = (rows >= 0) & (columns >= 0)
    values = np.ones(kept.sum(), np.float32) if weights is None else weights[kept].astype(np.float32)
    return Matrix((values, (rows[kept].astype(np.int32), columns[kept].astype(np.int32))), shape=shape)
