"""Testing the estimates of how long a question waits."""

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.evaluation.ranking import sampled_candidates
from seeklib.evaluation.setup import Run, Setup, spread, time_split
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, MINUTE, Array
from seeklib.numerics.timeline import Ledger, Timeline
from seeklib.routing.timely.model import Timely
from seeklib.routing.wait import WaitModel, first_waits

ANSWERED, ASKED = "answered questions", "all questions"
LABELS = {
    "default": "Boosted median",
    "paper": "Top person's replies (Algorithm 2)",
    "prev-asker": "Prev Asker",
    "past-replies": "Past Replies",
    "median": "Always the median",
}


def _mean_waits(timeline: Timeline, answers: pd.DataFrame, people: list[Array], times: Array) -> Array:
    """For each group of people, the lowest of their mean waits in minutes so far."""
    ledger = Ledger(timeline, np.column_stack([np.ones(len(answers)), answers.wait / MINUTE]))
    sums = [ledger.read(group[group >= 0], at) for group, at in zip(people, times, strict=True)]
    return np.array([min((total / count for count, total in rows if count), default=np.nan) for rows in sums])


def outcomes(corpus: Corpus, setup: Setup, run: Run, protocols: tuple[str, ...]) -> dict[str, pd.DataFrame]:
    history = corpus.derived(History)
    start, end = time_split(history, run.validation)
    model = corpus.derived(WaitModel, start.timestamp())
    rows = spread(history.questions_between(start.timestamp(), end), setup.questions)
    questions, waits, times = (
        [history.question(row) for row in rows],
        first_waits(history, rows, end),
        history.times[rows],
    )
    guesses = model.predict(questions) if run.method == "default" else model.usual(len(rows))
    if run.method in ("paper", "past-replies"):
        candidates = [sampled_candidates(history, row) for row in rows]
    if run.method == "paper":
        timely = Timely(**{"random_state": setup.seed} | run.settings).fit(corpus, start)
        own = np.array([timely.paper_wait(*pair) for pair in zip(questions, candidates, strict=True)])
    elif run.method == "past-replies":
        own = _mean_waits(history.answered, history.answers, candidates, times)
    elif run.method == "prev-asker":
        firsts = history.answers[history.answers["first"]]
        askers = Timeline(history.authors[firsts.question], firsts.time.to_numpy(), len(history.people))
        own = _mean_waits(askers, firsts, list(history.authors[rows, None]), times)
    else:
        own = guesses.wait_minutes.to_numpy()
    gives_range, minutes = run.method in ("default", "median"), np.where(np.isnan(own), guesses.wait_minutes, own)
    answered = {
        "counts": ~np.isnan(waits + minutes),
        "error": np.abs(minutes - waits),
        "log_error": np.abs(np.log1p(minutes) - np.log1p(waits)),
        "in_range": ((guesses.wait_low <= waits) & (waits <= guesses.wait_high)) if gives_range else np.nan,
    }
    asked = {
        "counts": times + DAY <= min(end, history.now),
        "brier": (guesses.p_answer_24h - (waits <= DAY / MINUTE)) ** 2 if gives_range else np.nan,
    }
    return {ANSWERED: pd.DataFrame(answered), ASKED: pd.DataFrame(asked)}
