"""The Adam optimiser (Kingma and Ba, 2015), for the models whose loss no library offers."""

import numpy as np

from seeklib.numerics.arrays import Array

_TINY = 1e-25
"""Keeps the moments of unused parameters from decaying into slow denormal numbers."""


class Adam:
    """Moves the arrays in `parameters` downhill, in place.

    >>> position = np.array([3.0])
    >>> optimiser = Adam([position])
    >>> for _ in range(200):
    ...     optimiser.step([2 * (position - 1)], rate=0.1)
    >>> position.round(2)
    array([1.])
    """

    def __init__(self, parameters: list[Array]) -> None:
        self.parameters = parameters
        self._means = [np.zeros_like(values) for values in parameters]
        self._squares = [np.zeros_like(values) for values in parameters]
        self._steps = 0

    def step(self, gradients: list[Array], rate: float, decay: float = 0.0) -> None:
        """One step against `gradients`, one for each parameter. `decay` also shrinks them towards zero."""
        self._steps += 1
        unbiased = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for values, gradient, mean, square in zip(self.parameters, gradients, self._means, self._squares, strict=True):
            mean *= 0.9
            mean += 0.1 * gradient + _TINY
            square *= 0.99
            square += 0.01 * gradient**2 + _TINY
            values *= 1 - rate * decay
            values -= unbiased * mean / (np.sqrt(square) + 1e-8)
