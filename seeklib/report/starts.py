"""The lists of pins that a report starts from, and which of them fits the data."""

from collections.abc import Callable

from seeklib.analysis import Analysis
from seeklib.community.search import Search
from seeklib.community.trends import latest
from seeklib.report import briefing
from seeklib.report.pins import Pin
from seeklib.views import people, trends
from seeklib.views.discovery.cards import rows_in
from seeklib.views.discovery.catalogue import settings_of

REVIEW = "Community review"
BRIEFING = "Campaign briefing"
IN_FULL = 3
_SUDDEN = 1.0
"""The burst of a campaign confined to about a third of the time."""
_LEAST_SUDDEN_SHARE = 0.02
_LEAST_REPOST_SHARE = 0.1

SECTIONS = {
    "Community health": ("outcomes", "waits", "load", "timeline"),
    "Who answers what": ("directory of topics",),
    "Where experts are lacking": ("lack of experts",),
    "Open questions": ("open questions",),
    "Campaign advocates": (
        "leading advocates",
        "advocates' effects",
        "advocates' words",
        "advocates' reposting",
        "advocates' ties",
    ),
    "How far to trust this": ("test of routing", "test of wait", "test of advocates", "test of rhetorical"),
}
"""The views of the fixed sections, which `build` makes on request."""


def section(title: str, *views: str, **settings: str) -> list[Pin]:
    """A pin in the section `title` for each of the `views`."""
    return [Pin(view, settings, section=title) for view in views]


def chosen(analysis: Analysis) -> str:
    """The key in `STARTS` that fits the data.

    Any forum has tags that can be ranked, so a briefing needs more: labels, sudden campaigns, reposts or coordination.
    """
    corpus = analysis.corpus
    if corpus.derived(trends.is_about_questions):
        return REVIEW
    if briefing.has_advocates(analysis):
        return BRIEFING
    discoveries = briefing.discoveries(analysis)
    campaigns = discoveries.all("campaign")
    sudden = [found for found in campaigns if found.edit or found.burst >= _SUDDEN]
    if sudden and len(rows_in(sudden)) >= _LEAST_SUDDEN_SHARE * len(corpus.posts):
        return BRIEFING
    if campaigns and (corpus.posts.kind == "repost").mean() >= _LEAST_REPOST_SHARE:
        return BRIEFING
    return BRIEFING if discoveries.all("group") else REVIEW


def _advocates(analysis: Analysis) -> list[Pin]:
    if not briefing.has_advocates(analysis):
        return []
    return section("What the advocates do differently", "advocates' effects", "advocates' words", "leading advocates")


def review(analysis: Analysis) -> list[Pin]:
    """What changed, who carries the load and who is fading, what is open, and what to do next."""
    corpus = analysis.corpus
    everyone = people.table_of(analysis.display_for(pseudonyms=False), Search().period)
    standings = [
        view for view, standing in (("fading", "fading"), ("newcomers", "new")) if standing in set(everyone.standing)
    ]
    load = section("Who carries the load", "load", *standings)
    if not corpus.derived(trends.is_about_questions):
        return [*section("What changed", "changes", "timeline"), *load, *_advocates(analysis)]
    start, end = latest(corpus).bounds(corpus)
    recent = {"days": str((end - start).days)} if (end - start).days else {}
    return [
        *section("What changed", "changes", "trend of questions"),
        *section("How long replies take", "waits", **recent),
        *load,
        *section("What is open", "outcomes", "open questions", **recent),
        *section("What to do next", "next steps", **recent),
        *_advocates(analysis),
        *section("How sure we are", "limits of the review"),
    ]


def campaign_briefing(analysis: Analysis) -> list[Pin]:
    """What ran and when, who pushed it, who acted together, what advocates do differently, and how sure that is."""
    discoveries = briefing.discoveries(analysis)
    pins = []
    for found in discoveries.all("campaign")[:IN_FULL]:
        pins += section("What ran, and when", "campaign in full", **settings_of(found))
    pins += section("What ran, and when", "timeline of campaigns")
    pins += section("Who pushed it", "pushers of campaigns")
    for group in discoveries.all("group")[:1]:
        pins += section("Who acted together", "groups", "group network", "synchrony", **settings_of(group))
    for burst in discoveries.all("burst")[:1]:
        pins += section("Who acted together", "bursts", **settings_of(burst))
    pins += _advocates(analysis)
    pins += section("How sure we are", "limits of the briefing")
    if analysis.labels("advocates").label.any():
        pins += section("How sure we are", "test of advocates")
    return pins


STARTS: dict[str, Callable[[Analysis], list[Pin]]] = {REVIEW: review, BRIEFING: campaign_briefing}
