"""Slack workspace exports: users.json, and a folder of daily files for each channel."""

import html
import re
from pathlib import PurePosixPath

from seeklib.readers.errors import blaming
from seeklib.readers.files import File
from seeklib.readers.records import records
from seeklib.readers.rows import PRIVATE, Platform, Record, Rows, dig

# Every other subtype is a notice that Slack wrote: a join, a pin, a reminder, a huddle.
_MESSAGES = ("", "bot_message", "me_message", "thread_broadcast", "reply_broadcast", "file_share", "file_comment")
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_PRIVATE_FOLDER = re.compile(r"D[A-Z\d]{8,}|mpdm-.*")
_CANVAS_FOLDER = re.compile(r"FC[:_]F[A-Z\d]+[:_].*")


def is_day(file: File) -> bool:
    """Whether the file is named like a channel's messages of one day."""
    return bool(_DAY.fullmatch(file.path.name))


def without_private(files: list[File], rows: Rows) -> list[File]:
    """`files` less the folders of direct messages, unless those were asked for."""
    if rows.options.private or not (roots := _roots(files)):
        return files
    listed = {chat.get("name") or chat["id"] for chat in _listed(files, roots, ("dms.json", "mpims.json"), rows)}
    folders = {
        folder
        for folder in {file.path.parent for file in files if is_day(file)}
        if folder.parent in roots and (folder.name in listed or _PRIVATE_FOLDER.fullmatch(folder.name))
    }
    # By number, since the name of a group's folder lists its members.
    rows.notes.add(PRIVATE, [f"conversation {number + 1}" for number in range(len(folders))])
    return [file for file in files if folders.isdisjoint(file.path.parents)]


def extras(files: list[File], rows: Rows) -> list[File]:
    """All in an export but users and messages: attachments, canvases and their comments, and lists of channels."""
    roots = _roots(files)
    for channel in _listed(files, roots, ("channels.json", "groups.json"), rows):
        rows.memory["Slack channel ids"][channel.get("name")] = channel.get("id")
    found = []
    for file in files:
        if file.path.parent in roots:
            is_extra = file.path.suffix == ".json" and file.stem not in ("users", "org_users")
        elif is_day(file):
            is_extra = bool(_CANVAS_FOLDER.fullmatch(file.path.parent.name))
        else:
            is_extra = not roots.isdisjoint(file.path.parents)
        if is_extra:
            found.append(file)
    return found


def _roots(files: list[File]) -> set[PurePosixPath]:
    """The folders that hold an export."""
    days = {file.path.parent: file for file in files if is_day(file)}
    return {folder.parent for folder, day in days.items() if re.search(rb'"ts": ?"\d{10}\.', day.head(2**16))}


def _listed(files: list[File], roots: set[PurePosixPath], names: tuple[str, ...], rows: Rows) -> list[Record]:
    found: list[Record] = []
    for file in files:
        if file.path.name in names and file.path.parent in roots and file.head(4) != b"null":
            with blaming(file.path.name):
                found += records(file, rows)
            rows.sources[file.source] = None
    return found


def read(record: Record, rows: Rows) -> None:
    """Add a user, a message, or an edit or deletion of one."""
    if "profile" in record:
        is_bot = bool(record.get("is_bot")) or record["id"] == "USLACKBOT"
        full_name = dig(record, "profile.real_name") or record.get("real_name")
        rows.person(record["id"], name=record.get("name"), full_name=full_name, bot=is_bot)
        return
    channel = rows.path_parts[-2] if len(rows.path_parts) > 1 else "channel"
    subtype = record.get("subtype") or ""
    if subtype == "message_changed":  # a later version of the post, which replaces the earlier
        edited = record.get("message") or record | {"ts": record["original_ts"], "subtype": None}
        read(edited, rows)
    elif subtype in _MESSAGES and "ts" in record:
        _read_message(record, channel, rows)
    else:
        rows.notes.add("Joins, deletions and other housekeeping: skipped", [subtype or "no time"])
        if subtype == "message_deleted":
            rows.delete(f"{channel}/{record.get('deleted_ts') or record.get('original_ts')}")


def _read_message(message: Record, channel: str, rows: Rows) -> None:
    author = message.get("user") or message.get("bot_id") or dig(message, "comment.user")
    if author == "USLACKBOT" or author == message.get("bot_id"):
        rows.person(author, name=message.get("username"), bot=True)
    if (profile := message.get("user_profile")) and not dig(rows.people.get(author or ""), "name"):
        rows.person(author, name=profile.get("name") or profile.get("display_name"), full_name=profile.get("real_name"))
    time = message["ts"]
    thread = message.get("thread_ts") if message.get("thread_ts") != time else None
    url = None
    if channel_id := rows.memory["Slack channel ids"].get(channel):
        url = f"https://slack.com/archives/{channel_id}/p{str(time).replace('.', '')}"
        url += f"?thread_ts={thread}&cid={channel_id}" if thread else ""
    rows.post(
        post_id=f"{channel}/{time}",
        author_id=author,
        created_at=time,
        text=_plain(message.get("text") or "", rows),
        reply_to=f"{channel}/{thread}" if thread else None,
        channel=channel,
        score=sum(reaction.get("count", 0) for reaction in message.get("reactions") or []),
        url=url,
    )


def _plain(text: str, rows: Rows) -> str:
    def shown(markup: re.Match[str]) -> str:
        sign, target, label = markup.groups()
        if sign == "@":
            name = dig(rows.people.get(target), "name") or ""
            return "@" + (name if re.fullmatch(r"[\w.\-]+", name) else target)
        return (label or target) if sign else target

    return html.unescape(_MARKUP.sub(shown, text))


def _recognises(record: Record) -> bool:
    is_message = record.get("type") == "message" and ("ts" in record or "subtype" in record)
    return is_message or (isinstance(record.get("profile"), dict) and "id" in record and "name" in record)


PLATFORM = Platform("Slack", _recognises, read)
