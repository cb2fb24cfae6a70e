"""Files of rows and columns as DataFrames, wherever their header is and whatever separates their cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from python_calamine import CalamineWorkbook

from seeklib.base.errors import SeeklibError
from seeklib.corpus.notes import Notes
from seeklib.readers.columns import is_known
from seeklib.readers.files import ALWAYS_ALLOWED, MOST_UNPACKED, File
from seeklib.readers.records import CUT_OFF
from seeklib.readers.rows import UnrecognisedError, as_text

_HEADER_SEARCH = 30
csv.field_size_limit(ALWAYS_ALLOWED)


def parquet(file: File) -> pd.DataFrame:
    with file.open() as stream:
        source = pyarrow.parquet.ParquetFile(
            stream if stream.seekable() else io.BytesIO(stream.read()), pre_buffer=False
        )
        groups = map(source.metadata.row_group, range(source.num_row_groups))
        if sum(group.total_byte_size for group in groups) > MOST_UNPACKED:
            raise SeeklibError(f"It unpacks to more than {MOST_UNPACKED // 10**9} GB, which is the limit.")
        # Nullable integers keep long ids exact beside missing ones.
        frame = source.read().to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}.get)
    return frame.reset_index(drop=frame.index.name is None or frame.index.name in frame)


def sheets(file: File) -> Iterator[tuple[str, pd.DataFrame]]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.head(-1)))
    for name in workbook.sheet_names:
        if cells := workbook.get_sheet_by_name(name, load_merged_cells=False).to_python():
            start = _header_row(cells[:_HEADER_SEARCH])[0]
            names = _distinct(cells[start])
            body = as_text([dict(zip(names, row, strict=True)) for row in cells[start + 1 :]])
            yield name, body.reindex(columns=names)


def delimited(file: File, encoding: str | None, notes: Notes) -> pd.DataFrame:
    with file.text(encoding, sample=-1) as stream:
        text = stream.read().lstrip("\ufeff")
    if text.count("\0", 0, 4096) > 3 or not text.strip():
        raise UnrecognisedError("It is no table or export that seeklib reads." if text.strip() else "It is empty.")
    delimiter, names, offset = _layout(text[: 2**20])
    if text.count(delimiter + " ", 0, offset) >= len(names) - 1 > 1:  # typed with a space after each separator
        cell = rf'("(?:[^"]++|"")*+"|[^{re.escape(delimiter)}\n]*+)'
        text = text[:offset] + re.sub(f" ?{cell}", r"\1", text[offset:])
    body = _well_quoted(text, offset, delimiter, len(names), file, notes)
    ragged: list[str] = []
    table = pyarrow.csv.read_csv(
        io.BytesIO(body or b"\n"),
        pyarrow.csv.ReadOptions(column_names=names, block_size=2**26),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            invalid_row_handler=lambda row: ragged.append(row.text) or "skip",  # type: ignore[func-returns-value]
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    frame = table.to_pandas()
    if ragged:
        cells = list(csv.reader(ragged, delimiter=delimiter))
        if too_long := [
            line for line, row in zip(ragged, cells, strict=True) if any(map(str.strip, row[len(names) :]))
        ]:
            notes.add("Rows with more cells than the header (an unquoted separator?): skipped", too_long)
        fitting = [dict(zip(names, row, strict=False)) for row in cells if not any(map(str.strip, row[len(names) :]))]
        frame = pd.concat([frame, as_text(fitting)], ignore_index=True)
    return frame


def _layout(opening: str) -> tuple[str, list[str], int]:
    """The delimiter, the column names, and where the rows below them begin."""
    options = []
    for delimiter in ",;\t|":
        stream, rows, ends = io.StringIO(opening), [], []
        for row in islice(csv.reader(stream, delimiter=delimiter), _HEADER_SEARCH):
            rows.append(row)
            ends.append(stream.tell())
        start, merit = _header_row(rows)
        options.append((merit, delimiter, _distinct(rows[start] or [""]), ends[start]))
    return max(options, key=lambda option: option[0])[1:]


def _header_row(rows: list[list[Any]]) -> tuple[int, tuple[int, int]]:
    """The row with the most known column names or, where none has two, the first that is filled like a header."""
    known = [len({str(cell) for cell in row if is_known(str(cell))}) for row in rows]
    filled = [sum(cell != "" for cell in row) for row in rows]
    start = known.index(max(known)) if max(known) >= 2 else filled.index(max(filled))
    return start, (known[start], filled[start] * sum(len(row) == len(rows[start]) for row in rows))


def _distinct(header: list[Any]) -> list[str]:
    seen, names = Counter[str](), []
    for cell in header:
        name = str(cell).strip() or "(no name)"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _well_quoted(text: str, offset: int, delimiter: str, width: int, file: File, notes: Notes) -> bytes:
    """The rows after `offset`, less a last one that was cut off. A stray quote, which swallows rows, is an error."""
    mark = re.escape(delimiter) if delimiter == "|" else delimiter
    cell = rf'(?:"(?:[^"]|"")*" *|[^"{mark}\n][^{mark}\n]*|)'
    body = text[offset:]
    if body.endswith("\n") or not body:
        encoded = body.encode()
        if pc.match_substring_regex(pa.array([encoded], pa.large_binary()), rf"\A(?:{cell}[{mark}\n])*\z")[0].as_py():
            return encoded
    row = re.compile(rf'(?:(?:"(?:[^"]++|"")*+" *|[^"{mark}\n][^{mark}\n]*+|)(?:{mark}|(?=\n|\Z)))+?(?:\n|\Z)')
    start = end = 0
    while end < len(body) and (match := row.match(body, end)):
        start, end = match.span()
    line = text.count("\n", 0, offset + end) + 1
    if end == len(body):
        if len(next(csv.reader([body[start:]], delimiter=delimiter))) >= width:
            return body.encode()
        end = start
    elif body.endswith("\n") or not re.fullmatch(rf'(?:{cell}{mark})*"(?:[^"]++|"")*+', body[end:]):
        raise SeeklibError(f'The row at line {line} has a quotation mark that is not closed. Write " in a cell as "".')
    notes.add(CUT_OFF, [f"{file.path.name}, line {line}"])
    return body[:end].encode()
