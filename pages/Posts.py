from dataclasses import replace

import streamlit as st

from seeklib.community.search import Search
from seeklib.report.pins import Pin
from seeklib.report.subjects.exploring import Browsed
from seeklib.ui import filters, links, navigation, reader, show
from seeklib.ui.frame import Visit, frame
from seeklib.views import posts


def chosen_posts(visit: Visit, wanted: Search) -> None:
    """Those that a link named."""
    chosen = Search(ids=wanted.ids)
    rows = posts.rows_of(visit.display, chosen)
    st.markdown(f"[Search all posts]({navigation.href('Posts', navigation.kept())})")
    if len(rows) == 1:
        links.pinned_finding(Browsed(visit, visit.display, chosen.settings()), "post")
        reader.thread(visit, rows[0], wanted.query)
    else:
        show.finding(posts.summary(visit.display, chosen), Pin("matches", chosen.settings()))
        reader.posts(visit, rows[::-1], query=wanted.query)


def controls(visit: Visit, wanted: Search) -> None:
    filters.query(visit, wanted.query)
    with filters.row():
        filters.period(visit, wanted.period)
        filters.person(visit, "Author", wanted.author, "Anyone")
        filters.tag(visit, wanted.tag)
        filters.kind(wanted.kind)
    for name, label in posts.narrowings(visit.display, wanted).items():
        st.button(show.plain(label), icon=":material/close:", on_click=navigation.change, kwargs={name: None})


def matches(visit: Visit, wanted: Search) -> None:
    rows = visit.computed(posts.rows_of, visit.display, wanted)
    show.finding(visit.computed(posts.summary, visit.display, wanted), Pin("matches", wanted.settings()))
    if not len(rows):
        if not wanted.period.is_all_time:
            st.markdown(links.markdown(visit, "Search all time", replace(wanted, period=Search().period)))
        return
    reading, beside = st.columns([3, 2], gap="large")
    with beside:
        links.named(visit, "timeline", wanted)
        links.named(visit, "writers", wanted)
    with reading:
        order = filters.switch("Order", "order", {"newest": "Newest first", "oldest": "Oldest first"})
        reader.posts(visit, rows if order == "oldest" else rows[::-1], query=wanted.query)


with frame("Posts", "Search the posts, and read them in full with their threads.") as visit:
    wanted = filters.wanted(visit)
    if wanted.ids:
        chosen_posts(visit, wanted)
    else:
        controls(visit, wanted)
        matches(visit, wanted)
