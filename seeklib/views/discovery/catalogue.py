"""The views of the Campaigns page by name, so that each can be made again from its name and settings."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace

from seeklib.advocacy.discovery.coordination import WINDOW
from seeklib.advocacy.discovery.found import Discoveries, Found
from seeklib.views.discovery import camps, cards, comparison, coordination
from seeklib.views.display import Display
from seeklib.views.traced import Traced

VIEWS: dict[str, Callable[..., Traced]] = {
    "campaigns": cards.leading,
    "card": cards.card,
    "starters": cards.starters,
    "pushers": cards.pushers,
    "copied posts": cards.copied,
    "linked sites": cards.sites,
    "map of camps": camps.camp_map,
    "camps": camps.listing,
    "members": camps.members,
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
OF_ALL = ("campaigns", "map of camps", "camps", "groups", "bursts")


def settings_of(*found: Found, of_all: bool = False) -> dict[str, str]:
    """What `rebuild` needs to find these again, or all of their kind, also after a new export. It holds real ids."""
    window = getattr(found[0].model, "window", WINDOW)
    marks = [] if of_all else [each.marks for each in found]
    return {"kind": found[0].kind, "marks": json.dumps(marks), "window": str(window)}


def subjects(discoveries: Discoveries, settings: Mapping[str, str], of_all: bool = False) -> list[Found]:
    """Those that `settings` name, or all of their kind."""
    kind = settings["kind"]
    discoveries = replace(discoveries, window=float(settings["window"]))
    if of_all:
        return discoveries.all(kind)
    return [discoveries.find(kind, marks) for marks in json.loads(settings["marks"])]


def rebuild(display: Display, discoveries: Discoveries, name: str, settings: Mapping[str, str]) -> Traced:
    """The view `name` for `settings_of` its subjects."""
    return VIEWS[name](display, *subjects(discoveries, settings, name in OF_ALL))
