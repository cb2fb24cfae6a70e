"""Camps: accounts that say the same things and amplify the same people."""

from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from seeklib.advocacy.discovery import shared
from seeklib.advocacy.discovery.activity import Activity, rows_by, summaries
from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.history.ties import REPOST
from seeklib.numerics.arrays import Array, Matrix, best, one_thread, tally, unit_rows

CORE = 2_000
"""Camps and the map are learnt from this many of the most active accounts. The rest join the nearest."""
NEIGHBOURS = 20
LEAST_COHESION = 0.7
"""A camp keeps this share of its members' nearest neighbours to itself, or it is merged with another."""
MOST_LEAK = 0.1
"""So is one of three or more that has a greater share of them in a single other camp."""


class Camps:
    """Finds camps, and how many there are. They are numbered from 1, the largest first.

    After `fit`, `accounts` has the `id`, `camp`, `name` and `posts` of everyone who posted. An account that shares
    nothing with the others has no camp.

    >>> texts = ["Save the old bridge", "Build the new road"] * 30
    >>> posts = pd.DataFrame({"author_id": range(60), "created_at": "2024-05-01", "text": texts})
    >>> Camps().fit(Corpus(posts)).table.accounts.tolist()
    [30, 30]
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, corpus: Corpus, progress: Progress = silent) -> Self:
        self.history = history = corpus.derived(History)
        progress(0, "Reading what each account says")
        posts = np.bincount(history.authors[history.authors >= 0], minlength=len(history.people))
        core = best(posts, min(CORE, int(np.count_nonzero(posts))))
        profiles = _profiles(history, core)
        self._placed = np.flatnonzero((np.diff(profiles.indptr) > 0) & (posts > 0))
        self._core = np.flatnonzero(np.isin(self._placed, core))
        self._camp = np.zeros(len(posts), int)
        self._points = np.zeros((0, 2))
        if len(self._core):
            progress(0.6, "Finding camps")
            profiles = profiles[self._placed]
            self._points = _embedded(profiles, self._core)
            camps = _reassigned(profiles, self._core, _clusters(self._points[self._core], self.random_state))
            self._camp[self._placed] = 1 + np.argsort(np.argsort(-np.bincount(camps), kind="stable"))[camps]
        camp = pd.Series(self._camp, dtype="Int64").where(self._camp > 0)
        accounts = pd.DataFrame({"id": history.people.ids, "camp": camp, "name": history.people.names, "posts": posts})
        self.accounts = accounts[posts > 0]
        return self

    @cached_property
    def table(self) -> pd.DataFrame:
        """By `camp`: the `summaries` of its members' posts."""
        rows = np.flatnonzero(self.history.authors >= 0)
        table = summaries(self.history, rows_by(self._camp[self.history.authors[rows]], rows))
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="camp"))

    @cached_property
    def map(self) -> pd.DataFrame:
        """The `accounts` that have a camp, with `x` and `y` by t-SNE: nearness has meaning, and the axes have none."""
        from sklearn.manifold import TSNE
        from sklearn.metrics import pairwise_distances_argmin

        rng = np.random.default_rng(self.random_state)
        core = self._points[self._core]
        places = rng.normal(0, 0.3, (len(self._placed), 2))  # so that like accounts do not hide one another
        if len(core) > 3:
            layout = TSNE(
                perplexity=min(30, len(core) / 3), init="random", max_iter=500, random_state=self.random_state
            )
            with one_thread():
                places += layout.fit_transform(core)[pairwise_distances_argmin(self._points, core)]
        return self.accounts.loc[self._placed].assign(x=places[:, 0], y=places[:, 1])

    def camp(self, number: int) -> Activity:
        """The posts of a camp's members."""
        return Activity(
            self.history, np.flatnonzero(np.isin(self.history.authors, np.flatnonzero(self._camp == number)))
        )


def _profiles(history: History, core: Array) -> Matrix:
    """A row for each account: all that it uses and amplifies, and beside that the same without the plain words."""
    size = len(history.people)
    words = history.words
    said = tally(history.authors, np.arange(len(history.authors)), (size, len(history.authors))) @ words.counts.sign()
    uses = shared.numbered(history, shared.copies(history))
    things = tally(uses.person.to_numpy(), uses.thing.to_numpy(), (size, len(uses) + 1))
    reposts = history.tie_events().query(f"kind == {REPOST}")
    amplified = tally(reposts.source.to_numpy(), reposts.target.to_numpy(), (size, size))
    amplified += sparse.eye_array(size, dtype=np.float32)  # an account is like those who repost it
    marked = said[:, np.concatenate([words.starting_with("#"), words.starting_with("@")])]
    blocks = [
        _damped(sparse.hstack([said, things, amplified], "csr"), core),
        0.7 * _damped(sparse.hstack([marked, things, amplified], "csr"), core),
    ]
    return Matrix(sparse.hstack(blocks, "csr"))


