"""Why a person is suggested: for each signal, a sentence of facts and the posts behind it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from seeklib.base.durations import on_day, on_day_and_time
from seeklib.base.phrases import counted, listed
from seeklib.history.history import History, Question
from seeklib.history.ties import FOLLOW
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array
from seeklib.routing.blend.meaning import Meaning
from seeklib.routing.blend.signals import PERSONAL

SIGNAL_LABELS = {
    **PERSONAL,
    Meaning.name: Meaning.label,
    "availability": "Expected online soon",
    "past": "Quick on similar questions (α)",
    "relevance": "Own words fit (β)",
    "foci": "Shared foci",
    "expertise": "Expected answer quality",
    "chance": "Chance",
}
"""What to call each of any method's `parts`."""
_PERIODS = {"24 hours": DAY, "7 days": 7 * DAY, "30 days": 30 * DAY, "year": 365 * DAY}


@dataclass(frozen=True)
class Reason:
    """A `sentence` of facts, and the rows of the `posts` that show them, most telling first.

    Words and names that come from the data stand in “quotation marks”, so that they can be hidden.
    """

    sentence: str
    posts: Array = field(default_factory=lambda: np.zeros(0, np.int64))


class Evidence:
    """Facts about any person at the moment of one question, for a model fitted at `until`.

    A method named after a signal gives that signal's `Reason`, or None where there is nothing to show. Sentences give
    dates and never say "ago": the data may have ended years before they are read.
    """

    def __init__(self, history: History, question: Question, until: float) -> None:
        self.history = history
        self.question = question
        self.until = until
        self.now = min(question.at, history.now)

    def reason(self, signal: str, person: int) -> Reason | None:
        """The reason for the signal of this name."""
        finder = getattr(self, signal, None)
        return finder(person) if finder else None

    @property
    def has_match(self) -> bool:
        """Whether anything posted earlier resembles the question, or shares a tag with it."""
        question = self.question
        if len(self._similar_questions) or len(self._similar_posts):
            return True
        return len(self.history.question_tags.similar(question.tags, np.ones(len(question.tags)), question.at)[0]) > 0

    def knows_subject(self, person: int) -> bool:
        """Whether the person has answered, written or followed anything like the question."""
        return bool(self.words(person) or self.interests(person) or self.tags(person))

    def usual_reply_minutes(self, person: int) -> float:
        """The median wait for the person's last 50 answers."""
        waits = self._column("wait", self._answers(person)[-50:])
        return float(np.median(waits)) / MINUTE if len(waits) else np.nan

    def similar_answers(self, person: int) -> Array:
        """Rows of `history.answers` in which the person answered a similar question, closest first."""
        answers = self._answers(person)
        _, places, found = np.intersect1d(self._similar_questions, self._column("question", answers), True, True)
        return answers[found[np.argsort(places)]]

    @cached_property
    def _similar_questions(self) -> Array:
        question = self.question
        found = self.history.question_words.resembling(question.terms, question.counts, question.unseen, question.at)
        return self.history.questions[found]

    @cached_property
    def _similar_posts(self) -> Array:
        question = self.question
        recent = self.history.recent(self.until)
        return recent.first + recent.words.resembling(question.terms, question.counts, question.unseen, question.at)

    def _answers(self, person: int) -> Array:
        return self.history.answered.before(person, self.question.at)

    def _column(self, name: str, answers: Array) -> Array:
        return self._columns[name][answers]

    @cached_property
    def _columns(self) -> dict[str, Array]:
        return {name: self.history.answers[name].to_numpy() for name in ("question", "post", "time", "wait")}

    def words(self, person: int) -> Reason | None:
        answers = self.similar_answers(person)
        if not len(answers):
            return None
        return Reason(f"Answered {counted(len(answers), 'similar question')}", self._column("post", answers))

    @cached_property
    def _subject_tags(self) -> Array:
        """The question's own, or else the commonest of those that the most similar questions were filed under."""
        if len(self.question.tags):
            return self.question.tags
        tags, uses = np.unique(self.history.tags.filed[self._similar_questions[:10]].indices, return_counts=True)
        return tags[uses == uses.max(initial=0)]

    def tags(self, person: int) -> Reason | None:
        if not len(self._subject_tags):
            return None
        tags = self.history.tags
        answers = self._answers(person)[::-1]
        questions = self._column("question", answers)
        # A word after # may be code, so it is quoted as written and never called a tag.
        for by_post, wording in ((tags.filed, "tagged “{}”"), (tags.by_post, "containing “#{}”")):
            having = by_post[questions][:, self._subject_tags].toarray() > 0
            if having.any():
                commonest = having.sum(axis=0).argmax()
                posts = self._column("post", answers[having[:, commonest]])
                name = tags.names[self._subject_tags[commonest]]
                return Reason(f"Answered {counted(len(posts), 'question')} {wording.format(name)}", posts)
        return None

    def interests(self, person: int) -> Reason | None:
        posts = self._similar_posts[self.history.authors[self._similar_posts] == person]
        if len(posts):
            return Reason(f"Wrote {counted(len(posts), 'post')} with similar words", posts)
        if person in self.history.followed.by_tag[self.question.tags].indices:
            return Reason("Follows the question's topic")
        return None

    def answering(self, person: int) -> Reason | None:
        """The shortest period that holds three of the person's answers, or all of the last year's."""
        answers = self._answers(person)[::-1]
        ages = self.now - self._column("time", answers)
        counts = {period: int((ages <= seconds).sum()) for period, seconds in _PERIODS.items()}
        if self.history.resolution >= DAY:
            del counts["24 hours"]
        for period, count in counts.items():
            if count and count >= min(3, counts["year"]):
                sentence = f"Answered {counted(count, 'question')} in the {period} to {on_day(self.now)}"
                return Reason(sentence, self._column("post", answers[:count]))
        return None

    def online(self, person: int) -> Reason | None:
        last = self.history.posted.before(person, self.question.at, 1)
        if not len(last):
            return None
        return Reason(f"Last posted on {on_day_and_time(self.history.times[last[0]], self.history.resolution)}", last)

    def rhythm(self, person: int) -> Reason | None:
        """The four hours around the question, if they hold half again their share of the person's posts."""
        if self.history.resolution >= DAY:
            return None
        posts = self.history.posted.before(person, self.question.at, 200)[::-1]
        if not len(posts) or np.ptp(self.history.times[posts]) < 2 * DAY:  # one sitting shows no habit
            return None
        start = int(self.question.at // HOUR - 1) % 24
        near = (self.history.times[posts] - start * HOUR) % DAY < 4 * HOUR
        if near.sum() < 5 or near.mean() < 1.5 * 4 / 24:
            return None
        hours = f"between {start:02}:00 and {(start + 4) % 24:02}:00 UTC"
        return Reason(f"Wrote {near.sum()} of their last {len(posts)} posts {hours}", posts[near])

    def ties(self, person: int) -> Reason | None:
        ties = self.history.ties
        rows = ties.of(self.question.asker, self.question.at, self.question.known)
        rows = rows[ties.other[rows] == person][::-1]
        follow = ties.kind[rows] == FOLLOW
        facts = []
        if person in self.question.mentioned:
            facts.append("is named in the question")
        if not follow.all():
            facts.append(f"has been in touch with the asker {counted(ties.weight[rows[~follow]].sum(), 'time')}")
        if ties.is_incoming(rows[follow]).any():
            facts.append("follows the asker")
        elif follow.any():
            facts.append("is followed by the asker")
        posts = ties.post[rows]
        return Reason(listed(facts).capitalize(), posts[posts >= 0]) if facts else None

    def record(self, person: int) -> Reason | None:
        posts = self._column("post", self._answers(person)[::-1])
        if not len(posts):
            return None
        # An accepted answer need not be its author's first reply in the thread.
        written = self.history.posted.before(person, self.question.at)[::-1]
        accepted = written[self.history.is_accepted_answer[written]]
        sentence = f"Has answered {counted(len(posts), 'question')} in all"
        if len(accepted):
            sentence += f", {len(accepted):,} accepted"
        return Reason(sentence, np.append(accepted, posts[~np.isin(posts, accepted)]))
