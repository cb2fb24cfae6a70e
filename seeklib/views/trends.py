"""What changed, and each measure over time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, listed, percent
from seeklib.community.changes import changes
from seeklib.community.period import ONE_DAY, Period, has_dates_only
from seeklib.community.search import Search
from seeklib.community.trends import UNITS, calendar, first_waits, fitting_unit, latest, trends
from seeklib.corpus import Corpus
from seeklib.views import BLUE, chart
from seeklib.views.display import Display
from seeklib.views.traced import CLICK_A_BAR, Traced, by_step, during, step_bars, step_name, time_before, wait

UNKNOWN = "–"
_QUESTIONS_A_STEP, _FEWEST_STEPS = 10, 6


@dataclass(frozen=True)
class Measure:
    label: str
    subject: str
    """For a sentence."""
    kind: str
    """Of the posts behind it."""
    better: str = ""
    """The change that is for the better, if either is."""


MEASURES = {
    "questions": Measure("Questions", "the number of questions", "question"),
    "answered_share": Measure("Answered", "the share of questions answered", "answered", "rose"),
    "median_wait_minutes": Measure("Typical wait", "the typical wait for a first reply", "answered", "fell"),
    "posts": Measure("Posts", "the number of posts", ""),
    "active_people": Measure("Active people", "the number of people posting", ""),
    "new_people": Measure("New people", "the number of new people", "first"),
}


def is_about_questions(corpus: Corpus) -> bool:
    """Whether answered questions are more than a sliver of what is posted."""
    return bool(corpus.derived(first_waits).count() > 0.01 * (corpus.posts.kind != "reply").sum())


def shown_measures(corpus: Corpus) -> list[str]:
    if corpus.derived(is_about_questions):
        return [name for name in MEASURES if name != "posts"]
    return ["posts", "active_people", "new_people"]


def worded(corpus: Corpus, measure: str, value: float) -> str:
    if np.isnan(value):
        return UNKNOWN
    if measure == "median_wait_minutes":
        return wait(corpus, value)
    return percent(value) if measure == "answered_share" else f"{value:,.0f}"


def what_changed(display: Display, wanted: Search) -> Traced:
    """The latest part of the period against the time before it. Only changes beyond chance are stated."""
    corpus = display.corpus
    now = latest(corpus, wanted.period)
    found = corpus.derived(changes, wanted.period).loc[shown_measures(corpus)]
    texts = {side: [worded(corpus, *pair) for pair in found[side].items()] for side in ("now", "before")}
    table = pd.DataFrame({"Measure": [MEASURES[name].label for name in found.index]}, found.index)
    table = table.assign(Now=texts["now"], Before=texts["before"], Change="")
    table.loc[found.p.notna(), "Change"] = "could be chance"
    is_stated = found.changed & (table.Now != table.Before)
    table.loc[is_stated, "Change"] = np.where((found.now > found.before)[is_stated], "rose", "fell")
    stated = [
        f"{MEASURES[row.Index].subject} {row.Change} from {row.Before} to {row.Now}"
        for row in table[is_stated].itertuples()
    ]
    when = during(display, now)
    opening = when[1].upper() + when[2:]
    before = time_before(corpus, now)
    if found.before.isna().all():
        lack = "There is no post from" if now.before(corpus) else "The data does not cover"
        finding = f"Counted{when}. {lack} {before}, so nothing is compared."
    elif stated:
        finding = f"{opening}, against {before}, {listed(stated)}."
    else:
        size = counted(found.now.iloc[0], found.index[0].removesuffix("s"))
        finding = f"{opening}, the data has {size}, and every difference from {before} could be chance."
    links = {"Now": [Search(kind=MEASURES[name].kind, period=now) for name in found.index]}
    reading = f"New people made their first post in {'the channel' if now.channel else 'the data'}."
    if "answered_share" in found.index:
        reading = (
            "Answered means a reply from someone else, leaving out questions too recent to have had one. "
            f"Half of the answered ones waited less than the typical wait. {reading}"
        )
    if found.before.isna().any():
        reading += " A dash means too little earlier data to compare."
    return Traced(finding, None, table, reading, Search(period=now), links)


def steps_of(corpus: Corpus, period: Period) -> tuple[str, pd.DataFrame]:
    """A unit and the `trends` by it, over the period and the one that it is compared with."""
    start, end = period.bounds(corpus)
    if before := period.before(corpus):
        start = before.since
    period = period.between(start, end)
    unit = fitting_unit(start, max(end, start + 7 * ONE_DAY) if corpus.derived(has_dates_only) else end)
    table = trends(corpus, unit, period)
    for coarser in list(UNITS)[list(UNITS).index(unit) + 1 :]:
        is_sparse = corpus.derived(is_about_questions) and table.questions.mean() < _QUESTIONS_A_STEP
        if is_sparse and len(calendar(start, end, coarser)) >= _FEWEST_STEPS:
            unit = coarser
            table = trends(corpus, unit, period)
    return unit, table


def trend(display: Display, wanted: Search, measure: str = "questions") -> Traced:
    """One of `MEASURES` over time."""
    if measure not in MEASURES:
        raise SeeklibError(f"'{measure}' is not one of {', '.join(MEASURES)}.")
    corpus = display.corpus
    unit, steps = corpus.derived(steps_of, wanted.period)
    about = MEASURES[measure]
    values = steps[measure]
    if values.isna().all():
        raise SeeklibError(f"This period has no question from which to tell {about.subject}.")
    names = [step_name(since, unit) for since in steps.since]
    texts = [f"{worded(corpus, measure, value)}, {name}" for value, name in zip(values, names, strict=True)]
    finding = f"{about.subject.capitalize()}, by {unit} from {day(steps.since.iloc[0])}"
    if len(whole := values[steps.complete].dropna()) > 1:
        low, middle, high = (worded(corpus, measure, value) for value in whole.quantile([0, 0.5, 1]))
        finding += f", ranged from {low} to {high}, with {middle} in a typical {unit}"
    axis = {"tickformat": ".0%"} if measure == "answered_share" else {}
    title = about.label
    if measure == "median_wait_minutes":
        name, size = next(pair for pair in (("days", 1_440), ("hours", 60), ("minutes", 1)) if _fits(values, pair[1]))
        values = values / size
        title += f" ({name})"
    marker = {"color": BLUE, "opacity": np.where(steps.complete, 1, 0.45)}
    figure = chart([step_bars(steps, values, texts, marker=marker)], y=title, height=260, yaxis=axis)
    reading = CLICK_A_BAR if steps.complete.all() else f"A pale bar covers only part of its {unit}. {CLICK_A_BAR}"
    behind = Search(kind=about.kind, period=wanted.period.between(steps.since.iloc[0], steps.until.iloc[-1]))
    return Traced(f"{finding}.", figure, reading=reading, behind=behind, bars=by_step(behind, steps))


def _fits(minutes: pd.Series, unit: int) -> bool:
    return unit == 1 or minutes.max() >= 3 * unit
