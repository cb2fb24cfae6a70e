"""The Report page's editor: the title, and a card for each pin."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from seeklib.base.errors import SeeklibError
from seeklib.report import starts
from seeklib.report.pinboard import Pinboard
from seeklib.report.pins import Pin, as_shown, is_outdated, rebuild
from seeklib.report.withholding import own_words
from seeklib.ui import show
from seeklib.ui.frame import Visit
from seeklib.views import View
from seeklib.views.display import Display
from seeklib.workspace.decisions import last_change

OUTDATED = "The numbers have changed since you wrote this headline."


def _box(visit: Visit, name: str, text: str, store: Callable[[str], object]) -> dict[str, Any]:
    """Arguments that make a text box show the analyst's `text`, and `store` a new one."""
    key = visit.key(name)
    st.session_state[key] = own_words(visit.display, text)
    return {"key": key, "on_change": lambda: store(st.session_state[key].strip())}


def controls(visit: Visit, board: Pinboard) -> None:
    """The title, the two starts, and undo."""
    st.text_input("Title", placeholder="Optional", **_box(visit, "report title", board.title, board.set_title))
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, start in starts.STARTS.items():
            if st.button(f"{'Add' if board.pins else 'Begin from'} the {name.lower()}"):
                fitting = [pin for pin in start(visit) if isinstance(visit.pinned([pin])[0], View)]
                board.set_pins([*board.pins, *(pin for pin in fitting if pin not in board)])
                st.rerun()
        change = last_change(visit.decisions.named(board.LIST))
        undo = change.undo if change and not visit.is_preview else None
        st.button("Undo", on_click=undo, disabled=not undo, type="tertiary", icon=":material/undo:")
        if board.pins:
            st.button("Remove all", on_click=board.set_pins, args=([],), type="tertiary")


def cards(visit: Visit, board: Pinboard, printed: Display) -> None:
    """`printed` is how the report shows people."""
    views = visit.pinned(board.pins)
    pairs = list(zip(board.pins, views, strict=True))
    if changed := sum(isinstance(view, View) and is_outdated(pin, view) for pin, view in pairs):
        st.warning(f"Headlines of yours whose numbers have changed: {changed}.", icon=":material/update:")
    with st.container(height=760, border=False):
        for place, (pin, view) in enumerate(pairs):
            with st.container(border=True, gap="xsmall", key=f"card-{pin.key}"):
                if isinstance(view, View):
                    _headline(visit, board, pin, view)
                else:
                    _missing(visit, pin, view)
                _as_printed(visit, pin, printed)
                _buttons(visit, board, pin, place)


def _headline(visit: Visit, board: Pinboard, pin: Pin, view: View) -> None:
    def rewrite(new: str) -> None:
        board.rewrite(pin, "" if new == view.finding else new)

    box = _box(visit, f"headline {pin.key}", pin.headline, rewrite)
    if not pin.headline:
        st.session_state[box["key"]] = view.finding
    st.text_area("Headline", height="content", label_visibility="collapsed", **box)
    if is_outdated(pin, view):
        st.warning(f"{OUTDATED} It now says: {show.plain(view.finding)}", icon=":material/update:")
        with st.container(horizontal=True):
            st.button("Mine still holds", f"holds {pin.key}", on_click=board.rewrite, args=(pin, pin.headline))
            st.button("Use the new finding", f"new {pin.key}", on_click=board.rewrite, args=(pin, ""))
    elif pin.headline:
        show.aside(f"In place of: {view.finding}")


def _missing(visit: Visit, pin: Pin, error: SeeklibError) -> None:
    show.text(own_words(visit.display, pin.headline) or pin.view.capitalize())
    st.warning(show.plain(f"This can no longer be made. {show.cause_of(error)}"))


def _as_printed(visit: Visit, pin: Pin, printed: Display) -> None:
    if not (pin.headline or pin.note):
        return
    on_page = as_shown(pin, visit.display)
    in_report = as_shown(pin, printed)
    if re.search(r"\d", pin.headline + pin.note):  # only the view can tell a short id from a count
        with suppress(SeeklibError):
            in_report = as_shown(pin, printed, rebuild(visit, printed, pin))
    if in_report.headline != on_page.headline:
        show.aside(f"The report prints: {in_report.headline}")
    if pin.note:
        show.aside(f"Note, as printed: {in_report.note}")


def _buttons(visit: Visit, board: Pinboard, pin: Pin, place: int) -> None:
    def change(field: str, new: str) -> None:
        board.change(pin, **{field: new})

    def button(label: str, act: Callable[[], None], disabled: bool = False) -> None:
        st.button(label, f"{label} {pin.key}", on_click=act, type="tertiary", disabled=disabled)

    with st.container(horizontal=True, vertical_alignment="center"):
        button("Up", partial(board.move, pin, place - 1), place == 0)
        button("Down", partial(board.move, pin, place + 1), place == len(board.pins) - 1)
        with st.popover("Note and section", type="tertiary", key=f"more {pin.key}"):
            st.text_area("Note", width=380, **_box(visit, f"note {pin.key}", pin.note, partial(change, "note")))
            section = _box(visit, f"section {pin.key}", pin.section, partial(change, "section"))
            st.text_input("Section", placeholder="Optional", **section)
        button("Remove", partial(board.remove, pin))
