"""Events filed under a key, usually a person, so that "what came before time t" is one binary search."""

import numpy as np
from scipy import sparse

from seeklib.numerics.arrays import Array, Matrix, compiled
from seeklib.numerics.ragged import picked, ranges


class Timeline:
    """`keys` and `times` describe events in time order; events with a negative key belong to nobody.

    Key k has the slots `starts[k]` to `starts[k + 1]` of `events` (their numbers) and `times`. Every query takes a
    time `at` and sees only the events strictly before it.

    >>> timeline = Timeline(np.array([0, 1, 0]), np.array([10.0, 20.0, 30.0]), key_count=2)
    >>> timeline.count(np.array([0, 1]), at=30.0).tolist(), timeline.idle(np.array([0, 1]), at=30.0).tolist()
    ([1, 1], [20.0, 10.0])
    """

    def __init__(self, keys: Array, times: Array, key_count: int) -> None:
        # Turning columns into rows is SciPy's counting sort. Row 0 takes the events of nobody.
        rows = np.maximum(keys.astype(np.int32), -1) + 1
        entries = np.ones(len(keys), bool), rows, np.arange(len(keys) + 1, dtype=np.int32)
        filed = sparse.csc_array(entries, shape=(key_count + 1, len(keys))).tocsr()
        self.starts = filed.indptr[1:].astype(np.int64) - filed.indptr[1]
        self.events = filed.indices[filed.indptr[1] :]
        self.times = times[self.events]

    def past(self, keys: Array, at: Array | float) -> "Past":
        """The events of `keys` before `at`, which is one time or an array that broadcasts to theirs."""
        return Past(self, keys, at)

    def ends(self, keys: Array, at: Array | float) -> Array:
        """For each key, the slot after its last event."""
        return first_from(self.times, self.starts[keys], self.starts[keys + 1], at)

    def count(self, keys: Array, at: Array | float) -> Array:
        """How many events each key had."""
        return self.ends(keys, at) - self.starts[keys]

    def idle(self, keys: Array, at: Array | float) -> Array:
        """Seconds since each key's last event; infinite where there was none."""
        return self.past(keys, at).idle

    def first(self, keys: Array) -> Array:
        """The time of each key's first event; infinite where there is none."""
        starts = self.starts[keys]
        return picked(self.times, np.where(starts < self.starts[keys + 1], starts, -1), np.inf)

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
        if most is not None:
            start = max(start, end - most)
        return self.events[start:end]

    def summed(self, table: Matrix, keys: Array, at: float, most: int | None = None) -> Matrix:
        """For each key, the sum over its latest events of the rows of `table`, which is positive and by slot."""
        ends = self.ends(keys, at)
        firsts = self.starts[keys] if most is None else np.maximum(self.starts[keys], ends - most)
        sums = _summed_entries(table.indptr[firsts], table.indptr[ends], table.indices, table.data, table.shape[1])
        return Matrix(sums, shape=(len(keys), table.shape[1]))


class Past:
    """What `keys` had done before `at`: the slots from `firsts` to before `ends`. The key -1 has done nothing."""

    def __init__(self, timeline: Timeline, keys: Array, at: Array | float) -> None:
        self.timeline = timeline
        self.firsts = timeline.starts[keys]
        self.ends = timeline.ends(keys, at)
        self.count = self.ends - self.firsts
        self.last = np.where(self.count > 0, self.ends - 1, -1)
        self.idle = at - picked(timeline.times, self.last, -np.inf)

    def events(self, most: int | None = None) -> tuple[Array, Array]:
        """Ragged rows: the `starts` and the numbers of each key's latest events, oldest first."""
        starts, slots = ranges(self.firsts if most is None else np.maximum(self.firsts, self.ends - most), self.ends)
        return starts, self.timeline.events[slots]


class Ledger:
    """Running sums of each event's row of `values`. Each column has a half-life in seconds; by default none fades."""

    def __init__(self, timeline: Timeline, values: Array, half_lives: Array | list[float] | None = None) -> None:
        self.timeline = timeline
        self.rates = np.zeros(values.shape[1]) if half_lives is None else np.log(2) / np.asarray(half_lives, float)
        self.sums = values[timeline.events].astype(np.float32, order="C", copy=False)
        _accumulate(timeline.starts, timeline.times, self.sums, self.rates)

    def read(self, keys: Array, at: Array | float) -> Array:
        """The sums of each key as they stood at `at`, along a further axis."""
        return self.of(self.timeline.past(keys, at))

    def of(self, past: Past) -> Array:
        """As `read`, for keys that have been looked up in its timeline already."""
        found = np.zeros((past.last.size, len(self.rates)), np.float32)
        _read(self.sums, self.rates, past.last.ravel(), past.idle.ravel(), found)
        return found.reshape(*past.last.shape, len(self.rates))


