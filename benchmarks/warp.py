"""The timely model against LightFM's WARP: both are frozen at the split, and rank the whole community."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from benchmarks.measure import cpu_timed
from seeklib import Corpus
from seeklib.evaluation.metrics import reciprocal_rank
from seeklib.evaluation.setup import spread, time_split
from seeklib.history.history import History
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import DAY, Array, best, one_thread, tally
from seeklib.routing.timely.model import Timely

EPOCHS = (1, 2, 5, 10, 20, 30)
HALF_LIVES = (np.inf, 365 * DAY, 60 * DAY)


def _mrr(history: History, tests: Array, scores: Array) -> float:
    """`scores` has a row for each test question, and a column for each person known at the split."""
    ranks = []
    for row, own in zip(tests, scores, strict=True):
        top = best(own, 101)
        ranks.append(reciprocal_rank(np.isin(top[top != history.authors[row]][:100], history.answerers_of(row))))
    return float(np.mean(ranks))


def _lightfm_at_its_best(history: History, until: float, tests: Array) -> tuple[float, float]:
    """Its MRR and seconds, with the epochs and the fading of old answers that did best in hindsight."""
    from lightfm import LightFM

    vocabulary = history.corpus.derived(Vocabulary, until)
    earlier = history.answers[history.answers.time < until]
    rows, asked = np.unique(earlier.question, return_inverse=True)
    train, test = (sparse.csr_matrix(vocabulary.weighted(vocabulary.of_posts(part))) for part in (rows, tests))
    shape = len(rows), history.people.known(until)
    results = []
    for half_life in HALF_LIVES:
        fading = np.exp2((earlier.time.to_numpy() - until) / half_life)
        weights = sparse.coo_matrix(tally(asked, earlier.person.to_numpy(), shape, fading))
        answered = sparse.coo_matrix((np.ones_like(weights.data), (weights.row, weights.col)), shape)
        model = LightFM(32, loss="warp", random_state=0)
        seconds = 0.0
        for epochs in np.diff(EPOCHS, prepend=0):
            seconds += cpu_timed(model.fit_partial, answered, train, sample_weight=weights, epochs=epochs)[1]
            biases, people = model.get_item_representations()
            results.append((_mrr(history, tests, model.get_user_representations(test)[1] @ people.T + biases), seconds))
    return max(results)


def race(corpus: Corpus) -> dict[str, object]:
    """`timely` runs at its defaults, but is asked every question as if at the split, so it sees no later post."""
    history = corpus.derived(History)
    start = time_split(history)[0]
    until = start.timestamp()
    tests = spread(np.intersect1d(history.questions_between(until), history.answers.question), 1_000)
    known = np.arange(history.people.known(until))
    with one_thread():
        their_mrr, theirs = _lightfm_at_its_best(history, until, tests)
        Timely(steps=1, random_state=1).fit(corpus, start)  # compiles; with another seed, nothing fitted is reused
        timely, ours = cpu_timed(Timely().fit, corpus, start)
        frozen = np.array([timely.score(replace(history.question(row), at=until), known) for row in tests])
    return {
        "LightFM: MRR": their_mrr,
        "LightFM: s": theirs,
        "timely: MRR": _mrr(history, tests, frozen),
        "timely: s": ours,
        "Ratio": f"{theirs / ours:.1f}×",
    }
