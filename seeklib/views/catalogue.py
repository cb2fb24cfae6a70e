"""The views of Overview, Posts and People by name, so that each can be made again from its name and settings."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from seeklib.base.errors import SeeklibError
from seeklib.community.period import Period
from seeklib.community.search import Search
from seeklib.corpus import Corpus
from seeklib.views import overview, people, posts, trends
from seeklib.views.display import Display
from seeklib.views.traced import Traced, during


def _of_questions(build: Callable[[Corpus, Period], Traced], display: Display, wanted: Search) -> Traced:
    view = build(display.corpus, wanted.period)
    when = during(display, wanted.period) or " in the data"
    return replace(view, reading=f"Of all questions asked{when}. {view.reading}")


VIEWS: dict[str, Callable[[Display, Search], Traced]] = {
    "changes": trends.what_changed,
    **{f"trend of {measure}": partial(trends.trend, measure=measure) for measure in trends.MEASURES},
    "outcomes": partial(_of_questions, overview.outcomes),
    "waits": partial(_of_questions, overview.waits),
    "timeline": posts.timeline,
    "writers": posts.writers,
    "tags": posts.tags,
    "sites": posts.sites,
    "load": people.load,
    "fading": people.fading,
    "newcomers": people.newcomers,
    "profile": people.profile,
    "contacts": people.contacts,
}


def rebuild(display: Display, name: str, settings: Mapping[str, str]) -> Traced:
    """The view `name` for `Search.settings()`. `matching_rows(corpus, view.behind)` are the rows behind it."""
    if name not in VIEWS:
        raise SeeklibError(f"There is no view called '{name}'.")
    return VIEWS[name](display, Search.of(settings))
