"""Mailing lists: mbox files, pipermail's monthly archives, and single messages."""

import email
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime

import pandas as pd

from seeklib.readers.files import File
from seeklib.readers.html import plain_text
from seeklib.readers.platforms.mail_text import own_words
from seeklib.readers.rows import Rows

NAME = "Mailing list"
# Pipermail does not escape a body's lines that start with "From ", so a separator must also hold a time.
_SEPARATOR = re.compile(rb"From .* (\w{3} \w{3} [ \d]?\d \d\d:\d\d(?::\d\d)?(?: \S+)? \d{4})(?: \S+)?\s*$")
_MESSAGE_ID = re.compile(r"<([^<>]+)>")
_LIST_TAG = re.compile(r"^\s*\[([^\]]+)\]\s*")
_PIPERMAIL_SENDER = re.compile(r"([^<>()]+?)\s*\((.*)\)")
_AT = re.compile(r" (?:at|en) ")
# The R project's archives blot out letters of each address, in ways that changed over the years.
_BLOTTED_AT = re.compile(r" (?:@end[i|]ng [f|]rom|m@iii@g oii|m@ili@g off) ")
_BLOTS = str.maketrans("asn.@lf|", "_____iii")


def recognises(file: File) -> bool:
    """Whether the file is an mbox or a single message."""
    first_line = file.head(1024).removeprefix(b"\xef\xbb\xbf").lstrip().partition(b"\n")[0]
    return bool(_SEPARATOR.match(first_line)) or file.path.suffix.lower() == ".eml"


def read(file: File, rows: Rows) -> None:
    """Add each message to `rows` as a post."""
    rows.formats[NAME] = None
    rows.last_steps.add(_join_spellings)
    for message, received in _messages(file):
        references = _ids(message, "References")
        parents = _ids(message, "In-Reply-To") or references[-1:]
        subject = _header(message, "Subject")
        tag = _LIST_TAG.match(subject)
        list_ids = _ids(message, "List-Id")
        subject = _LIST_TAG.sub("", subject)
        text = own_words(_body(message, rows), is_reply=bool(parents) or subject.lower().startswith("re:"))
        if not parents:
            text = f"{subject}\n{text}".strip()
        rows.post(
            post_id=next(iter(_ids(message, "Message-ID")), _header(message, "Message-ID")),
            author_id=_sender(message, rows),
            created_at=_time(_header(message, "Date")) or _time(received),
            text=text,
            reply_to=parents[0] if parents else None,
            thread_id=references[0] if references else None,
            channel=list_ids[0].partition(".")[0] if list_ids else tag and tag[1],
        )


def _messages(file: File) -> Iterator[tuple[Message, str]]:
    """Each message, with the time on its separator. `mailbox.mbox` needs a path, and splits at every "From "."""
    lines: list[bytes] = []
    received = ""
    with file.open() as stream:
        for line in stream:
            if separator := _SEPARATOR.match(line.removeprefix(b"\xef\xbb\xbf")):
                if lines:
                    yield email.message_from_bytes(b"".join(lines)), received
                lines = []
                received = separator[1].decode(errors="replace")
            elif lines or line.strip():
                lines.append(line)
    if lines:
        yield email.message_from_bytes(b"".join(lines)), received


def _decoded(content: bytes | str, *encodings: str | None) -> str:
    if isinstance(content, str):
        return content
    from bs4.dammit import UnicodeDammit  # slow to import

    return UnicodeDammit(content, [*filter(None, encodings), "utf-8", "windows-1252"]).unicode_markup or ""


def _header(message: Message, name: str) -> str:
    value = message.get(name, "")
    if isinstance(value, str):  # decode_header would lose the space at a fold
        value = " ".join(value.split())
    with suppress(HeaderParseError):
        value = "".join(_decoded(*piece) for piece in decode_header(value))
    return " ".join(str(value).split())


def _ids(message: Message, name: str) -> list[str]:
    return [found.replace(" ", "") for found in _MESSAGE_ID.findall(_header(message, name))]


def _time(written: str) -> str | None:
    try:
        return parsedate_to_datetime(written).isoformat()
    except (ValueError, OverflowError):
        return None


def _body(message: Message, rows: Rows) -> str:
    parts = [part for part in message.walk() if part.get_content_disposition() != "attachment"]
    for content_type in ("text/plain", "text/html"):
        for part in parts:
            content = part.get_payload(decode=True)
            if part.get_content_type() == content_type and isinstance(content, bytes):
                text = _decoded(content, part.get_content_charset(), rows.options.encoding)
                if not part.get_content_charset() and not rows.options.encoding and text.encode() != content:
                    rows.notes.add("Messages with no stated encoding: read as Windows-1252", [rows.path_parts[-1]])
                return text if content_type == "text/plain" else _without_markup(text)
    return ""


def _without_markup(markup: str) -> str:
    markup = re.sub(r"(?is)<(head|style)\b.*?</\1>|<blockquote\b.*</blockquote>", "", markup)
    return plain_text(pd.Series([markup], dtype="str")).iloc[0]


def _sender(message: Message, rows: Rows) -> str | None:
    name, address = _name_and_address(_header(message, "From"))
    if " via " in name:  # the list put its own address in the sender's place
        name = name.rpartition(" via ")[0].strip("'")
        original = _name_and_address(_header(message, "X-Original-From") or _header(message, "Reply-To"))[1]
        address = original if original not in ("", address) else name
    person_id = _person_id(address)
    if person_id and not _BLOTTED_AT.search(address):
        rows.memory["Plain addresses"][person_id] = _blotted(address)
    rows.person(person_id, name=name if name not in ("", address) else None)
    return person_id


def _name_and_address(sender: str) -> tuple[str, str]:
    if found := _PIPERMAIL_SENDER.fullmatch(sender):
        return found[2].strip('"'), found[1]
    if found := re.fullmatch(r"(.*)<([^<>]+)>", sender):  # a decoded name may hold commas, which parseaddr splits at
        return found[1].strip('" '), found[2]
    return ("", sender) if _AT.search(sender) or _BLOTTED_AT.search(sender) else parseaddr(sender)


def _person_id(address: str) -> str | None:
    """The same for every spelling of an address: in any case, with " at " for "@", with or without a "+tag"."""
    if _BLOTTED_AT.search(address):
        return _blotted(address)
    return re.sub(r"\+[^@]*@", "@", _AT.sub("@", address).lower()) or None


def _blotted(address: str) -> str:
    """What is left of an address under every way of blotting it."""
    pieces = _BLOTTED_AT.split(address) if _BLOTTED_AT.search(address) else _AT.sub("@", address).split("@")
    return "@".join(piece.lower().partition("+")[0].translate(_BLOTS) for piece in pieces)


def _join_spellings(rows: Rows) -> None:
    """Whoever appears both plain and blotted goes by the blotted address, which is how their next mail will come."""
    same = {plain: blotted for plain, blotted in rows.memory["Plain addresses"].items() if blotted in rows.people}
    for table, column in (("posts", "author_id"), ("people", "person_id")):
        for frame in rows.frames[table]:
            if same and column in frame:
                frame[column] = frame[column].map(same).fillna(frame[column])
