"""The workspace's SQLite file. Each change is one transaction, so two tabs or a killed process lose nothing."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_data_path

from seeklib.base.errors import SeeklibError

# Step n takes a file from version n to n + 1. Released steps never change.
MIGRATIONS = (
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE communities (id INTEGER PRIMARY KEY, name TEXT NOT NULL)",
        "CREATE TABLE marks (community INTEGER, kind TEXT, mark INTEGER, PRIMARY KEY (community, kind, mark))",
        "CREATE TABLE exports (digest TEXT PRIMARY KEY, community INTEGER NOT NULL)",
        # A log: an item's newest row holds, and undoing deletes the newest change.
        """CREATE TABLE decisions (id INTEGER PRIMARY KEY, change INTEGER NOT NULL, community INTEGER NOT NULL,
           list TEXT NOT NULL, item TEXT NOT NULL, value TEXT, note TEXT NOT NULL,
           at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')))""",
        "CREATE INDEX decisions_by_list ON decisions (community, list, item)",
        """CREATE TABLE datasets (digest TEXT PRIMARY KEY, name TEXT NOT NULL, posts INTEGER NOT NULL, source TEXT,
           details TEXT NOT NULL, at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')))""",
    ),
)


def folder() -> Path:
    return Path(os.environ.get("SEEKLIB_HOME") or user_data_path("seeklib", appauthor=False)).expanduser()


def home() -> Path:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder()


def exists() -> bool:
    """Commands that only read the workspace do not create one."""
    return (folder() / "workspace.sqlite").is_file()


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    path = home() / "workspace.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE")
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise SeeklibError(f"{path} was written by a newer seeklib. Update seeklib to open it.")
            for number, statements in enumerate(MIGRATIONS[version:], version + 1):
                for statement in (*statements, f"PRAGMA user_version = {number}"):
                    database.execute(statement)
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        raise SeeklibError(f"The workspace {path} cannot be used: {error}. SEEKLIB_HOME moves it.") from None


def setting(name: str, first: str | None = None) -> str | None:
    """A stored setting. If there is none yet, `first` becomes it."""
    with transaction() as database:
        if first is not None:
            database.execute("INSERT OR IGNORE INTO settings VALUES (?, ?)", (name, first))
        return next(
            (value for (value,) in database.execute("SELECT value FROM settings WHERE name = ?", (name,))), None
        )


def set_setting(name: str, value: str) -> None:
    with transaction() as database:
        database.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))
