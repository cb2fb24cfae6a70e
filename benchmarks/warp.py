"""The timely model against LightFM's WARP: both are fitted at the split, and rank the whole community."""

import numpy as np
from scipy import sparse

from benchmarks.measure import timed
from seeklib import Corpus
from seeklib.evaluation.metrics import reciprocal_rank
from seeklib.evaluation.setup import spread, time_split
from seeklib.history.history import History
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import Array, best, one_thread, tally
from seeklib.routing.timely.model import Timely

EPOCHS, STEPS = 30, (0, 2, 5, 10, 30)


def race(corpus: Corpus) -> dict[str, object]:
    """LightFM is given its best number of epochs in hindsight, and so is `timely` its fewest steps."""
    from lightfm import LightFM

    history = corpus.derived(History)
    start = time_split(history)[0]
    until, answers = start.timestamp(), history.answers
    vocabulary, known = corpus.derived(Vocabulary, until), history.people.known(until)
    tests = spread(np.intersect1d(history.questions_between(until), answers.question), 1_500)
    questions = [history.question(row) for row in tests]

    def mrr(tops: list[Array]) -> float:
        hits = (np.isin(top, history.answerers_of(row)) for row, top in zip(tests, tops, strict=True))
        return float(np.mean(list(map(reciprocal_rank, hits))))

    earlier = answers[answers.time < until]
    rows, asked = np.unique(earlier.question, return_inverse=True)
    answered = sparse.coo_matrix(tally(asked, earlier.person.to_numpy(), (len(rows), known)))
    train, test = (sparse.csr_matrix(vocabulary.weighted(vocabulary.of_posts(part))) for part in (rows, tests))
    model, seconds, results = LightFM(32, loss="warp", random_state=0), 0.0, []
    for epoch in range(1, EPOCHS + 1):
        seconds += timed(lambda: model.fit_partial(answered, train))[1]
        if epoch in (1, 2, 5, 10, 20, 30):
            (biases, people), vectors = model.get_item_representations(), model.get_user_representations(test)[1]
            tops = [best(people @ vector + biases, 101) for vector in vectors]
            results.append((mrr([top[top != q.asker][:100] for top, q in zip(tops, questions, strict=True)]), seconds))
    goal, seconds = max(results)
    row: dict[str, object] = {"LightFM: MRR": goal, "LightFM: s": seconds}
    Timely(steps=1, random_state=1).fit(corpus, start)  # compiles
    with one_thread():
        for steps in STEPS:
            # A new seed each time, so that no part of an earlier fit is reused.
            timely, ours = timed(lambda steps=steps: Timely(steps=steps, random_state=2 + steps).fit(corpus, start))  # type: ignore[misc]
            reached = mrr([timely.top(question, 100)[0] for question in questions])
            if reached >= goal and "Ratio" not in row:
                row |= {"Steps to reach it": steps, "s": ours, "Ratio": f"{seconds / ours:.1f}×"}
    return row | {"Default: MRR": reached, "Default: s": ours}