def _damped(counts: Matrix, core: Array) -> Matrix:
    """Tf-idf with logarithmic counts, on the columns that two of the core use."""
    users = counts[core].sign().sum(axis=0)
    kept = np.flatnonzero(users >= 2)
    return unit_rows(Matrix(counts[:, kept].log1p().multiply(np.log((len(core) + 1) / users[kept]))))


def _embedded(profiles: Matrix, core: Array) -> Array:
    """Directions among the core's first 20, 40 and 80 principal components, side by side: no one number suits all."""
    from sklearn.preprocessing import normalize

    basis = profiles[core]
    likeness = (basis @ basis.T).toarray()
    likeness -= likeness.mean(axis=0)
    likeness -= likeness.mean(axis=1, keepdims=True)
    values, vectors = linalg.eigh(likeness, subset_by_index=[max(0, len(core) - 80), len(core) - 1])
    axes = basis.T @ ((vectors - vectors.mean(axis=0)) / np.sqrt(values.clip(1e-3)))
    points = profiles @ axes
    points -= points[core].mean(axis=0)
    return normalize(np.hstack([normalize(points[:, -count:]) for count in (20, 40, 80)]))


def _clusters(points: Array, seed: int) -> Array:
    """Louvain on the nearest neighbours finds many small camps. The most alike are merged until all hold together."""
    import networkx as nx
    from sklearn.preprocessing import normalize

    likeness = points @ points.T
    np.fill_diagonal(likeness, -np.inf)
    count = min(NEIGHBOURS, len(points) // 3)
    rows = np.repeat(np.arange(len(points)), count)
    nearest = np.argsort(-likeness, axis=1)[:, :count].ravel()
    graph = tally(rows, nearest, likeness.shape, likeness[rows, nearest].clip(1e-6))
    graph = graph + graph.T
    labels = np.zeros(len(points), int)
    network = nx.from_scipy_sparse_array(graph)
    for label, members in enumerate(nx.community.louvain_communities(network, resolution=0.7, seed=seed)):
        labels[list(members)] = label
    while True:
        for _ in range(10):  # k-means
            labels = (points @ normalize(_members(labels) @ points).T).argmax(axis=1)
        labels = np.unique(labels, return_inverse=True)[1]
        members = _members(labels)
        flows = normalize((members @ graph @ members.T).toarray(), "l1")
        is_loose = flows.diagonal() < LEAST_COHESION
        if len(flows) > 1 and is_loose.any():
            centres = normalize(members @ points)
            closeness = np.where(is_loose[:, None], centres @ centres.T, -np.inf)
        elif len(flows) > 2 and (flows - np.diag(flows.diagonal())).max() > MOST_LEAK:
            closeness = flows
        else:
            return labels
        np.fill_diagonal(closeness, -np.inf)
        one, other = np.unravel_index(closeness.argmax(), closeness.shape)
        labels[labels == one] = other


def _reassigned(profiles: Matrix, core: Array, labels: Array) -> Array:
    """Each account joins the camp whose other members it is most like, in the full profiles."""
    basis = profiles[core]
    squares = basis.power(2).sum(axis=1)[:, None]
    for _ in range(8):
        members = _members(labels)
        sums = (members @ basis).toarray()
        pulls = basis @ sums.T
        own = members.T.toarray()
        lengths = np.square(sums).sum(axis=1) - own * (2 * pulls - squares)
        labels = ((pulls - own * squares) / np.sqrt(lengths.clip(1e-3))).argmax(axis=1)
    camps = (profiles @ unit_rows(_members(labels) @ basis).T.toarray()).argmax(axis=1)
    camps[core] = np.unique(labels, return_inverse=True)[1]
    return camps


def _members(labels: Array) -> Matrix:
    """A row for each label in use."""
    used, numbers = np.unique(labels, return_inverse=True)
    return tally(numbers, np.arange(len(labels)), (len(used), len(labels)))
