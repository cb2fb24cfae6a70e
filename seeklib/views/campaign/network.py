"""The ties among a campaign's accounts."""

import numpy as np
import plotly.graph_objects as go

from seeklib.advocacy.finder import AdvocateFinder
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import percent
from seeklib.evaluation.tie_contrasts import inwardness
from seeklib.numerics.arrays import Array, Matrix, best
from seeklib.views import View, network, safe
from seeklib.views.campaign.wording import SIDES, part_of, verdict
from seeklib.views.display import Display

MOST_TIES = 900


def ties_of(finder: AdvocateFinder) -> Matrix:
    """The ties that the map draws, for a download."""
    return finder.accounts.network


def tie_map(finder: AdvocateFinder, display: Display, most: int = 250) -> View:
    """The `most` best-connected accounts, with the labelled advocates marked."""
    import networkx as nx

    accounts = finder.accounts
    known, labels = finder.known
    is_advocate = np.isin(np.arange(len(accounts)), known[labels])
    ties = accounts.network + accounts.network.T
    if not ties.nnz:
        raise SeeklibError(
            "These accounts have no ties to each other. Replies, mentions, reposts or a ties table would give some."
        )
    degrees = ties.sum(axis=0)
    finding = f"{np.count_nonzero(degrees):,} of the {len(accounts):,} accounts have a known tie to another."
    inward = inwardness(accounts, known[labels])
    if inward.advocates > 1 and inward.ties:
        finding = (
            f"Among the {inward.accounts:,} accounts with known ties, {part_of(inward.inward, inward.ties, 'ties')} "
            f"from the {inward.advocates:,} labelled advocates go to each other, where a random group would have "
            f"{percent(inward.by_chance)}. {verdict(inward.p)}"
        )
    if inward.advocates >= 5:
        degrees[~accounts.covered] = 0  # they would look isolated, when their ties are only unknown
    shown = _best_connected(ties, degrees, is_advocate, most)
    within = ties[shown][:, shown]
    places = np.array(list(nx.spring_layout(nx.from_scipy_sparse_array(within), seed=0, k=0.35).values()))
    names = np.array(safe(display.of(accounts.people[shown])), object)
    nodes = []
    for side, rows, symbol in (("others", ~is_advocate[shown], "circle"), ("advocates", is_advocate[shown], "diamond")):
        if rows.any():
            name, colour = SIDES[side]
            dots = go.Scatter(x=places[rows, 0], y=places[rows, 1], mode="markers", name=name, hoverinfo="text")
            nodes.append(dots.update(hovertext=names[rows], marker={"color": colour, "symbol": symbol, "size": 9}))
    reading = f"The {len(shown):,} best-connected accounts, advocates first. Those with ties to each other lie close."
    if within.nnz // 2 > MOST_TIES:
        reading += f" Of the {within.nnz // 2:,} tied pairs among them, the {MOST_TIES} nearest are drawn."
    return View(finding, network(places, within, nodes, most_ties=MOST_TIES, height=480), reading=reading)


def _best_connected(ties: Matrix, degrees: Array, is_advocate: Array, most: int) -> Array:
    """Up to half are advocates. Those with no tie to another of the chosen are left out."""
    ranked = best(degrees, int(np.count_nonzero(degrees)))
    advocates = ranked[is_advocate[ranked]][: most // 2]
    chosen = np.concatenate([advocates, ranked[~is_advocate[ranked]]])[:most]
    tied = ties[chosen][:, chosen].sum(axis=0) > 0
    return chosen[tied] if tied.any() else chosen
