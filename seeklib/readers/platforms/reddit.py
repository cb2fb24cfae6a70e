"""Reddit: dumps from Pushshift and Arctic Shift, and threads and listings saved from the site."""

import html

import numpy as np

from seeklib.readers.rows import Platform, Record, Rows, dig

BOTS = ("AutoModerator", "RemindMeBot")


def read(record: Record, rows: Rows) -> None:
    """Add a submission, or a comment and the replies nested in it."""
    if _is_stub(record):
        what = "Comments that a saved thread lists but does not hold"
        rows.notes.add(what, record["data"]["children"], is_loss=True)
        return
    if record.get("promoted"):
        rows.notes.add("Adverts: skipped", [record["id"]])
        return
    is_comment = "body" in record
    parts = [record["body"]] if is_comment else [record["title"], record.get("selftext")]
    thread = (record.get("link_id") or "").removeprefix("t3_") if is_comment else record["id"]
    url = f"https://www.reddit.com/comments/{thread}" + (f"/_/{record['id']}" if is_comment else "")
    rows.post(
        # With these prefixes an id is what other records' parent_id says.
        post_id=("t1_" if is_comment else "t3_") + record["id"],
        author_id=record.get("author"),
        created_at=record["created_utc"],
        text=html.unescape("\n".join(part for part in parts if part and part not in ("[deleted]", "[removed]"))),
        reply_to=_parent(record, thread) if is_comment else None,
        thread_id=record.get("link_id"),
        repost_of=record.get("crosspost_parent"),
        kind="reply" if is_comment else None,
        target_id=next((original.get("author") for original in record.get("crosspost_parent_list") or []), None),
        channel=record.get("subreddit"),
        score=record.get("score"),
        closed=not is_comment and bool(record.get("locked")),
        url=url if thread else None,
    )
    if record.get("author") in BOTS:
        rows.person(record["author"], bot=True)
    for child in dig(record, "replies.data.children") or []:
        read(child if _is_stub(child) else child["data"], rows)


def _parent(comment: Record, thread: str) -> str | None:
    parent = comment.get("parent_id") or comment.get("link_id")
    number = str(parent).removesuffix(".0")
    if number.isdecimal():  # for a time, Pushshift gave the base-36 id as a number, without its type
        parent = np.base_repr(int(number), 36).lower()
        return f"t3_{parent}" if parent == thread else f"t1_{parent}"
    return parent


def _is_stub(record: Record) -> bool:
    return record.get("kind") == "more" and isinstance(dig(record, "data.children"), list)


def _recognises(record: Record) -> bool:
    return ("created_utc" in record and "id" in record and ("body" in record or "title" in record)) or _is_stub(record)


PLATFORM = Platform("Reddit", _recognises, read)
