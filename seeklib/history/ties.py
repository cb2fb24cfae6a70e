"""Ties between people: those given, and those that replies, mentions and reposts imply."""

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.corpus.markup import reposted_handles
from seeklib.corpus.posts import positions
from seeklib.corpus.schema import TIE_KINDS
from seeklib.history.people import People
from seeklib.numerics.arrays import Array, Matrix
from seeklib.numerics.timeline import Timeline

FOLLOW, MENTION, REPOST, REPLY = range(len(TIE_KINDS))
_TYPES = {"source": "int32", "target": "int32", "kind": "int8", "weight": "float32", "post": "int32"}


def seconds(times: pd.Series) -> Array:
    """Seconds since 1970; an unknown time counts as before everything."""
    return np.where(times.isna(), -np.inf, times.to_numpy("datetime64[us]").astype(np.int64) / 1e6)


def tie_events(corpus: Corpus, people: People, authors: Array, parents: Array, mentions: Matrix) -> pd.DataFrame:
    """Columns `source`, `target`, `kind`, `weight`, `time` and `post` (-1 for a given tie), in time order."""
    posts = corpus.posts.iloc[: len(authors)]
    given = corpus.ties
    is_repost = (posts.kind == "repost").to_numpy()
    direct = np.flatnonzero((posts.kind != "post") | posts.reply_inferred)
    times = seconds(posts.created_at)
    target = np.full(len(posts), -1, np.int32)
    originals = positions(posts.repost_of, posts.post_id)[direct]
    originals[times[originals] > times[direct]] = -1
    addressed = np.where(is_repost[direct], originals, parents[direct])
    target[direct] = np.where(addressed >= 0, authors[addressed], people.numbers(posts.target_id)[direct])
    unresolved = posts.loc[(target < 0) & (posts.kind != "post"), ["target_id", "text"]]
    handles = unresolved.target_id.dropna().combine_first(reposted_handles(unresolved.text))
    target[handles.index] = people.by_handle(handles)

    naming, named = mentions.nonzero()
    # The names in a repost are the original author's doing, and a reply names its addressee by habit.
    own = ~is_repost[naming] & (named != target[naming])
    post = np.concatenate([direct, naming[own]])
    implied = {
        "source": authors[post],
        "target": np.concatenate([target[direct], named[own]]),
        "kind": np.concatenate([np.where(is_repost[direct], REPOST, REPLY), np.full(own.sum(), MENTION)]),
        "weight": 1.0,
        "time": times[post],
        "post": post,
    }
    stated = {
        "source": people.numbers(given.source),
        "target": people.numbers(given.target),
        "kind": positions(given.kind, pd.Series(TIE_KINDS)),
        "weight": given.weight.to_numpy(),
        "time": seconds(given.created_at),
        "post": -1,
    }
    ties = pd.concat([pd.DataFrame(part, copy=False).astype(_TYPES) for part in (stated, implied)], ignore_index=True)
    del implied, times
    ties = ties[(ties.source >= 0) & (ties.target >= 0) & (ties.source != ties.target)]
    return ties.sort_values("time", kind="stable", ignore_index=True)


class Ties:
    """Each tie filed under both of its ends: row 2i is tie i as its source sees it, row 2i + 1 as its target does."""

    def __init__(self, events: pd.DataFrame, people_count: int) -> None:
        ends = events[["source", "target"]].to_numpy()
        self.other = ends[:, ::-1].flatten()
        self.kind = np.repeat(events.kind.to_numpy(), 2)
        self.weight = np.repeat(events.weight.to_numpy(), 2)
        self.time = np.repeat(events.time.to_numpy(), 2)
        self.post = np.repeat(events.post.to_numpy(), 2)
        self.timeline = Timeline(ends.ravel(), self.time, people_count)

    @staticmethod
    def is_incoming(rows: Array) -> Array:
        """Whether each row is a tie as its target sees it."""
        return rows & 1 == 1

    def of(self, person: int, at: float, known: int) -> Array:
        """The rows of one person's ties before `at`, with the first `known` people."""
        rows = self.timeline.before(person, at)
        return rows[self.other[rows] < known]
