"""Suggested responders, and why."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.durations import span
from seeklib.base.phrases import counted, day, listed, percent
from seeklib.history.history import Question
from seeklib.numerics.arrays import DAY, MINUTE, Array
from seeklib.routing.reasons import SIGNAL_LABELS, Evidence, Reason
from seeklib.routing.router import Router
from seeklib.routing.wait import Wait
from seeklib.views import COLOURS, GREY, View, rows_chart
from seeklib.views.display import Display
from seeklib.views.traced import Target, Traced, these

POSTS_LINKED = 100
"""Of the posts behind a reason or a count: the most that an address holds."""
_FEWEST_FOR_A_MEDIAN = 3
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


def _targets(display: Display, people: Array) -> list[Target]:
    return list(display.history.people.ids.array[people])


def _reasons(given: list[list[Reason]], place: int, display: Display) -> tuple[list[str], list[Target]]:
    """Each person's reason in this place, if they have one, and the posts behind it."""
    reasons = [own[place] if place < len(own) else Reason("" if place else "Little to go on") for own in given]
    return [display.sentence(reason.sentence) for reason in reasons], [
        these(display.corpus, reason.posts[:POSTS_LINKED]) for reason in reasons
    ]


def whom_to_ask(evidence: Evidence, people: Array, display: Display) -> str:
    """The finding for `people`, who come from `router.top`."""
    if not len(people):
        return "There is nobody to suggest: no one else had posted yet."
    names = display.of(people[:3])
    if not any(map(evidence.knows_subject, people)):
        return (
            "Nothing that these people have answered or written is close to this question. "
            f"By activity, ties to the asker and any single words in common, try {listed(names)}."
        )
    return f"Ask {names[0]} first, then {listed(names[1:])}." if len(names) > 1 else f"Ask {names[0]} first."


def ranking(
    router: Router, question: Question, people: Array, scores: Array, display: Display, row: int | None = None
) -> Traced:
    """`people` and their `scores` come from `router.top`. `row` is the question's, if it is a past one."""
    history = display.history
    evidence = Evidence(history, question, router.ranker.until)
    finding = whom_to_ask(evidence, people, display)
    if not len(people):
        return Traced(finding)
    names = display.of(people)
    has_record = history.answered.count(people, question.at) >= _FEWEST_FOR_A_MEDIAN
    waits = np.where(has_record, list(map(evidence.usual_reply_minutes, people)), np.nan)
    columns: dict[str, Any] = {"Rank": range(1, len(people) + 1), "Person": names}
    reading = "A name leads to the person, and a reason to its posts."
    if router.method == "blend":
        columns["Match"] = list(map(percent, scores))
        reading += " Match is a person's share of the chance of answering, among the likely candidates."
    else:
        columns["Score"] = list(map("{:.2f}".format, scores))
    columns["Median reply time"] = [span(wait, history.resolution) if wait >= 0 else "" for wait in waits]
    links = {"Person": _targets(display, people)}
    given = router.reasons(evidence, people)
    for place, title in enumerate(("Why", "Also", "And")):
        columns[title], links[title] = _reasons(given, place, display)
    if row is None:
        reading += f" It is as of {day(history.corpus.now)}, where the data ends."
    return Traced(finding, table=pd.DataFrame(columns), reading=reading, links=links)


def contacts(router: Router, question: Question, people: Array, foci: list[str], display: Display) -> Traced:
    """The best `people` in the asker's circle, with the focus that each is drawn in."""
    if not len(people):
        return Traced("Nobody in this circle can be suggested.")
    given = router.reasons(Evidence(display.history, question, router.ranker.until), people)
    reasons, posts = _reasons(given, 0, display)
    names = display.of(people)
    table = pd.DataFrame({"Rank": range(1, len(people) + 1), "Person": names, "Focus": foci, "Why": reasons})
    links = {"Person": _targets(display, people), "Why": posts}
    return Traced(f"Of these contacts, {names[0]} is the likeliest to answer.", table=table, links=links)


def who_answered(row: int, ranking: Array, display: Display) -> Traced:
    """Those who did answer the question in `row`, when, and where they stood in `ranking`."""
    history = display.history
    answers = history.answers.iloc[history.responders(row)]
    people = answers.person.to_numpy()
    places = pd.Index(ranking).get_indexer(people) + 1
    columns = {
        "Person": display.of(people),
        "Answered after": [span(wait / MINUTE, history.resolution) for wait in answers.wait],
        "Suggested as number": [str(place or f"not among the first {len(ranking)}") for place in places],
    }
    finding = f"In fact {columns['Person'][0]} answered first, after {columns['Answered after'][0]}."
    links: dict[str, list[Target]] = {
        "Person": _targets(display, people),
        "Answered after": [these(display.corpus, [post]) for post in answers.post],
    }
    return Traced(finding, table=pd.DataFrame(columns), reading="The model had not seen this question.", links=links)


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
    figure = rows_chart(
        traces, names, "← counts against · counts for →", barmode="relative", height=150 + 28 * len(names)
    )
    finding = f"No signal speaks for {names[0]}."
    if parts.iloc[0].max() > 0:
        finding = f"What counted most for {names[0]}: {labels[parts.iloc[0].idxmax()].lower()}."
    return View(finding, figure)


def side_by_side(tops: dict[str, Array], display: Display, answered: Array) -> Traced:
    """`tops` has each method's best people, by the method's label."""
    columns = {}
    for label, top in tops.items():
        names = pd.Series(display.of(top), dtype="str")
        columns[label] = names.mask(np.isin(top, answered), names + " ✓")
    table = pd.DataFrame(columns).fillna("")
    links = {label: _targets(display, top) for label, top in tops.items()}
    votes = pd.Series(np.concatenate(list(tops.values()))).value_counts()
    table.insert(0, "Rank", table.index + 1)
    if votes.empty or votes.iloc[0] == 1:
        return Traced("No two methods suggest the same person.", table=table, links=links)
    agreeing = "All the" if votes.iloc[0] == len(tops) else f"{votes.iloc[0]} of the {len(tops)}"
    finding = f"{agreeing} methods have {display.of(votes.index[:1])[0]} in their top {len(table)}."
    return Traced(finding, table=table, reading="✓ marks those who did answer." if len(answered) else "", links=links)


def rank_changes(before: Array, after: Array, display: Display, shown: int = 10) -> str:
    """Who rose and who fell most. Both are long rankings, so that a move from far down can be told."""
    people = pd.Index(after[:shown]).append(pd.Index(before[:shown])).unique()
    was = pd.Series(np.arange(1, len(before) + 1), before).reindex(people)
    now = pd.Series(np.arange(1, len(after) + 1), after).reindex(people)
    # For someone beyond either list, this is the least that they can have moved.
    moves = was.fillna(len(before) + 1) - now.fillna(len(after) + 1)
    is_exact = was.notna() & now.notna()

    def told(person: int, verb: str) -> str:
        how_far = counted(abs(moves[person]), "place")
        return f"{display.of([person])[0]} {verb} {how_far if is_exact[person] else f'at least {how_far}'}"

    findings = []
    if moves.max() > 0:
        findings.append(told(moves.idxmax(), "rose"))
    if moves.min() < 0:
        findings.append(told(moves.idxmin(), "fell"))
    return f"With these weights, {listed(findings) if findings else f'nobody in the top {shown} has moved'}."
