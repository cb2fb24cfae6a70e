import numpy as np
import pandas as pd
import streamlit as st

from seeklib.base.phrases import duration, listed
from seeklib.routing import METHODS
from seeklib.ui import evidence, pickers, show
from seeklib.ui.frame import Visit, frame
from seeklib.ui.navigation import go_to, link
from seeklib.ui.pickers import Asked
from seeklib.views import routing

TUNABLE = {
    "timely": (
        "Weight of quick answers to similar questions (α)",
        "Weight of the person's own words (β)",
        "re-weight the fitted model; nothing is refitted",
    ),
    "foci": ("Weight of shared words (α)", "Weight of ties (β)", "refit the foci of the asker's circle"),
}


def ranking(visit: Visit, asked: Asked) -> None:
    router, question, display, history = visit.router(until=asked.until), asked.question, visit.display, visit.history
    people, scores = router.top(question, 10, visit.excluded)
    ranked = router.describe(question, people, scores)
    answered = None if asked.row is None else list(history.people.ids.array[asked.responders])
    show.notes(router.notes(question))
    show.text(routing.wait_sentence(router.wait(question)))
    show.view(routing.ranking(ranked, display, answered), "ranking")
    if asked.row is not None:
        waited = duration(history.answers.wait.iloc[history.responders(asked.row)[0]] / 60)
        show.text(
            f"In fact {listed(display.of(asked.responders[:6]))} answered, the first after "
            f"{waited}. The model had not seen this question."
        )
    if len(people):
        show.view(routing.contributions(router, question, people, display), "signals")
        evidence.posts_of_one(visit, router, question, people)


def side_by_side(visit: Visit, asked: Asked) -> None:
    default = ["blend", "timely", "foci", "experts", "last-active"]
    methods = st.multiselect(
        "Methods",
        list(METHODS),
        format_func=lambda name: METHODS[name].label,
        max_selections=6,
        **pickers.remembered(visit, "methods", default),
    )
    routers = [visit.router(method, asked.until) for method in methods]
    if routers:
        tops = {router.ranker.label: router.top(asked.question, 10, visit.excluded)[0] for router in routers}
        show.view(routing.side_by_side(tops, visit.display, asked.responders), "methods")
        show.notes(
            f"{router.ranker.label}: {remark}" for router in routers for remark in router.ranker.remarks(asked.question)
        )
        evidence.posts_of_one(visit, routers[0], asked.question, pd.unique(np.concatenate(list(tops.values()))))
    link("Evaluate", "Which method is best on this data?")


def tuning(visit: Visit, asked: Asked) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        method = st.radio("Method", list(TUNABLE), format_func=lambda name: METHODS[name].label, horizontal=True)
        *labels, effect = TUNABLE[method]
        weights = {
            name: pickers.weight_slider(visit, label, method, name, 1.0)
            for name, label in zip(("alpha", "beta"), labels, strict=True)
        }
        show.aside(f"These sliders {effect}.")
        if st.button("Test these weights on past questions", icon=":material/fact_check:"):
            visit.memory[f"{method} trial"] = weights
            visit.memory["task"] = method
            go_to("Evaluate")
    with right:
        router = visit.router(method, asked.until)
        tuned = router.reweighted(**weights)
        before, after = (version.top(asked.question, 100, visit.excluded)[0] for version in (router, tuned))
        show.view(routing.rank_changes(before, after, visit.display), "changes")
    if method == "timely" and len(after):
        show.view(
            routing.contributions(tuned, asked.question, after[:10], visit.display),
            "tuned signals",
        )
    if (behind := st.expander("The posts behind these people", key="tuned posts", on_change="rerun")).open:
        with behind:
            evidence.posts_of_one(visit, tuned, asked.question, after[:10])


with frame(
    "Route a question", "Type a question, or pick a past one, to see who is likeliest to answer it, why, and how soon."
) as visit:
    asked = pickers.question(visit)
    for tab, draw in zip(
        show.tabs("Whom to ask", "Methods side by side", "Tune α and β"), (ranking, side_by_side, tuning), strict=True
    ):
        if tab.open:
            with tab, show.explaining():
                draw(visit, asked)
