import streamlit as st

from seeklib.base.phrases import day
from seeklib.report.pinboard import Pinboard
from seeklib.ui import composing, show
from seeklib.ui.frame import Visit, frame

NOTHING_PINNED = (
    "Nothing is pinned yet, so this is the report that fits the data. To make your own, begin from a start above, or "
    "press Pin beside a finding on any page."
)


def key_to_the_pseudonyms(visit: Visit) -> None:
    with st.popover("Key to the pseudonyms", type="tertiary"):
        show.text("The key says who is behind each pseudonym. Keep it to yourself.")
        show.downloads(visit.display_for(pseudonyms=True).key, "key", prominent=True)


with frame("Report", "Your pins, in your order and words: one file that opens offline, presents and prints.") as visit:
    visit.cancellable = True
    board = Pinboard(visit)
    editor, preview = st.columns([2, 3], gap="medium")
    with preview:
        bar = st.container(horizontal=True, vertical_alignment="center")
        # With the sidebar's Pseudonyms on, an audience may be watching.
        real_names = not show.is_hidden() and bar.toggle(
            "Real names, quotations and links", key=visit.key("real names"), persist_state="session"
        )
        if real_names:
            st.warning(
                "This version names people and quotes them. Send it only to those who may see that.",
                icon=":material/visibility:",
            )
    with editor:
        composing.controls(visit, board)
        if board.pins:
            composing.cards(visit, board, visit.display_for(pseudonyms=not real_names))
        else:
            show.text(NOTHING_PINNED)
    with preview:
        page = visit.report(real_names, board)
        with bar:
            st.download_button(
                "Download the report",
                page,
                "report.html",
                "text/html",
                type="primary",
                icon=":material/download:",
                on_click="ignore",
            )
            if not (real_names or show.is_hidden()):
                key_to_the_pseudonyms(visit)
        show.aside(f"The figures follow the data, which ends on {day(visit.corpus.now)}.")
        st.iframe(page, height=860)
