"""Pins: views by name and settings, which can be stored, and made again from newer data."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pkgutil import resolve_name

from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.report import withholding
from seeklib.report.subjects import Subject
from seeklib.views import View
from seeklib.views.display import Display

_HOMES = (
    "subjects.exploring:Browsed",
    "subjects.exploring:Discovered",
    "briefing:VIEWS",
    "subjects.classified:Advocacy",
    "subjects.classified:Rhetoric",
    "findings:VIEWS",
    "subjects.answering:Triage",
    "subjects.answering:Expert",
    "subjects.questions:Routed",
    "subjects.questions:Circled",
    "subjects.tested:Tested",
)
"""Each is a `Subject`, or views by name."""
_ONLY_ON_A_PAGE = r"\b(Click|A name leads) [^.]*\. ?"
_PEOPLE_SETTINGS = ("author", "contact", "asker", "person", "account")


@dataclass(frozen=True)
class Pin:
    """The `view` of this name in `views()`, with its `settings`. The analyst's `headline` replaces its finding.

    `numbers` has the `fingerprint` of the view, with real names and without, from when the headline was written.
    """

    view: str
    settings: Mapping[str, str] = field(default_factory=dict)
    headline: str = ""
    note: str = ""
    section: str = ""
    numbers: tuple[str, ...] = ()

    @classmethod
    def of(cls, subject: Subject, name: str, **more: str) -> "Pin":
        """For one of a subject's views, with `more` settings."""
        return cls(subject.PREFIX + name, {**subject.settings, **more})

    @property
    def key(self) -> str:
        """The same for all pins of this view with these settings. It gives away neither."""
        return _digest(json.dumps([self.view, dict(self.settings)], sort_keys=True))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _scoped(kind: type[Subject], name: str, analysis: Analysis, display: Display, settings: Mapping[str, str]) -> View:
    subject = kind(analysis, display, settings)
    view = subject.view(name)
    topic = subject.topic(name)
    finding = f"{topic[0].upper()}{topic[1:]}: {view.finding}" if topic else view.finding
    reading = f"{subject.scope(name)} {re.sub(_ONLY_ON_A_PAGE, '', view.reading)}"
    return replace(view, finding=finding, reading=reading.strip())


def views() -> Iterator[tuple[str, Callable[[Analysis, Display, Mapping[str, str]], View]]]:
    """The name and the maker of each view that can be pinned. A module is imported only once it is reached."""
    for path in _HOMES:
        home = resolve_name(f"seeklib.report.{path}")
        if isinstance(home, dict):
            yield from home.items()
        else:
            yield from ((home.PREFIX + name, partial(_scoped, home, name)) for name in home.VIEWS)


def rebuild(analysis: Analysis, display: Display, pin: Pin) -> View:
    """The pinned view of today's data: a `Traced` where posts are behind it. SeeklibError if it cannot be made.

    Under pseudonyms it quotes no post.

    >>> import pandas as pd
    >>> from seeklib import Corpus
    >>> analysis = Analysis(Corpus(pd.DataFrame({"author_id": ["a", "b"], "created_at": "2024-01-01", "text": "Hi"})))
    >>> rebuild(analysis, analysis.display_for(pseudonyms=False), Pin("matches", {"query": "hi"})).finding
    'Posts with “hi”: 2 posts by 2 people.'
    """
    make = next((make for name, make in views() if name == pin.view), None)
    if make is None:
        raise SeeklibError(f"There is no view called '{pin.view}'.")
    merged = analysis.decisions.merged if analysis.decisions else {}
    people = {name: merged.get(who, who) for name, who in pin.settings.items() if name in _PEOPLE_SETTINGS}
    view = make(analysis, withholding.unquoted(display), {**pin.settings, **people})
    return view if view.table is None else replace(view, table=withholding.without_withheld(view.table))


def as_shown(pin: Pin, display: Display, view: View | None = None) -> Pin:
    """The pin as a report may print it: under pseudonyms, the analyst's own words name nobody and quote no post."""
    about = view.finding if view else ""
    if view and view.table is not None:
        about += " ".join(["", *map(str, view.table.to_numpy().ravel())])
    words = partial(withholding.own_words, display, about=about)
    return replace(pin, headline=words(pin.headline), note=words(pin.note), section=words(pin.section))


def fingerprint(view: View) -> str:
    """Changes when a number in the finding, the table or the bars does."""
    parts = [view.finding]
    if view.table is not None:
        parts.append(view.table.to_csv(index=False, float_format="%.2f"))
    for bars in view.figure.select_traces({"type": "bar"}) if view.figure else ():
        lengths = bars.x if bars.orientation == "h" else bars.y
        parts += [f"{length:.2f}" for length in lengths if length is not None]
    return _digest(" ".join(re.findall(r"\d+", " ".join(parts))))


def is_outdated(pin: Pin, view: View) -> bool:
    """Whether the numbers of `view`, as `rebuild` gave it, have changed since the pin's headline was written."""
    return bool(pin.headline and pin.numbers) and fingerprint(view) not in pin.numbers
