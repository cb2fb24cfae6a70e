"""Each question with what came before it."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from seeklib.base.cache import DerivedCache
from seeklib.base.errors import SeeklibError
from seeklib.corpus import Corpus
from seeklib.corpus.posts import positions
from seeklib.numerics.arrays import Array, Matrix, best, tally, unit_rows
from seeklib.text.lexicons import sentiment_levels
from seeklib.text.terms import Terms, count_terms

HASHTAGS = ("rhetoricalquestion", "rhetorical", "rhetoricalq")
LEVELS = np.arange(-5, 6)


def hashtags_in(typed: str) -> tuple[str, ...]:
    """The hashtags in what someone typed, without their marks."""
    return tuple(typed.replace(",", " ").replace("#", " ").split())


def hashtag_pattern(hashtags: tuple[str, ...]) -> str:
    """A regular expression for any of the `hashtags`."""
    return rf"(?i)#(?:{'|'.join(re.escape(tag.lstrip('#')) for tag in hashtags) or '^$'})\b"


class Questions(DerivedCache):
    """Get it with `corpus.derived(Questions, also, hashtags)`: the questions, and the posts whose ids are in `also`.

    The labelling `hashtags` are stripped from every text.
    """

    def __init__(self, corpus: Corpus, also: tuple[str, ...] = (), hashtags: tuple[str, ...] = HASHTAGS) -> None:
        self.posts = posts = corpus.posts
        named = positions(pd.Series(also, dtype="str"), posts.post_id)
        self.rows = np.union1d(np.flatnonzero(posts.is_question), named[named >= 0])
        if not len(self.rows):
            raise SeeklibError(f"No question was found in {corpus.name}. A column is_question would mark them.")
        self.ids = pd.Index(posts.post_id.array[self.rows], name="id")
        self._pattern = hashtag_pattern((*HASHTAGS, *hashtags))
        self.tagged = posts.text.take(self.rows).str.contains(hashtag_pattern(hashtags)).to_numpy(bool)
        self.previous = self._last_of(posts.author_id)
        """The row of the author's previous post, or -1."""
        parents = corpus.parents[self.rows]
        self.preceding = np.where((parents >= 0) & (parents < self.rows), parents, self._last_of(posts.channel))
        """The row of the post replied to, or else of the last one in the channel."""
        self.text = self._texts(self.rows)
        self.previous_text = self._texts(self.previous)
        self.preceding_text = self._texts(self.preceding)

    def __len__(self) -> int:
        return len(self.ids)

    def _last_of(self, keys: pd.Series) -> Array:
        earlier = pd.Series(np.arange(len(keys))).groupby(keys).shift().where(self.posts.created_at.notna())
        return earlier.take(self.rows).fillna(-1).to_numpy(np.int64)

    def _texts(self, rows: Array) -> pd.Series:
        texts = self.posts.text.take(rows).reset_index(drop=True).where(rows >= 0, "")
        return texts.str.replace(self._pattern, "", regex=True).str.strip()

    @cached_property
    def terms(self) -> Terms:
        """The questions, then each author's previous message in the same order."""
        return count_terms(pd.concat([self.text, self.previous_text]))

    @cached_property
    def words(self) -> tuple[Matrix, Matrix]:
        """P, as tf-idf with the function words kept, and O, each word's sentiment level as a one-hot row."""
        counts = self.terms.counts
        uses = np.bincount(counts.indices, minlength=counts.shape[1])
        kept = np.flatnonzero(uses >= 2)[np.sort(best(uses[uses >= 2], 10_000))]
        counts = counts[:, kept]
        counts.data = (1 + np.log(counts.data)) * np.log(1 + counts.shape[0] / uses[kept])[counts.indices] ** 0.5
        columns = np.nan_to_num(self._levels[kept] - LEVELS[0], nan=-1)
        return unit_rows(counts), tally(np.arange(len(kept)), columns, (len(kept), len(LEVELS)))

    @cached_property
    def _levels(self) -> Array:
        return sentiment_levels(list(self.terms.ids))

    @cached_property
    def sentiment_shift(self) -> Array:
        """How far the summed sentiment of the question is from that of the previous message."""
        sentiment = self.terms.counts @ np.nan_to_num(self._levels)
        return np.abs(sentiment[: len(self)] - sentiment[len(self) :])

    @cached_property
    def shared_words(self) -> Array:
        """The cosine of the two texts' content words."""
        rows = unit_rows(Matrix(self.terms.counts.sign().multiply(self.terms.is_content)))
        return rows[: len(self)].multiply(rows[len(self) :]).sum(axis=1)
