"""From paths to the files in them: folders, archives and compressed files, within limits."""

import bz2
import gzip
import io
import lzma
import struct
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import zstandard
from bs4.dammit import UnicodeDammit

from seeklib.base.errors import SeeklibError
from seeklib.readers.rows import UnrecognisedError

GB = 10**9
MOST_UNPACKED, MOST_EXPANSION, MOST_NESTING, MOST_FILES = 50 * GB, 200, 3, 500_000
ALWAYS_ALLOWED = 200 * 10**6
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    # Reddit's dumps declare a 2 GiB window, which the default decoder refuses.
    b"\x28\xb5\x2f\xfd": lambda raw: zstandard.ZstdDecompressor(max_window_size=2**31).stream_reader(
        raw, read_across_frames=True
    ),
}


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[Any]]
    chosen: bool = False
    """Named by the user, and so an error if it cannot be read."""

    @property
    def stem(self) -> str:
        return self.path.name.split(".")[0].lower()

    def head(self, size: int = 8) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def text(self, encoding: str | None, sample: int = 2**24) -> IO[str]:
        """The file as text, in the encoding given or else the one that fits its first `sample` bytes."""
        if encoding is None:
            # A cut may fall inside a character, so the sample ends on a whole one.
            head = self.head(sample)
            head = head[: len(head) // 2 * 2] if b"\0" in head else head.rstrip(bytes(range(0x80, 0x100)))
            encoding = UnicodeDammit(head or b" ", user_encodings=["utf-8", "windows-1252"]).original_encoding
            if encoding not in ("utf-8", "utf-16le", "utf-16be", "windows-1252"):
                raise UnrecognisedError(
                    "It is not UTF-8, UTF-16 or Windows-1252 text. Name its encoding with --encoding."
                )
        return io.TextIOWrapper(self.open(), encoding, errors="replace")


def on_disk(path: Path, shown: PurePosixPath, chosen: bool = False) -> File:
    return File(shown, path.stat().st_size, partial(path.open, "rb"), chosen)


def files_in(path: Path) -> list[File]:
    if path.is_file():
        return [on_disk(path, PurePosixPath(path.name), chosen=True)]
    if not path.is_dir():
        raise SeeklibError(f"There is no file or folder at {path}.")
    found = []
    for entry in path.rglob("*"):
        shown = PurePosixPath(path.resolve().name, *entry.relative_to(path).parts)
        if entry.is_file() and not _hidden(shown.parts[1:]):
            found.append(on_disk(entry, shown))
            _check_archive(len(found), 0, 0)
    return found


def _hidden(parts: tuple[str, ...]) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in parts)


def unpacked(file: File, stack: ExitStack, depth: int = 0) -> Iterator[File]:
    """The plain files inside `file`, readable until `stack` closes. Nothing is ever written under its own name."""
    head = file.head()
    if head.startswith(b"PK"):
        members = _zip_members(file, stack)
    elif head.startswith(b"7z\xbc\xaf"):
        members = _seven_zip_members(file, stack)
    elif opener := next((opener for magic, opener in _COMPRESSED.items() if head.startswith(magic)), None):
        inner = lambda: io.BufferedReader(_Bounded(file, opener), 2**20)  # noqa: E731
        members = [File(file.path, file.size, inner, file.chosen)]
    else:
        members = None
    if members is None:
        yield file
        return
    if depth == MOST_NESTING:
        raise SeeklibError(f"It has archives nested more than {MOST_NESTING} deep. Unpack it first.")
    for member in members:
        yield from unpacked(member, stack, depth + 1)


def _check_archive(count: int, size: int, packed: int) -> None:
    if count > MOST_FILES:
        raise SeeklibError(f"It holds more than {MOST_FILES:,} files, which is the limit.")
    if size > MOST_UNPACKED:
        raise SeeklibError(f"It unpacks to more than {MOST_UNPACKED // GB} GB, which is the limit.")
    if size > max(ALWAYS_ALLOWED, MOST_EXPANSION * packed):
        raise SeeklibError(f"It unpacks to more than {MOST_EXPANSION} times its size, which is the limit.")


def _zip_members(file: File, stack: ExitStack) -> list[File] | None:
    """None for a workbook, which is a zip too."""
    archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(file.open())))
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    _check_archive(len(entries), sum(entry.file_size for entry in entries), file.size)
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        return None
    paths = {entry: PurePosixPath(entry.filename.replace("\\", "/").lstrip("/")) for entry in entries}
    return [
        # An inner archive is measured against its packed size, so that nesting cannot multiply the limit.
        File(file.path / path, entry.compress_size, partial(archive.open, entry))
        for entry, path in paths.items()
        if not _hidden(path.parts)
    ]


def _seven_zip_members(file: File, stack: ExitStack) -> list[File]:
    import py7zr  # slow to import, and seldom needed
    from py7zr.io import Py7zIO, WriterFactory

    folder, written = Path(stack.enter_context(tempfile.TemporaryDirectory())), dict[str, Path]()

    class Numbered(WriterFactory):
        def create(self, filename: str) -> Py7zIO:
            written[filename] = folder / str(len(written))
            return streams.enter_context(written[filename].open("w+b"))  # type: ignore[return-value]

    try:
        with file.open() as raw, py7zr.SevenZipFile(raw) as archive, ExitStack() as streams:  # type: ignore[arg-type]
            sizes = {entry.filename: entry.uncompressed for entry in archive.list() if not entry.is_directory}
            _check_archive(len(sizes), sum(sizes.values()), file.size)
            # Most of a Stack Exchange dump is edit history and votes, which are not read.
            dump = [name for name in sizes if PurePosixPath(name).name in ("Posts.xml", "Users.xml")]
            archive.extract(targets=dump or list(sizes), factory=Numbered())
    except (py7zr.exceptions.ArchiveError, py7zr.PasswordRequired, struct.error) as error:
        raise OSError(error.args[-1] if error.args else "not a whole 7z archive") from error
    share = file.size / max(sum(sizes.values()), 1)
    return [
        File(file.path / name.lstrip("/"), round(path.stat().st_size * share), partial(path.open, "rb"))
        for name, path in written.items()
    ]


class _Bounded(io.RawIOBase):
    """A compressed stream does not declare its size, so the limits are checked while reading."""

    def __init__(self, file: File, opener: Callable[[IO[bytes]], Any]) -> None:
        self._raw, self._packed, self._size = file.open(), file.size, 0
        self._stream = opener(self._raw)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read1(len(buffer))
        except EOFError:  # cut off: the reader finds half a line, and says so
            data = b""
        self._size += len(data)
        _check_archive(1, self._size, self._packed)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._raw.close()
        super().close()
