import streamlit as st

from seeklib import report
from seeklib.ui import show
from seeklib.ui.frame import frame

with frame("Report", "One file to send on. It opens offline in any browser, and prints to PDF from there.") as visit:
    sections = st.pills(
        "Sections; those that the data cannot fill are left out",
        list(report.SECTIONS),
        selection_mode="multi",
        default=list(report.SECTIONS),
    )
    real_names = st.toggle("Real names, quotations and links")
    if real_names:
        st.warning(
            "This version names people and quotes them. Send it only to those who may see that.",
            icon=":material/visibility:",
        )
    visit.cancellable = True
    page = visit.report(real_names, tuple(title for title in report.SECTIONS if title in sections))
    with st.container(horizontal=True):
        st.download_button(
            "Download the report",
            page,
            "report.html",
            "text/html",
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
        if not real_names:
            show.downloads(visit.display_for(pseudonyms=True).key, "key", prominent=True)
    if not real_names:
        show.aside("The key says who is behind each pseudonym. Keep it to yourself.")
    st.iframe(page, height=900)
