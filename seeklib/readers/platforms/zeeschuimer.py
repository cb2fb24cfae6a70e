"""Zeeschuimer captures of X. The wrapper's own id and time describe the capture, not the post."""

from seeklib.readers.platforms.twitter_v1 import full_text, tweet_url
from seeklib.readers.rows import Platform, Record, Rows, UnrecognisedError, dig


def _unwrapped(tweet: Record | None) -> Record:
    return dig(tweet, "tweet") or tweet or {}


def _author(tweet: Record, rows: Rows) -> str | None:
    user = dig(tweet, "core.user_results.result")
    person_id = dig(tweet, "legacy.user_id_str") or dig(user, "rest_id")
    name = dig(user, "core.screen_name") or dig(user, "legacy.screen_name")
    full_name = dig(user, "core.name") or dig(user, "legacy.name")
    rows.person(person_id, name=name, full_name=full_name, followers=dig(user, "legacy.followers_count"))
    return person_id


def read(record: Record, rows: Rows) -> None:
    if record["source_platform"] not in ("twitter.com", "x.com"):
        raise UnrecognisedError(f"It is a Zeeschuimer capture of {record['source_platform']}; only X is read.")
    tweet = _unwrapped(record["data"])
    original = _unwrapped(dig(tweet, "legacy.retweeted_status_result.result"))
    source = original if "legacy" in original else tweet
    note = dig(source, "note_tweet.note_tweet_results.result")
    text = dig(note, "text") or source["legacy"]["full_text"]
    rows.post(
        post_id=tweet["rest_id"],
        author_id=_author(tweet, rows),
        created_at=dig(tweet, "legacy.created_at"),
        text=full_text(text, dig(note, "entity_set") or dig(source, "legacy.entities")),
        reply_to=dig(tweet, "legacy.in_reply_to_status_id_str"),
        repost_of=original.get("rest_id"),
        kind="repost" if original else None,
        target_id=_author(original, rows) or dig(tweet, "legacy.in_reply_to_user_id_str"),
        score=None if original else dig(tweet, "legacy.favorite_count"),
        url=tweet_url(tweet["rest_id"]),
    )


PLATFORM = Platform("Zeeschuimer", lambda record: "source_platform" in record and "data" in record, read)
