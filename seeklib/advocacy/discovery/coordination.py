"""Accounts that repeatedly post the same thing close in time, beyond chance."""

from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from seeklib.advocacy.discovery.activity import Activity, rows_by, summaries
from seeklib.advocacy.discovery.chance import ordered, tested_links
from seeklib.advocacy.discovery.matches import Matches
from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import MINUTE, Matrix, tally

WINDOW = 5 * MINUTE


class Coordination:
    """Links accounts that meet, by posting the same link, repost, text or nearly the same text within `window`
    seconds, more often than chance explains. At most `false_discovery_rate` of the links are expected to be chance.

    After `fit`, `links` has `source`, `target`, `meetings`, the number `expected` by chance, `q` and the `group`,
    which is 0 for a link between two groups. `matches` has all matches before the test. Groups and bursts are
    numbered from 1, the largest first.

    >>> times = pd.date_range("2024-05-01", periods=300, freq="20min")
    >>> town = pd.DataFrame({"author_id": range(300), "created_at": times, "text": "Morning"})
    >>> story = pd.DataFrame({"created_at": times[::75], "text": [f"https://news.example/{n}" for n in range(4)]})
    >>> posts = pd.concat([town, story.assign(author_id="ann"), story.assign(author_id="bo")], ignore_index=True)
    >>> Coordination().fit(Corpus(posts)).accounts[["id", "group", "meetings"]].sort_values("id").values.tolist()
    [['ann', 1, 4], ['bo', 1, 4]]
    """

    def __init__(self, window: float = WINDOW, false_discovery_rate: float = 0.05) -> None:
        if not 0 <= window < np.inf:
            raise SeeklibError(f"The window must be a number of seconds, 0 or more, not {window}.")
        if not 0 < false_discovery_rate <= 1:
            raise SeeklibError(f"The false discovery rate must be above 0 and at most 1, not {false_discovery_rate}.")
        self.window = window
        self.false_discovery_rate = false_discovery_rate

    def fit(self, corpus: Corpus, progress: Progress = silent) -> Self:
        import networkx as nx

        self.history = history = corpus.derived(History)
        progress(0, "Matching posts")
        self.matches = corpus.derived(Matches, self.window)
        progress(0.7, "Comparing with chance")
        pairs = ordered(self.matches.pairs())
        links = tested_links(history, pairs)
        self._links = links = links[links.q <= self.false_discovery_rate].sort_values("q", ignore_index=True)
        self._pairs = pairs.merge(links[["person", "other"]].reset_index(names="link"))

        network = nx.from_pandas_edgelist(links, "person", "other", "meetings")
        groups = sorted(nx.community.louvain_communities(network, "meetings", seed=0), key=len, reverse=True)
        self._group = np.zeros(len(history.people), int)
        for number, members in enumerate(groups, 1):
            self._group[list(members)] = number
        ids = history.people.ids.array
        self.links = pd.DataFrame({"source": ids[links.person.to_numpy()], "target": ids[links.other.to_numpy()]})
        self.links = self.links.join(links[["meetings", "expected", "q"]])
        self.links["group"] = np.where(
            self._group[links.person] == self._group[links.other], self._group[links.person], 0
        )
        return self

    @cached_property
    def accounts(self) -> pd.DataFrame:
        """Each linked account: `id`, `group`, `name`, `links`, their `meetings` and `expected`, and the least `q`."""
        ends = pd.concat([self._links, self._links.assign(person=self._links.other)])
        table = ends.groupby("person").agg(
            links=("q", "size"), meetings=("meetings", "sum"), expected=("expected", "sum"), q=("q", "min")
        )
        people = self.history.people
        who = pd.DataFrame({"id": people.ids, "group": self._group, "name": people.names}).loc[table.index]
        return who.join(table).sort_values(["group", "meetings"], ascending=[True, False], ignore_index=True)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """By `group`: the `summaries` of its matched posts, its `links`, and their `meetings` and `expected`."""
        rows = np.concatenate([self._pairs.row, self._pairs.other_row])
        table = summaries(self.history, rows_by(self._group[self.history.authors[rows]], rows))
        table.index = pd.RangeIndex(1, len(table) + 1, name="group")
        by_group = self.links.groupby("group")
        return table.join(by_group.agg(links=("q", "size"), meetings=("meetings", "sum"), expected=("expected", "sum")))

    @cached_property
    def bursts(self) -> pd.DataFrame:
        """By `burst`: the `summaries` of its posts."""
        posts = self.matches.burst_posts
        table = summaries(self.history, rows_by(posts.burst.to_numpy(), posts.row.to_numpy()))
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="burst"))

    def group(self, number: int) -> Activity:
        """The posts by which a group's members are linked. Drawn by account and time, they show its synchrony."""
        rows = np.union1d(self._pairs.row, self._pairs.other_row)
        return Activity(self.history, rows[self._group[self.history.authors[rows]] == number])

    def burst(self, number: int) -> Activity:
        """The posts of a burst."""
        posts = self.matches.burst_posts
        return Activity(self.history, posts.row[posts.burst == number].to_numpy())

    def evidence(self, *links: int) -> pd.DataFrame:
        """The posts behind rows of `links`: the source's `row`, the target's `other_row`, `what` and `seconds`."""
        pairs = self._pairs[self._pairs.link.isin(links)].sort_values("row", ignore_index=True)
        return pairs[["row", "other_row", "what", "seconds"]]

    def network(self, ids: pd.Series) -> Matrix:
        """The meetings of the linked ones among these accounts, in their order, with each pair once."""
        people = self.history.people.numbers(ids)
        return Matrix(sparse.triu(self.ties[people][:, people]))

    @cached_property
    def ties(self) -> Matrix:
        """The meetings of linked accounts, as a symmetric matrix in the order of `history.people`."""
        links = self._links
        shape = (len(self._group), len(self._group))
        ties = tally(links.person.to_numpy(), links.other.to_numpy(), shape, links.meetings.to_numpy())
        return Matrix(ties + ties.T)


def coordination_in(corpus: Corpus, window: float, progress: Progress = silent) -> Coordination:
    """For `corpus.derived`, so that the groups and the search for advocates share one fit."""
    return Coordination(window).fit(corpus, progress)
