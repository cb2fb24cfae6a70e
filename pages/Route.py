import numpy as np
import pandas as pd
import streamlit as st

from seeklib.routing import METHODS
from seeklib.routing.reasons import Evidence
from seeklib.routing.router import Router
from seeklib.ui import evidence, links, pickers, show, similar
from seeklib.ui.frame import Visit, frame
from seeklib.ui.navigation import go_to, link
from seeklib.ui.pickers import Asked
from seeklib.views import routing, routing_map

ON_THE_MAP = 5
WEIGHTS = {
    "blend": ("Weight of subject match (α)", "Weight of ties to the asker (β)"),
    "timely": ("Weight of quick answers to similar questions (α)", "Weight of the person's own words (β)"),
    "foci": ("Weight of shared words (α)", "Weight of ties (β)"),
}
ABOUT = {
    "blend": "Blend is seeklib's own method, learnt from who answered here before. 1 means as learnt.",
    "timely": "A published method, which looks for who will answer soon.",
    "foci": "A published method, which looks among the asker's contacts. The sliders refit their foci.",
}


def controls(visit: Visit, asked: Asked) -> tuple[Router, Router]:
    """The chosen method as it is, and with the sliders' weights."""
    choice = pickers.remembered(visit, "method", "blend")
    method = st.radio("Method", list(WEIGHTS), format_func=lambda name: METHODS[name].label, **choice)
    weights = {
        name: pickers.weight_slider(visit, label, method, name, 1.0)
        for name, label in zip(("alpha", "beta"), WEIGHTS[method], strict=True)
    }
    show.aside(ABOUT[method])
    if st.button("Test on past questions", icon=":material/fact_check:"):
        visit.memory.update({f"{method} trial": weights, "task": "routing" if method == "blend" else method})
        go_to("Evaluate")
    router = visit.router(method, asked.until)
    return router, router.reweighted(**weights)


def whom_to_ask(visit: Visit, asked: Asked) -> None:
    question = asked.question
    display = visit.display
    picture, beside = st.columns([3, 1], gap="medium")
    with beside:
        untouched, router = controls(visit, asked)
        ranking, scores = router.top(question, 100, visit.excluded)
        if router.ranker.settings != untouched.ranker.settings:
            show.finding(routing.rank_changes(untouched.top(question, 100, visit.excluded)[0], ranking, display))
    people = ranking[:10]
    suggestions = routing.ranking(router, question, people, scores[:10], display, asked.row)
    with picture:
        show.notes(router.notes(question))
        if not len(people):
            show.finding(suggestions.finding)
            return
        facts = Evidence(visit.history, question, router.ranker.until)
        drawn = routing_map.routing_map(display, facts, people[:ON_THE_MAP], asked.responders, suggestions.finding)
        show.view(drawn, "map", on_click=lambda: evidence.open_clicked(visit, "map"))
    show.finding(routing.wait_sentence(router.wait(question)))
    links.table_with_downloads(visit, suggestions, "ranking")
    if asked.row is not None:
        links.view(visit, routing.who_answered(asked.row, ranking, display), "who answered")
    if asked.row is None:
        similar.answered_before(visit, text=question.text)
    else:
        similar.answered_before(visit, post_id=visit.corpus.posts.post_id.iloc[asked.row])
    show.side_by_side(
        hours=lambda: routing_map.hours(display, question, people),
        signals=lambda: routing.contributions(router, question, people, display),
    )
    clicked = visit.history.people.numbers(pd.Series([visit.memory.get("person")], dtype="str"))
    evidence.posts_of_one(visit, router, question, pd.unique(np.append(people, clicked[clicked >= 0])))


def side_by_side(visit: Visit, asked: Asked) -> None:
    methods = st.multiselect(
        "Methods",
        list(METHODS),
        format_func=lambda name: METHODS[name].label,
        max_selections=6,
        **pickers.remembered(visit, "methods", ["blend", "timely", "foci", "experts", "last-active"]),
    )
    routers = [visit.router(method, asked.until) for method in methods]
    if routers:
        tops = {router.ranker.label: router.top(asked.question, 10, visit.excluded)[0] for router in routers}
        links.view(visit, routing.side_by_side(tops, visit.display, asked.responders), "methods")
        show.notes(
            f"{router.ranker.label}: {remark}" for router in routers for remark in router.ranker.remarks(asked.question)
        )
    link("Evaluate", "Which method is best on this data?")


with frame(
    "Route a question", "Type a question, or pick a past one, to see who is likeliest to answer it, why, and how soon."
) as visit:
    asked = pickers.question(visit)
    for tab, draw in zip(show.tabs("Whom to ask", "Methods side by side"), (whom_to_ask, side_by_side), strict=True):
        if tab.open:
            with tab, show.explaining():
                draw(visit, asked)
