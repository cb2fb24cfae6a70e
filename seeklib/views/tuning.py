"""The settings that a sweep tried, with the best and the adopted one marked."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.phrases import listed
from seeklib.evaluation import Sweep
from seeklib.evaluation.metrics import METRICS
from seeklib.evaluation.statistics import FEWEST_CASES
from seeklib.routing.reasons import SIGNAL_LABELS
from seeklib.views import BLUE, ORANGE, View, chart, intervals
from seeklib.views.evaluation import pick, too_few, verdict

SETTING_LABELS = {"alpha": "α", "beta": "β", "k": "K", "lambda_w": "λ_W", "without": "Without"}
AFFECTS = {
    "routing": "Inbox, Route, Foci, Experts, the report, and the commands that suggest people",
    "timely": "Route and the commands, where the method Timely responders is chosen",
    "foci": "the groups on the Foci page, and Route and the commands where the method Social foci is chosen",
    "experts": "the topics on Experts and in the report, and the commands where the method experts is chosen",
    "rhetorical": "Rhetorical and its command, where the method RhetId is chosen",
}
"""By task: what its settings reach."""


def described(settings: dict[str, Any]) -> str:
    """Settings as a person would name them."""

    def one(name: str, value: Any) -> str:
        if name != "without":
            return f"{SETTING_LABELS.get(name, name)} = {value:g}"
        return f"Without {listed([f'“{SIGNAL_LABELS[signal]}”' for signal in value])}" if value else "All signals"

    return ", ".join(one(name, value) for name, value in settings.items())


def settings_tried(sweep: Sweep, adopted: dict[str, Any]) -> View:
    """Each cell or dot carries its place in `sweep.cells` as `customdata`."""
    metric = sweep.validation.metric.iloc[0]
    about = METRICS[metric]
    rows = sweep.validation[sweep.validation.metric == metric]
    is_too_few = rows.cases.iloc[0] < FEWEST_CASES
    best = None if is_too_few else sweep.best
    marks = [
        " · ".join(
            mark for mark, holds in (("★ best", cell == best), ("✓ adopted", cell.items() <= adopted.items())) if holds
        )
        for cell in sweep.cells
    ]
    if len(sweep.best) == 2:
        figure = _grid(rows, list(sweep.best), marks)
    else:
        labels = [f"{mark} {described(cell)}".strip() for mark, cell in zip(marks, sweep.cells, strict=True)]
        colours = [ORANGE if cell == best else BLUE for cell in sweep.cells]
        figure = intervals(rows.assign(label=labels), "value", about.label, colours)
    figure.data[-1].customdata = list(range(len(sweep.cells)))
    test = pick(sweep.test, metric)
    finding = f"{described(sweep.best)} did best on the validation period. "
    finding += f"On later cases it scored {test.value['chosen']:.3f}"
    if test.gain["default"]:
        finding += f", against {test.value['default']:.3f} for the default{verdict(test.loc['default'])}."
    else:
        finding += ", as the default does."
    if is_too_few:
        finding = too_few(rows.cases.iloc[0])
    reading = f"{about.label}, on the validation period: {about.meaning}"
    return View(finding, figure.update_layout(dragmode=False), reading=reading)


def _grid(rows: pd.DataFrame, names: list[str], marks: list[str]) -> go.Figure:
    """Made of bars, since a heat map reports no clicks."""
    places, values = zip(*(pd.factorize(rows[name]) for name in names), strict=True)
    steady = {"marker": {"opacity": 1}, "textfont": {"color": "#000"}}
    cells = go.Bar(
        x=places[0],
        base=places[1] - 0.48,
        y=np.full(len(rows), 0.96),
        width=0.98,
        text=[
            f"{value:.3f}<br><b>{mark}</b>" if mark else f"{value:.3f}"
            for value, mark in zip(rows.value, marks, strict=True)
        ],
        textposition="inside",
        insidetextanchor="middle",
        textfont_color="#000",
        hoverinfo="none",
        marker={
            "color": rows.value,
            "colorscale": [[0, "#E3EEF7"], [1, "#4BA3DB"]],
            "line": {"color": ORANGE, "width": [3 if mark else 0 for mark in marks]},
        },
        selected=steady,  # Plotly fails on a click if only the unselected text has a style
        unselected=steady,
    )
    across, up = (
        {
            "tickvals": list(range(len(own))),
            "ticktext": [f"{value:g}" for value in own],
            "showgrid": False,
            "zeroline": False,
        }
        for own in values
    )
    titles = [SETTING_LABELS[name] for name in names]
    return chart([cells], titles[0], titles[1], 90 + 56 * len(values[1]), xaxis=across, yaxis=up, barmode="overlay")
