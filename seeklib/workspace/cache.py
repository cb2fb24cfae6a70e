"""Fitted models and test results on disk, keyed by data, settings and version. The folder is safe to delete."""

from __future__ import annotations

import hashlib
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

import seeklib
from seeklib.base.files import write
from seeklib.base.packing import pack, unpack
from seeklib.corpus import Corpus
from seeklib.workspace.database import home

Value = TypeVar("Value")
_computing: WeakValueDictionary[tuple[str, str], threading.Lock] = WeakValueDictionary()
MOST_BYTES = 2 * 10**9


@cache
def _version() -> bytes:
    """Of the code and of the libraries whose objects are pickled."""
    package = Path(seeklib.__file__).parent
    sources = b"".join(path.read_bytes() for pattern in ("*.py", "*.txt") for path in sorted(package.rglob(pattern)))
    return hashlib.sha256(
        sources + repr([sys.version, *map(version, ("numpy", "scipy", "pandas", "scikit-learn"))]).encode()
    ).digest()


def _path(corpus: Corpus, key: object) -> Path:
    return home() / "cache" / f"{corpus.digest}-{hashlib.sha256(_version() + repr(key).encode()).hexdigest()[:24]}"


def cached(corpus: Corpus, key: object, compute: Callable[[], Value]) -> Value:
    """`compute()`, unless it has been run for this corpus and `key`, whose repr must show all of it."""
    with _computing.setdefault((corpus.digest, repr(key)), threading.Lock()):
        return _loaded_or_computed(corpus, key, compute)


def _loaded_or_computed(corpus: Corpus, key: object, compute: Callable[[], Value]) -> Value:
    # Whatever is wrong with the cache, the answer is to compute.
    with suppress(Exception):
        value = unpack((path := _path(corpus, key)).read_bytes(), corpus)
        path.touch()
        return value
    value = compute()
    with suppress(OSError):
        if len(packed := pack(value, corpus)) < MOST_BYTES / 2:
            write(packed, path := _path(corpus, key))
            _trim(path.parent)
    return value


def _trim(folder: Path) -> None:
    total = 0
    for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
        if (total := total + path.stat().st_size) > MOST_BYTES:
            path.unlink(missing_ok=True)
