"""Finding the earlier texts that resemble a question, and the people behind them."""

import numpy as np

from seeklib.numerics.arrays import DAY, Array, Matrix, best, compiled
from seeklib.numerics.timeline import Timeline, first_from, first_from_each

QUERY_TERMS = 32
ALIKE = 0.5
"""The cosine from which two texts are called similar, whatever they share."""
RELATED = 0.15
"""The cosine from which they are called similar if they share more words than chance would explain."""


class TextIndex:
    """tf-idf vectors of texts in time order. A text is weighted by the frequencies of its own day, never later ones.

    `counts` is texts by terms, and only `usable` terms count. `similar` looks at each term's latest `texts_per_term`
    texts, so its cost does not grow with the corpus.
    """

    def __init__(self, counts: Matrix, times: Array, usable: Array, texts_per_term: int = 1_000) -> None:
        self.times = times
        self._usable = usable
        self._depth = texts_per_term
        uses = np.zeros(len(usable), np.int64)
        np.add.at(uses, counts.indices, 1)  # bincount would copy the indices
        self._starts = np.append(0, np.where(usable, uses, 0).cumsum())
        self._rows, self._values = _postings(counts.indptr, counts.indices, counts.data, usable, self._starts)

    def _uses(self, terms: Array, earlier: int) -> Array:
        return first_from_each(self._rows, self._starts, terms, np.array([earlier])) - self._starts[terms]

    def idf(self, terms: Array, at: float) -> Array:
        """How rare each term was before `at`."""
        earlier = int(self.times.searchsorted(at))
        return _idf(self._uses(terms, earlier), earlier)

    def similar(self, terms: Array, counts: Array, at: float) -> tuple[Array, Array]:
        """For ranking: the rows from before `at` that share a term with a text, and cosines over its known terms."""
        if not len(terms):
            return np.zeros(0, np.int64), np.zeros(0, np.float32)
        earlier = int(self.times.searchsorted(at))
        uses = self._uses(terms, earlier)
        known = uses > 0
        weights = (1 + np.log(counts[known])) * _idf(uses[known], earlier)
        weights /= max(float(np.sqrt(weights @ weights)), 1e-12)
        kept = best(weights, QUERY_TERMS)
        return _cosines(self._starts, self._rows, self._values, terms[known][kept], weights[kept], earlier, self._depth)

    def resembling(self, terms: Array, counts: Array, unseen: Array, at: float) -> Array:
        """For telling a reader: all rows from before `at` that deserve to be called similar to a text, closest first.

        `unseen` has the counts of the text's words that have no term. Words that no row has count against the cosine.
        """
        earlier = int(self.times.searchsorted(at))
        counts = np.append(counts[self._usable[terms]], unseen)
        terms = terms[self._usable[terms]]
        rarity = _idf(np.append(self._uses(terms, earlier), np.zeros(len(unseen))), earlier)
        weights = (1 + np.log(counts)) * rarity
        weights /= max(float(np.sqrt(weights @ weights)), 1e-12)
        rows, cosines = _cosines(self._starts, self._rows, self._values, terms, weights, earlier, earlier)
        order = best(cosines, int((cosines >= RELATED).sum()))
        rows = rows[order]
        shared = np.zeros((len(terms), len(rows)), bool)
        for place, term in enumerate(terms):
            having = self._rows[self._starts[term] : self._starts[term + 1]]
            shared[place] = having.searchsorted(rows, "right") > having.searchsorted(rows)
        # Were words independent, fewer than one earlier text would have all of those that are shared.
        beyond_chance = (shared.sum(axis=0) >= 2) & (rarity[: len(terms)] @ shared >= np.log(earlier + 1))
        return rows[beyond_chance | (cosines[order] >= ALIKE)]


