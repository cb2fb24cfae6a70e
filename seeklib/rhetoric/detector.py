"""Telling rhetorical questions from real ones, in the user's terms."""

from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from seeklib import rhetoric
from seeklib.base.phrases import counted
from seeklib.base.progress import Progress, silent
from seeklib.classifier import Classification, Labels, checked_labels
from seeklib.corpus import Corpus
from seeklib.corpus.posts import positions
from seeklib.numerics.arrays import Array
from seeklib.rhetoric.blend import Blend
from seeklib.rhetoric.context import HASHTAGS, Questions

SINCERE_AT_RISK = 0.015
"""The share of sincere questions that the threshold may set aside, once there are labels to measure it on."""
UNMEASURED_THRESHOLD = 0.5
LOWEST_THRESHOLD = 0.3
LABELS_TO_MEASURE = 200
"""With fewer sincere labels, the threshold goes only part of the way to the measured one."""
LONGEST_UNLABELLED = 200
"""The built-in examples are short. A longer post is set aside only once one as long is labelled rhetorical."""
_URGENT = r"(?i)\b(?:urgent|emergency|please help|help (?:me|us|needed)|need help|trapped|stranded|injured|sos)\b"


def labelled_questions(
    corpus: Corpus, labels: Labels | None = None, hashtags: tuple[str, ...] = HASHTAGS
) -> tuple[Questions, pd.Series]:
    """The questions to judge and their labels. A labelling hashtag counts as a label unless one says otherwise."""
    given = checked_labels(corpus, "rhetorical", labels)
    rows = positions(given.index.to_series(), corpus.posts.post_id)
    unnoticed = given.index[(rows >= 0) & ~corpus.posts.is_question.to_numpy()[rows]]
    questions = corpus.derived(Questions, tuple(unnoticed), hashtags)
    return questions, given.combine_first(pd.Series(True, questions.ids[questions.tagged])).astype(bool)


class RhetoricDetector(Classification):
    """Scores each question from 0 for sincere to 1 for rhetorical, and sets the confident cases aside.

    `method` is a key of `seeklib.rhetoric.METHODS`; `settings` go to that method.

    >>> texts = ["Why on earth would anyone ever do that?", "Where can I buy a bike pump?"]
    >>> posts = pd.DataFrame({"post_id": ["1", "2"], "author_id": "ann", "created_at": "2025-01-01", "text": texts})
    >>> RhetoricDetector().fit(Corpus(posts)).ranking().text[0]
    'Why on earth would anyone ever do that?'
    """

    METHODS = rhetoric.METHODS
    ITEM = "question"
    WANTED = "questions labelled as rhetorical"

    def fit(
        self,
        corpus: Corpus,
        labels: Labels | None = None,
        hashtags: tuple[str, ...] = HASHTAGS,
        progress: Progress = silent,
    ) -> Self:
        """`labels` maps post ids to whether they are rhetorical; by default they are the corpus's own."""
        progress(0, "Reading the questions")
        self.questions, given = labelled_questions(corpus, labels, hashtags)
        self._learn(self.questions, given, progress)
        known, truth = self.known
        self.threshold = _threshold(self.scores.to_numpy()[known[~truth]])
        self.notes = []
        if not len(known):
            self.notes.append(
                "No labels yet: the start is built-in, model-written and model-labelled English examples."
            )
        if unmatched := len(self.labels) - len(known):
            self.notes.append(f"{counted(unmatched, 'label')} matched no post.")
        return self

    @cached_property
    def set_aside(self) -> pd.Series:
        """A label always decides. Otherwise only confident cases that are short and sound like no call for help."""
        known, truth = self.known
        lengths = self.questions.text.str.len().to_numpy()
        is_short = lengths <= lengths[known[truth]].max(initial=LONGEST_UNLABELLED)
        is_urgent = self.questions.text.str.contains(_URGENT).to_numpy(bool)
        confident = (self.scores > self.threshold) & is_short & ~is_urgent
        return self.labels.reindex(self.scores.index).fillna(confident).astype(bool)

    def ranking(self) -> pd.DataFrame:
        """Likeliest rhetorical first. A labelled question's score comes from a model that did not see its label."""
        questions = self.questions
        columns = {
            "id": questions.ids,
            "score": self.scores.to_numpy(),
            "set_aside": self.set_aside.to_numpy(int),
            "label": self._label_column().array,
            "author_id": questions.posts.author_id.array[questions.rows],
            "text": questions.text,
            "previous_message": questions.previous_text,
            "shared_words": questions.shared_words,
            "sentiment_shift": questions.sentiment_shift,
        }
        table = pd.DataFrame(columns)
        if isinstance(self.classifier, Blend):
            cues = self.classifier.model(questions, *self.known).cues(questions.text)
            table = table.join(cues.add_suffix("_cues"))
        return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _threshold(sincere: Array) -> float:
    """From the held-out scores of the questions labelled sincere."""
    if not len(sincere):
        return UNMEASURED_THRESHOLD
    measured = np.quantile(sincere, 1 - SINCERE_AT_RISK, method="weibull")
    if measured > UNMEASURED_THRESHOLD:
        return np.interp(len(sincere), [0, LABELS_TO_MEASURE], [UNMEASURED_THRESHOLD, measured])
    # A few low scores say nothing about the highest ones, and calling a question sincere must not set more aside.
    fewest = 1 / SINCERE_AT_RISK
    return np.interp(len(sincere), [fewest, LABELS_TO_MEASURE], [UNMEASURED_THRESHOLD, max(measured, LOWEST_THRESHOLD)])
