"""A stretch of time in one channel, or in all."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.corpus import Corpus
from seeklib.corpus.times import DateOrder, moment
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, Array

ONE_DAY = pd.Timedelta(days=1)
ONE_YEAR = pd.DateOffset(years=1)
_ONE_SECOND = pd.Timedelta(seconds=1)


@dataclass(frozen=True)
class Period:
    """From `since` to just before `until`, in UTC; either may be open. `days`, the last so many, replaces `since`.

    >>> Period.of("2024", "2024-03").until
    Timestamp('2024-04-01 00:00:00+0000', tz='UTC')
    """

    since: pd.Timestamp | None = None
    until: pd.Timestamp | None = None
    channel: str = ""
    days: int = 0

    @classmethod
    def of(
        cls,
        since: str | None = None,
        until: str | None = None,
        channel: str | None = None,
        days: int | str = 0,
        date_order: DateOrder | None = None,
    ) -> "Period":
        """From text. A year, month or day given as `until` counts to its end."""
        if not re.fullmatch(r"[0-9]{1,5}", str(days)):
            raise SeeklibError(f"'{days}' is not a number of days.")
        start = moment(since, date_order) if since else None
        end = _end_of(until, date_order) if until else None
        if start and end and start >= end:
            raise SeeklibError(f"The period starts on {since}, which is not before its end, {until}.")
        return cls(start, end, channel or "", int(days))

    def settings(self) -> dict[str, str]:
        """The text from which `of` makes this period again."""
        texts = {"channel": self.channel, "days": str(self.days or "")}
        for name, time, shift in (("since", self.since, pd.Timedelta(0)), ("until", self.until, ONE_DAY)):
            if time is not None:
                texts[name] = f"{time - shift:%Y-%m-%d}" if time == time.normalize() else f"{time:%Y-%m-%dT%H:%M:%S}"
        return {name: text for name, text in texts.items() if text}

    @property
    def is_all_time(self) -> bool:
        return self.since is None and self.until is None and not self.days

    def bounds(self, corpus: Corpus) -> tuple[pd.Timestamp, pd.Timestamp]:
        """The start and the end, cut to the time that the data covers."""
        first = corpus.derived(History).posts.created_at.iloc[0].floor("s")
        last = corpus.now.floor("s") + _ONE_SECOND
        end = min(self.until or last, last)
        start = end - self.days * ONE_DAY if self.days else self.since or first
        return min(max(start, first), end), end

    def between(self, since: pd.Timestamp, until: pd.Timestamp) -> "Period":
        """Another time in the same channel."""
        return replace(self, since=since, until=until, days=0)

    def before(self, corpus: Corpus) -> "Period | None":
        """The equally long period just before this one, if the data reaches back so far."""
        start, end = self.bounds(corpus)
        earlier = start - (end - start)
        if start == start.normalize() and end == start + ONE_YEAR:
            earlier = start - ONE_YEAR  # with its leap day, so that 2025 is compared with the whole of 2024
        if start == end or earlier < Period().bounds(corpus)[0].normalize():
            return None
        return self.between(earlier, start)

    def holds(self, corpus: Corpus) -> Array:
        """For each post, whether it lies in the period. A post with no time lies only in all time."""
        history = corpus.derived(History)
        inside = np.full(len(corpus.posts), self.is_all_time)
        inside[slice(*history.times.searchsorted([time.timestamp() for time in self.bounds(corpus)]))] = True
        if self.channel:
            inside &= corpus.derived(in_channel, self.channel)
        return inside


ALL_TIME = Period()


def in_channel(corpus: Corpus, channel: str) -> Array:
    """For each post, whether it is in `channel`, which may be written in any case and with a leading #."""
    names = corpus.posts.channel.dropna().unique()
    alike = [name for name in names if name.lower().lstrip("#") == channel.lower().lstrip("#")]
    if not alike:
        raise SeeklibError(f"No post is in the channel '{channel}'.")
    return corpus.posts.channel.isin([channel] if channel in alike else alike).to_numpy()


def has_dates_only(corpus: Corpus) -> bool:
    """Whether the posts have dates without times of day, so that waits are known only in whole days."""
    return corpus.derived(History).resolution >= DAY


def _end_of(text: str, order: DateOrder | None) -> pd.Timestamp:
    time = moment(text, order)
    if re.fullmatch(r"\d{4}", text):
        return time + ONE_YEAR
    if re.fullmatch(r"\d{4}-\d\d", text):
        return time + pd.DateOffset(months=1)
    return time + ONE_DAY if ":" not in text and time == time.normalize() else time
