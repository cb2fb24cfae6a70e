"""Recognising a file by its content, and handing it to its reader."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from seeklib.corpus.schema import COLUMNS
from seeklib.readers import foreign, grids, table
from seeklib.readers.columns import guess
from seeklib.readers.errors import UnrecognisedError
from seeklib.readers.files import File
from seeklib.readers.platforms import (
    bluesky,
    discord,
    discourse,
    mail,
    mastodon,
    reddit,
    slack,
    stackexchange,
    telegram,
    twitter_v1,
    twitter_v2,
    x_archive,
    zeeschuimer,
)
from seeklib.readers.records import records
from seeklib.readers.rows import Platform, Record, Rows, as_text

_WORKBOOKS = (b"PK", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\{|\[\s*[{\]]|\[\s*\[\s*\{|.*\n\{"')  # the last, for a comment above JSON Lines
_TEXT_KEYS = ("text", "body", "content", "message", "title")
PLATFORMS = (
    zeeschuimer.PLATFORM,
    twitter_v1.PLATFORM,
    twitter_v2.PLATFORM,
    reddit.PLATFORM,
    bluesky.FEED,
    bluesky.JETSTREAM,
    mastodon.PLATFORM,
    slack.PLATFORM,
    discord.PLATFORM,
    telegram.PLATFORM,
    discourse.PLATFORM,
)


def read(file: File, rows: Rows) -> None:
    """Add the file's content to `rows`."""
    rows.path_parts = file.path.parts
    if mail.recognises(file):
        mail.read(file, rows)
        return
    opening = _opening(file, rows)
    if opening.startswith("<"):
        stackexchange.read_xml(file, opening, rows)
    elif opening.startswith(x_archive.OPENING):
        x_archive.read(file, opening, rows)
    else:
        # The chosen header row is that of the posts, not of the tables beside them.
        header_row = None if file.stem in set(COLUMNS) - {"posts"} else rows.options.header_row
        _read_tables(list(tables(file, rows, header_row, () if rows.options.columns else PLATFORMS)), rows)


def _read_tables(sheets: list[grids.Grid], rows: Rows) -> None:
    failures = {}
    for grid in sheets:
        try:
            table.read(grid, rows)
            rows.formats["table"] = None
        except UnrecognisedError as error:
            failures[grid.name] = error
    if failures and len(failures) == len(sheets):
        raise next(iter(failures.values()))
    rows.notes.add("Sheets that hold no known table: left unread", list(failures))


def _opening(file: File, rows: Rows) -> str:
    foreign.refuse(file)
    if file.head().startswith((b"PAR1", *_WORKBOOKS)):
        return ""
    with file.text(rows.options.encoding, sample=4096) as stream:
        return stream.read(1024).lstrip("\ufeff \t\n")


def tables(
    file: File, rows: Rows, header_row: int | None, platforms: tuple[Platform, ...] = ()
) -> Iterator[grids.Grid]:
    """The file's tables. Records of one of `platforms` are no table, and go straight to `rows`."""
    head = file.head()
    if _JSON.match(_opening(file, rows)):
        if plain := _other_records(file, rows, platforms):
            yield grids.Grid(
                file.stem, partial(as_text, [_flat(row) for record in plain for row in _unwrapped(record)])
            )
    elif head.startswith(b"PAR1"):
        yield grids.Grid(file.stem, partial(grids.parquet, file))
    elif head.startswith(_WORKBOOKS):
        sheets = list(grids.sheets(file, header_row))
        yield from [replace(sheets[0], name=file.stem)] if len(sheets) == 1 else sheets
    else:
        yield grids.delimited(file, rows.options.encoding, header_row, rows.notes)


def _other_records(file: File, rows: Rows, platforms: tuple[Platform, ...]) -> list[Record]:
    """Read the records of `platforms`. Returns the file's records if it has none of theirs."""
    others = []
    likeliest = list(platforms)
    has_platform = False
    for number, outer in enumerate(records(file, rows), 1):
        found = list(_recognised(outer, likeliest)) if platforms else []
        if not found:
            others.append(outer)
        for platform, record in found:
            has_platform = True
            rows.formats[platform.name] = None
            likeliest = [platform, *platforms]
            try:
                platform.read(record, rows)
            except (KeyError, IndexError, TypeError, AttributeError) as error:
                what = f"{platform.name} records with a field missing or malformed: skipped"
                rows.notes.add(what, [f"{file.path.name}, record {number}: {error}"], is_loss=True)
    if not has_platform:
        return others
    rows.notes.add("Records that are not posts: skipped", [", ".join(record) for record in others])
    return []


def _recognised(record: Record, platforms: list[Platform]) -> Iterator[tuple[Platform, Record]]:
    """The record with its platform or, where it is a wrapper such as {"data": [...]}, the records inside it."""
    for platform in platforms:
        if platform.recognises(record):
            yield platform, record
            return
    is_row = any(isinstance(record.get(key), str) for key in _TEXT_KEYS)
    for value in record.values():
        if _is_list_of_records(value):
            for inner in value:
                yield from _recognised(inner, platforms)
        elif isinstance(value, dict) and not is_row:
            yield from _recognised(value, platforms)


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _unwrapped(record: Record) -> list[Record]:
    """The rows of a wrapper such as {"posts": [...]} or {"data": {"posts": [...]}}, which is no post itself."""
    lists = [value for value in _flat(record).values() if _is_list_of_records(value)]
    if not lists:
        return [record]
    fields = set(guess("posts", _flat(record)))
    if "text" in fields or {"title", "created_at"} <= fields:
        return [record]
    longest = max(lists, key=lambda rows: (len(guess("posts", _flat(rows[0]))), len(rows)))
    return longest if "post_id" not in fields or "text" in guess("posts", longest[0]) else [record]


def _flat(record: Record, prefix: str = "") -> Record:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
