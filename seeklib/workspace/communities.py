"""Telling that two exports come from one community, so that decisions carry over and never reach another."""

import hashlib

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.numerics.arrays import Array
from seeklib.workspace.database import transaction

MARKS_KEPT = 1_000
_SERIAL = r"\D{0,8}\d{1,7}"
"""Ids such as 12 and p19 name different people in different communities."""


def _marks(corpus: Corpus) -> dict[str, Array]:
    """Hashes that another export of the community would share: of posts, and of accounts with unique names."""
    posts = corpus.posts[corpus.posts.created_at.notna()]
    seconds = posts.created_at.to_numpy("datetime64[s]").astype(np.int64)
    # A scramble of the time picks the same posts in any export, without hashing them all.
    chosen = np.argsort(seconds * 2_654_435_761 % 2**32, kind="stable")[: 20 * MARKS_KEPT]
    posts = posts.iloc[chosen]
    told = (
        posts.author_id.fillna("")
        + " "
        + pd.Series(seconds[chosen], posts.index).astype("str")
        + " "
        + posts.text.str[:40]
    )
    authors = corpus.posts.author_id.dropna().drop_duplicates()
    names, serial = corpus.names(authors), authors.str.fullmatch(_SERIAL)
    accounts = pd.concat([authors[~serial], (authors + " " + names)[serial & ~names.str.fullmatch(_SERIAL)]])
    return {"post": _hashed(told), "account": np.sort(_hashed(accounts))}


def _hashed(texts: pd.Series) -> Array:
    """Stored, so it must not depend on a library's version."""
    return np.array([int.from_bytes(hashlib.sha256(text.encode()).digest()[:7]) for text in texts], np.int64)


def community_of(corpus: Corpus) -> int:
    with transaction() as database:
        if found := database.execute("SELECT community FROM exports WHERE digest = ?", (corpus.digest,)).fetchone():
            return found[0]
    marks = _marks(corpus)
    with transaction() as database:
        stored = pd.read_sql("SELECT * FROM marks", database)
        shared = (
            stored.mark.isin(np.concatenate(list(marks.values())))
            .groupby([stored.community, stored.kind])
            .agg(["sum", "size"])
        )
        needed = [
            min(3, size) if kind == "post" else max(8, 0.3 * min(size, len(marks["account"])))
            for (_, kind), size in shared["size"].items()
        ]
        matching = shared["sum"][shared["sum"] >= needed]
        if len(matching):
            community = int(matching.idxmax()[0])
        else:
            community = database.execute("INSERT INTO communities (name) VALUES (?)", (corpus.name,)).lastrowid or 0
        rows = [(community, kind, int(mark)) for kind, found in marks.items() for mark in found[:MARKS_KEPT]]
        database.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", rows)
        database.execute("INSERT OR IGNORE INTO exports VALUES (?, ?)", (corpus.digest, community))
        return database.execute("SELECT community FROM exports WHERE digest = ?", (corpus.digest,)).fetchone()[0]


def communities() -> dict[int, str]:
    with transaction() as database:
        return dict(database.execute("SELECT id, name FROM communities"))


def reassign(corpus: Corpus, community: int | None) -> None:
    """Overrule the guess: the export belongs to `community`, or with None to a new one. No decision is lost."""
    with transaction() as database:
        community = community or database.execute("INSERT INTO communities (name) VALUES (?)", (corpus.name,)).lastrowid
        database.execute("INSERT OR REPLACE INTO exports VALUES (?, ?)", (corpus.digest, community))
