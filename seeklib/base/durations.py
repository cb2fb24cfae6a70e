"""Spans and moments, said no more exactly than the data's times allow."""

import math
from datetime import UTC, datetime

from seeklib.base.phrases import counted, day, duration

_DAY_MINUTES = 1_440
_HOUR_MINUTES = 60


def span(minutes: float, resolution: float) -> str:
    """`minutes` in words, where times are known to `resolution` seconds (see `History.resolution`).

    >>> span(0, 1), span(0, 86_400), span(1_300, 86_400), span(1_300, 60)
    ('under a minute', 'under a day', '1 day', '22 hours')
    """
    for size, unit, below in ((_DAY_MINUTES, "day", "under a day"), (_HOUR_MINUTES, "hour", "under an hour")):
        if resolution >= 60 * size and minutes < 2 * size:
            return below if minutes < size / 2 else counted(math.floor(minutes / size + 0.5), unit)
    return duration(minutes)


def on_day(seconds: float) -> str:
    """The date of a time in seconds since 1970, in UTC."""
    return day(_moment(seconds))


def on_day_and_time(seconds: float, resolution: float) -> str:
    """As `on_day`, with the time of day if the data has one.

    >>> on_day_and_time(90_000, 60), on_day_and_time(86_400, 86_400)
    ('2 Jan 1970 at 01:00 UTC', '2 Jan 1970')
    """
    if resolution >= 60 * _DAY_MINUTES:
        return on_day(seconds)
    return f"{on_day(seconds)} at {_moment(seconds):%H:%M} UTC"


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
