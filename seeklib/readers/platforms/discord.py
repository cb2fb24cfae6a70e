"""Discord channels and threads, as DiscordChatExporter writes them in JSON."""

import re

from seeklib.readers.rows import PRIVATE, Platform, Record, Rows, dig

# Older versions of the exporter give a number where they know no name. 20 and 23 are bots' answers to commands.
_REPLIES = ("Reply", "19")
_MESSAGES = ("Default", "0", *_REPLIES, "20", "23", "ChatInputCommand", "ContextMenuCommand")
_DELETED_USER = "456226577798135808"  # the one account to which Discord gives every deleted account's messages


def read(export: Record, rows: Rows) -> None:
    """Add the messages of one channel."""
    channel = export["channel"]
    kind = str(channel.get("type"))
    if kind.startswith("Direct") and not rows.options.private:
        rows.notes.add(PRIVATE, [channel["id"]])
        return
    # A thread has the id of the message that it hangs from, and its `category` is the channel that it is in.
    is_thread = kind.endswith("Thread")
    for message in export["messages"]:
        if str(message["type"]) not in _MESSAGES:
            rows.notes.add("Joins, deletions and other housekeeping: skipped", [message["type"]])
            continue
        text = _text(message, rows)
        parent = dig(message, "reference.messageId") if str(message["type"]) in _REPLIES else None
        if is_thread and message["id"] == channel["id"] and not text.startswith(channel["name"]):
            text = f"{channel['name']}\n{text}"  # a forum post's title
        elif is_thread:
            parent = parent or channel["id"]
        forwarded = message.get("forwardedMessage")
        rows.post(
            post_id=message["id"],
            author_id=_person(message["author"], rows),
            created_at=message["timestamp"],
            text=text or dig(forwarded, "content"),
            reply_to=parent,
            thread_id=channel["id"] if is_thread else None,
            kind="repost" if forwarded else None,
            channel=channel.get("category") if is_thread else channel.get("name"),
            score=sum(reaction.get("count", 0) for reaction in message.get("reactions") or []),
            url=f"https://discord.com/channels/{export['guild']['id']}/{channel['id']}/{message['id']}",
        )


def _person(user: Record, rows: Rows) -> str | None:
    if user["id"] == _DELETED_USER:
        return None
    rows.person(user["id"], name=user.get("name"), full_name=user.get("nickname"), bot=user.get("isBot"))
    return user["id"]


def _text(message: Record, rows: Rows) -> str:
    """With handles in its mentions, where the exporter writes nicknames."""
    text = message.get("content") or ""
    for user in message.get("mentions") or []:
        _person(user, rows)
        handle = user["name"] if re.fullmatch(r"[\w.\-]+", user["name"]) else user["id"]
        written = rf"<@!?{re.escape(user['id'])}>|@{re.escape(user.get('nickname') or user['name'])}(?!\w)"
        text = re.sub(written, f"@{handle}", text)
    return text


PLATFORM = Platform("Discord", lambda record: {"guild", "channel", "messages"} <= record.keys(), read)
