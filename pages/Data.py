import pandas as pd
import streamlit as st

from seeklib.ui import loading, show
from seeklib.ui.frame import frame
from seeklib.ui.navigation import link
from seeklib.views import View, overview

PURPOSE = (
    "Load a CSV, Excel, Parquet or JSON table, or an export of Stack Exchange, X, Reddit, Bluesky, "
    "Mastodon, Slack or Discourse. It stays on this computer."
)

with frame("Data", PURPOSE) as visit:
    loading.sources()
    read, add, kept = show.tabs("What was read", "Add labels, people or ties", "Stored data sets")
    if read.open:
        with read:
            corpus, summary = visit.corpus, visit.corpus.summary()
            counts = {
                kind.capitalize(): summary[kind] for kind in ("posts", "questions", "replies", "reposts", "authors")
            }
            titles = {
                "people": "Profiles",
                "ties": "Ties",
                "advocates": "Advocate labels",
                "rhetorical": "Rhetorical labels",
            }
            counts |= {title: len(corpus.tables[table]) for table, title in titles.items() if table in corpus.tables}
            formats = f"Read as: {', '.join(corpus.formats)}."
            show.view(
                View(overview.description(corpus), table=pd.DataFrame([counts]).map("{:,}".format), reading=formats),
                "counts",
            )
            hidden = st.session_state.get("pseudonyms")
            notes = [
                (note.what, f"{note.count:,}", "" if hidden else " | ".join(note.examples))
                for note in corpus.notes.values()
            ]
            finding = "What was mended or skipped" if notes else "Nothing had to be mended or skipped."
            show.view(View(finding, table=pd.DataFrame(notes, columns=["What", "How many", "Examples"])), "notes")
            link("Overview", "Go to the overview")
    if add.open:
        with add:
            loading.additions(visit)
    if kept.open:
        with kept:
            loading.stored(visit)
