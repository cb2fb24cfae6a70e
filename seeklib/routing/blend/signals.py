"""The evidence that `blend` weighs. To add some, write a `Signal` here and list it in `SIGNALS`, at the end."""

from typing import ClassVar

import numpy as np
import pandas as pd
from numpy import log1p

from seeklib.history.answers import damped
from seeklib.history.rhythm import Rhythm
from seeklib.history.ties import FOLLOW
from seeklib.numerics import ragged
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array, Matrix
from seeklib.numerics.timeline import NamedLedger, Timeline
from seeklib.routing.blend.affinity import Affinity, Subjects
from seeklib.routing.blend.signal import Candidates, Cases, Columns, Leads, Pairs, Signal, busiest, log_minutes, logs
from seeklib.text.search import Authorship, Weighted

HALF_LIVES = {"hour": HOUR, "shift": 8 * HOUR, "days": 2 * DAY, "weeks": 14 * DAY, "season": 180 * DAY, "ever": np.inf}
MOST_TIES = 20_000
"""Of an asker's ties, the latest that count."""


class _Matches(Signal):
    """A signal that searches for texts like the question, and credits the people behind them."""

    def _match_columns(self, pairs: Pairs, texts: Timeline) -> Columns:
        found = pairs.figures(pairs.cases.leads[self.name])
        return {
            "sum": log1p(3 * found["sum"]),
            "close": log1p(30 * found["close"]),
            "best": log1p(10 * found["best"]),
            "month": log1p(30 * found["month"]),
            "days": log1p(100 * found["days"]),
            "share": log1p(100 * found["sum"] / (pairs.past(texts).count + 2), dtype=np.float32),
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

    def search(self, cases: Cases) -> Leads:
        return Leads(*self.history.answerers.spread_each(cases.similar, cases.at))

    def candidates(self, cases: Cases, size: int) -> list[Candidates]:
        leads = cases.leads[self.name]
        return [Candidates(leads.leading("month", size), 1.0), Candidates(leads.leading("close", size), 0.5)]

    def columns(self, pairs: Pairs) -> Columns:
        terms = pairs.cases.terms
        is_content = self.history.words.is_content[terms.numbers]
        return {
            **self._match_columns(pairs, self.history.answered),
            **self._affinity.columns(ragged.starts_of(is_content)[terms.starts], terms.numbers[is_content], pairs),
            **self._subjects.columns(pairs),
        }


class Tags(_Matches):
    """The tags of the questions that a person answered."""

    name = "tags"
    label = "Tags of questions answered"
    MIX: ClassVar = {"month": 0.4}
    TURN = 3

    def _prepare(self) -> None:
        self._affinity = Affinity(self.history, self.history.tags.by_post)

    def search(self, cases: Cases) -> Leads:
        tagged = self.history.question_tags.similar_to_each(cases.tags, cases.at)
        return Leads(*self.history.answerers.spread_each(tagged, cases.at))

    def candidates(self, cases: Cases, size: int) -> list[Candidates]:
        return [Candidates(cases.leads[self.name].leading("month", size), 2.0)]

    def columns(self, pairs: Pairs) -> Columns:
        tags = pairs.cases.tags
        return self._match_columns(pairs, self.history.answered) | self._affinity.columns(
            tags.starts, tags.numbers, pairs
        )


class Interests(_Matches):
    """A person's own posts, and the topics that they follow."""

    name = "interests"
    label = "Words of own posts"
    MIX: ClassVar = {"close": 0.2, "followed": 0.3}
    TURN = 5

    def _prepare(self) -> None:
        self._recent = self.history.recent(self.until)

    def search(self, cases: Cases) -> Leads:
        written = self._recent.words.similar_to_each(cases.terms, cases.at)
        return Leads(*self._recent.writers.spread_each(written, cases.at))

    def candidates(self, cases: Cases, size: int) -> list[Candidates]:
        return [Candidates(cases.leads[self.name].leading("month", size), 0.5)]

    def columns(self, pairs: Pairs) -> Columns:
        starts, tags, ones = pairs.cases.tags
        followers = self.history.followed.by_tag
        follows = Matrix((ones, tags, starts), (len(starts) - 1, followers.shape[0])) @ followers
        followed = pairs.figures(Leads(follows.indptr, follows.indices, {"followed": follows.data}))
        return self._match_columns(pairs, self._recent.posted) | logs(followed, scale=3)


class Answering(Signal):
    """How much a person has answered lately, anywhere and in the question's channel."""

    name = "answering"
    label = "Answering lately"
    MIX: ClassVar = {"weeks": 0.3, "season": 0.2}
    TURN = 1

    def _prepare(self) -> None:
        history = self.history
        answers = history.answers
        people = answers.person.to_numpy()
        self._times = answers.time.to_numpy()
        self._answerers = Authorship(np.arange(len(people)), people, self._times, len(people))
        self._answers = NamedLedger(history.answered, {name: (1, life) for name, life in HALF_LIVES.items()})
        self._firsts = Timeline(np.where(answers["first"], people, -1), self._times, len(history.people))
        self._by_channel = Timeline(history.channels[answers.question], self._times, len(history.channel_names))

    def search(self, cases: Cases) -> Leads:
        channels = np.array([question.channel for question in cases.questions])
        starts, latest = self._by_channel.past(channels, cases.at).events(most=500)
        starts, people, figures = self._answerers.spread_each(Weighted(starts, latest, np.ones(len(latest))), cases.at)
        return Leads(starts, people, {"answers": figures["sum"]})

    def candidates(self, cases: Cases, size: int) -> list[Candidates]:
        return [Candidates(busiest(self._answerers, self._times, cases.at, 3_000, size), 3.0)]

    def columns(self, pairs: Pairs) -> Columns:
        answered = pairs.past(self.history.answered)
        answers = self._answers.of(answered)
        in_channel = pairs.figures(pairs.cases.leads[self.name])["answers"]
        return {
            **logs(answers, scale=10),
            "idle": log_minutes(answered.idle),
            "idle_first": log_minutes(pairs.past(self._firsts).idle),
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
        self._recent = recent = self.history.recent(self.until)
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

    def candidates(self, cases: Cases, size: int) -> list[Candidates]:
        return [Candidates(busiest(self._recent.writers, self._recent.times, cases.at, 1_000, size), 1.5)]

    def columns(self, pairs: Pairs) -> Columns:
        posts = self._posts.of(pairs.past(self._recent.posted))
        idle = pairs.past(self.history.posted).idle
        return {
            **logs({name: posts[name] for name in HALF_LIVES}, scale=10),
            "idle": log_minutes(idle),
            "streak": log1p(posts["hour"] / (1 + idle / (5 * MINUTE)), dtype=np.float32),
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
        self._posted = recent.posted
        self._lately = Rhythm(recent.posted, recent.times, 5 * DAY)
        self._usually = Rhythm(recent.posted, recent.times, 120 * DAY)

    def columns(self, pairs: Pairs) -> Columns:
        lately = self._lately.excess_of(pairs.past(self._posted), pairs.cases.at, soon=2 * HOUR)
        usually = self._usually.excess_of(pairs.past(self._posted), pairs.cases.at, soon=2 * HOUR, later=6 * HOUR)
        return {"hour_lately": lately["hour"], "soon_lately": lately["soon"], **usually}


class Ties(Signal):
    """What has passed between a person and the asker, and whether the question names them."""

    name = "ties"
    label = "Ties to the asker"
    MIX: ClassVar = {"helped_lately": 0.2, "follows": 0.1, "followed": 0.2, "named": 1.2}
    TURN = 6

    def search(self, cases: Cases) -> Leads:
        ties = self.history.ties
        starts, rows = ties.timeline.past(cases.askers, cases.at).events(most=MOST_TIES)
        owners = ragged.row_numbers(starts)
        is_known = ties.other[rows] < cases.known[owners]
        owners, rows = owners[is_known], rows[is_known]
        places, keys = pd.factorize(owners << 32 | ties.other[rows])  # one key for a question and a person
        follow = ties.kind[rows] == FOLLOW
        incoming = ties.is_incoming(rows)
        days = (cases.at[owners] - ties.time[rows]) / DAY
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
        return Leads((keys >> 32).searchsorted(np.arange(len(starts))), (keys & 0xFFFFFFFF).astype(np.int32), figures)

    def candidates(self, cases: Cases, size: int) -> list[Candidates]:
        leads = cases.leads[self.name]
        return [
            Candidates(_named(cases).leading("named", size), 100.0),
            Candidates(leads.leading("helped_lately", size), 1.0),
            Candidates(leads.leading("followed", size), 0.5),
        ]

    def columns(self, pairs: Pairs) -> Columns:
        return logs(pairs.figures(pairs.cases.leads[self.name]) | pairs.figures(_named(pairs.cases)), scale=10)


def _named(cases: Cases) -> Leads:
    starts, people = ragged.joined([question.mentioned for question in cases.questions])
    return Leads(starts, people, {"named": np.ones(len(people))})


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

    def columns(self, pairs: Pairs) -> Columns:
        record = self._record.of(pairs.past(self.history.answered))
        asked = self._asked.of(pairs.past(self.history.asked))
        return {
            "tenure": log1p(np.maximum(pairs.at - self.history.posted.first(pairs.people), 0) / DAY, dtype=np.float32),
            "asked": log1p(10 * asked["ever"]),
            "asked_lately": log1p(10 * asked["lately"]),
            "asked_idle": log_minutes(pairs.past(self.history.asked).idle),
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

    def columns(self, pairs: Pairs) -> Columns:
        history = self.history
        cases = pairs.cases
        posted = history.posted.past(cases.askers, cases.at)
        facts = {
            "asker_posts": log1p(posted.count),
            "asker_answers": log1p(history.answered.count(cases.askers, cases.at)),
            "asker_idle": log_minutes(posted.idle),
            "length": log1p([len(question.text) for question in cases.questions]),
            "pace": log1p(history.times.searchsorted(cases.at) - history.times.searchsorted(cases.at - HOUR)),
            "hour_sin": np.sin(2 * np.pi / DAY * cases.at),
            "hour_cos": np.cos(2 * np.pi / DAY * cases.at),
        }
        return {name: values[:, None] for name, values in facts.items()}


SIGNALS: tuple[type[Signal], ...] = (Words, Tags, Interests, Answering, Online, Hours, Ties, Record, Context)
PERSONAL = {signal.name: signal.label for signal in SIGNALS if signal is not Context}
"""The names and labels of those that tell people apart."""
SUBJECT = (Words.name, Tags.name, Interests.name)
"""Those that say how well a person matches the question's subject."""
