"""A community by subject: what it asks about, who answers on what, and when those people are around."""

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import DAY, HOUR, Array, Matrix, best, tally
from seeklib.text.topics import Topics

MOST_SUBJECTS = 10
QUESTIONS_READ = 6_000
POSTS_READ = 300


class SubjectMap:
    """Get it with `corpus.derived(SubjectMap, until)`. It reads the latest answered questions before `until`.

    `subjects` has the `name` of each subject and the `row` of a typical question, with alike subjects side by side.
    `people` has, for each person's number, their `answers` to those questions and their main `subject`.
    """

    def __init__(self, corpus: Corpus, until: float) -> None:
        history = corpus.derived(History)
        answers = history.answers[history.answers.time < until]
        rows = np.unique(answers.question)[-QUESTIONS_READ:]
        answers = answers[answers.question.isin(rows)]
        self._vocabulary = corpus.derived(Vocabulary, until)
        counts = self._vocabulary.of_posts(rows)
        self._topics = Topics(int(np.clip(len(rows) ** 0.5 / 2, 1, MOST_SUBJECTS))).fit(counts)
        mixes = self._topics.transform(counts)
        answered = tally(
            answers.person.to_numpy(), rows.searchsorted(answers.question), (len(history.people), len(rows))
        )
        by_person = answered @ mixes
        # Against what their number of answers would lead one to expect, or the largest subject would claim everyone.
        expected = np.outer(by_person.sum(axis=1), mixes.sum(axis=0) / max(len(rows), 1))
        strengths = (by_person - expected) / np.sqrt(expected + 1e-9)
        people = pd.DataFrame({"answers": answered.sum(axis=1).astype(int), "subject": strengths.argmax(axis=1)})
        self.people = people[people.answers > 0]
        named = history.namer.topic_names(self._topics.words, counts, rows, count=2)
        tags = history.tags.filed[rows]
        if np.count_nonzero(tags.sum(axis=1)) > len(rows) / 4:  # the community's own names say more than ours
            by_tags = telling_tags(mixes, tags, history.tags.names)
            named["name"] = [own or ours for own, ours in zip(by_tags, named["name"], strict=True)]
        self.subjects = named.iloc[_alike_side_by_side(np.sqrt(self._topics.words))]

    def shares(self, question: Question) -> Array:
        """How much of the question is about each subject; all 0 if none of its words is known."""
        counts = self._vocabulary.of_questions([question])
        return self._topics.transform(counts)[0] if counts.nnz else np.zeros(len(self.subjects))


def telling_tags(mixes: Array, tags: Matrix, names: pd.Index) -> list[str]:
    """For each subject, up to two tags that are common in it, and at least twice as common as elsewhere."""
    uses = (tags.T @ mixes).T
    lifts = (uses / (mixes.sum(axis=0)[:, None] + 1e-9)) / (tags.mean(axis=0) + 1e-9)
    scores = np.where((lifts >= 2) & (uses >= 3), uses * np.log(np.maximum(lifts, 1)), 0)
    return [", ".join(names[tag] for tag in best(own, 2) if own[tag] > own.max() / 3) for own in scores]


def _alike_side_by_side(columns: Array) -> list[int]:
    """An order of the columns in which each is followed by the most alike of those left."""
    likeness = columns.T @ columns
    order = [0]
    while left := [column for column in range(len(likeness)) if column not in order]:
        order.append(max(left, key=likeness[order[-1]].__getitem__))
    return order


def usual_hours(history: History, people: Array, at: float) -> pd.DataFrame:
    """For each of `people`, their last `POSTS_READ` posts before `at` by the hour of the day (UTC)."""
    hours = (history.times[history.posted.before(person, at, POSTS_READ)] % DAY // HOUR for person in people)
    return pd.DataFrame([np.bincount(own.astype(int), minlength=24) for own in hours], people, range(24))
