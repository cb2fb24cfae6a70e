"""What X, twarc-csv and Twitter's information-operations releases do to a table's cells, undone."""

import json
import re

import pandas as pd

from seeklib.corpus.patterns import having, replaced
from seeklib.corpus.schema import as_names

OWN_COLUMNS = ("referenced_tweets", "edit_history_tweet_ids")
_TWITTER_EPOCH_MS = 1_288_834_974_657
_SHORT_LINK = r"https?://t\.co/\w+"
_LINK = re.compile(r"""https?://(?:(?!,https?://)[^\s'"|\]\\])+""")
_EXPANDED = re.compile(r"""expanded_url['"]: ?['"]([^'"]+)""")


def mended(posts: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """`posts` with their texts as they were written, and what else the `source` table tells of them."""
    posts["text"] = posts.text.astype("str")
    if "tweet_time" in source and "post_id" in posts:
        posts["created_at"] = _exact_times(posts.post_id.astype("str"), posts.created_at)
    is_twarc = "author.username" in source and "public_metrics.like_count" in source
    if is_twarc:
        if "referenced_tweets" in source:
            posts = _from_json_cells(posts, source.referenced_tweets)
        posts["text"] = posts.text.str.replace("\\n", "\n", regex=False)
    if "edit_history_tweet_ids" in source and "post_id" in posts:
        versions = source.edit_history_tweet_ids.astype("str").str.findall(r"\d+")
        versions = versions[versions.str.len() > 1]
        posts["other_ids"] = versions.map(" ".join).astype("str")
        posts["post_id"] = versions.str[0].astype("str").reindex(posts.index).fillna(posts.post_id.astype("str"))
    if having(posts.text, "&(?:amp|lt|gt);").any() and (is_twarc or _holds_tweets(posts, source)):
        for entity, character in (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")):  # the three that X escapes
            posts["text"] = replaced(posts.text, entity, character)
    if "links" in posts:
        cells = as_names(posts.links).dropna()
        cells = cells[cells.str.contains("http", regex=False)]
        posts.loc[cells.index, "text"] = list(map(_with_links, posts.text[cells.index].fillna(""), cells))
    return posts


def _holds_tweets(posts: pd.DataFrame, source: pd.DataFrame) -> bool:
    if any(re.search("tweet|twitter|screen_?name", column, re.IGNORECASE) for column in source):
        return True
    return having(posts.text.iloc[:10_000], f"{_SHORT_LINK}|^RT @").mean() > 0.05


def _with_links(text: str, cell: str) -> str:
    """The cell's addresses in place of the text's t.co links, in order. Those of pictures come last, and stay."""
    cell = cell.replace("\\/", "/")
    links = [link.rstrip(",;") for link in _EXPANDED.findall(cell) or _LINK.findall(cell)]
    links = [link for link in links if link not in text and not re.fullmatch(_SHORT_LINK, link)]
    text = re.sub(_SHORT_LINK, lambda short: links.pop(0) if links else short[0], text)
    return " ".join([text, *links]).strip()


def _exact_times(ids: pd.Series, minutes: pd.Series) -> pd.Series:
    """The releases drop the seconds, but a tweet's id holds its time. It is used where the minute agrees."""
    numbers = ids.where(ids.str.fullmatch(r"[1-8]?\d{14,18}"), "0").map(int).astype("int64")
    exact = pd.to_datetime(numbers // 2**22 + _TWITTER_EPOCH_MS, unit="ms", utc=True)
    return minutes.mask(exact.dt.floor("min") == minutes, exact)


def _from_json_cells(posts: pd.DataFrame, references: pd.Series) -> pd.DataFrame:
    """The oldest layout has the references as JSON, and the text as a JSON string."""
    cells = references.map(lambda cell: {ref["type"]: ref["id"] for ref in json.loads(cell or "[]")}, "ignore")
    quoted = posts.text.str.fullmatch(r'"(?:[^"\\\n]|\\.)*"')
    return posts.assign(
        reply_to=cells.str.get("replied_to"),
        repost_of=cells.str.get("retweeted"),
        text=posts.text.mask(quoted, posts.text[quoted].map(json.loads)),
    )
