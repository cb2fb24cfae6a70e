from itertools import combinations

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.numerics.arrays import Matrix
from seeklib.views.network import Network, spring_places

GROUPS = {number: f"group {number}" for number in range(30)}


def crowd():
    places = np.random.default_rng(0).random((300, 2))
    nodes = pd.DataFrame(places, range(1000, 1300), ["x", "y"])
    return nodes.assign(name=[f"<b>{n}" for n in range(300)], group=np.arange(300) % 30, weight=np.arange(300))


def test_thirty_groups_look_different_and_lit_ones_share_no_colour():
    (dots,) = go.Figure(Network(crowd(), groups=GROUPS).view("").figure.to_dict()).data  # as Plotly checks them
    assert len(set(zip(dots.marker.color, dots.marker.symbol, strict=True))) == 30
    for lit in ([0, 12, 24], range(30)):
        colours = Network(crowd(), groups=GROUPS, lit=lit).colours
        assert len({colours[group] for group in lit}) == len(lit)


def test_the_heaviest_are_named_as_text_without_overlap_and_clicks_give_the_index():
    figure = Network(crowd(), most_names=40).view("").figure
    labels = figure.layout.annotations
    assert labels[0].text == "&lt;b&gt;299"
    assert len(labels) == 40
    centres = [(label.x * 450 + label.xshift, label.y * 405 + label.yshift) for label in labels]
    assert all(abs(a[0] - b[0]) > 36 or abs(a[1] - b[1]) > 15 for a, b in combinations(centres, 2))
    assert list(figure.data[0].customdata) == list(range(1000, 1300))


def test_it_says_when_ties_are_left_out_and_keeps_the_strongest():
    ties = Matrix([[0, 9, 1], [0, 0, 2], [0, 0, 0]])
    nodes = spring_places(ties).assign(name=list("abc"))
    assert Network(nodes, ties).view("").reading == ""
    view = Network(nodes, ties, most_ties=1).view("")
    assert view.reading == "Of the 3 ties among them, the 1 strongest are drawn."
    assert list(view.figure.data[0].x[:2]) == list(nodes.x[:2])
