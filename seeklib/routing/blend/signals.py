"""The evidence that `blend` weighs. To add some, write a `Signal` here and list it in `SIGNALS`, at the end."""

from typing import ClassVar

import numpy as np
import pandas as pd
from numpy import log1p

from seeklib.history.answers import damped
from seeklib.history.rhythm import Rhythm
from seeklib.history.ties import FOLLOW
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array
from seeklib.numerics.timeline import NamedLedger, Timeline
from seeklib.routing.blend.affinity import Affinity, Subjects
from seeklib.routing.blend.signal import Candidates, Case, Columns, Leads, Signal, busiest, log_minutes, logs
from seeklib.text.search import QUERY_TERMS

HALF_LIVES = {"hour": HOUR, "shift": 8 * HOUR, "days": 2 * DAY, "weeks": 14 * DAY, "season": 180 * DAY, "ever": np.inf}


class _Matches(Signal):
    """A signal that searches for texts like the question, and credits the people behind them."""

    def _match_columns(self, case: Case, people: Array, texts_each: Array) -> Columns:
        found = case.leads[self.name].of(people, case.question.known)
        return {
            "sum": log1p(3 * found["sum"]),
            "close": log1p(30 * found["close"]),
            "best": log1p(10 * found["best"]),
            "month": log1p(30 * found["month"]),
            "days": log1p(100 * found["days"]),
            "share": log1p(100 * found["sum"] / (texts_each + 2)),
        }


class Words(_Matches):
    """The words of the questions that a person answered."""

    name = "words"
    label = "Words of questions answered"
    MIX: ClassVar = {"sum": 0.5, "close": 0.3}
    TURN = 4

    def _prepare(self) -> None:
        self._affinity = Affinity(self.history, self.history.words.counts)
        self._subjects = Subjects(self.history, self.until, self.seed)

    def search(self, case: Case) -> Leads:
        return Leads(*self.history.answerers.spread(*case.similar, case.at))

    def candidates(self, case: Case, size: int) -> list[Candidates]:
        leads = case.leads[self.name]
        return [Candidates(leads.leading("month", size), 1.0), Candidates(leads.leading("close", size), 0.5)]

    def columns(self, case: Case, people: Array) -> Columns:
        question = case.question
        answers = self.history.answered.count(people, case.at)
        content = question.terms[self.history.words.is_content[question.terms]][-QUERY_TERMS:]
        return {
            **self._match_columns(case, people, answers),
            **self._affinity.columns(content, people, question),
            **self._subjects.columns(people, answers, question),
        }


class Tags(_Matches):
    """The tags of the questions that a person answered."""

    name = "tags"
    label = "Tags of questions answered"
    MIX: ClassVar = {"month": 0.4}
    TURN = 3

    def _prepare(self) -> None:
        self._affinity = Affinity(self.history, self.history.tags.by_post)

    def search(self, case: Case) -> Leads:
        tagged = self.history.question_tags.similar(case.tags, np.ones(len(case.tags)), case.at)
        return Leads(*self.history.answerers.spread(*tagged, case.at))

    def candidates(self, case: Case, size: int) -> list[Candidates]:
        return [Candidates(case.leads[self.name].leading("month", size), 2.0)]

    def columns(self, case: Case, people: Array) -> Columns:
        return {
            **self._match_columns(case, people, self.history.answered.count(people, case.at)),
            **self._affinity.columns(case.tags, people, case.question),
        }


class Interests(_Matches):
    """A person's own posts, and the topics that they follow."""

    name = "interests"
    label = "Words of own posts"
    MIX: ClassVar = {"close": 0.2, "followed": 0.3}
    TURN = 5

    def _prepare(self) -> None:
        self._recent = self.history.recent(self.until)

    def search(self, case: Case) -> Leads:
        written = self._recent.words.similar(case.question.terms, case.question.counts, case.at)
        return Leads(*self._recent.writers.spread(*written, case.at))

    def candidates(self, case: Case, size: int) -> list[Candidates]:
        return [Candidates(case.leads[self.name].leading("month", size), 0.5)]

    def columns(self, case: Case, people: Array) -> Columns:
        return {
            **self._match_columns(case, people, self._recent.posted.count(people, case.at)),
            "followed": log1p(3 * self.history.followed.overlap(case.tags, people)),
        }


