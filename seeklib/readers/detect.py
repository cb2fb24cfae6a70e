"""Recognising a file by its content, and handing it to its reader."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from seeklib.readers import grids, table
from seeklib.readers.columns import guess
from seeklib.readers.files import File
from seeklib.readers.platforms import (
    bluesky,
    discourse,
    mail,
    mastodon,
    reddit,
    slack,
    stackexchange,
    twitter_v1,
    twitter_v2,
    zeeschuimer,
)
from seeklib.readers.records import records
from seeklib.readers.rows import Platform, Record, Rows, UnrecognisedError, as_text

_WORKBOOKS = (b"PK", b"\xd0\xcf\x11\xe0")
PLATFORMS = (
    zeeschuimer.PLATFORM,
    twitter_v1.PLATFORM,
    twitter_v2.PLATFORM,
    reddit.PLATFORM,
    bluesky.FEED,
    bluesky.JETSTREAM,
    mastodon.PLATFORM,
    slack.PLATFORM,
    discourse.PLATFORM,
)


def read(file: File, rows: Rows) -> None:
    """Add the file's content to `rows`."""
    if mail.recognises(file):
        mail.read(file, rows)
        rows.formats[mail.NAME] = None
        return
    rows.path_parts, opening = file.path.parts, _opening(file, rows)
    if opening.startswith("<"):
        stackexchange.read_xml(file, opening, rows)
        rows.formats["Stack Exchange dump"] = None
        return
    sheets, failures = list(tables(file, rows, () if rows.options.columns else PLATFORMS)), {}
    for name, frame in sheets:
        try:
            table.read(frame, name, rows)
            rows.formats["table"] = None
        except UnrecognisedError as error:
            failures[name] = error
    if failures and len(failures) == len(sheets):
        raise next(iter(failures.values()))
    rows.notes.add("Sheets that hold no known table: left unread", list(failures))


def _opening(file: File, rows: Rows) -> str:
    if file.head().startswith((b"PAR1", *_WORKBOOKS)):
        return ""
    with file.text(rows.options.encoding, sample=4096) as stream:
        return stream.read(1024).lstrip("\ufeff \t\n")


def tables(file: File, rows: Rows, platforms: tuple[Platform, ...] = ()) -> Iterator[tuple[str, pd.DataFrame]]:
    """The file's tables by name. Records of one of `platforms` are no table, and go straight to `rows`."""
    head = file.head()
    if head.startswith(b"PAR1"):
        yield file.stem, grids.parquet(file)
    elif head.startswith(_WORKBOOKS):
        sheets = list(grids.sheets(file))
        yield from ((file.stem if len(sheets) == 1 else name.lower(), frame) for name, frame in sheets)
    elif "".join(_opening(file, rows).split()).startswith(("{", "[{", "[]")):
        if plain := _other_records(file, rows, platforms):
            yield file.stem, as_text([_flat(row) for record in plain for row in _unwrapped(record)])
    else:
        yield file.stem, grids.delimited(file, rows.options.encoding, rows.notes)


def _other_records(file: File, rows: Rows, platforms: tuple[Platform, ...]) -> list[Record]:
    others, likeliest = [], platforms
    with file.text(rows.options.encoding) as stream:
        for number, record in enumerate(records(stream, file.path.name, rows.notes), 1):
            platform = next((platform for platform in likeliest if platform.recognises(record)), None)
            if platform is None:
                others.append(record)
                continue
            rows.formats[platform.name], likeliest = None, (platform, *platforms)
            try:
                platform.read(record, rows)
            except (KeyError, IndexError, TypeError, AttributeError) as error:
                what = f"{platform.name} records with a field missing or malformed: skipped"
                rows.notes.add(what, [f"{file.path.name}, record {number}: {error}"])
    if likeliest is platforms:
        return others
    rows.notes.add("Records that are not posts: skipped", [", ".join(record) for record in others])
    return []


def _unwrapped(record: Record) -> list[Record]:
    """The rows of a wrapper such as {"posts": [...]}, which has no text of its own."""
    lists = [
        value
        for value in record.values()
        if isinstance(value, list) and value and all(isinstance(row, dict) for row in value)
    ]
    is_row = {"text", "title", "post_id"} & set(guess("posts", record)) if len(lists) == 1 else True
    return [record] if is_row else lists[0]


def _flat(record: Record, prefix: str = "") -> Record:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
