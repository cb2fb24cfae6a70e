"""Putting views on the page. Text from the data reaches the browser only through here, and only as text."""

import html
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from seeklib.base.errors import SeeklibError
from seeklib.report.pinboard import Pinboard
from seeklib.report.pins import Pin
from seeklib.ui import address
from seeklib.views import View, exports, safe, table_html

_TITLE_HEIGHT = 70
STYLE = f"""
[data-testid=stElementContainer]:has(> * > .stPlotlyChart) {{
  margin-top: -{_TITLE_HEIGHT}px; clip-path: inset({_TITLE_HEIGHT}px -99px -99px)
}}
[data-testid=stPlotlyChart] .modebar {{ top: {_TITLE_HEIGHT}px !important }}
[data-testid=stHorizontalBlock]:has(> [class*=st-key-pin-]) > :first-child {{ flex: 0 1 auto; width: auto }}
[class*=st-key-pin-] button {{ min-height: 0; height: 1.45rem; padding: 0 .2rem; opacity: .6 }}
[class*=st-key-pin-] button:hover, [class*=st-key-pin-on] button {{ opacity: 1 }}
[class*=st-key-pin-on] button {{ color: light-dark(#0067A3, #6CB8EC) }}
.stColumn:has(> * > * > .stHtml > .rows > table) {{ min-width: min(100%, 24rem) }}
"""
"""A chart carries its finding as a title, for when it is saved as a picture. On the page that strip is cut away.

A column with a table goes under its neighbour where the window is too narrow for both.
"""


def is_hidden() -> bool:
    """Whether the visitor has switched on the pseudonyms."""
    return bool(st.session_state.get("pseudonyms"))


def plain(text: str) -> str:
    """For the places where Streamlit reads Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def _paragraph(text: str, style: str) -> None:
    st.html(f'<p style="margin:0;overflow-wrap:anywhere;{style}">{html.escape(text)}</p>')


def finding(text: str, pin: Pin | None = None) -> None:
    with pinnable(pin):
        _paragraph(text, "font-size:1.08rem;font-weight:600;line-height:1.35")


def pin_to(board: Pinboard) -> None:
    """Where this run's pin buttons store their pins."""
    st.session_state["pinboard"] = board
    st.session_state["pins drawn"] = Counter()


@contextmanager
def pinnable(pin: Pin | None) -> Iterator[None]:
    """What is drawn inside gets the button for `pin` beside it."""
    if pin is None:
        yield
        return
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        yield
        pin_button(pin)


def pin_button(pin: Pin) -> None:
    board = st.session_state["pinboard"]
    drawn = st.session_state["pins drawn"]
    drawn[pin.key] += 1  # a page can show a view twice
    is_pinned = pin in board
    st.button(
        "Pinned" if is_pinned else "Pin",
        f"pin-{'on' if is_pinned else 'off'}-{pin.key}-{drawn[pin.key]}",
        help="Take it out of the report" if is_pinned else "Add it to the report",
        # Read anew, since another tab may have changed the pins.
        on_click=lambda: (Pinboard.remove if is_pinned else Pinboard.add)(Pinboard(board.analysis), pin),
        type="tertiary",
        icon=":material/keep:",
    )


def text(body: str) -> None:
    _paragraph(body, "")


def aside(body: str) -> None:
    _paragraph(body, "font-size:.87rem;opacity:.72")


def notes(remarks: Iterable[str]) -> None:
    if remarks := list(remarks):
        st.info(plain(" ".join(remarks)), icon=":material/info:")
    else:
        st.empty()  # what follows keeps its place, and what is half typed there, when a note comes or goes


@contextmanager
def explaining() -> Iterator[None]:
    """What cannot be shown is replaced by the reason, and the rest of the page goes on."""
    try:
        yield
    except SeeklibError as error:
        notes([cause_of(error)])


def cause_of(error: Exception) -> str:
    """Without advice about commands and, under pseudonyms, without what it quotes: a name, a file or a row."""
    cause = error.cause if isinstance(error, SeeklibError) else str(error)
    return re.sub(r"(?<!\w)'.*?'(?!\w)", "'…'", cause) if is_hidden() else cause