class Answering(Signal):
    """How much a person has answered lately, anywhere and in the question's channel."""

    name = "answering"
    label = "Answering lately"
    MIX: ClassVar = {"weeks": 0.3, "season": 0.2}
    TURN = 1

    def _prepare(self) -> None:
        history = self.history
        answers = history.answers
        self._people = answers.person.to_numpy()
        self._times = answers.time.to_numpy()
        self._answers = NamedLedger(history.answered, {name: (1, life) for name, life in HALF_LIVES.items()})
        self._firsts = Timeline(np.where(answers["first"], self._people, -1), self._times, len(history.people))
        self._by_channel = Timeline(history.channels[answers.question], self._times, len(history.channel_names))

    def candidates(self, case: Case, size: int) -> list[Candidates]:
        return [Candidates(busiest(self._people, self._times, case.at, 3_000, size), 3.0)]

    def columns(self, case: Case, people: Array) -> Columns:
        answers = self._answers.read(people, case.at)
        latest_in_channel = self._people[self._by_channel.before(case.question.channel, case.at, 500)]
        in_channel = np.bincount(latest_in_channel, minlength=case.question.known)[people]
        return {
            **logs(answers, scale=10),
            "idle": log_minutes(self.history.answered.idle(people, case.at)),
            "idle_first": log_minutes(self._firsts.idle(people, case.at)),
            "channel": log1p(in_channel),
            "channel_share": log1p(10 * in_channel / (answers["ever"] + 2)),
        }


class Online(Signal):
    """How much a person has posted lately, how often they visit, and how long they stay."""

    name = "online"
    label = "Recently online"
    MIX: ClassVar = {"idle": -0.15, "days": 0.1}
    TURN = 2

    def _prepare(self) -> None:
        recent = self.history.recent(self.until)
        gaps = np.zeros(len(recent.times))
        gaps[recent.posted.events] = recent.posted.gaps()
        starts_a_visit = gaps > 6 * HOUR
        sums: dict[str, tuple[Array | float, float]] = {
            **{name: (1, life) for name, life in HALF_LIVES.items()},
            "visits_lately": (starts_a_visit, 4 * DAY),
            "visits": (starts_a_visit, 30 * DAY),
            "within_half_an_hour": (gaps < HOUR / 2, HALF_LIVES["season"]),
            "within_two_hours": (gaps < 2 * HOUR, HALF_LIVES["season"]),
        }
        self._posts = NamedLedger(recent.posted, sums)

    def candidates(self, case: Case, size: int) -> list[Candidates]:
        return [Candidates(busiest(self.history.authors, self.history.times, case.at, 1_000, size), 1.5)]

    def columns(self, case: Case, people: Array) -> Columns:
        posts = self._posts.read(people, case.at)
        idle = self.history.posted.idle(people, case.at)
        return {
            **logs({name: posts[name] for name in HALF_LIVES}, scale=10),
            "idle": log_minutes(idle),
            "streak": log1p(posts["hour"] / (1 + idle / (5 * MINUTE))),
            "visits_lately": log1p(3 * posts["visits_lately"]),
            "visits": log1p(3 * posts["visits"]),
            "lingers": posts["within_half_an_hour"] / (posts["season"] + 2),
            "stays": posts["within_two_hours"] / (posts["season"] + 2),
        }


class Hours(Signal):
    """Whether a person tends to post at this time of the day and week."""

    name = "rhythm"
    label = "Time of day"
    MIX: ClassVar = {"hour": 0.5}

    def _prepare(self) -> None:
        recent = self.history.recent(self.until)
        self._lately = Rhythm(recent.posted, recent.times, 5 * DAY)
        self._usually = Rhythm(recent.posted, recent.times, 120 * DAY)

    def columns(self, case: Case, people: Array) -> Columns:
        lately = self._lately.excess(people, case.at, soon=2 * HOUR)
        usually = self._usually.excess(people, case.at, soon=2 * HOUR, later=6 * HOUR)
        return {"hour_lately": lately["hour"], "soon_lately": lately["soon"], **usually}


