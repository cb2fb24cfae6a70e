"""The picture of Ranganath (2017, chapter 5): for each strategy, every account as a dot in its group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.numerics.arrays import Array
from seeklib.text.lexicons import CATEGORIES
from seeklib.views import GREY, chart, safe
from seeklib.views.display import Display

UNITS = dict.fromkeys(CATEGORIES, "in every 100 words") | {
    "entropy": "entropy over 20 topics",
    "targeting": "log scale",
    "hub": "log scale",
    "authority": "log scale",
}
_COLUMNS = 4


@dataclass(frozen=True)
class Side:
    """A group: these `rows` of `accounts`, which may be of a second campaign that `is_beside` the first."""

    name: str
    colour: str
    accounts: Accounts
    rows: Array
    is_beside: bool = False


def panels(names: Sequence[str]) -> go.Figure:
    """An empty panel for each strategy, in the order of `cell`."""
    if not names:
        raise SeeklibError("No strategy could be measured for these accounts: they need words, mentions or reposts.")
    rows = cell(len(names) - 1)["row"]
    titles = [f"{LABELS[name]}<br><sub>{UNITS[name]}</sub>" for name in names]
    figure = chart([], height=70 + 240 * rows)
    room = [[{"t": 0.22 / rows} for _ in range(_COLUMNS)] for _ in range(rows)]
    make_subplots(rows, _COLUMNS, specs=room, subplot_titles=titles, vertical_spacing=0.06, figure=figure)
    figure.update_annotations(font_size=13)
    return figure.update_layout(legend={"y": -0.08, "yanchor": "top", "itemsizing": "constant"})


def cell(place: int) -> dict[str, int]:
    """Where a trace of the strategy in this place goes."""
    return {"row": place // _COLUMNS + 1, "col": place % _COLUMNS + 1}


def dot_of(mark: str) -> tuple[int, bool, str]:
    """From a dot's `customdata`: its number in `history.people`, its side's `is_beside`, and its strategy."""
    person, is_beside, name = mark.split()
    return int(person), is_beside == "True", name


def dots(display: Display, sides: Sequence[Side]) -> go.Figure:
    """A bar marks each group's mean. A dot's `customdata` is what `dot_of` reads."""
    measured = [name for name in LABELS if any(side.accounts.strategies[name].iloc[side.rows].any() for side in sides)]
    figure = panels(measured)
    for lane, side in enumerate(sides):
        people = side.accounts.people[side.rows]
        x = lane + np.random.default_rng(0).uniform(-0.3, 0.3, len(people)).round(3)
        marker = {"color": side.colour, "size": 4 if len(people) > 60 else 7, "opacity": 0.6}
        shared = {"x": x, "mode": "markers", "marker": marker, "name": safe([side.name])[0], "legendgroup": str(lane)}
        shared |= {"hovertext": safe(display.of(people))}
        shared |= {"hovertemplate": "%{hovertext}: %{y:.2f}<extra></extra>", "unselected_marker_opacity": 0.6}
        for place, name in enumerate(measured):
            values = side.accounts.strategies[name].iloc[side.rows]
            marks = [f"{person} {side.is_beside} {name}" for person in people]
            figure.add_scatter(y=values, customdata=marks, showlegend=place == 0, **shared, **cell(place))
            mean = {"x": [lane - 0.42, lane + 0.42], "y": [values.mean()] * 2, "line": {"color": GREY, "width": 3}}
            figure.add_scatter(mode="lines", hoverinfo="skip", showlegend=False, **mean, **cell(place))
    return figure.update_xaxes(visible=False).update_layout(hovermode="closest")
