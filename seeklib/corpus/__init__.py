"""A data set's tables, checked once."""

import copy
import hashlib
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from seeklib.base.cache import DerivedCache
from seeklib.base.errors import SeeklibError
from seeklib.corpus import side_tables
from seeklib.corpus.identity import identified
from seeklib.corpus.notes import Notes
from seeklib.corpus.posts import KINDS, mend, positions, reply_parents, take_in_place
from seeklib.corpus.schema import COLUMNS, LINKING_AIDS, conform, empty_column
from seeklib.corpus.times import DateOrder, moment

Table: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame] | None
"""Several frames are the parts of one table that came from different files."""


_SIDE_TABLES = ("people", "ties", "advocates", "rhetorical")
_ROW_GROUP = 100_000
"""Few enough for the end of a saved table to be read in a moment."""


class Corpus(DerivedCache):
    """The tables of one community. Treat them as read-only: models share them.

    Each table is a DataFrame with the columns that docs/formats.md lists; only `posts` is needed. `name` appears in
    messages, `notes` are those taken while reading, and `date_order` settles dates such as 01/02/2024.

    `posts` is in time order, `parents` holds the row that each post replies to, or -1, `now` is the time of the last
    post, and `notes` says what was mended or skipped. `posts.reply_inferred` says that a post's `reply_to` was inferred
    in a chat, and not given by the export; such a post keeps the kind "post".

    >>> posts = pd.DataFrame({
    ...     "post_id": ["2", "1"], "author_id": ["bob", "ann"], "created_at": ["2024-05-02", "2024-05-01"],
    ...     "text": ["Fuggles.", "Which hops?"], "reply_to": ["1", None],
    ... })
    >>> corpus = Corpus(posts)
    >>> corpus.posts[["post_id", "kind", "is_question"]]
      post_id   kind  is_question
    0       1   post         True
    1       2  reply        False
    >>> corpus.parents.tolist()
    [-1, 0]
    """

    people: pd.DataFrame
    ties: pd.DataFrame
    advocates: pd.DataFrame
    rhetorical: pd.DataFrame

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
        self._start(name, notes, date_order)
        posts = _parts(posts)
        self.synthetic = any(part.attrs.get("synthetic") for part in posts)
        posts = [conform("posts", part, self.notes, date_order) for part in posts]
        self._set_posts(posts)
        for table, rows in zip(_SIDE_TABLES, (people, ties, advocates, rhetorical), strict=True):
            setattr(self, table, side_tables.usable(table, self._resolved(table, rows), self.notes))
        pa.default_memory_pool().release_unused()

    @classmethod
    def joined(cls, parts: Iterable[dict[str, pd.DataFrame]], name: str = "data") -> Self:
        """One corpus from the `tables` of several, oldest first. A part may hold only people, ties or labels.

        A later version of a post, a tie or a label replaces the earlier, and replies and reposts link across parts.
        No post's id is changed by a later part. From a generator, the posts are never in memory twice.

        >>> post = {"post_id": "1", "author_id": "ann", "created_at": "2024-05-01", "text": "Which hops?"}
        >>> reply = {"post_id": "2", "author_id": "bob", "created_at": "2024-05-02", "text": "Saaz.", "reply_to": "1"}
        >>> days = [Corpus(pd.DataFrame([row])).tables for row in (post, reply, reply)]
        >>> Corpus.joined(days).parents.tolist()
        [-1, 0]
        """
        corpus = cls.__new__(cls)
        corpus._start(name, None, None)
        parts = [dict(part) for part in parts]
        posts = [part.pop("posts") for part in parts if "posts" in part]
        corpus.synthetic = any(part.attrs.get("synthetic") for part in posts)
        # One table that has all of today's columns was mended by today's rules.
        is_mended = len(posts) == 1 and set(posts[0]) == set(COLUMNS["posts"])
        posts = [_as_stored(part) for part in posts]
        corpus._set_posts(posts, is_mended)
        for table in _SIDE_TABLES:
            corpus._set_latest(table, [part[table] for part in parts if table in part])
        return corpus

    def _start(self, name: str, notes: Notes | None, date_order: DateOrder | None) -> None:
        self.name = name
        self.notes = Notes(notes or {})
        self.formats: list[str] = []
        self._date_order = date_order
        self.people = conform("people", None, self.notes)

    def _set_posts(self, parts: list[pd.DataFrame], is_mended: bool = False) -> None:
        """Empties `parts`, or the unsorted columns would stay in memory beside the sorted ones."""
        numbers = _part_numbers(parts)
        if not len(numbers):
            raise SeeklibError(f"{self.name} holds no posts.")
        self.posts = pd.concat(parts, ignore_index=True)
        parts.clear()
        if is_mended:
            take_in_place(self.posts, list(self.posts), self.posts.index.to_numpy())
        else:
            self.posts = identified(self.posts, numbers, self.notes)
            mend(self.posts, self.notes)
        self.parents = reply_parents(self.posts, self.notes)
        self.now: pd.Timestamp = self.posts.created_at.max()

    def _resolved(self, table: str, rows: Table) -> pd.DataFrame:
        parts = [conform(table, part, self.notes, self._date_order) for part in _parts(rows) or [None]]
        return side_tables.resolved(table, pd.concat(parts, ignore_index=True), self.posts, self.people)

    def _set_latest(self, table: str, parts: list[pd.DataFrame]) -> None:
        rows = side_tables.latest(table, self._resolved(table, parts), _part_numbers(parts))
        setattr(self, table, side_tables.usable(table, rows, self.notes))

    def check(self, table: str, rows: pd.DataFrame) -> side_tables.Checked:
        """Which `rows` of people, ties, advocates or rhetorical are usable, which match nobody, and which are faulty.

        >>> corpus = Corpus(pd.DataFrame({"author_id": ["ann", "bob"], "created_at": "2024-05-01", "text": "Hello"}))
        >>> labels = pd.DataFrame({"id": ["@ann", "@cy", "bob"], "label": ["yes", "no", "maybe"]})
        >>> checked = corpus.check("advocates", labels)
        >>> list(checked.rows.id), checked.unmatched, checked.skipped.to_numpy().tolist()
        (['ann'], ['@cy'], [['bob', 'no yes-or-no label']])
        """
        return side_tables.report(table, rows, self.copy()._resolved(table, rows), self.posts)

    def usable(self, table: str, rows: pd.DataFrame) -> pd.DataFrame:
        """The sound `rows` of `table`, with ids for handles. Unlike `check`, it keeps those that match nobody."""
        return side_tables.usable(table, self.copy()._resolved(table, rows), Notes())

    def adding(self, table: str, rows: pd.DataFrame) -> "Corpus":
        """This corpus with more people, ties or labels. A new label replaces an earlier one.

        >>> corpus = Corpus(pd.DataFrame({"author_id": ["ann"], "created_at": "2024-05-01", "text": "Hello"}))
        >>> corpus.adding("advocates", pd.DataFrame({"id": ["@ann"]})).advocates[["id", "label"]]
            id  label
        0  ann   True
        """
        other = self.copy()
        added = side_tables.usable(table, other._resolved(table, rows), other.notes)
        other._set_latest(table, [getattr(self, table), added])
        return other

    def copy(self) -> "Corpus":
        """A corpus that shares these tables and nothing derived from them. Replace its tables; never edit them."""
        other = copy.copy(self)
        other.notes = Notes(self.notes)
        vars(other).pop("digest", None)
        return other

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables that have rows, by name."""
        return {table: getattr(self, table) for table in COLUMNS if len(getattr(self, table))}

    @cached_property
    def digest(self) -> str:
        """Changes with any cell of any table, and with "now"; not with the file format or the row order."""
        return digest_of(self.now, **self.tables)

    def as_of(self, time: str | pd.Timestamp) -> "Corpus":
        """The community as it stood at `time`, which becomes its "now".

        >>> posts = pd.DataFrame({"author_id": "ann", "created_at": ["2024-05-01", "2024-06-01"], "text": "Hello"})
        >>> len(Corpus(posts).as_of("2024-05-15").posts)
        1
        """
        then = self.copy()
        then.now = moment(time)
        then.posts = self.posts[self.posts.created_at <= then.now]
        if then.posts.empty:
            raise SeeklibError(f"{self.name} has no posts up to {then.now:%Y-%m-%d %H:%M} UTC.")
        then.parents = reply_parents(then.posts, Notes())
        then.ties = self.ties[~(self.ties.created_at > then.now)].reset_index(drop=True)
        return then

    def names(self, person_ids: pd.Series) -> pd.Series:
        """Display names, with the id standing in where there is none.

        >>> posts = pd.DataFrame({"author_id": ["7", "8"], "created_at": "2024-05-01", "text": "Hello"})
        >>> corpus = Corpus(posts, people=pd.DataFrame({"person_id": ["7"], "name": ["ann"]}))
        >>> list(corpus.names(pd.Series(["7", "8"])))
        ['ann', '8']
        """
        rows = positions(person_ids, self.people.person_id)
        return self.people.name.reindex(rows).set_axis(person_ids.index).fillna(person_ids)

    def summary(self) -> dict[str, Any]:
        """The numbers of posts, authors, replies (given, and inferred), reposts and questions; first and last time.

        >>> summary = Corpus(pd.DataFrame({"author_id": ["ann"], "created_at": "2024-05-01", "text": "Why?"})).summary()
        >>> summary["questions"], summary["latest"]
        (1, '2024-05-01T00:00:00Z')
        """
        times = self.posts.created_at.dropna()
        kinds = self.posts.kind
        earliest, latest = (f"{times.iloc[end]:%Y-%m-%dT%H:%M:%SZ}" if len(times) else None for end in (0, -1))
        return {
            "posts": len(self.posts),
            "authors": self.posts.author_id.nunique(),
            "replies": int((kinds == "reply").sum()),
            "inferred_replies": int(self.posts.reply_inferred.sum()),
            "reposts": int((kinds == "repost").sum()),
            "questions": int(self.posts.is_question.sum()),
            "earliest": earliest,
            "latest": latest,
        }

    def save(self, folder: str | Path) -> list[Path]:
        """Write the tables to `folder` as Parquet files, all or none, and return their paths.

        `seeklib.load` reads them back as this corpus.

        >>> corpus = Corpus(pd.DataFrame({"author_id": ["ann"], "created_at": "2024-05-01", "text": "Hello"}))
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     [path.name for path in corpus.save(folder)]
        ['posts.parquet']
        """
        folder = Path(folder)
        if taken := [path.name for path in folder.glob("*.*") if path.stem.lower() in COLUMNS]:
            raise SeeklibError(f"{folder} already holds {', '.join(sorted(taken))}. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / f"{table}.parquet" for table in self.tables]
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=folder) as scratch:
            for path, rows in zip(paths, self.tables.values(), strict=True):
                rows = rows.copy(deep=False)
                rows.attrs = {"synthetic": self.synthetic}
                rows.to_parquet(Path(scratch, path.name), index=False, compression="zstd", row_group_size=_ROW_GROUP)
            try:
                for path in reversed(paths):
                    Path(scratch, path.name).rename(path)
            except BaseException:
                for path in paths:
                    path.unlink(missing_ok=True)
                raise
        return paths


def _as_stored(posts: pd.DataFrame) -> pd.DataFrame:
    """Posts that were checked before they were stored, with the columns that an older version did not write.

    Empty columns of text are replaced by ones that take no memory.
    """
    absent = {
        name: empty_column(len(posts), kind)
        for name, kind in COLUMNS["posts"].items()
        if name not in posts or (posts[name].dtype == "str" and not posts[name].count())
    }
    return posts.reset_index(drop=True).assign(**absent).astype({"kind": KINDS})[list(COLUMNS["posts"])]


def _part_numbers(parts: list[pd.DataFrame]) -> np.ndarray:
    return np.repeat(np.arange(len(parts), dtype=np.int32), [len(part) for part in parts])


def _parts(table: Table) -> list[pd.DataFrame]:
    return [table] if isinstance(table, pd.DataFrame) else list(table or [])


def digest_of(now: pd.Timestamp | None = None, **tables: pd.DataFrame) -> str:
    """As `Corpus.digest`, of any rows and columns of its tables."""
    digest = hashlib.sha256(str(now).encode())
    for table, rows in tables.items():
        for name in rows:
            column = rows[name]
            is_unused = column.isna().all() if name in LINKING_AIDS else name == "reply_inferred" and not column.any()
            if is_unused:  # so that workspaces from before these columns still know their exports
                continue
            digest.update(f"{table}.{name}".encode() + np.packbits(column.isna()).tobytes())
            if column.dtype == "str":
                _hash_text(digest, column)
            else:
                digest.update(pd.util.hash_pandas_object(column, index=False).to_numpy().tobytes())
    return digest.hexdigest()[:16]


def _hash_text(digest: "hashlib._Hash", texts: pd.Series) -> None:
    column = pa.chunked_array(pa.array(texts, pa.large_string()))
    digest.update(pc.binary_length(column).fill_null(0).to_numpy().tobytes())
    for chunk in column.chunks:
        if len(chunk := chunk.drop_null()):
            _, offsets, characters = chunk.buffers()
            start, end = np.frombuffer(offsets, np.int64)[[chunk.offset, chunk.offset + len(chunk)]]
            digest.update(characters[start:end] if characters else b"")
