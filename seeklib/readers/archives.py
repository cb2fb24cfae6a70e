"""The files inside archives and compressed files, within limits."""

import bz2
import gzip
import io
import lzma
import struct
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from seeklib.base.errors import SeeklibError
from seeklib.readers.errors import zstd
from seeklib.readers.files import File, check_count, is_hidden

GB = 10**9
MOST_UNPACKED = 50 * GB
MOST_EXPANSION = 200
MOST_NESTING = 3
ALWAYS_ALLOWED = 200 * 10**6
_UTF8_NAME = 0x800
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    # Reddit's dumps declare a 2 GiB window, which the default decoder refuses.
    b"\x28\xb5\x2f\xfd": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}


class Unpacker(ExitStack):
    """Opens the archives among `files`, and keeps them readable until it closes. The limits hold for all together.

    Nothing is ever written under its own name.
    """

    def __init__(self, files: list[File]) -> None:
        super().__init__()
        self._packed = sum(file.size for file in files)
        self._unpacked = 0
        self._files = 0

    def members(self, file: File, depth: int = 0) -> list[File] | None:
        """The files directly inside `file`, which lies `depth` archives deep. None if it is no archive."""
        head = file.head()
        members = None
        if head.startswith(b"PK"):
            members = self._zip_members(file)
        elif head.startswith(b"7z\xbc\xaf"):
            members = self._seven_zip_members(file)
        elif opener := next((opener for magic, opener in _COMPRESSED.items() if head.startswith(magic)), None):
            members = [_Stream(file, opener, self).file]
        if members is not None and depth == MOST_NESTING:
            raise SeeklibError(f"It has archives nested more than {MOST_NESTING} deep. Unpack it first.")
        return members

    def count(self, size: int, files: int = 0) -> None:
        """Add to what has been unpacked, and refuse it if that passes a limit."""
        self._unpacked += size
        self._files += files
        check_count(self._files)
        check_size(self._unpacked)
        if self._unpacked > max(ALWAYS_ALLOWED, MOST_EXPANSION * self._packed):
            raise SeeklibError(f"It unpacks to more than {MOST_EXPANSION} times its size, which is the limit.")

    def _zip_members(self, file: File) -> list[File] | None:
        """None for a workbook, which is a zip too."""
        archive = self.enter_context(zipfile.ZipFile(self.enter_context(file.open())))
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        self.count(sum(entry.file_size for entry in entries), len(entries))
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            return None
        return [
            File(file.path / path, entry.file_size, partial(archive.open, entry), file.source)
            for entry in entries
            if not is_hidden((path := _path_of(entry)).parts)
        ]

    def _seven_zip_members(self, file: File) -> list[File]:
        import py7zr  # slow to import, and seldom needed
        from py7zr.io import Py7zIO, WriterFactory

        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        written: dict[str, Path] = {}

        class Numbered(WriterFactory):
            def create(self, filename: str) -> Py7zIO:
                written[filename] = folder / str(len(written))
                return streams.enter_context(written[filename].open("w+b"))  # type: ignore[return-value]

        try:
            with file.open() as raw, py7zr.SevenZipFile(raw) as archive, ExitStack() as streams:  # type: ignore[arg-type]
                sizes = {entry.filename: entry.uncompressed for entry in archive.list() if not entry.is_directory}
                self.count(sum(sizes.values()), len(sizes))
                # Most of a Stack Exchange dump is edit history and votes, which are not read.
                dump = [name for name in sizes if PurePosixPath(name).name in ("Posts.xml", "Users.xml")]
                archive.extract(targets=dump or list(sizes), factory=Numbered())
        except (py7zr.exceptions.ArchiveError, py7zr.PasswordRequired, struct.error) as error:
            raise OSError(error.args[-1] if error.args else "not a whole 7z archive") from error
        return [
            File(file.path / name.lstrip("/"), path.stat().st_size, partial(path.open, "rb"), file.source)
            for name, path in written.items()
        ]


def check_size(unpacked: int) -> None:
    """Refuse more bytes than the limit."""
    if unpacked > MOST_UNPACKED:
        raise SeeklibError(f"It unpacks to more than {MOST_UNPACKED // GB} GB, which is the limit.")


def _path_of(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:  # Slack and macOS write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/").lstrip("/"))


class _Stream:
    """A compressed file. It declares no size, so its bytes are counted as they come, once however often it is read."""

    def __init__(self, packed: File, opener: Callable[[IO[bytes]], Any], unpacker: Unpacker) -> None:
        self.packed = packed
        self.opener = opener
        self.unpacker = unpacker
        self.counted = 0
        self.file = File(packed.path, 0, lambda: io.BufferedReader(_Reading(self), 2**20), packed.source, packed.chosen)


class _Reading(io.RawIOBase):
    def __init__(self, stream: _Stream) -> None:
        self._stream = stream
        self._raw = stream.packed.open()
        self._plain = stream.opener(self._raw)
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._plain.read1(len(buffer))
        except EOFError:
            self._stream.file.is_cut_off = True
            return 0
        self._position += len(data)
        if self._position > self._stream.counted:
            self._stream.unpacker.count(self._position - self._stream.counted)
            self._stream.counted = self._position
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._raw.close()
        super().close()
