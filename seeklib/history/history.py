"""What was known about each person at any time. Training, replay and live questions all read from here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.packing import Shared
from seeklib.corpus import Corpus
from seeklib.corpus.posts import positions
from seeklib.history.answers import first_answers, replies_to_questions, with_verdicts
from seeklib.history.people import People
from seeklib.history.ties import Ties, seconds, tie_events
from seeklib.numerics.arrays import Array, Matrix, best, tally
from seeklib.numerics.timeline import Timeline
from seeklib.text.search import Authorship, TextIndex
from seeklib.text.tags import FollowedTopics, Tags
from seeklib.text.terms import Terms, count_terms

RECENT_POSTS = 1_000_000
"""Vocabularies, word matches and daily rhythms come from this many posts. Counts, answers and ties come from all."""


@dataclass(frozen=True)
class Question:
    """A question at the moment it is asked. People are numbers below `known`; an unknown or new asker is -1."""

    at: float
    known: int
    asker: int
    text: str
    terms: Array
    counts: Array
    tags: Array
    mentioned: Array
    channel: int

    @property
    def community(self) -> Array:
        """Everyone who could be suggested."""
        everyone = np.arange(self.known)
        return everyone if self.asker < 0 else np.delete(everyone, self.asker)


class History(Shared):
    """Get it with `corpus.derived(History)`. Posts are known by their row, and times are seconds since 1970."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.posts = posts = corpus.posts.iloc[: corpus.posts.created_at.count()]  # undated posts come last
        if posts.empty:
            raise SeeklibError(f"No post in {corpus.name} has a time. Fill the column created_at.")
        self.times = seconds(posts.created_at)
        self.now = corpus.now.timestamp() + 1e-3  # just after the last post, so that it counts
        self.people = People(corpus, posts.author_id, self.times)
        self.authors = self.people.numbers(posts.author_id)
        self.parents = corpus.parents[: len(posts)]
        if len(posts) < len(corpus.posts):
            self.parents = np.where(self.parents < len(posts), self.parents, -1)
        self.questions = np.flatnonzero(posts.is_question)
        # A question does not arrive the instant after the last post, which would flatter whoever wrote that one.
        lulls = np.diff(self.times, prepend=self.times[0])[self.questions[-100:]]
        self.next_question_at = (
            max(self.now, self.times[-1] + float(np.median(lulls)))
            if len(lulls) and corpus.now == posts.created_at.iloc[-1]
            else self.now
        )
        self.replies = replies_to_questions(self.parents, posts.is_question.to_numpy(), self.authors, self.times)
        self.replies = self.replies[~self.replies.person.isin(self.people.bots)]
        self.answers = first_answers(self.replies)

        self.posted = self._by_person(self.authors, self.times)
        self.asked = self._by_person(self.authors[self.questions], self.times[self.questions])
        self.answered = self._by_person(self.answers.person.to_numpy(), self.answers.time.to_numpy())
        channels, self.channel_names = pd.factorize(posts.channel)
        self.channels = channels.astype(np.int32)

    def _by_person(self, people: Array, times: Array) -> Timeline:
        return Timeline(people, times, len(self.people))

    @cached_property
    def words(self) -> Terms:
        return count_terms(self.posts.text)

    @cached_property
    def tags(self) -> Tags:
        return Tags(self.posts.tags, self.words)

    @cached_property
    def mentions(self) -> Matrix:
        """Posts by the people they name."""
        terms = self.words.starting_with("@")
        targets = self.people.by_handle(pd.Series(self.words.spellings[terms], dtype="str"))
        return self.words.counts[:, terms] @ tally(np.arange(len(terms)), targets, (len(terms), len(self.people)))

    def tie_events(self) -> pd.DataFrame:
        return tie_events(self.corpus, self.people, self.authors, self.parents, self.mentions)

    @cached_property
    def ties(self) -> Ties:
        return Ties(self.tie_events(), len(self.people))

    @cached_property
    def question_words(self) -> TextIndex:
        return TextIndex(self.words.counts[self.questions], self.times[self.questions], self.words.is_content)

    @cached_property
    def question_tags(self) -> TextIndex:
        every_tag = np.ones(len(self.tags.names), bool)
        return TextIndex(self.tags.by_post[self.questions], self.times[self.questions], every_tag)

    @cached_property
    def answerers(self) -> Authorship:
        """Who answered each row of the two question indexes."""
        rows = self.questions.searchsorted(self.answers.question)
        return Authorship(rows, self.answers.person.to_numpy(), self.answers.time.to_numpy(), len(self.questions))

    @cached_property
    def followed(self) -> FollowedTopics:
        profiles = self.corpus.people
        return FollowedTopics(profiles.topics.set_axis(self.people.numbers(profiles.person_id)), self.tags)

    @cached_property
    def answering(self) -> Matrix:
        """Posts by posts: 1 where the row is someone's first answer to the column."""
        entries = np.ones(len(self.answers), np.float32), (self.answers.post, self.answers.question)
        return Matrix(entries, shape=(len(self.times),) * 2)

    def rows_before(self, until: float) -> Array:
        return np.arange(self.times.searchsorted(until))

    def recent_rows(self, until: float) -> range:
        """The latest `RECENT_POSTS` before `until`, which in most communities are all."""
        end = int(self.times.searchsorted(until))
        return range(max(0, end - RECENT_POSTS), end)

    def recent(self, until: float) -> "RecentPosts":
        return self.corpus.derived(RecentPosts, self.recent_rows(until).start)

    def questions_between(self, start: float, end: float = np.inf) -> Array:
        """The rows of the questions asked from `start` and before `end`."""
        return self.questions[slice(*self.times[self.questions].searchsorted([start, end]))]

    def likely_tags(self, similar: Array, cosines: Array) -> Array:
        """For a question without tags: the commonest ones on the most similar questions."""
        nearest, by_post = best(cosines, 10), self.tags.by_post
        votes: dict[int, float] = {}
        for row, cosine in zip(self.questions[similar[nearest]], cosines[nearest], strict=True):
            for tag in _row(by_post, row)[0].tolist():
                votes[tag] = votes.get(tag, 0) + cosine**2
        leading = sorted(votes, key=votes.__getitem__, reverse=True)[:3]
        return np.array([tag for tag in leading if votes[tag] >= votes[leading[0]] / 2], np.int64)

    def answers_before(self, until: float) -> pd.DataFrame:
        """The answers given before `until`, with verdicts. Votes carry no time, so models get them only from here."""
        answers, replies = (rows[rows.time < until] for rows in (self.answers, self.replies))
        return with_verdicts(answers, replies, self.posts, self.parents)

    def responders(self, row: int, until: float = np.inf) -> Array:
        """Rows of `answers` for the question in post `row`, earliest first."""
        return self.answerers.by_row.before(int(self.questions.searchsorted(row)), until)

    def answerers_of(self, row: int, until: float = np.inf) -> Array:
        """The people in `responders`."""
        return self.answers.person.to_numpy()[self.responders(row, until)]

    def row_of(self, post_id: str) -> int:
        row = int(positions(pd.Series([post_id]), self.posts.post_id)[0])
        if row < 0:
            raise SeeklibError(f"No dated post has the id '{post_id}'.")
        return row

    def question(self, row: int, now: bool = False) -> Question:
        """The post in `row`, at the moment it was asked or, for one that is still open, `now`."""
        terms, counts = _row(self.words.counts, row)
        tags, mentioned = _row(self.tags.by_post, row)[0], _row(self.mentions, row)[0]
        at, asker, text = (
            self.next_question_at if now else float(self.times[row]),
            int(self.authors[row]),
            self.posts.text.array[row],
        )
        return self._question(at, asker, text, terms, counts, tags, mentioned, int(self.channels[row]))

    def new_question(self, text: str, asker: str | None = None, tags: str = "", channel: str | None = None) -> Question:
        """A question asked now."""
        if not text.strip():
            raise SeeklibError("The question is empty.")
        own = count_terms(pd.Series([text]))
        mentioned = self.people.by_handle(pd.Series(own.spellings[own.starting_with("@")], dtype="str"))
        who = -1 if asker is None else self.people.find(str(asker))
        place = int(self.channel_names.get_indexer([channel])[0])
        return self._question(
            self.next_question_at, who, text, *self.words.find(text), self.tags.find(tags, own), mentioned, place
        )

    def _question(
        self, at: float, asker: int, text: str, terms: Array, counts: Array, tags: Array, mentioned: Array, channel: int
    ) -> Question:
        known = self.people.known(at)
        mentioned = np.unique(mentioned[(mentioned >= 0) & (mentioned < known)]).astype(np.int64)
        asker = asker if asker < known else -1
        return Question(
            at, known, asker, text, terms.astype(np.int64), counts, tags.astype(np.int64), mentioned, channel
        )


class RecentPosts:
    """The posts from row `first` on, searchable by their words. Rows here count from `first`."""

    def __init__(self, corpus: Corpus, first: int) -> None:
        history, self.first = corpus.derived(History), first
        self.times, authors = history.times[first:], history.authors[first:]
        self.words = TextIndex(history.words.counts[first:], self.times, history.words.is_content, texts_per_term=300)
        self.writers = Authorship(np.arange(len(authors)), authors, self.times, len(authors))
        self.posted = Timeline(authors, self.times, len(history.people))


def _row(matrix: Matrix, row: int) -> tuple[Array, Array]:
    entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[entries], matrix.data[entries]
