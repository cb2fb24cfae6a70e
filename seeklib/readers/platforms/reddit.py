"""Reddit dumps from Pushshift and Arctic Shift: comments and submissions."""

import html

from seeklib.readers.rows import Platform, Record, Rows

_BOTS = ("AutoModerator", "RemindMeBot")


def read(record: Record, rows: Rows) -> None:
    is_comment = "body" in record
    parts = [record["body"]] if is_comment else [record["title"], record.get("selftext")]
    parent = record.get("parent_id") or record.get("link_id") if is_comment else None
    thread = (record.get("link_id") or "").removeprefix("t3_") if is_comment else record["id"]
    rows.post(
        # With these prefixes an id is what other records' parent_id says.
        post_id=("t1_" if is_comment else "t3_") + record["id"],
        author_id=record.get("author"),
        created_at=record["created_utc"],
        text=html.unescape("\n".join(part for part in parts if part and part not in ("[deleted]", "[removed]"))),
        reply_to=parent,
        repost_of=record.get("crosspost_parent"),
        kind="reply" if is_comment else None,
        target_id=next((original.get("author") for original in record.get("crosspost_parent_list") or []), None),
        channel=record.get("subreddit"),
        score=record.get("score"),
        closed=not is_comment and bool(record.get("locked")),
        url=f"https://www.reddit.com/comments/{thread}" + (f"/_/{record['id']}" if is_comment else "")
        if thread
        else None,
    )
    if record.get("author") in _BOTS:
        rows.person(record["author"], bot=True)


def _recognises(record: Record) -> bool:
    return "created_utc" in record and "id" in record and ("body" in record or "title" in record)


PLATFORM = Platform("Reddit", _recognises, read)