class Ties(Signal):
    """What has passed between a person and the asker, and whether the question names them."""

    name = "ties"
    label = "Ties to the asker"
    MIX: ClassVar = {"helped_lately": 0.2, "follows": 0.1, "followed": 0.2, "named": 1.2}
    TURN = 6

    def search(self, case: Case) -> Leads:
        ties = self.history.ties
        rows = ties.of(case.question.asker, case.at, case.question.known)
        places, people = pd.factorize(ties.other[rows])
        follow = ties.kind[rows] == FOLLOW
        incoming = ties.is_incoming(rows)
        days = (case.at - ties.time[rows]) / DAY
        today = 1 / (1 + days) ** 2
        contact = np.where(follow, 0.0, ties.weight[rows].astype(float))
        helped = np.where(incoming, contact, 0)
        addressed = contact - helped
        figures = {
            "helped": np.bincount(places, helped),
            "helped_lately": np.bincount(places, helped / (1 + days / 20) ** 2),
            "helped_today": np.bincount(places, helped * today),
            "addressed": np.bincount(places, addressed),
            "addressed_today": np.bincount(places, addressed * today),
            "followed": np.sign(np.bincount(places, follow & ~incoming)),
            "follows": np.sign(np.bincount(places, follow & incoming)),
        }
        return Leads(people, figures)

    def candidates(self, case: Case, size: int) -> list[Candidates]:
        leads = case.leads[self.name]
        return [
            Candidates(case.question.mentioned, 100.0),
            Candidates(leads.leading("helped_lately", size), 1.0),
            Candidates(leads.leading("followed", size), 0.5),
        ]

    def columns(self, case: Case, people: Array) -> Columns:
        ties = case.leads[self.name].of(people, case.question.known)
        named = np.where((people[:, None] == case.question.mentioned).any(axis=1), 1, 0)
        return logs({**ties, "named": named}, scale=10)


class Record(Signal):
    """How long a person has been here, how much they ask, and how fast and how well they answer."""

    name = "record"
    label = "Track record"

    def _prepare(self) -> None:
        history = self.history
        answers = history.answers
        askers = history.authors[answers.question]
        is_a_first_post = (askers >= 0) & (history.posted.first(askers.clip(0)) == history.times[answers.question])
        # Votes stop at the fitting date, so they enter as averages, which do not shrink after it.
        judged = history.answers_before(self.until)
        merit = damped(judged.score)
        verdicts = {"judged": 1, "score": merit - merit.mean(), "accepted": judged.accepted - judged.accepted.mean()}
        facts = pd.DataFrame(verdicts).reindex(answers.index).astype(float).fillna(0)
        facts = facts.assign(
            answers=1, log_wait=log1p(answers.wait / MINUTE), first=answers["first"], to_newcomers=is_a_first_post
        )
        self._record = NamedLedger(history.answered, {name: (facts[name].to_numpy(), 365 * DAY) for name in facts})
        self._asked = NamedLedger(history.asked, {"ever": (1, np.inf), "lately": (1, 7 * DAY)})

    def columns(self, case: Case, people: Array) -> Columns:
        record = self._record.read(people, case.at)
        asked = self._asked.read(people, case.at)
        return {
            "tenure": log1p(np.maximum(case.at - self.history.posted.first(people), 0) / DAY),
            "asked": log1p(10 * asked["ever"]),
            "asked_lately": log1p(10 * asked["lately"]),
            "asked_idle": log_minutes(self.history.asked.idle(people, case.at)),
            "speed": record["log_wait"] / (record["answers"] + 1),
            "first": record["first"] / (record["answers"] + 1),
            "newcomers": record["to_newcomers"] / (record["answers"] + 1),
            "score": record["score"] / (record["judged"] + 3),
            "accepted": record["accepted"] / (record["judged"] + 3),
        }


class Context(Signal):
    """The asker and the moment. It is the same for everyone, and tells the networks which signals to trust."""

    name = "context"
    label = "The asker and the moment"

    def columns(self, case: Case, people: Array) -> Columns:
        history = self.history
        posts = history.posted.before(case.question.asker, case.at)
        idle = case.at - history.times[posts[-1]] if len(posts) else np.inf
        facts = {
            "asker_posts": log1p(len(posts)),
            "asker_answers": log1p(len(history.answered.before(case.question.asker, case.at))),
            "asker_idle": log_minutes(np.array(idle)),
            "length": log1p(len(case.question.text)),
            "pace": log1p(history.times.searchsorted(case.at) - history.times.searchsorted(case.at - HOUR)),
            "hour_sin": np.sin(2 * np.pi / DAY * case.at),
            "hour_cos": np.cos(2 * np.pi / DAY * case.at),
        }
        return dict(zip(facts, np.outer(list(facts.values()), np.ones(len(people))), strict=True))


SIGNALS: tuple[type[Signal], ...] = (Words, Tags, Interests, Answering, Online, Hours, Ties, Record, Context)
PERSONAL = {signal.name: signal.label for signal in SIGNALS if signal is not Context}
"""The names and labels of those that tell people apart."""
SUBJECT = (Words.name, Tags.name, Interests.name)
"""Those that say how well a person matches the question's subject."""
