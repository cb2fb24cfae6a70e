"""What was read from the files."""

import pandas as pd

from seeklib.corpus import Corpus
from seeklib.views import View, overview

_TABLES = {"people": "Profiles", "ties": "Ties", "advocates": "Advocate labels", "rhetorical": "Rhetorical labels"}


def counts(corpus: Corpus) -> View:
    summary = corpus.derived(Corpus.summary)
    found = {kind.capitalize(): summary[kind] for kind in ("posts", "questions", "replies", "reposts", "authors")}
    if summary["inferred_replies"]:
        found["Inferred replies"] = summary["inferred_replies"]
    found |= {title: len(corpus.tables[table]) for table, title in _TABLES.items() if table in corpus.tables}
    table = pd.DataFrame([found]).map("{:,}".format)
    return View(overview.description(corpus), table=table, reading=f"Read as: {', '.join(corpus.formats)}.")


def notes(corpus: Corpus, hidden: bool) -> View:
    """The examples come from the files, and so are left out under pseudonyms."""
    rows = [
        (note.what, f"{note.count:,}", "" if hidden else " | ".join(note.examples)) for note in corpus.notes.values()
    ]
    finding = "What was mended or skipped" if rows else "Nothing had to be mended or skipped."
    return View(finding, table=pd.DataFrame(rows, columns=["What", "How many", "Examples"]))
