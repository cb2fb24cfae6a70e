"""Figures 9 and 10 of Ranganath (2017): how advocates and other accounts spread over the bands of a measure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.strategies import popularity
from seeklib.base.errors import SeeklibError
from seeklib.evaluation.shuffling import means_differ
from seeklib.numerics.arrays import Array

_COMPARISONS = 3


@dataclass(frozen=True)
class Bands:
    """`shares` has a row for each band, under its lower edge, and its columns `advocates` and `others` sum to 1."""

    shares: pd.DataFrame
    sizes: pd.Series
    """How many of each group could be measured."""
    cut: float
    """The edge that splits all the accounts most evenly. It is chosen without the labels."""
    p_corrected: float
    """For the gap in `upper`, allowing for the three comparisons of this module."""

    @property
    def upper(self) -> pd.Series:
        """Each group's share in the bands from `cut` up."""
        return self.shares.loc[self.shares.index >= self.cut].sum()


def reposting(accounts: Accounts, advocates: Array, others: Array) -> Bands:
    """Accounts, by the share of reposts among their posts."""
    shares = accounts.activity.repost_share.to_numpy()
    if shares.mean() < 0.005:
        raise SeeklibError("The posts include next to no reposts. The column repost_of or kind would mark them.")
    edges = np.array([0, 0.05, 0.15, 0.3, 0.5])
    return _compared(_in_band(shares, edges), edges, advocates, others)


def reposted(accounts: Accounts, advocates: Array, others: Array) -> Bands:
    """Accounts whose ties are known, by how often the other accounts here reposted them."""
    times = accounts.activity.times_reposted.to_numpy()
    if not times.any():
        raise SeeklibError("No account here was reposted by another. The column repost_of would show that.")
    edges = np.array([0, 1, 2, 5, 20])
    counts = _in_band(times, edges)
    counts[accounts.strategies.authority.isna()] = 0
    return _compared(counts, edges, advocates, others)


def targeting(accounts: Accounts, advocates: Array, others: Array) -> Bands:
    """The average account's mentions, by the popularity of whom they name. Each band has about a fifth of them.

    Every account counts once, so that the size of a group has no bearing on its shares.
    """
    named = accounts.mentions(own_only=True)
    popular = popularity(accounts.history, named)
    mentions = named.sum(axis=0)
    if len(np.unique(popular[mentions > 0])) < 2:
        raise SeeklibError("Too few accounts are mentioned to compare whom the two groups name.")
    edges = np.unique(np.quantile(popular, np.arange(5) / 5, weights=mentions, method="inverted_cdf"))
    if len(edges) == 1:
        edges = np.unique(popular[mentions > 0])[:2]
    return _compared(named @ _in_band(popular, edges), edges, advocates, others)


def _in_band(values: Array, edges: Array) -> Array:
    return np.eye(len(edges))[np.digitize(values, edges[1:])]


def _compared(counts: Array, edges: Array, advocates: Array, others: Array) -> Bands:
    """`counts` has a row for each account and a column for each band; a row of zeros was not measured."""
    table = pd.DataFrame(counts, columns=edges)
    table = table.div(table.sum(axis=1), axis=0)
    sides = {"advocates": table.iloc[advocates].dropna(), "others": table.iloc[others].dropna()}
    if min(map(len, sides.values())) < 2:
        raise SeeklibError("This could be measured for too few of the labelled advocates, or of the other accounts.")
    below = table.mean().cumsum().to_numpy()[:-1]
    cut = edges[1 + np.abs(below - 0.5).argmin()]
    p = means_differ(*(rows.loc[:, edges >= cut].sum(axis=1).to_numpy() for rows in sides.values()))
    shares = pd.DataFrame({side: rows.mean() for side, rows in sides.items()})
    sizes = pd.Series({side: len(rows) for side, rows in sides.items()})
    return Bands(shares, sizes, cut, np.minimum(_COMPARISONS * p, 1))
