"""W: the ties by which people with few answers borrow expertise from people with a record."""

import numpy as np
import pandas as pd
from scipy import sparse

from seeklib.history.vocabulary import Vocabulary
from seeklib.numerics.arrays import DAY, Array, Matrix, best, tally, unit_rows

NEIGHBOURS = 10
MOST_VOUCHERS = 2_000
"""Of the people with a record, those who answered last. Time then grows only in step with the newcomers."""


def interests(vocabulary: Vocabulary, until: float) -> Matrix:
    """People by what they wrote, answered or follow before `until`: words, tags, channels and topics, in unit rows."""
    history = vocabulary.history
    known = history.people.known(until)
    rows = np.array(history.recent_rows(until), np.int64)
    posts = tally(history.authors[rows], rows, (known, len(history.times)))
    posts = (posts + posts @ history.answering)[:, rows]
    written = vocabulary.weighted(posts @ vocabulary.of_posts(rows))
    follows = history.followed.by_person.tocoo()
    followed = unit_rows(tally(follows.row, follows.col, (known, follows.shape[1])))
    # A followed topic and a word or tag of the same spelling are one interest.
    columns, names = pd.factorize(np.append(vocabulary.spellings, history.followed.names))
    merging = tally(np.arange(len(columns)), columns, (len(columns), len(names)))
    return unit_rows(sparse.hstack([written, followed], format="csr") @ merging)


def newcomer_ties(vocabulary: Vocabulary, until: float, is_cold: Array) -> Matrix:
    """In the row of each person who `is_cold`, the cosine of their `interests` with the nearest who have a record.

    Ties lead one way, or the many newcomers would drag those people's expertise down.
    """
    from sklearn import config_context
    from sklearn.neighbors import NearestNeighbors

    profiles = interests(vocabulary, until)
    has_interests = np.diff(profiles.indptr) > 0
    newcomers = np.flatnonzero(is_cold & has_interests)
    proven = np.flatnonzero(~is_cold & has_interests)
    proven = proven[best(-vocabulary.history.answered.idle(proven, until), MOST_VOUCHERS)]
    shape = len(is_cold), len(is_cold)
    if not (len(newcomers) and len(proven)):
        return Matrix(shape)
    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(proven)), metric="cosine").fit(profiles[proven])
    with config_context(working_memory=32):
        distances, nearest = search.kneighbors(profiles[newcomers])
    alike = distances < 1
    return tally(newcomers[alike.nonzero()[0]], proven[nearest[alike]], shape, 1 - distances[alike])


def presence(idle: Array) -> Array:
    """What a person's ties are multiplied by: 50 just after a post, 25 after a week, and 1 from about a year on."""
    return np.maximum(50 / (1 + idle / (7 * DAY)), 1)
