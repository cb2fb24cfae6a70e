"""Campaigns: tags, links and phrases that the same accounts use at the same time."""

from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from seeklib.advocacy.campaign import Campaign, term_for
from seeklib.advocacy.discovery import shared
from seeklib.advocacy.discovery.activity import Activity, summaries
from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, HOUR, Array, Matrix, best, tally

FEWEST_ACCOUNTS = 5
_CANDIDATES = 5_000
_MOST_TERMS = 12
_LEAST_PART = 0.05
"""A thing with less than this share of its leader's sittings is only something else that they posted that hour."""
_WEIGHT = {"tag": 1.0, "link": 0.5, "phrase": 0.3, "repost": 0.3}
"""A tag is chosen to join a cause, and so leads a campaign before the phrases that go with it."""


class Campaigns:
    """Finds the `most` notable campaigns. They are numbered from 1, the most notable first.

    A sitting is one account's hour. The most notable thing leads a campaign, and takes in each thing that has half
    of its sittings among the leader's; then the next thing that is left leads one.

    After `fit`, `things` has each `campaign`'s `thing`s, `what` each is, and its `accounts` and `burst`.

    >>> texts = ["#savethebridge #oldtown"] * 6 + ["Good morning"] * 6
    >>> posts = pd.DataFrame({"author_id": range(12), "created_at": "2024-05-01", "text": texts})
    >>> Campaigns().fit(Corpus(posts)).table[["terms", "accounts"]].values.tolist()
    [['#savethebridge, #oldtown', 6]]
    """

    def __init__(self, most: int = 100) -> None:
        self.most = most

    def fit(self, corpus: Corpus, progress: Progress = silent) -> Self:
        self.history = history = corpus.derived(History)
        progress(0, "Finding shared tags, links and phrases")
        found = {"tag": shared.tags, "link": shared.links, "phrase": shared.phrases, "repost": shared.reposts}
        kinds = {what: shared.uses_of(history, kind) for what, kind in found.items()}
        uses = shared.numbered(history, kinds)
        progress(0.7, "Grouping them")
        things = _notable(history, uses)
        spellings = np.concatenate([kind.thing.cat.categories.to_numpy(object) for kind in kinds.values()])
        things["thing"] = pd.array(spellings[things.index], "str")
        uses = uses.assign(thing=things.index.get_indexer(uses.thing)).query("thing >= 0")
        things = things.reset_index(drop=True)
        sitting = uses.groupby([uses.person, history.times[uses.row] // HOUR], sort=False).ngroup().to_numpy()
        sittings = tally(uses.thing.to_numpy(), sitting, (len(things), len(uses))).sign()
        things["campaign"] = _led(sittings, self.most)
        things["sittings"] = sittings.sum(axis=1)
        slight = things.sittings < _LEAST_PART * things.groupby("campaign").sittings.transform("first")
        things.loc[slight, "campaign"] = 0

        # A lesser thing counts only in its leader's sittings, or #turkey would bring the day's news into a food scare.
        uses = uses.assign(campaign=things.campaign.to_numpy()[uses.thing], sitting=sitting).query("campaign > 0")
        uses["leads"] = uses.thing.isin(things.drop_duplicates("campaign").index)
        uses = uses[uses.groupby(["campaign", "sitting"]).leads.transform("any")]
        self._rows = [np.unique(rows) for _, rows in uses.groupby("campaign").row]
        things = things[things.campaign > 0].sort_values("campaign", kind="stable", ignore_index=True)
        self.things = things[["campaign", "thing", "what", "accounts", "burst"]]
        return self

    @cached_property
    def table(self) -> pd.DataFrame:
        """By `campaign`: its `terms`, the `summaries` of its posts, and its leader's `burst`."""
        table = summaries(self.history, self._rows)
        table.index = pd.RangeIndex(1, len(table) + 1, name="campaign")
        table.insert(0, "terms", pd.array([", ".join(self.terms(number)) for number in table.index], "str"))
        table["name"] = table.name.mask(table.name == "", table.terms)
        return table.assign(burst=self.things.groupby("campaign").burst.first())

    def campaign(self, number: int) -> Activity:
        """The posts of a campaign."""
        return Activity(self.history, self._rows[number - 1])

    def selection(self, number: int) -> Campaign:
        """The campaign's leading term, which all of its accounts used, for the search for its advocates."""
        return Campaign.of(self.terms(number)[0])

    def terms(self, number: int) -> tuple[str, ...]:
        """The first things as terms of a `Campaign`, without phrases that overlap an earlier one."""
        things = self.things[self.things.campaign == number]
        terms: list[str] = []
        said: set[str] = set()
        for thing, what in zip(things.thing, things.what, strict=True):
            if said.isdisjoint(thing.split()):
                terms.append(term_for(thing, what))
                said.update(thing.split())
        return tuple(terms[:_MOST_TERMS])


def _notable(history: History, uses: pd.DataFrame) -> pd.DataFrame:
    """The things by their number, the most notable first: many `accounts`, and a high `burst`.

    The burst is the divergence, in nats, of the thing's days from those of all posts: 0 for a thing that is always
    about, and log(n) for one confined to an nth of the time. Few uses diverge by chance, which is taken off.
    """
    days = pd.factorize(history.times // DAY)[0]
    usual = np.bincount(days) / len(days)
    visits = uses.assign(day=days[uses.row]).drop_duplicates(["thing", "person", "day"])
    things = visits.groupby("thing").agg(what=("what", "first"), accounts=("person", "nunique"), visits=("day", "size"))
    things = things[things.accounts >= FEWEST_ACCOUNTS]
    daily = visits[visits.thing.isin(things.index)].groupby(["thing", "day"]).size().reset_index(name="visits")
    total = daily.thing.map(things.visits)
    # Each visit is judged by the others of its day, so one that stands alone adds nothing.
    lift = np.log(((daily.visits - 1) / (total - 1) / usual[daily.day]).clip(lower=1))
    things["burst"] = (daily.visits / total * lift).groupby(daily.thing).sum()
    # Everyday phrases are always about, and are no campaign.
    sudden = (things.burst >= 1) & (daily.groupby("thing").visits.max() >= FEWEST_ACCOUNTS)
    things = things[(things.what != "phrase") | sudden]
    score = things.accounts * np.log1p(things.visits) * (1 + things.burst) * things.what.map(_WEIGHT).astype(float)
    return things.iloc[best(score.to_numpy(), _CANDIDATES)]


def _led(sittings: Matrix, most: int) -> Array:
    """Each thing's campaign, or 0. Things join a leader and never one another, so unrelated ones form no chain."""
    campaigns = np.zeros(sittings.shape[0], int)
    sizes = sittings.sum(axis=1)
    users = Matrix(sittings.T)
    for number in range(1, most + 1):
        free = campaigns == 0
        if not free.any():
            break
        together = (sittings[[free.argmax()]] @ users).toarray()[0]
        campaigns[free & (together >= sizes / 2)] = number
    return campaigns
