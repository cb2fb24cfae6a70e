"""Rows of unequal length, laid end to end: row r has the entries `starts[r]` to `starts[r + 1]`.

They let one NumPy call serve many questions. In a padded table, -1 stands for no entry.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from seeklib.numerics.arrays import Array, compiled


def starts_of(lengths: Array | Sequence[int]) -> Array:
    """The `starts` of rows of these lengths."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def joined(rows: Sequence[Array]) -> tuple[Array, Array]:
    """The `starts` and the entries of `rows`."""
    return starts_of([len(row) for row in rows]), np.concatenate(rows)


def for_entries(starts: Array, values: Array) -> Array:
    """For each entry, its row's value."""
    return values.repeat(starts[1:] - starts[:-1])


def row_numbers(starts: Array) -> Array:
    """For each entry, its row."""
    return for_entries(starts, np.arange(len(starts) - 1))


def ranges(firsts: Array, ends: Array) -> tuple[Array, Array]:
    """The `starts` and the entries of rows that count from each of `firsts` to before each of `ends`.

    >>> [part.tolist() for part in ranges(np.array([5, 0]), np.array([8, 1]))]
    [[0, 3, 4], [5, 6, 7, 0]]
    """
    starts = starts_of(ends - firsts)
    return starts, np.arange(starts[-1]) + for_entries(starts, firsts - starts[:-1])


def leading(starts: Array, values: Array, count: int) -> Array:
    """A padded table of each row's `count` highest entries above 0, best first. Of equal ones, the earlier wins.

    >>> leading(np.array([0, 3, 5]), np.array([1.0, 3.0, 1.0, 0.0, 2.0]), 2).tolist()
    [[1, 0], [4, -1]]
    """
    # Positive floats sort as their bits do, so one integer holds both the value and the entry's number.
    keys = np.left_shift(values.astype(np.float32).view(np.int32), 32, dtype=np.int64)
    np.subtract(np.arange(len(keys)), keys, out=keys)
    table = np.zeros((len(starts) - 1, min(count, np.diff(starts).max(initial=0))), np.int64)
    for row, (start, end) in enumerate(pairwise(starts.tolist())):
        if end - start > count:
            keys[start:end].partition(count)
            end = start + count
        table[row, : end - start] = keys[start:end]
    table.sort(axis=1)
    return np.where(table < 0, table & 0xFFFFFFFF, -1)


def unpadded(table: Array) -> tuple[Array, Array]:
    """The `starts` and the entries of the rows of a padded `table`."""
    is_entry = table >= 0
    return starts_of(is_entry.sum(axis=1)), table[is_entry]


def picked(values: Array, entries: Array, missing: float) -> Array:
    """The `values` of a padded table of `entries`."""
    if not len(values):
        return np.full(entries.shape, missing, values.dtype)
    return np.where(entries >= 0, values[entries], missing)


def find(starts: Array, keys: Array, wanted: Array, key_count: int) -> Array:
    """For a padded table of `wanted` keys, the entries of the same rows that have them."""
    entries = np.empty(wanted.shape, np.int64)
    scratch = np.zeros(key_count + 1, np.int32)
    _find(starts.astype(np.int64), keys.astype(np.int32, copy=False), wanted, scratch, entries)
    return entries


@compiled
def _find(starts: Array, keys: Array, wanted: Array, met_at: Array, entries: Array) -> None:
    for row in range(len(wanted)):
        for entry in range(starts[row], starts[row + 1]):
            met_at[keys[entry]] = entry + 1  # from 1, so that 0 means never
        for place in range(wanted.shape[1]):
            entry = met_at[wanted[row, place]] - 1
            entries[row, place] = entry if entry >= starts[row] else -1


def first_distinct(table: Array, count: int, key_count: int) -> Array:
    """A padded table of the first `count` different keys in each row of a padded `table`.

    >>> first_distinct(np.array([[2, -1, 2, 0, 1], [1, 1, -1, 1, 1]]), 2, key_count=3).tolist()
    [[2, 0], [1, -1]]
    """
    kept = np.full((len(table), min(count, table.shape[1])), -1)
    _first_distinct(np.ascontiguousarray(table, np.int64), np.zeros(key_count, np.int32), kept)
    return kept[:, : (kept >= 0).sum(axis=1).max(initial=0)]


@compiled
def _first_distinct(table: Array, last_row: Array, kept: Array) -> None:
    for row in range(len(table)):
        size = 0
        for place in range(table.shape[1]):
            key = table[row, place]
            if key >= 0 and size < kept.shape[1] and last_row[key] <= row:
                last_row[key] = row + 1
                kept[row, size] = key
                size += 1
