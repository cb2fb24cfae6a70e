import json

import numpy as np
import pandas as pd
import streamlit as st

from seeklib.report.pins import Pin
from seeklib.report.subjects.questions import Routed
from seeklib.routing import METHODS
from seeklib.ui import evidence, fragments, links, pickers, show
from seeklib.ui.frame import Visit, frame
from seeklib.ui.navigation import go_to, link

POSTS = "The posts behind each person"
WEIGHTS = {
    "blend": ("Weight of subject match (α)", "Weight of ties to the asker (β)"),
    "timely": ("Weight of quick answers to similar questions (α)", "Weight of the person's own words (β)"),
    "foci": ("Weight of shared words (α)", "Weight of ties (β)"),
}
ABOUT = {
    "blend": "Blend is seeklib's own method. At 1, a weight is as the method set it.",
    "timely": "A published method, which looks for who will answer soon.",
    "foci": "A published method, which looks among the asker's contacts. The sliders refit their foci.",
}


def controls(visit: Visit) -> dict[str, str]:
    """The chosen method and the sliders' weights."""
    choice = pickers.remembered(visit, "method", "blend")
    method = st.radio("Method", list(WEIGHTS), format_func=lambda name: METHODS[name].label, **choice)
    weights = {
        name: pickers.weight_slider(visit, label, method, name, 1.0)
        for name, label in zip(("alpha", "beta"), WEIGHTS[method], strict=True)
    }
    show.aside(ABOUT[method])
    if st.button("Test on past questions", icon=":material/fact_check:", wrap=True):
        visit.memory.update({f"{method} trial": weights, "task": "routing" if method == "blend" else method})
        go_to("Evaluate")
    return {"method": method, "weights": json.dumps(weights)}


def whom_to_ask(visit: Visit, asked: dict[str, str]) -> None:
    picture, beside = st.columns([3, 1], gap="medium")
    with beside:
        routed = Routed(visit, visit.display, asked | controls(visit))
        if routed.is_reweighted:
            links.pinned(visit, routed, "rank changes")
    with picture:
        show.notes(routed.router.notes(routed.question))
        if not len(routed.top[0]):
            show.finding(routed.ranking.finding)
            return
        links.pinned(visit, routed, "map", on_click=lambda: open_clicked(visit))
        if (posts := pickers.expander(visit, POSTS)).open:
            with posts:
                posts_of_one(visit, routed)
    links.pinned(visit, routed, "wait")
    with show.pinnable(Pin.of(routed, "ranking")):
        show.text("Whom to ask, and why:")
    links.table_with_downloads(visit, routed.ranking, "ranking")
    if (charts := pickers.expander(visit, "What each signal added, and when these people are around")).open:
        with charts:
            links.pinned_side_by_side(visit, routed, "signals", "hours")
    if routed.row is not None:
        links.pinned(visit, routed, "who answered")
    if routed.answered_before.table is not None:
        links.pinned_finding(routed, "answered before")
        links.table(visit, routed.answered_before)


def open_clicked(visit: Visit) -> None:
    if evidence.open_clicked(visit, "map"):
        visit.memory[POSTS] = True


def posts_of_one(visit: Visit, routed: Routed) -> None:
    clicked = visit.history.people.numbers(pd.Series([visit.memory.get("person")], dtype="str"))
    person = pickers.one_person(visit, "Person", pd.unique(np.append(routed.people, clicked[clicked >= 0])))
    evidence.responder_posts(visit, routed.router, routed.question, person)


def side_by_side(visit: Visit, asked: dict[str, str]) -> None:
    methods = st.multiselect(
        "Methods",
        list(METHODS),
        format_func=lambda name: METHODS[name].label,
        max_selections=6,
        **pickers.remembered(visit, "methods", ["blend", "timely", "foci", "experts", "last-active"]),
    )
    if methods:
        routed = Routed(visit, visit.display, asked | {"methods": json.dumps(methods)})
        links.pinned(visit, routed, "methods")
        rankers = [router.ranker for router in routed.routers]
        show.notes(f"{ranker.label}: {remark}" for ranker in rankers for remark in ranker.remarks(routed.question))
    link("Evaluate", "Which method is best on this data?")


def route(visit: Visit) -> None:
    asked = pickers.question(visit)
    for tab, draw in zip(show.tabs("Whom to ask", "Methods side by side"), (whom_to_ask, side_by_side), strict=True):
        if tab.open:
            with tab, show.explaining():
                draw(visit, asked)


with frame(
    "Route a question", "Type a question, or pick a past one, to see who is likeliest to answer it, why, and how soon."
) as visit:
    fragments.rerun_alone(visit, route)
