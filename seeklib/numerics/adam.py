"""The Adam optimiser (Kingma and Ba, 2015), for the models whose loss no library offers."""

import numpy as np

from seeklib.numerics.arrays import Array, compiled


class Adam:
    def __init__(self, parameters: list[Array]) -> None:
        self.parameters = parameters
        self._moments = [np.zeros((2, values.size), values.dtype) for values in parameters]
        self._steps = 0

    def step(self, gradients: list[Array], rate: float, decay: float = 0.0) -> None:
        """Move the parameters in place; `decay` also shrinks them towards zero."""
        self._steps += 1
        unbiased = rate * np.sqrt(1 - 0.99**self._steps) / (1 - 0.9**self._steps)
        for values, gradient, moments in zip(self.parameters, gradients, self._moments, strict=True):
            _step(values.reshape(-1), gradient.ravel(), moments, unbiased, 1 - rate * decay)


@compiled
def _step(values: Array, gradient: Array, moments: Array, rate: float, shrink: float) -> None:
    for index in range(len(values)):
        # The tiny constants keep unused parameters' moments from decaying into slow denormal numbers.
        moments[0, index] = 0.9 * moments[0, index] + 0.1 * gradient[index] + 1e-25
        moments[1, index] = 0.99 * moments[1, index] + 0.01 * gradient[index] ** 2 + 1e-25
        values[index] = shrink * values[index] - rate * moments[0, index] / (np.sqrt(moments[1, index]) + 1e-8)
