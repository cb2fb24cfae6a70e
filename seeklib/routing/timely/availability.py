"""Forecasting when each person will next post."""

import warnings
from typing import Any

import numpy as np

from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, MINUTE, Array

GAPS = 4
HORIZON = 30 * DAY
PROBES = 20_000
FLOOR = 0.5
"""No time counts as less than this many median reply times, so 1/t stays bounded."""


def active_sample(history: History, at: Array, rng: np.random.Generator) -> Array:
    """For each time, the author of an earlier post: recent ones are likelier, on a log scale. -1 where unknown."""
    earlier = history.times.searchsorted(at)
    rows = earlier - (np.maximum(earlier, 1) ** rng.random(at.shape)).astype(int)
    return np.where(rows >= 0, history.authors[rows.clip(0)], -1)


class Availability:
    """One autoregressive network for everyone. From the last gaps between a person's posts, the time since the last
    one and the hour of day, it forecasts the wait for their next post, given that none has come yet."""

    def __init__(self, corpus: Corpus, until: float, random_state: int) -> None:
        self.history = history = corpus.derived(History)
        waits = history.answers.wait[history.answers["first"] & (history.answers.time < until)]
        self.unit = max(float(waits.median()), MINUTE) if len(waits) else 60 * MINUTE
        posted = history.posted
        gaps = np.diff(posted.times, prepend=0)
        place = np.arange(len(gaps)) - np.repeat(posted.starts[:-1], np.diff(posted.starts))
        lagged = [np.where(place > lag, np.roll(gaps, lag), 12 * HORIZON) for lag in range(GAPS)]
        self._gaps = _scaled(np.column_stack(lagged))
        self._network = self._train(until, np.random.default_rng(random_state), random_state)

    def _train(self, until: float, rng: np.random.Generator, random_state: int) -> Any:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPRegressor

        history = self.history
        posted = self.history.posted
        horizon = min(HORIZON, (until - history.times[0]) / 5)
        moments = history.times[history.times < until - horizon]
        if len(moments) < 200:
            return None
        # Each probe is the moment of some post, and a person who had been active before it.
        at = rng.choice(moments[len(moments) // 10 :], min(PROBES, 10 * len(moments)))
        people = active_sample(history, at, rng)
        at = at[people >= 0]
        people = people[people >= 0]
        if len(people) < 200:
            return None
        slots = posted.ends(people, at)
        more = slots < posted.starts[people + 1]
        waits = np.where(more, posted.times[slots.clip(max=len(posted.times) - 1)] - at, np.inf).clip(max=horizon)
        network = MLPRegressor(
            loss="poisson",
            hidden_layer_sizes=(16,),
            batch_size=len(people) // 20,
            learning_rate_init=0.03,
            max_iter=12,
            random_state=random_state,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            # The ranking uses 1/t, so that is what the loss averages; the network's output is its logarithm.
            return network.fit(self._inputs(slots - 1, at), self.promptness(waits))

    def _inputs(self, slots: Array, at: Array | float) -> Array:
        idle = _scaled(at - self.history.posted.times[slots])
        angle = 2 * np.pi / DAY * at
        clock = [np.full(len(slots), wave(angle), np.float32) for wave in (np.sin, np.cos)]
        return np.column_stack([self._gaps[slots], idle, *clock])

    def forecast(self, people: Array, at: Array | float) -> Array:
        """Seconds until each person's next post; infinite for those who have never posted."""
        posted = self.history.posted
        ends = posted.ends(people, at)
        seen = ends > posted.starts[people]
        last = ends[seen] - 1
        if isinstance(at, np.ndarray):
            at = at[seen]
        seconds = np.full(len(people), np.inf)
        if self._network is None:  # expect to wait as long again as they have been away
            seconds[seen] = np.maximum(at - posted.times[last], 1)
            return seconds
        # predict() would spend most of its time checking its input.
        inner, outer = self._network.coefs_
        inner_bias, outer_bias = self._network.intercepts_
        hidden = np.maximum(self._inputs(last, at) @ inner + inner_bias, 0)
        seconds[seen] = self.unit * np.exp(-(hidden @ outer + outer_bias).ravel())
        return seconds

    def promptness(self, seconds: Array) -> Array:
        """1/t, with t in median reply times."""
        return 1 / np.maximum(seconds / self.unit, FLOOR)


def _scaled(seconds: Array) -> Array:
    return (np.log(np.maximum(seconds, 1).astype(np.float32)) - 9) / 4
