"""X API v2: pages, stream lines, and tweets flattened by twarc."""

from seeklib.readers.platforms.twitter_v1 import full_text, ids_of, tweet_url
from seeklib.readers.rows import Platform, Record, Rows, dig


def _tweets(record: Record) -> list[Record]:
    data = record.get("data", record)
    return data if isinstance(data, list) else [data]


def read(record: Record, rows: Rows) -> None:
    """Add the tweets of a page or a line."""
    included = {tweet["id"]: tweet for tweet in dig(record, "includes.tweets") or []}
    users = list(dig(record, "includes.users") or [])
    for tweet in _tweets(record):
        referenced = {ref["type"]: included.get(ref["id"], ref) for ref in tweet.get("referenced_tweets") or []}
        original = referenced.get("retweeted")
        source = original if original and original.get("text") else tweet
        source = source.get("note_tweet") or source
        parent = dig(referenced, "replied_to.id")
        thread = tweet.get("conversation_id")
        if not parent and not original and tweet.get("in_reply_to_user_id"):  # the references were not asked for
            parent = thread
        rows.post(
            **ids_of(tweet["id"], tweet.get("edit_history_tweet_ids")),
            author_id=tweet.get("author_id") or dig(tweet, "author.id"),
            created_at=tweet.get("created_at"),
            text=full_text(source.get("text"), source.get("entities")),
            reply_to=parent,
            thread_id=None if original else thread,
            repost_of=dig(original, "id"),
            target_id=dig(original, "author_id") or tweet.get("in_reply_to_user_id"),
            score=None if original else dig(tweet, "public_metrics.like_count"),
            url=tweet_url(tweet["id"]),
        )
        users += filter(None, [dig(original, "author"), tweet.get("author")])
    for user in users:
        rows.person(
            user.get("id"),
            name=user.get("username"),
            full_name=user.get("name"),
            followers=dig(user, "public_metrics.followers_count"),
        )


def _recognises(record: Record) -> bool:
    tweet = next(iter(_tweets(record)), None)
    if not isinstance(tweet, dict) or not {"id", "text"} <= tweet.keys():
        return False
    if "id_str" in tweet:  # a list of v1.1 tweets under `data`
        return False
    # A table of posts can have these names too, so it takes something that only X sends.
    marks = {"public_metrics", "edit_history_tweet_ids", "referenced_tweets", "reply_settings", "__twarc"}
    return bool(marks & tweet.keys() or "includes" in record or dig(record, "meta.result_count"))


PLATFORM = Platform("X API v2", _recognises, read)
