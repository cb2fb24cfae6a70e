"""Replies in a chat: which earlier message each unthreaded message answers."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from seeklib.base.progress import Progress, silent, track
from seeklib.corpus import Corpus
from seeklib.corpus.patterns import having
from seeklib.corpus.posts import positions
from seeklib.history.chat.messages import Messages
from seeklib.history.chat.network import Inputs, Weights, layers, shipped_weights
from seeklib.history.chat.signals import Turns
from seeklib.numerics.arrays import one_thread

CONVERTED_CHAT = "converted chat"
CHAT_FORMATS = {"Slack", "Discord", "Telegram", CONVERTED_CHAT}
SURE_ENOUGH = 0.5
"""How surely a message must belong to a waiting question, since hiding a real question is the worse error."""
_BATCH = 1_000
_SHORTLIST = 5


def is_chat(corpus: Corpus) -> bool:
    """Whether replies should be inferred: in a chat's export, or a table of channels where people take quick turns."""
    if set(corpus.formats) - {"table"}:
        return set(corpus.formats) - {"table"} <= CHAT_FORMATS
    posts = corpus.posts.iloc[:20_000]  # the earliest, so that additions seldom change the verdict
    if (corpus.posts.kind == "reply").any() or posts.channel.isna().mean() > 0.5:
        return False
    are_tweets = ((posts.kind == "repost") | having(posts.text, r"//t\.co/|(?:^|\s)#\pL")).mean() > 0.15
    channels = posts.groupby("channel")
    gaps = channels.created_at.diff().dropna().dt.total_seconds()
    # A transcript's times only give the order, in equal steps.
    are_steps = (gaps[gaps > 0].value_counts() > len(gaps) / 2).any()
    spoke_lately = np.any([channels.author_id.shift(back) == posts.author_id for back in range(2, 11)], axis=0)
    takes_turn = spoke_lately & (channels.author_id.shift() != posts.author_id)
    return bool(gaps.median() <= 3_600 and takes_turn.mean() >= 0.15 and not are_tweets and not are_steps)


def lacks_replies(corpus: Corpus) -> bool:
    """Whether it is a chat whose replies are still to be inferred. A converted one brings them along."""
    return not corpus.posts.reply_inferred.any() and is_chat(corpus)


def linked(corpus: Corpus, progress: Progress = silent) -> Corpus:
    """`corpus` with its replies inferred, if it `lacks_replies`."""
    return with_replies(corpus, infer_replies(corpus, progress)) if lacks_replies(corpus) else corpus


def infer_replies(corpus: Corpus, progress: Progress = silent, weights: Weights | None = None) -> pd.DataFrame:
    """The links that the export lacks, each from earlier messages of the same channel only.

    Columns: `post_id`, `reply_to`, and `confidence`, the chance that this very message is the one answered.

    >>> said = {"author_id": ["ann", "bob"], "text": ["How do I mount a disk?", "@ann try the Disks app"]}
    >>> chat = Corpus(pd.DataFrame({"post_id": ["1", "2"], "created_at": "2024-05-01 09:00", **said}))
    >>> infer_replies(chat)[["post_id", "reply_to"]]
      post_id reply_to
    0       2        1
    """
    links = []
    if corpus.posts.created_at.count():
        progress(0, "Finding replies")
        messages = Messages(corpus)
        threads = _Threads(messages, corpus.posts.is_question.tolist())
        with one_thread():
            for child, options in _shortlists(Turns(messages), weights or shipped_weights(), progress):
                parent = threads.add(child, options)
                if parent != child and messages.is_free[child]:
                    links.append((child, parent, options[parent]))
    table = pd.DataFrame(links, columns=["post_id", "reply_to", "confidence"]).astype({"confidence": float})
    for name in ("post_id", "reply_to"):
        table[name] = corpus.posts.post_id.array.take(table[name].to_numpy(int))
    return table


def with_replies(corpus: Corpus, links: pd.DataFrame) -> Corpus:
    """`corpus` with `links` from `infer_replies`, all or some. A linked post keeps its `kind` and `is_question`."""
    posts = corpus.posts
    inferred = links.reply_to.reset_index(drop=True).reindex(positions(posts.post_id, links.post_id))
    inferred = inferred.set_axis(posts.index).where(posts.kind == "post")
    other = corpus.copy()
    is_inferred = posts.reply_inferred | inferred.notna()
    other.posts = posts.assign(reply_to=posts.reply_to.fillna(inferred), reply_inferred=is_inferred)
    other.parents = np.where(posts.reply_to.isna(), positions(inferred, posts.post_id), corpus.parents)
    return other


def without_inferred(corpus: Corpus, post_ids: Collection[str] | None = None) -> Corpus:
    """`corpus` less the inferred links of these posts, or of all. The export's own links stay."""
    posts = corpus.posts
    cut = posts.reply_inferred if post_ids is None else posts.reply_inferred & posts.post_id.isin(post_ids)
    if not cut.any():
        return corpus
    other = corpus.copy()
    other.posts = posts.assign(reply_to=posts.reply_to.mask(cut), reply_inferred=posts.reply_inferred & ~cut)
    other.parents = np.where(cut, -1, corpus.parents)
    return other


def _shortlists(turns: Turns, weights: Weights, progress: Progress) -> Iterator[tuple[int, dict[int, float]]]:
    """Each message with the chances of its likeliest parents, best first."""
    messages = turns.messages
    for start in track(range(0, len(messages.rows), _BATCH), progress, "Finding replies"):
        rows = messages.rows[start : start + _BATCH]
        pairs = turns.pairs(rows)
        chances = layers(weights, Inputs(turns, pairs))[-1]
        order = np.lexsort((-chances, pairs.child))
        order = order[np.arange(len(order)) - pairs.child.searchsorted(pairs.child) < _SHORTLIST]
        ranked = list(zip(pairs.parent[order].tolist(), chances[order].tolist(), strict=True))
        starts = pairs.child[order].searchsorted(rows).tolist()
        for child, first, end in zip(rows.tolist(), starts, [*starts[1:], len(order)], strict=True):
            if messages.is_free[child]:
                yield child, dict(ranked[first:end])
            elif messages.given[child] >= 0:
                yield child, {int(messages.given[child]): 1.0}


class _Threads:
    """Grows a message at a time. A thread waits while it holds a question and only its opener has spoken."""

    def __init__(self, messages: Messages, is_question: list[bool]) -> None:
        self._speaker = messages.speaker.tolist()
        self._root = messages.rows.tolist()
        self._is_free = messages.is_free
        self._asks = is_question
        self._answered = [False] * len(self._root)
        self._belonging = [1.0] * len(self._root)
        """For a message in a waiting thread, the chance that it belongs there."""

    def add(self, child: int, options: dict[int, float]) -> int:
        """Choose the first of `options` that is safe, and return it; or `child`, which then opens a thread."""
        for parent in options:
            root = self._root[parent]
            if parent == child:
                break
            if self._is_free[child] and self._asks[root] and not self._answered[root]:
                inside = (row for row in options if self._root[row] == root)
                belonging = sum(options[row] * self._belonging[row] for row in inside)
                if belonging < SURE_ENOUGH:
                    continue
                self._belonging[child] = belonging
            self._root[child] = root
            self._asks[root] |= self._asks[child]
            self._answered[root] |= self._speaker[child] != self._speaker[root]
            return parent
        return child
