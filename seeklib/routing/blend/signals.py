"""The evidence that `blend` weighs, for any people at the moment of any question."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from seeklib.corpus import Corpus
from seeklib.history.answers import damped
from seeklib.history.history import History, Question
from seeklib.history.rhythm import Rhythm, waves
from seeklib.history.ties import FOLLOW
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array, best, compiled
from seeklib.numerics.timeline import Ledger, Timeline
from seeklib.routing.blend.affinity import AFFINITY_COLUMNS, HALF_LIFE, SUBJECT_COLUMNS, Affinity, Subjects
from seeklib.text.search import MATCH_COLUMNS, QUERY_TERMS

_LIVES = {"hour": HOUR, "shift": 8 * HOUR, "days": 2 * DAY, "weeks": 14 * DAY, "season": HALF_LIFE, "ever": np.inf}
_VISIT_LIVES = [4 * DAY, 30 * DAY, HALF_LIFE, HALF_LIFE]
_TIE_COLUMNS = ("helped", "helped_lately", "helped_today", "addressed", "addressed_today", "followed", "follows")
COLUMNS = {
    "words": [*MATCH_COLUMNS, "share", *AFFINITY_COLUMNS, *SUBJECT_COLUMNS],
    "tags": [*MATCH_COLUMNS, "share", *AFFINITY_COLUMNS],
    "interests": [*MATCH_COLUMNS, "share", "followed"],
    "answering": [*_LIVES, "idle", "idle_first", "channel", "channel_share"],
    "online": [*_LIVES, "idle", "streak", "visits_lately", "visits", "lingers", "stays"],
    "rhythm": ["hour_lately", "soon_lately", "hour", "soon", "later", "weekday"],
    "ties": [*_TIE_COLUMNS, "named"],
    "record": ["tenure", "asked", "asked_lately", "asked_idle", "speed", "first", "newcomers", "score", "accepted"],
    "context": ["asker_posts", "asker_answers", "asker_idle", "length", "pace", "hour_sin", "hour_cos"],
}
NAMES = [f"{signal}.{column}" for signal, columns in COLUMNS.items() for column in columns]


@dataclass(frozen=True)
class Leads:
    """What a question's own content points to: for each signal, some people and a row of figures for each."""

    words: tuple[Array, Array]
    tags: tuple[Array, Array]
    interests: tuple[Array, Array]
    ties: tuple[Array, Array]
    topics: Array


