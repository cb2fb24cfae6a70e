"""Slack workspace exports: users.json, and a folder of daily files for each channel."""

import html
import re

from seeklib.readers.rows import Platform, Record, Rows, dig

_HOUSEKEEPING = re.compile(r"(?:channel|group)_\w+|bot_(?:add|remove|enable|disable)|tombstone|(?:un)?pinned_item")
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


def _plain(text: str, rows: Rows) -> str:
    def shown(markup: re.Match[str]) -> str:
        sign, target, label = markup.groups()
        if sign == "@":
            name = dig(rows.people.get(target), "name") or ""
            return "@" + (name if re.fullmatch(r"[\w.\-]+", name) else target)
        return (label or target) if sign else target

    return html.unescape(_MARKUP.sub(shown, text))


def read(record: Record, rows: Rows) -> None:
    if "profile" in record:
        is_bot = bool(record.get("is_bot")) or record["id"] == "USLACKBOT"
        full_name = dig(record, "profile.real_name") or record.get("real_name")
        rows.person(record["id"], name=record.get("name"), full_name=full_name, bot=is_bot)
        return
    if "ts" not in record or _HOUSEKEEPING.fullmatch(record.get("subtype") or ""):
        rows.notes.add("Joins, deletions and other housekeeping: skipped", [record.get("subtype") or "no time"])
        return
    channel = rows.path_parts[-2] if len(rows.path_parts) > 1 else "channel"
    author = record.get("user") or record.get("bot_id") or dig(record, "comment.user")
    if author == "USLACKBOT" or author == record.get("bot_id"):
        rows.person(author, name=record.get("username"), bot=True)
    thread = record.get("thread_ts")
    rows.post(
        post_id=f"{channel}/{record['ts']}",
        author_id=author,
        created_at=record["ts"],
        text=_plain(record.get("text") or "", rows),
        reply_to=f"{channel}/{thread}" if thread and thread != record["ts"] else None,
        channel=channel,
        score=sum(reaction.get("count", 0) for reaction in record.get("reactions") or []),
    )


def _recognises(record: Record) -> bool:
    is_message = record.get("type") == "message" and ("ts" in record or "subtype" in record)
    return is_message or (isinstance(record.get("profile"), dict) and "id" in record and "name" in record)


PLATFORM = Platform("Slack", _recognises, read)
