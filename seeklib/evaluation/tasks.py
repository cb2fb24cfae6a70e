"""What each task compares, under which protocols, and which experiments its paper ran."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from seeklib import advocacy, rhetoric, routing
from seeklib.corpus import Corpus
from seeklib.evaluation import classifying, ranking, waiting
from seeklib.evaluation.ranking import ANSWERERS, COMMUNITY, EGO, SAMPLED
from seeklib.evaluation.setup import Run, Setup
from seeklib.routing.blend.signals import PERSONAL


@dataclass(frozen=True)
class Task:
    """One comparison. `outcomes` runs a method, and gives a table of its test cases for each protocol."""

    title: str
    outcomes: Callable[[Corpus, Setup, Run, tuple[str, ...]], dict[str, pd.DataFrame]]
    labels: dict[str, str]
    """Every method that can take part, by name."""
    methods: tuple[str, ...]
    """Those that do by default. The others are tested against the first."""
    protocols: dict[str, tuple[str, ...]]
    """The metrics of each. Settings are chosen by the first metric of the first."""
    tuned: str = ""
    """The method that the settings of `grids` belong to."""
    grids: dict[str, dict[str, list[Any]]] = field(default_factory=dict)
    curves: tuple[str, ...] = ()
    """The methods that have a learning curve."""
    curve_protocols: tuple[str, ...] = ()
    groups: Callable[[pd.DataFrame], dict[str, pd.Series]] = lambda cases: {}


def _by_category(cases: pd.DataFrame) -> dict[str, pd.Series]:
    return {kind: cases.category == kind for kind in ("suggestion", "opinion", "favour", "rhetorical", "other")}


def _by_answers(cases: pd.DataFrame) -> dict[str, pd.Series]:
    return {f"Q{least}: {least} or more answers": cases.responders >= least for least in range(2, 7)}


def _named(methods: dict[str, Any]) -> dict[str, str]:
    return {name: method.label for name, method in methods.items()}


_RANKERS = _named(routing.METHODS)
_WHOLE = ("mrr", "hit@10", "best_mrr", "recall@100", "cold_recall@100")
_TIMELY_WEIGHTS = [0.2, 0.5, 1.0, 2.0, 5.0]
_RHETORIC_WEIGHTS = [0.1, 0.5, 1.0, 2.0, 10.0]
TASKS = {
    "routing": Task(
        "Who will answer",
        ranking.outcomes,
        _RANKERS,
        ("blend", "timely", "foci", "experts", "recent-answers", "last-active", "most-answers", "text-match", "random"),
        {COMMUNITY: _WHOLE},
        tuned="blend",
        grids={"Leaving signals out": {"without": [(), *((signal,) for signal in PERSONAL)]}},
        curves=("blend",),
        groups=_by_category,
    ),
    "timely": Task(
        "Timely responders",
        ranking.outcomes,
        _RANKERS,
        (
            "timely", "timely-no-t", "timely-no-fading", "availability", "past-response", "relevance", "topics",
            "nandi", "mahmud", "last-active", "recent-answers", "most-answers", "random",
        ),
        {SAMPLED: ("mrr", "map", "ndcg"), COMMUNITY: _WHOLE},
        tuned="timely",
        grids={"α and β": {"alpha": _TIMELY_WEIGHTS, "beta": _TIMELY_WEIGHTS}},
        curves=("timely",),
    ),
    "foci": Task(
        "Social foci",
        ranking.outcomes,
        _RANKERS,
        (
            "foci", "foci-no-question", "foci-recency", "foci-cosine", "foci-pearson", "foci-euclidean",
            "shared-foci-network", "shared-foci-content", "aardvark", "tspr", "content-lda", "content-stm",
            "recent-answers", "random",
        ),
        {EGO: ("mrr", "map@5", "ndcg@5"), COMMUNITY: _WHOLE},
        tuned="foci",
        grids={"α and β": {"alpha": [0.1, 1.0, 10.0], "beta": [0.0, 0.1, 1.0, 10.0]}},
        groups=_by_category,
    ),
    "experts": Task(
        "Cold-start experts",
        ranking.outcomes,
        _RANKERS | {"text-match": "VSM (text match)"},
        (
            "experts", "experts-no-graph", "basic-latent", "text-match", "authority", "drm", "tspm",
            "recent-answers", "random",
        ),
        {
            ANSWERERS: ("precision@1", "precision@1_chance", "accu", "accu_chance"),
            COMMUNITY: ("mrr", "hit@10", "recall@100", "best@100", "cold_recall@100", "cold_start_rate"),
        },
        tuned="experts",
        grids={"K": {"k": [5, 10, 20, 30, 40, 50]}, "λ_W": {"lambda_w": [0.0, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]}},
        curves=("experts",),
        groups=_by_answers,
    ),
    "wait": Task(
        "How long it will wait",
        waiting.outcomes,
        waiting.LABELS,
        tuple(waiting.LABELS),
        {waiting.ANSWERED: ("log_error", "median_error", "mae", "rmse", "in_range"), waiting.ASKED: ("brier",)},
        tuned="paper",
    ),
    "advocates": Task(
        "Advocates",
        classifying.advocates,
        _named(advocacy.METHODS),
        tuple(advocacy.METHODS),
        {classifying.FOLDS: ("auc", "f1")},
        curves=("blend", "paper"),
        curve_protocols=(classifying.POPULAR,),
    ),
    "rhetorical": Task(
        "Rhetorical questions",
        classifying.rhetorical,
        _named(rhetoric.METHODS),
        tuple(rhetoric.METHODS),
        {classifying.HALVES: ("auc", "accuracy", "f1_both")},
        tuned="paper",
        grids={"α and β": {"alpha": _RHETORIC_WEIGHTS, "beta": _RHETORIC_WEIGHTS}},
        curves=("blend", "paper"),
    ),
}  # fmt: skip
