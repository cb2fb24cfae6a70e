"""A small neural network that learns which of a question's candidates answer it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from joblib import cpu_count
from scipy.special import log_softmax

from seeklib.base.progress import Progress, track
from seeklib.numerics.adam import Adam
from seeklib.numerics.arrays import Array

EPOCHS, BATCH, RATE, DECAY = 8, 64, 4e-3, 0.6


class ListNetwork:
    """score = a fixed linear mix + a learnt correction, trained by softmax cross-entropy over each list.

    The correction starts at zero, so with little or no training the mix decides.
    """

    def __init__(self, mix: Array, hidden: int, rng: np.random.Generator) -> None:
        self.mix, self._rng = mix.astype(np.float32), rng
        width = len(mix)
        shapes = [(width, hidden), (hidden,), (hidden, hidden // 2), (hidden // 2,), (hidden // 2,), (width,)]
        self.weights = [np.zeros(shape, np.float32) for shape in shapes]
        self.weights[5][:] = self.mix
        for layer in self.weights[0], self.weights[2]:
            layer[:] = rng.normal(0, len(layer) ** -0.5, layer.shape)

    def predict(self, rows: Array) -> Array:
        return self._forward(rows)[-1]

    def _forward(self, inputs: Array) -> tuple[Array, Array, Array]:
        first, first_bias, second, second_bias, output, direct = self.weights
        inner = inputs @ first
        np.maximum(np.add(inner, first_bias, out=inner), 0, out=inner)
        outer = inner @ second
        np.maximum(np.add(outer, second_bias, out=outer), 0, out=outer)
        return inner, outer, outer @ output + inputs @ direct

    def loss_and_gradients(self, inputs: Array, offsets: Array, targets: Array) -> tuple[float, list[Array]]:
        """`inputs` is lists × places × columns, standardised; `offsets` are added to the scores."""
        flat = inputs.reshape(-1, inputs.shape[-1])
        inner, outer, scores = self._forward(flat)
        log_shares = log_softmax(scores.reshape(targets.shape) + offsets, axis=1)
        shares = np.exp(log_shares, where=log_shares > -30, out=np.zeros_like(log_shares))
        error = (shares * targets.sum(axis=1, keepdims=True) - targets).ravel() / len(targets)
        at_outer = np.outer(error, self.weights[4])
        at_outer *= outer > 0
        at_inner = at_outer @ self.weights[2].T
        at_inner *= inner > 0
        ones = np.ones_like(error)
        gradients = [
            flat.T @ at_inner,
            ones @ at_inner,
            inner.T @ at_outer,
            ones @ at_outer,
            error @ outer,
            error @ flat,
        ]
        return float(-(targets * log_shares).sum() / len(targets)), gradients

    def fit(self, lists: Array, offsets: Array, targets: Array) -> None:
        """Train on `lists` in time order. Recent lists are drawn more often."""
        sample = lists[:: 1 + len(lists) // 1_000].reshape(-1, lists.shape[-1])
        centre, scale = sample.mean(axis=0), sample.std(axis=0) + 0.1
        first, first_bias, *_, direct = self.weights
        direct[:] = 0
        optimiser, steps = Adam(self.weights), EPOCHS * len(lists) // BATCH + 20
        for step in range(steps):
            drawn = (len(lists) * self._rng.random(BATCH) ** 0.7).astype(int)
            inputs = lists[drawn]
            given = offsets[drawn] + inputs @ self.mix
            inputs -= centre
            inputs /= scale
            optimiser.step(self.loss_and_gradients(inputs, given, targets[drawn])[1], RATE * (1 - step / steps), DECAY)
        # With the standardising and the mix folded into the weights, predicting needs neither.
        first /= scale[:, None]
        first_bias -= centre @ first
        direct[:] = direct / scale + self.mix


def train(networks: list[ListNetwork], lists: Array, offsets: Array, targets: Array, progress: Progress) -> None:
    """On threads, since nearly all the time is spent outside Python."""
    with ThreadPoolExecutor(cpu_count()) as pool:
        fits = [pool.submit(network.fit, lists, offsets, targets) for network in networks]
        for fit in track(fits, progress, "Learning who answers"):
            fit.result()
