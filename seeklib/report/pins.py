"""Pins: views by name and settings, which can be stored, and made again from newer data."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.report import findings
from seeklib.views import View, catalogue
from seeklib.views.discovery import catalogue as discovered
from seeklib.views.display import Display
from seeklib.workspace import names


@dataclass(frozen=True)
class Pin:
    """The `view` of this name in `VIEWS`, with its `settings`. The analyst's `headline` replaces its finding.

    `numbers` has the `fingerprint` of the view, with real names and without, from when the headline was written.
    """

    view: str
    settings: Mapping[str, str] = field(default_factory=dict)
    headline: str = ""
    note: str = ""
    section: str = ""
    numbers: tuple[str, ...] = ()


def _browsed(name: str, analysis: Analysis, display: Display, settings: Mapping[str, str]) -> View:
    return catalogue.rebuild(display, name, settings)


def _discovered(name: str, analysis: Analysis, display: Display, settings: Mapping[str, str]) -> View:
    discoveries = names.discoveries(analysis.corpus, analysis.decisions, analysis.fitted)
    return discovered.rebuild(display, discoveries, name, settings)


VIEWS: dict[str, Callable[[Analysis, Display, Mapping[str, str]], View]] = {
    **{name: partial(_browsed, name) for name in catalogue.VIEWS},
    **{name: partial(_discovered, name) for name in discovered.VIEWS},
    **findings.VIEWS,
}


def rebuild(analysis: Analysis, display: Display, pin: Pin) -> View:
    """The pinned view of today's data: a `Traced` where posts are behind it. SeeklibError if it cannot be made."""
    if pin.view not in VIEWS:
        raise SeeklibError(f"There is no view called '{pin.view}'.")
    return VIEWS[pin.view](analysis, display, pin.settings)


def as_shown(pin: Pin, display: Display) -> Pin:
    """The pin as a report may print it: under pseudonyms, names in the analyst's own words are replaced."""
    return replace(pin, headline=display.disguised(pin.headline), note=display.disguised(pin.note))


def fingerprint(view: View) -> str:
    """Changes when a number in the finding or the table does."""
    text = view.finding if view.table is None else view.finding + view.table.to_csv(index=False)
    return hashlib.sha256(" ".join(re.findall(r"\d+", text)).encode()).hexdigest()[:16]


def is_outdated(pin: Pin, view: View) -> bool:
    """Whether the numbers of `view`, as `rebuild` gave it, have changed since the pin's headline was written."""
    return bool(pin.headline and pin.numbers) and fingerprint(view) not in pin.numbers
