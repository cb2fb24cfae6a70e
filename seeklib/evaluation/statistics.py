"""Intervals and tests, one of each for every task."""

import warnings
from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd

from seeklib.evaluation.metrics import METRICS, Mean, Metric
from seeklib.numerics.arrays import Array

LEVEL = 0.05
"""A corrected p-value below this is a finding."""
RESAMPLES = 400
FEWEST_CASES = 30


class _Columns(Mapping[str, Array]):
    """The columns of `cases`, each redrawn by `draw` only when a metric asks for it."""

    def __init__(self, cases: pd.DataFrame, draw: Callable[[pd.Series], Array]) -> None:
        self._cases = cases
        self._draw = draw

    def __getitem__(self, column: str) -> Array:
        return self._draw(self._cases[column])

    def __iter__(self) -> Iterator[str]:
        return iter(self._cases)

    def __len__(self) -> int:
        return self._cases.shape[1]


def compare(cases: dict[str, pd.DataFrame], metrics: tuple[str, ...]) -> pd.DataFrame:
    """Each metric for each method on the same cases, with a 95% bootstrap interval.

    `gain` is how much better the first method is, `p` a paired test of it, and `p_corrected` allows for the number of
    methods that it is compared with.

    >>> ranks = {"new": pd.DataFrame({"rr": [1, 0.5, 1, 1]}), "old": pd.DataFrame({"rr": [0.5, 0.5, 1, 0.5]})}
    >>> compare(ranks, ("mrr",))[["method", "value", "gain", "p"]].round(2)
      method  value  gain     p
    0    new   0.88  0.00   NaN
    1    old   0.62  0.25  0.18
    """
    with warnings.catch_warnings(action="ignore"):  # a resample can lack a class, or newcomers
        return pd.concat([_compared_on(name, cases) for name in metrics], ignore_index=True)


def _compared_on(name: str, cases: dict[str, pd.DataFrame]) -> pd.DataFrame:
    metric = METRICS[name]
    leader, *rivals = cases.values()
    count = len(leader)
    # The first draw is the cases as they are.
    draws = np.vstack([np.arange(count), np.random.default_rng(0).integers(count, size=(RESAMPLES, count))])
    values = np.array(
        [metric.compute(_Columns(rows, lambda column: column.to_numpy()[draws])) for rows in cases.values()]
    )
    gains = values - values[0] if metric.lower_is_better else values[0] - values
    p = np.array([np.nan, *(_paired_p(metric, leader, rival) for rival in rivals)])
    if "truth" in leader:
        # Two useless classifiers can differ too, by how often they say yes. The winner must also beat guessing.
        skill = np.array([_skill_p(metric, rows) for rows in cases.values()])
        p = np.maximum(p, np.where(gains[:, 0] > 0, skill[0], skill))
    p[np.isnan(gains[:, 0])] = np.nan
    columns = {
        "method": list(cases),
        "metric": name,
        "value": values[:, 0],
        "low": np.nanquantile(values[:, 1:], 0.025, axis=1),
        "high": np.nanquantile(values[:, 1:], 0.975, axis=1),
        "gain": gains[:, 0],
        "gain_low": np.nanquantile(gains[:, 1:], 0.025, axis=1),
        "gain_high": np.nanquantile(gains[:, 1:], 0.975, axis=1),
        "p": p,
        "cases": count,
        "p_corrected": holm(p),
    }
    return pd.DataFrame(columns)


def _paired_p(metric: Metric, first: pd.DataFrame, other: pd.DataFrame) -> float:
    """McNemar's exact test for yes-or-no outcomes, a paired t-test for other means, and else a permutation test."""
    from scipy import stats

    if len(first) < 2:
        return np.nan
    if not isinstance(metric.compute, Mean):
        return _swapped_p(metric, first, other)
    ours = metric.compute.each(first)
    theirs = metric.compute.each(other)
    if (ours == theirs).all():
        return 1.0
    if ours.dtype == theirs.dtype == bool:
        return stats.binomtest((ours & ~theirs).sum(), (ours != theirs).sum()).pvalue
    return stats.ttest_rel(ours.astype(float), theirs.astype(float)).pvalue


def _swapped_p(metric: Metric, first: pd.DataFrame, other: pd.DataFrame) -> float:
    """How often the gap is as wide once the two methods swap their outcomes on random cases."""
    if metric.by_order:
        first = first.assign(score=first.score.rank())
        other = other.assign(score=other.score.rank())
    swaps = np.random.default_rng(0).random((1 + RESAMPLES, len(first))) < 0.5
    swaps[0] = False
    ours = metric.compute(_Columns(first, lambda column: np.where(swaps, other[column.name], column)))
    theirs = metric.compute(_Columns(other, lambda column: np.where(swaps, first[column.name], column)))
    gaps = np.abs(ours - theirs)
    return (gaps >= gaps[0] - 1e-12).mean()


def _skill_p(metric: Metric, cases: pd.DataFrame) -> float:
    """Whether a classifier does better on the true labels than on shuffled ones."""
    from scipy import stats

    scores = np.tile(cases.score, (RESAMPLES, 1))
    truths = np.random.default_rng(0).permuted(np.tile(cases.truth, (RESAMPLES, 1)), axis=1)
    guessed = metric.compute({"score": scores, "truth": truths})
    lead = metric.compute({"score": cases.score.to_numpy(), "truth": cases.truth.to_numpy()}) - guessed.mean()
    # In cross-validation each label also sways the others' scores, which can double the variance.
    return min(2 * stats.norm.sf(lead / max(2**0.5 * guessed.std(), 1e-6)), 1)


def holm(p_values: Array) -> Array:
    """P-values corrected for making all the tests at once; missing ones do not count."""
    order = np.argsort(p_values)[: (~np.isnan(p_values)).sum()]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


def effect(first: Array, second: Array) -> tuple[float, float, float]:
    """Hedges' g, the gap between two groups in standard deviations, with its 95% interval."""
    n = len(first)
    m = len(second)
    if min(n, m) < 2 or not (pooled := ((n - 1) * first.var(ddof=1) + (m - 1) * second.var(ddof=1)) / (n + m - 2)):
        return np.nan, np.nan, np.nan
    g = (first.mean() - second.mean()) / pooled**0.5 * (1 - 3 / (4 * (n + m) - 9))
    margin = 1.96 * (1 / n + 1 / m + g**2 / (2 * (n + m))) ** 0.5
    return g, g - margin, g + margin


def logistic_coefficient(yes: Array, no: Array) -> float:
    """The coefficient of a standardised feature with these values in two classes. Missing if it separates them."""
    from scipy import stats
    from sklearn.linear_model import LogisticRegression

    if not (len(yes) and len(no)) or yes.min() >= no.max() or no.min() >= yes.max():
        return np.nan
    feature = stats.zscore(np.concatenate([yes, no]))[:, None]
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
    return model.fit(feature, np.repeat([True, False], [len(yes), len(no)])).coef_.item()


def slope(x: Array, y: Array) -> float:
    """Of the least-squares line on log-log axes."""
    from scipy import stats

    return stats.linregress(np.log(x), np.log(y)).slope if len(set(x)) > 1 else np.nan
