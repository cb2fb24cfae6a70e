"""Suggested responders, and why."""

from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.durations import span
from seeklib.base.phrases import counted, day, listed, percent
from seeklib.community.inbox import Plan
from seeklib.history.history import Question
from seeklib.numerics.arrays import DAY, Array
from seeklib.routing.experts.model import COLD
from seeklib.routing.reasons import SIGNAL_LABELS
from seeklib.routing.router import Router
from seeklib.routing.wait import Wait
from seeklib.views import COLOURS, GREY, View, rows_chart
from seeklib.views.display import Display

_SIGNAL_COLOURS = dict(zip(SIGNAL_LABELS, cycle((*COLOURS, GREY)), strict=False))


def wait_sentence(wait: Wait) -> str:
    """`Router.wait` in words, no more exact than the data's times."""
    if np.isnan(wait["wait_minutes"]):
        return "There are no earlier answers to estimate the wait from."
    usual, low, high = (span(wait[name], wait.resolution) for name in ("wait_minutes", "wait_low", "wait_high"))
    is_too_short_to_measure = usual == span(0, wait.resolution)
    sentence = f"If an answer comes, expect it {'in' if is_too_short_to_measure else 'after about'} {usual}"
    if low == high:
        sentence += "."
    elif low == span(0, wait.resolution):
        sentence += f" (9 times in 10, within {high})."
    else:
        sentence += f" (8 times in 10, between {low} and {high})."
    if np.isnan(wait["p_answer_24h"]):
        return sentence
    soon = "by the end of the next day" if wait.resolution >= DAY else "within a day"
    return f"{sentence} The chance of one {soon} is {percent(wait['p_answer_24h'])}."


def ranking(ranked: pd.DataFrame, display: Display, answered: list[str] | None = None) -> View:
    """`ranked` comes from `blend`. For a past question, `answered` has the ids of those who did answer."""
    if ranked.empty:
        return View("There is nobody to suggest: no one else had posted yet.")
    names = display.names(ranked.person_id)
    resolution = display.history.resolution
    columns = {
        "Rank": ranked["rank"],
        "Person": names,
        "Match": ranked.score.map(percent),
        "Median reply time": [span(wait, resolution) if wait >= 0 else "" for wait in ranked.usual_reply_minutes],
        "Why": ranked.reasons.map(display.sentence),
    }
    if answered is not None:
        columns["Did answer"] = np.where(ranked.person_id.isin(answered), "✓ yes", "")
    if not ranked.knows_subject.any():
        finding = (
            "Nothing that these people have answered or written matches this question. "
            f"They are simply the most active, or known to the asker: {listed(names[:3])}."
        )
    elif len(names) > 1:
        finding = f"Ask {names[0]} first, then {listed(names[1:3])}."
    else:
        finding = f"Ask {names[0]} first."
    reading = "Match is a person's share of the chance of answering, among the likely candidates."
    if answered is None:
        reading += f" It is as of {day(display.history.corpus.now)}, where the data ends."
    return View(finding, table=pd.DataFrame(columns), reading=reading)


def contributions(router: Router, question: Question, people: Array, display: Display) -> View:
    """A bar for each of `people`, made of what each signal added to their score."""
    parts = pd.DataFrame(router.ranker.parts(question, people))
    parts = parts.loc[:, parts.abs().max() > 1e-3]
    if parts.empty:
        return View("No signal sets these people apart.")
    labels = dict(SIGNAL_LABELS)
    if not router.history.tags.filed.nnz:
        labels["tags"] = "#words of questions answered"
    traces = [
        go.Bar(
            x=parts[signal],
            orientation="h",
            name=labels[signal],
            marker_color=_SIGNAL_COLOURS[signal],
            hovertemplate="%{x:+.2f}",
        )
        for signal in parts
    ]
    names = display.of(people)
    figure = rows_chart(traces, names, "Added to the score", barmode="relative", height=150 + 28 * len(names))
    finding = f"No signal speaks for {names[0]}."
    if parts.iloc[0].max() > 0:
        finding = f"What counted most for {names[0]}: {labels[parts.iloc[0].idxmax()].lower()}."
    return View(finding, figure, reading="Bars to the right raise a person, and bars to the left lower them.")


