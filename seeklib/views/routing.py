"""Suggested responders, and why."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.phrases import counted, duration, listed, percent
from seeklib.community.inbox import Plan
from seeklib.history.history import Question
from seeklib.numerics.arrays import Array
from seeklib.routing.reasons import SIGNAL_LABELS
from seeklib.routing.router import Router
from seeklib.views import COLOURS, GREY, View, rows_chart
from seeklib.views.display import Display

_SIGNAL_COLOURS = dict(zip(SIGNAL_LABELS, (*COLOURS, GREY) * 2, strict=False))


def wait_sentence(wait: dict[str, float]) -> str:
    if np.isnan(wait["wait_minutes"]):
        return "There are no earlier answers to estimate the wait from."
    sentence = (
        f"If an answer comes, expect it after about {duration(wait['wait_minutes'])} "
        f"(8 times in 10, between {duration(wait['wait_low'])} and {duration(wait['wait_high'])})."
    )
    return (
        sentence
        if np.isnan(wait["p_answer_24h"])
        else f"{sentence} The chance of one within a day is {percent(wait['p_answer_24h'])}."
    )


def ranking(ranked: pd.DataFrame, display: Display, answered: list[str] | None = None) -> View:
    """`ranked` comes from `blend`. For a past question, `answered` has the ids of those who did answer."""
    if ranked.empty:
        return View("There is nobody to suggest: no one else had posted yet.")
    names = display.names(ranked.person_id)
    columns = {
        "Rank": ranked["rank"],
        "Person": names,
        "Match": ranked.score.map(percent),
        "Usually replies in": [duration(minutes) if minutes >= 0 else "" for minutes in ranked.usual_reply_minutes],
        "Why": ranked.reasons.map(display.sentence),
    }
    if answered is not None:
        columns["Did answer"] = np.where(ranked.person_id.isin(answered), "✓ yes", "")
    finding = f"Ask {names[0]} first" + (f", then {listed(names[1:3])}." if len(names) > 1 else ".")
    reading = "Match is a person's share of the chance of answering, among the likely candidates."
    return View(finding, table=pd.DataFrame(columns), reading=reading)


def contributions(router: Router, question: Question, people: Array, display: Display) -> View:
    parts = pd.DataFrame(router.ranker.parts(question, people))
    parts = parts.loc[:, parts.abs().max() > 1e-3]
    if parts.empty:
        return View("No signal sets these people apart.")
    traces = [
        go.Bar(
            x=parts[signal],
            orientation="h",
            name=SIGNAL_LABELS[signal],
            marker_color=_SIGNAL_COLOURS[signal],
            hovertemplate="%{x:+.2f}",
        )
        for signal in parts
    ]
    names = display.of(people)
    figure = rows_chart(traces, names, "Added to the score", barmode="relative", height=150 + 28 * len(names))
    finding = f"What counted most for {names[0]}: {SIGNAL_LABELS[parts.iloc[0].idxmax()].lower()}."
    return View(finding, figure, reading="Bars to the right raise a person, and bars to the left lower them.")


def side_by_side(tops: dict[str, Array], display: Display, answered: Array) -> View:
    """`tops` has each method's best people, by the method's label."""
    columns = {
        label: pd.Series(
            [name + " ✓" * (person in answered) for name, person in zip(display.of(top), top, strict=True)], dtype="str"
        )
        for label, top in tops.items()
    }
    table, votes = pd.DataFrame(columns), pd.Series(np.concatenate(list(tops.values()))).value_counts()
    table.insert(0, "Rank", table.index + 1)
    if votes.empty or votes.iloc[0] == 1:
        return View("No two methods suggest the same person.", table=table)
    finding = (
        f"{votes.iloc[0]} of the {len(tops)} methods have {display.of(votes.index[:1])[0]} in their top {len(table)}."
    )
    return View(finding, table=table, reading="✓ marks those who did answer." if len(answered) else "")


def rank_changes(before: Array, after: Array, display: Display, shown: int = 10) -> View:
    """Both are long rankings, so that a move from far down can be told."""
    was, now = (pd.Series(np.arange(1, len(people) + 1), people) for people in (before, after))
    people = pd.Index(after[:shown]).append(pd.Index(before[:shown])).unique()
    was, now, beyond = was.reindex(people), now.reindex(people), len(before) + 1
    moves = was.fillna(beyond) - now.fillna(beyond)

    def places(ranks: pd.Series) -> list[str]:
        return [f"{rank:.0f}" if rank > 0 else f"below {beyond - 1}" for rank in ranks]

    change = [f"▲ {move:.0f}" if move > 0 else f"▼ {-move:.0f}" if move else "" for move in moves]
    table = pd.DataFrame({"Rank": places(now), "Person": display.of(people), "Was": places(was), "Change": change})
    told = (
        [
            f"{display.of([person])[0]} {verb} {counted(abs(moves[person]), 'place')}"
            for person, verb, moved in (
                (moves.idxmax(), "rose", moves.max() > 0),
                (moves.idxmin(), "fell", moves.min() < 0),
            )
            if moved
        ]
        if len(moves)
        else []
    )
    return View(
        f"{listed(told)}." if told else "Nobody has moved. Drag a slider to see who rises and who falls.", table=table
    )


def load(plan: Plan, display: Display) -> View:
    if plan.uncapped.empty:
        return View("There is nobody to suggest for these questions.")
    free, capped = plan.uncapped.person.value_counts(), plan.chosen.person.value_counts()
    top = free.head(8)
    traces = [
        go.Bar(x=counts, orientation="h", name=name, marker_color=colour)
        for name, counts, colour in (
            ("With no cap", top, GREY),
            ("With the cap", capped.reindex(top.index, fill_value=0), COLOURS[0]),
        )
    ]
    finding = (
        f"The suggestions go to {counted(len(capped), 'person', 'people')}, {plan.newcomers:,} of them new to answering"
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
