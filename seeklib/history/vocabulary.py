"""A fixed vocabulary, for the models that learn a weight for each word."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.numerics.arrays import Array, Matrix, best, tally, unit_rows

TAG_COUNT = np.float32(3)
"""A tag or channel was chosen to say what a post is about, so it counts as several words."""


class Vocabulary:
    """The content words, tags and channels used in at least two of the recent posts before `until`."""

    def __init__(self, corpus: Corpus, until: float, most: int = 20_000) -> None:
        self.history = history = corpus.derived(History)
        rows = history.recent_rows(until)
        words = history.words
        names = [words.spellings, history.tags.names.to_numpy(object), history.channel_names.to_numpy(object)]
        self._first_tag = len(words.spellings)
        self._first_channel = self._first_tag + len(history.tags.names)
        every = self._every_column(rows)
        uses = np.bincount(every.indices, minlength=every.shape[1])
        uses[np.flatnonzero(~words.is_content)] = 0
        uses[words.starting_with("#")] = 0  # they are among the tags
        self._kept = np.flatnonzero(uses >= 2)[np.sort(best(uses[uses >= 2], most))]
        self.spellings = np.concatenate(names)[self._kept]
        self.idf = np.log((len(rows) + 2) / (uses[self._kept] + 1)).astype(np.float32)
        self._columns = np.full(len(uses), -1, np.int32)
        self._columns[self._kept] = np.arange(len(self._kept))

    def __len__(self) -> int:
        return len(self.idf)

    def _every_column(self, rows: Array | slice | range) -> Matrix:
        history = self.history
        channels = self.history.channels[rows]
        filed = (
            history.tags.by_post[rows],
            tally(np.arange(len(channels)), channels, (len(channels), len(history.channel_names))),
        )
        return sparse.hstack([history.words.counts[rows], *(TAG_COUNT * block for block in filed)], format="csr")

    def of_posts(self, rows: Array | slice | range) -> Matrix:
        """The counts of the posts in `rows`."""
        return self._every_column(rows)[:, self._kept]

    def columns_of(self, question: Question) -> tuple[Array, Array]:
        """The question's columns, and the count in each."""
        filed = list(question.tags + self._first_tag)
        if question.channel >= 0:
            filed.append(question.channel + self._first_channel)
        found = self._columns[np.concatenate([question.terms, np.array(filed, np.int64)])]
        return found[found >= 0], np.concatenate([question.counts, np.full(len(filed), TAG_COUNT)])[found >= 0]

    def of_questions(self, questions: Sequence[Question]) -> Matrix:
        """The counts of `questions`, a row each."""
        columns, counts = zip(*map(self.columns_of, questions), strict=True)
        starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
        return Matrix((np.concatenate(counts), np.concatenate(columns), starts), shape=(len(questions), len(self)))

    def weights(self, columns: Array, counts: Array) -> Array:
        """tf-idf with damped counts."""
        return (1 + np.log(counts)) * self.idf[columns]

    def weighted(self, counts: Matrix) -> Matrix:
        """Rows of `weights` at unit length."""
        values = self.weights(counts.indices, counts.data)
        return unit_rows(Matrix((values, counts.indices, counts.indptr), counts.shape))
