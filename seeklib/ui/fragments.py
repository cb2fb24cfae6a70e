"""A part of a page that reruns without the frame around it."""

from collections.abc import Callable

import streamlit as st

from seeklib.report.pinboard import Pinboard
from seeklib.ui import address, jobs, show
from seeklib.ui.frame import Visit


def rerun_alone(visit: Visit, draw: Callable[[Visit], None]) -> None:
    """`draw(visit)`, whose widgets then redraw only it. They must decide nothing that changes the `visit`."""
    page = st.session_state["page in view"]
    is_alone = False

    @st.fragment
    def part() -> None:
        # Only the frame follows a link, and replaces a stand-in by the learnt model.
        if is_alone and "leaving for" in st.session_state:
            st.rerun()
        waited_for = set(visit.unlearnt)
        jobs.show_progress_in(st.empty())
        show.pin_to(Pinboard(visit))
        with address.kept_in_step(page, visit.memory, show.is_hidden()), show.explaining():
            draw(visit)
        if is_alone and set(visit.unlearnt) != waited_for:
            st.rerun()

    part()
    is_alone = True
