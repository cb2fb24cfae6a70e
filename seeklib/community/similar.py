"""Asked before: the earlier questions most like a question, and their best answers."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from seeklib.base.progress import Progress, silent, track
from seeklib.corpus import Corpus
from seeklib.corpus.times import moment
from seeklib.history.answers import first_answers, with_verdicts
from seeklib.history.chat import is_chat
from seeklib.history.history import History, Question
from seeklib.numerics.arrays import Array, best, one_thread
from seeklib.text.meaning import SentenceModel, VectorIndex
from seeklib.text.terms import count_terms

CLOSE_BY_WORDS = (0.6, 0.45)
CLOSE_BY_MEANING = (0.72, 0.65)
"""The likeness that counts as close, for a short and for a long question: a few words agree by chance more easily."""
_SHORT_AND_LONG = (5, 25)
_SHORTLIST = 50
_FEWEST_WORDS_IN_A_CHAT = 3
"""With fewer, as in "ann: how do I do that?", the subject lies in the messages before."""


class SimilarQuestions:
    """Matches by words, or by meaning if given a `model`, whose vectors are kept in the folder `store`.

    >>> posts = pd.DataFrame(
    ...     [("1", "ann", "2024-05-01", "Which hops suit a stout?", None), ("2", "bob", "2024-05-02", "Fuggles.", "1")],
    ...     columns=["post_id", "author_id", "created_at", "text", "reply_to"],
    ... )
    >>> similar = SimilarQuestions(Corpus(posts))
    >>> similar.answered_before("What hops would suit my stout?")[["earlier_id", "answer_id", "answer"]]
      earlier_id answer_id    answer
    0          1         2  Fuggles.
    >>> len(similar.answered_before("Where can I park?"))
    0
    """

    def __init__(
        self, corpus: Corpus, model: SentenceModel | None = None, store: Path | None = None, progress: Progress = silent
    ) -> None:
        self.history = history = corpus.derived(History)
        self.model = model
        self._is_chat = corpus.derived(is_chat)
        self._asked_at = history.times[history.questions]
        self._is_answered = np.isin(history.questions, history.answers.question)
        if model:
            self._index = VectorIndex(model.embed(history.posts.text.take(history.questions), store, progress))

    def answered_before(self, text: str = "", post_id: str | None = None, count: int = 3) -> pd.DataFrame:
        """Up to `count` earlier, answered questions that are close to a new `text`, or to the post `post_id`.

        Columns: `earlier_id`, `asked_at`, `question`, `url`, `likeness` (0 to 1), `answer_id`, `answered_by`, `answer`,
        and `reply_inferred` if that is how the answer is linked.
        """
        history = self.history
        question = history.new_question(text) if post_id is None else history.question(history.row_of(post_id))
        return self.with_answers(*self.close_to(question, count))

    def close_to(self, question: Question, count: int = 3) -> tuple[Array, Array]:
        """The rows of the questions in `answered_before`, and their likeness."""
        history = self.history
        vector = self.model.embed(pd.Series([question.text]))[0] if self.model else None
        words = int(count_terms(pd.Series([question.text])).is_content.sum())
        found, likeness, _ = self._ranked(question, vector, words - history.words.is_content[question.terms].sum())
        close = np.interp(words, _SHORT_AND_LONG, CLOSE_BY_MEANING if self.model else CLOSE_BY_WORDS)
        kept = self._is_answered[found] & (likeness >= close) & (words > 0)
        if self._is_chat and kept.any():
            kept &= self._subject_words(question.text) >= _FEWEST_WORDS_IN_A_CHAT
            texts = history.posts.text.take(history.questions[found[kept]])
            kept[kept] = [self._subject_words(text) >= _FEWEST_WORDS_IN_A_CHAT for text in texts]
        return history.questions[found[kept][:count]], likeness[kept][:count]

    def with_answers(self, rows: Array, likeness: Array) -> pd.DataFrame:
        """The table of `answered_before`, from what `close_to` gives."""
        posts = self.history.posts
        earlier = posts.iloc[rows].reset_index(drop=True)
        answers = posts.iloc[self._best_answers(rows) if len(rows) else rows].reset_index(drop=True)
        return pd.DataFrame(
            {
                "earlier_id": earlier.post_id,
                "asked_at": earlier.created_at,
                "question": earlier.text,
                "url": earlier.url,
                "likeness": likeness,
                "answer_id": answers.post_id,
                "answered_by": answers.author_id,
                "answer": answers.text,
                "reply_inferred": answers.reply_inferred,
            }
        )

    def since(self, time: str | pd.Timestamp, count: int = 10, progress: Progress = silent) -> pd.DataFrame:
        """For each question from `time` on, the `count` earlier ones most like it, however far and answered or not.

        Columns: `question_id`, `rank` (from 1), `earlier_id`, `score`, and `likeness` (0 to 1).
        """
        history = self.history
        first = int(self._asked_at.searchsorted(moment(time).timestamp()))
        lines = []
        with one_thread():
            for number in track(range(first, len(history.questions)), progress, "Finding similar questions"):
                vector = self._index.vectors[number] if self.model else None
                ranked = self._ranked(history.question(history.questions[number]), vector)
                lines += [(number, rank + 1, *line) for rank, *line in zip(range(count), *ranked, strict=False)]
        table = pd.DataFrame(lines, columns=["question_id", "rank", "earlier_id", "likeness", "score"])
        for name in ("question_id", "earlier_id"):
            table[name] = history.posts.post_id.array.take(history.questions[table[name].to_numpy(int)])
        return table[["question_id", "rank", "earlier_id", "score", "likeness"]]

    def _subject_words(self, text: str) -> int:
        """How many content words it has, besides a name at its start."""
        return int(count_terms(pd.Series([re.sub(r"^\s*(?:@\S+|\S+[:,])\s", "", text)])).is_content.sum())

    def _ranked(self, question: Question, vector: Array | None, new_words: int = 0) -> tuple[Array, Array, Array]:
        """A shortlist of earlier questions (by their number), best first, with the likeness and score of each."""
        earlier = int(self._asked_at.searchsorted(question.at))
        if earlier == 0:
            return np.empty(0, int), np.empty(0), np.empty(0)
        if vector is None:
            found, likeness, vectors = self._by_words(question, earlier, new_words)
        else:
            found, likeness = self._index.nearest(vector, earlier, _SHORTLIST)
            vectors = self._index.vectors[found].astype(np.float32)
        # The question to link to is the one that later matches repeat, and it is seldom a very short one.
        shares = np.exp(8 * likeness) / np.exp(8 * likeness).sum()
        repeated = np.where(found[:, None] < found, vectors @ vectors.T, 0) @ shares
        rows = self.history.questions[found]
        starts = self.history.words.counts.indptr
        lengths = (starts[rows + 1] - starts[rows]).clip(max=20)
        scores = np.where(likeness > 0, likeness + 0.35 * repeated + 0.1 * np.log1p(lengths), 0)
        order = best(scores, len(scores))
        return found[order], likeness[order], scores[order]

    def _by_words(self, question: Question, earlier: int, new_words: int) -> tuple[Array, Array, Array]:
        """Likeness is the mean of the tf-idf cosine and of the share of the question's weight that is found."""
        history = self.history
        index = history.question_words
        found, cosines = index.similar(question.terms, question.counts, question.at)
        found = found[best(cosines, _SHORTLIST)]
        if len(found) < _SHORTLIST:
            latest = np.arange(earlier)[::-1][:_SHORTLIST]
            found = pd.unique(np.append(found, latest))[:_SHORTLIST]
        counts = history.words.counts[history.questions[found]]
        terms = np.union1d(counts.indices, question.terms)
        terms = terms[history.words.is_content[terms]]
        table = np.zeros((len(found) + 1, len(terms)), np.float32)
        table[0, np.isin(terms, question.terms)] = question.counts[np.isin(question.terms, terms)]
        table[1:] = counts[:, terms].toarray()
        table = np.log1p(table) * index.idf(terms, question.at).astype(np.float32)
        squares = (table**2).sum(axis=1, keepdims=True)
        squares[0] += new_words * (np.log(2) * np.log(earlier + 2)) ** 2  # words that no post has are the rarest
        table /= np.sqrt(squares.clip(1e-9))
        vectors = table[1:]
        return found, (vectors @ table[0] + (vectors > 0) @ table[0] ** 2) / 2, vectors

    def _best_answers(self, questions: Array) -> Array:
        """Each question's best reply, by row: accepted, else best voted, else thanked, else the first to tell."""
        history = self.history
        replies = history.replies[history.replies.question.isin(questions)]
        people = with_verdicts(first_answers(replies), replies, history.posts, history.parents)
        answers = replies.merge(people[["question", "person", "thanked"]])
        answers["accepted"] = history.posts.accepted.to_numpy()[answers.post]
        answers["score"] = np.nan_to_num(history.posts.score.to_numpy()[answers.post])
        answers["tells"] = ~history.posts.is_question.to_numpy()[answers.post]
        ranked = answers.sort_values(["accepted", "score", "thanked", "tells"], ascending=False, kind="stable")
        return ranked.groupby("question").post.first()[questions].to_numpy()
