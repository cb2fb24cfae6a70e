"""JSON in any wrapping: one record a line, an array, or whole documents one after another."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from seeklib.base.errors import SeeklibError
from seeklib.corpus.notes import Notes
from seeklib.readers.rows import Record

MOST_IN_ONE_PIECE = 10**9
_BETWEEN = re.compile(r"[\s,\[\]]*")
_DECODER = json.JSONDecoder(strict=False)
CUT_OFF = "Files cut off or damaged: loaded up to that point"


def records(stream: IO[str], name: str, notes: Notes) -> Iterator[Record]:
    opening = [_bounded(stream.readline(MOST_IN_ONE_PIECE)).lstrip("\ufeff") for _ in range(3)]
    try:
        # One record a line if any of the first lines is a whole one, since the very first may be damaged.
        if any(line.startswith("{") and _is_whole(line) for line in opening) and opening[0].strip() not in ("[", "{"):
            yield from _lines(opening, stream, name, notes)
        else:
            yield from _documents("".join(opening) + _bounded(stream.read(MOST_IN_ONE_PIECE)), name, notes)
    except RecursionError:
        raise SeeklibError("Its JSON is nested many hundred levels deep, which is past the limit.") from None


def _bounded(text: str) -> str:
    if len(text) >= MOST_IN_ONE_PIECE:
        raise SeeklibError("It has a single piece of JSON over 1 GB, which is the limit. Save one record a line.")
    return text


def _is_whole(line: str) -> bool:
    try:
        _DECODER.raw_decode(line)
    except ValueError:
        return False
    return True


def _values(text: str) -> Iterator[Any]:
    position = 0
    while (position := _BETWEEN.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        value, position = _DECODER.raw_decode(text, position)
        if not isinstance(value, dict):
            raise json.JSONDecodeError("Expecting an object", text, position)
        yield value


def _lines(opening: list[str], stream: IO[str], name: str, notes: Notes) -> Iterator[Record]:
    rest = iter(lambda: _bounded(stream.readline(MOST_IN_ONE_PIECE)), "")
    for number, line in enumerate((line for lines in (opening, rest) for line in lines), 1):
        try:
            yield from _values(line.lstrip("\ufeff"))
        except ValueError:
            what = "Lines that are not JSON: skipped" if line.endswith("\n") else CUT_OFF
            notes.add(what, [f"{name}, line {number}"])


def _documents(text: str, name: str, notes: Notes) -> Iterator[Record]:
    found = False
    try:
        for record in _values(text):
            found = True
            yield record
    except ValueError as error:
        if not found:
            raise SeeklibError(f"It is not valid JSON: {error}.") from None
        notes.add(CUT_OFF, [f"{name}, line {getattr(error, 'lineno', '?')}"])
