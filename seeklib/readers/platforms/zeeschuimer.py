"""Zeeschuimer captures of X, as saved or as 4CAT stores them. A wrapper's own id and time describe the capture."""

from seeklib.readers.errors import UnrecognisedError
from seeklib.readers.platforms.twitter_v1 import full_text, ids_of, tweet_url
from seeklib.readers.rows import Platform, Record, Rows, dig


def _unwrapped(tweet: Record | None) -> Record:
    return dig(tweet, "tweet") or tweet or {}


def _id(tweet: Record) -> str | None:
    return tweet.get("rest_id") or dig(tweet, "legacy.id_str")


def _author(tweet: Record, rows: Rows) -> str | None:
    """The profile has moved twice: from `user` to a result's `legacy`, and then to its `core`."""
    user = dig(tweet, "core.user_results.result")
    profile = (tweet.get("user") or {}) | (dig(user, "legacy") or {}) | (dig(user, "core") or {})
    person_id = dig(tweet, "legacy.user_id_str") or dig(user, "rest_id")
    rows.person(
        person_id,
        name=profile.get("screen_name"),
        full_name=profile.get("name"),
        followers=profile.get("followers_count"),
    )
    return person_id


def read(record: Record, rows: Rows) -> None:
    """Add the tweet of one item."""
    site = record.get("source_platform") or dig(record, "__import_meta.source_platform") or "x.com"
    if site not in ("twitter.com", "x.com"):
        raise UnrecognisedError(f"It is a Zeeschuimer capture of {site}; only X is read.")
    item = record.get("data", record)
    tweet = _unwrapped(item)
    if item.get("promoted") or tweet.get("promoted"):
        rows.notes.add("Adverts: skipped", [_id(tweet) or "no id"])
        return
    legacy = tweet["legacy"]
    original = _unwrapped(dig(legacy, "retweeted_status_result.result"))
    source = original if "legacy" in original else tweet
    note = dig(source, "note_tweet.note_tweet_results.result")
    text = dig(note, "text") or source["legacy"]["full_text"]
    edits = dig(tweet, "edit_control.edit_control_initial") or tweet.get("edit_control")
    rows.post(
        **ids_of(_id(tweet), dig(edits, "edit_tweet_ids")),
        author_id=_author(tweet, rows),
        created_at=legacy.get("created_at"),
        text=full_text(text, dig(note, "entity_set") or dig(source, "legacy.entities")),
        reply_to=legacy.get("in_reply_to_status_id_str"),
        repost_of=_id(original) or legacy.get("retweeted_status_id_str"),
        kind="repost" if original else None,
        target_id=_author(original, rows) or legacy.get("in_reply_to_user_id_str"),
        score=None if original else legacy.get("favorite_count"),
        url=tweet_url(_id(tweet)),
    )


def _recognises(record: Record) -> bool:
    is_wrapped = "source_platform" in record and "data" in record
    return is_wrapped or "__import_meta" in record or dig(record, "legacy.full_text") is not None


PLATFORM = Platform("Zeeschuimer", _recognises, read)
