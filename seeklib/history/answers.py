"""Who answered which question, from the reply trees."""

import numpy as np
import pandas as pd

from seeklib.corpus.patterns import having
from seeklib.numerics.arrays import Array

_THANKS = r"(?i)\b(?:thanks?|thx|ty|cheers|merci|gracias|danke)\b"


def replies_to_questions(parents: Array, is_question: Array, authors: Array, times: Array) -> pd.DataFrame:
    """Every post paired with every question above it, in time order.

    Columns: `question` and `post` (rows of the posts), `person`, `time`, `wait` in seconds, and `by_asker`.
    """
    above = _question_above(parents, is_question)
    posts = np.flatnonzero(above >= 0)
    pairs = [pd.DataFrame({"question": above[posts], "post": posts})]
    while len(pairs[-1]):  # a reply can be a question too; what is below it also answers the one above
        outer = pairs[-1].assign(question=above[pairs[-1].question], person=authors[pairs[-1].post])
        # One post a person is enough up there, and keeps a chain of questions from costing its length squared.
        pairs.append(outer[outer.question >= 0].drop_duplicates(["question", "person"]).drop(columns="person"))
    replies = pd.concat(pairs).sort_values(["post", "question"], ignore_index=True)
    person = authors[replies.post]
    time = times[replies.post]
    by_asker = (person >= 0) & (person == authors[replies.question])
    return replies.assign(person=person, time=time, wait=time - times[replies.question], by_asker=by_asker)


def _question_above(parents: Array, is_question: Array) -> Array:
    above = parents.astype(np.int64)
    climbing = np.flatnonzero(above >= 0)
    while len(climbing := climbing[(above[climbing] >= 0) & ~is_question[above[climbing]]]):
        above[climbing] = above[above[climbing]]
    return above


def first_answers(replies: pd.DataFrame) -> pd.DataFrame:
    """Each known person's first reply to each question of someone else; `first` marks the question's earliest."""
    answers = replies[(replies.person >= 0) & ~replies.by_asker].drop_duplicates(["question", "person"])
    return answers.drop(columns="by_asker").assign(first=~answers.question.duplicated()).reset_index(drop=True)


def with_verdicts(answers: pd.DataFrame, replies: pd.DataFrame, posts: pd.DataFrame, parents: Array) -> pd.DataFrame:
    """Add the best `score` among each person's `replies`, and whether one was `accepted` or `thanked`."""
    rated = replies.assign(score=posts.score.to_numpy()[replies.post], accepted=posts.accepted.to_numpy()[replies.post])
    rated["thanked"] = replies.post.isin(_thanked_posts(replies, posts.text, parents))
    verdicts = rated.groupby(["question", "person"])[["score", "accepted", "thanked"]].max()
    return answers.join(verdicts, on=["question", "person"])


def damped(votes: pd.Series) -> pd.Series:
    """Votes are heavy-tailed, and grow with a question's views."""
    return np.sign(votes) * np.log1p(votes.abs())


def _thanked_posts(replies: pd.DataFrame, texts: pd.Series, parents: Array) -> Array:
    """The asker's thanks go to the post replied to or, in a flat thread, to the latest post by someone else."""
    thanks = replies[replies.by_asker]
    thanks = thanks[having(texts.take(thanks.post), _THANKS).to_numpy()]
    latest = replies.post.mask(replies.by_asker).groupby(replies.question).ffill()
    return np.where(parents[thanks.post] == thanks.question, latest[thanks.index], parents[thanks.post])
