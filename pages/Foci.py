import json

import streamlit as st

from seeklib.report.pins import Pin
from seeklib.report.subjects.questions import Circled
from seeklib.ui import evidence, links, pickers, reader, renaming, show
from seeklib.ui.frame import Visit, frame
from seeklib.views import exports

RANKERS = {"blend": "The best measured method, as on Route", "foci": "The paper's score, from these foci"}


def settings(visit: Visit) -> dict[str, str]:
    """The method that ranks the contacts, and the settings of the foci."""
    with st.expander("Settings: moving one refits the foci"):
        words, ties, count = st.columns(3, gap="large")
        with words:
            alpha = pickers.weight_slider(visit, "Weight of shared words (α)", "foci", "alpha", 1.0)
        with ties:
            beta = pickers.weight_slider(visit, "Weight of ties (β)", "foci", "beta", 1.0)
        k = count.select_slider(
            "Number of foci (k)",
            [0, *range(2, 13), 15, 20, 30, 50],
            format_func=lambda k: str(k or "auto"),
            **pickers.remembered(visit, "foci k", 0),
        )
        choice = pickers.remembered(visit, "contacts ranked by", "blend")
        method = st.radio("Rank the contacts by", list(RANKERS), format_func=RANKERS.get, horizontal=True, **choice)
    return {"method": method, "weights": json.dumps({"alpha": alpha, "beta": beta, "k": k or None})}


with frame(
    "Foci",
    "The people around an asker fall into foci: groups that share words and ties. See where a question belongs among "
    "them, and which of these contacts to ask.",
) as visit:
    circled = Circled(visit, visit.display, pickers.question(visit) | settings(visit))
    question = circled.question
    foci = circled.foci
    with st.spinner("Finding the foci…"):
        circle = circled.circle
    ego = circle.ego
    show.notes([*foci.remarks(question), *(circled.router.ranker.notes if circled.router.is_stand_in else [])])

    picture, beside = st.columns([7, 5], gap="medium")
    with picture:
        links.pinned(visit, circled, "circle", on_click=lambda: evidence.open_clicked(visit, "circle"))

        def gexf() -> bytes:
            return exports.to_gexf(circle.nodes(foci.score(question, ego.members)), ego.network.T.tocsr())

        st.download_button(
            "Network for Gephi", gexf, "foci.gexf", on_click="ignore", type="tertiary", icon=":material/download:"
        )
    with beside:
        links.pinned(visit, circled, "contacts")
        chosen = pickers.one_person(visit, "A closer look at", list(dict.fromkeys([*circled.people, *ego.members])))
        pin = Pin.of(circled, "memberships", person=visit.history.people.ids[chosen])
        show.view(circle.memberships(chosen), "memberships", pin=pin)
    behind, typical = show.tabs("The posts behind this person", "Each focus: its name and a typical post")
    if behind.open:
        with behind:
            evidence.responder_posts(visit, circled.router, question, chosen)
    if typical.open:
        with typical:
            for focus in (focus for focus in circle.drawn if circle.named.row[focus] >= 0):
                show.finding(circle.names[focus])
                if circle.marks[focus]:
                    renaming.box(visit, circled.kind, circle.marks[focus], circle.names[focus])
                reader.one(visit, circle.named.row[focus])