def downloads(
    table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, key: str = "", prominent: bool = False
) -> None:
    """Files are made only when a button is pressed."""

    def file(write: Callable[[pd.DataFrame], bytes]) -> bytes:
        return write(table() if callable(table) else table)

    with st.container(horizontal=True, gap="small", width="content"):
        for label, suffix, write in (("CSV", "csv", exports.to_csv), ("Excel", "xlsx", exports.to_excel)):
            st.download_button(
                f"{name.capitalize()} as {label}" if prominent else label,
                partial(file, write),
                f"{name.replace(' ', '-')}.{suffix}",
                key=f"{key or name} {suffix}",
                on_click="ignore",
                icon=":material/download:",
                type="secondary" if prominent else "tertiary",
            )


def table(rows: pd.DataFrame, name: str, reading: str = "") -> None:
    """A short table, whose text wraps."""
    if len(rows):
        st.html(table_html(rows))
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            aside(reading)
            downloads(rows, name)


def view(shown: View | Callable[[], View], name: str, on_click: Any = "ignore", pin: Pin | None = None) -> None:
    """`name` is unique on the page, and names the download. A function's SeeklibError is shown in its place."""
    with explaining():
        shown = shown() if callable(shown) else shown
        finding(shown.finding, pin)
        if shown.figure:
            _chart(shown.figure, shown.finding, name, on_click)
        if shown.table is not None:
            table(shown.table, name, shown.reading)
        elif shown.reading:
            aside(shown.reading)


def _chart(figure: go.Figure, title: str, name: str, on_click: Any) -> None:
    layout = figure.layout
    if not layout.title.text:  # a cached figure comes here again
        lines = [*textwrap.wrap(title, 125, max_lines=2), " "][:2]
        # Making room by itself costs Plotly a second drawing, so it does that only where there can be a legend.
        may_have_legend = layout.showlegend is not False
        # It lifts a title of two lines, which the padding makes up for.
        layout.title = {
            "text": "<br>".join(safe(lines)), "font": {"size": 13}, "x": 0.01, "y": 1, "yref": "container",
            "yanchor": "top", "pad": {"t": 38}, "automargin": may_have_legend,
        }  # fmt: skip
        if not may_have_legend:
            layout.margin.t = (layout.margin.t or 0) + _TITLE_HEIGHT
        layout.height = (layout.height or 300) + _TITLE_HEIGHT
    buttons = ["toImage", "zoomIn2d", "zoomOut2d", "resetScale2d"]
    modes: list[Any] = ["points"]
    if layout.dragmode == "lasso":
        buttons += ["lasso2d", "pan2d"]
        modes.append("lasso")
    tools = {
        "displaylogo": False,
        "modeBarButtons": [buttons],
        "toImageButtonOptions": {"scale": 2, "width": 900, "filename": "-".join(re.findall(r"\w+", title.lower())[:9])},
    }
    st.plotly_chart(figure, key=name, config=tools, on_select=on_click, selection_mode=modes, alt=title)


def clicked(name: str) -> Any:
    """The `customdata` of the point last clicked in a chart, if any."""
    points = st.session_state[name].selection.points
    return next((point["customdata"] for point in points if "customdata" in point), None)


def tabs(*labels: str, name: str = "") -> list[Any]:
    """Only the open tab's content needs computing: check `.open`. A visitor who comes back finds the same one open."""
    key = f"tabs {name or labels[0]}"
    address.include_tabs(key)
    left_open = st.session_state.setdefault("tabs left open", {})
    is_sent_here = st.session_state.pop("to the first tab", False)
    if not is_sent_here and key not in st.session_state and left_open.get(key) in labels:
        st.session_state[key] = left_open[key]
    drawn = list(st.tabs(labels, key=key, on_change="rerun"))
    left_open[key] = st.session_state[key]
    return drawn


def reset_tabs() -> None:
    """Before sending the visitor to something on a page's first tab."""
    st.session_state["to the first tab"] = True


def distinct(labels: Mapping[Any, str]) -> dict[Any, str]:
    """Streamlit tells a widget's options apart by their labels, and pseudonyms can make two labels the same."""
    texts = pd.Series(list(labels.values()), dtype="str")
    repeat = texts.groupby(texts).cumcount()
    return dict(zip(labels, texts.mask(repeat > 0, texts + " (" + (repeat + 1).astype("str") + ")"), strict=True))
