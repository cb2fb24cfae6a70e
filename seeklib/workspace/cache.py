"""The one cache on disk: fitted models and test results, keyed by data, settings and version. It is safe to delete."""

import hashlib
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import seeklib
from seeklib.base.files import write
from seeklib.base.packing import pack, unpack
from seeklib.corpus import Corpus
from seeklib.workspace import database

Value = TypeVar("Value")
MOST_BYTES = 2 * 10**9


class DiskCache:
    """The cache as it is now. After `clear`, work that began earlier can no longer write to it."""

    def __init__(self) -> None:
        root = database.folder() / "cache"
        self.folder = root / secrets.token_hex(8)
        with suppress(OSError):  # a workspace that cannot be written to still works
            self.folder = min((path for path in root.glob("*") if path.is_dir()), default=self.folder)
            database.home()
            self.folder.mkdir(0o700, parents=True, exist_ok=True)

    def value(self, corpus: Corpus, key: str, compute: Callable[[], Value]) -> Value:
        """`compute()`, unless its result is stored for this very `corpus` and `key`."""
        name = f"{corpus.digest} {key}"
        value = self.load(name, corpus)
        if value is None:
            value = compute()
            self.save(name, value, corpus)
        return value

    def has_value(self, corpus: Corpus, key: str) -> bool:
        """Whether `value` is likely to compute nothing."""
        return os.path.isfile(self._path(f"{corpus.digest} {key}"))

    def load(self, name: str, corpus: Corpus) -> Any:
        """What was saved under `name`, now referring to `corpus`; None if it is missing or at all doubtful."""
        with suppress(Exception):
            return unpack(_trusted_content(self._path(name)), corpus)
        return None

    def save(self, name: str, value: Any, corpus: Corpus) -> None:
        """Keep `value`, less the `corpus` that it refers to, if there is room and the right to write."""
        path = self._path(name)
        with suppress(OSError):
            packed = pack(value, corpus)
            if len(packed) < MOST_BYTES / 2:
                write(packed, path, mode=0o600, heading=_checksum(path, packed))
                self._trim()

    def _path(self, name: str) -> Path:
        return self.folder / hashlib.sha256(f"{_version()} {name}".encode()).hexdigest()[:32]

    def _trim(self) -> None:
        files = [path for path in self.folder.parent.rglob("*") if path.is_file()]
        total = 0
        for path in sorted(files, key=lambda path: -path.stat().st_mtime):
            total += path.stat().st_size
            if total > MOST_BYTES:
                path.unlink(missing_ok=True)


def lineage(corpus: Corpus) -> str:
    """For a name that stays the same while a corpus grows. It proves nothing about the posts: `digest_of` does."""
    return repr(corpus.posts[["post_id", "author_id", "created_at"]].iloc[0].tolist())


def scratch_folder() -> TemporaryDirectory[str]:
    """For uploads. It lies in the workspace, where `clear` finds it even after a killed process."""
    (database.home() / "uploads").mkdir(exist_ok=True)
    return TemporaryDirectory(dir=database.folder() / "uploads")


def clear() -> None:
    """Empty the whole cache. Models hold words of the posts, so deleting posts must do this too."""
    doomed = database.folder() / "cache.deleted"
    shutil.rmtree(doomed, ignore_errors=True)
    with suppress(FileNotFoundError):
        (database.folder() / "cache").rename(doomed)  # in one step, so that no file lands in it meanwhile
        shutil.rmtree(doomed)
    shutil.rmtree(database.folder() / "uploads", ignore_errors=True)


def _trusted_content(path: Path) -> bytes:
    """Unpickling runs code, so the file must be whole and one that only this user could have written."""
    with path.open("rb") as stream:
        status = os.fstat(stream.fileno())
        if os.name == "posix" and (status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)):
            raise PermissionError(path)
        checksum = stream.read(hashlib.sha256().digest_size)
        packed = stream.read()
    if checksum != _checksum(path, packed):
        raise ValueError(path)
    with suppress(OSError):
        os.utime(path)  # the files used longest ago go first
    return packed


def _checksum(path: Path, packed: bytes) -> bytes:
    digest = hashlib.sha256(path.name.encode())
    digest.update(packed)
    return digest.digest()


@cache
def _version() -> str:
    """Of the code, of the files that ship with it, and of the libraries whose objects or words are pickled."""
    package = Path(seeklib.__file__).parent
    files = sorted(
        Path(folder, name)
        for folder, _, names in os.walk(package)
        for name in names
        if name.endswith((".py", ".txt", ".json", ".csv", ".npz"))
    )
    libraries = [sys.version, *map(version, ("numpy", "scipy", "pandas", "scikit-learn", "PyStemmer", "regex"))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files)) + repr(libraries).encode()).hexdigest()
