"""The archive that X gives an account's owner: scripts in a `data` folder, each a list of records."""

import re

from seeklib.readers.errors import UnrecognisedError
from seeklib.readers.files import File
from seeklib.readers.platforms.twitter_v1 import full_text, ids_of, tweet_url
from seeklib.readers.records import records
from seeklib.readers.rows import Record, Rows, dig

NAME = "X account archive"
OPENING = "window.YTD."
_READ = re.compile(r"(?:account|tweets?|community-tweet|following|follower)(?:-part\d+)?\.js")
_TWEETS = re.compile(r"tweets?\.js")


def extras(files: list[File]) -> list[File]:
    """All in an archive but the account, its posts and its follows: media, likes, direct messages and so on."""
    folders = {file.path.parent for file in files if _TWEETS.fullmatch(file.path.name)}
    roots = {folder.parent / "assets" for folder in folders} | folders
    return [
        file
        for file in files
        if not roots.isdisjoint(file.path.parents)
        and not (file.path.parent in folders and _READ.fullmatch(file.path.name))
    ]


def read(file: File, opening: str, rows: Rows) -> None:
    """Add one script's tweets or follows."""
    content = opening.removeprefix(OPENING).partition(".")[0]
    if content not in ("account", "tweet", "tweets", "community_tweet", "following", "follower"):
        raise UnrecognisedError("Of an X archive, only the account, its tweets and its follows are read.")
    rows.formats[NAME] = None
    owner = _owner(file, rows)
    for record in records(file, rows):
        if content == "following":
            rows.tie(source=owner, target=dig(record, "following.accountId"))
        elif content == "follower":
            rows.tie(source=dig(record, "follower.accountId"), target=owner)
        elif content != "account":
            _read_tweet(record.get("tweet", record), owner, rows)


def _owner(file: File, rows: Rows) -> str | None:
    """Tweets do not name their author: the account.js beside them does."""
    for other in rows.files:
        if other.path == file.path.with_name("account.js"):
            for record in records(other, rows):
                account = record.get("account", record)
                rows.person(
                    account["accountId"], name=account.get("username"), full_name=account.get("accountDisplayName")
                )
                return account["accountId"]
    return None


def _read_tweet(tweet: Record, owner: str | None, rows: Rows) -> None:
    versions = dig(tweet, "edit_info.initial") or dig(tweet, "edit_info.edit.editControlInitial")
    for user in dig(tweet, "entities.user_mentions") or []:
        if user.get("id_str") != "-1":  # an account that is gone
            rows.person(user.get("id_str"), name=user.get("screen_name"), full_name=user.get("name"))
    rows.post(
        **ids_of(tweet["id_str"], dig(versions, "editTweetIds")),
        author_id=owner,
        created_at=tweet.get("created_at"),
        text=full_text(tweet.get("full_text"), tweet.get("entities")),
        reply_to=tweet.get("in_reply_to_status_id_str"),
        target_id=tweet.get("in_reply_to_user_id_str"),
        score=tweet.get("favorite_count"),
        url=tweet_url(tweet["id_str"]),
    )
