"""From paths to the files in them, and from bytes to text."""

import io
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from seeklib.base.errors import SeeklibError
from seeklib.corpus.notes import Notes
from seeklib.readers.errors import EncodingError

MOST_FILES = 500_000
CUT_OFF = "Files cut off or damaged: loaded up to that point"
_OTHER_ENCODINGS = {
    "utf-16le": "Files read as UTF-16",
    "utf-16be": "Files read as UTF-16",
    "windows-1252": "Files read as Windows-1252, since they are not valid UTF-8 (if letters look wrong, choose another "
    "encoding, such as UTF-8)",
}
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # or it writes to standard error


@dataclass(eq=False)
class File:
    """A file on disk or inside an archive."""

    path: PurePosixPath
    """Where the user would look for it, from the folder or archive that they gave."""
    size: int
    """In bytes. 0 for a compressed stream, which does not declare it."""
    open: Callable[[], IO[Any]]
    source: Path
    """The file on disk that it is, or is inside."""
    chosen: bool = False
    """Named by the user, and so an error if it cannot be read."""
    is_cut_off: bool = False
    """Reading has come to the end of an unfinished compressed stream."""

    @property
    def stem(self) -> str:
        return self.path.name.split(".")[0].lower()

    def head(self, size: int = 8) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def text(self, encoding: str | None, sample: int = 2**24, notes: Notes | None = None) -> IO[str]:
        """The file as text, in the encoding given or else the one that fits its first `sample` bytes.

        `notes` are told if that is not UTF-8.
        """
        if encoding is None:
            # A cut may fall inside a character, so the sample ends on a whole one.
            head = self.head(sample)
            head = head[: len(head) // 2 * 2] if b"\0" in head else head.rstrip(bytes(range(0x80, 0x100)))
            from bs4.dammit import UnicodeDammit  # slow to import

            encoding = UnicodeDammit(head or b" ", user_encodings=["utf-8", "windows-1252"]).original_encoding
            if encoding not in ("utf-8", *_OTHER_ENCODINGS):
                raise EncodingError(
                    "It is not UTF-8, UTF-16 or Windows-1252 text.", advice="Name its encoding with --encoding."
                )
            if notes is not None and encoding in _OTHER_ENCODINGS:
                notes.add(_OTHER_ENCODINGS[encoding], [self.path.name], is_loss=encoding == "windows-1252")
        return io.TextIOWrapper(self.open(), encoding, errors="replace")


def on_disk(path: Path, shown: PurePosixPath, chosen: bool = False) -> File:
    """The file at `path`, which messages call `shown`."""
    return File(shown, path.stat().st_size, partial(path.open, "rb"), path, chosen)


def files_in(path: Path) -> list[File]:
    """The file at `path`, or all that are not hidden in the folder there."""
    if path.is_file():
        return [on_disk(path, PurePosixPath(path.name), chosen=True)]
    if not path.is_dir():
        raise SeeklibError(f"There is no file or folder at {path}.")
    found = []
    for entry in path.rglob("*"):
        shown = PurePosixPath(path.resolve().name, *entry.relative_to(path).parts)
        if entry.is_file() and not is_hidden(shown.parts[1:]):
            found.append(on_disk(entry, shown))
            check_count(len(found))
    return found


def is_hidden(parts: tuple[str, ...]) -> bool:
    """Whether a path is one that an operating system or editor made for itself."""
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in parts)


def check_count(files: int) -> None:
    """Refuse more files than the limit."""
    if files > MOST_FILES:
        raise SeeklibError(f"It holds more than {MOST_FILES:,} files, which is the limit.")
