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
        show.text(f"{parts.made(visit, 'groups', *groups).finding} {views.CAUTION}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        window = navigation.in_address("window", discoveries.window, lambda size: {"window": size, "group": ""})
        windows = sorted({*WINDOWS, discoveries.window})
        st.selectbox("Together means within", windows, format_func=views.length, width=170, **window)
        if groups:
            group = parts.chosen(groups, "group") or groups[0]
            titles = {each.number: cards.title(visit.display, each) for each in groups}
            choice = navigation.in_address("group", group.number)
            st.selectbox(f"Group, of {len(groups):,}", titles, format_func=titles.__getitem__, width=340, **choice)
            renaming.box(visit, "group", group.marks, group.name)
    if groups:
        parts.beside(visit, ("group network", "synchrony"), group)
        _evidence(visit, group)
        st.divider()
        parts.listing(visit, "groups", groups)
    else:
        show.finding(views.no_group(discoveries.model("group")))
    with show.explaining():
        parts.listing(visit, "bursts", bursts)


def _evidence(visit: Visit, group: Found) -> None:
    display = visit.display
    pairs = views.links_of(group)
    titles = show.distinct({number: views.link_title(display, link) for number, link in pairs.iterrows()})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        link = st.selectbox("The posts behind a link", titles, format_func=titles.__getitem__, width=560)
        show.downloads(lambda: display.table(pairs, ["source", "target"], []), "links")
        network = partial(views.gexf, display, group.model, views.members(group))
        st.download_button(
            "GEXF", network, "group.gexf", on_click="ignore", type="tertiary", icon=":material/download:"
        )
    side_by_side(visit, group.model.evidence(link), f"link {link}")


def side_by_side(visit: Visit, matches: pd.DataFrame, name: str) -> None:
    """Pairs of posts, from the columns `row`, `other_row`, `what` and `seconds`."""
    for match in matches.iloc[reader.paged(matches, MATCHES_A_PAGE, name)].itertuples():
        with st.container(gap=None):
            what = "Nearly the same words" if match.what == "near copy" else f"The same {match.what}"
            show.aside(f"{what}, {views.within(visit.history, match.seconds)}")
            for column, row in zip(st.columns(2), (match.row, match.other_row), strict=True):
                with column:
                    reader.one(visit, row)
