"""Links to people and posts, the way back from an address to a search, and views drawn with their links."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from seeklib.base.errors import SeeklibError
from seeklib.community.search import PERIOD_SETTINGS, Search, number_or_nobody, person_number
from seeklib.corpus.posts import positions
from seeklib.numerics.arrays import Array
from seeklib.report.pins import Pin
from seeklib.report.subjects import Subject
from seeklib.ui import navigation, show
from seeklib.ui.frame import Visit
from seeklib.views import table_html, traced
from seeklib.views.catalogue import VIEWS
from seeklib.views.traced import Target, Traced

MOST_IN_AN_ADDRESS = 100
PEOPLE_SETTINGS = ("author", "contact")


def href(visit: Visit, target: Target) -> str:
    """The address of a person's profile, given their id, or of the posts of a `Search`; "" if there is none."""
    if target is None:
        return ""
    period = navigation.kept(PERIOD_SETTINGS)
    if isinstance(target, str):
        return navigation.href("People", period | {"author": written(visit, target)})
    if len(target.ids) > MOST_IN_AN_ADDRESS:
        return ""
    settings = target.settings()
    settings |= {name: written(visit, settings[name]) for name in PEOPLE_SETTINGS if name in settings}
    if target.ids:
        settings |= period  # only carried along: these posts are shown whatever their time
        if visit.display.hidden:  # some platforms put the author in a post's id
            rows = positions(pd.Series(settings.pop("ids").splitlines()), visit.corpus.posts.post_id)
            settings["rows"] = " ".join(map(str, rows))
    return navigation.href("Posts", settings)


def these(visit: Visit, rows: Array | list[int]) -> Search | None:
    """As `traced.these`, in the visit's corpus."""
    return traced.these(visit.corpus, rows)


def markdown(visit: Visit, text: str, target: Target) -> str:
    """A link for the places where Streamlit reads Markdown."""
    address = href(visit, target)
    return f"[{show.plain(text)}]({address})" if address else show.plain(text)


def written(visit: Visit, person: str) -> str:
    """How an address names a person: by id or, since the audience sees the address too, by pseudonym."""
    return visit.display.names([person])[0] if visit.display.hidden else person


def wanted(visit: Visit) -> Search:
    """The search in the address."""
    settings = st.query_params.to_dict()
    people = {name: person_id(visit, settings[name]) for name in PEOPLE_SETTINGS if settings.get(name)}
    renamed = {name: written(visit, person) for name, person in people.items()}
    if visit.display.hidden and any(settings[name] != renamed[name] for name in renamed):
        navigation.change(**renamed)
    found = Search.of(settings | people)
    if "rows" in settings:
        rows = [int(row) for row in settings["rows"].split() if row.isdecimal()]
        ids = visit.corpus.posts.post_id
        found = replace(found, ids=tuple(ids.take([row for row in rows if row < len(ids)])))
    return found


def person_id(visit: Visit, who: str) -> str:
    """The id for an id, a name or a pseudonym."""
    if number_or_nobody(visit.corpus, who) < 0:
        with suppress(SeeklibError):
            who = visit.history.people.ids.get(visit.display_for(pseudonyms=True).find(who), who)
    return visit.history.people.ids[person_number(visit.corpus, who)]


def named(visit: Visit, name: str, search: Search) -> None:
    """Draw a view of the catalogue, or say why there is none."""
    with show.explaining():
        view(visit, visit.computed(VIEWS[name], visit.display, search), name, Pin(name, search.settings()))


def optional(visit: Visit, name: str, search: Search) -> None:
    """As `named`, for a view that is left out where it has nothing to say."""
    with suppress(SeeklibError):
        view(visit, visit.computed(VIEWS[name], visit.display, search), name, Pin(name, search.settings()))


def pinned(visit: Visit, subject: Subject, name: str, key: str = "", on_click: Any = "ignore") -> None:
    """Draw one of a subject's views with its pin button, or say why there is none. `key` names its chart."""
    with show.explaining():
        shown = subject.view(name)
        if isinstance(shown, Traced):
            view(visit, shown, name, Pin.of(subject, name))
        else:
            show.view(shown, key or name, on_click, Pin.of(subject, name))


def pinned_finding(subject: Subject, name: str) -> None:
    """Only the finding, for a view whose rows the page shows in its own way."""
    show.finding(subject.view(name).finding, Pin.of(subject, name))


def pinned_side_by_side(visit: Visit, subject: Subject, *names: str) -> None:
    for column, name in zip(st.columns(len(names), gap="large"), names, strict=True):
        with column:
            pinned(visit, subject, name)


def view(visit: Visit, shown: Traced, name: str, pin: Pin | None = None) -> None:
    """As `show.view`, with the names, counts and bars as links."""
    key = f"{name} {st.session_state.get('bars clicked', 0)}"

    def open_bar() -> None:
        bar = show.clicked(key)
        if bar is not None:
            navigation.open_next(href(visit, shown.bars[bar]))
            # A new key clears the selection, so that the same bar can be clicked again after Back.
            st.session_state["bars clicked"] = st.session_state.get("bars clicked", 0) + 1

    if shown.table is None:
        show.view(shown, key, open_bar if shown.bars else "ignore", pin)
        return
    show.finding(shown.finding, pin)
    table_with_downloads(visit, shown, name)


def table_with_downloads(visit: Visit, shown: Traced, name: str) -> None:
    """As `view`, without the finding."""
    if shown.table is None:
        return
    table(visit, shown)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.aside(shown.reading)
        if shown.behind and len(shown.table) < len(shown.behind.ids) <= MOST_IN_AN_ADDRESS:
            st.markdown(markdown(visit, f"Read all {len(shown.behind.ids)}", shown.behind), width="content")
        show.downloads(shown.table, name)


def table(visit: Visit, shown: Traced) -> None:
    """Only the table of a view."""
    addresses = {column: list(map(partial(href, visit), targets)) for column, targets in shown.links.items()}
    st.html(table_html(shown.table, addresses))


def side_by_side(visit: Visit, search: Search, *names: str) -> None:
    for column, name in zip(st.columns(len(names), gap="large"), names, strict=True):
        with column:
            named(visit, name, search)
