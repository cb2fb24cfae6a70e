"""The one picture of a network: named dots in coloured groups, over their ties."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from seeklib.numerics.arrays import Array, Matrix
from seeklib.views import BLUE, COLOURS, GREY, Trace, View, chart, safe

_PALETTE = (*COLOURS, "#9467BD", "#A9744F", "#8DB600", "#E7298A", "#2EC4C4")
_MOST_GROUP_NAMES = 14
_SYMBOLS = {"circle": "●", "diamond": "◆", "square": "■", "triangle-up": "▲", "triangle-down": "▼"}
_LETTER = 6.6
_LINE = 17
"""The width of a letter and the height of a label, in pixels."""
_LONGEST_LABEL = 30


def spring_places(ties: Matrix) -> pd.DataFrame:
    """An `x` and a `y` for each row of `ties`, with those that are tied close together."""
    import networkx as nx

    graph = nx.from_scipy_sparse_array((ties + ties.T).sign())
    places = nx.spring_layout(graph, seed=0, k=2 / max(len(graph), 1) ** 0.5, method="energy")
    if 2 < len(graph) <= 100 and nx.is_connected(graph):  # this spreads a small one's core, and leaves room for names
        places = nx.kamada_kawai_layout(graph, pos=places)
    table = pd.DataFrame(list(places.values()), columns=["x", "y"])
    if len(graph) <= 100:
        return table
    # Stragglers would squeeze the rest into the middle, so the dots are spread evenly over a disc.
    table -= table.median()
    radii = np.hypot(table.x, table.y).clip(lower=1e-9)
    return table.mul(radii.rank(pct=True) ** 0.5 / radii, axis=0)


@dataclass
class Network:
    """`nodes` has `x`, `y` and `name`. A click gives a node's index: use numbers, as ids would undo pseudonyms.

    Its optional columns are `group` (a key of `groups`), `weight` (the heaviest are larger, and named first), `note`
    (shown on hovering), `highlighted` (ringed and named before all others) and `badge` (a rank, in a highlighted dot).
    `ties` has weights, in the order of `nodes`. `groups` has names, in the order of their colours. If some are `lit`,
    they all differ in colour and the rest fade. Groups that `lie_apart` are named at their edge, and scattered
    ones are better named in a `legend`. Labels do not overlap at `width` pixels or more. All text is plain.

    >>> nodes = pd.DataFrame({"x": [0, 1], "y": [0, 1], "name": ["Ann", "Bo"]}, index=[7, 9])
    >>> Network(nodes, Matrix([[0, 3], [0, 0]])).view("Ann knows Bo.").figure.data[-1].customdata
    (7, 9)
    """

    nodes: pd.DataFrame
    ties: Matrix | None = None
    groups: Mapping[Any, str] = field(default_factory=dict)
    lit: Collection[Hashable] = ()
    lie_apart: bool = False
    most_names: int = 12
    most_ties: int = 900
    legend: bool = False
    width: int = 560
    height: int = 520

    def __post_init__(self) -> None:
        defaults = {"group": None, "weight": 1.0, "note": "", "highlighted": False, "badge": ""}
        nodes = self.nodes.assign(**{name: value for name, value in defaults.items() if name not in self.nodes})
        usual = np.clip(150 / max(len(nodes), 1) ** 0.5, 5, 15)
        self.nodes = nodes.assign(size=usual * (0.7 + 0.7 * np.sqrt(nodes.weight / max(nodes.weight.max(), 1e-9))))
        self._nodes = list(self.nodes.fillna({"badge": ""}).itertuples())
        self.colours = {group: _PALETTE[place % len(_PALETTE)] for place, group in enumerate(self.groups)}
        self._symbols = {group: list(_SYMBOLS)[place % len(_SYMBOLS)] for place, group in enumerate(self.groups)}
        taken: set[str] = set()
        for group in (group for group in self.groups if group in self.lit):
            spare = chain([self.colours[group]], _PALETTE, (f"hsl({137 * turn % 360},60%,55%)" for turn in count()))
            self.colours[group] = next(colour for colour in spare if colour not in taken)
            taken.add(self.colours[group])

    def view(self, finding: str, reading: str = "", beneath: Sequence[Trace] = (), **layout: Any) -> View:
        """The picture, over the traces `beneath`. Its `reading` ends by saying so if ties were left out."""
        lines, left_out = self._lines()
        if self.legend:
            dots = [self._dots([node for node in self._nodes if node.group not in self.groups])]
            dots += [self._dots(self._members(group), name) for group, name in self.groups.items()]
        else:
            dots = [self._dots(self._nodes)]  # a browser pays for each trace
        traces = [*beneath, *lines, *dots, self._rings()]
        axes = {f"{axis}axis": {"visible": False, "automargin": False, "range": self._range(axis)} for axis in "xy"}
        layout = axes | {"showlegend": self.legend, "dragmode": "pan", "annotations": self._labels()} | layout
        if self.legend:
            layout["legend"] = {"orientation": "v", "x": 1, "y": 0.5, "itemsizing": "constant", "traceorder": "normal"}
        figure = chart([trace for trace in traces if len(trace["x"])], "", "", self.height, checked=False, **layout)
        return View(finding, figure, reading=f"{reading} {left_out}".strip())

    def _range(self, axis: str) -> tuple[float, float]:
        values = self.nodes[axis]
        margin = 0.1 * (values.max() - values.min()) or 1
        return values.min() - margin, values.max() + margin

    def _lines(self) -> tuple[list[Trace], str]:
        """The strongest ties, and of equal ones the shortest, since long ones would bury the picture."""
        if self.ties is None:
            return [], ""
        pairs = sparse.triu(self.ties.maximum(self.ties.T), 1, "coo")
        pairs.eliminate_zeros()
        places = self.nodes[["x", "y"]].to_numpy(float)
        ends = np.stack([places[pairs.row], places[pairs.col], np.full((pairs.nnz, 2), np.nan)], axis=1)
        drawn = np.lexsort([np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1), -pairs.data])[: self.most_ties]
        grades = np.ones(len(drawn))
        if len(np.unique(pairs.data)) > 1:
            grades = np.ceil(3 * np.sqrt(pairs.data[drawn] / pairs.data.max()))
        opacity = np.clip(5 / max(len(drawn), 1) ** 0.5, 0.3, 0.45)
        lines = []
        for grade in np.unique(grades):
            x, y = ends[drawn[grades == grade]].reshape(-1, 2).T
            line = {"color": f"rgba(140,148,160,{opacity:.2f})", "width": 0.8 * grade**1.3}
            lines.append({"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False})
        if len(drawn) == pairs.nnz:
            return lines, ""
        kind = "strongest" if pairs.data.min() < pairs.data.max() else "shortest"
        left_out = f"Of the {pairs.nnz:,} ties among them, the {len(drawn):,} {kind} are drawn"
        if kind == "strongest" and np.count_nonzero(pairs.data >= pairs.data[drawn].min()) > len(drawn):
            left_out += ", and of equal ones the shortest"
        return lines, f"{left_out}."

    def _members(self, group: Hashable) -> list[Any]:
        return [node for node in self._nodes if node.group == group]

    def _colours(self, nodes: list[Any]) -> list[str]:
        return [self.colours.get(node.group, GREY if self.groups else BLUE) for node in nodes]

    def _dots(self, nodes: list[Any], name: str | None = None) -> Trace:
        marker = {
            "color": self._colours(nodes),
            "symbol": [self._symbols.get(node.group, "circle") for node in nodes],
            "size": np.array([node.size for node in nodes]),
            "opacity": np.array([0.3 if len(self.lit) and node.group not in self.lit else 0.9 for node in nodes]),
            "line": {"width": 0},
        }
        label = safe([_shortened(name or "")])[0]
        return self._points(nodes, marker) | {"mode": "markers", "name": label, "showlegend": name is not None}

    def _rings(self) -> Trace:
        nodes = [node for node in self._nodes if node.highlighted]
        marker = {"color": "#fff", "size": 18, "line": {"width": 3, "color": self._colours(nodes)}, "opacity": 1}
        badges = {"text": safe(node.badge for node in nodes), "textfont": {"color": "#000", "size": 11}}
        return self._points(nodes, marker) | badges | {"mode": "markers+text", "showlegend": False}

    def _points(self, nodes: list[Any], marker: dict[str, Any]) -> Trace:
        x, y = _places(nodes).T
        lines = ((node.name, self.groups.get(node.group), node.note) for node in nodes)
        return {
            "x": x,
            "y": y,
            "marker": marker,
            "customdata": [node.Index for node in nodes],
            "hovertext": ["<br>".join(safe(filter(None, own))) for own in lines],
            "hoverinfo": "text",
            # A style for the selected dots alone keeps Plotly from dimming the others.
            "selected": {"marker": {"opacity": 1}},
            "unselected": {"textfont": {"color": "#000"}},
        }

    def _labels(self) -> list[dict[str, Any]]:
        """In order of importance, each takes the clearest free side of its place, or is left to the hover."""
        nodes = sorted(self._nodes, key=lambda node: -node.weight)
        size = self.width - (270 if self.legend else 20), self.height - 34
        board = _Board(self._range("x"), self._range("y"), size, _places(nodes))
        ringed = [node for node in nodes if node.highlighted]
        for node in ringed:
            board.keep_free(node.x, node.y)
        for node in ringed:
            board.write(node.name, node.x, node.y, 12, "<b>{}</b>")
        sizes = Counter(node.group for node in nodes)
        with_rings = {node.group for node in ringed}
        ranks = {group: (group in self.lit, group in with_rings, sizes[group]) for group in self.groups}
        for group in sorted(ranks, key=ranks.__getitem__, reverse=True)[:_MOST_GROUP_NAMES]:
            if sizes[group] and not self.legend:
                colour = self.colours[group]
                form = f'<span style="color:{colour}">{_SYMBOLS[self._symbols[group]]}</span> '
                form += "<b>{}</b>" if group in self.lit or not len(self.lit) else "{}"
                style = {"bordercolor": colour, "bgcolor": "rgba(255,255,255,0.88)", "font": {"color": "#222"}}
                for x, y in self._places_for_a_name(_places(self._members(group))):
                    if board.write(self.groups[group], x, y, 14, form, 24, **style):
                        break
        enough = len(board.labels) + self.most_names
        for node in [node for node in nodes if not node.highlighted][: 4 * self.most_names]:
            if len(board.labels) < enough:
                board.write(node.name, node.x, node.y, node.size / 2 + 1)
        return board.labels

    def _places_for_a_name(self, members: Array) -> list[tuple[float, float]]:
        """A group's middle and the edges of most of it. Groups that lie apart are named at an edge, to hide no dot."""
        x, y = np.median(members, axis=0)
        distances = np.linalg.norm(members - (x, y), axis=1)
        members = members[distances <= 3 * np.median(distances)]  # or a few strays would take the name with them
        (left, bottom), (right, top) = np.quantile(members, (0.02, 0.98), axis=0)
        edges = [(x, top), (x, bottom), (left, y), (right, y)]
        return [*edges, (x, y)] if self.lie_apart else [(x, y), *edges]


