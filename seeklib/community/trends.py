"""Questions, answers, waits and people over time."""

from itertools import pairwise

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.community.period import ALL_TIME, ONE_DAY, Period, in_channel
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, MINUTE
from seeklib.numerics.timeline import Timeline

UNITS = {"minute": "min", "hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_LONGEST_DAYS = {"minute": 0.1, "hour": 4.5, "day": 100, "week": 730, "month": 4_400, "year": np.inf}
_ENOUGH_QUESTIONS = 200
_ENOUGH_POSTS = 5_000
_LONGEST_GRACE = 7 * DAY


def first_waits(corpus: Corpus) -> pd.Series:
    """For each question's row, the seconds until someone else first replied; missing if nobody did."""
    history = corpus.derived(History)
    replies = history.replies[~history.replies.by_asker]
    return replies.groupby("question").wait.min().reindex(history.questions).astype(float)


def grace(corpus: Corpus) -> float:
    """The seconds within which nine in ten first replies come, at most a week. A younger question is not yet judged."""
    waits = corpus.derived(first_waits).dropna()
    return min(float(waits.quantile(0.9)), _LONGEST_GRACE) if len(waits) else 0.0


def judged_until(corpus: Corpus) -> float:
    """The time up to which a question without a reply counts as unanswered: never, if the data links no replies."""
    history = corpus.derived(History)
    return history.now - corpus.derived(grace) if (history.parents >= 0).any() else -np.inf


class Activity:
    """The dated posts of one channel, or of all, laid out so that any stretch of time is a slice.

    Get it with `corpus.derived(Activity, channel)`. `previous` is the position of the author's post before, or -1.
    """

    def __init__(self, corpus: Corpus, channel: str) -> None:
        history = corpus.derived(History)
        self.rows = np.arange(len(history.times), dtype=np.int32)
        self.times = history.times
        self.authors = history.authors
        if channel:
            self.rows = self.rows[corpus.derived(in_channel, channel)[self.rows]]
            self.times = self.times[self.rows]
            self.authors = self.authors[self.rows]
        by_author = Timeline(self.authors, self.times, len(history.people))
        # A post by nobody known follows itself, so that it never counts as someone's first.
        self.previous = np.arange(len(self.rows), dtype=np.int32)
        self.previous[by_author.events] = np.where(np.isinf(by_author.gaps()), -1, np.roll(by_author.events, 1))
        waits = corpus.derived(first_waits)
        waits = waits[np.isin(waits.index, self.rows)]
        self.waits = waits.to_numpy()
        self.asked_at = history.times[waits.index]
        self.judged = self.asked_at <= judged_until(corpus)

    def slices(self, edges: list[pd.Timestamp], questions: bool = False) -> list[slice]:
        """The posts, or the questions, from each of `edges` to the next."""
        times = self.asked_at if questions else self.times
        return [slice(*ends) for ends in pairwise(times.searchsorted([edge.timestamp() for edge in edges]))]

    def measures(self, edges: list[pd.Timestamp]) -> pd.DataFrame:
        """A row of the measures of `trends` from each of `edges` to the next."""
        rows = []
        for posts, questions in zip(self.slices(edges), self.slices(edges, questions=True), strict=True):
            waits = self.waits[questions]
            judged = self.judged[questions]
            answered = ~np.isnan(waits)
            rows.append(
                {
                    "questions": len(waits),
                    "answered_share": answered[judged].mean() if judged.any() else np.nan,
                    "median_wait_minutes": np.median(waits[answered]) / MINUTE if answered.any() else np.nan,
                    "posts": posts.stop - posts.start,
                    "active_people": np.count_nonzero(self.previous[posts] < posts.start),
                    "new_people": np.count_nonzero(self.previous[posts] < 0),
                    "answered": np.count_nonzero(answered),
                    "judged": np.count_nonzero(judged),
                }
            )
        return pd.DataFrame(rows)


def trends(corpus: Corpus, by: str = "month", period: Period = ALL_TIME) -> pd.DataFrame:
    """A row for each day, week, month, quarter or year of `period`, empty ones included.

    Questions count where they were asked. `answered_share` is of those `judged` (see `judged_until`), and
    `median_wait_minutes` is over the `answered`. `new_people` made their first post in the data, or in the channel.

    >>> posts = {"post_id": ["q", "a", "r"], "author_id": ["ann", "bob", "cy"], "reply_to": [None, "q", None]}
    >>> posts |= {"created_at": ["2023-05-01 09:00", "2023-05-01 09:30", "2024-02-01"], "text": ["How?", "So.", "Hi"]}
    >>> trends(Corpus(pd.DataFrame(posts)), "year").iloc[:, :6]
      period  questions  answered_share  median_wait_minutes  posts  active_people
    0   2023          1             1.0                 30.0      2              2
    1   2024          0             NaN                  NaN      1              1
    """
    steps = calendar(*period.bounds(corpus), by)
    table = corpus.derived(Activity, period.channel).measures([*steps.since, steps.until.iloc[-1]])
    return pd.concat([steps.period, table, steps.drop(columns="period")], axis=1)


def calendar(start: pd.Timestamp, end: pd.Timestamp, by: str) -> pd.DataFrame:
    """The steps from `start` to `end`: `period` (a week goes by its Monday), `since`, `until`, `complete`."""
    if by not in UNITS:
        raise SeeklibError(f"'{by}' is not one of {', '.join(UNITS)}.")
    if start >= end:
        raise SeeklibError("The data has no posts in this period.")
    steps = pd.period_range(start.tz_localize(None), end.tz_localize(None) - pd.Timedelta(1, "us"), freq=UNITS[by])
    since, until = (pd.Series(edges.start_time.tz_localize("UTC")) for edges in (steps, steps + 1))
    columns = {
        "period": since.dt.strftime("%Y-%m-%d") if by == "week" else steps.astype("str"),
        "since": since.clip(lower=start),
        "until": until.clip(upper=end),
        "complete": (since >= start) & (until <= end),
    }
    return pd.DataFrame(columns)


def fitting_unit(start: pd.Timestamp, end: pd.Timestamp) -> str:
    """The step that draws this time in a readable number of bars."""
    return next(unit for unit, days in _LONGEST_DAYS.items() if (end - start) / ONE_DAY <= days)


def latest(corpus: Corpus, period: Period = ALL_TIME) -> Period:
    """What counts as now: `period` if it has a start, and else its last days.

    Those are the last 30, 90 or 365, the fewest that hold enough to compare, and never over half of the data.
    """
    start, end = period.bounds(corpus)
    if period.since or period.days:
        return period.between(start, end)
    activity = corpus.derived(Activity, period.channel)
    half = ((end - start) / 2).floor("s")
    lengths = [days * ONE_DAY for days in (30, 90, 365) if days * ONE_DAY <= half]
    for length in lengths or [half.floor("D") if half >= ONE_DAY else half or end - start]:
        counts = activity.measures([end - length, end]).iloc[0]
        if counts.questions >= _ENOUGH_QUESTIONS or counts.posts >= _ENOUGH_POSTS:
            break
    return period.between(end - length, end)
