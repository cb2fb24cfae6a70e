"""Formats that people are likely to try and that seeklib does not read, so that it can say what they are."""

import re

from seeklib.readers.errors import UnrecognisedError
from seeklib.readers.files import File

_SIGNS = {
    "a PDF document": rb"%PDF",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a sound or video file": rb"RIFF.{4}(?:WEBP|WAVE|AVI )|OggS|\0\0\0.ftyp",
    "an SQLite database": rb"SQLite format 3",
    "an Outlook mailbox (save it as mbox)": rb"!BDN",
    "a RAR archive (unpack it first)": rb"Rar!",
    "a tar archive (unpack it first)": rb".{257}ustar[\0 ]",
    "a web page (for Discord and Telegram, export as JSON)": rb"(?i:\s*<(?:!doctype html|html))",
    "a WhatsApp chat": rb"\W{0,4}\d\d?[./]\d\d?[./]\d{2,4},? \d\d?:\d\d[^\n,;]{0,12}(?:\] | - )",
    "a Discord chat as plain text (export it as JSON)": rb"={20,}\s+Guild: ",
    "an ActivityPub archive, such as Mastodon's outbox": rb'\s*\{\s*"@context".{0,2000}?"OrderedCollection"',
    "a Facebook or Instagram chat": rb'\s*\{\s*"participants".*"sender_name".*"timestamp_ms"',
}
_DOCUMENTS = (".doc", ".docx", ".odt", ".ppt", ".pptx", ".epub")


def refuse(file: File) -> None:
    """Raise an error that names the file's format, if it is one of these."""
    head = file.head(4096).removeprefix(b"\xef\xbb\xbf")
    found = [name for name, sign in _SIGNS.items() if re.match(sign, head, re.DOTALL)]
    if file.path.suffix.lower() in _DOCUMENTS:
        found.append("a document")
    if found:
        raise UnrecognisedError(f"It is {found[0]}, which seeklib does not read.")
