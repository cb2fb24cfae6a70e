"""Events filed under a key, usually a person, so that "what came before time t" is one binary search."""

import numpy as np

from seeklib.numerics.arrays import Array, compiled


class Timeline:
    """`keys` and `times` describe events in time order; events with a negative key belong to nobody.

    Every query takes a time `at` and sees only the events strictly before it.
    """

    def __init__(self, keys: Array, times: Array, key_count: int) -> None:
        self.starts, self.events = _file(keys.astype(np.int32), key_count)
        self.times = times[self.events]

    def ends(self, keys: Array, at: Array | float) -> Array:
        """For each key, the slot after its last event before `at`, which is one time or a time for each key."""
        return _ends(self.starts, self.times, keys, np.atleast_1d(at))

    def count(self, keys: Array, at: float) -> Array:
        return self.ends(keys, at) - self.starts[keys]

    def idle(self, keys: Array, at: float) -> Array:
        """Seconds since each key's last event; infinite where there was none."""
        ends = self.ends(keys, at)
        seen = ends > self.starts[keys]
        idle = np.full(len(keys), np.inf)
        idle[seen] = at - self.times[ends[seen] - 1]
        return idle

    def first(self, keys: Array) -> Array:
        """The time of each key's first event; infinite where there is none."""
        starts, first = self.starts[keys], np.full(len(keys), np.inf)
        seen = starts < self.starts[keys + 1]
        first[seen] = self.times[starts[seen]]
        return first

    def gaps(self) -> Array:
        """For each slot, the seconds since the key's previous event; infinite for its first."""
        gaps = np.diff(self.times, prepend=0.0)
        gaps[self.starts[:-1][np.diff(self.starts) > 0]] = np.inf
        return gaps

    def before(self, key: int, at: float, most: int | None = None) -> Array:
        """The latest events of one key, oldest first."""
        if key < 0:
            return self.events[:0]
        start = self.starts[key]
        end = start + self.times[start : self.starts[key + 1]].searchsorted(at)
        return self.events[start if most is None else max(start, end - most) : end]


class Ledger:
    """Running sums of each event's `values`, one column per half-life in seconds (infinite for a plain sum)."""

    def __init__(self, timeline: Timeline, values: Array, half_lives: Array | list[float] | None = None) -> None:
        self.timeline = timeline
        self.rates = np.zeros(values.shape[1]) if half_lives is None else np.log(2) / np.asarray(half_lives, float)
        self.sums = values[timeline.events]
        _accumulate(timeline.starts, timeline.times, self.sums, self.rates)

    def read(self, keys: Array, at: float) -> Array:
        return _read(self.timeline.starts, self.timeline.times, self.sums, self.rates, keys, at)


@compiled
def _file(keys: Array, key_count: int) -> tuple[Array, Array]:
    starts = np.zeros(key_count + 1, np.int64)
    for key in keys:
        if key >= 0:
            starts[key + 1] += 1
    for key in range(key_count):
        starts[key + 1] += starts[key]
    free, events = starts.copy(), np.empty(starts[-1], np.int32)
    for event, key in enumerate(keys):
        if key >= 0:
            events[free[key]] = event
            free[key] += 1
    return starts, events


@compiled
def first_from(values: Array, low: int, high: int, limit: float) -> int:
    """The first slot in the sorted stretch `low:high` whose value is at least `limit`."""
    if high == low or values[high - 1] < limit:
        return high
    while low < high:
        middle = (low + high) // 2
        if values[middle] < limit:
            low = middle + 1
        else:
            high = middle
    return low


@compiled
def _ends(starts: Array, times: Array, keys: Array, at: Array) -> Array:
    ends = np.empty(len(keys), np.int64)
    for row, key in enumerate(keys):
        ends[row] = first_from(times, starts[key], starts[key + 1], at[min(row, len(at) - 1)])
    return ends


@compiled
def _accumulate(starts: Array, times: Array, sums: Array, rates: Array) -> None:
    for key in range(len(starts) - 1):
        for slot in range(starts[key] + 1, starts[key + 1]):
            kept, last_rate = 1.0, 0.0
            for column, rate in enumerate(rates):
                if rate != last_rate:
                    kept, last_rate = np.exp(-rate * (times[slot] - times[slot - 1])), rate
                sums[slot, column] += sums[slot - 1, column] * kept


@compiled
def _read(starts: Array, times: Array, sums: Array, rates: Array, keys: Array, at: float) -> Array:
    found, steady = np.zeros((len(keys), len(rates)), np.float32), not rates.any()
    for row, key in enumerate(keys):
        slot = first_from(times, starts[key], starts[key + 1], at) - 1
        if slot >= starts[key] and steady:
            for column in range(len(rates)):
                found[row, column] = sums[slot, column]
        elif slot >= starts[key]:
            kept, last_rate = 1.0, 0.0
            for column, rate in enumerate(rates):
                if rate != last_rate:
                    fading, last_rate = rate * (at - times[slot]), rate
                    # Beyond 30 lie denormal numbers, which slow all later arithmetic.
                    kept = np.exp(-fading) if fading < 30 else 0.0
                found[row, column] = sums[slot, column] * kept
    return found
