from typing import cast

import pandas as pd
import streamlit as st

from seeklib.base.errors import SeeklibError
from seeklib.routing.foci.model import Foci
from seeklib.ui import evidence, pickers, show
from seeklib.ui.frame import frame
from seeklib.views import exports
from seeklib.views.foci import Circle

with frame(
    "Foci",
    "The asker's contacts fall into foci: groups that share words and ties. The best person to "
    "ask shares the focus that the question is about.",
) as visit:
    asked, ids = pickers.question(visit), visit.history.people.ids
    question, steady = asked.question, visit.router("foci", asked.until)
    with st.expander("Settings: moving one refits the foci, and the dots stay where they are"):
        words, ties, count = st.columns(3, gap="large")
        with words:
            alpha = pickers.weight_slider(visit, "Weight of shared words (α)", "foci", "alpha", 1.0)
        with ties:
            beta = pickers.weight_slider(visit, "Weight of ties (β)", "foci", "beta", 1.0)
        options = [0, *range(2, 13), 15, 20, 30, 50]
        k = count.select_slider(
            "Number of foci (k)",
            options,
            format_func=lambda k: str(k or "auto"),
            **pickers.remembered(visit, "foci k", 0),
        )
    router = steady.reweighted(alpha=alpha, beta=beta, k=k or None)
    ranker = cast(Foci, router.ranker)
    with st.spinner("Finding the foci…"):
        if len(ranker.egos.of(question).members) < 2:
            raise SeeklibError(
                "There is nobody around this asker yet. Replies, mentions, reposts or a "
                "ties table would give them a circle."
            )
        circle = Circle(ranker, cast(Foci, steady.ranker), question, visit.display)
        people, scores = router.top(question, 8, visit.excluded)
    show.notes(ranker.remarks(question))
    members = list(ids.array[circle.ego.members])
    inside = people[pd.Index(people).isin(circle.ego.members)]
    suggested = list(ids.array[inside])
    left, right = st.columns([7, 4], gap="medium")
    with right:
        show.finding("Contacts to ask")
        columns = {
            "Rank": range(1, len(inside) + 1),
            "Person": visit.display.of(inside),
            "Overlap": scores[: len(inside)],
            "Through the focus": [circle.link_to_question(person) for person in inside],
        }
        show.table(
            pd.DataFrame(columns), "contacts", "Overlap is 1 for someone with just the asker's foci in this subject."
        )
        chosen_id = pickers.one_of(visit, "A closer look at", list(dict.fromkeys([*suggested, *members])))
        chosen = circle.ego.members[members.index(chosen_id)]
        show.view(circle.memberships(chosen), "memberships")
    with left:
        memory = visit.memory

        def choose() -> None:
            if (person := show.clicked("circle")) is not None:
                memory["person"] = ids[person]

        show.view(circle.view(inside, chosen), "circle", on_click=choose)

        def gexf() -> bytes:
            nodes = circle.nodes(ranker.score(question, circle.ego.members))
            return exports.to_gexf(nodes, circle.ego.network.T.tocsr())

        st.download_button(
            "Network for Gephi", gexf, "foci.gexf", on_click="ignore", type="tertiary", icon=":material/download:"
        )
    show.finding(f"Posts by {visit.display.of([chosen])[0]}")
    evidence.responder_posts(visit, router, question, chosen)
