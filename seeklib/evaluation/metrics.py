"""Every metric, in plain words and as a function of per-case columns whose last axis is the cases."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from seeklib.numerics.arrays import Array

Cases = Mapping[str, Array]


def reciprocal_rank(gains: Array) -> float:
    """`gains` is a ranking: above 0 where the person answered."""
    return 1 / (np.flatnonzero(gains)[0] + 1) if gains.any() else 0.0


def average_precision(gains: Array, responders: int) -> float:
    """The precision at each responder in the ranking `gains`, weighted by their gain, over all `responders`."""
    return float(np.cumsum(gains > 0) / np.arange(1, len(gains) + 1) @ gains / responders)


def ndcg(gains: Array, every_gain: Array, depth: int) -> float:
    """The discounted gain of the ranking's first `depth`, as a share of the best that `every_gain` allows."""

    def discounted(values: Array) -> float:
        return float((2 ** values[:depth] - 1) @ (1 / np.log2(np.arange(len(values[:depth])) + 2)))

    return discounted(gains) / discounted(np.sort(every_gain)[::-1])


def suitability(waits: Array) -> Array:
    """From 2 for an instant answer down to 1 for the question's slowest."""
    return 2 - (waits + 1e-9) / (waits.max() + 1e-9)


def _auc(cases: Cases) -> Array:
    from scipy.stats import rankdata

    truth = cases["truth"]
    yes = truth.sum(axis=-1)
    return ((rankdata(cases["score"], axis=-1) * truth).sum(axis=-1) - yes * (yes + 1) / 2) / (
        yes * (truth.shape[-1] - yes)
    )


def _f1(truth: Array, said: Array) -> Array:
    return 2 * (truth & said).sum(axis=-1) / np.maximum(truth.sum(axis=-1) + said.sum(axis=-1), 1)


def _both_f1(cases: Cases) -> Array:
    truth = cases["truth"]
    said = cases["score"] >= 0.5
    return (_f1(truth, said) + _f1(~truth, ~said)) / 2


@dataclass(frozen=True)
class Metric:
    """`compute` takes the cases' columns, and gives a value for each row of resampled cases."""

    label: str
    meaning: str
    compute: Callable[[Cases], Array]
    lower_is_better: bool = False
    by_order: bool = False
    """Only the order of the scores counts, so that methods with different scales can be compared."""


@dataclass(frozen=True)
class Mean:
    """A metric that is the mean of a value for `each` case."""

    each: Callable[[Cases], Array]

    def __call__(self, cases: Cases) -> Array:
        return self.each(cases).mean(axis=-1)


def _mean(column: str) -> Mean:
    return Mean(lambda cases: cases[column])


def _ratio(part: str, whole: str) -> Callable[[Cases], Array]:
    return lambda cases: cases[part].sum(axis=-1) / cases[whole].sum(axis=-1)


METRICS = {
    "mrr": Metric(
        "MRR", "How near the top the first real responder was: 1 if first, 1/2 if second, and so on.", _mean("rr")
    ),
    "hit@10": Metric("In the top 10", "The share of questions with a real responder in the top ten.", _mean("hit10")),
    "recall@100": Metric(
        "In the top 100", "The share of questions with a real responder in the top 100.", _mean("hit100")
    ),
    "best@100": Metric(
        "Best in the top 100", "The share of questions whose best answerer was in the top 100.", _mean("best100")
    ),
    "best_mrr": Metric(
        "MRR of the best answerer",
        "As MRR, for the author of the accepted answer, or else of the best voted, the thanked or the first.",
        _mean("best_rr"),
    ),
    "cold_recall@100": Metric(
        "Newcomers found",
        "Of the responders with at most five earlier answers, the share in the top 100.",
        _ratio("cold_found", "cold"),
    ),
    "cold_start_rate": Metric(
        "Newcomer on top", "How often the top person had at most five earlier answers.", _mean("cold_top")
    ),
    "map": Metric(
        "MAP",
        "How high all the responders were ranked, quick ones counting more. A lone responder caps it at 0.5.",
        _mean("timely_ap"),
    ),
    "ndcg": Metric(
        "NDCG",
        "How close the top 100 came to the ideal order, quickest responder first; 1 is ideal.",
        _mean("timely_ndcg"),
    ),
    "map@5": Metric("MAP@5", "How high all the responders were ranked within the top five; 1 is ideal.", _mean("ap5")),
    "ndcg@5": Metric("NDCG@5", "How close the top five came to the ideal order; 1 is ideal.", _mean("ndcg5")),
    "accu": Metric("Accu", "The share of a question's answerers ranked below its best one.", _mean("accu")),
    "accu_chance": Metric("Accu by chance", "What a random order would give.", _mean("accu_chance")),
    "precision@1": Metric(
        "Precision@1", "How often the best answerer was ranked first among the answerers.", _mean("first")
    ),
    "precision@1_chance": Metric("Precision@1 by chance", "What a random order would give.", _mean("first_chance")),
    "delivered": Metric(
        "Gave a good answer",
        "The share of those listed for a topic who gave a good answer on it in the next period.",
        _ratio("delivered", "listed"),
    ),
    "good_each": Metric(
        "Good answers each", "How many they gave on it in that period, on average.", _ratio("good", "listed")
    ),
    "log_error": Metric(
        "Log error", "The usual miss on a log scale: 0.7 is a factor of two.", _mean("log_error"), True
    ),
    "median_error": Metric(
        "Median error", "The typical miss, in minutes.", lambda cases: np.median(cases["error"], axis=-1), True
    ),
    "mae": Metric("MAE", "The average miss, in minutes.", _mean("error"), True),
    "rmse": Metric(
        "RMSE",
        "The average miss in minutes, with big misses counting most.",
        lambda cases: (cases["error"] ** 2).mean(axis=-1) ** 0.5,
        True,
    ),
    "in_range": Metric(
        "In the 80% range", "The share of waits that fell in the stated range; 0.8 is ideal.", _mean("in_range")
    ),
    "brier": Metric(
        "Brier score", "The squared error of the chance of an answer within a day; 0 is ideal.", _mean("brier"), True
    ),
    "auc": Metric(
        "AUC", "How often a true case outranks another: 0.5 is guessing and 1 is perfect.", _auc, by_order=True
    ),
    "f1": Metric(
        "F1",
        "The balance of cases found and false alarms; 1 is ideal.",
        lambda cases: _f1(cases["truth"], cases["score"] >= 0.5),
    ),
    "f1_both": Metric(
        "F1, both classes", "The balance of cases found and false alarms, averaged over both classes.", _both_f1
    ),
    "accuracy": Metric(
        "Accuracy", "The share judged rightly.", Mean(lambda cases: cases["truth"] == (cases["score"] >= 0.5))
    ),
}