def _places(nodes: list[Any]) -> Array:
    return np.array([(node.x, node.y) for node in nodes], float).reshape(-1, 2)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


class _Board:
    """Labels, and the boxes that they take up, in pixels."""

    def __init__(
        self, across: tuple[float, float], up: tuple[float, float], size: tuple[int, int], dots: Array
    ) -> None:
        self._corner = np.array([across[0], up[0]])
        self._size = np.array(size)
        self._scale = self._size / (np.array([across[1], up[1]]) - self._corner)
        self._dots = (dots - self._corner) * self._scale
        self._centres = np.empty((0, 2))
        self._halves = np.empty((0, 2))
        self.labels: list[dict[str, Any]] = []

    def keep_free(self, x: float, y: float) -> None:
        self._take(((x, y) - self._corner) * self._scale, np.array([10, 10]))

    def _take(self, centre: Array, half: Array) -> None:
        self._centres = np.vstack([self._centres, centre])
        self._halves = np.vstack([self._halves, half])

    def write(self, text: str, x: float, y: float, gap: float, form: str = "{}", extra: int = 0, **style: Any) -> bool:
        """Whether there was room for it."""
        if not text:
            return False
        text = _shortened(text)
        half = np.array([_LETTER * len(text) + extra, _LINE + extra / 6]) / 2
        anchor = ((x, y) - self._corner) * self._scale
        outward = np.where(anchor < self._size / 2, -1, 1)  # where fewer ties run
        sides = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)]) * outward * (half + gap)
        free = [
            centre
            for centre in (anchor + sides).clip(half, self._size - half)
            if (abs(centre - self._centres) >= half + self._halves).any(axis=1).all()
        ]
        if free:
            centre = min(free, key=lambda centre: (abs(self._dots - centre) < half + gap / 2).all(axis=1).sum())
            self._take(centre, half)
            across, up = centre - anchor
            place = {"x": x, "y": y, "xshift": across, "yshift": up, "showarrow": False}
            self.labels.append(place | {"text": form.format(*safe([text]))} | style)
        return bool(free)