class NamedLedger:
    """A `Ledger` whose `columns` have names. Each is what an event adds (one number, or one each) and a half-life.

    >>> timeline = Timeline(np.array([0, 0]), np.array([0.0, 10.0]), key_count=1)
    >>> sums = NamedLedger(timeline, {"ever": (1, np.inf), "lately": (1, 10)}).read(np.array([0]), at=20.0)
    >>> sums["ever"].tolist(), sums["lately"].tolist()
    ([2.0], [0.75])
    """

    def __init__(self, timeline: Timeline, columns: dict[str, tuple[Array | float, float]]) -> None:
        self._names = list(columns)
        table = np.empty((timeline.events.max(initial=-1) + 1, len(columns)), np.float32)
        for place, (values, _) in enumerate(columns.values()):
            table[:, place] = values[: len(table)] if isinstance(values, np.ndarray) else values
        self._ledger = Ledger(timeline, table, [half_life for _, half_life in columns.values()])

    def read(self, keys: Array, at: Array | float) -> dict[str, Array]:
        """For each column, each key's sum as it stood at `at`."""
        return self.of(self._ledger.timeline.past(keys, at))

    def of(self, past: Past) -> dict[str, Array]:
        """As `read`, for keys that have been looked up in its timeline already."""
        sums = self._ledger.of(past)
        return {name: sums[..., column] for column, name in enumerate(self._names)}


def first_from(values: Array, lows: Array, highs: Array, limits: Array | float) -> Array:
    """For each sorted stretch of `values`, the first slot that reaches its limit. A backward stretch is empty."""
    slots = np.array(lows, np.int64, order="C")
    _first_from(values, slots.ravel(), highs.ravel(), np.full(slots.shape, limits, float).ravel())
    return slots


@compiled
def _first_from(values: Array, slots: Array, highs: Array, limits: Array) -> None:
    for row in range(len(slots)):
        low = slots[row]
        high = highs[row]
        if low < high and values[high - 1] < limits[row]:
            low = high
        while low < high:
            middle = (low + high) >> 1
            if values[middle] < limits[row]:
                low = middle + 1
            else:
                high = middle
        slots[row] = low


@compiled
def _accumulate(starts: Array, times: Array, sums: Array, rates: Array) -> None:
    for key in range(len(starts) - 1):
        for slot in range(starts[key] + 1, starts[key + 1]):
            kept = 1.0
            rate = 0.0
            for column in range(len(rates)):
                if rates[column] != rate:
                    rate = rates[column]
                    kept = np.exp(-rate * (times[slot] - times[slot - 1]))
                sums[slot, column] += sums[slot - 1, column] * kept


@compiled
def _read(sums: Array, rates: Array, slots: Array, ages: Array, found: Array) -> None:
    for row in range(len(slots)):
        if slots[row] < 0:
            continue
        kept = 1.0
        rate = 0.0
        for column in range(len(rates)):
            if rates[column] != rate:
                rate = rates[column]
                # Beyond 30 lie denormal numbers, which slow all later arithmetic.
                kept = np.exp(-rate * ages[row]) if rate * ages[row] < 30 else 0.0
            found[row, column] = sums[slots[row], column] * kept


@compiled
def _summed_entries(
    firsts: Array, ends: Array, columns: Array, values: Array, width: int
) -> tuple[Array, Array, Array]:
    """A sparse row for each stretch of entries. SciPy's product with a selecting matrix takes twice as long."""
    room = 0
    for row in range(len(firsts)):
        room += min(ends[row] - firsts[row], width)
    sums = np.empty(room, np.float32)
    found = np.empty(room + 1, np.int32)
    starts = np.zeros(len(firsts) + 1, np.int32)
    totals = np.zeros(width, np.float32)
    size = 0
    for row in range(len(firsts)):
        for entry in range(firsts[row], ends[row]):
            # Written every time and kept only if new: a branch here could not be predicted.
            found[size] = columns[entry]
            size += 1 if totals[columns[entry]] == 0 else 0
            totals[columns[entry]] += values[entry]
        for entry in range(starts[row], size):
            sums[entry] = totals[found[entry]]
            totals[found[entry]] = 0
        starts[row + 1] = size
    return sums[:size], found[:size], starts
