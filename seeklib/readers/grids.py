"""Files of rows and columns as DataFrames, wherever their header is and whatever separates their cells."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from python_calamine import CalamineWorkbook

from seeklib.base.errors import SeeklibError
from seeklib.corpus.notes import Notes
from seeklib.readers.archives import ALWAYS_ALLOWED, check_size
from seeklib.readers.columns import is_known
from seeklib.readers.errors import UnrecognisedError
from seeklib.readers.files import CUT_OFF, File
from seeklib.readers.rows import as_text

_HEADER_SEARCH = 30
csv.field_size_limit(ALWAYS_ALLOWED)


@dataclass(frozen=True)
class Grid:
    """A table in a file. Its top is known before the rest is read, so that an error can show it."""

    name: str
    read: Callable[[], pd.DataFrame]
    first_rows: list[list[str]] = field(default_factory=list)
    header_row: int | None = None
    """From 1. None where the format names the columns itself."""

    def top(self) -> pd.DataFrame:
        """The rows just below the header."""
        if self.header_row is None:
            return pd.DataFrame()
        return _frame(_distinct(self.first_rows[self.header_row - 1]), self.first_rows[self.header_row :][:5])


def parquet(file: File) -> pd.DataFrame:
    """The file's table, with a column such as `author.id` for each field of a struct."""
    with file.open() as stream:
        source = pyarrow.parquet.ParquetFile(
            stream if stream.seekable() else io.BytesIO(stream.read()), pre_buffer=False
        )
        groups = map(source.metadata.row_group, range(source.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups))
        table = source.read()
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    # Nullable integers keep long ids exact beside missing ones.
    frame = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}.get)
    return frame.reset_index(drop=frame.index.name is None or frame.index.name in frame)


