"""Guessing what a table's columns mean from their names."""

import re
from collections.abc import Iterable

from seeklib.base.errors import SeeklibError

# For each field: what it is, and the names it goes by, likeliest first.
FIELDS = {
    "posts": {
        "post_id": ("Post id", "post_id id_str tweet_id status_id message_id comment_id id uri"),
        "author_id": (
            "Author",
            "author_id user_id_str user_id owner_user_id account_id sender_id from_id person_id poster_id "
            "author_channel_id external_author_id",
        ),
        "author_name": (
            "Author's name",
            "author.username user_screen_name screen_name username handle author user author_name owner_display_name "
            "sender from poster account posted_by display_name name",
        ),
        "full_name": ("Author's full name", "author.name user_display_name author_fullname full_name real_name"),
        "created_at": (
            "Time",
            "created_at unix_timestamp timestamp_utc created_utc creation_date tweet_time timestamp date_time "
            "posted_at published_at publish_date sent_at created_time created posted published date time ts",
        ),
        "clock": ("Time of day, if apart from the date", "time"),
        "title": ("Title", "title subject"),
        "text": ("Text", "text full_text tweet_text body message content selftext comment tweet post question"),
        "reply_to": (
            "Id of the post replied to",
            "reply_to in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id in_reply_to_id in_reply_to "
            "referenced_tweets.replied_to.id reply_to_id parent_id parent_post_id parent to_tweet_id "
            "reply_id is_reply_to reply_to_message_id twitter_reply_to",
        ),
        "reply_inferred": ("That link is inferred", "reply_inferred"),
        "repost_of": (
            "Id of the post reposted",
            "repost_of referenced_tweets.retweeted.id retweet_tweet_id retweeted_status_id retweet_id retweet_of "
            "retweeted_id repost_id twitter_retweet_of",
        ),
        "kind": ("Kind (post, reply, repost)", "kind post_type thread_entry_type"),
        "is_reply": ("Is a reply", "is_reply"),
        "is_repost": ("Is a repost", "is_repost is_retweet"),
        "thread_id": ("Id of the thread's first post", "thread_id conversation_id link_id"),
        "other_ids": ("Other ids by which replies name the post", "other_ids"),
        "target_id": ("Account replied to", "target_id in_reply_to_user_id to_user_id replied_author replied_user"),
        "reposted_id": ("Account reposted", "retweeted_user_id retweet_user_id retweeted_user"),
        "channel": ("Channel", "channel channel_name subreddit forum category room"),
        "tags": ("Tags", "tags hashtags"),
        "score": (
            "Score or likes",
            "score public_metrics.like_count like_count likes_count favorite_count likes votes upvotes",
        ),
        "accepted": ("Is an accepted answer", "accepted is_accepted"),
        "is_question": ("Is a question", "is_question"),
        "closed": ("Is closed", "closed is_closed"),
        "url": ("Link to the post", "url permalink link"),
        "links": (
            "Addresses behind shortened links",
            "expanded_urls expanded_url expanded_links urls entities.urls links",
        ),
        "followers": (
            "Author's followers",
            "author.public_metrics.followers_count follower_count author_followers user_followers",
        ),
    },
    "people": {
        "person_id": ("Person", "person_id user_id author_id account_id id"),
        "name": ("Name", "name user_screen_name screen_name username handle display_name"),
        "full_name": ("Full name", "full_name real_name display_name user_display_name"),
        "followers": ("Followers", "followers follower_count followers_count"),
        "topics": ("Followed topics", "topics interests"),
        "bot": ("Is a bot", "bot is_bot"),
    },
    "ties": {
        "source": ("From", "source source_id follower follower_id from"),
        "target": ("To", "target target_id followee followee_id followed to"),
        "kind": ("Kind", "kind"),
        "weight": ("Weight", "weight count"),
        "created_at": ("Time", "created_at timestamp date"),
    },
    "labels": {
        "id": (
            "Id",
            "id person_id user_id author_id account_id post_id question_id "
            "handle screen_name username user account name",
        ),
        "label": ("Label", "label advocate is_advocate rhetorical is_rhetorical"),
        "note": ("Note", "note notes comment"),
    },
}


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


_NAMES = {
    table: {field: [plain(name) for name in names.split()] for field, (_, names) in fields.items()}
    for table, fields in FIELDS.items()
}
_KNOWN = {name for fields in _NAMES.values() for names in fields.values() for name in names}


def is_known(name: str) -> bool:
    """Whether some field goes by this name."""
    return plain(name) in _KNOWN


def guess(table: str, columns: Iterable[str], corrections: dict[str, str] | None = None) -> dict[str, str]:
    """Field to column. A column serves one field, and `corrections` come first."""
    corrections = corrections or {}
    if unknown := [field for field in corrections if field not in FIELDS[table]]:
        raise SeeklibError(f"There is no field {unknown[0]} to map. The fields are: {', '.join(FIELDS[table])}.")
    columns = list(columns)
    free = {plain(column): column for column in reversed(columns)}
    mapping = {}
    for field, column in corrections.items():
        if column and column not in columns and plain(column) not in free:
            raise SeeklibError(f"It has no column '{column}' for {field}. Its columns are: {', '.join(columns[:30])}.")
        mapping[field] = column if column in columns or not column else free[plain(column)]
    for column in mapping.values():
        free.pop(plain(column), None)
    for field, names in _NAMES[table].items():
        if field not in mapping and (name := next((name for name in names if name in free), None)):
            mapping[field] = free.pop(name)
    return mapping
