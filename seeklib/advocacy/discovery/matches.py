"""Posts of different accounts that share a thing close in time, before any test: as pairs, and as bursts."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from seeklib.advocacy.discovery import shared
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics import ragged
from seeklib.numerics.arrays import DAY, HOUR, MINUTE, Array, tally

BURST_ACCOUNTS = 15
PASTING_ACCOUNTS = 4
PASTING_GAP = 15 * MINUTE
MOST_PAIRED = 100
"""A post with more matches than this is never expanded into pairs, which keeps the work linear."""


class Matches:
    """Get it with `corpus.derived(Matches, window)`. Posts are known by their row, and accounts by their number.

    `window`, in seconds, is rounded up to whole minutes where the times are. `matched` has the rows of all matched
    posts. `burst_posts` has a `row` and its `burst`, numbered from 1 by the number of accounts.
    """

    def __init__(self, corpus: Corpus, window: float) -> None:
        self.history = history = corpus.derived(History)
        self.window = window
        if not (history.times % MINUTE).any():
            self.window = max(np.ceil(window / MINUTE), 1) * MINUTE
        kinds = shared.copies(history) | {"near copy": shared.near_copies(history, self.window)}
        self._uses = uses = shared.numbered(history, kinds)
        uses["gap"] = np.where(uses.thing.diff() == 0, np.diff(history.times[uses.row], prepend=0), np.inf)
        uses["start"], uses["end"] = self._reach(self.window)
        self.matched = self.within(self.window)
        self.burst_posts = self._burst_posts()
        uses["occasion"] = self._occasions()

    def within(self, seconds: float) -> Array:
        """The rows of the posts that another account matched within so many `seconds`, at most `window`."""
        starts, ends = self._reach(seconds)
        turns = (self._uses.person.diff() != 0).cumsum().to_numpy()
        return np.unique(self._uses.row[turns[starts] != turns[ends - 1]])

    def _reach(self, seconds: float) -> tuple[Array, Array]:
        """On one axis of milliseconds for all things, the uses near each use are a slice: its start and its end."""
        axis = (1000 * self._uses.gap.clip(upper=seconds + 1)).round().astype(np.int64).cumsum()
        return axis.searchsorted(axis - round(1000 * seconds)), axis.searchsorted(axis + round(1000 * seconds), "right")

    def pairs(self) -> pd.DataFrame:
        """Each two matching posts once, outside the largest crowds. The columns are those of `of`."""
        uses = self._uses[self._uses.end - self._uses.start <= MOST_PAIRED + 1]
        return self._expanded(uses.index.to_numpy(), uses.index.to_numpy() + 1, uses.end.to_numpy())

    def of(self, person: int) -> pd.DataFrame:
        """One account's matches; in a crowd, the nearest in time.

        Columns `row` and `person`, `other_row` and `other`, `what` they share, its `occasion`, and `seconds` apart.
        """
        own = np.flatnonzero(self._uses.person == person)
        starts = np.maximum(self._uses.start.to_numpy()[own], own - MOST_PAIRED)
        return self._expanded(own, starts, np.minimum(self._uses.end.to_numpy()[own], own + MOST_PAIRED))

    def _expanded(self, places: Array, starts: Array, ends: Array) -> pd.DataFrame:
        by_place, theirs = ragged.ranges(starts, ends)
        mine = ragged.for_entries(by_place, places)
        rows = self._uses.row.to_numpy()
        people = self._uses.person.to_numpy()
        pairs = pd.DataFrame({"row": rows[mine], "person": people[mine], "other_row": rows[theirs]})
        pairs["other"] = people[theirs]
        pairs["what"] = self._uses.what.array[mine]
        pairs["occasion"] = self._uses.occasion.array[mine]
        pairs = pairs[pairs.person != pairs.other].drop_duplicates(["row", "other_row"], ignore_index=True)
        pairs["seconds"] = np.abs(self.history.times[pairs.other_row] - self.history.times[pairs.row])
        return pairs

    def _occasions(self) -> pd.Series:
        """An unbroken run of one thing is one occasion, and so is a day of a burst, however many things it has."""
        bursts = self.burst_posts.assign(time=self.history.times[self.burst_posts.row]).set_index("row")
        bursts["day"] = (bursts.time - bursts.groupby("burst").time.transform("min")) // DAY
        in_burst = self._uses.row.map(-bursts.groupby(["burst", "day"]).ngroup())
        return in_burst.fillna((self._uses.gap > self.window).cumsum()).astype(int)

    def _burst_posts(self) -> pd.DataFrame:
        """Crowds on one thing are one burst if an account goes from one to the other within the hour."""
        crowds = self._crowds().sort_values(["person", "row"])
        numbers, found = pd.factorize(crowds.crowd)
        follows = (np.diff(crowds.person) == 0) & (np.diff(self.history.times[crowds.row]) < HOUR)
        joined = tally(numbers[:-1][follows], numbers[1:][follows], (len(found), len(found)))
        crowds["burst"] = connected_components(joined, directed=False)[1][numbers]
        crowds = crowds.drop_duplicates("row")
        sizes = crowds.groupby("burst").person.nunique()
        crowds["burst"] = crowds.burst.map(sizes[sizes >= BURST_ACCOUNTS].rank(method="first", ascending=False))
        return crowds[["row", "burst"]].dropna().astype(int).sort_values("row", ignore_index=True)

    def _crowds(self) -> pd.DataFrame:
        """Uses of one thing by many accounts within a window, or of a pasted text by a few with no long pause."""
        uses = self._uses
        is_repost = (self.history.posts.kind == "repost").to_numpy()[uses.row]
        pasted = uses.what.isin(["text", "near copy"]) & ~is_repost
        crowd = (uses.gap > np.where(pasted, max(PASTING_GAP, self.window), self.window)).cumsum()
        dense = pasted | (uses.end - uses.index >= BURST_ACCOUNTS)
        large = np.bincount(crowd)[crowd] >= PASTING_ACCOUNTS
        crowds = uses[["row", "person"]].assign(crowd=crowd)[large & crowd.isin(crowd[dense])]
        return crowds[crowds.groupby("crowd").person.transform("nunique") >= PASTING_ACCOUNTS]
