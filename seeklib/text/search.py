"""Finding the earlier texts that resemble a question, and the people behind them."""

from typing import NamedTuple

import numpy as np

from seeklib.numerics import ragged
from seeklib.numerics.arrays import DAY, Array, Matrix, best, column_uses, compiled
from seeklib.numerics.timeline import Timeline, first_from

QUERY_TERMS = 32
ALIKE = 0.5
"""The cosine from which two texts are called similar, whatever they share."""
RELATED = 0.15
"""The cosine from which they are called similar if they share more words than chance would explain, or all of one's."""


class Weighted(NamedTuple):
    """Ragged rows of `numbers`, such as the terms of several texts, each with a weight."""

    starts: Array
    numbers: Array
    weights: Array

    @classmethod
    def one(cls, numbers: Array, weights: Array) -> "Weighted":
        """A single row."""
        return cls(np.array([0, len(numbers)]), numbers, weights)


class TextIndex:
    """tf-idf vectors of texts in time order. A text is weighted by the frequencies of its own day, never later ones.

    `counts` is texts by terms, and only `usable` terms count. `similar` looks at each term's latest `texts_per_term`
    texts, so its cost does not grow with the corpus.
    """

    def __init__(self, counts: Matrix, times: Array, usable: Array, texts_per_term: int = 1_000) -> None:
        self.times = times
        self._usable = usable
        self._depth = texts_per_term
        uses = column_uses(counts)
        self._starts = ragged.starts_of(np.where(usable, uses, 0))
        self._rows = np.empty(self._starts[-1], np.int32)
        self._values = np.empty(self._starts[-1], np.float32)
        uses[:] = 0
        _post(counts.indptr, counts.indices, counts.data, usable, self._starts, uses, self._rows, self._values)

    def _uses(self, terms: Array, earlier: Array | int) -> Array:
        return first_from(self._rows, self._starts[terms], self._starts[terms + 1], earlier) - self._starts[terms]

    def idf(self, terms: Array, at: float) -> Array:
        """How rare each term was before `at`."""
        earlier = int(self.times.searchsorted(at))
        return _idf(self._uses(terms, earlier), earlier)

    def similar(self, terms: Array, counts: Array, at: float) -> tuple[Array, Array]:
        """For ranking: the rows from before `at` that share a term with a text, and cosines over its known terms."""
        return self.similar_to_each(Weighted.one(terms, counts), np.array([at]))[1:]

    def similar_to_each(self, texts: Weighted, times: Array) -> Weighted:
        """As `similar`, for several `texts`, which are terms with their counts."""
        owners = ragged.row_numbers(texts.starts)
        earlier = self.times.searchsorted(times)[owners]
        uses = self._uses(texts.numbers, earlier)
        weights = np.where(uses > 0, (1 + np.log(texts.weights)) * _idf(uses, earlier), 0)
        weights /= np.sqrt(np.bincount(owners, weights**2)).clip(1e-12)[owners]
        starts, kept = ragged.unpadded(ragged.leading(texts.starts, weights, QUERY_TERMS))
        queries = Weighted(starts, texts.numbers[kept], weights[kept])
        return self._cosines(queries, uses[kept], self._depth)

    def _cosines(self, queries: Weighted, uses: Array, depth: int) -> Weighted:
        """Over the last `depth` of the first `uses` texts of each term."""
        ends = self._starts[queries.numbers] + uses
        firsts = ends - np.minimum(uses, depth)
        room = (ends - firsts).sum() + 1
        starts, rows, cosines = np.zeros_like(queries.starts), np.empty(room, np.int32), np.empty(room, np.float32)
        sums = np.zeros(len(self.times), np.float32)
        _match(queries.starts, queries.weights, firsts, ends, self._rows, self._values, sums, starts, rows, cosines)
        return Weighted(starts, rows[: starts[-1]], cosines[: starts[-1]])

    def resembling(self, terms: Array, counts: Array, unseen: Array, at: float) -> Array:
        """For telling a reader: all rows from before `at` that deserve to be called similar to a text, closest first.

        `unseen` has the counts of the text's words that have no term. Words that no row has count against the cosine.
        """
        earlier = int(self.times.searchsorted(at))
        counts = np.append(counts[self._usable[terms]], unseen)
        terms = terms[self._usable[terms]]
        uses = self._uses(terms, earlier)
        rarity = _idf(np.append(uses, np.zeros(len(unseen))), earlier)
        weights = (1 + np.log(counts)) * rarity
        weights /= max(float(np.sqrt(weights @ weights)), 1e-12)
        _, rows, cosines = self._cosines(Weighted.one(terms, weights), uses, earlier)
        order = best(cosines, int((cosines >= RELATED).sum()))
        rows = rows[order]
        shared = np.zeros((len(terms), len(rows)), bool)
        for place, term in enumerate(terms):
            having = self._rows[self._starts[term] : self._starts[term + 1]]
            shared[place] = having.searchsorted(rows, "right") > having.searchsorted(rows)
        # Were words independent, fewer than one earlier text would have all of those that are shared.
        beyond_chance = (shared.sum(axis=0) >= 2) & (rarity[: len(terms)] @ shared >= np.log(earlier + 1))
        has_every_word = shared.all(axis=0) & (len(unseen) == 0)  # a question of a word or two can show no more
        return rows[beyond_chance | has_every_word | (cosines[order] >= ALIKE)]