def sheets(file: File, header_row: int | None) -> Iterator[Grid]:
    """The workbook's sheets that are not empty. Rows are numbered as in a spreadsheet."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.head(-1)))
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if cells := sheet.to_python():
            gap = sheet.start[0] if sheet.start else 0
            cells = [[]] * gap + cells
            top = [list(map(str, row)) for row in cells[: gap + _HEADER_SEARCH + (header_row or 0)]]
            number = header_row if header_row and header_row <= len(top) else _header_row(top)[0]
            yield Grid(name.lower(), partial(_frame, _distinct(cells[number - 1]), cells[number:]), top, number)


def delimited(file: File, encoding: str | None, header_row: int | None, notes: Notes) -> Grid:
    """A text table whose cells are separated by commas, semicolons, tabs or bars."""
    with file.text(encoding, sample=-1, notes=notes) as stream:
        text = stream.read().lstrip("\ufeff")
    if text.count("\0", 0, 4096) > 3 or not text.strip():
        raise UnrecognisedError("It is no table or export that seeklib reads." if text.strip() else "It is empty.")
    tops = {mark: _top(text, mark, _HEADER_SEARCH + (header_row or 0))[0] for mark in ",;\t|"}
    delimiter = max(tops, key=lambda mark: _header_row(tops[mark])[1])
    top = tops[delimiter]
    number = header_row or _header_row(top)[0]
    if number > len(top):  # the table reader says so, with a preview
        number = _header_row(top)[0]
    header = top[number - 1]
    is_spaced = len(header) > 2 and all(cell.startswith(" ") for cell in header[1:])  # typed as "a, b, c"
    body = _Body(text, _top(text, delimiter, number)[1], _distinct(header), delimiter, is_spaced)
    return Grid(file.stem, partial(body.read, file, notes), top, number)


def _top(text: str, delimiter: str, count: int) -> tuple[list[list[str]], int]:
    """The first `count` rows, and where they end."""
    stream = io.StringIO(text[: 2**20])
    return list(islice(csv.reader(stream, delimiter=delimiter), count)), stream.tell()


def _header_row(rows: list[list[str]]) -> tuple[int, tuple[int, int]]:
    """The row with the most known column names or, where none has two, the first that is filled like a header.

    Returns its number, from 1, and how good a header it is.
    """
    known = [len(set(filter(is_known, row))) for row in rows]
    filled = [len(row) - row.count("") for row in rows]
    best = known.index(max(known)) if max(known) >= 2 else filled.index(max(filled))
    as_wide = [row for row in rows if len(row) == len(rows[best])]
    return best + 1, (known[best], (filled[best] - 1) * len(as_wide))


def _distinct(header: list[Any]) -> list[str]:
    seen = Counter[str]()
    names = []
    for cell in header or [""]:
        name = str(cell).removesuffix(".0").strip() or "(no name)"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _frame(names: list[str], rows: Iterable[list[Any]]) -> pd.DataFrame:
    return as_text([dict(zip(names, row, strict=False)) for row in rows]).reindex(columns=names).astype("str")


class _Body:
    """The rows below a text table's header. Arrow reads them. Where quotes look wrong, `csv` checks them first."""

    def __init__(self, text: str, start: int, names: list[str], delimiter: str, is_spaced: bool) -> None:
        self.content = text[start:].encode()
        self.lines_above = text.count("\n", 0, start)
        self.names = names
        self.delimiter = delimiter
        self.is_spaced = is_spaced
        self.is_quoted = True

    def read(self, file: File, notes: Notes) -> pd.DataFrame:
        if not self._is_well_formed():
            self._check(file, notes)
        if self.is_spaced:
            return self._fitting(self._rows(self._lines()), notes)
        ragged: list[str] = []
        table = pyarrow.csv.read_csv(
            io.BytesIO(self.content or b"\n"),
            pyarrow.csv.ReadOptions(column_names=self.names, block_size=2**26),
            pyarrow.csv.ParseOptions(
                delimiter=self.delimiter,
                quote_char='"' if self.is_quoted else False,
                newlines_in_values=True,
                invalid_row_handler=lambda row: ragged.append(row.text) or "skip",  # type: ignore[func-returns-value]
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(self.names, pa.large_string())),
        )
        self.content = b""
        frame = table.to_pandas()
        return pd.concat([frame, self._fitting(self._rows(ragged), notes)], ignore_index=True) if ragged else frame

    def _is_well_formed(self) -> bool:
        """Whether the last row is finished, and every quotation mark opens a cell, closes one or is doubled."""
        if not self.content.endswith(b"\n"):
            return False
        characters = np.frombuffer(self.content, np.uint8)
        marks = np.flatnonzero(characters == ord('"'))
        outside = characters[np.concatenate([marks[::2] - 1, marks[1::2] + 1])]
        return len(marks) % 2 == 0 and bool(np.isin(outside, list(f'\n"{self.delimiter}'.encode())).all())

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.content), "utf-8", newline="\n")

    def _rows(self, lines: Iterable[str], strict: bool = False) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self.is_spaced, quoting=quoting, strict=strict
        )

    def _fitting(self, rows: Iterable[list[str]], notes: Notes) -> pd.DataFrame:
        fitting = []
        for row in rows:
            if any(map(str.strip, row[len(self.names) :])):
                what = "Rows with more cells than the header (an unquoted separator?): skipped"
                notes.add(what, [self.delimiter.join(row)], is_loss=True)
            else:
                fitting.append(row)
        return _frame(self.names, fitting)

    def _check(self, file: File, notes: Notes) -> None:
        """Drop a last row that was cut off. A stray quote, which would swallow rows, is an error."""
        is_unfinished = not self.content.endswith(b"\n")
        lines = self.content.count(b"\n")
        if self.content and is_unfinished:
            lines += 1
        reader = self._rows(chain(self._lines(), [""]), strict=True)  # only an open quote reads into the added line
        whole_lines = 0
        try:
            for row in reader:
                is_last = reader.line_num == lines and is_unfinished
                if reader.line_num > lines or (is_last and (file.is_cut_off or len(row) < len(self.names))):
                    break
                whole_lines = reader.line_num
        except csv.Error:
            if self.is_quoted and self.delimiter == "\t" and self._has_a_row_a_line():
                self.is_quoted = False  # in plain TSV a quotation mark is a character like any other
                self._check(file, notes)
                return
            if reader.line_num <= lines or not (is_unfinished or file.is_cut_off):
                raise SeeklibError(
                    f"The row at line {self.lines_above + whole_lines + 1} has a quotation mark that is not closed, "
                    'or text after its closing one. Write " in a cell as "".'
                ) from None
        if whole_lines < lines:
            notes.add(CUT_OFF, [f"{file.path.name}, line {self.lines_above + whole_lines + 1}"], is_loss=True)
            self.content = "".join(islice(self._lines(), whole_lines)).encode()

    def _has_a_row_a_line(self) -> bool:
        return all(line.count(self.delimiter) == len(self.names) - 1 for line in self._lines() if line.strip())
