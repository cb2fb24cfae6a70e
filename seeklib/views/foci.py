"""An asker's circle, coloured by focus."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.optimize import linear_sum_assignment

from seeklib.base.phrases import counted, listed
from seeklib.history.history import Question
from seeklib.numerics.arrays import Array
from seeklib.routing.foci.egos import Ego
from seeklib.routing.foci.model import Foci
from seeklib.views import COLOURS, GREY, View, bars, network, safe
from seeklib.views.display import Display

_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x", "hexagon", "pentagon")
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
LIT = 0.4
"""A focus lights up when it has this much of the weight of the question's strongest."""


def _main_foci(people: Array) -> Array:
    """-1 for someone in no focus."""
    return np.where(
        people.max(axis=1) > 1e-6, (people / np.maximum(np.linalg.norm(people, axis=0), 1e-9) ** 0.5).argmax(axis=1), -1
    )


def layout(people: Array, has_asker: bool) -> Array:
    """A sunflower of people for each main focus, strongest members inmost, on a ring around the asker."""
    main, places = _main_foci(people), np.zeros((len(people), 2))
    placed = np.arange(int(has_asker), len(people))
    groups = [placed[main[placed] == focus] for focus in np.unique(main[placed])]
    radii = np.array([len(group) ** 0.5 + 1.2 for group in groups])
    ring = max(1.15 * radii.sum() / np.pi, 1.6 * radii.max(initial=0))
    for group, angle in zip(groups, 2 * np.pi * (np.cumsum(radii) - radii / 2) / radii.sum(), strict=True):
        steps = np.argsort(np.argsort(-people[group].max(axis=1), kind="stable"))
        spots = ring * np.exp(1j * angle) + (steps + 0.3) ** 0.5 * np.exp(1j * steps * _GOLDEN_ANGLE)
        places[group] = np.column_stack([spots.real, spots.imag])
    return places


