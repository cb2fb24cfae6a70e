"""When in the day and week each person tends to post."""

import numpy as np

from seeklib.numerics.arrays import DAY, Array
from seeklib.numerics.timeline import Ledger, Timeline

_FREQUENCIES = 2 * np.pi / DAY * np.array([1, 2, 3, 1 / 7, 2 / 7])
# Tapering the shorter waves keeps the estimated density from dipping below zero (Fejér's kernel).
_TAPER = np.repeat([1.5, 1.0, 0.5], 2)


def waves(times: Array) -> Array:
    """A constant, then the sine and cosine of three daily and two weekly waves."""
    angles = times[:, None] * _FREQUENCIES
    values = np.ones((len(times), 11), np.float32)
    values[:, 1::2], values[:, 2::2] = np.sin(angles), np.cos(angles)
    return values


class Rhythm:
    """Sums of `waves` over the events of `timeline`, which need no time zone and no binning."""

    def __init__(self, timeline: Timeline, times: Array, half_life: float) -> None:
        self._ledger = Ledger(timeline, waves(times), [half_life] * 11)

    def excess(self, keys: Array, at: float, ahead: tuple[float, ...] = (0.0,)) -> Array:
        """Activity above each key's own average: a column for each time `ahead` of `at`, and one for the weekday.

        0 is average, 1 twice the average and -1 never. With few events it stays near 0.
        """
        sums, phases = self._ledger.read(keys, at), waves(at + np.array([0.0, *ahead]))
        daily = sums[:, 1:7] @ (phases[1:, 1:7] * _TAPER).T / (sums[:, :1] + 3)
        return np.column_stack([daily, sums[:, 7:] @ phases[0, 7:] / (sums[:, 0] + 10)])
