"""From whatever the user has to a corpus."""

import csv
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import zstandard
from python_calamine import CalamineError

from seeklib.base.errors import SeeklibError
from seeklib.base.paths import SAMPLE, SAMPLE_NAME
from seeklib.base.progress import Progress, silent, track
from seeklib.corpus import Corpus
from seeklib.corpus.schema import COLUMNS
from seeklib.corpus.times import DateOrder
from seeklib.readers import detect, table
from seeklib.readers.files import File, files_in, unpacked
from seeklib.readers.rows import Options, Rows, UnrecognisedError

Source = str | os.PathLike[str]
_DAMAGE = (
    OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, csv.Error, zlib.error, zipfile.BadZipFile,
    lzma.LZMAError, zstandard.ZstdError, pa.ArrowException, CalamineError,
)  # fmt: skip
_TABLE_SUFFIXES = {".csv", ".tsv", ".parquet", ".xlsx", ".xls", ".ods", ".jsonl"}


@dataclass(frozen=True)
class Loaded:
    corpus: Corpus
    previews: list[table.Preview]
    """How each table of posts was understood."""


def load(
    source: Source | Sequence[Source] | pd.DataFrame,
    *,
    columns: dict[str, str] | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
    progress: Progress = silent,
) -> Corpus:
    """Read files, folders or archives (or "sample", or a DataFrame of posts) as one corpus.

    `columns` corrects the guessed columns of a table, as in {"author_id": "user"}.
    """
    return read(source, Options(columns or {}, encoding, date_order), progress).corpus


def read(source: Source | Sequence[Source] | pd.DataFrame, options: Options, progress: Progress = silent) -> Loaded:
    rows = Rows(_checked(options))
    if isinstance(source, pd.DataFrame):
        name = "DataFrame"
        table.read(source.reset_index(drop=True), "posts", rows)
    else:
        sources = [source] if isinstance(source, str | os.PathLike) else list(source)
        paths = [SAMPLE if entry == "sample" else Path(entry).expanduser() for entry in sources]
        name = SAMPLE_NAME if paths == [SAMPLE] else " + ".join(path.resolve().name for path in paths[:3])
        with ExitStack() as stack:
            files = [file for path in paths for file in _to_read(path, stack, rows)]
            _read_all(files, rows, progress)
    progress(0.9, "Checking the posts")
    frames = rows.finish()
    if not any(map(len, frames["posts"])):
        skipped = "".join(f" {note.what} ({note.examples[0]})." for note in list(rows.notes.values())[:3])
        raise SeeklibError(f"{name} holds no posts.{skipped}")
    posts = frames.pop("posts")
    handed_over = (posts.pop(0) for _ in range(len(posts)))
    corpus = Corpus(handed_over, **frames, name=name, notes=rows.notes, date_order=options.date_order)
    corpus.formats = list(rows.formats)
    return Loaded(corpus, rows.previews)


def read_table(path: Source, name: str, options: Options | None = None) -> pd.DataFrame:
    """One file as the table `name`: people, ties, advocates or rhetorical."""
    rows = Rows(_checked(options or Options()))
    if Path(path).is_dir():
        raise SeeklibError(f"{path} is a folder, and the {name} table is one file.")
    with ExitStack() as stack, _blaming(Path(path).name):
        for file in unpacked(files_in(Path(path))[0], stack):
            for _, frame in detect.tables(file, rows):
                table.read(frame, file.stem, rows, name)
                return rows.frames[name][0]
        raise SeeklibError("It is empty.")


def _checked(options: Options) -> Options:
    try:
        "text".encode(options.encoding or "utf-8")
    except LookupError:
        raise SeeklibError(f"There is no encoding '{options.encoding}'. Examples: utf-8, cp1250, shift_jis.") from None
    return options


def _to_read(path: Path, stack: ExitStack, rows: Rows) -> list[File]:
    plain: list[File] = []
    for file in _named_tables(files_in(path), rows):
        with _blaming(file.path.name):
            plain += unpacked(file, stack)
    # Files near the top come first, so that names are known before the posts that use them.
    return sorted(_named_tables(plain, rows), key=lambda file: (len(file.path.parts), file.path))


def _named_tables(files: list[File], rows: Rows) -> list[File]:
    """Where the top folder has a table called posts, the tables beside it are the data set and nothing else is."""
    top = min((len(file.path.parts) for file in files), default=0)
    tables = [file for file in files if len(file.path.parts) == top and file.stem in COLUMNS]
    tables = [file for file in tables if _TABLE_SUFFIXES & {suffix.lower() for suffix in file.path.suffixes[:1]}]
    if not any(file.stem == "posts" for file in tables):
        return files
    rows.notes.add("Other files: left unread", [file.path.name for file in files if file not in tables])
    return [File(file.path, file.size, file.open, chosen=True) for file in tables]


def _read_all(files: list[File], rows: Rows, progress: Progress) -> None:
    unread = []
    for file in track(files, lambda done, step: progress(0.9 * done, step), "Reading"):
        try:
            with _blaming(file.path.name):
                detect.read(file, rows)
        except UnrecognisedError as error:
            if file.chosen:
                raise
            unread.append((file.path.name, error))
    if unread and not rows.formats:
        # A table that only lacks a mapping is the likeliest thing that the user meant.
        raise max(unread, key=lambda failure: len(getattr(getattr(failure[1], "preview", None), "mapping", ())))[1]
    rows.notes.add("Other files: left unread", [name for name, _ in unread])


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Name the file in any error, and turn the libraries' complaints about damaged bytes into ours."""
    try:
        yield
    except SeeklibError as error:
        error.cause = f"{name}: {error.cause}"
        raise
    except _DAMAGE as error:
        raise SeeklibError(f"{name} cannot be read, and may be damaged or cut off: {error}") from error
