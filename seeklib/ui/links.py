"""Links to people and posts, the way back from an address to a search, and views drawn with their links."""

from collections.abc import Callable, Sequence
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
    if target.query:
        settings["query"] = written_query(visit, target.query)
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


def written_query(visit: Visit, query: str) -> str:
    """As `written`, for a search. The words behind a disguised one stay in the visitor's session."""
    shown = visit.display.disguised(query)
    if shown != query:
        st.session_state.setdefault(visit.key("queries"), {})[shown] = query
    return shown


def wanted(visit: Visit) -> Search:
    """The search in the address."""
    settings = st.query_params.to_dict()
    people = {name: person_id(visit, settings[name]) for name in PEOPLE_SETTINGS if settings.get(name)}
    renamed = {name: written(visit, person) for name, person in people.items() if visit.display.hidden}
    query = settings.get("query", "")
    query = st.session_state.get(visit.key("queries"), {}).get(query, query)
    renamed["query"] = written_query(visit, query)
    if any(settings.get(name, "") != renamed[name] for name in renamed):
        navigation.change(**renamed)
    found = Search.of(settings | people | {"query": query})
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


def _draw_named(visit: Visit, search: Search, name: str) -> Callable[[], None]:
    return partial(view, visit, visit.computed(VIEWS[name], visit.display, search), name, Pin(name, search.settings()))


def named(visit: Visit, name: str, search: Search) -> None:
    """Draw a view of the catalogue, or say why there is none."""
    with show.explaining():
        _draw_named(visit, search, name)()


def optional(visit: Visit, name: str, search: Search) -> None:
    """As `named`, for a view that is left out where it has nothing to say."""
    with suppress(SeeklibError):
        _draw_named(visit, search, name)()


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


def side_by_side(visit: Visit, search: Search, *names: str) -> None:
    """As `named`, in columns."""
    in_columns(partial(_draw_named, visit, search), names)


def in_columns(prepare: Callable[[str], Callable[[], None]], names: Sequence[str]) -> None:
    """`prepare(name)` gives what draws a view. One that cannot be made gets no column, but a reason below."""
    drawings = []
    reasons = []
    for name in names:
        try:
            drawings.append(prepare(name))
        except SeeklibError as error:
            reasons.append(show.cause_of(error))
    for column, draw in zip(st.columns(len(drawings) or 1, gap="large"), drawings, strict=False):
        with column:
            draw()
    if reasons:
        show.aside(" ".join(dict.fromkeys(reasons)))


def open_on_click(name: str, address: Callable[[Any], str]) -> tuple[str, Callable[[], None]]:
    """The key and the callback for a chart whose points lead to `address(customdata)`."""
    clicks = st.session_state.get("points clicked", 0)
    key = f"{name} {clicks}"

    def leave() -> None:
        if (point := show.clicked(key)) is not None:
            navigation.open_next(address(point))
            # A new key clears the selection, so that the same point can be clicked again after Back.
            st.session_state["points clicked"] = clicks + 1

    return key, leave


def view(visit: Visit, shown: Traced, name: str, pin: Pin | None = None) -> None:
    """As `show.view`, with the names, counts and bars as links."""
    if shown.table is None:
        key, open_bar = open_on_click(name, lambda bar: href(visit, shown.bars[bar]))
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
