"""Coordinated groups with their evidence, and bursts."""

from functools import partial

import pandas as pd
import streamlit as st

from seeklib.advocacy.discovery.found import Discoveries, Found
from seeklib.ui import navigation, reader, renaming, show
from seeklib.ui.discovery import parts
from seeklib.ui.frame import Visit
from seeklib.views.discovery import cards
from seeklib.views.discovery import coordination as views

WINDOWS = (10, 30, 60, 120, 300, 900, 1_800, 3_600)
MATCHES_A_PAGE = 4


def section(visit: Visit, discoveries: Discoveries) -> None:
    groups = discoveries.all("group")
    bursts = discoveries.all("burst")
    if burst := parts.chosen(bursts, "burst"):
        parts.back(burst)
        parts.heading(visit, burst)
        renaming.box(visit, "burst", burst.marks, burst.name)
        parts.in_full(visit, burst)
        return
    if groups:
        show.finding(parts.made(visit, "groups", *groups).finding, parts.pin_of("groups", *groups))
        show.aside(views.CAUTION)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        window = navigation.in_address(
            "window", discoveries.window, lambda size: {"window": size, "group": "", "link": ""}
        )
        windows = sorted({*WINDOWS, discoveries.window})
        st.selectbox("Together means within", windows, format_func=views.length, width=170, **window)
        if groups:
            group = parts.chosen(groups, "group") or groups[0]
            titles = {each.number: cards.title(visit.display, each) for each in groups}
            choice = navigation.in_address("group", group.number, lambda number: {"group": number, "link": ""})
            st.selectbox(f"Group, of {len(groups):,}", titles, format_func=titles.__getitem__, width=340, **choice)
            if not visit.display.hidden:
                with st.popover("Rename", type="tertiary", icon=":material/edit:"):
                    renaming.box(visit, "group", group.marks, group.name)
    if groups:
        parts.beside(visit, ("group network", "synchrony"), group)
        _evidence(visit, group)
        st.divider()
        parts.listing(visit, "groups", groups, heading="All the groups")
    else:
        show.finding(views.no_group(discoveries.model("group")))
    with show.explaining():
        parts.listing(visit, "bursts", bursts)


def _evidence(visit: Visit, group: Found) -> None:
    display = visit.display
    pairs = views.links_of(group)
    titles = show.distinct(views.link_titles(display, group))
    number = parts.number("link", -1)
    link = pairs.loc[number if number in titles else pairs.index[0]]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choice = navigation.in_address("link", link.name, lambda chosen: {"link": str(chosen)})
        st.selectbox("The posts behind a link", titles, format_func=titles.__getitem__, width=440, **choice)
        show.downloads(lambda: display.table(pairs, ["source", "target"], []), "links")
        network = partial(views.gexf, display, group.model, views.members(group))
        st.download_button(
            "GEXF", network, "group.gexf", on_click="ignore", type="tertiary", icon=":material/download:"
        )
    pin = parts.pin_of("link", group, author=link.source, contact=link.target)
    show.finding(visit.computed(views.link, display, group, link.source, link.target).finding, pin)
    side_by_side(visit, group.model.evidence(link.name), "link")


def side_by_side(visit: Visit, matches: pd.DataFrame, name: str) -> None:
    """Pairs of posts, from the columns `row`, `other_row`, `what` and `seconds`."""
    for match in matches.iloc[reader.paged(matches, MATCHES_A_PAGE, name)].itertuples():
        with st.container(gap=None):
            show.aside(views.likeness(visit.history, match.what, match.seconds))
            for column, row in zip(st.columns(2), (match.row, match.other_row), strict=True):
                with column:
                    reader.one(visit, row)
