"""The lists of pins that a report starts from, and which of them fits the data."""

from collections.abc import Callable, Sequence
from functools import partial

from seeklib.analysis import Analysis
from seeklib.community.search import Search
from seeklib.community.trends import latest
from seeklib.report.findings import CHECKS
from seeklib.report.pins import Pin
from seeklib.report.subjects.classified import Advocacy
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
_OF_ADVOCATES = ("effects", "telling words", "accounts")


def section(title: str, *views: str, **settings: str) -> list[Pin]:
    """A pin in the section `title` for each of the `views`."""
    return [Pin(view, settings, section=title) for view in views]


def _has_advocates(analysis: Analysis) -> bool:
    """Without a label or a named campaign, there is no ground for calling anyone an advocate."""
    return bool(analysis.labels("advocates").label.any() or analysis.campaign.terms)


def chosen(analysis: Analysis) -> str:
    """The key in `STARTS` that fits the data.

    Any forum has tags that can be ranked, so a briefing needs more: labels, sudden campaigns, reposts or coordination.
    """
    corpus = analysis.corpus
    if corpus.derived(trends.is_about_questions):
        return REVIEW
    if _has_advocates(analysis):
        return BRIEFING
    discoveries = analysis.discoveries()
    campaigns = discoveries.all("campaign")
    sudden = [found for found in campaigns if found.edit or found.burst >= _SUDDEN]
    if sudden and len(rows_in(sudden)) >= _LEAST_SUDDEN_SHARE * len(corpus.posts):
        return BRIEFING
    if campaigns and (corpus.posts.kind == "repost").mean() >= _LEAST_REPOST_SHARE:
        return BRIEFING
    return BRIEFING if discoveries.all("group") else REVIEW


def _advocates(
    analysis: Analysis, title: str = "What the advocates do differently", views: Sequence[str] = _OF_ADVOCATES
) -> list[Pin]:
    if not _has_advocates(analysis):
        return []
    return section(title, *(Advocacy.PREFIX + view for view in views), **Advocacy.settings_of(analysis.finder()))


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
        *section("What is open", "outcomes", **recent),
        *section("What is open", "open questions", brief="yes", **recent),
        *section("What to do next", "next steps", **recent),
        *_advocates(analysis),
        *section("How sure we are", "limits of the review"),
    ]


def campaign_briefing(analysis: Analysis) -> list[Pin]:
    """What ran and when, who pushed it, who acted together, what advocates do differently, and how sure that is."""
    discoveries = analysis.discoveries()
    pins: list[Pin] = []
    for found in discoveries.all("campaign")[:IN_FULL]:
        pins += section("What ran, and when", "campaign in full", **settings_of(found))
    pins += section("What ran, and when", "timeline of campaigns")
    pins += section("Who pushed it", "pushers of campaigns")
    for group in discoveries.all("group")[:1]:
        pins += section("Who acted together", "groups", **settings_of(group, of_all=True))
        pins += section("Who acted together", "group network", "synchrony", **settings_of(group))
    for burst in discoveries.all("burst")[:1]:
        pins += section("Who acted together", "bursts", **settings_of(burst, of_all=True))
    pins += _advocates(analysis)
    pins += section("How sure we are", "limits of the briefing")
    if analysis.labels("advocates").label.any():
        pins += section("How sure we are", "test of advocates")
    return pins


STARTS: dict[str, Callable[[Analysis], list[Pin]]] = {REVIEW: review, BRIEFING: campaign_briefing}


def _experts(view: str, analysis: Analysis, title: str) -> list[Pin]:
    return [] if analysis.history.answers.empty else section(title, f"experts: {view}", weights="{}")


SECTIONS: dict[str, Callable[[Analysis, str], list[Pin]]] = {
    "Community health": lambda _, title: section(title, "outcomes", "waits", "load", "timeline"),
    "Who answers what": partial(_experts, "topics"),
    "Where experts are lacking": partial(_experts, "shortage"),
    "Open questions": lambda _, title: section(title, "open questions"),
    "Campaign advocates": partial(_advocates, views=("accounts", "effects", "telling words", "reposting", "network")),
    "How far to trust this": lambda _, title: section(title, *(f"test of {task}" for task in CHECKS)),
}
"""The pins of the fixed sections, which `build` makes on request. Each is given its own title."""
