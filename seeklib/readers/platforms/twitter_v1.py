"""X/Twitter API v1.1: tweets, or search responses that hold them."""

import html

from seeklib.readers.rows import Platform, Record, Rows, dig


def full_text(text: str | None, entities: Record | None) -> str:
    """Unescaped, with t.co links replaced by where they lead."""
    text = html.unescape(text or "")
    for link in dig(entities, "urls") or []:
        if link.get("url") and link.get("expanded_url"):
            text = text.replace(link["url"], link["expanded_url"])
    return text


def tweet_url(tweet_id: object) -> str:
    return f"https://x.com/i/status/{tweet_id}"


def _id(record: Record | None, field: str = "id") -> str | None:
    return dig(record, f"{field}_str") or dig(record, field)


def read(record: Record, rows: Rows) -> None:
    for tweet in record.get("statuses", [record]):
        original = tweet.get("retweeted_status")
        # A retweet's own text is cut, and so is any text beside an extended_tweet.
        source = (original or tweet).get("extended_tweet") or original or tweet
        rows.post(
            post_id=_id(tweet),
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
    return (
        "search_metadata" in record
        or "statuses" in record
        or ("id_str" in record and isinstance(record.get("user"), dict))
    )


PLATFORM = Platform("X/Twitter API v1.1", _recognises, read)
