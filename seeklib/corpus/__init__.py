"""A data set's tables, checked once."""

import copy
import hashlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from seeklib.base.cache import DerivedCache
from seeklib.base.errors import SeeklibError
from seeklib.corpus import side_tables
from seeklib.corpus.notes import Notes
from seeklib.corpus.posts import identified, mend, positions, reply_parents
from seeklib.corpus.schema import COLUMNS, conform
from seeklib.corpus.times import DateOrder, moment

Table: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame] | None
"""Several frames are the parts of one table that came from different files."""


class Corpus(DerivedCache):
    """The tables of one community. Treat them as read-only: models share them.

    `posts` is in time order, and `parents` holds the row that each post replies to, or -1.
    """

    def __init__(
        self,
        posts: Table,
        people: Table = None,
        ties: Table = None,
        advocates: Table = None,
        rhetorical: Table = None,
        *,
        name: str = "data",
        notes: Notes | None = None,
        date_order: DateOrder | None = None,
    ) -> None:
        self.name, self.notes, self._date_order = name, Notes(notes or {}), date_order
        self.formats: list[str] = []
        posts = _parts(posts)
        self.synthetic = any(part.attrs.get("synthetic") for part in posts)
        self.posts = self._conformed("posts", posts)
        del posts  # or the unsorted columns would stay in memory beside the sorted ones
        if self.posts.empty:
            raise SeeklibError(f"{name} holds no posts.")
        self.posts = identified(self.posts, self.notes)
        mend(self.posts, self.notes)
        self.parents = reply_parents(self.posts, self.notes)
        self.now: pd.Timestamp = self.posts.created_at.max()
        self.people = self._conformed("people", None)
        self.people = self._checked("people", people)
        self.ties = self._checked("ties", ties)
        self.advocates = self._checked("advocates", advocates)
        self.rhetorical = self._checked("rhetorical", rhetorical)
        pa.default_memory_pool().release_unused()

    def _conformed(self, table: str, rows: Table) -> pd.DataFrame:
        parts = [conform(table, part, self.notes, self._date_order) for part in _parts(rows) or [None]]
        return pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0]

    def _checked(self, table: str, rows: Table) -> pd.DataFrame:
        return side_tables.checked(table, self._conformed(table, rows), self.posts, self.people, self.notes)

    def match(self, table: str, rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """`rows` checked as `table`, with handles turned into ids, and which of them match the posts."""
        rows = self._changed()._checked(table, rows)
        return rows, side_tables.matched(table, rows, self.posts)

    def adding(self, table: str, rows: pd.DataFrame) -> "Corpus":
        """This corpus with more people, ties or labels. A new label replaces an earlier one."""
        other = self._changed()
        rows, earlier = other._checked(table, rows), getattr(self, table)
        earlier = earlier[~earlier.id.isin(rows.id)] if "id" in rows else earlier
        setattr(other, table, other._checked(table, [earlier, rows]))
        return other

    def _changed(self) -> "Corpus":
        other = copy.copy(self)
        other.notes = Notes(self.notes)
        vars(other).pop("digest", None)
        return other

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {table: getattr(self, table) for table in COLUMNS if len(getattr(self, table))}

    @cached_property
    def digest(self) -> str:
        """Changes with any cell of any table, and with "now"; not with the file format or the row order."""
        digest = hashlib.sha256(str(self.now).encode())
        for table, rows in self.tables.items():
            for name in rows:
                column = rows[name]
                digest.update(f"{table}.{name}".encode() + np.packbits(column.isna()).tobytes())
                if column.dtype == "str":
                    _hash_text(digest, column)
                else:
                    digest.update(pd.util.hash_pandas_object(column, index=False).to_numpy().tobytes())
        return digest.hexdigest()[:16]

    def as_of(self, time: str | pd.Timestamp) -> "Corpus":
        """The community as it stood at `time`, which becomes its "now"."""
        then = self._changed()
        then.now = moment(time)
        then.posts = self.posts[self.posts.created_at <= then.now]
        if then.posts.empty:
            raise SeeklibError(f"{self.name} has no posts up to {then.now:%Y-%m-%d %H:%M} UTC.")
        then.parents = reply_parents(then.posts, Notes())
        then.ties = self.ties[~(self.ties.created_at > then.now)].reset_index(drop=True)
        return then

    def names(self, person_ids: pd.Series) -> pd.Series:
        """Display names, with the id standing in where there is none."""
        rows = positions(person_ids, self.people.person_id)
        return self.people.name.reindex(rows).set_axis(person_ids.index).fillna(person_ids)

    def summary(self) -> dict[str, Any]:
        times, kinds = self.posts.created_at.dropna(), self.posts.kind
        earliest, latest = (f"{times.iloc[end]:%Y-%m-%dT%H:%M:%SZ}" if len(times) else None for end in (0, -1))
        return {
            "posts": len(self.posts),
            "authors": self.posts.author_id.nunique(),
            "replies": int((kinds == "reply").sum()),
            "reposts": int((kinds == "repost").sum()),
            "questions": int(self.posts.is_question.sum()),
            "earliest": earliest,
            "latest": latest,
        }

    def save(self, folder: str | Path) -> list[Path]:
        """Write the tables as Parquet files, which `seeklib.load` reads back as this corpus."""
        folder = Path(folder)
        if taken := [path.name for path in folder.glob("*.*") if path.stem.lower() in COLUMNS]:
            raise SeeklibError(f"{folder} already holds {', '.join(sorted(taken))}. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for table, rows in self.tables.items():
            rows = rows.copy(deep=False)
            rows.attrs = {"synthetic": self.synthetic}
            rows.to_parquet(folder / f"{table}.parquet", index=False, compression="zstd")
        return [folder / f"{table}.parquet" for table in self.tables]


def _parts(table: Table) -> list[pd.DataFrame]:
    return [table] if isinstance(table, pd.DataFrame) else list(table or [])


def _hash_text(digest: "hashlib._Hash", texts: pd.Series) -> None:
    column = pa.chunked_array(pa.array(texts, pa.large_string()))
    digest.update(pc.binary_length(column).fill_null(0).to_numpy().tobytes())
    for chunk in column.chunks:
        if len(chunk := chunk.drop_null()):
            _, offsets, characters = chunk.buffers()
            start, end = np.frombuffer(offsets, np.int64)[[chunk.offset, chunk.offset + len(chunk)]]
            digest.update(characters[start:end] if characters else b"")
