"""What twarc-csv and Twitter's information-operations releases do to their cells, undone."""

import json

import pandas as pd

from seeklib.corpus.times import to_utc
from seeklib.readers.html import unescaped

_TWITTER_EPOCH_MS = 1_288_834_974_657


def mended(posts: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    if "tweet_time" in source and "post_id" in posts:
        posts["created_at"] = _exact_times(posts.post_id.astype("str"), posts.created_at)
    elif "author.username" in source and "public_metrics.like_count" in source:
        if "referenced_tweets" in source:
            posts = _from_json_cells(posts, source.referenced_tweets)
        posts["text"] = posts.text.str.replace("\\n", "\n", regex=False)
    else:
        return posts
    return posts.assign(text=unescaped(posts.text))


def _exact_times(ids: pd.Series, minutes: pd.Series) -> pd.Series:
    """The releases drop the seconds, but a tweet's id holds its time. It is used where the minute agrees."""
    numbers = ids.where(ids.str.fullmatch(r"[1-8]?\d{14,18}"), "0").map(int).astype("int64")
    exact, stated = pd.to_datetime(numbers // 2**22 + _TWITTER_EPOCH_MS, unit="ms", utc=True), to_utc(minutes)
    return stated.mask(exact.dt.floor("min") == stated, exact)


def _from_json_cells(posts: pd.DataFrame, references: pd.Series) -> pd.DataFrame:
    """The oldest layout has the references as JSON, and the text as a JSON string."""
    cells = references.map(lambda cell: {ref["type"]: ref["id"] for ref in json.loads(cell or "[]")}, "ignore")
    quoted = posts.text.str.fullmatch(r'"(?:[^"\\\n]|\\.)*"')
    return posts.assign(
        reply_to=cells.str.get("replied_to"),
        repost_of=cells.str.get("retweeted"),
        text=posts.text.mask(quoted, posts.text[quoted].map(json.loads)),
    )
