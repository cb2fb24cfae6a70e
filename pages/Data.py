import streamlit as st

from seeklib.ui import show, stored, uploads
from seeklib.ui.frame import frame
from seeklib.views import data

PURPOSE = (
    "Load a CSV, Excel, Parquet or JSON table, a mailing list's archive, or an export of Stack Exchange, X, Reddit, "
    "Bluesky, Mastodon, Slack, Discord, Telegram or Discourse. It stays on this computer."
)

with frame("Data", PURPOSE) as visit:
    left, right = st.columns([3, 2], gap="large")
    with left:
        uploads.uploader("Drop a table, an export or an archive; files dropped together load as one")
    with right:
        uploads.path_box()
    uploads.under_way(visit)
    read, add, kept = show.tabs("What was read", "Add labels, people or ties", "Stored communities")
    if read.open:
        with read:
            show.view(data.counts(visit.corpus), "counts")
            show.view(data.notes(visit.corpus, show.is_hidden()), "notes")
            stored.column_corrections(visit)
    if add.open:
        with add:
            titles = uploads.SIDE_TABLES
            table = st.radio(
                "The file holds",
                list(titles),
                format_func=titles.__getitem__,
                horizontal=True,
                key="side table",
                persist_state="session",
            )
            uploads.uploader("People may be given by id or by handle. What you add stays with the community", table)
    if kept.open:
        with kept:
            stored.listing(visit)
