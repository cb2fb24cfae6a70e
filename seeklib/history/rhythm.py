"""When in the day and week each person tends to post."""

import numpy as np

from seeklib.numerics.arrays import DAY, Array
from seeklib.numerics.timeline import Ledger, Past, Timeline

_WEEK = 7 * DAY
_FREQUENCIES = 2 * np.pi / DAY * np.array([1, 2, 3, 1 / 7, 2 / 7], np.float32)
_COUNT = 0
_DAILY = slice(1, 7)
_WEEKLY = slice(7, 11)
# Tapering the shorter waves keeps the estimated density from dipping below zero (Fejér's kernel).
_TAPER = np.repeat(np.array([1.5, 1.0, 0.5], np.float32), 2)


def _waves(times: Array) -> Array:
    """A constant, then the sine and cosine of three daily and two weekly waves."""
    angles = (times % _WEEK).astype(np.float32)[..., None] * _FREQUENCIES  # within a week, float32 is exact enough
    values = np.ones((*times.shape, 11), np.float32)
    values[..., 1::2] = np.sin(angles)
    values[..., 2::2] = np.cos(angles)
    return values


class Rhythm:
    """Sums of waves over the events of `timeline`, which need no time zone and no binning. `times` is by event."""

    def __init__(self, timeline: Timeline, times: Array, half_life: float) -> None:
        self._ledger = Ledger(timeline, _waves(times), [half_life] * 11)

    def excess(self, keys: Array, at: float, **ahead: float) -> dict[str, Array]:
        """Activity above each key's own average: at this `hour`, each number of seconds `ahead`, and this `weekday`.

        0 is average, 1 twice the average and -1 never. With few events it stays near 0.
        """
        past = self._ledger.timeline.past(keys[None], at)
        return {name: values[0] for name, values in self.excess_of(past, np.array([at]), **ahead).items()}

    def excess_of(self, past: Past, times: Array, **ahead: float) -> dict[str, Array]:
        """As `excess`, for a table of keys that has a row for each of `times`."""
        sums = self._ledger.of(past)
        phases = _waves(times[:, None] + np.array([0.0, *ahead.values()]))
        daily = (phases[..., _DAILY] * _TAPER) @ sums[..., _DAILY].mT / (sums[:, None, :, _COUNT] + 3)
        weekly = np.matvec(sums[..., _WEEKLY], phases[:, 0, _WEEKLY]) / (sums[..., _COUNT] + 10)
        return dict(zip(["hour", *ahead], daily.swapaxes(0, 1), strict=True), weekday=weekly)
