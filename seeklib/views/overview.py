"""The health of a community."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, duration, percent
from seeklib.community.inbox import question_states
from seeklib.community.period import ALL_TIME, Period, has_dates_only
from seeklib.community.search import Search
from seeklib.community.trends import first_waits, judged_until
from seeklib.corpus import Corpus
from seeklib.evaluation.statistics import slope
from seeklib.history.history import History
from seeklib.numerics.arrays import MINUTE
from seeklib.views import BLUE, GREEN, GREY, LOG, ORANGE, View, bars, chart
from seeklib.views.display import Display
from seeklib.views.traced import Traced, during

NO_ANSWERS = (
    "No question has an answer from someone else in this data. The column reply_to would link answers to questions."
)
_WAITS = {
    "under 1 min": 1, "1–5 min": 5, "5–15 min": 15, "15–60 min": 60, "1–4 hours": 240, "4–24 hours": 1_440,
    "1–7 days": 10_080, "over a week": np.inf,
}  # fmt: skip
_WAITS_IN_DAYS = {"same day": 1_440, "next day": 2_880, "2–7 days": 11_520, "over a week": np.inf}
"""Each label with the minutes at which the next one starts."""


def description(corpus: Corpus, nouns: tuple[str, str] = ("person", "people")) -> str:
    """Its size and span. `nouns` are what one author and several are called."""
    summary = corpus.derived(Corpus.summary)
    times = corpus.posts.created_at.dropna()
    span = f", from {day(times.iloc[0])} to {day(times.iloc[-1])}" if len(times) else ""
    size = f"{counted(summary['posts'], 'post')} by {counted(summary['authors'], *nouns)}{span}."
    if inferred := int(corpus.posts.reply_inferred.sum()):
        size += f" Replies include {inferred:,} inferred from the flow of the chat, and some of those will be wrong."
    return size


def why_no_answers(corpus: Corpus) -> str:
    """The cause, for a corpus in which no question has an answer."""
    if not corpus.posts.is_question.any():
        return "No question was found in this data. The column is_question would mark them."
    if not (corpus.parents >= 0).any():
        return NO_ANSWERS
    if corpus.derived(first_waits).count():
        return "No answer in this data has a known author. The column author_id would name them."
    return "The data links replies to posts, but no question has a reply from someone else."


def _first_waits(corpus: Corpus, period: Period) -> pd.Series:
    """In minutes, for the questions of the period."""
    waits = corpus.derived(first_waits)
    if not waits.count():
        raise SeeklibError(why_no_answers(corpus))
    waits = waits[period.holds(corpus)[waits.index]]
    if waits.empty:
        raise SeeklibError("No question was asked in this period.")
    return waits / MINUTE


def _when(corpus: Corpus, period: Period) -> str:
    """Without the channel, which pseudonyms may have to hide."""
    return during(corpus.derived(Display, None), replace(period, channel=""))


def outcomes(corpus: Corpus, period: Period = ALL_TIME) -> Traced:
    """What became of the questions of a period."""
    asked = _first_waits(corpus, period).index
    states = corpus.derived(question_states)[asked[corpus.derived(History).times[asked] <= judged_until(corpus)]]
    if states.empty:
        raise SeeklibError("No question in this period has had time for a reply.")
    names = {
        "answered": "Answered by someone else",
        "self-solved": "Solved by the asker",
        "closed": "Closed",
        "open": "Still open",
    }
    counts = states.value_counts().reindex(names, fill_value=0)
    when = _when(corpus, period)
    finding = (
        f"{percent(counts['answered'] / len(states))} of {counted(len(states), 'question')}{when} got a reply from "
        f"someone else; {counts['open']:,} {'is' if counts['open'] == 1 else 'are'} still open."
    )
    reading = "Only replies that are in the data count."
    if corpus.posts.reply_inferred.any():
        reading = "Inferred replies count too, and a follow-up question counts as one of its own."
    if too_recent := len(asked) - len(states):
        reading += f" Left out: {counted(too_recent, 'question')} too recent to judge."
        last = corpus.posts.created_at.iloc[states.index[-1]]
        period = period.between(period.bounds(corpus)[0], last.floor("s") + pd.Timedelta(seconds=1))
    figure = bars(counts.rename(names), "Questions", [BLUE, GREEN, GREY, ORANGE], ",", height=260)
    figure.update_traces(customdata=list(range(len(names))))
    targets = [Search(kind=state, period=period) for state in names]
    return Traced(finding, figure, reading=reading, behind=Search(kind="question", period=period), bars=targets)


def waits(corpus: Corpus, period: Period = ALL_TIME) -> Traced:
    """How long the answered questions of a period waited for their first reply."""
    minutes = _first_waits(corpus, period).dropna()
    if minutes.empty:
        raise SeeklibError("No question in this period has a reply from someone else.")
    by_day = corpus.derived(has_dates_only)
    bins = _WAITS_IN_DAYS if by_day else _WAITS
    groups = pd.cut(minutes, [0, *bins.values()], right=False, labels=list(bins))
    shares = groups.value_counts(normalize=True, sort=False)
    hover = "%{y:.0%}<extra></extra>"
    trace = go.Bar(x=list(bins), y=shares, marker_color=BLUE, customdata=list(range(len(bins))), hovertemplate=hover)

    def within(share: float) -> str:
        if not by_day:
            return f"within {duration(max(minutes.quantile(share), 1))}"
        days = minutes.quantile(share, "higher") / 1_440
        return f"within {counted(days, 'day')}" if days else "on the same day"

    when = _when(corpus, period)
    finding = f"{'At least half' if by_day else 'Half'} of the answered questions{when} had a first reply {within(0.5)}"
    finding += f", and nine in ten {within(0.9)}." if len(minutes) >= 10 else "."
    figure = chart([trace], "Wait for the first reply", "Answered questions", 260, yaxis={"tickformat": ".0%"})
    reading = "The data has dates without times, so waits are in whole days." if by_day else ""
    targets = [Search(wait=f"{low}-{high}", period=period) for low, high in pairwise([0, *bins.values()])]
    return Traced(finding, figure, reading=reading, behind=Search(kind="answered", period=period), bars=targets)


def reply_counts(corpus: Corpus) -> View:
    history = corpus.derived(History)
    if history.answers.empty:
        raise SeeklibError(why_no_answers(corpus))
    per_question = history.answers.question.value_counts()
    counts = per_question.value_counts().sort_index()
    steepness = slope(counts.index.to_numpy(), counts.to_numpy())
    trace = go.Scatter(
        x=counts.index,
        y=counts,
        mode="markers",
        marker={"color": BLUE, "size": 9},
        hovertemplate="%{x}: %{y:,}<extra></extra>",
    )
    finding = (
        f"{percent((per_question == 1).mean())} of the answered questions heard from one person "
        f"only; the most from {per_question.max():,}."
    )
    reading = "" if np.isnan(steepness) else f"Both axes are logarithmic. As a power law, the slope is {steepness:.2f}."
    figure = chart(
        [trace],
        "People who answered the question",
        "Questions",
        370,
        xaxis={"type": "log"},
        yaxis=LOG,
    )
    return View(finding, figure, reading=reading)
