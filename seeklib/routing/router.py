"""Routing in the user's terms: real ids in, DataFrames out."""

import copy
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.method import make
from seeklib.base.progress import Progress, part, silent
from seeklib.corpus import Corpus
from seeklib.corpus.times import moment
from seeklib.history.history import History, Question
from seeklib.numerics.arrays import Array, one_thread
from seeklib.routing import METHODS
from seeklib.routing.ranker import Ranker
from seeklib.routing.reasons import Evidence, Reason
from seeklib.routing.wait import Wait, WaitModel

POSTS_PER_REASON = 3


class Router:
    """Ranks a community's people for a question.

    `method` is a key of `seeklib.routing.METHODS`; `settings` go to that method, such as `alpha` or `random_state`.

    >>> posts = pd.DataFrame({
    ...     "post_id": ["q1", "a1", "q2", "a2"],
    ...     "author_id": ["ann", "bob", "ann", "cy"],
    ...     "created_at": ["2024-05-01 09:00", "2024-05-01 09:30", "2024-05-01 10:00", "2024-05-01 10:10"],
    ...     "text": ["Slugs on my lettuce?", "Copper tape.", "Chain skips?", "Oil it."],
    ...     "reply_to": [None, "q1", None, "q2"],
    ... })
    >>> ranked = Router("text-match").fit(Corpus(posts)).rank("What eats slugs on lettuce?", asker="ann", top=1)
    >>> ranked[["person_id", "usual_reply_minutes", "reasons"]].to_numpy().tolist()
    [['bob', 30.0, 'Answered 1 similar question']]
    """

    is_stand_in = False
    """Whether it only fills in while a model is being learnt. Its `notes` then say what it is."""

    def __init__(self, method: str = "blend", **settings: Any) -> None:
        self.method = method
        self.ranker = make(METHODS, method, **settings)

    def fit(self, corpus: Corpus, until: str | pd.Timestamp | None = None, progress: Progress = silent) -> Self:
        """Learn from the whole corpus, or from the posts before `until`."""
        self.ranker.fit(corpus, None if until is None else moment(until), part(progress, 0, 0.8))
        self.waits = corpus.derived(WaitModel, self.ranker.until, progress=part(progress, 0.8, 1))
        return self

    def unlearnt(self, corpus: Corpus, until: pd.Timestamp | None = None, progress: Progress = silent) -> "Router":
        """A stand-in for this `blend` router that takes no time to learn: its fixed mix, and the usual wait."""
        other = Router(self.method, **self.ranker.settings | {"training_questions": 0})
        other.ranker.fit(corpus, until, progress)
        other.ranker.notes = [
            "The model is still being learnt. Until it is ready, the ranking uses a fixed mix of topic match, recent "
            "activity and ties, and the wait is the community's usual one."
        ]
        other.waits = WaitModel(corpus, other.ranker.until, learns=False)
        other.is_stand_in = True
        return other

    @property
    def history(self) -> History:
        """The history of the corpus that was fitted."""
        if not hasattr(self, "waits"):
            raise SeeklibError("Fit the router first: Router().fit(corpus).")
        return self.ranker.history

    def reweighted(self, **weights: Any) -> "Router":
        """This fitted router with other values for the settings in `ranker.WEIGHTS`, without refitting."""
        other = copy.copy(self)
        other.ranker = self.ranker.reweighted(**weights)
        return other

    def question(self, text: str, asker: str | None = None, tags: str = "", channel: str | None = None) -> Question:
        """A new question, asked now. `asker` is an id or a name."""
        return self.history.new_question(text, asker, tags, channel)

    def past_question(self, post_id: str) -> Question:
        """A post of the corpus, as things stood when it was asked."""
        return self.history.question(self.history.row_of(post_id))

    def rank(
        self,
        question: str | Question,
        asker: str | None = None,
        tags: str = "",
        top: int = 10,
        exclude: Iterable[str] = (),
    ) -> pd.DataFrame:
        """The `top` people to ask, with their reasons, the posts behind those, and the question's expected wait."""
        question = self._asked(question, asker, tags)
        return self.describe(question, *self.top(question, top, exclude)).assign(**self.wait(question))

    def top(
        self, question: Question, count: int, exclude: Iterable[str] = (), among: Array | None = None
    ) -> tuple[Array, Array]:
        """As `rank`, but only people's numbers in `history.people` and their scores.

        `among` restricts the ranking to the people with these numbers; `blend`'s scores are then shares among them.
        """
        with one_thread():
            return self.ranker.top(question, _checked(count), self._numbers(exclude), among)

    def tops(self, questions: Sequence[Question], count: int, exclude: Iterable[str] = ()) -> list[tuple[Array, Array]]:
        """`top` for each question. For many questions, it is faster."""
        with one_thread():
            return self.ranker.tops(questions, _checked(count), self._numbers(exclude))

    def _numbers(self, ids: Iterable[str]) -> Array | None:
        listed = [ids] if isinstance(ids, str) else list(ids)
        return self.history.people.numbers(pd.Series(listed, dtype="str")) if listed else None

    def describe(self, question: Question, people: Array, scores: Array) -> pd.DataFrame:
        """The table of `rank`, less the wait, for people and scores such as `top` gives."""
        evidence = Evidence(self.history, question, self.ranker.until)
        post_ids = self.history.posts.post_id
        reasons = self.reasons(evidence, people)
        behind = [[row for reason in given for row in reason.posts[:POSTS_PER_REASON]] for given in reasons]
        columns = {
            "rank": np.arange(1, len(people) + 1),
            "person_id": self.history.people.ids.array[people],
            "name": self.history.people.names.array[people],
            "score": scores,
            "usual_reply_minutes": [evidence.usual_reply_minutes(person) for person in people],
            "reasons": ["; ".join(reason.sentence for reason in given) or "Little to go on" for given in reasons],
            "posts": [list(post_ids.array[list(dict.fromkeys(rows))]) for rows in behind],
            "knows_subject": np.array([evidence.knows_subject(person) for person in people], bool),
        }
        return pd.DataFrame(columns)

    def reasons(self, evidence: Evidence, people: Array) -> list[list[Reason]]:
        """For each of `people`, the reasons for suggesting them, strongest first."""
        parts = self.ranker.parts(evidence.question, people) if len(people) else {}
        return [
            self.ranker.reasons(evidence, person, {signal: values[place] for signal, values in parts.items()})
            for place, person in enumerate(people)
        ]

    def explain(
        self, question: str | Question, asker: str | None = None, tags: str = "", top: int = 10
    ) -> pd.DataFrame:
        """What each signal (a column) added for each of the `top` people (a row, by id)."""
        question = self._asked(question, asker, tags)
        people = self.top(question, top)[0]
        ids = pd.Index(self.history.people.ids.array[people], name="person_id")
        return pd.DataFrame(self.ranker.parts(question, people) if len(people) else {}, index=ids)

    def wait(self, question: str | Question, asker: str | None = None, tags: str = "") -> Wait:
        """The median wait for a first reply if one comes, its 80% range, and the chance of one within a day."""
        figures = self.waits.predict([self._asked(question, asker, tags)]).iloc[0].to_dict()
        return Wait(figures, self.history.resolution)

    def notes(self, question: str | Question | None = None) -> list[str]:
        """What the method went without, in general and for `question`."""
        if question is None:
            return [*self.ranker.notes, *self.waits.notes]
        question = self._asked(question, None, "")
        notes = [*self.ranker.remarks(question), *self.waits.notes]
        if not Evidence(self.history, question, self.ranker.until).has_match:
            notes.insert(0, f"Nothing posted earlier is close to this question, so {self.ranker.WITH_NO_MATCH}.")
        return notes

    def replay(self, top: int = 100, exclude: Iterable[str] = (), progress: Progress = silent) -> pd.DataFrame:
        """Rank people for every question from the fitting date on, each knowing only what was posted before it."""
        history = self.history
        rows = history.questions_between(self.ranker.until)
        if not len(rows):
            raise SeeklibError(
                f"No question was asked from that time on. The data ends on {history.corpus.now:%Y-%m-%d}."
            )
        work = partial(_tops_for_rows, _checked(top), self._numbers(exclude))
        tops = [found for batch in self.ranker.in_batches(work, rows, progress, "Ranking") for found in batch]
        lengths = [len(people) for people, _ in tops]
        each = np.repeat(np.arange(len(rows)), lengths)
        columns = {
            "question_id": history.posts.post_id.array[rows[each]],
            "rank": np.concatenate([np.arange(1, length + 1) for length in lengths]),
            "person_id": history.people.ids.array[np.concatenate([people for people, _ in tops])],
            "score": np.concatenate([scores for _, scores in tops]),
        }
        waits = self.waits.predict([history.question(row) for row in rows])
        return pd.DataFrame(columns).join(waits.take(each).reset_index(drop=True))

    def _asked(self, question: str | Question, asker: str | None, tags: str) -> Question:
        return self.question(question, asker, tags) if isinstance(question, str) else question


def _tops_for_rows(count: int, excluded: Array | None, ranker: Ranker, rows: Array) -> list[tuple[Array, Array]]:
    return ranker.tops([ranker.history.question(row) for row in rows], count, excluded)


def _checked(top: int) -> int:
    if top < 1:
        raise SeeklibError(f"top must be at least 1, not {top}.")
    return top
