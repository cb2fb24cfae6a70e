"""The choice between matching questions by words and by meaning."""

import streamlit as st

from seeklib.analysis import MEANING
from seeklib.text.meaning import DEFAULT_MODEL, SentenceModel, download_size, is_here
from seeklib.ui import show
from seeklib.ui.frame import Visit


def meaning_switch(visit: Visit) -> None:
    """Nothing is fetched before its button, which states the size, is pressed."""
    if visit.meaning:
        show.aside("Questions are matched by meaning" + ("." if show.is_hidden() else f", with {visit.meaning}."))
        st.button("Match by words alone", on_click=visit.decisions.set_setting, args=(MEANING, None))
        return
    show.aside(
        "Earlier questions are now found by their words. A sentence model also finds those that are worded "
        "differently. It is fetched from Hugging Face once, and no post leaves this computer."
    )
    place = st.container()
    name = st.text_input(
        "Another model, such as a multilingual one",
        placeholder="A folder, or a name on Hugging Face",
        help=f"The default, {DEFAULT_MODEL}, knows English. For a name, Hugging Face is asked the size.",
        key=visit.search_key("model"),
    )
    name = name.strip() or DEFAULT_MODEL
    with place, show.explaining():
        size = "" if is_here(name) else f" (downloads {visit.computed(download_size, name) / 1e6:,.0f} MB)"
        if st.button(f"Match by meaning{size}", type="primary"):
            with st.spinner("Getting the model ready…"):
                model = SentenceModel(name, fetch=True).checked()
            visit.decisions.set_setting(MEANING, model.name)
            st.rerun()
