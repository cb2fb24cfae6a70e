"""One period against the one before, and which differences are beyond chance."""

import numpy as np
import pandas as pd

from seeklib.community.period import ALL_TIME, Period
from seeklib.community.trends import Activity, grace, latest
from seeklib.corpus import Corpus
from seeklib.numerics.arrays import Array

MEASURES = ("questions", "answered_share", "median_wait_minutes", "posts", "active_people", "new_people")
_BLOCKS = 13
_SHUFFLES = 4_000
_LEVEL = 0.05 / len(MEASURES)


def changes(corpus: Corpus, period: Period = ALL_TIME) -> pd.DataFrame:
    """The `MEASURES` of `trends` for `latest(period)`: columns `now`, `before`, `p`, and `changed` if beyond chance.

    Posts come in bursts and threads, so they are not independent cases. Each period is cut into 13 blocks of time,
    and the test shuffles whole blocks between the two. `before` is missing where the data does not reach back, or
    holds no post then, which is more often a gap in the collection than a silence.

    >>> times = pd.date_range("2024-01-01", periods=15).union(pd.date_range("2024-01-15", "2024-01-29", freq="h"))
    >>> corpus = Corpus(pd.DataFrame({"author_id": "ann", "created_at": times, "text": "Hello"}))
    >>> changes(corpus).loc[["posts"], ["now", "before", "changed"]]
             now  before  changed
    posts  336.0    14.0     True
    """
    activity = corpus.derived(Activity, period.channel)
    now = latest(corpus, period)
    before = now.before(corpus)
    table = pd.DataFrame(np.nan, list(MEASURES), ["now", "before", "p"])
    table["now"] = activity.measures([now.since, now.until]).iloc[0]
    if before is None or not (earlier := activity.measures([before.since, before.until]).iloc[0]).posts:
        return table.assign(changed=False)
    table["before"] = earlier
    edges = list(pd.date_range(before.since, now.until, periods=2 * _BLOCKS + 1))
    for measure, (counts, totals) in _by_block(activity, edges, corpus.derived(grace)).items():
        table.loc[measure, "p"] = _shuffled_p(counts, totals, np.sign(table.now[measure] - table.before[measure]))
    if before.before(corpus) is None:  # where the data begins, everybody looks new
        table.loc["new_people", ["before", "p"]] = np.nan
    return table.assign(changed=table.p < _LEVEL)


def _by_block(activity: Activity, edges: list[pd.Timestamp], horizon: float) -> dict[str, tuple[Array, Array]]:
    """Each measure as a sum over so many cases, for each block. Waits go by their ranks."""
    blocks = activity.measures(edges)
    found = {
        measure: (blocks[measure].to_numpy(), np.ones(len(blocks)))
        for measure in ("questions", "posts", "active_people", "new_people")
    }
    # Older questions have had longer to collect late answers, so only those within `horizon` count here.
    waits = [activity.waits[block][activity.judged[block]] for block in activity.slices(edges, questions=True)]
    timely = [block[block <= horizon] for block in waits]
    asked, answered = (np.array([len(block) for block in part]) for part in (waits, timely))
    found["answered_share"] = answered, asked
    if answered.any():
        ranks = np.split(pd.Series(np.concatenate(timely)).rank().to_numpy(), answered.cumsum()[:-1])
        found["median_wait_minutes"] = np.array([block.sum() for block in ranks]), answered
    return found


def _shuffled_p(counts: Array, totals: Array, direction: float) -> float:
    """How often a random half of the blocks stands out as much as the later half; 1 if that is not in `direction`."""
    if not totals[:_BLOCKS].any() or not totals[_BLOCKS:].any():
        return np.nan
    excess = counts - totals * counts.sum() / totals.sum()
    observed = excess[_BLOCKS:].sum()
    if np.sign(observed) != direction:
        return 1.0
    shuffled = np.random.default_rng(0).permuted(np.tile(excess, (_SHUFFLES, 1)), axis=1)[:, _BLOCKS:].sum(axis=1)
    return (1 + np.count_nonzero(np.abs(shuffled) >= abs(observed) - 1e-9)) / (1 + _SHUFFLES)
