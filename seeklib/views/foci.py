"""An asker's circle, grouped by focus."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from seeklib.base.phrases import counted, listed, percent
from seeklib.history.history import Question
from seeklib.numerics.arrays import Array
from seeklib.routing.foci.model import Foci
from seeklib.text.naming import GivenName, given_names
from seeklib.views import View, bars
from seeklib.views.display import Display
from seeklib.views.islands import islands
from seeklib.views.network import Network

LIT = 0.4
"""A focus lights up when it has this much of the weight of the question's strongest."""
_NO_FOCUS = -1


class Circle:
    """`ranker` has the sliders' settings. Foci keep the order of `steady`'s, so that they stay in their places.

    `suggested` get a numbered ring. With `by_foci` they were ranked by `ranker`, and are drawn in the focus that
    links them to the question; everyone else is drawn in their main one. The analyst's `given` names know a focus by
    its `marks`: the ids of those whose main focus it is.
    """

    def __init__(
        self,
        ranker: Foci,
        steady: Foci,
        question: Question,
        display: Display,
        suggested: Array,
        by_foci: bool,
        given: Sequence[GivenName] = (),
    ) -> None:
        from scipy.optimize import linear_sum_assignment

        self.ego = ego = ranker.egos.of(question)
        self.display = display
        factors = ranker.factors(ego).people
        # Large foci are scaled down, so that they do not claim everyone.
        self.strengths = pd.DataFrame(factors / np.maximum(np.linalg.norm(factors, axis=0), 1e-9) ** 0.5, ego.members)
        self.drawn_in = self.strengths.idxmax(axis=1).where(factors.max(axis=1) > 1e-6, _NO_FOCUS)
        ids = display.history.people.ids[ego.members]
        self.marks = [list(ids[(self.drawn_in == focus).to_numpy()]) for focus in range(factors.shape[1])]
        for person in suggested if by_foci else []:
            linking = ranker.linking_focus(question, person)
            self.drawn_in[person] = self.drawn_in[person] if linking is None else linking
        self.named = ranker.named(ego)
        own, theirs = linear_sum_assignment(factors.T @ steady.factors(ego).people, maximize=True)
        order = dict.fromkeys([*own[np.argsort(theirs)], *range(factors.shape[1])])
        renamed = given_names(self.marks, () if display.hidden else given)  # a given name may hold a real one
        self.names = {
            focus: renamed[focus] or display.words(self.named.name[focus]) or f"focus {focus + 1}" for focus in order
        }
        self.names[_NO_FOCUS] = "no focus"
        self.drawn = [focus for focus in self.drawn_in[~ego.is_asker].unique() if focus != _NO_FOCUS]
        self.domain = ranker.domain(question, ego)
        self.lit = [focus for focus in np.argsort(-self.domain) if self.domain[focus] >= LIT and focus in self.drawn]
        if (self.domain == 1).all() or len(self.lit) == len(self.drawn):
            self.lit = []
        self.network = self._network(suggested)

    def focus_of(self, people: Array) -> list[str]:
        """The name of the focus that each is drawn in."""
        return [self.names[focus] for focus in self.drawn_in[people]]

    def _network(self, suggested: Array) -> Network:
        ego = self.ego
        ranks = pd.Series(np.arange(1, len(suggested) + 1), suggested).astype("str").reindex(ego.members)
        columns = {"name": self.display.of(ego.members), "group": self.drawn_in, "weight": self.strengths.max(axis=1)}
        people = pd.DataFrame(columns).assign(badge=ranks, highlighted=ranks.notna())
        asker = people[ego.is_asker].assign(x=0, y=0, group=None, badge="A", highlighted=True)
        asker["name"] += " (asker)"
        nodes = pd.concat([asker, islands(people[~ego.is_asker], list(self.names))])
        return Network(
            nodes,
            ego.among_contacts,
            self.names,
            self.lit,
            lie_apart=True,
            most_names=4,
            most_ties=400,
            width=600,
            height=600,
        )

    def view(self) -> View:
        count = counted((~self.ego.is_asker).sum(), "person", "people")
        finding = f"This circle of {count} has {counted(len(self.drawn), 'focus', 'foci')}. "
        if self.lit:
            finding += (
                f"The question's words weigh most in {listed([f'“{self.names[focus]}”' for focus in self.lit[:3]])}."
            )
        else:
            finding += "The question's words point to no one focus in particular."
        reading = "Each dot is a person, and numbers mark the suggested ones. Click a dot for their foci and posts."
        if self.ego.contacts:
            reading += " The asker's own ties are not drawn."
        return self.network.view(finding, reading)

    def nodes(self, scores: Array) -> pd.DataFrame:
        """For Gephi."""
        members = self.ego.members
        table = pd.DataFrame({"label": self.display.of(members), "score": scores, "main_focus": self.focus_of(members)})
        shares = self.strengths.rename(columns=lambda focus: f"focus {focus + 1}: {self.names[focus]}")
        return table.join(shares.reset_index(drop=True))

    def memberships(self, person: int) -> View:
        """A bar for each of the person's largest foci."""
        name = self.display.of([person])[0]
        if self.drawn_in[person] == _NO_FOCUS:
            return View(f"{name} belongs to no focus: too few words and ties are known.")
        shares = (self.strengths.loc[person] / self.strengths.loc[person].sum()).nlargest(5)
        shares = shares[shares > 0.01]
        colours = [self.network.colours[focus] for focus in shares.index]
        named = shares.rename(self.names)
        figure = bars(named, "Share of the person's foci", colours, ".0%", xaxis={"tickformat": ".0%"})
        return View(f"{name}'s main focus is “{named.index[0]}”, with a share of {percent(named.iloc[0])}.", figure)
