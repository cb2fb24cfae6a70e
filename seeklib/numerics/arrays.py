"""Array types, a few steps on arrays, and the settings of compiled loops."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.extending import is_jitted
from scipy import sparse
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., object])
Array = np.ndarray
Matrix: TypeAlias = sparse.csr_array

MINUTE = 60.0
HOUR = 3_600.0
DAY = 86_400.0
# Sums may be reordered so that they vectorise; infinities keep their meaning.
_COMPILING: dict[str, Any] = {"nogil": True, "fastmath": {"reassoc", "contract", "arcp", "nsz"}, "error_model": "numpy"}


def compiled(function: Function) -> Function:
    """`function` as machine code, compiled on first use and kept on disk wherever there is room to write.

    It compiles in half the time if it is handed its arrays and allocates none.
    """
    # Numba notices changes to a function's own file only. It names its cache after the function, so the name
    # is made to change with everything else that is compiled in.
    function.__qualname__ += f"_{_fingerprint(function)}"
    try:
        return cast(Function, numba.njit(cache=True, **_COMPILING)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache folder can be written
        return cast(Function, numba.njit(**_COMPILING)(function))


def _fingerprint(function: Callable[..., object]) -> str:
    """Of the function's file, and of the numbers and compiled functions that this file defines or imports."""
    digest = hashlib.sha256(Path(inspect.getfile(function)).read_bytes())
    digest.update(repr(sorted(_COMPILING["fastmath"])).encode())
    for name, value in sorted(function.__globals__.items()):
        if is_jitted(value):
            digest.update(value.py_func.__qualname__.encode())
        elif isinstance(value, int | float):
            digest.update(f"{name}={value}".encode())
    return digest.hexdigest()[:10]


@cache
def _thread_pools(with_scikit_learn: bool) -> ThreadpoolController:
    """Finding the pools takes milliseconds, and is needed again only once scikit-learn has brought its own."""
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """The matrices here are small: a second BLAS or OpenMP thread gains little, and stalls badly on a busy machine."""
    return _thread_pools("sklearn" in sys.modules).limit(limits=1)


def best(scores: Array, count: int) -> Array:
    """Positions of the highest scores, best first; of equal scores, the earlier position wins."""
    negated = -scores
    if not 0 < count < len(scores) // 2:
        return negated.argsort(kind="stable")[:count]
    threshold = np.partition(negated, count - 1)[count - 1]
    reaching = (negated <= threshold).nonzero()[0]
    return reaching[negated[reaching].argsort(kind="stable")[:count]]


def column_uses(matrix: Matrix) -> Array:
    """How many entries each column has."""
    uses = np.zeros(matrix.shape[1], np.int64)
    np.add.at(uses, matrix.indices, 1)  # bincount would copy the indices
    return uses


def unit_rows(matrix: Matrix) -> Matrix:
    """`matrix` in float32, with each row that is not empty at length 1."""
    values = matrix.data.astype(np.float32)
    squares = Matrix((values**2, matrix.indices, matrix.indptr), matrix.shape) @ np.ones(matrix.shape[1], np.float32)
    values /= np.repeat(np.sqrt(squares + np.float32(1e-24)), np.diff(matrix.indptr))
    return Matrix((values, matrix.indices, matrix.indptr), matrix.shape)


def tally(rows: Array, columns: Array, shape: tuple[int, int], weights: Array | None = None) -> Matrix:
    """How often each (row, column) pair occurs. Pairs with a negative number belong to nobody and are dropped."""
    kept = (rows >= 0) & (columns >= 0)
    values = np.ones(kept.sum(), np.float32) if weights is None else weights[kept].astype(np.float32)
    return Matrix((values, (rows[kept].astype(np.int32), columns[kept].astype(np.int32))), shape=shape)
