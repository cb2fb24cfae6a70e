"""Results as figures, tables and plain sentences. The pages and the report show the same ones."""

import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

# Okabe and Ito's colours, which stay apart for colour-blind readers, on light and on dark.
BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, GREY = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#D9C700", "#949CA6",
)  # fmt: skip
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW)
LOG = {"type": "log", "dtick": 1}
_LONGEST_UNWRAPPED = 20
Trace = dict[str, Any]
"""A Plotly trace: a scatter, unless it has a `type`."""


@dataclass(frozen=True)
class View:
    """A finding, the figure or table that shows it, and how to read that. All text is plain text."""

    finding: str
    figure: go.Figure | None = None
    table: pd.DataFrame | None = None
    reading: str = ""


def safe(texts: Iterable[object]) -> list[str]:
    """Plotly reads its labels as HTML."""
    return [html.escape(str(text), quote=False) for text in texts]


def chart(
    traces: list[Any], x: str = "", y: str = "", height: int = 300, checked: bool = True, **layout: Any
) -> go.Figure:
    """Plotly's checks take longer than the rest of a page. Without them, traces and layout can use no shorthand."""
    axes = {
        f"{name}axis": {"title": {"text": title}, "automargin": True} | layout.pop(f"{name}axis", {})
        for name, title in (("x", x), ("y", y))
    }
    legend = {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom", "traceorder": "normal"}
    margin = {"l": 10, "r": 10, "t": 24, "b": 10}
    # The page and the report each bring their own template.
    usual = {"height": height, "margin": margin, "legend": legend, "template": {"data": {"scatter": [{}]}}}
    return go.Figure(traces, usual | axes | layout, _validate=checked)


def rows_chart(traces: list[Any], labels: Iterable[object], x: str, **layout: Any) -> go.Figure:
    """A row for each label, first on top. Traces place themselves by position, so equal labels stay apart."""
    ticks = safe(label if len(label := str(text)) <= 44 else label[:43] + "…" for text in labels)
    axis = {
        "tickvals": list(range(len(ticks))),
        "ticktext": ticks,
        "range": [len(ticks) - 0.4, -0.6],
        "showgrid": False,
        "zeroline": False,
        "ticklabelstandoff": 6,
    }
    return chart(traces, x, height=layout.pop("height", 90 + 28 * len(ticks)), yaxis=axis, **layout)


def bars(values: pd.Series, x: str, colours: Any = BLUE, form: str = ".2f", **layout: Any) -> go.Figure:
    trace = go.Bar(
        x=values.to_numpy(), orientation="h", marker_color=colours, hovertemplate=f"%{{x:{form}}}<extra></extra>"
    )
    return rows_chart([trace], values.index, x, **layout)


def pushes(values: pd.Series, x: str) -> go.Figure:
    """What spoke for something, in orange, and against it, in blue."""
    values = values[values.abs() > 0.005].sort_values(ascending=False)
    return bars(values, x, np.where(values > 0, ORANGE, BLUE).tolist(), "+.2f")


def intervals(table: pd.DataFrame, value: str, x: str, colours: Any = BLUE, **layout: Any) -> go.Figure:
    """Dots with their ranges, from the columns `label`, `low` and `high`."""
    errors = {"array": table.high - table[value], "arrayminus": table[value] - table.low, "color": GREY, "width": 0}
    trace = go.Scatter(
        x=table[value], y=np.arange(len(table)), mode="markers", marker={"color": colours, "size": 11}, error_x=errors,
        hovertemplate="%{x:.3f}<extra></extra>",
    )  # fmt: skip
    return rows_chart([trace], table.label, x, **layout)


def link_html(url: object, before: str = "") -> str:
    """Empty unless it leads to the web."""
    link = f'{before}<a href="{html.escape(str(url))}" target="_blank" rel="noreferrer noopener">Open</a>'
    return link if str(url).startswith(("https://", "http://")) else ""


def anchor(text: str, address: str) -> str:
    """`text`, escaped, as a link if there is an address."""
    return f'<a href="{html.escape(address)}">{html.escape(text)}</a>' if address else html.escape(text)


def table_html(table: pd.DataFrame, addresses: Mapping[str, Sequence[str]] | None = None) -> str:
    """Escaped. `addresses` has one for each row of some columns, and a column called Link may lead to the web."""

    def cell(name: str, value: Any, address: str) -> str:
        text = _cell_text(value)
        markup = link_html(text) if name == "Link" else anchor(text, address)
        return f"<td{' class=brief' if len(text) <= _LONGEST_UNWRAPPED else ''}>{markup}</td>"

    columns = [
        map(partial(cell, name), column, chain((addresses or {}).get(name, []), repeat("")))
        for name, column in table.items()
    ]
    head = "".join(f"<th>{html.escape(str(name))}</th>" for name in table.columns)
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    return f'<div class="rows"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    if pd.api.types.is_integer(value):
        return f"{value:,}"
    return f"{value:,.2f}" if pd.api.types.is_float(value) else str(value)


TABLE_STYLE = """
.rows { overflow-x: auto }
.rows table { border-collapse: collapse; width: 100%; font-size: .9em; line-height: 1.35 }
.rows th, .rows td { text-align: left; vertical-align: top; padding: .4em .8em .4em 0; border-bottom: 1px solid #8884 }
.rows th { font-weight: 600; opacity: .75; vertical-align: bottom }
.rows td { overflow-wrap: break-word; max-width: 46em }
.rows td.brief { white-space: nowrap }
mark { color: inherit; border-radius: 3px; padding: 0 2px }
"""
