"""Testing the estimates of how long a question waits."""

from typing import Any

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.evaluation.ranking import sampled_candidates
from seeklib.evaluation.setup import Run, Setup, spread, time_split
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, MINUTE, Array
from seeklib.numerics.timeline import NamedLedger, Timeline
from seeklib.routing.timely.model import Timely
from seeklib.routing.wait import WaitModel, first_waits

ANSWERED = "answered questions"
ASKED = "all questions"
LABELS = {
    "default": "Additive median",
    "paper": "Top person's replies (Algorithm 2)",
    "prev-asker": "Prev Asker",
    "past-replies": "Past Replies",
    "median": "Always the median",
}


def _mean_waits(timeline: Timeline, answers: pd.DataFrame, groups: list[Array], times: Array) -> Array:
    """For each group of people, the lowest of their mean waits in minutes so far."""
    ledger = NamedLedger(timeline, {"answers": (1, np.inf), "minutes": (answers.wait.to_numpy() / MINUTE, np.inf)})
    lowest = []
    for people, at in zip(groups, times, strict=True):
        sums = ledger.read(people[people >= 0], at)
        seen = sums["answers"] > 0
        lowest.append(min(sums["minutes"][seen] / sums["answers"][seen], default=np.nan))
    return np.array(lowest)


def _baseline_minutes(history: History, setup: Setup, run: Run, rows: Array, start: pd.Timestamp) -> Array:
    """The guesses of the methods that give no range; missing where one has nothing to go on."""
    if run.method == "prev-asker":
        firsts = history.answers[history.answers["first"]]
        askers = Timeline(history.authors[firsts.question], firsts.time.to_numpy(), len(history.people))
        return _mean_waits(askers, firsts, list(history.authors[rows, None]), history.times[rows])
    candidates = [sampled_candidates(history, row) for row in rows]
    if run.method == "past-replies":
        return _mean_waits(history.answered, history.answers, candidates, history.times[rows])
    settings: dict[str, Any] = {"random_state": setup.seed} | run.settings
    timely = Timely(**settings).fit(history.corpus, start)
    return np.array(
        [timely.paper_wait(history.question(row), among) for row, among in zip(rows, candidates, strict=True)]
    )


def outcomes(corpus: Corpus, setup: Setup, run: Run, protocols: tuple[str, ...]) -> dict[str, pd.DataFrame]:
    """For both protocols, a row for each test question with the errors of the method's guess."""
    history = corpus.derived(History)
    start, end = time_split(history, run.validation)
    model = corpus.derived(WaitModel, start.timestamp())
    rows = spread(history.questions_between(start.timestamp(), end), setup.questions)
    waits = first_waits(history, rows, end)
    guesses = model.usual(len(rows))
    if run.method == "default":
        guesses = model.predict([history.question(row) for row in rows])
    minutes = guesses.wait_minutes.to_numpy()
    gives_range = run.method in ("default", "median")
    if not gives_range:
        own = _baseline_minutes(history, setup, run, rows, start)
        minutes = np.where(np.isnan(own), minutes, own)
    answered = {
        "counts": ~np.isnan(waits + minutes),
        "error": np.abs(minutes - waits),
        "log_error": np.abs(np.log1p(minutes) - np.log1p(waits)),
        "in_range": ((guesses.wait_low <= waits) & (waits <= guesses.wait_high)) if gives_range else np.nan,
    }
    in_a_day = (waits <= DAY / MINUTE).astype(float)
    asked = {
        "counts": history.times[rows] + DAY <= min(end, history.now),
        "brier": (guesses.p_answer_24h - in_a_day) ** 2 if gives_range else np.nan,
    }
    return {ANSWERED: pd.DataFrame(answered), ASKED: pd.DataFrame(asked)}