class Authorship:
    """Who gets the credit for each row of an index, from what time on."""

    def __init__(self, rows: Array, people: Array, times: Array, row_count: int) -> None:
        self.by_row = Timeline(np.where(people >= 0, rows, -1), times, row_count)
        self.people = people[self.by_row.events].astype(np.int32)
        self._people_count = int(people.max(initial=0)) + 1

    def spread(self, rows: Array, cosines: Array, at: float) -> tuple[Array, dict[str, Array]]:
        """The people behind `rows`, and five summaries of the cosines of each one's rows.

        They are the `sum`; the sum of cubes, in which `close` matches count most; the `best`; and sums of squares
        that fade over a `month` or two, and over `days`.
        """
        timeline = self.by_row
        people, totals = _spread(timeline.starts, timeline.times, self.people, rows, cosines, at, self._people_count)
        return people, {name: totals[:, column] for name, column in _SUMMARIES.items()}


def _idf(uses: Array, texts: int) -> Array:
    return np.log((texts + 2) / (uses + 1))


@compiled
def _postings(text_starts: Array, terms: Array, counts: Array, usable: Array, starts: Array) -> tuple[Array, Array]:
    """For each term, the texts that have it and its weight in each."""
    uses = np.zeros(len(usable), np.int32)
    rows = np.empty(starts[-1], np.int32)
    values = np.empty(starts[-1], np.float32)
    for row in range(len(text_starts) - 1):
        squares = 1e-24
        for entry in range(text_starts[row], text_starts[row + 1]):
            term = terms[entry]
            if usable[term]:
                weight = (1 + np.log(counts[entry])) * np.log((row + 2) / (uses[term] + 1))
                rows[starts[term] + uses[term]] = row
                values[starts[term] + uses[term]] = weight
                squares += weight * weight
        for entry in range(text_starts[row], text_starts[row + 1]):
            term = terms[entry]
            if usable[term]:
                values[starts[term] + uses[term]] /= np.sqrt(squares)
                uses[term] += 1
    return rows, values


@compiled
def _cosines(
    starts: Array, rows: Array, values: Array, terms: Array, weights: Array, earlier: int, depth: int
) -> tuple[Array, Array]:
    cosines = np.zeros(earlier, np.float32)
    found = np.empty(min(len(terms) * depth, earlier) + 1, np.int64)
    size = 0
    for index in range(len(terms)):
        start = starts[terms[index]]
        end = first_from(rows, start, starts[terms[index] + 1], earlier)
        for slot in range(max(start, end - depth), end):
            row = np.uint32(rows[slot])
            # Written every time and kept only if new: a branch here could not be predicted.
            found[size] = row
            size += 1 if cosines[row] == 0 else 0
            cosines[row] += weights[index] * values[slot]
    matched = np.empty(size, np.float32)
    for index in range(size):
        matched[index] = cosines[found[index]]
    return found[:size], matched


_SUM, _CLOSE, _BEST, _MONTH, _DAYS = range(5)
_SUMMARIES = {"sum": _SUM, "close": _CLOSE, "best": _BEST, "month": _MONTH, "days": _DAYS}


@compiled
def _spread(
    starts: Array, times: Array, people: Array, rows: Array, cosines: Array, at: float, people_count: int
) -> tuple[Array, Array]:
    places = np.zeros(people_count, np.int32)  # counted from 1, so that 0 means not met yet
    credited = np.empty(people_count, np.int64)
    totals = np.empty((people_count, 5), np.float32)
    size = 0
    for index in range(len(rows)):
        cosine = cosines[index]
        for slot in range(starts[rows[index]], starts[rows[index] + 1]):
            if times[slot] >= at:
                break
            person = np.uint32(people[slot])
            if places[person] == 0:
                credited[size] = person
                for column in range(5):
                    totals[size, column] = 0
                size += 1
                places[person] = size
            place = np.uint32(places[person] - 1)
            days = (at - times[slot]) * (1 / DAY)
            month = 60 / (60 + days)
            lately = 3 / (3 + days)
            square = cosine * cosine
            totals[place, _SUM] += cosine
            totals[place, _CLOSE] += square * cosine
            totals[place, _BEST] = max(totals[place, _BEST], cosine)
            totals[place, _MONTH] += square * month * month
            totals[place, _DAYS] += square * lately * lately
    return credited[:size], totals[:size]
