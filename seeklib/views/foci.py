"""An asker's circle, coloured by focus."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.optimize import linear_sum_assignment

from seeklib.base.phrases import counted, listed, percent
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


def _strengths(people: Array) -> Array:
    """U with its large foci scaled down, so that they do not claim everyone."""
    return people / np.maximum(np.linalg.norm(people, axis=0), 1e-9) ** 0.5


def _main_foci(people: Array) -> Array:
    """-1 for someone in no focus."""
    return np.where(people.max(axis=1) > 1e-6, _strengths(people).argmax(axis=1), -1)


def layout(people: Array, is_asker: Array) -> Array:
    """A sunflower of people for each main focus, strongest members inmost, on a ring around the asker."""
    main = _main_foci(people)
    places = np.zeros((len(people), 2))
    placed = np.flatnonzero(~is_asker)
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
        self.display = display
        self.people = ranker.factors(self.ego).people
        base = steady.factors(self.ego).people
        self.places = layout(base, self.ego.is_asker)
        self.main = _main_foci(self.people)
        self.names = [display.words(name) for name in ranker.names(self.ego)]
        self.domain = ranker.domain(question, self.ego)
        self.drawn = np.unique(self.main[~self.ego.is_asker])
        """The main foci of the people around the asker."""
        self.lit = (self.domain >= LIT) & np.isin(np.arange(len(self.domain)), self.drawn)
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
        members = self.ego.members
        names = np.array(safe(self.display.of(members)), object)
        size = float(np.clip(170 / len(members) ** 0.5, 7, 16))
        traces = []
        labels = []
        for focus in self.drawn:
            rows = np.flatnonzero((self.main == focus) & ~self.ego.is_asker)
            name = safe([self.names[focus] if focus >= 0 else "no focus"])[0]
            traces.append(self._dots(rows, self._marker(focus, size), names[rows] + "<br>" + name))
            labels.append(self._label(focus, name, rows, size))
        places = pd.Index(members).get_indexer(best)
        ringed = places[places >= 0]
        ring = {"width": 3, "color": [self.colours[focus] if focus >= 0 else GREY for focus in self.main[ringed]]}
        badge = {"size": max(size + 4, 17), "color": "#fff", "line": ring}
        ranks = np.flatnonzero(places >= 0) + 1
        font = {"color": "#000", "size": 11}
        traces.append(self._dots(ringed, badge, names[ringed], mode="markers+text", text=ranks, textfont=font))
        if self.ego.contacts:
            traces.append(self._dots(np.array([0]), {"symbol": "star", "size": 24, "color": GREY}, names[:1]))
            labels.append({"x": 0, "y": 0, "yshift": -24, "text": f"{names[0]} (asker)", "showarrow": False})
        if len(picked := np.flatnonzero(members == chosen)):
            halo = {"symbol": "circle-open", "size": size + 18, "color": GREY, "line": {"width": 3}}
            traces.append(self._dots(picked, halo, names[picked]))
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

    def _marker(self, focus: int, size: float) -> dict[str, object]:
        if focus < 0:
            return {"color": GREY, "size": size, "symbol": "circle-open", "opacity": 0.4}
        symbol = _SYMBOLS[self.styles[focus] // len(COLOURS) % len(_SYMBOLS)]
        return {"color": self.colours[focus], "size": size, "symbol": symbol, "opacity": 1 if self.lit[focus] else 0.4}

    def _label(self, focus: int, name: str, rows: Array, size: float) -> dict[str, object]:
        """The name of a focus, on the outer edge of where most of its people are."""
        places = self.places[rows]
        x, y = np.median(places, axis=0)
        heights = places[np.linalg.norm(places - (x, y), axis=1) <= len(rows) ** 0.5 + 1, 1]
        text = name.replace(", ", "<br>", 1) if len(name) > 18 else name
        label = {"x": x, "text": text, "showarrow": False, "opacity": 0.75}
        if y >= 0:
            label |= {"y": heights.max(initial=y), "yanchor": "bottom", "yshift": 0.8 * size}
        else:
            label |= {"y": heights.min(initial=y), "yanchor": "top", "yshift": -0.8 * size}
        if focus >= 0 and self.lit[focus]:
            font = {"color": "#fff" if self.colours[focus] == COLOURS[0] else "#000", "size": 13}
            label |= {"text": f"<b>{text}</b>", "bgcolor": self.colours[focus], "font": font, "opacity": 1}
        return label

    def _dots(
        self, rows: Array, marker: dict[str, object], hover: Array, mode: str = "markers", **more: object
    ) -> go.Scatter:
        steady = {"marker": {"opacity": marker.get("opacity", 1)}}
        return go.Scatter(
            x=self.places[rows, 0], y=self.places[rows, 1], mode=mode, marker=marker, hovertext=hover, hoverinfo="text",
            customdata=self.ego.members[rows].tolist(), unselected=steady | {"textfont": {"color": "#000"}}, **more,
        )  # fmt: skip

    def _finding(self) -> str:
        count = counted((~self.ego.is_asker).sum(), "person", "people")
        circle = f"This circle of {count} has {counted((self.drawn >= 0).sum(), 'focus', 'foci')}."
        if (self.domain == 1).all():
            return f"{circle} The question's words point to none in particular, so all count alike."
        lit = [f"“{self.names[focus]}”" for focus in np.argsort(-self.domain) if self.lit[focus]]
        return f"{circle} The question's words weigh most in {listed(lit[:3])}." if lit else circle

    def nodes(self, scores: Array) -> pd.DataFrame:
        """For Gephi."""
        main = [self.names[focus] if focus >= 0 else "" for focus in self.main]
        shares = {
            f"focus {number}: {name}": column
            for number, (name, column) in enumerate(zip(self.names, self.people.T, strict=True), 1)
        }
        return pd.DataFrame({"label": self.display.of(self.ego.members), "score": scores, "main_focus": main, **shares})

    def memberships(self, person: int) -> View:
        """A bar for each of the person's largest foci."""
        place = np.flatnonzero(self.ego.members == person)[0]
        row = _strengths(self.people)[place]
        name = self.display.of([person])[0]
        if self.main[place] < 0:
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
        return View(f"{name}'s main focus is “{shares.index[0]}”, with a share of {percent(shares.iloc[0])}.", figure)
