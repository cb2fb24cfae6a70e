"""The map of camps, and labelling the accounts of a camp or a region."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from seeklib.advocacy.discovery.found import Discoveries, Found
from seeklib.base.phrases import counted
from seeklib.report.pins import Pin
from seeklib.ui import actions, links, reader, renaming, show
from seeklib.ui.discovery import parts
from seeklib.ui.frame import Visit
from seeklib.views import View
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
        _accounts(visit, discoveries, camp.model.map.query(f"camp == {camp.number}"), "in this camp")
        parts.in_full(visit, camp)
        return
    points = _drawn_around(visit, parts.made(visit, "map of camps", *camps), parts.pin_of("map of camps", *camps))
    placed = camps[0].model.map
    region = placed[placed.index.isin(points)]
    if len(region):
        _accounts(visit, discoveries, region, "with a dot in that region")
    else:
        show.text("Draw around a region of the map, or open a camp below, to list its accounts and label them.")
    parts.listing(visit, "camps", camps, size=15)


def _drawn_around(visit: Visit, view: View, pin: Pin) -> list[int]:
    """Draws the map, and gives the `customdata` of the dots in the lasso, which `show.view` does not offer."""
    show.finding(view.finding, pin)
    figure = go.Figure(view.figure).update_layout(margin_t=90, height=620)  # the page cuts off a chart's top strip
    tools = {"displaylogo": False, "modeBarButtons": [["lasso2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]]}
    chart = st.plotly_chart(
        figure,
        key=visit.key("map"),
        config=tools,
        on_select="rerun",
        selection_mode=("points", "lasso"),
        alt=view.finding,
    )
    show.aside(view.reading)
    return [point["customdata"] for point in chart.selection.points if "customdata" in point]


def _accounts(visit: Visit, discoveries: Discoveries, accounts: pd.DataFrame, where: str) -> None:
    accounts = accounts.sort_values("posts", ascending=False, kind="stable")
    display = visit.display
    show.finding(f"{counted(len(accounts), 'account')} {where}, the most active first.")
    left, right = st.columns([3, 2], gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            part = reader.paged(accounts, ACCOUNTS_A_PAGE, "accounts")
            show.downloads(lambda: display.table(accounts, ["id"], ["name"]), "accounts")
        links.table(visit, views.members(display, accounts.iloc[part], discoveries.all("camp")))
    with right, st.container(border=True):
        _label(visit, accounts.id, discoveries.all("campaign"))


def _label(visit: Visit, ids: pd.Series, campaigns: list[Found]) -> None:
    display = visit.display
    offered = [visit.campaign.name, "", *visit.decisions.campaigns(), *(each.selection.name for each in campaigns)]
    titles = show.distinct({name: campaign_title(display, name) for name in offered})
    campaign = st.selectbox("Label them for the campaign", titles, format_func=titles.__getitem__)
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
    show.aside(
        f"Labelled already: {ids.isin(known.id).sum():,}. Those keep their label unless you pick them. "
        "Being in a camp is no proof of advocacy, so read some posts first."
    )