class Authorship:
    """Who gets the credit for each row of an index, from what time on."""

    def __init__(self, rows: Array, people: Array, times: Array, row_count: int) -> None:
        self.by_row = Timeline(np.where(people >= 0, rows, -1), times, row_count)
        self.people = people[self.by_row.events].astype(np.int32)
        self._people_count = int(people.max(initial=0)) + 1
        credits = np.diff(self.by_row.starts).astype(np.int32)
        self._credits = credits if credits.max(initial=0) > 1 else None

    def spread(self, rows: Array, cosines: Array, at: float) -> tuple[Array, dict[str, Array]]:
        """The people behind `rows`, and five summaries of the cosines of each one's rows.

        They are the `sum`; the sum of cubes, in which `close` matches count most; the `best`; and sums of squares
        that fade over a `month` or two, and over `days`.
        """
        return self.spread_each(Weighted.one(rows, cosines), np.array([at], float))[1:]

    def spread_each(self, matches: Weighted, times: Array) -> tuple[Array, Array, dict[str, Array]]:
        """As `spread`, for several texts' `matches`. The `starts` of the ragged result come first."""
        rows = matches.numbers.astype(np.int32, copy=False)
        cosines = matches.weights.astype(np.float32, copy=False)
        room = min(
            len(rows) if self._credits is None else self._credits.take(rows).sum(), len(times) * self._people_count
        )
        starts, people = np.zeros_like(matches.starts), np.empty(room, np.int32)
        totals = np.empty((room, len(_SUMMARIES)), np.float32)
        credits = self.by_row.starts, self.by_row.times, self.people
        places = np.zeros(self._people_count, np.int32)
        _spread(matches.starts, rows, cosines, times, *credits, places, starts, people, totals)
        return starts, people[: starts[-1]], {name: totals[: starts[-1], at] for name, at in _SUMMARIES.items()}


def _idf(uses: Array, texts: Array | int) -> Array:
    return np.log((texts + 2) / (uses + 1))


@compiled
def _post(
    text_starts: Array,
    terms: Array,
    counts: Array,
    usable: Array,
    starts: Array,
    uses: Array,
    rows: Array,
    values: Array,
) -> None:
    """Fills in, for each term, the `rows` of the texts that have it and its `values` in each."""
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


@compiled
def _match(
    queries: Array, weights: Array, firsts: Array, ends: Array, rows: Array, values: Array,
    sums: Array, starts: Array, found: Array, cosines: Array,
) -> None:  # fmt: skip
    """Fills in the last three. `sums` is scratch space, all 0 before and after."""
    size = 0
    for query in range(len(queries) - 1):
        for term in range(queries[query], queries[query + 1]):
            for slot in range(np.uint64(firsts[term]), np.uint64(ends[term])):
                row = np.uint32(rows[slot])
                # Written every time and kept only if new: a branch here could not be predicted.
                found[size] = row
                size += 1 if sums[row] == 0 else 0
                sums[row] += weights[term] * values[slot]
        for entry in range(starts[query], size):
            cosines[entry] = sums[found[entry]]
            sums[found[entry]] = 0
        starts[query + 1] = size


_SUM, _CLOSE, _BEST, _MONTH, _DAYS = range(5)
_SUMMARIES = {"sum": _SUM, "close": _CLOSE, "best": _BEST, "month": _MONTH, "days": _DAYS}


@compiled
def _spread(
    queries: Array, rows: Array, cosines: Array, asked_at: Array, credits: Array, times: Array, people: Array,
    places: Array, starts: Array, credited: Array, totals: Array,
) -> None:  # fmt: skip
    """Fills in the last three. `places` is scratch space: each person's latest entry, counted from 1."""
    size = 0
    for query in range(len(queries) - 1):
        at = asked_at[query]
        for match in range(np.uint64(queries[query]), np.uint64(queries[query + 1])):
            cosine = cosines[match]
            square = cosine * cosine
            row = np.uint32(rows[match])
            for slot in range(np.uint64(credits[row]), np.uint64(credits[row + 1])):
                if times[slot] >= at:
                    break
                person = np.uint32(people[slot])
                if places[person] <= starts[query]:
                    credited[size] = person
                    for column in range(5):
                        totals[size, column] = 0
                    size += 1
                    places[person] = size
                place = np.uint32(places[person] - 1)
                days = (at - times[slot]) * (1 / DAY)
                month = 60 / (60 + days)
                lately = 3 / (3 + days)
                totals[place, _SUM] += cosine
                totals[place, _CLOSE] += square * cosine
                totals[place, _BEST] = cosine if cosine > totals[place, _BEST] else totals[place, _BEST]
                totals[place, _MONTH] += square * month * month
                totals[place, _DAYS] += square * lately * lately
        starts[query + 1] = size
