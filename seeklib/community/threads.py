"""What inferred replies do to a chat's questions, laid open so that each link can be checked."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from seeklib.community.inbox import question_states
from seeklib.corpus import Corpus
from seeklib.history.chat import without_inferred
from seeklib.history.history import History
from seeklib.numerics.arrays import Array


def follow_ups(corpus: Corpus) -> pd.Series:
    """By row, the questions that belong to an earlier one's thread, each with that one's row.

    They are a helper's questions in return, and those that the asker added before anyone had answered.
    """
    history = corpus.derived(History)
    posts = history.posts
    is_linked_question = (posts.is_question & posts.reply_inferred).to_numpy()
    nearest = history.replies[is_linked_question[history.replies.post]].groupby("post").question.max()
    first_answers = history.answers.groupby("question").post.min().to_dict()
    threads: dict[int, int] = {}
    for row, above in nearest.items():
        thread = threads.get(above, above)
        if history.authors[row] != history.authors[thread] or row < first_answers.get(thread, np.inf):
            threads[row] = thread
    return pd.Series(threads, dtype=int)


def probably_answered(corpus: Corpus) -> Array:
    """The rows of the questions that would be open without the inferred links. Follow-ups are left out."""
    states = corpus.derived(question_states)
    given = without_inferred(corpus).derived(question_states)
    return states.index[(states != "open") & (given == "open")].difference(corpus.derived(follow_ups).index).to_numpy()


def folded_under(corpus: Corpus, questions: Collection[int]) -> Array:
    """The rows of the follow-ups to these questions."""
    threads = corpus.derived(follow_ups)
    return threads.index[threads.isin(questions)].to_numpy()


def joined_posts(corpus: Corpus, question: int) -> pd.Series:
    """What inference has put under the question in this row: follow-ups, and what closes the question.

    By row and in time order, each with the row of the nearest inferred link that holds it there.
    """
    history = corpus.derived(History)
    replies = history.replies[history.replies.question == question]
    rows = set(folded_under(corpus, [question]))
    if corpus.derived(question_states)[question] == "self-solved":
        rows |= set(replies.post)
    rows |= set(replies[~replies.by_asker].drop_duplicates("person").post)
    is_inferred = history.posts.reply_inferred.to_numpy()
    links = {}
    for row in sorted(rows):
        link = row
        while link != question and not is_inferred[link]:
            link = history.parents[link]
        if link != question:
            links[row] = link
    return pd.Series(links, dtype=int)


def not_questions(corpus: Corpus) -> Array:
    """The rows of the posts that open a thread, are not taken for questions, and have no reply from anyone else."""
    history = corpus.derived(History)
    posts = history.posts
    replies = np.flatnonzero(history.parents >= 0)
    parents = history.parents[replies]
    answered = parents[history.authors[replies] != history.authors[parents]]
    is_left = ((posts.kind == "post") & ~posts.reply_inferred & ~posts.is_question).to_numpy(copy=True)
    is_left[answered] = False
    return np.flatnonzero(is_left)