def side_by_side(tops: dict[str, Array], display: Display, answered: Array) -> View:
    """`tops` has each method's best people, by the method's label."""
    columns = {}
    for label, top in tops.items():
        names = pd.Series(display.of(top), dtype="str")
        columns[label] = names.mask(np.isin(top, answered), names + " ✓")
    table = pd.DataFrame(columns)
    votes = pd.Series(np.concatenate(list(tops.values()))).value_counts()
    table.insert(0, "Rank", table.index + 1)
    if votes.empty or votes.iloc[0] == 1:
        return View("No two methods suggest the same person.", table=table)
    finding = (
        f"{votes.iloc[0]} of the {len(tops)} methods have {display.of(votes.index[:1])[0]} in their top {len(table)}."
    )
    return View(finding, table=table, reading="✓ marks those who did answer." if len(answered) else "")


def rank_changes(before: Array, after: Array, display: Display, shown: int = 10) -> View:
    """Both are long rankings, so that a move from far down can be told."""
    people = pd.Index(after[:shown]).append(pd.Index(before[:shown])).unique()
    was = pd.Series(np.arange(1, len(before) + 1), before).reindex(people)
    now = pd.Series(np.arange(1, len(after) + 1), after).reindex(people)
    # For someone beyond either list, this is the least that they can have moved.
    moves = was.fillna(len(before) + 1) - now.fillna(len(after) + 1)
    is_exact = was.notna() & now.notna()

    def places(ranks: pd.Series) -> list[str]:
        return [f"{rank:.0f}" if rank > 0 else f"below {len(before)}" for rank in ranks]

    def change(person: int) -> str:
        if not moves[person]:
            return ""
        return f"{'▲' if moves[person] > 0 else '▼'} {abs(moves[person]):.0f}{'' if is_exact[person] else '+'}"

    def told(person: int, verb: str) -> str:
        how_far = counted(abs(moves[person]), "place")
        return f"{display.of([person])[0]} {verb} {how_far if is_exact[person] else f'at least {how_far}'}"

    findings = []
    if moves.max() > 0:
        findings.append(told(moves.idxmax(), "rose"))
    if moves.min() < 0:
        findings.append(told(moves.idxmin(), "fell"))
    columns = {
        "Rank": places(now),
        "Person": display.of(people),
        "Was": places(was),
        "Change": list(map(change, people)),
    }
    unmoved = f"Nobody in the top {shown} has moved. Drag a slider to see who rises and who falls."
    return View(f"{listed(findings)}." if findings else unmoved, table=pd.DataFrame(columns))


def load(plan: Plan, display: Display) -> View:
    """How the inbox's suggestions fall on the busiest people, with and without the cap."""
    if plan.uncapped.empty:
        return View("There is nobody to suggest for these questions.")
    free = plan.uncapped.person.value_counts()
    capped = plan.chosen.person.value_counts()
    top = free.head(8)
    traces = [
        go.Bar(x=counts, orientation="h", name=name, marker_color=colour)
        for name, counts, colour in (
            ("With no cap", top, GREY),
            ("With the cap", capped.reindex(top.index, fill_value=0), COLOURS[0]),
        )
    ]
    finding = (
        f"The suggestions go to {counted(len(capped), 'person', 'people')}, "
        f"{plan.newcomers:,} of them with at most {COLD} answers so far"
    )
    if plan.chosen.equals(plan.uncapped) or set(plan.chosen.index) == set(plan.uncapped.index):
        finding += ". Nobody reaches the cap, so it costs nothing."
    else:
        finding += (
            f". The busiest gets {capped.max() if len(capped) else 0:,} instead of "
            f"{free.max():,}, and expected success goes from "
            f"{plan.success(plan.uncapped):.1%} to {plan.success(plan.chosen):.1%}."
        )
    reading = (
        "Expected success is the model's chance that an answer, if one comes, is from "
        "one of the three suggested people."
    )
    return View(
        finding,
        rows_chart(traces, display.of(top.index), "Questions suggested to the person", height=330),
        reading=reading,
    )


def assignments(plan: Plan, display: Display) -> pd.DataFrame:
    """`plan.table()`, disguised under pseudonyms."""
    table = plan.table()
    responders, names, reasons = (list(table.filter(regex=f"^{kind}_\\d")) for kind in ("responder", "name", "reasons"))
    table[reasons] = table[reasons].map(display.sentence, "ignore")
    return display.table(
        table,
        ["asker_id", "assigned_to", *responders],
        ["question_id", "url", "channel", "tags", "assigned_name", *names],
        ["text"],
    )
