"""Where readers put what they find."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.corpus.notes import Notes
from seeklib.corpus.schema import REQUIRED
from seeklib.corpus.times import DateOrder
from seeklib.readers.errors import EncodingError, Preview
from seeklib.readers.files import File
from seeklib.readers.html import plain_text

Record = dict[str, Any]
PRIVATE = "Direct messages: left out"
_BATCH = 100_000
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Options:
    """How to read. `seeklib.load` explains each."""

    columns: dict[str, str] = field(default_factory=dict)
    """Corrections to the guessed columns: field to column, or to "" for none."""
    encoding: str | None = None
    date_order: DateOrder | None = None
    recall: Callable[[list[str]], dict[str, str]] = field(default=lambda columns: {}, repr=False)
    """The corrections that were made earlier for a table with these columns."""
    header_row: int | None = None
    private: bool = False

    def __post_init__(self) -> None:
        try:
            "text".encode(self.encoding or "utf-8")
        except LookupError:
            raise EncodingError(
                f"There is no encoding '{self.encoding}'. Examples: utf-8, cp1250, shift_jis."
            ) from None
        if self.header_row is not None and self.header_row < 1:
            raise SeeklibError(f"There is no header row {self.header_row}: rows count from 1.")


class Rows:
    """What one load has found so far."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.notes = Notes()
        self.frames: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self.people: dict[str, Record] = {}
        self.files: list[File] = []
        self.path_parts: tuple[str, ...] = ()
        """Where the file that is being read lies."""
        self.formats: dict[str, None] = {}
        self.sources: dict[Path, None] = {}
        self.previews: list[Preview] = []
        self.memory: dict[str, dict[Any, Any]] = defaultdict(dict)
        """What a reader keeps from one file for another, under a name of its choosing."""
        self.last_steps: set[Callable[[Rows], None]] = set()
        """What readers must do to `frames` once every file is read."""
        self._deleted: set[str] = set()
        self._pending: dict[str, list[Record]] = defaultdict(list)

    def post(self, **values: Any) -> None:
        """Takes the columns of `posts`, with `html` for a text that is HTML."""
        self._add("posts", values)

    def tie(self, **values: Any) -> None:
        """Takes the columns of `ties`."""
        self._add("ties", values)

    def person(self, person_id: Any, **values: Any) -> None:
        """Takes the columns of `people`. A later value replaces an earlier one."""
        if person_id is not None:
            known = self.people.setdefault(str(person_id), {"person_id": person_id})
            known.update((name, value) for name, value in values.items() if value is not None)

    def delete(self, post_id: Any) -> None:
        """Drop this post, whether it was read before or will be later."""
        self._deleted.add(str(post_id))

    def _add(self, table: str, values: Record) -> None:
        self._pending[table].append(values)
        if len(self._pending[table]) == _BATCH:
            self._flush(table)

    def _flush(self, table: str) -> None:
        if pending := self._pending.pop(table, []):
            frame = as_text(pending)
            if "html" in frame:
                frame["text"] = plain_text(frame.html).fillna(frame.get("text", ""))
            self.frames[table].append(frame.assign(**{name: None for name in REQUIRED[table] if name not in frame}))

    def finish(self) -> dict[str, list[pd.DataFrame]]:
        """The parts of each table."""
        self._pending["people"] = list(self.people.values())
        for table in list(self._pending):
            self._flush(table)
        for number, posts in enumerate(self.frames["posts"]):
            if self._deleted and "post_id" in posts:
                is_deleted = posts.post_id.isin(self._deleted)
                self.notes.add("Deleted or hidden posts: skipped", posts.post_id[is_deleted])
                self.frames["posts"][number] = posts[~is_deleted]
        for step in self.last_steps:
            step(self)
        return self.frames


def as_text(records: list[Record]) -> pd.DataFrame:
    """Every value as text at once, so that no id passes through a float."""
    names = dict.fromkeys(name for record in records for name in record)
    return pd.DataFrame(
        {_text(name): pd.Series([_text(row.get(name)) for row in records], dtype="str") for name in names}
    )


def _text(value: Any) -> str | None:
    if value is None:
        return None
    # Beyond 15 digits a float has lost the end of an id; this spelling lets that be noticed.
    text = f"{value:.17e}" if isinstance(value, float) and abs(value) >= 1e15 else str(value)
    # Platforms cut texts between the two halves of an emoji, and Arrow refuses a half.
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)


def dig(record: Any, path: str) -> Any:
    """The value at a dotted path, or None where the path ends early."""
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


@dataclass(frozen=True)
class Platform:
    """A source that comes as JSON records."""

    name: str
    recognises: Callable[[Record], bool]
    read: Callable[[Record, Rows], None]
