"""Where readers put what they find."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.corpus.notes import Notes
from seeklib.corpus.schema import REQUIRED
from seeklib.corpus.times import DateOrder
from seeklib.readers.html import plain_text

Record = dict[str, Any]
_BATCH = 100_000
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class UnrecognisedError(SeeklibError):
    """The file is nothing that seeklib reads. In a folder, such a file is left alone."""


@dataclass(frozen=True)
class Options:
    columns: dict[str, str] = field(default_factory=dict)
    """Corrections to the guessed columns: field to column, or to "" for none."""
    encoding: str | None = None
    date_order: DateOrder | None = None
    recall: Callable[[list[str]], dict[str, str]] = field(default=lambda columns: {}, repr=False)
    """The corrections that were made earlier for a table with these columns."""


class Rows:
    def __init__(self, options: Options) -> None:
        self.options, self.notes = options, Notes()
        self.frames: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self.aliases: dict[str, str] = {}
        """Other names by which replies refer to posts."""
        self.people: dict[str, Record] = {}
        self.path_parts: tuple[str, ...] = ()
        self.formats: dict[str, None] = {}
        self.previews: list[Any] = []
        self._pending: dict[str, list[Record]] = defaultdict(list)

    def post(self, **values: Any) -> None:
        """Takes the columns of `posts`, with `html` for a text that is HTML."""
        self._add("posts", values)

    def tie(self, **values: Any) -> None:
        self._add("ties", values)

    def person(self, person_id: Any, **values: Any) -> None:
        if person_id is not None:
            known = self.people.setdefault(str(person_id), {"person_id": person_id})
            known.update((name, value) for name, value in values.items() if value is not None)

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
        self._pending["people"] = list(self.people.values())
        for table in list(self._pending):
            self._flush(table)
        for posts in self.frames["posts"] if self.aliases else []:
            if "reply_to" in posts:
                posts["reply_to"] = posts.reply_to.map(self.aliases).fillna(posts.reply_to)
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
