"""Renaming anything that the product has named: a campaign, a camp, a group, a topic or a focus."""

from collections.abc import Sequence

import streamlit as st

from seeklib.ui.frame import Visit
from seeklib.workspace import names


def box(visit: Visit, kind: str, marks: Sequence[str], name: str) -> None:
    """A box that shows `name`, and stores a new one for the thing of this `kind` with these `marks`.

    `naming.given_names(marks of each thing, names.given(visit.decisions, kind))` gives the stored names back.
    """
    if visit.display.hidden:  # the name may hold a real one
        return
    key = visit.key(f"name of {kind} {hash(tuple(marks))}")
    st.session_state[key] = name
    st.text_input(
        "Name",
        key=key,
        help="Kept with the community, also after a new export. Clear it to bring back the name that was found.",
        on_change=lambda: names.give(visit.decisions, kind, marks, st.session_state[key]),
        width=340,
    )
