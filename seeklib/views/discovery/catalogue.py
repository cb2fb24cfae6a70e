"""The views of the Campaigns page by name, so that each can be made again from its name and settings."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace

from seeklib.advocacy.discovery.coordination import WINDOW
from seeklib.advocacy.discovery.found import Discoveries, Found
from seeklib.base.errors import SeeklibError
from seeklib.views.discovery import camps, cards, comparison, coordination
from seeklib.views.display import Display
from seeklib.views.traced import Traced

VIEWS: dict[str, Callable[..., Traced]] = {
    "card": cards.card,
    "starters": cards.starters,
    "pushers": cards.pushers,
    "copied posts": cards.copied,
    "linked sites": cards.sites,
    "map of camps": camps.camp_map,
    "camps": camps.listing,
    "groups": coordination.groups,
    "group network": coordination.network,
    "synchrony": coordination.synchrony,
    "bursts": coordination.bursts,
    "shared accounts": comparison.accounts,
    "distinct words": comparison.words,
    "compared sites": comparison.sites,
    "compared strategies": comparison.strategies,
}
"""Each takes a `Display` and one `Found`, two to compare, or all of a kind. Its `behind` has the posts counted."""
OF_ALL = ("map of camps", "camps", "groups", "bursts")


def settings_of(*found: Found) -> dict[str, str]:
    """What `rebuild` needs to find these again, also after a new export. It holds real ids."""
    window = getattr(found[0].model, "window", WINDOW)
    return {"kind": found[0].kind, "marks": json.dumps([each.marks for each in found]), "window": str(window)}


def subjects(discoveries: Discoveries, name: str, settings: Mapping[str, str]) -> list[Found]:
    """Those that the view `name` is about."""
    kind = settings["kind"]
    discoveries = replace(discoveries, window=float(settings["window"]))
    if name in OF_ALL:
        return discoveries.all(kind)
    return [discoveries.find(kind, marks) for marks in json.loads(settings["marks"])]


def rebuild(display: Display, discoveries: Discoveries, name: str, settings: Mapping[str, str]) -> Traced:
    """The view `name` for `settings_of` its subjects."""
    if name not in VIEWS:
        raise SeeklibError(f"There is no view called '{name}'.")
    return VIEWS[name](display, *subjects(discoveries, name, settings))
