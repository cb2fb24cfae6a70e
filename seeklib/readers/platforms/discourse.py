"""Discourse topics, as /t/ID.json gives them."""

import html
import re

from seeklib.readers.rows import Platform, Record, Rows, dig

_LIKE, _REGULAR_POST, _MODERATOR_POST = 2, 1, 2


def read(topic: Record, rows: Rows) -> None:
    posts = topic["post_stream"]["posts"]
    listed = dig(topic, "post_stream.stream") or []
    absent = sorted(set(listed) - {post["id"] for post in posts})[: max(0, len(listed) - len(posts))]
    rows.notes.add("Posts that a topic lists but its file lacks (a response holds 20)", list(map(str, absent)))
    tags = " ".join(tag["name"] if isinstance(tag, dict) else tag for tag in topic.get("tags") or [])
    for post in posts:
        if post.get("post_type", _REGULAR_POST) not in (_REGULAR_POST, _MODERATOR_POST):
            rows.notes.add("Staff whispers and notices such as 'topic closed': skipped", [str(post["id"])])
            continue
        number, place = post["post_number"], post.get("topic_id") or topic["id"]
        opens, author = number == 1, post.get("user_id") or post.get("username")
        rows.aliases[f"{place}/{number}"] = str(post["id"])  # replies name a position, not an id
        likes = [action.get("count", 0) for action in post.get("actions_summary") or [] if action["id"] == _LIKE]
        title = f"<p>{html.escape(topic.get('title') or '')}</p>" if opens else ""
        rows.post(
            post_id=post["id"],
            author_id=author,
            created_at=post.get("created_at"),
            html=title + re.sub(r"(?s)<aside\b.*?</aside>", "", post.get("cooked") or ""),  # quotes and link previews
            reply_to=None if opens else f"{place}/{post.get('reply_to_post_number') or 1}",
            channel=f"category-{topic['category_id']}" if topic.get("category_id") else None,
            tags=tags if opens else None,
            score=sum(likes),
            accepted=bool(post.get("accepted_answer")),
            closed=opens and bool(topic.get("closed")),
        )
        rows.person(author, name=post.get("username"), full_name=post.get("name"), bot=str(author).startswith("-"))


PLATFORM = Platform("Discourse", lambda record: isinstance(dig(record, "post_stream.posts"), list), read)
