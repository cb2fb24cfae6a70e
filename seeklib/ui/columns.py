"""The controls that say how to read a table: its header row, its columns, its dates and its encoding."""

from collections.abc import Callable

import streamlit as st

from seeklib.corpus.times import AmbiguousDatesError
from seeklib.readers.columns import FIELDS
from seeklib.readers.errors import EncodingError, Preview
from seeklib.readers.rows import Options
from seeklib.ui import show

_FIELDS_IN_SIGHT = ("post_id", "author_id", "author_name", "created_at", "text", "reply_to")
_DATE_ORDERS = {
    None: "As the column settles it",
    "day-first": "Day first (31/01)",
    "month-first": "Month first (01/31)",
}
_NONE = "(none)"
ReadAgain = Callable[..., None]
"""Takes the fields of `Options` that are to change."""


def remedies(problem: Exception, read_again: ReadAgain) -> None:
    """What mends the problem in one step, if anything does."""
    if isinstance(problem, AmbiguousDatesError):
        with st.container(horizontal=True):
            st.button("The day comes first (31/01)", on_click=read_again, kwargs={"date_order": "day-first"})
            st.button("The month comes first (01/31)", on_click=read_again, kwargs={"date_order": "month-first"})
    elif isinstance(problem, EncodingError):
        st.text_input(
            "Encoding, such as cp1250 or shift_jis",
            key="encoding",
            on_change=lambda: read_again(encoding=st.session_state["encoding"] or None),
            width=320,
        )


def form(preview: Preview, options: Options, read_again: ReadAgain, place: str) -> None:
    """`place` tells apart the forms on one page."""
    if show.is_hidden():
        show.aside("The file's rows and columns are hidden under pseudonyms.")
        return
    rows = preview.rows.iloc[:, :40].astype("str").apply(lambda column: column.str[:80])
    show.table(rows.rename(columns={"Link": "Link "}), f"first rows of {place}")
    _header_row(preview, read_again, place)
    state = st.session_state
    choices = [_NONE, *preview.rows.columns]
    fields = FIELDS[preview.table]
    # The keys change with the file and its guess, so that no earlier choice lingers.
    keys = {name: f"{place} {name} {choices} {preview.mapping}" for name in (*fields, "date order", "encoding")}

    def submit() -> None:
        chosen = {name: "" if state[keys[name]] == _NONE else state[keys[name]] for name in fields}
        read_again(
            columns={name: column for name, column in chosen.items() if column or name in preview.mapping},
            date_order=state[keys["date order"]],
            encoding=state[keys["encoding"]].strip() or None,
        )

    in_sight = _FIELDS_IN_SIGHT if preview.table == "posts" else tuple(fields)
    with st.form(f"columns of {place}", border=False):
        main = st.container()
        more = st.expander("More columns, dates and encoding")
        for area, names in ((main, in_sight), (more, [name for name in fields if name not in in_sight])):
            cells = area.columns(3)
            for number, name in enumerate(names):
                column = preview.mapping.get(name)
                index = choices.index(column) if column in choices else 0
                cells[number % 3].selectbox(fields[name][0], choices, index, key=keys[name])
        dates, encoding, _ = more.columns(3)
        orders = list(_DATE_ORDERS)
        dates.selectbox("Dates", orders, orders.index(options.date_order), _DATE_ORDERS.__getitem__, keys["date order"])
        encoding.text_input("Encoding", options.encoding or "", key=keys["encoding"], placeholder="Such as cp1250")
        st.form_submit_button("Load with these columns, and remember them", type="primary", on_click=submit)


def _header_row(preview: Preview, read_again: ReadAgain, place: str) -> None:
    if preview.header_row is None:
        return
    titles = {number: f"Row {number}: {' | '.join(row)[:90]}" for number, row in enumerate(preview.first_rows, 1)}
    key = f"{place} header {preview.header_row} {titles}"
    st.selectbox(
        "The columns' names are in",
        list(titles),
        preview.header_row - 1 if preview.header_row in titles else None,
        titles.__getitem__,
        key,
        on_change=lambda: read_again(header_row=st.session_state[key], columns={}),
    )
