"""Whether a question is the kind that a person answers, judged from all that they have answered."""

import numpy as np

from seeklib.history.history import History, Question
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import DAY, Array, Matrix, compiled
from seeklib.numerics.solvers import leading_directions
from seeklib.numerics.timeline import Ledger, NamedLedger, first_from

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
        self._people = answers.person.to_numpy(np.int32)
        self._times = answers.time.to_numpy()
        # Weights that grow with time, and one division when reading, are the same as weights that fade.
        self._origin = history.times[0]
        self._growth = np.exp2((self._times - self._origin) / HALF_LIFE)
        self._totals = NamedLedger(history.answered, {"answers": (1, HALF_LIFE)})

    def columns(self, terms: Array, people: Array, question: Question) -> dict[str, Array]:
        """For `people`, the summed log `odds` of `terms`, the `weakest` and `strongest`, and their mean log `uses`."""
        earlier = int(self._times.searchsorted(question.at))
        counts, shares = _term_counts(
            self._starts, self._answers, self._people, self._growth, earlier, terms, people, question.known
        )
        if not len(shares):
            return dict.fromkeys(("odds", "weakest", "strongest", "uses"), np.zeros(len(people), np.float32))
        counts = (counts * np.exp2((self._origin - question.at) / HALF_LIFE)).astype(np.float32)
        shares = shares[:, None]
        prior = np.minimum(0.7 / shares, 300) + 3  # the rarer the term, the less its absence says
        odds = np.log((counts / shares + prior) / (self._totals.read(people, question.at)["answers"] + prior))
        return {
            "odds": odds.sum(axis=0) / len(odds) ** 0.5,
            "weakest": odds.min(axis=0),
            "strongest": odds.max(axis=0),
            "uses": np.log1p(3 * counts).sum(axis=0) / len(odds),
        }


@compiled
def _term_counts(
    starts: Array,
    answers: Array,
    answerers: Array,
    growth: Array,
    earlier: int,
    terms: Array,
    people: Array,
    known: int,
) -> tuple[Array, Array]:
    """For each term in use: each person's weighted answers to questions with it, and its share of all answers."""
    places = np.zeros(known, np.int32)  # column 0 collects everyone who is not among `people`
    for place in range(len(people)):
        places[people[place]] = place + 1
    counts = np.zeros((len(terms), len(people) + 1))
    shares = np.zeros(len(terms), np.float32)
    used = 0
    for index in range(len(terms)):
        start = starts[terms[index]]
        end = first_from(answers, start, starts[terms[index] + 1], earlier)
        first = max(start, end - ANSWERS_PER_TERM)
        if first == end:
            continue
        for slot in range(first, end):
            answer = np.uint32(answers[slot])
            counts[used, places[np.uint32(answerers[answer])]] += growth[answer]
        since = answers[first] if first > start else 0
        shares[used] = (end - first) / (earlier - since + 1)
        used += 1
    return counts[:used, 1:], shares[:used]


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

    def columns(self, people: Array, totals: Array, question: Question) -> dict[str, Array]:
        """How near the question lies to the answered questions of `people`, who have given `totals` answers."""
        columns, counts = self._vocabulary.columns_of(question)
        weights = self._vocabulary.weights(columns, counts)
        asked = self._unit(weights @ self._words[columns] / (np.sqrt(weights @ weights) + np.float32(1e-12)))
        profiles = self._profiles.read(people, question.at)
        overlap = profiles @ asked
        length = np.sqrt(np.einsum("ij,ij->i", profiles, profiles))
        return {
            "direction": 3 * overlap / (length + 1),
            "nearness": 5 * overlap / (totals + 2),
            "narrowness": length / (totals + 2),
        }
