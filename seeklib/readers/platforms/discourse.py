"""Discourse topics, as /t/ID.json gives them, and their further pages."""

import html
import re

from seeklib.readers.rows import PRIVATE, Platform, Record, Rows, dig

_LIKE = 2
_REGULAR_POST = 1
_MODERATOR_POST = 2
# Quotations, link previews, and the name and size under an uploaded image.
_NOT_THE_AUTHORS = re.compile(r'(?s)<aside\b.*?</aside>|<div class="meta">.*?</div>')


def read(topic: Record, rows: Rows) -> None:
    """Add the posts of one response."""
    if topic.get("archetype") == "private_message" and not rows.options.private:
        rows.notes.add(PRIVATE, [str(topic.get("id"))])
        return
    rows.last_steps.add(_join_pages)
    rows.memory["Discourse listed"].update(dict.fromkeys(dig(topic, "post_stream.stream") or []))
    if topic.get("category_id"):
        rows.memory["Discourse channels"][f"{topic['id']}/1"] = f"category-{topic['category_id']}"
    for post in topic["post_stream"]["posts"]:
        rows.memory["Discourse seen"][post["id"]] = None
        if post.get("post_type", _REGULAR_POST) in (_REGULAR_POST, _MODERATOR_POST):
            _read_post(post, topic, rows)
        else:
            rows.notes.add("Staff whispers and notices such as 'topic closed': skipped", [str(post["id"])])


def _read_post(post: Record, topic: Record, rows: Rows) -> None:
    if post.get("user_deleted") or post.get("cooked_hidden") or post.get("deleted_at"):
        rows.delete(post["id"])
    place = post.get("topic_id") or topic["id"]
    opens = post["post_number"] == 1
    author = post.get("user_id") or post.get("username")
    likes = [action.get("count", 0) for action in post.get("actions_summary") or [] if action["id"] == _LIKE]
    title = f"<p>{html.escape(topic.get('title') or '')}</p>" if opens else ""
    tags = " ".join(tag["name"] if isinstance(tag, dict) else tag for tag in topic.get("tags") or [])
    rows.post(
        post_id=post["id"],
        other_ids=f"{place}/{post['post_number']}",  # replies name a position, not an id
        author_id=author,
        created_at=post.get("created_at"),
        html=title + _NOT_THE_AUTHORS.sub("", post.get("cooked") or ""),
        reply_to=None if opens else f"{place}/{post.get('reply_to_post_number') or 1}",
        thread_id=None if opens else f"{place}/1",
        channel=rows.memory["Discourse channels"].get(f"{place}/1"),
        tags=tags if opens else None,
        score=sum(likes),
        accepted=bool(post.get("accepted_answer")),
        closed=opens and bool(topic.get("closed")),
    )
    rows.person(author, name=post.get("username"), full_name=post.get("name"), bot=str(author).startswith("-"))


def _join_pages(rows: Rows) -> None:
    """Only a topic's first page has its category and the list of all its posts."""
    absent = [
        str(post_id) for post_id in rows.memory["Discourse listed"] if post_id not in rows.memory["Discourse seen"]
    ]
    rows.notes.add("Posts that a topic lists but the files lack (a response holds 20)", absent, is_loss=True)
    for posts in rows.frames["posts"]:
        if {"thread_id", "channel"} <= set(posts):
            posts["channel"] = posts.channel.fillna(
                posts.thread_id.map(rows.memory["Discourse channels"]).astype("str")
            )


PLATFORM = Platform("Discourse", lambda record: isinstance(dig(record, "post_stream.posts"), list), read)
