"""The message and propagation strategies of Ranganath (2017, section 5.2), from matrices with a row per account."""

import numpy as np
import pandas as pd

from seeklib.corpus.posts import positions
from seeklib.history.history import History
from seeklib.numerics.arrays import Array, Matrix
from seeklib.text.topics import Topics

TOPICS = 20
LABELS = {
    "reason": "Reason words",
    "affinity": "Affinity words",
    "positive": "Positive words",
    "negative": "Negative words",
    "entropy": "Spread of topics",
    "targeting": "Naming popular accounts",
    "hub": "Reposting central accounts",
    "authority": "Being reposted",
}
MESSAGE = ("reason", "affinity", "positive", "negative", "entropy")
PROPAGATION = ("targeting", "hub", "authority")


def topic_entropy(counts: Matrix) -> Array:
    """How evenly each row of word counts spreads over the topics; missing for an empty row."""
    from scipy.stats import entropy

    mixes = Topics(TOPICS, passes=2).fit(counts[:: 1 + counts.shape[0] // 5_000]).transform(counts)
    return np.where(np.diff(counts.indptr) > 0, entropy(mixes, axis=1), np.nan)


def popularity(history: History, named: Matrix) -> Array:
    """For each handle, a column of `named`: its followers or, where those are unknown, how many accounts name it."""
    profiles = history.corpus.people
    handles = pd.Series(history.words.spellings[history.words.starting_with("@")], dtype="str")
    ids = history.people.ids.reindex(history.people.by_handle(handles))
    followers = profiles.followers.reindex(positions(ids, profiles.person_id)).to_numpy()
    return np.where(followers >= 0, followers, np.bincount(named.indices, minlength=len(handles)))


def hits(links: Matrix) -> tuple[Array, Array]:
    """Hub and authority scores that each sum to 1, where row i, column j means that i reposted j."""
    links = links.astype(float)
    authority = np.full(links.shape[0], 1 / links.shape[0])
    for _ in range(500):
        previous = authority
        authority = links.T @ (links @ authority)
        authority /= max(authority.sum(), 1e-300)
        if np.abs(authority - previous).sum() < 1e-10:
            break
    hub = links @ authority
    return hub / max(hub.sum(), 1e-300), authority
