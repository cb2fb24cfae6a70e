"""A layout for people in groups, which leaves the middle free."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def islands(nodes: pd.DataFrame, order: Sequence[int]) -> pd.DataFrame:
    """`nodes` with `x` and `y`: a disc for each `group`, in this order on the unit circle, the most `weight` inmost."""
    places = pd.Index(order).get_indexer(nodes.group)
    sizes = np.bincount(places, minlength=len(order))
    radii = np.where(sizes > 0, np.sqrt(sizes) + 1.6, 0)
    ring = max(1.15 * radii.sum() / np.pi, 1.8 * radii.max(initial=0))
    centres = np.exp(2j * np.pi * (radii.cumsum() - radii / 2) / max(radii.sum(), 1))
    steps = np.lexsort([-nodes.weight.to_numpy(), places]).argsort() - (sizes.cumsum() - sizes)[places]
    spots = centres[places] + np.sqrt(steps + 0.3) / ring * np.exp(1j * steps * _GOLDEN_ANGLE)
    return nodes.assign(x=spots.real, y=spots.imag)
