"""Which two accounts match more often than chance explains.

By chance, the author of a post that matches one of a's is b as often as b wrote the other posts of that time. So a
popular thing, with many matches, and a busy partner both raise the number expected.
"""

import numpy as np
import pandas as pd

from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, HOUR, Array, tally

_PIECE = 5_000
_SAMPLE = 20_000


def ordered(pairs: pd.DataFrame) -> pd.DataFrame:
    """The `pairs` of `Matches`, each with the lower account number as its `person`."""
    in_order = pairs.person < pairs.other
    return pd.concat([pairs[in_order], _swapped(pairs[~in_order])], ignore_index=True)


def tested_links(history: History, pairs: pd.DataFrame) -> pd.DataFrame:
    """For accounts that met more than once in the `ordered` pairs: `person`, `other`, `meetings`, `expected` and `q`.

    `q` is the false discovery rate among all the pairs of accounts that met.
    """
    counts = pairs.groupby(["person", "other"])[["row", "other_row", "occasion"]].nunique()
    met = counts.min(axis=1).rename("meetings").reset_index()
    if met.empty:
        return met.assign(expected=0.0, q=1.0)
    # Most pairs meet once. They only tell how many false links to expect, for which a sample does.
    step = 1 + len(met) // _SAMPLE
    met["stands_for"] = np.where(met.index % step == 0, step, 0)
    met = met[(met.meetings > 1) | (met.stands_for > 0)].reset_index(drop=True)
    # Accounts that keep the same days or hours meet more, so the least favourable period counts.
    met["expected"] = np.max([_expected(history, pairs, met, period) for period in (HOUR, DAY, np.inf)], axis=0)
    links = met[met.meetings > 1].drop(columns="stands_for")
    return links.assign(q=_false_discovery_rates(_tail(links.meetings, links.expected), met[met.stands_for > 0]))


def _tail(meetings: Array, expected: Array) -> Array:
    """The chance of so many meetings or more, given the first, which is what brought the pair to notice."""
    from scipy import stats

    return stats.poisson.sf(meetings - 1, expected) / stats.poisson.sf(0, expected)


def _false_discovery_rates(p: Array, met: pd.DataFrame) -> Array:
    """Benjamini and Hochberg's rates, as Heyse adapts them to counts.

    A count allows only some p-values, so chance gives one of p or less with the largest such value, and not with p.
    """
    from scipy import stats

    expected = met.expected.to_numpy()[:, None]
    # Counts from the mean to at least eight deviations above it. The last stands for all beyond.
    counts = np.ceil(expected) + np.arange(25) * np.ceil(np.sqrt(expected) / 3)
    tails = _tail(counts, expected)
    masses = -np.diff(tails, append=0) * met.stands_for.to_numpy()[:, None]
    order = np.argsort(tails, axis=None)
    by_chance = np.append(0, masses.ravel()[order].cumsum())[tails.ravel()[order].searchsorted(p, "right")]
    rates = by_chance / stats.rankdata(p, "max")
    descending = np.argsort(-p)
    rates[descending] = np.minimum.accumulate(rates[descending])
    return rates.clip(p, 1)


def _expected(history: History, pairs: pd.DataFrame, links: pd.DataFrame, period: float) -> Array:
    """Each link's meetings if authors were shuffled within each `period`: the mean of the two accounts' views."""
    slots = pd.factorize(history.times // period)[0]
    posts = tally(history.authors, slots, (len(history.people), slots.max() + 1))
    matches = pd.concat([pairs, _swapped(pairs)])
    people = matches.person.to_numpy()
    when = slots[matches.other_row]
    by_others = posts.sum(axis=0)[when] - posts[people, when]
    # For each account and period: the chance that a given post of someone else is one that matches the account's.
    exposure = tally(people, when, posts.shape, 1 / by_others)
    views = pd.concat([links, _swapped(links)])[["person", "other"]].reset_index(names="link")
    expected = np.zeros(len(links))
    for start in range(0, len(views), _PIECE):
        piece = views.iloc[start : start + _PIECE]
        chances = exposure[piece.person.to_numpy()].multiply(posts[piece.other.to_numpy()])
        expected += np.bincount(piece.link, chances.sum(axis=1), len(links))
    if period < np.inf:
        # Whoever meets in a period has posted in it, so that one post is no sign of being active then.
        met = matches[["person", "other"]].assign(when=when).drop_duplicates().merge(views)
        expected -= np.bincount(met.link, exposure[met.person.to_numpy(), met.when.to_numpy()], len(links))
    return expected / 2


def _swapped(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.rename(columns={"row": "other_row", "other_row": "row", "person": "other", "other": "person"})