class Circle:
    """`ranker` has the sliders' settings. Places and colours come from `steady`, so they hold still."""

    def __init__(self, ranker: Foci, steady: Foci, question: Question, display: Display) -> None:
        self.ego: Ego = ranker.egos.of(question)
        self.display, self.people = display, ranker.factors(self.ego).people
        base = steady.factors(self.ego).people
        self.places, self.main = layout(base, bool(self.ego.contacts)), _main_foci(self.people)
        self.names = [display.words(name) for name in ranker.names(self.ego)]
        self.domain = ranker.domain(question, self.ego)
        self.lit = (self.domain >= LIT) & np.isin(np.arange(len(self.domain)), self.main)
        own, theirs = linear_sum_assignment(self.people.T @ base, maximize=True)
        self.styles = np.full(len(self.names), -1)
        self.styles[own] = theirs
        self.styles[self.styles < 0] = base.shape[1] + np.arange((self.styles < 0).sum())
        self.colours = [COLOURS[style % len(COLOURS)] for style in self.styles]

    def link_to_question(self, person: int) -> str:
        """The person's focus that counts most for the question, which need not be their main one."""
        shares = self.people[self.ego.members == person][0] * self.domain**2
        return self.names[shares.argmax()] if shares.any() else ""

    def view(self, best: Array, chosen: int | None = None) -> View:
        """`best` are the suggested people, who get a numbered ring."""
        members, names = self.ego.members, np.array(safe(self.display.of(self.ego.members)), object)
        size, others = (
            float(np.clip(170 / len(members) ** 0.5, 7, 16)),
            np.arange(len(members)) >= bool(self.ego.contacts),
        )
        traces, labels = [], []
        for focus in np.unique(self.main[others]):
            rows = np.flatnonzero((self.main == focus) & others)
            lit, colour = focus >= 0 and self.lit[focus], self.colours[focus] if focus >= 0 else GREY
            name = safe([self.names[focus] if focus >= 0 else "no focus"])[0]
            symbol = _SYMBOLS[self.styles[focus] // len(COLOURS) % len(_SYMBOLS)] if focus >= 0 else "circle-open"
            marker = {"color": colour, "size": size, "symbol": symbol, "opacity": 1 if lit else 0.4}
            traces.append(self._dots(rows, marker, names[rows] + "<br>" + name))
            x, y = np.median(self.places[rows], axis=0)
            near = self.places[rows][np.linalg.norm(self.places[rows] - (x, y), axis=1) <= len(rows) ** 0.5 + 1]
            edge = (near[:, 1].max() if y >= 0 else near[:, 1].min()) if len(near) else y
            text = name.replace(", ", "<br>", 1) if len(name) > 18 else name
            style = (
                {"bgcolor": colour, "font": {"color": "#000" if colour != COLOURS[0] else "#fff", "size": 13}}
                if lit
                else {"opacity": 0.75}
            )
            anchor = {"yanchor": "bottom" if y >= 0 else "top", "yshift": size * (0.8 if y >= 0 else -0.8)}
            labels.append(
                {"x": x, "y": edge, "text": f"<b>{text}</b>" if lit else text, "showarrow": False, **anchor, **style}
            )
        ranks = pd.Index(members).get_indexer(best)
        ringed, numbers = ranks[ranks >= 0], np.flatnonzero(ranks >= 0) + 1
        badge = {
            "size": max(size + 4, 17),
            "color": "#fff",
            "line": {"width": 3, "color": [self.colours[focus] for focus in self.main[ringed]]},
        }
        traces.append(
            self._dots(
                ringed, badge, names[ringed], mode="markers+text", text=numbers, textfont={"color": "#000", "size": 11}
            )
        )
        if self.ego.contacts:
            traces.append(self._dots(np.array([0]), {"symbol": "star", "size": 24, "color": GREY}, names[:1]))
            labels.append({"x": 0, "y": 0, "yshift": -24, "text": f"{names[0]} (asker)", "showarrow": False})
        if len(picked := np.flatnonzero(members == chosen)):
            traces.append(
                self._dots(
                    picked,
                    {"symbol": "circle-open", "size": size + 18, "color": GREY, "line": {"width": 3}},
                    names[picked],
                )
            )
        reach = 1.22 * np.abs(self.places).max(initial=1)
        figure = network(
            self.places,
            self.ego.among_contacts,
            traces,
            height=600,
            annotations=labels,
            showlegend=False,
            clickmode="event+select",
            dragmode=False,
        )
        figure.update_layout(xaxis_range=[-reach, reach], yaxis_range=[-reach, reach])
        reading = (
            "Each dot is a person, coloured by their main focus. Numbers mark the suggested "
            "contacts. Click a dot for their foci and posts."
        )
        return View(self._finding(), figure, reading=reading)

    def _dots(
        self, rows: Array, marker: dict[str, object], hover: Array, mode: str = "markers", **more: object
    ) -> go.Scatter:
        steady = {"marker": {"opacity": marker.get("opacity", 1)}}
        return go.Scatter(
            x=self.places[rows, 0], y=self.places[rows, 1], mode=mode, marker=marker, hovertext=hover, hoverinfo="text",
            customdata=self.ego.members[rows].tolist(), unselected=steady | {"textfont": {"color": "#000"}}, **more,
        )  # fmt: skip

    def _finding(self) -> str:
        count = counted(len(self.ego.members) - bool(self.ego.contacts), "person", "people")
        circle = f"This circle of {count} has {counted(len(set(self.main) - {-1}), 'focus', 'foci')}."
        if (self.domain == 1).all():
            return f"{circle} The question's words point to none in particular, so all count alike."
        lit = [f"“{self.names[focus]}”" for focus in np.argsort(-self.domain) if self.lit[focus]]
        return f"{circle} The question belongs to {listed(lit[:3])}." if lit else circle

    def nodes(self, scores: Array) -> pd.DataFrame:
        """For Gephi."""
        main = [self.names[focus] if focus >= 0 else "" for focus in self.main]
        shares = {
            f"focus {number}: {name}": column
            for number, (name, column) in enumerate(zip(self.names, self.people.T, strict=True), 1)
        }
        return pd.DataFrame({"label": self.display.of(self.ego.members), "score": scores, "main_focus": main, **shares})

    def memberships(self, person: int) -> View:
        row, name = self.people[self.ego.members == person][0], self.display.of([person])[0]
        if row.sum() < 1e-6:
            return View(f"{name} belongs to no focus: too few words and ties are known.")
        order = [focus for focus in np.argsort(-row)[:5] if row[focus] > 0.01 * row.sum()]
        shares = pd.Series(row[order] / row.sum(), [self.names[focus] for focus in order])
        figure = bars(
            shares,
            "Share of the person's foci",
            [self.colours[focus] for focus in order],
            ".0%",
            xaxis={"tickformat": ".0%"},
        )
        return View(f"{name} belongs mostly to “{shares.index[0]}”.", figure)
