from functools import partial

import streamlit as st

from seeklib.community.people import STANDINGS
from seeklib.community.period import Period
from seeklib.community.search import Search
from seeklib.report.pins import Pin
from seeklib.report.subjects.exploring import Browsed
from seeklib.ui import filters, links, merging, reader, show
from seeklib.ui.discovery import parts
from seeklib.ui.frame import Visit, frame
from seeklib.views import people, posts, table_html

PEOPLE_A_PAGE = 20


def everyone(visit: Visit, period: Period) -> None:
    table = visit.computed(people.table_of, visit.display, period)
    counts = table.standing.value_counts()
    labels = {name: f"{name.capitalize()} ({counts[name]:,})" for name in STANDINGS if name in counts}
    standing = filters.switch("Standing", "standing", {"all": f"Everyone ({len(table):,})"} | labels)
    chosen = Browsed(visit, visit.display, period.settings() | {"standing": standing})
    table = chosen.people
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = people.listing(visit.display, period, table[reader.paged(table, PEOPLE_A_PAGE, "people")])
        show.downloads(partial(people.download, visit.display, table), "people")
        show.pin_button(Pin.of(chosen, "everyone"))
    links.table(visit, shown)
    show.aside(shown.reading)


def labels(visit: Visit, person: str) -> None:
    for campaign in dict.fromkeys(["", *visit.decisions.campaigns()]):
        known = visit.decisions.labels("advocates", campaign)
        for label in known.label[known.id == person]:
            cause = f" for “{visit.display.words(campaign)}”" if campaign else ""
            show.text(f"Labelled as {'an' if label else 'no'} advocate{cause}.")
    if person in visit.excluded:
        show.text("Excluded from the suggestions of whom to ask.")


def campaigns(visit: Visit, wanted: Search) -> None:
    person = Browsed(visit, visit.display, wanted.settings())
    shown, theirs = person.campaigns
    if shown.table is not None:
        links.pinned_finding(person, "their campaigns")
        to_posts = [links.href(visit, target) for target in shown.links["Their posts"]]
        st.html(table_html(shown.table, {"Campaign": list(map(parts.address, theirs)), "Their posts": to_posts}))
        show.aside(shown.reading)


def profile(visit: Visit, wanted: Search) -> None:
    links.named(visit, "profile", wanted)
    labels(visit, wanted.author)
    rows = posts.rows_of(visit.display, wanted)
    if len(rows):
        reading, beside = st.columns([3, 2], gap="large")
        with beside:
            links.named(visit, "timeline", wanted)
            links.optional(visit, "tags", wanted)
            links.optional(visit, "contacts", wanted)
            merging.by_hand(visit, wanted.author)
        with reading:
            reader.posts(visit, rows[::-1])
        with beside:  # last, since finding the campaigns can take a while
            campaigns(visit, wanted)


with frame("People", "Who carries the load now, who is fading and who is new. Click a name for a profile.") as visit:
    asked = filters.wanted(visit)
    wanted = Search(author=asked.author, period=asked.period)
    with filters.row():
        filters.period(visit, wanted.period)
        filters.person(visit, "Find a person", wanted.author, "Name or id")
    if wanted.author:
        profile(visit, wanted)
    else:
        links.side_by_side(visit, wanted, "load", "fading")
        links.named(visit, "newcomers", wanted)
        merging.suggestions(visit)
        everyone(visit, wanted.period)
