"""Telegram Desktop's result.json: one chat, or all of an account's."""

import re
from typing import Any

from seeklib.readers.files import File
from seeklib.readers.rows import PRIVATE, Platform, Record, Rows, dig

_PRIVATE_CHATS = ("personal_chat", "bot_chat", "saved_messages", "replies", "verification_codes")


def extras(files: list[File]) -> list[File]:
    """The photos, documents and so on in the folders beside a result.json."""
    roots = {file.path.parent for file in files if file.path.name == "result.json" and _is_export(file)}
    return [
        file for file in files if file.path.name != "result.json" and not roots.isdisjoint(file.path.parent.parents)
    ]


def _is_export(file: File) -> bool:
    return bool(re.search(rb'"(?:from_id|actor_id|date_unixtime|personal_information|about)"', file.head(4096)))


def read(export: Record, rows: Rows) -> None:
    """Add a chat's messages. Of a whole account's chats, the private ones stay out."""
    if "messages" in export:
        _read_chat(export, rows)
    for chat in [*(dig(export, "chats.list") or []), *(dig(export, "left_chats.list") or [])]:
        if chat.get("type") in _PRIVATE_CHATS and not rows.options.private:
            rows.notes.add(PRIVATE, [str(chat["id"])])
        else:
            _read_chat(chat, rows)


def _read_chat(chat: Record, rows: Rows) -> None:
    topics = rows.memory["Telegram topics"]
    topic_of = rows.memory["Telegram messages' topics"]
    for message in chat["messages"]:
        post_id = f"{chat.get('id')}/{message['id']}"
        if message["type"] != "message":
            rows.notes.add("Joins, deletions and other housekeeping: skipped", [message.get("action") or "unknown"])
            if message.get("action") == "topic_created":
                topics[post_id] = message.get("title")
            continue
        if "date_unixtime" not in message:
            rows.notes.add("Telegram messages with a local time only: taken as UTC", [post_id])
        parent = None
        if "reply_to_message_id" in message:
            peer = str(message.get("reply_to_peer_id") or chat.get("id")).removeprefix("channel")
            parent = f"{peer}/{message['reply_to_message_id']}"
        # In a group with topics, every message that is no reply names its topic's creation as its parent.
        if topic := topics.get(parent) or topic_of.get(parent):
            topic_of[post_id] = topic
        rows.person(message.get("from_id"), name=message.get("from"))
        rows.post(
            post_id=post_id,
            author_id=message.get("from_id"),
            created_at=message.get("date_unixtime") or message["date"],
            text=_text(message.get("text") or dig(message, "poll.question") or ""),
            reply_to=None if parent in topics else parent,
            kind="repost" if "forwarded_from" in message else None,
            channel=topic or chat.get("name"),
            score=sum(reaction.get("count", 0) for reaction in message.get("reactions") or []),
            url=f"https://t.me/c/{post_id}" if str(chat.get("type")).endswith(("supergroup", "channel")) else None,
        )


def _text(pieces: Any) -> str:
    """A text with any formatting is a list of strings and entities."""
    if isinstance(pieces, str):
        return pieces
    if isinstance(pieces, list):
        return "".join(map(_text, pieces))
    match pieces["type"]:
        case "code":
            return f"`{pieces['text']}`"
        case "pre":
            return f"\n```\n{pieces['text']}\n```\n"
        case "text_link":
            return f"{pieces['text']} {pieces['href']} "
        case _:
            return pieces["text"]


def _recognises(record: Record) -> bool:
    messages = record.get("messages")
    if not isinstance(messages, list):
        return isinstance(dig(record, "chats.list"), list)
    first = messages[0] if messages else None
    is_message = dig(first, "type") in ("message", "service") and dig(first, "ts") is None  # Slack's have `ts`
    return is_message and ("type" in record or dig(first, "date_unixtime") is not None)


PLATFORM = Platform("Telegram", _recognises, read)
