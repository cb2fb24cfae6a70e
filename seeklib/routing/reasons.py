"""Why a person is suggested: for each signal, a sentence of facts and the posts behind it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from seeklib.base.phrases import counted, duration, listed
from seeklib.history.history import History, Question
from seeklib.history.ties import FOLLOW
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array

SIGNAL_LABELS = {
    "words": "Answered similar questions",
    "tags": "Answered on these tags",
    "interests": "Writes about the subject",
    "answering": "Answering lately",
    "online": "Recently online",
    "rhythm": "Time of day",
    "ties": "Knows the asker",
    "record": "Track record",
    "availability": "Expected online soon",
    "past": "Quick on similar questions (α)",
    "relevance": "Own words fit (β)",
    "foci": "Shared foci",
    "expertise": "Expected answer quality",
    "chance": "Chance",
}
SIMILAR = 0.12
"""The cosine from which two texts are called similar."""


@dataclass(frozen=True)
class Reason:
    sentence: str
    """Words and names that come from the data stand in “quotation marks”, so that they can be hidden."""
    posts: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    """Rows of the posts that show it, most telling first."""


class Evidence:
    """Facts about any person at the moment of one question. A method gives None where it has nothing to show."""

    def __init__(self, history: History, question: Question, until: float) -> None:
        self.history, self.question, self.until = history, question, until

    def reason(self, signal: str, person: int) -> Reason | None:
        finder: Callable[[int], Reason | None] | None = getattr(self, f"_{signal}", None)
        return finder(person) if finder else None

    @cached_property
    def _similar_questions(self) -> tuple[Array, Array]:
        return self.history.question_words.similar(self.question.terms, self.question.counts, self.question.at)

    @cached_property
    def _similar_posts(self) -> pd.Series:
        recent = self.history.recent(self.until)
        rows, cosines = recent.words.similar(self.question.terms, self.question.counts, self.question.at)
        return pd.Series(cosines, rows + recent.first)[cosines >= SIMILAR].sort_values(ascending=False, kind="stable")

    def _answers(self, person: int) -> Array:
        return self.history.answered.before(person, self.question.at)

    def _column(self, name: str, answers: Array) -> Array:
        return self.history.answers[name].to_numpy()[answers]

    def usual_reply_minutes(self, person: int) -> float:
        waits = self._column("wait", self._answers(person)[-50:])
        return float(np.median(waits)) / MINUTE if len(waits) else np.nan

    def similar_answers(self, person: int) -> Array:
        """Rows of `history.answers` in which the person answered a similar question, closest first."""
        rows, cosines = self._similar_questions
        answers, likeness = self._answers(person), np.zeros(len(self.history.questions))
        likeness[rows] = cosines
        likeness = likeness[self.history.questions.searchsorted(self._column("question", answers))]
        return answers[np.argsort(-likeness, kind="stable")[: (likeness >= SIMILAR).sum()]]

    def _words(self, person: int) -> Reason | None:
        if len(answers := self.similar_answers(person)):
            return Reason(f"Answered {counted(len(answers), 'similar question')}", self._column("post", answers))
        return None

    @cached_property
    def _subject_tags(self) -> Array:
        tags = self.question.tags
        return tags if len(tags) else self.history.likely_tags(*self._similar_questions)

    def _tags(self, person: int) -> Reason | None:
        tags, answers = self._subject_tags, self._answers(person)[::-1]
        tagged = self.history.tags.by_post[self._column("question", answers)][:, tags].toarray()
        if not tagged.any():
            return None
        tag = tagged.sum(axis=0).argmax()
        posts = self._column("post", answers[tagged[:, tag] > 0])
        return Reason(
            f"Answered {counted(len(posts), 'question')} tagged “{self.history.tags.names[tags[tag]]}”", posts
        )

    def _interests(self, person: int) -> Reason | None:
        posts = self._similar_posts.index.to_numpy()
        if len(posts := posts[self.history.authors[posts] == person]):
            return Reason(f"Wrote {counted(len(posts), 'post')} with similar words", posts)
        followed = self.history.followed.overlap(self.question.tags, np.array([person]))[0]
        return Reason("Follows the question's topic") if followed else None

    def _answering(self, person: int) -> Reason | None:
        answers = self._answers(person)[::-1]
        ages = self.question.at - self._column("time", answers)
        for period, days in (("day", 1), ("week", 7), ("month", 30), ("year", 365)):
            if (count := (ages <= days * DAY).sum()) >= min(3, max(1, (ages <= 365 * DAY).sum())):
                sentence = f"Answered {counted(count, 'question')} in the past {period}"
                return Reason(sentence, self._column("post", answers[:count]))
        return None

    def _online(self, person: int) -> Reason | None:
        if len(posts := self.history.posted.before(person, self.question.at, 1)):
            idle = (self.question.at - self.history.times[posts[0]]) / MINUTE
            return Reason(f"Last posted {duration(idle)} ago", posts)
        return None

    def _rhythm(self, person: int) -> Reason | None:
        posts = self.history.posted.before(person, self.question.at, 200)[::-1]
        near = (self.history.times[posts] - self.question.at + HOUR) % DAY < 4 * HOUR
        if near.sum() >= 3 and near.mean() > 1.3 * 4 / 24:
            return Reason(f"Often posts at this time of day ({near.sum()} of the last {len(posts)} posts)", posts[near])
        return None

    def _ties(self, person: int) -> Reason | None:
        ties, question = self.history.ties, self.question
        rows = ties.of(question.asker, question.at, question.known)
        rows = rows[ties.other[rows] == person][::-1]
        follow, incoming = ties.kind[rows] == FOLLOW, rows % 2 == 1
        facts = {
            "is named in the question": person in question.mentioned,
            f"has been in touch with the asker {counted(ties.weight[rows[~follow]].sum(), 'time')}": (~follow).any(),
            "follows the asker": (follow & incoming).any(),
            "is followed by the asker": (follow & ~incoming).any() and not (follow & incoming).any(),
        }
        sentence = listed([fact for fact, holds in facts.items() if holds])
        return Reason(sentence.capitalize(), ties.post[rows][ties.post[rows] >= 0]) if sentence else None

    def _record(self, person: int) -> Reason | None:
        if not len(answers := self._answers(person)):
            return None
        posts = self._column("post", answers[::-1])
        accepted = self.history.posts.accepted.to_numpy()[posts] & (self.history.times[posts] < self.until)
        sentence = f"Has answered {counted(len(posts), 'question')} in all"
        sentence += f", {accepted.sum():,} accepted" if accepted.any() else ""
        return Reason(sentence, posts[np.argsort(~accepted, kind="stable")])
