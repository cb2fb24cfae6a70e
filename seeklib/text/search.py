"""Finding the earlier texts that resemble a question, and the people behind them."""

from typing import Any

import numpy as np

from seeklib.numerics.arrays import DAY, Array, Matrix, best, compiled
from seeklib.numerics.timeline import Timeline, first_from

QUERY_TERMS = 32
MATCH_COLUMNS = ("sum", "close", "best", "month", "days")


class TextIndex:
    """tf-idf vectors of texts in time order. A text is weighted by the frequencies of its own day, never later ones."""

    def __init__(self, counts: Matrix, times: Array, usable: Array, texts_per_term: int = 1_000) -> None:
        """A search looks at each term's latest `texts_per_term` texts, so its cost does not grow with the corpus."""
        self.times, self._depth = times, texts_per_term
        self._starts, self._rows, self._values = _postings(counts.indptr, counts.indices, counts.data, usable)

    def idf(self, terms: Array, at: float) -> Array:
        earlier = int(self.times.searchsorted(at))
        return _weights(np.ones(len(terms)), _uses(self._starts, self._rows, terms, earlier), earlier)

    def query(self, terms: Array, counts: Array, at: float) -> tuple[Array, Array]:
        """A text's terms that were in use before `at`, with their weights at unit length."""
        earlier = int(self.times.searchsorted(at))
        uses = _uses(self._starts, self._rows, terms, earlier)
        weights = _weights(counts, uses, earlier)[uses > 0]
        return terms[uses > 0], weights / max(float(np.sqrt(weights @ weights)), 1e-12)

    def similar(self, terms: Array, counts: Array, at: float) -> tuple[Array, Array]:
        """The rows from before `at` that share a term with the text, and their cosines."""
        terms, weights = self.query(terms, counts, at)
        kept = best(weights, QUERY_TERMS)
        earlier = int(self.times.searchsorted(at))
        return _similar(self._starts, self._rows, self._values, terms[kept], weights[kept], earlier, self._depth)


class Authorship:
    """Who gets the credit for each row of an index, from what time on."""

    def __init__(self, rows: Array, people: Array, times: Array, row_count: int) -> None:
        self.by_row = Timeline(np.where(people >= 0, rows, -1), times, row_count)
        self.people = people[self.by_row.events]
        self._people_count = int(people.max(initial=0)) + 1

    def spread(self, rows: Array, cosines: Array, at: float) -> tuple[Array, Array]:
        """The people behind `rows`, and their cosines summarised as `MATCH_COLUMNS`."""
        return _spread(self.by_row.starts, self.by_row.times, self.people, rows, cosines, at, self._people_count)


@compiled
def _weights(counts: Any, earlier_uses: Any, earlier_texts: int) -> Any:
    return (1 + np.log(counts)) * np.log((earlier_texts + 2) / (earlier_uses + 1))


@compiled
def _postings(text_starts: Array, terms: Array, counts: Array, usable: Array) -> tuple[Array, Array, Array]:
    """For each term, the texts that have it and its weight in each."""
    starts = np.zeros(len(usable) + 1, np.int64)
    for term in terms:
        starts[term + 1] += np.int64(usable[term])
    for term in range(len(usable)):
        starts[term + 1] += starts[term]
    free, rows, values = starts.copy(), np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    for row in range(len(text_starts) - 1):
        squares = 1e-24
        for entry in range(text_starts[row], text_starts[row + 1]):
            term = terms[entry]
            if usable[term]:
                weight = _weights(counts[entry], free[term] - starts[term], row)
                rows[free[term]], values[free[term]] = row, weight
                squares += weight * weight
        for entry in range(text_starts[row], text_starts[row + 1]):
            term = terms[entry]
            if usable[term]:
                values[free[term]] /= np.sqrt(squares)
                free[term] += 1
    return starts, rows, values


@compiled
def _uses(starts: Array, rows: Array, terms: Array, earlier: int) -> Array:
    uses = np.empty(len(terms), np.int64)
    for slot, term in enumerate(terms):
        uses[slot] = first_from(rows, starts[term], starts[term + 1], earlier) - starts[term]
    return uses


@compiled
def _similar(
    starts: Array, rows: Array, values: Array, terms: Array, weights: Array, earlier: int, depth: int
) -> tuple[Array, Array]:
    cosines = np.zeros(earlier, np.float32)
    found, size = np.empty(len(terms) * depth + 1, np.int64), 0
    for index, term in enumerate(terms):
        end = first_from(rows, starts[term], starts[term + 1], earlier)
        for slot in range(max(starts[term], end - depth), end):
            row = rows[slot]
            found[size] = row
            size += cosines[row] == 0
            cosines[row] += weights[index] * values[slot]
    matched = np.empty(size, np.float32)
    for index in range(size):
        matched[index] = cosines[found[index]]
    return found[:size], matched


@compiled
def _spread(
    starts: Array, times: Array, people: Array, rows: Array, cosines: Array, at: float, people_count: int
) -> tuple[Array, Array]:
    places, credited, size = np.zeros(people_count, np.int32), np.empty(people_count, np.int64), 0
    totals = np.empty((people_count, 5), np.float32)
    for index, row in enumerate(rows):
        cosine = cosines[index]
        for slot in range(starts[row], starts[row + 1]):
            if times[slot] >= at:
                break
            person, days = people[slot], (at - times[slot]) / DAY
            if places[person] == 0:
                credited[size] = person
                for column in range(5):
                    totals[size, column] = 0
                size += 1
                places[person] = size
            place = places[person] - 1
            totals[place, 0] += cosine
            totals[place, 1] += cosine**3
            totals[place, 2] = max(totals[place, 2], cosine)
            totals[place, 3] += cosine**2 / (1 + days / 60) ** 2
            totals[place, 4] += cosine**2 / (1 + days / 3) ** 2
    return credited[:size], totals[:size]
