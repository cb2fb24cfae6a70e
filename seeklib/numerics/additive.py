"""Regression on a few numbers and many words. Fitted, it is plain arrays, so using it needs no slow import."""

from typing import Self

import numpy as np
from scipy.sparse.linalg import lsqr

from seeklib.numerics.arrays import Array, Matrix

_KNOTS = [0.002, 0.02, 0.06, 0.15, 0.35, 0.65, 0.85, 0.94, 0.98, 0.998]
_FOLDS = 5
_WORD_PENALTY = 8.0
_PENALTIES = (300.0, 30.0, 3.0)
_REWEIGHTINGS = 5
_SMALL_ERROR = 0.3


class AdditiveModel:
    """A sum of one curve for each fact, and one for a ridge regression's out-of-fold `reading` of the words.

    A curve is straight between quantiles and level beyond them. Each piece's rise is shrunk as much as a trial
    on the last quarter of the rows asks for, and `later_errors` are that trial's. With `median`, it fits the median
    of the targets and not their mean.

    >>> facts, words = np.tile(np.linspace(-1, 1, 21), 99)[:, None], Matrix((2079, 0))
    >>> model = AdditiveModel().fit(facts, words, 5 + abs(facts[:, 0]))
    >>> model.predict(np.array([[-0.7], [0.9], [50.0]]), words[:3]).round(1).tolist()
    [5.7, 5.9, 6.0]
    """

    def __init__(self, median: bool = False) -> None:
        self.median = median

    def fit(self, facts: Array, words: Matrix, targets: Array) -> Self:
        """`facts` and `words` have a row for each of `targets`, in time order."""
        self._mean = targets.mean()
        self._word_weights = _ridge(words, targets)
        folds = np.arange(len(targets)) * _FOLDS // len(targets)
        readings = [words[folds == k] @ _ridge(words[folds != k], targets[folds != k]) for k in range(_FOLDS)]
        columns = np.column_stack([facts, self._mean + np.concatenate(readings)])
        self._knots = np.quantile(columns, _KNOTS, axis=0, method="nearest")
        pieces = self._pieces(columns)
        split = len(targets) * 3 // 4
        trials = [self._solve(pieces[:split], targets[:split], penalty) for penalty in _PENALTIES]
        errors = targets[split:] - np.array(trials) @ pieces[split:].T
        losses = np.abs(errors) if self.median else errors**2
        # The strongest penalty that is not clearly worse than the best.
        behind = losses - losses[losses.mean(axis=1).argmin()]
        chosen = np.argmax(behind.mean(axis=1) <= 2 * behind.std(axis=1) / behind.shape[1] ** 0.5)
        self.later_errors = errors[chosen]
        self._rises = self._solve(pieces, targets, _PENALTIES[chosen])
        return self

    def _solve(self, pieces: Array, targets: Array, penalty: float) -> Array:
        penalties = np.diag(np.append(np.full(pieces.shape[1] - 2, penalty), [1, 0]))  # the reading is shrunk already
        weights = np.ones(len(targets), np.float32)
        for _ in range(_REWEIGHTINGS if self.median else 1):
            scaled = pieces * np.sqrt(weights)[:, None]
            rises = np.linalg.solve(scaled.T @ scaled + penalties, (weights * targets).astype(np.float32) @ pieces)
            # A squared error divided by its own size is an absolute error.
            weights = 1 / np.abs(targets - pieces @ rises.astype(np.float32)).clip(_SMALL_ERROR).astype(np.float32)
        return rises

    def _pieces(self, columns: Array) -> Array:
        """How far each value has come along each piece, from 0 to 1; the reading itself; and a constant."""
        widths = np.diff(self._knots, axis=0)
        along = ((columns[:, None] - self._knots[:-1]) / np.where(widths > 0, widths, np.inf)).clip(0, 1)
        return np.column_stack([along.reshape(len(columns), -1), columns[:, -1], np.ones(len(columns))]).astype(
            np.float32
        )

    def reading(self, words: Matrix) -> Array:
        """The targets, as the words alone suggest them."""
        return self._mean + words @ self._word_weights

    def predict(self, facts: Array, words: Matrix) -> Array:
        """The target for each row."""
        return self._pieces(np.column_stack([facts, self.reading(words)])) @ self._rises


def _ridge(words: Matrix, targets: Array) -> Array:
    return lsqr(words.astype(float), targets - targets.mean(), damp=_WORD_PENALTY**0.5, atol=1e-3, btol=1e-3)[0]
