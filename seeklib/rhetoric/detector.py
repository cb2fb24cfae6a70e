"""Telling rhetorical questions from real ones, in the user's terms."""

from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.method import make
from seeklib.base.phrases import counted
from seeklib.base.progress import Progress, silent
from seeklib.classifier import Labels, checked_labels, located, queue
from seeklib.corpus import Corpus
from seeklib.corpus.posts import positions
from seeklib.numerics.arrays import Array
from seeklib.rhetoric import METHODS
from seeklib.rhetoric.blend import Blend
from seeklib.rhetoric.context import HASHTAGS, Questions

SINCERE_AT_RISK = 0.015
"""The share of sincere questions that the threshold may set aside, once there are labels to measure it on."""
UNMEASURED_THRESHOLD, LOWEST_THRESHOLD = 0.5, 0.3
_URGENT = r"(?i)\b(?:urgent|emergency|please help|help (?:me|us|needed)|need help|trapped|stranded|injured|sos)\b"


def labelled_questions(
    corpus: Corpus, labels: Labels | None = None, hashtags: tuple[str, ...] = HASHTAGS
) -> tuple[Questions, pd.Series]:
    """The questions to judge and their labels. A labelling hashtag counts as a label unless one says otherwise."""
    given, posts = checked_labels(corpus, "rhetorical", labels), corpus.posts
    rows = positions(given.index.to_series(), posts.post_id)
    questions = corpus.derived(
        Questions, tuple(given.index[(rows >= 0) & ~posts.is_question.to_numpy()[rows]]), hashtags
    )
    return questions, given.combine_first(pd.Series(True, questions.ids[questions.tagged])).astype(bool)


class RhetoricDetector:
    """`method` is a key of `seeklib.rhetoric.METHODS`; `settings` go to that method."""

    def __init__(self, method: str = "blend", **settings: Any) -> None:
        self.method, self.classifier = method, make(METHODS, method, **settings)

    def fit(
        self,
        corpus: Corpus,
        labels: Labels | None = None,
        hashtags: tuple[str, ...] = HASHTAGS,
        progress: Progress = silent,
    ) -> Self:
        """`labels` maps post ids to whether they are rhetorical; by default they are the corpus's own."""
        progress(0, "Reading the questions")
        self.questions, self.labels = labelled_questions(corpus, labels, hashtags)
        self._known = known, truth = located(self.questions.ids, self.labels)
        if self.classifier.NEEDS_LABELS and not truth.any():
            raise SeeklibError(f"The method {self.method} needs questions labelled as rhetorical. blend works without.")
        self.scores = pd.Series(self.classifier.held_out(self.questions, known, truth, progress), self.questions.ids)
        self.threshold = _threshold(self.scores.to_numpy()[known[~truth]])
        self.notes = (
            []
            if len(known)
            else ["No labels yet: the start is built-in, model-written and model-labelled English examples."]
        )
        if unmatched := len(self.labels) - len(known):
            self.notes.append(f"{counted(unmatched, 'label')} matched no post.")
        return self

    @cached_property
    def set_aside(self) -> pd.Series:
        """A label always decides. Otherwise only confident cases, and never one that sounds like a call for help."""
        confident = (self.scores > self.threshold) & ~self.questions.text.str.contains(_URGENT).to_numpy(bool)
        return self.labels.reindex(self.scores.index).fillna(confident).astype(bool)

    def ranking(self) -> pd.DataFrame:
        """Likeliest rhetorical first. A labelled question's score comes from a model that did not see its label."""
        questions = self.questions
        columns = {
            "id": questions.ids,
            "score": self.scores.to_numpy(),
            "set_aside": self.set_aside.to_numpy(int),
            "label": self.labels.reindex(questions.ids).astype("boolean").astype("Int8").array,
            "author_id": questions.posts.author_id.array[questions.rows],
            "text": questions.text,
            "previous_message": questions.previous_text,
            "shared_words": questions.shared_words,
            "sentiment_shift": questions.sentiment_shift,
        }
        table = pd.DataFrame(columns)
        if isinstance(self.classifier, Blend):
            table = table.join(
                self.classifier.model(questions, *self._known)[0].cues(questions.text).add_suffix("_cues")
            )
        return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)

    def explain(self, post_id: str) -> pd.Series:
        """What the wording and each part of the context added to a question's log-odds; empty for other methods."""
        if post_id not in self.questions.ids:
            raise SeeklibError(f"No question has the id '{post_id}'.")
        if not isinstance(self.classifier, Blend):
            return pd.Series(dtype=float)
        row = self.questions.ids.get_loc(post_id)
        model, inputs = self.classifier.model(self.questions, *self.classifier.without(row, *self._known))
        return model.parts(inputs).iloc[row]

    def queue(self) -> pd.Index:
        return queue(self.scores, self.labels.index)


def _threshold(sincere: Array) -> float:
    allowed = int(SINCERE_AT_RISK * (len(sincere) + 1))
    if not allowed:
        return max(UNMEASURED_THRESHOLD, sincere.max(initial=0))
    return max(LOWEST_THRESHOLD, np.sort(sincere)[-allowed])
