"""What GRLM's graph does for the people it is meant for."""

from typing import Any

import numpy as np
import pandas as pd

import seeklib
from benchmarks.accuracy.bench import Bench, cell
from benchmarks.tables import print_table
from seeklib.evaluation.setup import time_split
from seeklib.evaluation.statistics import compare
from seeklib.history.history import History
from seeklib.routing.experts.model import COLD, Experts

VARIANTS: dict[str, dict[str, Any]] = {
    "GRLM with λ_W = 0": {"lambda_w": 0.0},
    "Cold-start experts": {},
    "Without presence": {"uses_presence": False},
}


def _share_below(scores: np.ndarray, own: float) -> float:
    """Ties count half, so that scoring everyone 0 is chance."""
    return np.mean(scores < own) / 2 + np.mean(scores <= own) / 2


def _standings(corpus: seeklib.Corpus) -> dict[str, pd.DataFrame]:
    """A case for each person who was cold at the split and then answered: their place on their first such question."""
    history = corpus.derived(History)
    start = time_split(history)[0]
    until = start.timestamp()
    cold = np.flatnonzero(history.answered.count(np.arange(history.people.known(until)), until) <= COLD)
    answers = history.answers[history.answers.person.isin(cold) & (history.times[history.answers.question] >= until)]
    firsts = answers.drop_duplicates("person")
    cases = list(zip(map(history.question, firsts.question), cold.searchsorted(firsts.person), strict=True))
    standings = {}
    for label, settings in VARIANTS.items():
        ranker = Experts(**settings).fit(corpus, start)
        standings[label] = [_share_below(scores := ranker.score(asked, cold), scores[own]) for asked, own in cases]
    lately = -history.posted.idle(cold, until)
    standings["Whoever had posted last at the split"] = [_share_below(lately, lately[own]) for _, own in cases]
    return {label: pd.DataFrame({"accu": shares}) for label, shares in standings.items()}


def newcomers(bench: Bench) -> None:
    """How high a cold-start person who answers stands among all cold-start people, tested against λ_W = 0."""
    columns = {}
    for name in bench.routing_sets:
        rows = compare(_standings(seeklib.load(bench.data / name)), ("accu",)).set_index("method")
        columns[f"{name} ({rows.cases.iloc[0]:,} people)"] = rows.apply(cell, axis=1)
    print_table(pd.DataFrame(columns).rename_axis("Share ranked below").reset_index())


TABLES = (newcomers,)
