"""From whatever the user has to a corpus."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.paths import SAMPLE, SAMPLE_NAME
from seeklib.base.progress import Progress, silent, track
from seeklib.corpus import Corpus
from seeklib.corpus.notes import Notes
from seeklib.corpus.times import AmbiguousDatesError, DateOrder
from seeklib.history import chat
from seeklib.readers import detect, table
from seeklib.readers.archives import Unpacker
from seeklib.readers.errors import EncodingError, MissingColumnsError, Preview, UnrecognisedError, blaming, showing
from seeklib.readers.files import CUT_OFF, File, files_in
from seeklib.readers.grids import Grid
from seeklib.readers.rows import PRIVATE, Options, Rows
from seeklib.readers.selection import TABLE_SUFFIXES, UNREAD, to_read

__all__ = [
    "AmbiguousDatesError", "EncodingError", "Loaded", "LoadedTable", "MissingColumnsError", "Options", "Preview",
    "load", "load_table", "read", "read_table",
]  # fmt: skip
Source = str | os.PathLike[str]
_DATA_SUFFIXES = {*TABLE_SUFFIXES, ".json", ".ndjson", ".xml", ".mbox", ".gz", ".bz2", ".xz", ".zst"}


@dataclass(frozen=True)
class Loaded:
    """A corpus, and where it came from."""

    corpus: Corpus
    previews: list[Preview]
    """How each table of posts was understood."""
    sources: list[Path]
    """The files on disk that were read."""


@dataclass(frozen=True)
class LoadedTable:
    """A table of people, ties or labels, how it was understood, and what was noted on the way."""

    rows: pd.DataFrame
    preview: Preview
    notes: Notes


def load(
    source: Source | Sequence[Source] | pd.DataFrame,
    *,
    columns: dict[str, str] | None = None,
    encoding: str | None = None,
    date_order: DateOrder | None = None,
    header_row: int | None = None,
    private: bool = False,
    infer_replies: bool = True,
    progress: Progress = silent,
) -> Corpus:
    """Read files, folders or archives (or "sample", or a DataFrame of posts) as one corpus.

    `columns` corrects the guessed columns of a table, as in {"author_id": "user"}, and `header_row`, from 1, its
    guessed header. `encoding` is needed for text that is not UTF-8, UTF-16 or Windows-1252, and `date_order`
    ("day-first" or "month-first") for dates such as 01/02/2024. `private` also reads direct messages. In a chat,
    replies outside threads are inferred, unless `infer_replies` is False. Bad input raises `SeeklibError`; what was
    mended or skipped is in the corpus's `notes`.

    >>> table = pd.DataFrame({"who": ["ann"], "date": ["01/02/2024"], "message": ["Which hops?"]})
    >>> corpus = load(table, columns={"author_id": "who"}, date_order="day-first")
    >>> corpus.posts[["author_id", "created_at", "is_question"]]
      author_id                created_at  is_question
    0       ann 2024-02-01 00:00:00+00:00         True
    """
    options = Options(columns or {}, encoding, date_order, header_row=header_row, private=private)
    corpus = read(source, options, progress).corpus
    return chat.linked(corpus, progress) if infer_replies else chat.without_inferred(corpus)


def read(source: Source | Sequence[Source] | pd.DataFrame, options: Options, progress: Progress = silent) -> Loaded:
    """As `load`, but inferring nothing; also how the tables were understood and which files were read."""
    rows = Rows(options)
    if isinstance(source, pd.DataFrame):
        name = "DataFrame"
        table.read(Grid("posts", partial(source.reset_index, drop=True)), rows)
    else:
        sources = [source] if isinstance(source, str | os.PathLike) else list(source)
        paths = [SAMPLE if entry == "sample" else Path(entry).expanduser() for entry in sources]
        name = SAMPLE_NAME if paths == [SAMPLE] else " + ".join(path.resolve().name for path in paths[:3])
        _read_paths(paths, rows, progress)
    progress(0.9, "Checking the posts")
    frames = rows.finish()
    with showing(rows.previews[-1] if rows.previews else None):
        if not any(map(len, frames["posts"])):
            skipped = "".join(f" {note.what} ({note.examples[0]})." for note in list(rows.notes.values())[:3])
            advice = "Read them with --private-messages." if PRIVATE in rows.notes else ""
            raise SeeklibError(f"{name} holds no posts.{skipped}", advice)
        posts = frames.pop("posts")
        handed_over = (posts.pop(0) for _ in range(len(posts)))  # so that they are not in memory twice
        corpus = Corpus(handed_over, **frames, name=name, notes=rows.notes, date_order=options.date_order)
    corpus.formats = list(rows.formats)
    return Loaded(corpus, rows.previews, list(rows.sources))


def load_table(path: Source, table_name: str, options: Options | None = None) -> LoadedTable:
    """One file as the table of people, ties, advocates or rhetorical labels. `Corpus.check` takes its rows."""
    rows = Rows(options or Options())
    if Path(path).is_dir():
        raise SeeklibError(f"{path} is a folder, and the {table_name} table is one file.")
    files = files_in(Path(path))
    with Unpacker(files) as unpacker:
        for file in to_read(files, unpacker, rows):
            with blaming(file.path.name):
                for grid in detect.tables(file, rows, rows.options.header_row):
                    table.read(grid, rows, table_name)
                    _note_cut(file, rows)
                    return LoadedTable(rows.frames[table_name][0], rows.previews[0], rows.notes)
    raise SeeklibError(f"{Path(path).name}: It is empty.")


def read_table(path: Source, name: str, options: Options | None = None) -> pd.DataFrame:
    """The rows of `load_table`."""
    return load_table(path, name, options).rows


def _read_paths(paths: list[Path], rows: Rows, progress: Progress) -> None:
    listings = [files_in(path) for path in paths]
    failures: dict[File, SeeklibError] = {}
    with Unpacker([file for listing in listings for file in listing]) as unpacker:
        rows.files = [file for listing in listings for file in to_read(listing, unpacker, rows)]
        for file in track(rows.files, lambda done, step: progress(0.9 * done, step), "Reading"):
            try:
                with blaming(file.path.name):
                    detect.read(file, rows)
            except SeeklibError as error:
                is_data = file.path.suffix.lower() in _DATA_SUFFIXES
                if file.chosen or (is_data and not isinstance(error, UnrecognisedError)):
                    raise
                failures[file] = error
            else:
                rows.sources[file.source] = None
                _note_cut(file, rows)
    if failures and not rows.formats:
        # A table that only lacks a mapping is the likeliest thing that the user meant.
        raise max(failures.values(), key=lambda error: len(error.preview.mapping) if hasattr(error, "preview") else 0)
    for file, failure in failures.items():
        is_data = file.path.suffix.lower() in _DATA_SUFFIXES
        if is_data and isinstance(failure, EncodingError):
            rows.notes.add("Files in an unknown encoding: left unread", [file.path.name], is_loss=True)
        else:
            rows.notes.add(UNREAD, [file.path.name])


def _note_cut(file: File, rows: Rows) -> None:
    """A stream that ends between two records leaves its reader nothing to notice."""
    noted = rows.notes[CUT_OFF].examples if CUT_OFF in rows.notes else ()
    if file.is_cut_off and not any(example.startswith(file.path.name) for example in noted):
        rows.notes.add(CUT_OFF, [file.path.name], is_loss=True)
