"""A campaign's accounts, what its advocates do differently, and their network, each with a sentence to quote."""

from seeklib.views.campaign.contrast import Contrast
from seeklib.views.campaign.listing import ranking
from seeklib.views.campaign.network import tie_map, ties_of
from seeklib.views.campaign.picture import every_account, over_time

__all__ = ["Contrast", "every_account", "over_time", "ranking", "tie_map", "ties_of"]
