"""X/Twitter API v1.1: tweets, or search responses that hold them."""

import html
from typing import Any

from seeklib.readers.rows import Platform, Record, Rows, dig


def full_text(text: str | None, entities: Record | None) -> str:
    """Unescaped, with t.co links replaced by where they lead."""
    text = html.unescape(text or "")
    for link in dig(entities, "urls") or []:
        if link.get("url") and link.get("expanded_url"):
            text = text.replace(link["url"], link["expanded_url"])
    return text


def tweet_url(tweet_id: object) -> str:
    """Where the tweet is on the web."""
    return f"https://x.com/i/status/{tweet_id}"


def ids_of(tweet_id: Any, versions: list[Any] | None) -> Record:
    """`post_id` and `other_ids`. Each edit of a tweet gets a new id; the post goes by the first of its `versions`."""
    ids = sorted(map(str, versions or []), key=lambda version: (len(version), version))
    if len(ids) < 2 or str(tweet_id) not in ids:
        return {"post_id": tweet_id}
    return {"post_id": ids[0], "other_ids": " ".join(ids)}


def _id(record: Record | None, field: str = "id") -> str | None:
    return dig(record, f"{field}_str") or dig(record, field)


def read(tweet: Record, rows: Rows) -> None:
    """Add a tweet."""
    original = tweet.get("retweeted_status")
    # A retweet's own text is cut, and so is any text beside an extended_tweet.
    source = (original or tweet).get("extended_tweet") or original or tweet
    rows.post(
        **ids_of(_id(tweet), dig(tweet, "edit_history.edit_tweet_ids")),
        author_id=_id(tweet.get("user")),
        created_at=tweet.get("created_at"),
        text=full_text(source.get("full_text") or source.get("text"), source.get("entities")),
        reply_to=_id(tweet, "in_reply_to_status_id"),
        repost_of=_id(original),
        target_id=_id(original.get("user")) if original else _id(tweet, "in_reply_to_user_id"),
        score=None if original else tweet.get("favorite_count"),
        url=tweet_url(_id(tweet)),
    )
    for user in filter(None, [dig(original, "user"), tweet.get("user")]):
        rows.person(
            _id(user),
            name=user.get("screen_name"),
            full_name=user.get("name"),
            followers=user.get("followers_count"),
        )


def _recognises(record: Record) -> bool:
    return "id_str" in record and isinstance(record.get("user"), dict)


PLATFORM = Platform("X/Twitter API v1.1", _recognises, read)
