"""Who answers a subject well and is still around, and which newcomers have written on it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, Array, one_thread
from seeklib.routing.ranker import Ranker

AROUND = 365 * DAY
"""Someone who has not posted for this long has left."""
HALF_LIFE = 180 * DAY
EXPERTS = 10
"""So many count as a subject's experts: those with the most good answers on it, which fade with `HALF_LIFE`."""
NEW = 180 * DAY
"""Someone whose first post is older than this, or lies in the first half of the data, is no newcomer."""


@dataclass(frozen=True)
class Subject:
    """Some `words`, and the rows of the `questions` on them."""

    words: str
    questions: Array


def rated_answers(corpus: Corpus, until: float) -> pd.DataFrame:
    """`History.answers_before`, and whether each is `good`: accepted, thanked or upvoted or, if none is, any."""
    answers = corpus.derived(History).answers_before(until)
    good = answers.accepted | answers.thanked | (answers.score > 0)
    return answers.assign(good=good if good.any() else True)


class ExpertFinder:
    """Lists people for a subject, in the order that a fitted `ranker` gives them for a question in its words.

    It knows what was posted before `at`, in seconds since 1970; by default, everything.

    >>> from seeklib import Router
    >>> posts = pd.DataFrame({
    ...     "post_id": ["q1", "a1", "q2", "a2"],
    ...     "author_id": ["ann", "bob", "ann", "cy"],
    ...     "created_at": ["2024-05-01", "2024-05-02", "2024-05-03", "2024-05-04"],
    ...     "text": ["Slugs on my lettuce?", "Copper tape.", "Chain skips?", "Oil it."],
    ...     "reply_to": [None, "q1", None, "q2"],
    ... })
    >>> finder = ExpertFinder(Router("text-match").fit(Corpus(posts)).ranker)
    >>> finder.experts("slugs")[["person_id", "answers"]].to_numpy().tolist()
    [['bob', 1]]
    """

    def __init__(self, ranker: Ranker, at: float | None = None) -> None:
        self.ranker = ranker
        self.history = history = ranker.history
        self.at = history.next_question_at if at is None else at
        self.answers = history.corpus.derived(rated_answers, self.at)
        self.around_since = pd.Timestamp(self.at - AROUND, unit="s", tz="UTC")
        self.new_since = pd.Timestamp(max(self.at - NEW, (history.times[0] + self.at) / 2), unit="s", tz="UTC")

    def subject(self, words: str) -> Subject:
        """The questions that have all the telling `words`, have them as a tag, or are similar to them as a whole."""
        history = self.history
        typed = history.new_question(words)
        rows = history.questions_between(-np.inf, self.at)
        is_on_it = np.zeros(len(rows), bool)
        is_on_it[history.question_words.resembling(typed.terms, typed.counts, typed.unseen, self.at)] = True
        terms = typed.terms[history.words.is_content[typed.terms]]
        if len(terms) and not len(typed.unseen):
            is_on_it |= history.words.counts[rows][:, terms].sign().sum(axis=1) == len(terms)
        tag = np.flatnonzero(history.tags.names == "-".join(words.lower().lstrip("#").split()))
        is_on_it |= history.tags.by_post[rows][:, tag].sum(axis=1) > 0
        return Subject(words, rows[is_on_it])

    def writings(self, subject: Subject) -> pd.DataFrame:
        """What has been written on `subject`, latest first: `person`, `post`, `time`, `is_answer` and `good`."""
        history = self.history
        rows = subject.questions[history.times[subject.questions] < self.at]
        asked = pd.DataFrame({"person": history.authors[rows], "post": rows, "time": history.times[rows]})
        answers = self.answers.loc[self.answers.question.isin(rows), [*asked, "good"]]
        # A post can answer two questions, one nested in the other, and ask a third. It counts once.
        answers = answers.sort_values("good", ascending=False).assign(is_answer=True)
        written = pd.concat([answers, asked.assign(good=False, is_answer=False)]).drop_duplicates("post")
        return written[written.person >= 0].sort_values("post", ascending=False, ignore_index=True)

    def records(self, subject: Subject) -> pd.DataFrame:
        """Everyone but bots who has written on `subject`, by number, with the columns that `experts` lists."""
        written = self.writings(subject)
        written["merit"] = np.exp2((written.time - self.at) / HALF_LIFE).where(written.good, 0)
        records = written.groupby("person").agg(
            posts=("post", "size"), answers=("is_answer", "sum"), good_answers=("good", "sum"), merit=("merit", "sum")
        )
        people = records.index.to_numpy()
        records["first_posted"] = _dates(self.history.posted.first(people))
        records["last_posted"] = _dates(self.at - self.history.posted.idle(people, self.at))
        return records.drop(self.history.people.bots, errors="ignore")

    def experts(self, subject: Subject | str, exclude: Iterable[str] = (), top: int = EXPERTS) -> pd.DataFrame:
        """Those still around who have the most good answers on `subject`, recent ones counting more.

        Columns: `person_id`, `name`, the ranker's `score`, `first_posted`, `last_posted`, and on this subject their
        `posts` (questions and answers), `answers`, `good_answers` and `merit` (the good answers, faded). The index is
        their number in `history.people`.
        """
        subject = self.subject(subject) if isinstance(subject, str) else subject
        records = self._without(self.records(subject), exclude)
        able = records[(records.good_answers > 0) & (records.last_posted >= self.around_since)]
        return self._ranked(subject, able.nlargest(max(top, EXPERTS), "merit"), top)

    def newcomers(self, subject: Subject | str, exclude: Iterable[str] = (), top: int = 5) -> pd.DataFrame:
        """As `experts`, for those who arrived lately and have asked or answered on `subject`."""
        subject = self.subject(subject) if isinstance(subject, str) else subject
        records = self._without(self.records(subject), exclude)
        return self._ranked(subject, records[records.first_posted >= self.new_since], top)

    def _without(self, records: pd.DataFrame, ids: Iterable[str]) -> pd.DataFrame:
        return records.drop(self.history.people.numbers(pd.Series(list(ids), dtype="str")), errors="ignore")

    def _ranked(self, subject: Subject, records: pd.DataFrame, top: int) -> pd.DataFrame:
        everyone = self.history.people
        question = self.history.new_question(subject.words)
        known = everyone.known(self.at)
        question = replace(question, at=self.at, known=known, mentioned=question.mentioned[question.mentioned < known])
        with one_thread():
            people, scores = self.ranker.top(question, top, among=records.index.to_numpy())
        listed = pd.DataFrame({"person_id": everyone.ids[people], "name": everyone.names[people], "score": scores})
        return listed.join(records)


def _dates(seconds: Array) -> pd.DatetimeIndex:
    return pd.to_datetime(np.round(seconds, 3), unit="s", utc=True)
