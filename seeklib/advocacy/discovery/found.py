"""Campaigns, camps, groups and bursts as the analyst sees them: with their own edits and names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.discovery.activity import Activity, summaries
from seeklib.advocacy.discovery.campaigns import Campaigns
from seeklib.advocacy.discovery.camps import Camps
from seeklib.advocacy.discovery.coordination import WINDOW, Coordination, coordination_in
from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress
from seeklib.corpus import Corpus
from seeklib.numerics.arrays import Array
from seeklib.text.naming import GivenName, given_names, recognised

KINDS = ("campaign", "camp", "group", "burst")
_MARKS_KEPT = 30


@dataclass(frozen=True)
class Edit:
    """The analyst's own `campaign`. It `replaces` the discovered ones with these terms, or if empty hides them."""

    campaign: Campaign
    replaces: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Found:
    """A campaign, camp, group or burst, and its `number` among its `kind`. The `model` is the one that found it.

    A campaign has `terms`, a `selection` for the search for its advocates, and either a `burst` or an `edit`.
    """

    kind: str
    number: int
    name: str
    typical_row: int
    activity: Activity
    model: Any
    terms: tuple[str, ...] = ()
    selection: Campaign = Campaign()  # noqa: RUF009 (it is frozen)
    burst: float = np.nan
    edit: Edit | None = None

    @cached_property
    def accounts(self) -> pd.DataFrame:
        """As `Activity.accounts`."""
        return self.activity.accounts()

    @cached_property
    def all_marks(self) -> list[str]:
        """Its terms, or else its accounts, the busiest first."""
        if self.terms:
            return [term.lower() for term in (*self.terms, *self.as_edit.replaces)]
        return list(self.accounts.sort_values("posts", ascending=False, kind="stable").id)

    @property
    def marks(self) -> tuple[str, ...]:
        """What it is known again by, after a new export has changed its number and some of its posts."""
        return self.selection.terms or tuple(self.all_marks[:_MARKS_KEPT])

    @property
    def as_edit(self) -> Edit:
        return self.edit or Edit(self.selection, self.selection.terms)


def merged(one: Edit, other: Edit) -> Edit:
    """Two campaigns as one. A date stays only if both have it."""
    first = one.campaign
    second = other.campaign
    since = min(first.since, second.since) if first.since and second.since else None
    until = max(first.until, second.until) if first.until and second.until else None
    return Edit(Campaign.of(f"{first.name}, {second.name}", since, until), one.replaces + other.replaces)


@dataclass(frozen=True)
class Discoveries:
    """`fitted` is `Analysis.fitted`. `names` has those that the analyst gave, by kind. `window` is for coordination."""

    corpus: Corpus
    fitted: Callable[..., Any]
    edits: tuple[Edit, ...]
    names: Mapping[str, tuple[GivenName, ...]]
    window: float = WINDOW

    def model(self, kind: str) -> Any:
        """The fitted `Campaigns`, `Camps` or `Coordination`."""
        if kind in ("group", "burst"):
            return self.fitted(_coordination, window=float(self.window))
        return self.fitted({"campaign": _campaigns, "camp": _camps}[kind])

    def all(self, kind: str) -> list[Found]:
        """Those of one of the `KINDS`, in the order of their numbers."""
        model = self.model(kind)
        edits = self.edits if kind == "campaign" else ()
        found = self.corpus.cached(_listed, (model, kind, edits), lambda: _listed(model, kind, edits))
        given = self.names.get(kind)
        return self.corpus.cached(_renamed, (*found, given), lambda: _renamed(found, given)) if given else found

    def find(self, kind: str, marks: Sequence[str]) -> Found:
        """The one that once had these `Found.marks`."""
        found = self.all(kind)
        place = recognised(marks, [each.all_marks for each in found])
        if place is None:
            raise SeeklibError(f"That {kind} is no longer found in the data.")
        return found[place]


def _named(model: Any, *tables: str) -> Any:
    """Naming is slow, so it is done before the model is stored."""
    for table in tables:
        getattr(model, table)
    return model


def _campaigns(corpus: Corpus, progress: Progress) -> Campaigns:
    return _named(Campaigns().fit(corpus, progress), "table")


def _camps(corpus: Corpus, progress: Progress) -> Camps:
    return _named(Camps().fit(corpus, progress), "table")


def _coordination(corpus: Corpus, progress: Progress, window: float) -> Coordination:
    return _named(corpus.derived(coordination_in, window, progress=progress), "groups", "bursts")


def _listed(model: Any, kind: str, edits: tuple[Edit, ...]) -> list[Found]:
    table = getattr(model, {"group": "groups", "burst": "bursts"}.get(kind, "table"))
    found = [
        Found(kind, row.Index, row.name, row.typical_row, getattr(model, kind)(row.Index), model)
        for row in table.itertuples()
    ]
    if kind != "campaign":
        return found
    found = [
        replace(each, terms=model.terms(each.number), selection=model.selection(each.number), burst=burst)
        for each, burst in zip(found, table.burst, strict=True)
    ]
    for edit in edits:
        found = _edited(found, edit, model)
    return [replace(each, number=number) for number, each in enumerate(found, 1)]


def _edited(found: list[Found], edit: Edit, model: Campaigns) -> list[Found]:
    """The edit stands where the first that it replaces stood, or else first."""
    history = model.history
    terms = edit.campaign.terms
    discovered = [each for each in found if not each.edit]
    kept_whole = [each for each in discovered if each.selection.name in terms]
    gone = [each for each in discovered if each in kept_whole or not set(edit.replaces).isdisjoint(each.all_marks)]
    others = [each for each in found if each not in gone]
    chosen = edit.campaign.matches(history)
    for each in kept_whole:
        chosen[each.activity.rows] = True
    rows = _within(edit.campaign.period(history), chosen)
    if not terms or not len(rows):
        return others
    summary = summaries(history, [rows]).iloc[0]
    all_terms = tuple(dict.fromkeys([*terms, *(term for each in kept_whole for term in each.terms[1:])]))
    name = summary["name"] or edit.campaign.name
    own = Found("campaign", 0, name, summary.typical_row, Activity(history, rows), model, all_terms, edit.campaign)
    others.insert(found.index(gone[0]) if gone else 0, replace(own, edit=edit))
    return others


def _within(period: slice, chosen: Array) -> Array:
    return period.start + np.flatnonzero(chosen[period])


def _renamed(found: list[Found], given: Sequence[GivenName]) -> list[Found]:
    names = given_names([each.all_marks for each in found], given)
    return [replace(each, name=name or each.name) for each, name in zip(found, names, strict=True)]


def table_of(found: Sequence[Found]) -> pd.DataFrame:
    """Campaigns, with the columns of `Campaigns.table`. An edited one has no `burst`."""
    columns = ["campaign", "terms", "name", "first", "last", "posts", "accounts", "typical_row", "burst"]
    rows = []
    for each in found:
        times = each.activity.posts.created_at
        span = times.min(), times.max(), len(times), len(each.accounts)
        rows.append((each.number, ", ".join(each.terms), each.name, *span, each.typical_row, each.burst))
    return pd.DataFrame(rows, columns=columns).astype({"typical_row": int})