class Signals:
    def __init__(self, corpus: Corpus, until: float, seed: int) -> None:
        self.history = history = corpus.derived(History)
        self._ties = history.ties  # first, while memory is at its freest
        self._recent = recent = history.recent(until)
        answers, lives = history.answers, list(_LIVES.values())
        self._answerers, self._answer_times = answers.person.to_numpy(), answers.time.to_numpy()
        self._answering = Ledger(history.answered, np.ones((len(answers), len(lives)), np.float32), lives)
        self._online = Ledger(recent.posted, _post_facts(recent.posted, len(recent.times)), [*lives, *_VISIT_LIVES])
        self._words, self._tags = Affinity(history, history.words.counts), Affinity(history, history.tags.by_post)
        self._subjects = Subjects(history, until, seed)
        self._asking = Ledger(history.asked, np.ones((len(history.questions), 2), np.float32), [np.inf, 7 * DAY])
        self._firsts = Timeline(
            np.where(answers["first"], self._answerers, -1), self._answer_times, len(history.people)
        )
        self._rhythms = [Rhythm(recent.posted, recent.times, life) for life in (5 * DAY, 120 * DAY)]
        self._record = Ledger(history.answered, self._answer_facts(until), [365 * DAY] * 7)
        channels = history.channels[answers.question]
        self._by_channel = Timeline(channels, self._answer_times, history.channels.max() + 1)

    def _answer_facts(self, until: float) -> Array:
        history, answers = self.history, self.history.answers
        judged = history.answers_before(until)
        merit = damped(judged.score)
        askers = history.authors[answers.question]
        facts = np.zeros((len(answers), 7), np.float32)
        facts[:, 0], facts[:, 1], facts[:, 2] = 1, np.log1p(answers.wait / MINUTE), answers["first"]
        facts[:, 3] = (askers >= 0) & (history.posted.first(askers.clip(0)) == history.times[answers.question])
        # Votes stop at the fitting date, so they enter as averages, which do not shrink after it.
        facts[: len(judged), 4] = 1
        facts[: len(judged), 5] = (merit - merit.mean()).fillna(0)
        facts[: len(judged), 6] = judged.accepted - judged.accepted.mean()
        return facts

    def leads(self, question: Question) -> Leads:
        history, at = self.history, question.at
        similar = history.question_words.similar(question.terms, question.counts, at)
        tags = question.tags if len(question.tags) else history.likely_tags(*similar)
        tagged = history.question_tags.similar(tags, np.ones(len(tags)), at)
        recent = self._recent
        written = recent.words.similar(question.terms, question.counts, at)
        ties = self._ties
        rows = ties.of(question.asker, at, question.known)
        return Leads(
            history.answerers.spread(*similar, at),
            history.answerers.spread(*tagged, at),
            recent.writers.spread(*written, at),
            _tie_sums(rows, ties.other, ties.kind, ties.weight, ties.time, at, question.known),
            tags,
        )

    def candidates(self, question: Question, leads: Leads, size: int) -> Array:
        """The `size` people who rank highest on any of several cheap lists."""
        history, at = self.history, question.at
        answered, posted = int(self._answer_times.searchsorted(at)), int(history.times.searchsorted(at))
        lists = [
            (question.mentioned, 100.0),
            (_busiest(self._answerers, self._answer_times, answered, 3_000, at, question.known, size), 3.0),
            (_busiest(history.authors, history.times, posted, 1_000, at, question.known, size), 1.5),
            (_leading(leads.tags, 3, size), 2.0),
            (_leading(leads.words, 3, size), 1.0),
            (_leading(leads.words, 1, size), 0.5),
            (_leading(leads.interests, 3, size), 0.5),
            (_leading(leads.ties, 1, size), 1.0),
            (_leading(leads.ties, 5, size), 0.5),
            (np.arange(question.known - 1, max(question.known - size - 2, -1), -1), 1e-3),
        ]
        people = np.concatenate([listed for listed, _ in lists])
        places = np.concatenate([np.arange(1, len(listed) + 1) / weight for listed, weight in lists])
        return _first_distinct(people[np.argsort(places, kind="stable")], question.asker, question.known, size)

    def table(self, question: Question, leads: Leads, people: Array) -> Array:
        """A row for each of `people`, with the columns `NAMES`."""
        history, at = self.history, question.at
        answering, online = self._answering.read(people, at), self._online.read(people, at)
        asking, record = self._asking.read(people, at), self._record.read(people, at)
        words, tags, interests, ties = (
            _rows_of(people, *lead, question.known) for lead in (leads.words, leads.tags, leads.interests, leads.ties)
        )
        channel = self._answerers[self._by_channel.before(question.channel, at, 500)]
        in_channel = np.bincount(channel, minlength=question.known)[people]
        topics = history.followed.overlap(leads.topics, people)
        answers, posts, posted_idle = answering[:, 5], online[:, 5], history.posted.idle(people, at)
        content = question.terms[history.words.is_content[question.terms]][-QUERY_TERMS:]
        lately, usually = (rhythm.excess(people, at, (0, 2 * HOUR, 6 * HOUR)) for rhythm in self._rhythms)
        tenure = (at - history.posted.first(people)).clip(0) / DAY
        blocks = [
            _logs(words * _MATCH_SCALE, 100 * words[:, 0] / (answers + 2)),
            self._words.table(content, people, answering[:, 4], question),
            self._subjects.table(people, answers, question),
            _logs(tags * _MATCH_SCALE, 100 * tags[:, 0] / (answers + 2)),
            self._tags.table(leads.topics, people, answering[:, 4], question),
            _logs(interests * _MATCH_SCALE, 100 * interests[:, 0] / (posts + 2), 3 * topics),
            _logs(10 * answering, *(_minutes(line.idle(people, at)) for line in (history.answered, self._firsts))),
            _logs(in_channel, 10 * in_channel / (answers + 2)),
            _logs(10 * online[:, :6], _minutes(posted_idle), online[:, 0] / (1 + posted_idle / 300)),
            _logs(3 * online[:, 6:8]),
            online[:, 8:] / (online[:, 4:5] + 2),
            lately[:, :2],
            usually,
            _logs(10 * ties, 10 * (people[:, None] == question.mentioned).any(axis=1)),
            _logs(tenure, 10 * asking, _minutes(history.asked.idle(people, at))),
            record[:, 1:4] / (record[:, :1] + 1),
            record[:, 5:] / (record[:, 4:5] + 3),
            np.broadcast_to(self._context(question), (len(people), len(COLUMNS["context"]))),
        ]
        return np.concatenate(blocks, axis=1, dtype=np.float32)

    def _context(self, question: Question) -> Array:
        history, at = self.history, question.at
        posts, answers = history.posted.before(question.asker, at), history.answered.before(question.asker, at)
        idle = at - history.times[posts[-1]] if len(posts) else np.inf
        pace = np.diff(history.times.searchsorted([at - HOUR, at]))[0]
        sizes = np.log1p([len(posts), len(answers), _minutes(idle), len(question.text), pace])
        return np.concatenate([sizes, waves(np.array([at]))[0, 1:3]])


