"""Tests that shuffle the labels. They hold however the accounts depend on each other, and however few are labelled."""

from collections.abc import Callable

import numpy as np

from seeklib.numerics.arrays import Array

SHUFFLES = 2_999
_CELLS_AT_ONCE = 10**6


def shuffle_test(statistic: Callable[[Array], Array], yes: int, no: int, most: int = SHUFFLES) -> tuple[float, float]:
    """A two-sided p-value, and how far from its mean the statistic falls in 95% of `most` shuffles.

    The first `yes` items form one group and the next `no` the other. `statistic` takes a matrix with a row for each
    item and a column for each labelling, 1 for the first group, and returns a value for each column.
    Both results are missing if no labelling changes the statistic.
    """
    if not (yes and no):
        return np.nan, np.nan
    rng = np.random.default_rng(0)
    labels = np.repeat([1.0, 0.0], [yes, no])
    shuffles = min(most, SHUFFLES)
    at_once = 1 + _CELLS_AT_ONCE // len(labels)
    found = [statistic(labels[:, None])]
    for done in range(0, shuffles, at_once):
        found.append(statistic(rng.permuted(np.tile(labels, (min(at_once, shuffles - done), 1)), axis=1).T))
    values = np.concatenate(found)
    distances = np.abs(values - values.mean())
    if distances.max() < 1e-12:
        return np.nan, np.nan
    return (distances >= distances[0] - 1e-12).mean(), np.quantile(distances, 0.95)


def means_differ(first: Array, second: Array) -> float:
    """The p-value for the gap between the means of two groups.

    >>> round(float(means_differ(np.array([5, 6]), np.array([0, 1, 2]))), 1)  # one labelling in ten is as extreme
    0.1
    """
    values = np.concatenate([first, second])
    return shuffle_test(lambda members: values @ members / len(first), len(first), len(second))[0]
