"""A fixed vocabulary, for the models that learn a weight for each word."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.numerics import ragged
from seeklib.numerics.arrays import Array, Matrix, best, column_uses, tally, unit_rows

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
        uses = np.concatenate([column_uses(block) for block in self._blocks(slice(rows.start, rows.stop))])
        uses[np.flatnonzero(~words.is_content)] = 0
        uses[words.starting_with("#")] = 0  # they are among the tags
        self._kept = np.flatnonzero(uses >= 2)[np.sort(best(uses[uses >= 2], most))]
        self.spellings = np.concatenate(names)[self._kept]
        self.idf = np.log((len(rows) + 2) / (uses[self._kept] + 1)).astype(np.float32)
        self._columns = np.full(len(uses), -1, np.int32)
        self._columns[self._kept] = np.arange(len(self._kept))

    def __len__(self) -> int:
        return len(self.idf)

    def _blocks(self, rows: Array | slice | range) -> list[Matrix]:
        """The posts' words, tags and channels."""
        history = self.history
        channels = self.history.channels[rows]
        filed = (
            history.tags.by_post[rows],
            tally(np.arange(len(channels)), channels, (len(channels), len(history.channel_names))),
        )
        return [history.words.counts[rows], *(TAG_COUNT * block for block in filed)]

    def of_posts(self, rows: Array | slice | range) -> Matrix:
        """The counts of the posts in `rows`."""
        return sparse.hstack(self._blocks(rows), format="csr")[:, self._kept]

    def of_questions(self, questions: Sequence[Question]) -> Matrix:
        """The counts of `questions`, a row each."""
        term_starts, terms = ragged.joined([question.terms for question in questions])
        tag_starts, tags = ragged.joined([question.tags for question in questions])
        channels = np.array([question.channel for question in questions])
        filed = np.flatnonzero(channels >= 0)
        rows = np.concatenate([ragged.row_numbers(term_starts), ragged.row_numbers(tag_starts), filed])
        columns = np.concatenate([terms, tags + self._first_tag, channels[filed] + self._first_channel])
        counts = np.concatenate(
            [*(question.counts for question in questions), np.full(len(tags) + len(filed), TAG_COUNT)]
        )
        return tally(rows, self._columns[columns], (len(questions), len(self)), counts)

    def weighted(self, counts: Matrix) -> Matrix:
        """tf-idf with damped counts, in rows of unit length."""
        values = (1 + np.log(counts.data)) * self.idf[counts.indices]
        return unit_rows(Matrix((values, counts.indices, counts.indptr), counts.shape))