_MATCH_SCALE = np.array([3, 30, 10, 30, 100], np.float32)


def _post_facts(posted: Timeline, count: int) -> Array:
    """1 for each of `_LIVES`; then whether the post starts a visit, twice; and whether it closely follows another."""
    gaps, facts = np.zeros(count), np.ones((count, len(_LIVES) + len(_VISIT_LIVES)), np.float32)
    gaps[posted.events] = posted.gaps()
    facts[:, len(_LIVES) :] = np.column_stack([gaps > 6 * HOUR, gaps > 6 * HOUR, gaps < HOUR / 2, gaps < 2 * HOUR])
    return facts


def _logs(*columns: Array) -> Array:
    return np.log1p(np.column_stack(columns), dtype=np.float32)


def _minutes(seconds: Any) -> Any:
    return np.minimum(seconds, 1_000 * DAY) / MINUTE


def _leading(lead: tuple[Array, Array], column: int, size: int) -> Array:
    people, figures = lead
    order = best(figures[:, column], size)
    return people[order[figures[order, column] > 0]]


def _busiest(people: Array, times: Array, end: int, events: int, at: float, known: int, size: int) -> Array:
    return _leading(_recent_sums(people, times, max(0, end - events), end, at, known), 0, size)


@compiled
def _recent_sums(people: Array, times: Array, start: int, end: int, at: float, known: int) -> tuple[Array, Array]:
    places, found, size = np.zeros(known, np.int32), np.empty(end - start, np.int64), 0
    sums = np.zeros((end - start, 1), np.float32)
    for event in range(start, end):
        person = people[event]
        if person >= 0:
            if places[person] == 0:
                found[size] = person
                size += 1
                places[person] = size
            sums[places[person] - 1, 0] += 1 / (HOUR + at - times[event])
    return found[:size], sums[:size]


@compiled
def _tie_sums(
    rows: Array, other: Array, kinds: Array, weights: Array, times: Array, at: float, known: int
) -> tuple[Array, Array]:
    places, found, size = np.zeros(known, np.int32), np.empty(len(rows), np.int64), 0
    sums = np.zeros((len(rows), 7), np.float32)
    for row in rows:
        person, incoming, days = other[row], row % 2, (at - times[row]) / DAY
        if places[person] == 0:
            found[size] = person
            size += 1
            places[person] = size
        place, weight = places[person] - 1, weights[row]
        if kinds[row] == FOLLOW:
            sums[place, 5 + incoming] = 1
        elif incoming:
            sums[place, 0] += weight
            sums[place, 1] += weight / (1 + days / 20) ** 2
            sums[place, 2] += weight / (1 + days) ** 2
        else:
            sums[place, 3] += weight
            sums[place, 4] += weight / (1 + days) ** 2
    return found[:size], sums[:size]


@compiled
def _rows_of(people: Array, listed: Array, figures: Array, known: int) -> Array:
    places, rows = np.zeros(known, np.int32), np.zeros((len(people), figures.shape[1]), np.float32)
    for place, person in enumerate(listed):
        places[person] = place + 1
    for row, person in enumerate(people):
        if places[person]:
            for column in range(figures.shape[1]):
                rows[row, column] = figures[places[person] - 1, column]
    return rows


@compiled
def _first_distinct(people: Array, asker: int, known: int, size: int) -> Array:
    taken, found, count = np.zeros(known, np.bool_), np.empty(size, np.int64), 0
    for person in people:
        if count < size and person != asker and not taken[person]:
            taken[person], found[count] = True, person
            count += 1
    return found[:count]
