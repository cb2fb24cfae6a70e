"""A small neural network that learns which of a question's candidates answer it."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from joblib import cpu_count
from scipy.special import log_softmax

from seeklib.base.progress import Progress, track
from seeklib.numerics.adam import Adam
from seeklib.numerics.arrays import Array

EPOCHS = 5
BATCH = 64
RATE = 6e-3
DECAY = 0.6


class Weights(NamedTuple):
    """Two hidden layers and their `output`, beside a `direct` linear path. Gradients come in the same form."""

    first: Array
    first_bias: Array
    second: Array
    second_bias: Array
    output: Array
    direct: Array


class ListNetwork:
    """score = a fixed linear mix + a learnt correction, trained by softmax cross-entropy over each list.

    The correction starts at zero, so with little or no training the mix decides.
    """

    def __init__(self, mix: Array, hidden: int, rng: np.random.Generator) -> None:
        self.mix = mix.astype(np.float32)
        self._rng = rng
        self.weights = Weights(
            first=rng.normal(0, len(mix) ** -0.5, (len(mix), hidden)).astype(np.float32),
            first_bias=np.zeros(hidden, np.float32),
            second=rng.normal(0, hidden**-0.5, (hidden, hidden // 2)).astype(np.float32),
            second_bias=np.zeros(hidden // 2, np.float32),
            output=np.zeros(hidden // 2, np.float32),
            direct=self.mix.copy(),
        )

    def predict(self, rows: Array) -> Array:
        """A score for each row."""
        return self._forward(rows)[-1]

    def _forward(self, inputs: Array) -> tuple[Array, Array, Array]:
        weights = self.weights
        inner = _layer(inputs, weights.first, weights.first_bias)
        outer = _layer(inner, weights.second, weights.second_bias)
        return inner, outer, outer @ weights.output + inputs @ weights.direct

    def loss_and_gradients(self, inputs: Array, offsets: Array, targets: Array) -> tuple[float, Weights]:
        """`inputs` is lists × places × columns, standardised; `offsets` are added to the scores."""
        flat = inputs.reshape(-1, inputs.shape[-1])
        inner, outer, scores = self._forward(flat)
        log_shares = log_softmax(scores.reshape(targets.shape) + offsets, axis=1)
        shares = np.exp(log_shares, where=log_shares > -30, out=np.zeros_like(log_shares))
        error = (shares * targets.sum(axis=1, keepdims=True) - targets).ravel() / len(targets)
        at_outer = np.outer(error, self.weights.output)
        at_outer *= outer > 0  # the slope of max(x, 0)
        at_inner = at_outer @ self.weights.second.T
        at_inner *= inner > 0
        ones = np.ones_like(error)
        gradients = Weights(
            first=flat.T @ at_inner,
            first_bias=ones @ at_inner,
            second=inner.T @ at_outer,
            second_bias=ones @ at_outer,
            output=error @ outer,
            direct=error @ flat,
        )
        return float(-(targets * log_shares).sum() / len(targets)), gradients

    def fit(self, lists: Array, offsets: Array, targets: Array) -> None:
        """Train on `lists` in time order. Recent lists are drawn more often."""
        sample = lists[:: 1 + len(lists) // 1_000].reshape(-1, lists.shape[-1])
        centre = sample.mean(axis=0)
        scale = sample.std(axis=0) + 0.1
        weights = self.weights
        weights.direct[:] = 0
        optimiser = Adam(list(weights))
        steps = EPOCHS * len(lists) // BATCH + 20
        for step in range(steps):
            drawn = (len(lists) * self._rng.random(BATCH) ** 0.7).astype(int)
            inputs = lists[drawn]
            given = offsets[drawn] + inputs @ self.mix
            inputs -= centre
            inputs /= scale
            _, gradients = self.loss_and_gradients(inputs, given, targets[drawn])
            optimiser.step(list(gradients), RATE * (1 - step / steps), DECAY)
        # With the standardising and the mix folded into the weights, predicting needs neither.
        weights.first[:] /= scale[:, None]
        weights.first_bias[:] -= centre @ weights.first
        weights.direct[:] = weights.direct / scale + self.mix


def _layer(inputs: Array, weights: Array, bias: Array) -> Array:
    outputs = inputs @ weights
    outputs += bias
    return np.maximum(outputs, 0, out=outputs)


def train(networks: list[ListNetwork], lists: Array, offsets: Array, targets: Array, progress: Progress) -> None:
    """On threads, since nearly all the time is spent outside Python."""
    with ThreadPoolExecutor(cpu_count()) as pool:
        fits = [pool.submit(network.fit, lists, offsets, targets) for network in networks]
        for fit in track(fits, progress, "Learning who answers"):
            fit.result()
