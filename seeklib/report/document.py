"""Findings as one offline HTML file, which is also their slides."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from string import Template

import pandas as pd
import plotly.graph_objects as go
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from seeklib.report.pins import Pin
from seeklib.views import TABLE_STYLE, View, table_html

FEWEST_LEADING = 3
MOST_LEADING = 5
LONGEST_TABLE = 15
OUTDATED = "The figures have changed since this headline was written."
_GRID = {"gridcolor": "#e6e9ed"}
_TEMPLATE = {
    "layout": {"font": {"family": "system-ui, sans-serif", "color": "#1d2733"}, "xaxis": _GRID, "yaxis": _GRID}
}


@dataclass(frozen=True, eq=False)
class Finding:
    """A `pin` in the words that may be shown, its `view`, and the HTML of its `evidence`."""

    pin: Pin
    view: View
    evidence: str = ""
    is_outdated: bool = False
    is_missing: bool = False

    @property
    def headline(self) -> str:
        return self.pin.headline or self.view.finding


def leading(findings: Sequence[Finding]) -> list[Finding]:
    """Those for the first screen: the first of each section, and then others if those are too few."""
    stated = [finding for finding in findings if finding.headline and not finding.is_missing]
    firsts = [next(run) for _, run in groupby(stated, lambda finding: finding.pin.section)][:MOST_LEADING]
    others = [finding for finding in stated if finding not in firsts]
    wanted = MOST_LEADING if len(firsts) < FEWEST_LEADING else len(firsts)
    return sorted([*firsts, *others][:wanted], key=stated.index)


def _tagged(tag: str, kind: str, text: str) -> str:
    return f'<{tag} class="{kind}">{html.escape(text)}</{tag}>' if text else ""


def _chart(figure: go.Figure) -> str:
    plain = figure.to_dict()  # a copy of the figure would be validated all over again
    plain["layout"]["template"] = _TEMPLATE
    plain["layout"].pop("width", None)
    for trace in plain["data"]:
        if "customdata" not in str(trace.get("hovertemplate")):  # only pages follow clicks, and it can number people
            trace.pop("customdata", None)
    height = int(figure.layout.height or 400)
    # Plotly's JSON has every "<" escaped, so no text can close the element.
    data = f'<script type="application/json">{to_json_plotly(plain)}</script>'
    return f'<div class="chart" style="--height:{height}px"></div>{data}'


def _table(table: pd.DataFrame) -> str:
    if len(table) <= LONGEST_TABLE:
        return table_html(table)
    rest = f"<details><summary>The other rows</summary>{table_html(table.iloc[10:])}</details>"
    return table_html(table.head(10)) + _tagged("p", "aside", f"The first 10 of {len(table):,} rows.") + rest


def _article(finding: Finding, number: int) -> str:
    view = finding.view
    parts = [
        _tagged("p", "kicker", finding.pin.section),
        _tagged("h3", "headline", finding.headline),
        _tagged("p", "outdated", f"{OUTDATED} Now: {view.finding}" if finding.is_outdated else ""),
        _tagged("p", "outdated", view.finding if finding.is_missing and finding.pin.headline else ""),
        _tagged("p", "note", finding.pin.note),
        _chart(view.figure) if view.figure else "",
        "" if view.table is None else _table(view.table),
        _tagged("p", "aside", view.reading),
        finding.evidence,
    ]
    return f'<article class="slide" id="finding{number}">{"".join(parts)}</article>'


def render(title: str, remarks: str, findings: Sequence[Finding], provenance: str) -> str:
    """The whole file. `title`, `remarks` and `provenance` are plain text."""
    body = "".join(
        (f"<h2>{html.escape(section)}</h2>" if section else "")
        + "".join(_article(finding, findings.index(finding)) for finding in run)
        for section, run in groupby(findings, lambda finding: finding.pin.section)
    )
    summary = "".join(
        f'<li><a href="#finding{findings.index(finding)}">{html.escape(finding.headline)}</a>'
        f"{_tagged('p', 'outdated', OUTDATED if finding.is_outdated else '')}</li>"
        for finding in leading(findings)
    )
    folder = files(__package__)
    return Template(folder.joinpath("page.html").read_text("utf-8")).substitute(
        title=html.escape(title),
        style=TABLE_STYLE + folder.joinpath("page.css").read_text("utf-8"),
        script=folder.joinpath("page.js").read_text("utf-8"),
        plotly=get_plotlyjs() if any(finding.view.figure for finding in findings) else "",
        remarks=html.escape(remarks),
        summary=summary,
        body=body,
        provenance=html.escape(provenance),
    )
