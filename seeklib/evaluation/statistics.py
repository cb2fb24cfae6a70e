"""Intervals and tests, one of each for every task."""

import warnings
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit

from seeklib.evaluation.metrics import METRICS, Mean, Metric
from seeklib.numerics.arrays import Array

RESAMPLES, FEWEST_CASES = 400, 30


class _Resampled(Mapping[str, Array]):
    def __init__(self, cases: pd.DataFrame, draws: Array) -> None:
        self._cases, self._draws = cases, draws

    def __getitem__(self, column: str) -> Array:
        return self._cases[column].to_numpy()[self._draws]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cases)

    def __len__(self) -> int:
        return self._cases.shape[1]


def compare(cases: dict[str, pd.DataFrame], metrics: tuple[str, ...]) -> pd.DataFrame:
    """Each metric for each method on the same cases, with a 95% bootstrap interval.

    `gain` is how much better the first method is, and `p` a paired test of it.
    """
    count = len(leader := next(iter(cases.values())))
    draws = np.vstack([np.arange(count), np.random.default_rng(0).integers(count, size=(RESAMPLES, count))])
    rows = []
    for name in metrics:
        metric, first = METRICS[name], None
        for method, outcomes in cases.items():
            with warnings.catch_warnings(action="ignore"):  # a resample can lack a class, or newcomers
                values = metric.compute(_Resampled(outcomes, draws))
                first = values if first is None else first
                gains = (values - first) if metric.lower_is_better else (first - values)
                p = np.nan if first is values or count < 2 else _paired_p(metric, leader, outcomes, gains)
                spans = [bound for sample in (values, gains) for bound in np.nanquantile(sample[1:], [0.025, 0.975])]
            rows.append((method, name, values[0], *spans[:2], gains[0], *spans[2:], p))
    columns = ["method", "metric", "value", "low", "high", "gain", "gain_low", "gain_high", "p"]
    return pd.DataFrame(rows, columns=columns).assign(cases=count)


def _paired_p(metric: Metric, first: pd.DataFrame, other: pd.DataFrame, gains: Array) -> float:
    """McNemar's exact test for yes-or-no outcomes, and else a t-test on the bootstrap's standard error."""
    if not gains[0]:
        return 1.0
    if isinstance(metric.compute, Mean):
        ours, theirs = metric.compute.each(first), metric.compute.each(other)
        if ours.dtype == theirs.dtype == bool:
            return stats.binomtest((ours & ~theirs).sum(), (ours != theirs).sum()).pvalue
    return 2 * stats.t.sf(abs(gains[0]) / np.nanstd(gains[1:], ddof=1), len(first) - 1)


def holm(p_values: Array) -> Array:
    """P-values corrected for making all the tests at once; missing ones do not count."""
    order = np.argsort(p_values)[: (~np.isnan(p_values)).sum()]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


def effect(first: Array, second: Array) -> tuple[float, float, float]:
    """Hedges' g, the gap between two groups in standard deviations, with its 95% interval."""
    n, m = len(first), len(second)
    if min(n, m) < 2 or not (pooled := ((n - 1) * first.var(ddof=1) + (m - 1) * second.var(ddof=1)) / (n + m - 2)):
        return np.nan, np.nan, np.nan
    g = (first.mean() - second.mean()) / pooled**0.5 * (1 - 3 / (4 * (n + m) - 9))
    margin = 1.96 * (1 / n + 1 / m + g**2 / (2 * (n + m))) ** 0.5
    return g, g - margin, g + margin


def paired_test(first: Array, second: Array) -> tuple[float, float, float, float, float]:
    """The t statistic and p-value, then the mean difference in its own standard deviations, with its 95% interval."""
    differences = first - second
    if len(differences) < 2 or differences.std() < 1e-12:
        return (np.nan,) * 5
    test, size = stats.ttest_rel(first, second), differences.mean() / differences.std(ddof=1)
    margin = 1.96 * ((1 + size**2 / 2) / len(differences)) ** 0.5
    return test.statistic, test.pvalue, size, size - margin, size + margin


def logistic_test(values: Array, labels: Array) -> tuple[float, float]:
    """The coefficient of one standardised feature, and its Wald p-value. Missing if it separates the classes."""
    yes, no = values[labels], values[~labels]
    if not (len(yes) and len(no)) or yes.min() >= no.max() or no.min() >= yes.max():
        return np.nan, np.nan
    design, weights = np.column_stack([np.ones(len(values)), stats.zscore(values)]), np.zeros(2)
    for _ in range(100):
        chances = expit(design @ weights)
        covariance = np.linalg.pinv(design.T * (chances * (1 - chances)) @ design)
        step = covariance @ design.T @ (labels - chances)
        weights += step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-10:
            break
    return weights[1], 2 * stats.norm.sf(abs(weights[1]) / covariance[1, 1] ** 0.5)


def slope(x: Array, y: Array) -> float:
    """Of the least-squares line on log-log axes."""
    return stats.linregress(np.log(x), np.log(y)).slope if len(set(x)) > 1 else np.nan
