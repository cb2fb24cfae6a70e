"""The map of camps, and labelling the accounts of a camp or a region."""

import pandas as pd
import streamlit as st

from seeklib.advocacy.discovery.found import Discoveries, Found
from seeklib.report.pins import Pin
from seeklib.ui import actions, links, navigation, reader, renaming, show
from seeklib.ui.discovery import parts
from seeklib.ui.frame import Visit
from seeklib.ui.pickers import remembered
from seeklib.views.campaign.wording import campaign_title
from seeklib.views.discovery import camps as views
from seeklib.workspace.decisions import NO, YES

ACCOUNTS_A_PAGE = 10


def section(visit: Visit, discoveries: Discoveries) -> None:
    camps = discoveries.all("camp")
    if camp := parts.chosen(camps, "camp"):
        parts.back(camp)
        parts.heading(visit, camp)
        renaming.box(visit, "camp", camp.marks, camp.name)
        accounts = camp.model.map.query(f"camp == {camp.number}")
        _accounts(visit, discoveries, accounts, "in this camp", parts.pin_of("members", camp))
        parts.in_full(visit, camp)
        return
    key = visit.key("map")
    show.view(parts.made(visit, "map of camps", *camps), key, "rerun", parts.pin_of("map of camps", *camps))
    points = [point.get("customdata") for point in st.session_state[key].selection.points]
    placed = camps[0].model.map
    region = placed[placed.index.isin(points)]
    if len(region):
        _accounts(visit, discoveries, region, "with a dot in that region")
    else:
        show.text("Draw around a region of the map, or open a camp below, to list its accounts and label them.")
    parts.listing(visit, "camps", camps, size=15)


def _accounts(
    visit: Visit, discoveries: Discoveries, accounts: pd.DataFrame, where: str, pin: Pin | None = None
) -> None:
    accounts = accounts.sort_values("posts", ascending=False, kind="stable")
    display = visit.display
    heading = st.container()
    left, right = st.columns([3, 2], gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            part = reader.paged(accounts, ACCOUNTS_A_PAGE, "accounts")
            show.downloads(lambda: display.table(accounts, ["id"], ["name"]), "accounts")
        listed = views.accounts_in(display, accounts, where, part)
        links.table(visit, listed)
    with heading:
        show.finding(listed.finding, pin)
    with right, st.container(border=True):
        _label(visit, accounts.id, discoveries.all("campaign"))


def _label(visit: Visit, ids: pd.Series, campaigns: list[Found]) -> None:
    display = visit.display
    visit.memory["terms"] = visit.campaign.name
    offered = [visit.campaign.name, "", *visit.decisions.campaigns(), *(each.selection.name for each in campaigns)]
    titles = show.distinct({name: campaign_title(display, name) for name in offered})
    choice = remembered(visit, "terms", visit.campaign.name)
    campaign = st.selectbox("Label them for the campaign", titles, format_func=titles.__getitem__, **choice)
    people = show.distinct(dict(zip(ids, display.names(ids), strict=True)))
    picked = st.multiselect("Only these", people, format_func=people.__getitem__, placeholder=f"All {len(ids):,}")
    store = visit.decisions.advocates(campaign)
    known = visit.decisions.labels("advocates", campaign)
    # A whole camp is labelled at a glance, which must not overrule a label given with care.
    items = picked or ids[~ids.isin(known.id)].tolist()

    def record(value: str) -> None:
        store.record((item, value, None) for item in items)

    with st.container(horizontal=True):
        for words, value in (("advocates", YES), ("not advocates", NO)):
            label = f"Label {len(items):,} as {words}"
            st.button(label, f"label all {value}", on_click=record, args=(value,), disabled=not items)
    actions.undo_button(visit, store)
    if known.label.any():
        navigation.link("Advocates", "Find more like them")
    show.aside(
        f"Labelled already: {ids.isin(known.id).sum():,}. Those keep their label unless you pick them. "
        "Being in a camp is no proof of advocacy, so read some posts first."
    )
