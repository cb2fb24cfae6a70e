"""The analyst's word on inferred replies and on what is a question, and what it says about posts much the same."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.corpus.posts import positions
from seeklib.history.chat import without_inferred
from seeklib.history.history import History
from seeklib.numerics.arrays import Matrix, unit_rows

_LEAST_COSINE = 0.25
_LEAST_SHARED_WORDS = 4
_CONVINCES = 0.25
"""The sum of squared cosines that turns a flag: one verdict on a post 0.5 alike, or four at 0.25."""


@dataclass(frozen=True)
class Corrections:
    """Post ids: those whose inferred link is wrong, those that are questions, and those that are none."""

    overruled: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    not_questions: tuple[str, ...] = ()


def corrected(corpus: Corpus, corrections: Corrections) -> Corpus:
    """`corpus` with the `corrections`; the same object if they change nothing."""
    other = without_inferred(corpus, corrections.overruled) if corrections.overruled else corpus
    verdicts = dict.fromkeys(corrections.questions, True) | dict.fromkeys(corrections.not_questions, False)
    if verdicts and not (flags := corrected_questions(corpus, verdicts)).equals(corpus.posts.is_question):
        other = other.copy()
        other.posts = other.posts.assign(is_question=flags)
    return other


def corrected_questions(corpus: Corpus, verdicts: Mapping[str, bool]) -> pd.Series:
    """`is_question` for each row of the posts, given `verdicts` by post id.

    A verdict decides its own post. It can also turn closely worded posts that open a thread, but only its own way.

    >>> texts = ["Pottery class on Friday, who is in?", "Pottery class on Monday, who is in?", "Why did it crack?"]
    >>> posts = pd.DataFrame({"post_id": list("abc"), "author_id": "ann", "created_at": "2024-05-01", "text": texts})
    >>> corrected_questions(Corpus(posts), {"a": False}).tolist()
    [False, False, True]
    """
    flags = corpus.posts.is_question.copy()
    rows = positions(pd.Series(list(verdicts), dtype="str"), corpus.posts.post_id)
    says_yes = np.array(list(verdicts.values()), bool)
    dated = (rows >= 0) & (rows < corpus.posts.created_at.count())
    if dated.any():
        vectors = corpus.derived(_word_vectors)
        lean = np.zeros(vectors.shape[0])
        for row, sign in zip(rows[dated], np.where(says_yes[dated], 1, -1), strict=True):
            judged = vectors[[row]]
            shared = vectors[:, judged.indices]
            cosines = shared @ judged.data
            resembles = (cosines >= _LEAST_COSINE) & (np.diff(shared.indptr) >= _LEAST_SHARED_WORDS)
            lean += sign * np.where(resembles, cosines**2, 0)
        turned = np.flatnonzero((abs(lean) >= _CONVINCES) & (corpus.posts.kind.iloc[: len(lean)] == "post"))
        flags.iloc[turned] = lean[turned] > 0
    flags.iloc[rows[rows >= 0]] = says_yes[rows >= 0]
    return flags


def _word_vectors(corpus: Corpus) -> Matrix:
    """Function words count too: they tell asking from telling."""
    counts = corpus.derived(History).words.counts
    rarity = np.log1p(counts.shape[0] / np.bincount(counts.indices).clip(2))
    return unit_rows(Matrix((rarity[counts.indices], counts.indices, counts.indptr), counts.shape))
