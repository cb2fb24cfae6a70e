"""What the sections of the Campaigns page share: addresses, views with their links, and reading the posts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from seeklib.advocacy.discovery.coordination import WINDOW
from seeklib.advocacy.discovery.found import Discoveries, Found
from seeklib.community.search import Search
from seeklib.corpus.posts import positions
from seeklib.report.pins import Pin
from seeklib.ui import filters, links, navigation, reader, show
from seeklib.ui.frame import Visit
from seeklib.views import posts, table_html
from seeklib.views.discovery import cards
from seeklib.views.discovery.catalogue import OF_ALL, VIEWS, settings_of
from seeklib.views.strategies import dot_of
from seeklib.views.traced import Target, Traced

SECTIONS = {"campaign": "campaigns", "camp": "camps", "group": "coordination", "burst": "coordination"}


def number(name: str, default: int = 0) -> int:
    """A whole number in the address."""
    asked = st.query_params.get(name, "")
    return int(asked) if asked.isdecimal() and len(asked) < 9 else default


def discoveries(visit: Visit) -> Discoveries:
    return replace(visit.discoveries(), window=number("window", int(WINDOW)))


def chosen(found: Sequence[Found], name: str) -> Found | None:
    """The one whose number the address has under `name`."""
    return next((each for each in found if each.number == number(name)), None)


def address(found: Found, **more: str) -> str:
    """Where it is shown in full."""
    settings = {"section": SECTIONS[found.kind], found.kind: str(found.number), **navigation.kept(("window",))}
    return navigation.href("Campaigns", settings | more)


def href(visit: Visit, target: Target, *found: Found) -> str:
    """As `links.href`, but posts of the `found`, which may be too many for an address, are read on this page."""
    if not isinstance(target, Search):
        return links.href(visit, target)
    for each in found:
        if target.ids == cards.behind(visit.display, each).ids:
            settings = replace(target, ids=(), author=target.author and links.written(visit, target.author)).settings()
            return address(each, read=each.kind, **settings)
        if len(found) == 1 and len(target.ids) > links.MOST_IN_AN_ADDRESS:  # the copies of one post
            (first,) = positions(pd.Series(target.ids[:1]), visit.corpus.posts.post_id)
            return address(each, read=each.kind, copies=str(first))
    return links.href(visit, target)


def made(visit: Visit, name: str, *found: Found) -> Traced:
    return visit.computed(VIEWS[name], visit.display, *found)


def pin_of(name: str, *found: Found, **more: str) -> Pin:
    return Pin(name, more | settings_of(*found, of_all=name in OF_ALL))


def _drawing(visit: Visit, found: Sequence[Found], name: str) -> Callable[[], None]:
    shown = made(visit, name, *found)
    pin = pin_of(name, *found)
    name = f"{name} of {found[0].kind} {found[0].number}"

    def leads_to(point: int | str) -> str:
        if isinstance(point, str):
            point = dot_of(point)[0]
        return href(visit, shown.bars[point] if shown.bars else visit.history.people.ids[point], *found)

    if shown.table is None:
        return partial(show.view, shown, *links.open_on_click(name, leads_to), pin)
    addresses = {key: [href(visit, to, *found) for to in cells] for key, cells in shown.links.items()}
    return partial(_table, shown, name, pin, addresses)


def view(visit: Visit, name: str, *found: Found) -> None:
    """A view of one or two. Its bars lead to their posts, and its other dots to their accounts."""
    with show.explaining():
        _drawing(visit, found, name)()


def beside(visit: Visit, views: Sequence[str], *found: Found) -> None:
    links.in_columns(partial(_drawing, visit, found), views)


def listing(visit: Visit, name: str, found: Sequence[Found], size: int = 12, heading: str = "") -> None:
    """A view of all of a kind, whose first column leads to each, and whose counts lead to its posts.

    A `heading` stands for a finding that the page has given already.
    """
    shown = made(visit, name, *found)
    assert shown.table is not None
    listed = found[: len(shown.table)]
    addresses = {key: list(map(partial(links.href, visit), targets)) for key, targets in shown.links.items()}
    addresses[shown.table.columns[0]] = addresses["Accounts"] = [address(each) for each in listed]
    addresses["Posts"] = addresses["Times together"] = [address(each, read=each.kind) for each in listed]
    _table(replace(shown, finding=heading or shown.finding), name, pin_of(name, *found), addresses, size)


def _table(shown: Traced, name: str, pin: Pin, addresses: dict[str, list[str]], size: int = 12) -> None:
    assert shown.table is not None
    show.finding(shown.finding, pin)
    part = reader.paged(shown.table, size, name)
    st.html(table_html(shown.table.iloc[part], {key: column[part] for key, column in addresses.items()}))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.aside(shown.reading)
        show.downloads(shown.table, name)


def heading(visit: Visit, found: Found, link: bool = False) -> None:
    title = show.plain(cards.title(visit.display, found))
    st.markdown(f"#### [{title}]({address(found)})" if link else f"#### {title}", anchors=False)


def back(found: Found) -> None:
    settings = {"section": SECTIONS[found.kind], **navigation.kept(("window",))}
    st.markdown(f"[← All {found.kind}s]({navigation.href('Campaigns', settings)})")


def in_full(visit: Visit, found: Found) -> None:
    view(visit, "card", found)
    beside(visit, ("starters", "pushers", "linked sites"), found)
    view(visit, "copied posts", found)
    show.finding("Its posts, from the first")
    reader.posts(visit, found.activity.rows, size=10)


def read(visit: Visit, found: Found) -> None:
    """Those of its posts that the rest of the address asks for."""
    search = filters.wanted(visit)
    among = cards.behind(visit.display, found)
    pin = pin_of("its posts", found, **search.settings(), **{"kind of post": search.kind})
    if "copies" in st.query_params:
        copies = (rows for rows in found.activity.copied().rows if rows[0] == number("copies"))
        among = links.these(visit, next(copies, [])) or among
        pin = Pin("matches", replace(search, ids=among.ids).settings())
    wanted = replace(search, ids=among.ids)
    heading(visit, found, link=True)
    filters.query(visit, search.query)
    show.finding(posts.summary(visit.display, wanted), pin)
    show.aside(". ".join(posts.narrowings(visit.display, wanted).values()))
    reader.posts(visit, posts.rows_of(visit.display, wanted), query=wanted.query)
