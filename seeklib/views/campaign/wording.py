"""The words for comparing advocates with other accounts."""

from seeklib.base.phrases import percent
from seeklib.evaluation.statistics import LEVEL
from seeklib.views import BLUE, ORANGE
from seeklib.views.discovery.cards import terms
from seeklib.views.display import HIDDEN, Display

SIDES = {"advocates": ("Labelled advocates", ORANGE), "others": ("Other accounts", BLUE)}
EVERYONE = "Everyone in the data"
_HABITS = {
    "reason": ("use more words of reasoning", "use fewer words of reasoning"),
    "affinity": ("use more words of belonging", "use fewer words of belonging"),
    "positive": ("use more positive words", "use fewer positive words"),
    "negative": ("use more negative words", "use fewer negative words"),
    "entropy": ("range over more topics", "keep to fewer topics"),
    "targeting": ("make more mentions, weighted by popularity", "make fewer mentions, weighted by popularity"),
    "hub": ("repost much-reposted accounts more", "repost much-reposted accounts less"),
    "authority": ("are reposted more by active reposters", "are reposted less by active reposters"),
    "hashtags": ("share more hashtags with each other", "share fewer hashtags with each other"),
    "following": ("are likelier to follow each other", "are less likely to follow each other"),
    "followers": ("are likelier to be followed by each other", "are less likely to be followed by each other"),
    "interactions": ("are likelier to talk with each other", "are less likely to talk with each other"),
    "multiple": ("are tied to each other in more ways", "are tied to each other in fewer ways"),
}


def campaign_title(display: Display, name: str) -> str:
    """For a `Campaign.name`."""
    return (terms(display, name) or HIDDEN) if name else EVERYONE


def habit(name: str, gap: float) -> str:
    """What advocates do, if they exceed the others by `gap` on the row `name` of the strategy table."""
    more, less = _HABITS[name]
    return more if gap > 0 else less


def part_of(count: float, total: int, noun: str) -> str:
    """A share with the counts behind it.

    >>> part_of(2, 6, "advocates")
    '2 of 6 advocates (33%)'
    """
    return f"{count:,.0f} of {total:,} {noun} ({percent(round(count) / total)})"


def verdict(p_corrected: float) -> str:
    """The sentence that follows a comparison."""
    return "That is more of a gap than chance gives." if p_corrected < LEVEL else "That gap could be chance."
