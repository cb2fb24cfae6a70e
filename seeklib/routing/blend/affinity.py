"""Whether a question is the kind that a person answers, judged from all that they have answered."""

import numpy as np

from seeklib.history.history import History, Question
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import DAY, Array, Matrix, compiled
from seeklib.numerics.solvers import leading_directions
from seeklib.numerics.timeline import Ledger, first_from

ANSWERS_PER_TERM, HALF_LIFE = 2_500, 180 * DAY
AFFINITY_COLUMNS = ("odds", "weakest", "strongest", "uses")
SUBJECT_COLUMNS = ("direction", "nearness", "narrowness")
DIMENSIONS, QUESTIONS_EMBEDDED = 48, 50_000


class Affinity:
    """How much likelier each term is in the questions that a person answered than in those that anyone did."""

    def __init__(self, history: History, terms: Matrix) -> None:
        """`terms` has a row for each post."""
        answers = history.answers
        by_term = terms[answers.question.to_numpy()].tocsc()
        self._starts, self._answers = by_term.indptr, by_term.indices
        self._people, self._times = answers.person.to_numpy(np.int32), answers.time.to_numpy()
        # Weights that grow with time, and one division when reading, are the same as weights that fade.
        self._origin = history.times[0]
        self._growth = np.exp2((self._times - self._origin) / HALF_LIFE)

    def table(self, terms: Array, people: Array, totals: Array, question: Question) -> Array:
        """`AFFINITY_COLUMNS` for `people`, whose answers, faded by `HALF_LIFE`, number `totals`."""
        earlier, scale = int(self._times.searchsorted(question.at)), np.exp2((self._origin - question.at) / HALF_LIFE)
        postings = self._starts, self._answers, self._people, self._growth
        return _log_odds(*postings, scale, earlier, terms, people, totals, question.known)


@compiled
def _log_odds(
    starts: Array, answers: Array, answerers: Array, growth: Array, scale: float, earlier: int, terms: Array,
    people: Array, totals: Array, known: int,
) -> Array:  # fmt: skip
    places, counts = np.zeros(known, np.int32), np.zeros(len(people) + 1)
    table, seen = np.zeros((len(people), 4), np.float32), 0
    for row, person in enumerate(people):
        places[person] = row + 1
    for term in terms:
        end = first_from(answers, starts[term], starts[term + 1], earlier)
        first = max(starts[term], end - ANSWERS_PER_TERM)
        if first == end:
            continue
        counts[:] = 0
        for slot in range(first, end):
            answer = np.uint32(answers[slot])
            counts[places[np.uint32(answerers[answer])]] += growth[answer]
        share = (end - first) / (earlier - (answers[first] if first > starts[term] else 0) + 1)
        prior = min(0.7 / share, 300) + 3  # the rarer the term, the less its absence says
        for row in range(len(people)):
            count = counts[row + 1] * scale
            odds = np.log(np.float32((count / share + prior) / (totals[row] + prior)))
            table[row, 0] += odds
            table[row, 1] = min(table[row, 1], odds) if seen else odds
            table[row, 2] = max(table[row, 2], odds) if seen else odds
            table[row, 3] += np.log1p(np.float32(3 * count)) if count else 0
        seen += 1
    for row in range(len(people) if seen else 0):
        table[row, 0] /= np.sqrt(seen)
        table[row, 3] /= seen
    return table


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

    def table(self, people: Array, totals: Array, question: Question) -> Array:
        """`SUBJECT_COLUMNS` for `people`, who have given `totals` answers."""
        columns, counts = self._vocabulary.columns_of(question)
        weights = self._vocabulary.weights(columns, counts)
        asked = self._unit(weights @ self._words[columns] / (np.sqrt(weights @ weights) + np.float32(1e-12)))
        profiles = self._profiles.read(people, question.at)
        overlap, length = profiles @ asked, np.sqrt(np.einsum("ij,ij->i", profiles, profiles))
        return np.column_stack([3 * overlap / (length + 1), 5 * overlap / (totals + 2), length / (totals + 2)])
