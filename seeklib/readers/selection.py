"""Which of the files in a folder or archive to read."""

import io
from pathlib import Path, PurePosixPath

from seeklib.corpus.schema import COLUMNS
from seeklib.readers.archives import Unpacker
from seeklib.readers.errors import blaming
from seeklib.readers.files import File, files_in
from seeklib.readers.platforms import slack, telegram, x_archive
from seeklib.readers.rows import Rows

UNREAD = "Other files: left unread"
TABLE_SUFFIXES = {".csv", ".tsv", ".parquet", ".xlsx", ".xls", ".ods", ".jsonl"}
_ATTACHMENT_FOLDERS = ("__uploads", "attachments", ".json_files")


def to_read(files: list[File], unpacker: Unpacker, rows: Rows, depth: int = 0) -> list[File]:
    """The plain files that may hold posts or tables. The others are noted, and never opened."""
    plain = []
    for file in _wanted(files, rows):
        with blaming(file.path.name):
            members = unpacker.members(file, depth)
            plain += [file] if members is None else to_read(members, unpacker, rows, depth + 1)
    # Files near the top come first, so that names are known before the posts that use them.
    return sorted(plain, key=lambda file: (len(file.path.parts), file.path))


def would_read(path: Path, source: Path) -> bool:
    """Whether a table written to `path` would replace a file of the data at `source`, or be read as one of it."""
    path = path.resolve()
    source = source.resolve()
    if source not in path.parents or not source.is_dir():
        return path == source
    written = File(PurePosixPath(path.relative_to(source.parent)), 0, io.BytesIO, path)
    if tables := _named_tables([*files_in(source), written]):
        return written in tables
    # Among exports, a table of results is not recognised, and so is left unread, unless its name says what it is.
    return written.stem in COLUMNS or (path.is_file() and path.suffix != ".html")


def _wanted(files: list[File], rows: Rows) -> list[File]:
    if len(files) == 1 and files[0].chosen:
        return files
    if tables := _named_tables(files):
        for file in tables:
            file.chosen = True
        unread = set(files) - set(tables)
    else:
        files = slack.without_private(files, rows)
        unread = {*_attachments(files), *slack.extras(files, rows), *telegram.extras(files), *x_archive.extras(files)}
    rows.notes.add(UNREAD, [file.path.name for file in files if file in unread])
    return [file for file in files if file not in unread]


def _named_tables(files: list[File]) -> list[File]:
    """Where the top folder has a table called posts, the tables beside it are the data set and nothing else is."""
    top = min((len(file.path.parts) for file in files), default=0)
    tables = [file for file in files if len(file.path.parts) == top and file.stem in COLUMNS]
    tables = [file for file in tables if TABLE_SUFFIXES & {suffix.lower() for suffix in file.path.suffixes[:1]}]
    return tables if any(file.stem == "posts" for file in tables) else []


def _attachments(files: list[File]) -> list[File]:
    """What exporters download beside the messages. A chat may have a channel called attachments."""
    inside = [
        file
        for file in files
        if any(folder.lower().endswith(_ATTACHMENT_FOLDERS) for folder in file.path.parts[1:-1])
        and not slack.is_day(file)
    ]
    return inside if len(inside) < len(files) else []
