"""The ties among a campaign's accounts."""

from collections.abc import Sequence

import numpy as np

from seeklib.advocacy.discovery.found import Found
from seeklib.advocacy.finder import AdvocateFinder
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, percent
from seeklib.evaluation.tie_contrasts import inwardness
from seeklib.numerics.arrays import Array, Matrix, best
from seeklib.views import View
from seeklib.views.campaign.wording import part_of, verdict
from seeklib.views.discovery.cards import title
from seeklib.views.display import Display
from seeklib.views.network import Network, spring_places

MOST_RINGED = 15
_LEAST_COVERED = 0.2
"""The share of the tied accounts that a test must be about, to stand as the finding of the whole map."""


def ties_of(finder: AdvocateFinder) -> Matrix:
    """The ties that the map draws, for a download."""
    return finder.accounts.network + finder.accounts.coordinated


def tie_map(finder: AdvocateFinder, display: Display, camps: Sequence[Found] = (), most: int = 250) -> View:
    """The `most` best-connected accounts, coloured by their `camps` or else by label.

    A dot's `customdata` is its number in `history.people`.
    """
    accounts = finder.accounts
    known, labels = finder.known
    is_advocate = np.isin(np.arange(len(accounts)), known[labels])
    ties = ties_of(finder).maximum(ties_of(finder).T)
    if not ties.nnz:
        raise SeeklibError(
            "These accounts have no ties to each other. Replies, mentions, reposts, repeatedly posting together or a "
            "ties table would give some."
        )
    degrees = ties.sign().sum(axis=0)
    finding = f"{np.count_nonzero(degrees):,} of the {len(accounts):,} accounts have a known tie to another."
    reading = "A tie is a follow, reply, mention or repost"
    together = np.count_nonzero(accounts.coordinated.sum(axis=0))
    reading += ", or posting together, which is not wrongdoing." if together else "."
    if together:
        finding += f" Of these, {together:,} post the same things together more often than chance explains."
    inward = inwardness(accounts, known[labels])
    if inward.advocates > 1 and inward.ties and inward.accounts >= np.count_nonzero(degrees) * _LEAST_COVERED:
        finding = (
            f"Among the {inward.accounts:,} accounts with known ties, {part_of(inward.inward, inward.ties, 'ties')} "
            f"from the {inward.advocates:,} labelled advocates go to each other, where a random group would have "
            f"{percent(inward.by_chance)}. {verdict(inward.p)}"
        )
        if together:
            reading += " The last kind is drawn, but not counted above."
    if inward.advocates >= 5:
        degrees[~accounts.covered] = 0  # they would look isolated, when their ties are only unknown
    shown = _best_connected(ties, degrees, is_advocate, most)
    within = ties[shown][:, shown]
    advocates = is_advocate[shown]
    nodes = spring_places(within).set_axis(accounts.people[shown])
    nodes = nodes.assign(name=display.of(nodes.index), weight=degrees[shown], group=advocates.astype(int))
    nodes["note"] = [f"Score {score:.2f}" for score in finder.scores.iloc[shown]]
    groups = {0: "Other accounts", 1: "Labelled advocates"} if advocates.any() else {}
    reading += f" Drawn: the {counted(len(shown), 'best-connected account')}."
    if len(camps) > 1:
        groups = {camp.number: title(display, camp) for camp in camps}
        nodes["group"] = camps[0].model.accounts.camp.astype(float)
        nodes["highlighted"] = advocates & (advocates.cumsum() <= MOST_RINGED)
        reading += " Colours are camps."
        if advocates.any():
            reading += f" Rings mark {'the' if advocates.sum() <= MOST_RINGED else MOST_RINGED} labelled advocates."
    return Network(nodes, within, groups, legend=bool(groups), width=900, height=560).view(finding, reading)


def _best_connected(ties: Matrix, degrees: Array, is_advocate: Array, most: int) -> Array:
    """Up to half are advocates. Those with no tie to another of the chosen are left out."""
    ranked = best(degrees, int(np.count_nonzero(degrees)))
    advocates = ranked[is_advocate[ranked]][: most // 2]
    chosen = np.concatenate([advocates, ranked[~is_advocate[ranked]]])[:most]
    tied = ties[chosen][:, chosen].sum(axis=0) > 0
    return chosen[tied] if tied.any() else chosen
