"""Whether a question is the kind that a person answers, judged from all that they have answered."""

import numpy as np

from seeklib.history.history import History
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics import ragged
from seeklib.numerics.arrays import DAY, Array, Matrix, compiled
from seeklib.numerics.solvers import leading_directions
from seeklib.numerics.timeline import Ledger, NamedLedger, first_from
from seeklib.routing.blend.signal import Columns, Pairs
from seeklib.text.search import QUERY_TERMS

ANSWERS_PER_TERM = 2_500
HALF_LIFE = 180 * DAY
DIMENSIONS = 48
QUESTIONS_EMBEDDED = 50_000


class Affinity:
    """How much likelier each term is in the questions that a person answered than in those that anyone did."""

    def __init__(self, history: History, terms: Matrix) -> None:
        """`terms` has a row for each post."""
        answers = history.answers
        by_term = terms[answers.question.to_numpy()].tocsc()
        self._starts = by_term.indptr.astype(np.int64)
        self._answers = by_term.indices.astype(np.int32)
        self._people = answers.person.to_numpy(np.int32, copy=True)
        self._times = answers.time.to_numpy()
        # Weights that grow with time, and one division when reading, are the same as weights that fade.
        self._origin = history.times[0]
        self._growth = np.exp2((self._times - self._origin) / HALF_LIFE)
        self._totals = NamedLedger(history.answered, {"answers": (1, HALF_LIFE)})

    def columns(self, starts: Array, terms: Array, pairs: Pairs) -> Columns:
        """The summed log `odds` of a question's `terms`, the `weakest` and `strongest`, and their mean log `uses`."""
        history = pairs.cases.history
        owners = ragged.row_numbers(starts)
        earlier = self._times.searchsorted(pairs.cases.at)[owners]
        ends = first_from(self._answers, self._starts[terms], self._starts[terms + 1], earlier)
        used = (ends > self._starts[terms]) & (starts[owners + 1] - np.arange(len(terms)) <= QUERY_TERMS)
        terms, ends = terms[used], ends[used]
        firsts = np.maximum(self._starts[terms], ends - ANSWERS_PER_TERM)
        since = np.where(firsts > self._starts[terms], self._answers[firsts], 0)
        shares = (ends - firsts) / (earlier[used] - since + 1)
        sizes = np.bincount(owners[used], minlength=len(starts) - 1)

        factors = np.ones((len(_FACTORS), *pairs.people.shape))
        _weigh_terms(
            ragged.starts_of(sizes), firsts, ends, shares, self._answers, self._people, self._growth,
            np.exp2((self._origin - pairs.cases.at) / HALF_LIFE), pairs.people,
            self._totals.of(pairs.past(history.answered))["answers"].astype(float),
            np.zeros(len(history.people) + 1, np.int32), np.zeros(pairs.people.shape[1] + 1), factors,
        )  # fmt: skip
        logs = dict(zip(_FACTORS, np.log(factors), strict=True))
        sizes = sizes.clip(1)[:, None]
        return logs | {"odds": logs["odds"] / sizes**0.5, "uses": logs["uses"] / sizes}


_FACTORS = ("odds", "weakest", "strongest", "uses")
_ODDS, _WEAKEST, _STRONGEST, _USES = range(len(_FACTORS))


@compiled
def _weigh_terms(
    starts: Array, firsts: Array, ends: Array, shares: Array, answers: Array, answerers: Array, growth: Array,
    fading: Array, people: Array, totals: Array, places: Array, counts: Array, factors: Array,
) -> None:  # fmt: skip
    """Fills in `factors`, as products, since a log for each term is slow. `places` and `counts` are scratch space."""
    for row in range(len(people)):
        for place in range(people.shape[1]):
            places[people[row, place]] = place + 1  # place 0 collects everyone else
        for term in range(starts[row], starts[row + 1]):
            for slot in range(np.uint64(firsts[term]), np.uint64(ends[term])):
                answer = np.uint32(answers[slot])
                counts[np.uint32(places[np.uint32(answerers[answer])])] += growth[answer]
            prior = 3 + (0.7 / shares[term] if shares[term] > 0.7 / 300 else 300)  # a rare term's absence says little
            for place in range(people.shape[1]):
                count = counts[places[people[row, place]]] * fading[row]
                odds = (count / shares[term] + prior) / (totals[row, place] + prior)
                factors[_ODDS, row, place] *= odds
                factors[_USES, row, place] *= 1 + 3 * count
                if term == starts[row] or odds < factors[_WEAKEST, row, place]:
                    factors[_WEAKEST, row, place] = odds
                if term == starts[row] or odds > factors[_STRONGEST, row, place]:
                    factors[_STRONGEST, row, place] = odds
            for place in range(len(counts)):
                counts[place] = 0
        for place in range(people.shape[1]):
            places[people[row, place]] = 0


class Subjects:
    """Latent semantic analysis, so that questions can be near each other without sharing a word.

    It learns from the questions alone. Vectors learnt from who answered would tell each training question its answer.
    """

    def __init__(self, history: History, until: float, seed: int) -> None:
        self._vocabulary = vocabulary = history.corpus.derived(Vocabulary, until)
        bags = vocabulary.weighted(vocabulary.of_posts(history.questions_between(-np.inf, until)[-QUESTIONS_EMBEDDED:]))
        uses = np.bincount(bags.indices, minlength=len(vocabulary)).astype(np.float32)[:, None] + 5
        damping = uses**-0.3  # or the commonest words would take every dimension

        def likeness(basis: Array) -> Array:
            return damping * (bags.T @ (bags @ (damping * basis)))

        self._words = leading_directions(likeness, len(uses), DIMENSIONS, np.random.default_rng(seed)) * uses**-0.2
        self._centre = (bags @ self._words).sum(axis=0) / max(bags.shape[0], 1)
        rows, asked = np.unique(history.answers.question, return_inverse=True)
        vectors = self._unit(vocabulary.weighted(vocabulary.of_posts(rows)) @ self._words)
        self._profiles = Ledger(history.answered, vectors[asked])

    def _unit(self, vectors: Array) -> Array:
        centred = vectors - self._centre
        return centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + np.float32(1e-6))

    def columns(self, pairs: Pairs) -> Columns:
        """How near each question lies to those that each person has answered."""
        asked = self._unit(
            self._vocabulary.weighted(self._vocabulary.of_questions(pairs.cases.questions)) @ self._words
        )
        answered = pairs.past(self._profiles.timeline)
        profiles = self._profiles.of(answered)
        overlap = np.matvec(profiles, asked.astype(np.float32))
        length = np.sqrt(np.einsum("...i,...i", profiles, profiles))
        return {
            "direction": 3 * overlap / (length + 1),
            "nearness": 5 * overlap / (answered.count + 2),
            "narrowness": length / (answered.count + 2),
        }
