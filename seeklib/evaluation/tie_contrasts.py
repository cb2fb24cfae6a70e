"""Whether labelled advocates are tied to each other more than to other accounts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.advocacy.accounts import Accounts
from seeklib.evaluation.shuffling import shuffle_test
from seeklib.numerics.arrays import Array, Matrix

TIE_LABELS = {
    "hashtags": "Shared hashtags",
    "following": "Following",
    "followers": "Being followed",
    "interactions": "Replies, mentions and reposts",
    "multiple": "Several kinds of tie",
}


def tie_tests(accounts: Accounts, advocates: Array, others: Array) -> list[dict[str, object]]:
    """The rows of `strategy_table` for the kinds of tie. But for hashtags, only accounts with known ties count."""
    everyone = np.concatenate([advocates, others])
    covered = everyone[accounts.covered[everyone]]
    yes = int(accounts.covered[advocates].sum())
    follows = accounts.slices["follows"][covered][:, covered]
    interactions = accounts.slices["interactions"][covered][:, covered].sign()
    kinds = follows + follows.T + (interactions + interactions.T).sign()
    tests = {
        "hashtags": _tie_test(_jaccard(accounts.hashtags[everyone]), len(advocates)),
        "following": _tie_test(follows, yes),
        "followers": _tie_test(follows.T, yes),
        "interactions": _tie_test(interactions, yes),
        "multiple": _tie_test(kinds, yes, possible=kinds.sign()),
    }
    return [{"strategy": name, "label": TIE_LABELS[name], "test": "paired"} | test for name, test in tests.items()]


def _jaccard(sets: Matrix) -> Array:
    shared = (sets @ sets.T).toarray().astype(float)
    sizes = np.diff(sets.indptr)
    np.fill_diagonal(shared, 0)
    return shared / np.maximum(sizes[:, None] + sizes - shared, 1)


def _tie_test(ties: Array | Matrix, yes: int, possible: Matrix | None = None) -> dict[str, object]:
    """The first `yes` rows are the advocates. A tie is `possible` with every other account, unless that is given."""
    no = ties.shape[0] - yes
    totals = ties.sum(axis=1)[:, None]

    def rates(members: Array) -> tuple[Array, Array]:
        inward = ties @ members
        with np.errstate(invalid="ignore", divide="ignore"):
            if possible is None:
                return inward / (yes - 1), (totals - inward) / no
            return inward / (possible @ members), (totals - inward) / (possible @ (1 - members))

    def mean_gap(members: Array) -> Array:
        gaps = np.subtract(*rates(members))
        counted = (members > 0) & np.isfinite(gaps)
        return gaps.sum(axis=0, where=counted) / np.maximum(counted.sum(axis=0), 1)

    within, across = rates(np.repeat([[1.0], [0.0]], [yes, no], axis=0))
    pairs = pd.DataFrame({"advocates": within[:yes, 0], "others": across[:yes, 0]}).dropna()
    row = {**pairs.mean(), "n_advocates": len(pairs), "n_others": no}
    if len(pairs) < 2:
        return row
    row["p"], chance_margin = shuffle_test(mean_gap, yes, no)
    gaps = pairs.advocates - pairs.others
    if gaps.std() < 1e-12:
        return row
    size = gaps.mean() / gaps.std()
    # Advocates share their ties, so the textbook margin for independent pairs is often too narrow.
    margin = np.fmax(1.96 * ((1 + size**2 / 2) / len(gaps)) ** 0.5, chance_margin / gaps.std())
    return row | {"statistic": size * len(gaps) ** 0.5, "effect": size, "low": size - margin, "high": size + margin}


@dataclass(frozen=True)
class Inwardness:
    """Of the `ties` from the `advocates` to any of the `accounts` with a known tie, `inward` go to another advocate."""

    accounts: int
    advocates: int
    ties: int
    inward: int
    p: float

    @property
    def by_chance(self) -> float:
        """The share that would be inward if the advocates were picked at random."""
        return (self.advocates - 1) / (self.accounts - 1)


def inwardness(accounts: Accounts, advocates: Array) -> Inwardness:
    """How far the ties of the rows `advocates` stay among them. Accounts whose ties are unknown do not count."""
    covered = np.flatnonzero(accounts.covered)
    ties = accounts.network.sign()[covered][:, covered]
    tied = np.flatnonzero((ties + ties.T).sum(axis=0))
    is_advocate = np.isin(covered[tied], advocates)
    order = np.concatenate([tied[is_advocate], tied[~is_advocate]])
    ties = ties[order][:, order]
    sent = ties.sum(axis=1)
    yes = int(is_advocate.sum())

    def inward_share(members: Array) -> Array:
        return (members * (ties @ members)).sum(axis=0) / np.maximum(sent @ members, 1)

    p = shuffle_test(inward_share, yes, len(order) - yes, most=399)[0]
    return Inwardness(len(order), yes, int(sent[:yes].sum()), int(ties[:yes, :yes].sum()), p)
