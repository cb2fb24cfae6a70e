"""Who resembles whom, without ever holding everyone against everyone."""

import numpy as np

from seeklib.numerics.arrays import Array, Matrix, compiled


def jaccard_neighbours(sets: Matrix, count: int) -> Matrix:
    """Jaccard similarity of the rows' sets, keeping each row's `count` nearest; symmetric, with a zero diagonal."""
    members = Matrix(sets.T)
    size = sets.shape[0]
    nearest = np.zeros((size, count), np.int64)
    similarity = np.zeros((size, count), np.float32)
    scratch = np.zeros(size, np.int32), np.empty(size + 1, np.uint32)
    _find_nearest(sets.indptr, sets.indices, members.indptr, members.indices, *scratch, nearest, similarity)
    rows = np.repeat(np.arange(size), count)
    kept = similarity.ravel() > 0
    graph = Matrix((similarity.ravel()[kept], (rows[kept], nearest.ravel()[kept])), shape=(size, size))
    return graph.maximum(graph.T)


@compiled
def _find_nearest(
    starts: Array, items: Array, member_starts: Array, members: Array,
    shared: Array, met: Array, nearest: Array, similarity: Array,
) -> None:  # fmt: skip
    """Fills in the last two. `shared` and `met` are scratch space."""
    size, count = nearest.shape
    for row in range(size):
        found = 0
        for item in items[starts[row] : starts[row + 1]]:
            for entry in range(member_starts[item], member_starts[item + 1]):
                other = np.uint32(members[entry])
                # Written every time and kept only if new: a branch here could not be predicted.
                met[found] = other
                found += 1 if shared[other] == 0 else 0
                shared[other] += 1
        own = starts[row + 1] - starts[row]
        for other in met[:found]:
            common = np.float32(shared[other])
            place = count - 1
            union = np.float32(own + starts[other + 1] - starts[other]) - common
            shared[other] = 0
            if common > similarity[row, place] * union and other != row:
                while place > 0 and similarity[row, place - 1] < common / union:
                    nearest[row, place] = nearest[row, place - 1]
                    similarity[row, place] = similarity[row, place - 1]
                    place -= 1
                nearest[row, place] = other
                similarity[row, place] = common / union
