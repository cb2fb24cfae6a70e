"""The workspace's SQLite file. Each change is one transaction, so two tabs or a killed process lose nothing."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from seeklib.base.errors import SeeklibError
from seeklib.workspace.migrations import MIGRATIONS


def folder() -> Path:
    """Where the workspace is, or would be."""
    return Path(os.environ.get("SEEKLIB_HOME") or user_data_path("seeklib", appauthor=False)).expanduser()


def home() -> Path:
    """The workspace's folder, made if need be."""
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder()


def _file() -> Path:
    return folder() / "workspace.sqlite"


def exists() -> bool:
    """Commands that only read the workspace do not create one."""
    return _file().is_file()


def is_writable() -> bool:
    nearest = next(path for path in (folder(), *folder().resolve().parents) if path.exists())
    return os.access(nearest, os.W_OK) and (not exists() or os.access(_file(), os.W_OK))


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """For changing the workspace: all of the block takes effect, or none of it."""
    if not is_writable():
        raise SeeklibError(f"The workspace {folder()} cannot be written to. SEEKLIB_HOME moves it.")
    home()
    with _connected(_file()) as database:
        database.execute("PRAGMA secure_delete = ON")  # or deleted text would stay in the file's free pages
        database.execute("BEGIN IMMEDIATE")
        _migrate(database)
        yield database
        database.execute("COMMIT")


def query(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    """The rows of a SELECT. It needs no right to write, and a workspace that does not exist has no rows."""
    if not exists():
        return []
    with _connected(_file()) as database:
        if _version(database) == len(MIGRATIONS):
            return database.execute(statement, values).fetchall()
        if not is_writable():
            with _connected(":memory:") as copy:
                database.backup(copy)
                _migrate(copy)
                return copy.execute(statement, values).fetchall()
    with transaction() as database:
        return database.execute(statement, values).fetchall()


@contextmanager
def _connected(path: Path | str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
            yield database
    except sqlite3.Error as error:
        raise SeeklibError(
            f"The workspace {_file()} cannot be used: {error}. Restore it from a backup, or move it away to start anew."
        ) from None


def _version(database: sqlite3.Connection) -> int:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise SeeklibError(f"{_file()} was written by a newer seeklib. Update seeklib to open it.")
    return version


def _migrate(database: sqlite3.Connection) -> None:
    for version in range(_version(database), len(MIGRATIONS)):
        for statement in MIGRATIONS[version]:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {version + 1}")


def setting(name: str) -> str | None:
    """A setting of the whole workspace."""
    return next((value for (value,) in query("SELECT value FROM settings WHERE name = ?", name)), None)


def set_setting(name: str, value: str, replace: bool = True) -> None:
    with transaction() as database:
        database.execute(f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO settings VALUES (?, ?)", (name, value))
