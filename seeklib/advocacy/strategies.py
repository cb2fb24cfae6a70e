"""The message and propagation strategies of Ranganath (2017, section 5.2), measured for each account."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.stats import entropy

from seeklib.corpus.posts import positions
from seeklib.history.ties import REPOST
from seeklib.numerics.arrays import Array, Matrix
from seeklib.text.lexicons import CATEGORIES, english_markers, is_english
from seeklib.text.topics import Topics

if TYPE_CHECKING:
    from seeklib.advocacy.accounts import Accounts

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
MESSAGE, PROPAGATION = list(LABELS)[:5], list(LABELS)[5:]


def measure(accounts: "Accounts") -> pd.DataFrame:
    words, members = accounts.history.words, accounts.word_members
    lists = [np.ones(len(words.ids), bool), english_markers(words), *(members[name] for name in CATEGORIES)]
    own = accounts.owners[~accounts.is_repost], accounts.rows[~accounts.is_repost]
    totals, markers, *listed = (
        np.bincount(own[0], (words.counts @ member.astype(np.float32))[own[1]], len(accounts)) for member in lists
    )
    english = is_english(markers, totals)
    columns = {}
    for category, uses in zip(CATEGORIES, listed, strict=True):
        measurable = (totals > 0) & (english | (not accounts.word_lists.is_built_in(category)))
        columns[category] = np.where(measurable, 100 * uses / np.maximum(totals, 1), np.nan)
    columns["entropy"] = _topic_entropy(accounts)
    named, popularity = targets(accounts)
    columns["targeting"] = np.log1p(named @ popularity) if named.nnz else np.full(len(accounts), np.nan)
    reposts = accounts.ties(REPOST)
    # Where reposts come from the ties table, an account that it leaves out has unknown scores, not low ones.
    measurable = (accounts.covered | (accounts.history.corpus.ties.kind != "repost").all()) & (reposts.nnz > 0)
    for name, scores in zip(("hub", "authority"), hits(reposts), strict=True):
        columns[name] = np.where(measurable, np.log1p(scores * len(accounts)), np.nan)
    return pd.DataFrame(columns, accounts.ids, dtype=float)


def _topic_entropy(accounts: "Accounts") -> Array:
    words = accounts.history.words
    counts = accounts.summed(words.counts, accounts.commonest(np.flatnonzero(words.is_content), 10_000), own_only=True)
    mixes = Topics(TOPICS, passes=2).fit(counts[:: 1 + len(accounts) // 5_000]).transform(counts)
    return np.where(np.diff(counts.indptr) > 0, entropy(mixes, axis=1), np.nan)


def targets(accounts: "Accounts") -> tuple[Matrix, Array]:
    """How often each account names each handle, and the handle's followers or, failing that, how many name it."""
    history, profiles = accounts.history, accounts.history.corpus.people
    terms = history.words.starting_with("@")
    named = accounts.mentions(own_only=True)
    people = history.people.by_handle(pd.Series(history.words.spellings[terms], dtype="str"))
    followers = profiles.followers.reindex(positions(history.people.ids.reindex(people), profiles.person_id)).to_numpy()
    return named, np.where(followers >= 0, followers, np.bincount(named.indices, minlength=len(terms)))


def hits(links: Matrix) -> tuple[Array, Array]:
    """Hub and authority scores that each sum to 1, where row i, column j means that i reposted j."""
    links, authority = links.astype(float), np.full(links.shape[0], 1 / links.shape[0])
    for _ in range(500):
        previous, authority = authority, links.T @ (links @ authority)
        authority /= max(authority.sum(), 1e-300)
        if np.abs(authority - previous).sum() < 1e-10:
            break
    hub = links @ authority
    return hub / max(hub.sum(), 1e-300), authority
