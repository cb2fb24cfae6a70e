"""A campaign's accounts, what its advocates do differently, and their network, each with a sentence to quote."""

from collections.abc import Callable

from seeklib.views import View
from seeklib.views.campaign.contrast import Contrast
from seeklib.views.campaign.listing import ranking
from seeklib.views.campaign.network import tie_map, ties_of
from seeklib.views.campaign.picture import every_account, over_time

VIEWS: dict[str, Callable[..., View]] = {
    "effects": lambda display, finder: Contrast(finder).effects(),
    "every account": every_account,
    "stages": lambda display, finder: over_time(finder),
    "telling words": lambda display, finder: Contrast(finder).words(display),
    "reposting": lambda display, finder: Contrast(finder).reposting(),
    "reposted": lambda display, finder: Contrast(finder).reposted(),
    "targeting": lambda display, finder: Contrast(finder).targeting(),
    "strategy tests": lambda display, finder: Contrast(finder).tests(),
    "network": lambda display, finder, *camps: tie_map(finder, display, camps),
}
"""By name. Each takes a `Display` and the `Analysis.finder` of a campaign, whose `ranking` has the rows behind it."""

__all__ = ["VIEWS", "Contrast", "every_account", "over_time", "ranking", "tie_map", "ties_of"]
