"""The errors that a caller can react to, and the preview that goes with them."""

import csv
import lzma
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError

from seeklib.base.errors import SeeklibError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_DAMAGE = (
    OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, csv.Error, zlib.error, zipfile.BadZipFile,
    lzma.LZMAError, zstd.ZstdError, pa.ArrowException, CalamineError,
)  # fmt: skip


@dataclass(frozen=True)
class Preview:
    """The first rows of a table, and how its columns were understood."""

    rows: pd.DataFrame
    mapping: dict[str, str]
    """Field to column."""
    corrections: dict[str, str]
    """The part of `mapping` that the user chose."""
    table: str = "posts"
    """A key of `columns.FIELDS`."""
    header_row: int | None = None
    """Which of `first_rows`, from 1, names the columns. None where there is no such row, as in JSON."""
    first_rows: list[list[str]] = field(default_factory=list)
    """The top of a text table or a sheet, as it is, for choosing another header."""


class UnrecognisedError(SeeklibError):
    """The file is nothing that seeklib reads. In a folder, such a file is left alone."""


class MissingColumnsError(UnrecognisedError):
    """No column was recognised for a field that the table needs."""

    preview: Preview


class EncodingError(UnrecognisedError):
    """Only the user can tell how the file's text is encoded."""


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Name the file in any error, and turn the libraries' complaints about damaged bytes into ours."""
    try:
        yield
    except SeeklibError as error:
        error.cause = f"{name}: {error.cause}"
        raise
    except _DAMAGE as error:
        raise SeeklibError(f"{name} cannot be read, and may be damaged or cut off: {error}") from error


@contextmanager
def showing(preview: Preview | None) -> Iterator[None]:
    """Give any error the `preview` attribute, unless it has one."""
    try:
        yield
    except SeeklibError as error:
        if preview is not None:
            vars(error).setdefault("preview", preview)
        raise
