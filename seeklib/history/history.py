"""What was known about each person at any time. Training, replay and live questions all read from here."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from seeklib.base.errors import SeeklibError
from seeklib.base.packing import Shared
from seeklib.corpus import Corpus
from seeklib.history.answers import first_answers, replies_to_questions, with_verdicts
from seeklib.history.people import People
from seeklib.history.ties import Ties, seconds, tie_events
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array, Matrix, tally
from seeklib.numerics.timeline import Timeline
from seeklib.text.naming import Namer
from seeklib.text.search import Authorship, TextIndex
from seeklib.text.tags import FollowedTopics, Tags
from seeklib.text.terms import Terms, count_terms

RECENT_POSTS = 1_000_000
"""Vocabularies, word matches and daily rhythms come from this many posts. Counts, answers and ties come from all."""


@dataclass(frozen=True)
class Question:
    """A question at the moment it is asked. People are numbers below `known`; an unknown or new asker is -1.

    `terms` and `counts` are its words as `History.words` knows them, and `unseen` the counts of its other words.
    """

    at: float
    known: int
    asker: int
    text: str
    terms: Array
    counts: Array
    tags: Array
    mentioned: Array
    channel: int
    unseen: Array = field(default_factory=lambda: np.zeros(0, np.float32))

    @property
    def community(self) -> Array:
        """Everyone who could be suggested."""
        everyone = np.arange(self.known)
        return everyone if self.asker < 0 else np.delete(everyone, self.asker)


class History(Shared):
    """Get it with `corpus.derived(History)`. Posts are known by their row, and times are seconds since 1970.

    `posted`, `asked` and `answered` are each person's timelines of posts, questions and rows of `answers`.

    >>> times = ["2024-05-01", "2024-05-03"]
    >>> posts = {"post_id": ["q", "a"], "author_id": ["ann", "bob"], "created_at": times, "text": ["Why?", "So."]}
    >>> history = Corpus(pd.DataFrame(posts).assign(reply_to=[None, "q"])).derived(History)
    >>> list(history.people.ids[history.answerers_of(history.row_of("q"))]), history.resolution / DAY
    (['bob'], 1.0)
    """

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
        self.next_question_at = self._next_question_at()
        self.replies = replies_to_questions(self.parents, posts.is_question.to_numpy(), self.authors, self.times)
        self.replies = self.replies[~self.replies.person.isin(self.people.bots)]
        self.answers = first_answers(self.replies)
        self._answer_people = self.answers.person.to_numpy()
        self._texts = posts.text.array

        self.posted = self._by_person(self.authors, self.times)
        self.asked = self._by_person(self.authors[self.questions], self.times[self.questions])
        self.answered = self._by_person(self._answer_people, self.answers.time.to_numpy())
        channels, self.channel_names = pd.factorize(posts.channel)
        self.channels = channels.astype(np.int32)

    def _next_question_at(self) -> float:
        """A question does not arrive the instant after the last post, which would flatter whoever wrote that one."""
        lulls = np.diff(self.times, prepend=self.times[0])[self.questions[-100:]]
        if not len(lulls) or self.corpus.now != self.posts.created_at.iloc[-1]:
            return self.now
        return max(self.now, self.times[-1] + float(np.median(lulls)))

    @cached_property
    def resolution(self) -> float:
        """How finely times are known, in seconds: `DAY` for dates without times, else `HOUR`, `MINUTE` or 1."""
        # Gaps and not times, and nearly all and not all, since dates may be local and clocks change.
        times = np.unique(self.times[-100_000:])
        gaps = np.diff(times) if len(times) > 1 else times
        for unit in (DAY, HOUR, MINUTE):
            if np.mean(gaps % unit == 0) >= 0.9:
                return unit
        return 1.0

    def _by_person(self, people: Array, times: Array) -> Timeline:
        return Timeline(people, times, len(self.people))

    @cached_property
    def words(self) -> Terms:
        """The terms of each post."""
        return self.corpus.derived(post_terms)

    @cached_property
    def tags(self) -> Tags:
        """The tags and hashtags of each post."""
        return Tags(self.posts.tags, self.words)

    @cached_property
    def namer(self) -> Namer:
        """Names groups of these posts."""
        return Namer(self.posts.text, self.authors)

    @cached_property
    def mentions(self) -> Matrix:
        """Posts by the people they name."""
        terms = self.words.starting_with("@")
        targets = self.people.by_handle(pd.Series(self.words.spellings[terms], dtype="str"))
        return self.words.counts[:, terms] @ tally(np.arange(len(terms)), targets, (len(terms), len(self.people)))

    def tie_events(self) -> pd.DataFrame:
        """Every tie, given or implied by a post, as a table."""
        return tie_events(self.corpus, self.people, self.authors, self.parents, self.mentions)

    @cached_property
    def ties(self) -> Ties:
        """Every tie, filed by person."""
        ties = Ties(self.tie_events(), len(self.people))
        pa.default_memory_pool().release_unused()
        return ties

    @cached_property
    def question_words(self) -> TextIndex:
        """The questions, searchable by their words. Its rows are places in `questions`."""
        return TextIndex(self.words.counts[self.questions], self.times[self.questions], self.words.is_content)

    @cached_property
    def question_tags(self) -> TextIndex:
        """As `question_words`, by their tags."""
        every_tag = np.ones(len(self.tags.names), bool)
        return TextIndex(self.tags.by_post[self.questions], self.times[self.questions], every_tag)

    @cached_property
    def answerers(self) -> Authorship:
        """Who answered each row of the two question indexes."""
        rows = self.questions.searchsorted(self.answers.question)
        return Authorship(rows, self._answer_people, self.answers.time.to_numpy(), len(self.questions))

    @cached_property
    def followed(self) -> FollowedTopics:
        """The topics that people follow."""
        profiles = self.corpus.people
        return FollowedTopics(profiles.topics.set_axis(self.people.numbers(profiles.person_id)), self.tags)

    @cached_property
    def answering(self) -> Matrix:
        """Posts by posts: 1 where the row is someone's first answer to the column."""
        entries = np.ones(len(self.answers), np.float32), (self.answers.post, self.answers.question)
        return Matrix(entries, shape=(len(self.times),) * 2)

    @cached_property
    def is_accepted_answer(self) -> Array:
        """For each post, whether it is an accepted reply to someone else's question. For showing, never for models."""
        is_answer = np.zeros(len(self.times), bool)
        is_answer[self.replies.post[~self.replies.by_asker]] = True
        return is_answer & self.posts.accepted.to_numpy()

    def rows_before(self, until: float) -> Array:
        """The rows of the posts before `until`."""
        return np.arange(self.times.searchsorted(until))

    def recent_rows(self, until: float) -> range:
        """The latest `RECENT_POSTS` before `until`, which in most communities are all."""
        end = int(self.times.searchsorted(until))
        return range(max(0, end - RECENT_POSTS), end)

    def recent(self, until: float) -> "RecentPosts":
        """The posts from the start of `recent_rows` on."""
        return self.corpus.derived(RecentPosts, self.recent_rows(until).start)

    def questions_between(self, start: float, end: float = np.inf) -> Array:
        """The rows of the questions asked from `start` and before `end`."""
        return self.questions[slice(*self.times[self.questions].searchsorted([start, end]))]

    def answers_before(self, until: float) -> pd.DataFrame:
        """The answers given before `until`, with verdicts. Votes carry no time, so models get them only from here."""
        answers, replies = (rows[rows.time < until] for rows in (self.answers, self.replies))
        return with_verdicts(answers, replies, self.posts, self.parents)

    def responders(self, row: int, until: float = np.inf) -> Array:
        """Rows of `answers` for the question in post `row`, earliest first."""
        return self.answerers.by_row.before(int(self.questions.searchsorted(row)), until)

    def answerers_of(self, row: int, until: float = np.inf) -> Array:
        """The people in `responders`."""
        return self._answer_people[self.responders(row, until)]

    def row_of(self, post_id: str) -> int:
        """The row of the post with this id."""
        rows = np.flatnonzero(self.posts.post_id == str(post_id))
        if not len(rows):
            raise SeeklibError(f"No dated post has the id '{post_id}'.")
        return int(rows[0])

    def question(self, row: int, now: bool = False) -> Question:
        """The post in `row`, at the moment it was asked or, for one that is still open, `now`."""
        at = self.next_question_at if now else float(self.times[row])
        known = self.people.known(at)
        terms, counts = _row(self.words.counts, row)
        return Question(
            at=at,
            known=known,
            asker=int(self.authors[row]) if self.authors[row] < known else -1,
            text=self._texts[row],
            terms=terms.astype(np.int64),
            counts=counts,
            tags=_row(self.tags.by_post, row)[0].astype(np.int64),
            mentioned=_among(_row(self.mentions, row)[0], known),
            channel=int(self.channels[row]),
        )

    def new_question(self, text: str, asker: str | None = None, tags: str = "", channel: str | None = None) -> Question:
        """A question asked now. `asker` is an id or a name, and `tags` are separated by spaces."""
        if not text.strip():
            raise SeeklibError("The question is empty.")
        own = count_terms(pd.Series([text]))
        known = self.people.known(self.next_question_at)
        terms, counts = self.words.known(own)
        handles = pd.Series(own.spellings[own.starting_with("@")], dtype="str")
        return Question(
            at=self.next_question_at,
            known=known,
            asker=-1 if asker is None else self.people.find(str(asker)),
            text=text,
            terms=terms.astype(np.int64),
            counts=counts,
            tags=self.tags.find(tags, own).astype(np.int64),
            mentioned=_among(self.people.by_handle(handles), known),
            channel=int(self.channel_names.get_indexer([channel])[0]),
            unseen=self.words.unknown(own),
        )


class RecentPosts:
    """The posts from row `first` on, searchable by their words. Rows here count from `first`."""

    def __init__(self, corpus: Corpus, first: int) -> None:
        history = corpus.derived(History)
        self.first = first
        self.times = history.times[first:]
        authors = history.authors[first:]
        self.words = TextIndex(history.words.counts[first:], self.times, history.words.is_content, texts_per_term=300)
        self.writers = Authorship(np.arange(len(authors)), authors, self.times, len(authors))
        self.posted = Timeline(authors, self.times, len(history.people))


def post_terms(corpus: Corpus) -> Terms:
    """The terms of each dated post."""
    return count_terms(corpus.derived(History).posts.text)


def _among(people: Array, known: int) -> Array:
    return np.array(sorted({person for person in people.tolist() if 0 <= person < known}), np.int64)


def _row(matrix: Matrix, row: int) -> tuple[Array, Array]:
    entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[entries], matrix.data[entries]
