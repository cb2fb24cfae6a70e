"""Which earlier messages a message might answer, and the evidence for each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.history.chat.messages import Latest, Messages, couples, follow
from seeklib.numerics.arrays import Array, Matrix, unit_rows

LONGEST_GAP_MINUTES = 3 * 24 * 60
_LATELY = 30
_FAR = 200


@dataclass
class Pairs:
    """Messages, in order, with their possible parents. Being one's own parent means opening a topic."""

    child: Array
    parent: Array
    signals: dict[str, Array]

    @property
    def starts(self) -> Array:
        """Where each child's pairs begin."""
        return np.flatnonzero(np.diff(self.child, prepend=-1))


class Turns:
    """Who spoke when, and to whom.

    Most attributes give, for each message, the row of an earlier one or -1: the `previous` in the channel, the
    speaker's `own` last, the last `call` that addressed the speaker, the last `request` to everyone, and the last `by_`
    someone. A speaker's `partner` is whom they last addressed.
    """

    def __init__(self, messages: Messages) -> None:
        self.messages = messages
        rows = messages.rows
        speaker = messages.speaker
        addressed = messages.addressed
        spoke = Latest(speaker, rows)
        self.previous = Latest(messages.channel, rows).before(messages.channel, rows)
        self.own = spoke.before(speaker, rows)
        self.next_own = np.full(len(rows), -1)
        self.next_own[self.own[self.own >= 0]] = rows[self.own >= 0]
        self.by_addressed = spoke.before(addressed, rows)
        self.by_mentioned = spoke.before(messages.mentioned, rows)
        initials = Latest(couples(messages.channel, messages.initials), rows)
        self.by_lookalike = initials.before(couples(messages.channel, messages.opening), rows)
        self.call = Latest(addressed, rows).before(speaker, rows)
        own_call = Latest(np.where(addressed >= 0, speaker, -1), rows).before(speaker, rows)
        self.partner = follow(addressed, own_call)
        self.by_partner = spoke.before(self.partner, rows)
        self.by_caller = spoke.before(follow(speaker, self.call), rows)
        self.calls = Latest(couples(speaker, addressed), rows)
        self.call_by_addressed = self.calls.before(couples(addressed, speaker), rows)
        is_request = (addressed < 0) & (messages.asks | (self.own < 0))
        self.request = Latest(np.where(is_request, messages.channel, -1), rows).before(messages.channel, rows)
        earlier = Matrix(messages.content[self.own].multiply((self.own >= 0)[:, None]))
        self.subject = unit_rows(Matrix(earlier + earlier[self.own].multiply((self.own >= 0)[:, None])))
        """The words of the speaker's two messages before this one."""
        self.traits = self._traits(own_call)

    def _traits(self, own_call: Array) -> dict[str, Array]:
        """What describes a message, whether as a child or as a parent."""
        messages = self.messages
        rows = messages.rows
        habits = {
            "addresses": messages.addressed >= 0,
            "asks": messages.asks,
            "threaded": messages.given >= 0,
            "resumes": self.own == self.previous,
            "new": self.own < 0,
            "minutes": self.minutes(rows, self.previous),
            "distance": self.distance(rows, self.own),
        }
        traits = dict(habits)
        for name, values in habits.items():
            traits[f"channel {name}"] = _lately(values, messages.channel)
            traits[f"speaker {name}"] = _lately(values, messages.speaker)
        traits["length"] = messages.length
        traits["mentions"] = messages.mentioned >= 0
        traits["spoken"] = np.log1p(pd.Series(rows).groupby(messages.speaker).cumcount().clip(upper=20).to_numpy())
        traits["own minutes"] = self.minutes(rows, self.own)
        traits["since called"] = self.distance(rows, self.call)
        traits["since calling"] = self.distance(rows, own_call)
        traits["since addressee spoke"] = self.distance(rows, self.by_addressed)
        traits["since addressee called"] = self.distance(rows, self.call_by_addressed)
        traits["since partner spoke"] = self.distance(rows, self.by_partner)
        traits["called since"] = self.call > self.own
        traits["same partner"] = _same(self.partner, messages.addressed)
        traits["same subject"] = _cosines(messages.content, rows, self.subject, rows)
        return {name: values.astype(np.float32) for name, values in traits.items()}

    def distance(self, rows: Array, earlier: Array) -> Array:
        """How many messages back, on a log scale. None at all counts as far."""
        steps = np.where(earlier >= 0, self.messages.place[rows] - self.messages.place[earlier], _FAR)
        return np.log1p(steps.clip(0, _FAR))

    def minutes(self, rows: Array, earlier: Array) -> Array:
        gaps = np.where(earlier >= 0, self.messages.minute[rows] - self.messages.minute[earlier], np.inf)
        return np.log1p(gaps.clip(0, LONGEST_GAP_MINUTES))

    def _candidates(self, rows: Array) -> tuple[Array, Array]:
        chains = (  # where to start, how to step back, and how many to take
            (self.previous, self.previous, 10),
            (self.own, self.own, 3),
            (self.by_addressed, self.own, 6),
            (self.by_mentioned, self.own, 2),
            (self.by_lookalike, self.own, 2),  # for misspelt and shortened names
            (self.by_partner, self.own, 2),
            (self.by_caller, self.own, 1),
            (self.call, self.call, 2),
            (self.call_by_addressed, self.call_by_addressed, 2),
            (self.request, self.request, 5),
        )
        columns = [rows]
        for first, step, count in chains:
            columns.append(first[rows])
            for _ in range(count - 1):
                columns.append(follow(step, columns[-1]))
        table = np.sort(np.column_stack(columns))
        is_recent = self.messages.minute[rows, None] - self.messages.minute[table] <= LONGEST_GAP_MINUTES
        kept = (np.diff(table, prepend=-1) > 0) & is_recent
        return rows[kept.nonzero()[0]], table[kept]

    def pairs(self, rows: Array) -> Pairs:
        """The messages in `rows` with their possible parents."""
        child, parent = self._candidates(rows)
        messages = self.messages
        writer = messages.speaker[child]
        other = messages.speaker[parent]
        addressed = messages.addressed[child]
        sequel = self.next_own[parent]
        went_on = (sequel >= 0) & (sequel < child)
        spoke_to = self.calls.before(couples(writer, other), child)
        spoken_to = self.calls.before(couples(other, writer), child)
        signals = {
            "opens": child == parent,
            "distance": self.distance(child, parent),
            "minutes": self.minutes(child, parent),
            "adjacent": self.previous[child] == parent,
            "same speaker": writer == other,
            "own last": self.own[child] == parent,
            "since own last": self.own[child] < parent,
            "right after own last": _same(self.own[child], self.previous[parent]),
            "they went on": went_on,
            "they went on twice": went_on & (self.next_own[sequel] >= 0) & (self.next_own[sequel] < child),
            "they went on after": np.where(went_on, self.distance(sequel, parent), 0),
            "addresses them": addressed == other,
            "mentions them": messages.mentioned[child] == other,
            "opens like their name": _same(messages.opening[child], messages.initials[parent]),
            "they address me": messages.addressed[parent] == writer,
            "they mention me": messages.mentioned[parent] == writer,
            "they open like my name": _same(messages.opening[parent], messages.initials[child]),
            "same addressee": _same(addressed, messages.addressed[parent]),
            "my partner": self.partner[child] == other,
            "their partner": self.partner[parent] == writer,
            "addresses their partner": _same(addressed, self.partner[parent]),
            "my last call": self.call[child] == parent,
            "I spoke to them": self.distance(child, spoke_to),
            "I spoke to them since": spoke_to > parent,
            "they spoke to me": self.distance(child, spoken_to),
            "they spoke to me since": spoken_to > parent,
            "shared words": _cosines(messages.content, child, messages.content, parent),
            "their subject": _cosines(messages.content, child, self.subject, parent),
            "my subject": _cosines(self.subject, child, messages.content, parent),
            "our subjects": _cosines(self.subject, child, self.subject, parent),
        }
        return Pairs(child, parent, signals)


def _same(first: Array, second: Array) -> Array:
    return (first >= 0) & (first == second)


def _lately(values: Array, groups: Array) -> Array:
    """The mean of each value and those just before it in its group."""
    totals = pd.Series(values, dtype=float).groupby(groups).cumsum()
    by_group = totals.groupby(groups)
    return ((totals - by_group.shift(_LATELY, fill_value=0)) / (by_group.cumcount() + 1).clip(upper=_LATELY)).to_numpy()


def _cosines(left: Matrix, left_rows: Array, right: Matrix, right_rows: Array) -> Array:
    return np.sqrt(left[left_rows].multiply(right[right_rows]).sum(axis=1))
