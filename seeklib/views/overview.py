"""The health of a community."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, duration, percent
from seeklib.community.inbox import question_states
from seeklib.corpus import Corpus
from seeklib.evaluation.statistics import slope
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, MINUTE
from seeklib.views import BLUE, GREEN, GREY, LOG, ORANGE, View, bars, chart
from seeklib.views.display import Display

NO_ANSWERS = (
    "No question has an answer from someone else in this data. The column reply_to would link answers to questions."
)
_WAIT_EDGES = np.array([0, 1, 5, 15, 60, 240, 1_440, 10_080, np.inf])
_WAIT_LABELS = ["under 1 min", "1–5 min", "5–15 min", "15–60 min", "1–4 hours", "4–24 hours", "1–7 days", "over a week"]


def description(corpus: Corpus) -> str:
    summary, times = corpus.derived(Corpus.summary), corpus.posts.created_at.dropna()
    span = f", from {day(times.iloc[0])} to {day(times.iloc[-1])}" if len(times) else ""
    return f"{counted(summary['posts'], 'post')} by {counted(summary['authors'], 'person', 'people')}{span}."


def _first_waits(history: History) -> pd.Series:
    if history.answers.empty:
        raise SeeklibError(NO_ANSWERS)
    return history.answers.wait[history.answers["first"]] / MINUTE


def figures(corpus: Corpus) -> dict[str, str]:
    history = corpus.derived(History)
    states = corpus.derived(question_states)
    found = {"Questions": f"{len(states):,}"}
    if len(history.answers):
        found["Answered"] = percent((states == "answered").mean())
        found["Typical wait"] = duration(_first_waits(history).median())
        found["People who answer"] = f"{history.answers.person.nunique():,}"
    return found


def activity(corpus: Corpus) -> View:
    history = corpus.derived(History)
    days = np.ptp(history.times) / DAY
    limits = (("min", "minute", 0.1), ("h", "hour", 4), ("D", "day", 100), ("W", "week", 800), ("M", "month", np.inf))
    rule, unit = next((rule, unit) for rule, unit, most in limits if days <= most)
    posts = history.posts
    periods = posts.created_at.dt.tz_localize(None).dt.to_period(rule)
    counts = pd.DataFrame({"Questions": posts.is_question, "Other posts": ~posts.is_question}).groupby(periods).sum()
    starts, totals = counts.index.start_time, counts.sum(axis=1)
    peak = starts[totals.argmax()]
    when = {"month": f"{peak:%B %Y}", "week": f"the week of {day(peak)}", "day": day(peak)}.get(
        unit, f"{peak:%H:%M} UTC on {day(peak)}"
    )
    traces = [
        go.Bar(x=starts, y=counts[name], name=name, marker_color=colour)
        for name, colour in zip(counts, (ORANGE, BLUE), strict=True)
    ]
    finding = (
        f"The busiest {unit} was {when}, with {counted(totals.max(), 'post')} against "
        f"{totals.median():,.0f} in a typical {unit}."
    )
    return View(finding, chart(traces, y=f"Posts each {unit}", barmode="stack", bargap=0.1))


def outcomes(corpus: Corpus) -> View:
    states = corpus.derived(question_states)
    if states.empty:
        raise SeeklibError("No question was found in this data. The column is_question would mark them.")
    names = {
        "answered": "Answered by someone else",
        "self-solved": "Solved by the asker",
        "closed": "Closed",
        "open": "Still open",
    }
    counts = states.value_counts().reindex(names, fill_value=0)
    finding = (
        f"{percent(counts['answered'] / len(states))} of "
        f"{counted(len(states), 'question')} got a reply from someone else; "
    )
    finding += f"{counts['open']:,} {'is' if counts['open'] == 1 else 'are'} still open."
    figure = bars(counts.rename(names), "Questions", [BLUE, GREEN, GREY, ORANGE], ",", height=260)
    return View(finding, figure, reading="Only replies that are in the data count.")


def waits(corpus: Corpus) -> View:
    minutes = _first_waits(corpus.derived(History))
    shares = np.histogram(minutes, _WAIT_EDGES)[0] / len(minutes)
    trace = go.Bar(x=_WAIT_LABELS, y=shares, marker_color=BLUE, hovertemplate="%{y:.0%}<extra></extra>")
    finding = f"Half of the answered questions had a first reply within {duration(max(minutes.median(), 1))}"
    finding += f", and nine in ten within {duration(minutes.quantile(0.9))}." if len(minutes) >= 10 else "."
    return View(
        finding, chart([trace], "Wait for the first reply", "Answered questions", 260, yaxis={"tickformat": ".0%"})
    )


def concentration(display: Display) -> View:
    if (answers := display.history.answers).empty:
        raise SeeklibError(NO_ANSWERS)
    shares = answers.person.value_counts(normalize=True, sort=False).sort_values(ascending=False, kind="stable")
    half = int(shares.cumsum().searchsorted(0.5)) + 1
    top = shares.head(10)
    finding = (
        f"Half of all answers came from just {half:,} of the {counted(len(shares), 'person', 'people')} who answered"
    )
    finding += f"; the top ten gave {percent(top.sum())}." if len(shares) > 10 else "."
    return View(
        finding,
        bars(top.set_axis(display.of(top.index)), "Share of all answers", form=".1%", xaxis={"tickformat": ".1%"}),
    )


def reply_counts(corpus: Corpus) -> View:
    history = corpus.derived(History)
    if history.answers.empty:
        raise SeeklibError(NO_ANSWERS)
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
