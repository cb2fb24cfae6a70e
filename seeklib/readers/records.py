"""JSON in any wrapping: one record a line, an array, or whole documents one after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from seeklib.base.errors import SeeklibError
from seeklib.corpus.notes import Notes
from seeklib.readers.files import CUT_OFF, File
from seeklib.readers.rows import Record, Rows

MOST_IN_ONE_PIECE = 10**9
_BETWEEN = re.compile(r"[\s,;\[\]]*")
_ASSIGNMENT = re.compile(r"\A\s*window\.[\w.]+ *=")  # X archives hold their JSON as scripts
_DECODER = json.JSONDecoder(strict=False)
_TOO_LARGE = "It has a single piece of JSON over 1 GB, which is the limit. Save one record a line."


def records(file: File, rows: Rows) -> Iterator[Record]:
    """The file's JSON objects. What is damaged is noted."""
    # Where the size is known, a file that is too large for one piece must show a whole record early on.
    longest = MOST_IN_ONE_PIECE // 20 if file.size > MOST_IN_ONE_PIECE else MOST_IN_ONE_PIECE
    with file.text(rows.options.encoding, notes=rows.notes) as stream:
        opening = [_bounded(stream.readline(longest), longest).lstrip("\ufeff") for _ in range(3)]
        try:
            if _has_a_record_a_line(opening):
                yield from _lines(opening, stream, file.path.name, rows.notes)
            elif file.size > MOST_IN_ONE_PIECE:
                raise SeeklibError(_TOO_LARGE)
            else:
                text = "".join(opening) + _bounded(stream.read(MOST_IN_ONE_PIECE), MOST_IN_ONE_PIECE)
                yield from _documents(_ASSIGNMENT.sub("", text), file.path.name, rows.notes)
        except RecursionError:
            raise SeeklibError("Its JSON is nested many hundred levels deep, which is past the limit.") from None


def _bounded(text: str, limit: int) -> str:
    if len(text) >= limit:
        raise SeeklibError(_TOO_LARGE)
    return text


def _has_a_record_a_line(opening: list[str]) -> bool:
    """Any of the first lines will do, since the very first may be damaged."""
    if opening[0].strip() in ("[", "{") or _ASSIGNMENT.match(opening[0]):
        return False
    return any(line.startswith("{") and _is_whole(line) for line in opening)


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
    rest = iter(lambda: _bounded(stream.readline(MOST_IN_ONE_PIECE), MOST_IN_ONE_PIECE), "")
    for number, line in enumerate(chain(opening, rest), 1):
        try:
            yield from _values(line.lstrip("\ufeff"))
        except ValueError:
            what = "Lines that are not JSON: skipped" if line.endswith("\n") else CUT_OFF
            notes.add(what, [f"{name}, line {number}"], is_loss=True)


def _documents(text: str, name: str, notes: Notes) -> Iterator[Record]:
    found = False
    try:
        for record in _values(text):
            found = True
            yield record
    except ValueError as error:
        if not found:
            raise SeeklibError(f"It is not valid JSON: {error}.") from None
        notes.add(CUT_OFF, [f"{name}, line {getattr(error, 'lineno', '?')}"], is_loss=True)
