"""Play out the year and turn it into the tables of a data set."""

from pathlib import Path

import numpy as np
import pandas as pd

from .campaign import Campaign
from .causes import Causes
from .chatter import play_chatter
from .clock import END, START
from .forum import Forum, Post
from .questions import Questions

DEFAULT_SEED = 1
SAMPLE_DIR = Path(__file__).parents[2] / "sample_data"
PARQUET_TABLES = ("posts", "ties")
LABEL_ERROR_RATE = 0.025


def generate(seed: int = DEFAULT_SEED) -> dict[str, pd.DataFrame]:
    forum = Forum(seed)
    campaign = Campaign(forum)
    campaign.play()
    Questions(forum).play()
    play_chatter(forum)
    posts = sorted((post for post in forum.posts if _within_year(post)), key=lambda post: post.time)
    ids = {post: f"p{number:05}" for number, post in enumerate(posts, 1)}
    labels = {"advocates": _advocate_labels(forum, campaign, posts), "rhetorical": _rhetorical_labels(forum, ids)}
    # Played and numbered last, so that changing these leaves every other post and label as it is.
    causes = filter(_within_year, Causes(forum, campaign.involved).play())
    ids |= {post: f"p{number:05}" for number, post in enumerate(causes, len(ids) + 1)}
    sources, targets = np.argwhere(forum.residents.follows).T.tolist()
    return {
        "posts": _posts(ids),
        "people": _people(forum),
        "ties": pd.DataFrame({"source": map(_id, sources), "target": map(_id, targets), "kind": "follow"}),
        **labels,
    }


def write(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        if name in PARQUET_TABLES:
            table.to_parquet(folder / f"{name}.parquet", index=False, compression="zstd", compression_level=15)
        else:
            table.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


def _id(person: int) -> str:
    return f"u{person + 1:04}"


def _within_year(post: Post) -> bool:
    parent = post.reply_to or post.repost_of
    return 0 <= post.time < END and (parent is None or _within_year(parent))


def _posts(ids: dict[Post, str]) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "post_id": post_id,
            "author_id": _id(post.author),
            "created_at": int(START.timestamp() + post.time * 60),
            "text": post.text,
            "reply_to": ids[post.reply_to] if post.reply_to else None,
            "repost_of": ids[post.repost_of] if post.repost_of else None,
            "kind": "reply" if post.reply_to else "repost" if post.repost_of else "post",
            "channel": post.channel,
            "tags": post.tags,
            "score": post.score,
            "accepted": post.accepted,
            "is_question": bool(post.question),
            "closed": post.closed,
        }
        for post, post_id in sorted(ids.items(), key=lambda item: item[0].time)
    )
    table["created_at"] = pd.to_datetime(table["created_at"], unit="s", utc=True).dt.as_unit("us")
    table.attrs["synthetic"] = True
    return table


def _people(forum: Forum) -> pd.DataFrame:
    residents = forum.residents
    tags = np.array([subject.tag for subject in forum.phrases.subjects])
    return pd.DataFrame(
        {
            "person_id": map(_id, range(len(residents.handles))),
            "name": residents.handles,
            "followers": residents.follows.sum(axis=0),
            "topics": [" ".join(tags[followed]) for followed in residents.topics],
        }
    )


def _advocate_labels(forum: Forum, campaign: Campaign, posts: list[Post]) -> pd.DataFrame:
    took_part = sorted({post.author for post in posts if post.channel == "ballot"})
    truth = {_id(person): bool(campaign.advocate[person]) for person in took_part if forum.dice.chance(0.72)}
    return _noisy_labels(forum, truth)


def _rhetorical_labels(forum: Forum, ids: dict[Post, str]) -> pd.DataFrame:
    # As with a real review queue, doubtful questions are labelled far more often than plain ones.
    rates = {"": 0, "rhetorical": 0.55, "loaded": 0.4}
    labelled = [post for post in ids if forum.dice.chance(rates.get(post.question, 0.12))]
    return _noisy_labels(forum, {ids[post]: post.question == "rhetorical" for post in labelled})


def _noisy_labels(forum: Forum, truth: dict[str, bool]) -> pd.DataFrame:
    labels = [int(label != forum.dice.chance(LABEL_ERROR_RATE)) for label in truth.values()]
    return pd.DataFrame({"id": list(truth), "label": labels})
