"""Places for the accounts, learnt from all of them with no labels, so that a handful of labels goes far."""

from math import isqrt

import numpy as np
from scipy.linalg import eigh

from seeklib.numerics.arrays import Array, Matrix, best, unit_rows

LANDMARKS = 2_000
MOST_NEIGHBOURS = 25
DIFFUSION_TIME = 6
DIFFUSION_AXES = 30


def embedded(counts: Matrix, k: int, idf_power: float, fewest_users: int, seed: int) -> Array:
    """The `k` main ways in which rows of damped counts differ. An empty row is average."""
    from sklearn.utils.extmath import randomized_svd

    users = np.bincount(counts.indices, minlength=counts.shape[1])
    usable = users >= min(fewest_users, max(2, counts.shape[0] // 20))
    idf = np.where(usable, np.log((counts.shape[0] + 1) / np.maximum(users, 1)) ** idf_power, 0).astype(np.float32)
    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    counts.eliminate_zeros()
    if not counts.nnz:
        return np.zeros((counts.shape[0], 1))
    directions, strengths, _ = randomized_svd(unit_rows(counts), k, n_iter=5, random_state=seed)
    points = directions * strengths
    filled = np.diff(counts.indptr) > 0
    points[filled] -= points[filled].mean(axis=0)
    points[~filled] = 0
    return points


def diffused(points: Array, activity: Array) -> tuple[Array, Matrix]:
    """Rows that lie close where short walks between near neighbours connect the `points`, and those neighbours.

    The walks run among the `LANDMARKS` with most `activity`. Any other point lies amid its nearest landmarks.
    """
    from sklearn.neighbors import NearestNeighbors
    from sklearn.preprocessing import normalize

    landmarks = best(activity, LANDMARKS)
    count = min(MOST_NEIGHBOURS, isqrt(len(landmarks)) + 2, len(landmarks) - 1)
    directions = normalize(points)
    # One more, since a landmark is its own nearest.
    nearest = Matrix(NearestNeighbors(n_neighbors=count + 1).fit(directions[landmarks]).kneighbors_graph(directions))
    nearest = Matrix(nearest.multiply(directions.any(axis=1)[:, None]).multiply(directions[landmarks].any(axis=1)))
    graph = (nearest[landmarks] + nearest[landmarks].T).toarray()
    np.fill_diagonal(graph, 0)
    scale = np.maximum(graph.sum(axis=1), 1) ** -0.5
    kept = [max(len(graph) - DIFFUSION_AXES, 0), len(graph) - 1]
    values, vectors = eigh(graph * scale * scale[:, None], subset_by_index=kept)
    axes = vectors * np.exp(DIFFUSION_TIME * (values - 1) / 2)
    axes -= axes.mean(axis=0)
    places = nearest @ axes
    places[landmarks] = axes
    places[~directions.any(axis=1)] = 0
    neighbours = Matrix((nearest.data, landmarks[nearest.indices], nearest.indptr), (len(points),) * 2)
    # Where walks soon reach everyone there are no camps, and the places should count for little.
    return normalize(places) * np.exp(DIFFUSION_TIME * (values[-2] - 1)), neighbours
