"""The one way to read posts: in full, a page at a time, each leading to its author, its thread and its source."""

from collections.abc import Sized
from functools import partial
from math import ceil

import numpy as np
import streamlit as st

from seeklib.base.phrases import counted
from seeklib.community.search import thread as thread_of
from seeklib.numerics.arrays import Array
from seeklib.ui import actions, links, navigation, show
from seeklib.ui.frame import Visit
from seeklib.views.posts import download
from seeklib.views.reading import posts_html

POSTS_A_PAGE = 20
THREAD_POSTS_A_PAGE = 100


def posts(
    visit: Visit, rows: Array | list[int], name: str = "posts", query: str = "", size: int = POSTS_A_PAGE
) -> None:
    """These rows of the posts, in this order, with the words of `query` marked. `name` is unique on the page."""
    _read(visit, np.asarray(rows, int), name, query, size)


def one(visit: Visit, row: int) -> None:
    """A single post, as part of something else. A long one scrolls."""
    post = posts_html(visit.display, np.array([row]), partial(links.href, visit))
    st.html(f'<div style="max-height:16em;overflow-y:auto">{post}</div>')


def thread(visit: Visit, row: int, query: str = "") -> None:
    """The whole thread of the post in `row`, open at that post."""
    rows = thread_of(visit.corpus, row)
    authors = visit.corpus.posts.author_id.take(rows).nunique()
    whole = f"A thread of {counted(len(rows), 'post')} by {counted(authors, 'person', 'people')}."
    show.text(whole if len(rows) > 1 else "The data holds no reply to this post.")
    actions.corrections(visit, row)
    first_page = int(np.flatnonzero(rows == row)[0]) // THREAD_POSTS_A_PAGE + 1
    _read(visit, rows, "thread", query, THREAD_POSTS_A_PAGE, first_page, opened=row)


def _read(
    visit: Visit, rows: Array, name: str, query: str, size: int, first_page: int = 1, opened: int | None = None
) -> None:
    if not len(rows):
        return
    display = visit.display
    with st.container(horizontal=True, vertical_alignment="center"):
        part = paged(rows, size, name, first_page)
        show.downloads(partial(download, display, rows), name)
    st.html(posts_html(display, rows[part], partial(links.href, visit), display.disguised(query), opened))
    if part.stop < len(rows):
        st.markdown(f"[Next page]({navigation.here({_setting(name): str(part.stop // size + 1)})})")


def paged(items: Sized, size: int, name: str, first_page: int = 1) -> slice:
    """Draws the page buttons of a list, if it needs any, and gives the part to show."""
    pages = max(ceil(len(items) / size), 1)
    asked = st.query_params.get(_setting(name), "")
    page = min(max(int(asked), 1), pages) if asked.isdecimal() else first_page
    if pages > 1:
        # Streamlit warns if its state is set from outside, so each page has a widget of its own, and starts there.
        key = f"{_setting(name)} {page}"

        def turn() -> None:
            navigation.change(**{_setting(name): st.session_state[key]})

        st.pagination(pages, default=page, key=key, on_change=turn, width=120 + 36 * min(pages, 7))
    return slice((page - 1) * size, page * size)


def _setting(name: str) -> str:
    return f"{name} page".replace(" ", "_")
