"""A community's pins, their order and the report's title, among its stored decisions."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.report.pins import Pin, fingerprint, is_outdated, rebuild
from seeklib.views.display import Display

_ORDER = "order"
_TITLE = "title"


class Pinboard:
    """The `pins` and the `title` as stored for `analysis`. Each change is stored at once, and is one step of undo."""

    LIST = "pins"

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.store = analysis.decisions.named(self.LIST) if analysis.decisions else None
        stored = self.store.values() if self.store else {}
        self.title = stored.pop(_TITLE, "")
        # Pins that were taken over from another data set are in no order yet.
        order = dict.fromkeys([*json.loads(stored.pop(_ORDER, "[]")), *stored])
        self._pins = {key: _read(stored[key]) for key in order if key in stored}

    @property
    def pins(self) -> list[Pin]:
        return list(self._pins.values())

    def __contains__(self, pin: Pin) -> bool:
        return pin.key in self._pins

    def set_pins(self, pins: Sequence[Pin]) -> None:
        """Make these the pins, in this order. Of two that show the same, the later one's words count."""
        before = self._pins
        after = {pin.key: pin for pin in pins}
        rows: dict[str, str | None] = dict.fromkeys(before.keys() - after.keys())
        rows |= {key: json.dumps(asdict(pin)) for key, pin in after.items() if before.get(key) != pin}
        if list(before) != list(after):
            rows[_ORDER] = json.dumps(list(after))
        self._record(rows)
        self._pins = after

    def add(self, pin: Pin) -> None:
        """At the end, unless it is pinned already."""
        if pin not in self:
            self.set_pins([*self.pins, pin])

    def change(self, pin: Pin, **fields: Any) -> None:
        """Set these fields of the stored pin, which keeps its place and any newer words."""
        self.set_pins([*self.pins, replace(self._pins.get(pin.key, pin), **fields)])

    def remove(self, pin: Pin) -> None:
        self.set_pins([own for own in self.pins if own.key != pin.key])

    def move(self, pin: Pin, place: int) -> None:
        """To this place, from 0."""
        others = [own for own in self.pins if own.key != pin.key]
        self.set_pins([*others[:place], self._pins[pin.key], *others[place:]])

    def rewrite(self, pin: Pin, headline: str) -> None:
        """Store a headline with today's numbers. An empty one brings back the finding."""
        numbers = []
        for pseudonyms in (False, True) if headline.strip() else ():
            with suppress(SeeklibError):  # some views exist only with real names
                numbers.append(fingerprint(rebuild(self.analysis, self.analysis.display_for(pseudonyms), pin)))
        self.change(pin, headline=headline.strip(), numbers=tuple(numbers))

    def set_title(self, title: str) -> None:
        self._record({_TITLE: title.strip()})
        self.title = title.strip()

    def warnings(self, display: Display) -> list[str]:
        """A sentence for each pin whose numbers have changed since its headline, or that can no longer be made."""
        found = []
        for place, pin in enumerate(self.pins, 1):
            try:
                if is_outdated(pin, rebuild(self.analysis, display, pin)):
                    found.append(f"Pin {place}: the numbers have changed since you wrote “{pin.headline}”.")
            except SeeklibError as error:
                found.append(f"Pin {place} ({pin.view}) cannot be made. {error.cause}")
        return found

    def _record(self, rows: dict[str, str | None]) -> None:
        if self.store is None:
            raise SeeklibError("Pins belong to a stored community.")
        self.store.record((item, value, "") for item, value in rows.items())


def _read(stored: str) -> Pin:
    fields = json.loads(stored)
    return Pin(**fields | {"numbers": tuple(fields["numbers"])})
