"""Checking a list of labels by mark and recapture (Ranganath, 2017, equations 5.1 and 5.2)."""

from dataclasses import dataclass

import pandas as pd

SHARE = 0.1
FEWEST = 10


def samples(ids: pd.Index) -> tuple[pd.Index, pd.Index]:
    """Two independent tenths of the list. They go by a hash of the id, so a growing list keeps most of them."""
    size = max(FEWEST, round(SHARE * len(ids)))
    first, second = (ids[pd.util.hash_array(ids.to_numpy(object), hash_key=key * 16).argsort()[:size]] for key in "12")
    return first, second


@dataclass(frozen=True)
class Audit:
    """Of the `listed` labels, `checked` were drawn and looked at, `wrong` of them failed, and `pending` are to come."""

    listed: int
    checked: int
    wrong: int
    pending: pd.Index
    recaptured: tuple[float, float]
    """The paper's estimate of the wrong labels in the list as it was before the audit, and its 95% margin."""
    wrong_share: tuple[float, float]
    """The Wilson interval for the share of wrong labels among those not checked."""


def audit(ids: pd.Index, is_right: pd.Series) -> Audit:
    """`is_right` holds the verdicts so far, by id.

    `ids` is the list as it stands plus the ids found wrong, in any order. Mending a label then changes neither the
    samples nor the count of errors.

    >>> result = audit(pd.Index(["a", "b", "c"]), pd.Series({"a": True, "c": False}))
    >>> result.checked, result.wrong, list(result.pending)
    (2, 1, ['b'])
    """
    from scipy import stats

    ids = ids.unique()
    first, second = samples(ids)
    drawn = first.union(second)
    verdicts = is_right[is_right.index.isin(drawn)]
    wrong = verdicts.index[~verdicts.astype(bool)]
    marked = len(wrong.intersection(first))
    caught = len(wrong.intersection(second))
    both = marked + caught - len(wrong)
    estimate = (marked + 1) * (caught + 1) / (both + 1) - 1
    variance = (marked + 1) * (caught + 1) * (marked - both) * (caught - both) / ((both + 1) ** 2 * (both + 2))
    share = (0.0, 1.0)
    if len(verdicts):
        share = tuple(stats.binomtest(len(wrong), len(verdicts)).proportion_ci(method="wilson"))
    pending = drawn.difference(verdicts.index)
    return Audit(len(ids), len(verdicts), len(wrong), pending, (estimate, 1.96 * variance**0.5), share)
