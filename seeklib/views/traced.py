"""Views whose names, counts and bars lead to the posts behind them, and how periods are worded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.phrases import counted, day, duration
from seeklib.community.period import ONE_DAY, ONE_YEAR, Period, has_dates_only
from seeklib.community.search import Search
from seeklib.corpus import Corpus
from seeklib.numerics.arrays import Array
from seeklib.views import View
from seeklib.views.display import Display

Target: TypeAlias = Search | str | None
"""Where a link leads: to posts, to the profile of the person with this id, or nowhere."""
CLICK_A_BAR = "Click a bar to read its posts."
_INSTANT = pd.Timedelta(seconds=1)


@dataclass(frozen=True)
class Traced(View):
    """`behind` is the posts that were counted. `links` has a target for each row of some columns of the table.

    `bars` has the posts of each bar of the figure, whose `customdata` is its position here.
    """

    behind: Search | None = None
    links: Mapping[str, Sequence[Target]] = field(default_factory=dict)
    bars: Sequence[Search] = ()


def these(corpus: Corpus, rows: Array | list[int]) -> Search | None:
    """The target for exactly these rows of the posts. A single one opens in its thread."""
    return Search(ids=tuple(corpus.posts.post_id.take(rows))) if len(rows) else None


def during(display: Display, period: Period) -> str:
    """The end of a sentence, such as " in the 90 days to 3 May 2024"; empty for everything."""
    place = f" in “{display.words(period.channel)}”" if period.channel else ""
    if period.is_all_time:
        return place
    start, end = period.bounds(display.corpus)
    last = end - _INSTANT
    if start == end:
        return f"{place} in this period"
    if end - start <= ONE_DAY and start.date() == last.date():
        hours = "" if end - start == ONE_DAY else f" from {start:%H:%M} to {last:%H:%M} UTC"
        return f"{place}{hours} on {day(start)}"
    if start != start.normalize() and (end - start) > ONE_DAY and not (end - start) % ONE_DAY:
        return f"{place} in the {counted((end - start).days, 'day')} to {day(last)}"
    if end - start <= ONE_DAY:
        return f"{place} from {start:%H:%M} UTC on {day(start)} to {last:%H:%M} the next day"
    return f"{place} from {day(start)} to {day(last)}"


def time_before(corpus: Corpus, period: Period) -> str:
    """What a period is compared with, such as "the 90 days before"."""
    start, end = period.bounds(corpus)
    days = (end - start) / ONE_DAY
    if start == start.normalize() and end == start + ONE_YEAR:
        return "the year before"
    return f"the {counted(days, 'day')} before" if days >= 2 else "the equally long time before"


def step_name(start: pd.Timestamp, unit: str) -> str:
    """A calendar step, by any time in it."""
    names = {
        "year": f"{start:%Y}",
        "quarter": f"quarter {start.quarter} of {start:%Y}",
        "month": f"{start:%B %Y}",
        "week": f"the week of {day(start - start.weekday() * ONE_DAY)}",
        "day": day(start),
    }
    return names.get(unit, f"{start:%H:%M} UTC on {day(start)}")


def wait(corpus: Corpus, minutes: float) -> str:
    """As `duration`, but no finer than the data's times."""
    if np.isnan(minutes) or not corpus.derived(has_dates_only):
        return duration(minutes)
    return "the same day" if minutes < 720 else counted(max(minutes / 1_440, 1), "day")


def step_bars(steps: pd.DataFrame, values: Array | pd.Series, texts: Sequence[str], **style: Any) -> go.Bar:
    """A bar over each step of a `calendar`, with `texts` on hovering."""
    widths = steps.until - steps.since
    return go.Bar(
        x=(steps.since + widths / 2).dt.tz_localize(None),
        y=values,
        width=widths.dt.total_seconds() * 880,  # in milliseconds, less a gap
        customdata=list(range(len(steps))),
        hovertext=list(texts),
        hoverinfo="text",
        **style,
    )


def by_step(wanted: Search, steps: pd.DataFrame) -> list[Search]:
    """`wanted`, narrowed to each step of a `calendar`."""
    return [replace(wanted, period=wanted.period.between(step.since, step.until)) for step in steps.itertuples()]
