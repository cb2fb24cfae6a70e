"""Loaded data sets, kept as Parquet so that they reopen without being parsed again."""

import json
import shutil
import tempfile
from dataclasses import astuple
from pathlib import Path

import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.corpus import Corpus
from seeklib.corpus.notes import Note, Notes
from seeklib.workspace.database import home, transaction


def _folder(digest: str) -> Path:
    return home() / "datasets" / digest


def stored() -> pd.DataFrame:
    with transaction() as database:
        return pd.read_sql(
            "SELECT digest, name, posts, source, at FROM datasets ORDER BY at DESC", database, index_col="digest"
        )


def store(corpus: Corpus, source: str | None = None) -> None:
    folder = _folder(corpus.digest)
    folder.parent.mkdir(exist_ok=True)
    details = {
        "notes": [astuple(note) for note in corpus.notes.values()],
        "formats": corpus.formats,
        "now": str(corpus.now),
    }
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        corpus.save(Path(scratch, "tables"))
        with transaction() as database:
            shutil.rmtree(folder, ignore_errors=True)
            Path(scratch, "tables").rename(folder)
            row = corpus.digest, corpus.name, len(corpus.posts), source, json.dumps(details)
            database.execute(
                "INSERT OR REPLACE INTO datasets (digest, name, posts, source, details) VALUES (?, ?, ?, ?, ?)", row
            )


def reopen(digest: str) -> Corpus:
    with transaction() as database:
        row = database.execute("SELECT name, details FROM datasets WHERE digest = ?", (digest,)).fetchone()
    if not row or not (_folder(digest) / "posts.parquet").is_file():
        raise SeeklibError("That data set is no longer in the workspace. Load it again on the Data page.")
    details = json.loads(row[1])
    corpus = Corpus(**{file.stem: pd.read_parquet(file) for file in _folder(digest).glob("*.parquet")}, name=row[0])
    corpus.notes = Notes({what: Note(what, count, tuple(examples)) for what, count, examples in details["notes"]})
    corpus.formats, corpus.now = details["formats"], pd.Timestamp(details["now"])
    vars(corpus)["digest"] = digest
    return corpus


def delete(digest: str) -> None:
    """Labels and other decisions stay, for the community's next export."""
    with transaction() as database:
        if database.execute("DELETE FROM datasets WHERE digest = ?", (digest,)).rowcount:
            shutil.rmtree(_folder(digest), ignore_errors=True)
            for cached in home().glob(f"cache/{digest}-*"):
                cached.unlink(missing_ok=True)
