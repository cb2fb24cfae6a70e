"""Posts that another account matched within a minute: the same link, text or repost."""

import numpy as np
import pandas as pd

from seeklib.corpus.markup import LINK
from seeklib.corpus.patterns import having
from seeklib.history.history import History
from seeklib.numerics.arrays import MINUTE, Array

WINDOW, _PIECE = MINUTE, 500_000
SHORTEST_TEXT = 30
"""Shorter texts, such as "Thank you!", coincide by chance."""


def links(texts: pd.Series) -> pd.Series:
    """Each link in the texts, under its text's index, without its scheme, tracking marks or closing punctuation."""
    words = texts[having(texts, LINK)].str.extractall(f"({LINK})")[0].droplevel(1).astype("str")
    return words.str.replace(r"^(?:https?://)?(?:www\.)?|[?&]utm_.*$|[/.,;:!?)\]>\"'…]+$", "", regex=True)


def _keyed(history: History, rows: Array) -> pd.DataFrame:
    """What each post could share, sorted by a `key` for it and then by time."""
    posts = (
        history.posts[["text", "kind", "repost_of"]]
        .iloc[rows.min(initial=len(history.times)) : rows.max(initial=0) + 1]
        .loc[rows]
    )
    own = posts.text[posts.kind != "repost"]
    reposts = posts.repost_of.fillna(posts.text)[posts.kind == "repost"]
    shared = {"text": own[own.str.len() >= SHORTEST_TEXT], "link": links(own), "repost": reposts[reposts != ""]}
    keyed = pd.concat(
        pd.DataFrame({"row": keys.index, "what": what, "key": pd.factorize(keys)[0] * 3 + number})
        for number, (what, keys) in enumerate(shared.items())
    )
    keyed = keyed[keyed.key.duplicated(keep=False)].astype({"row": int}).sort_values(["key", "row"], ignore_index=True)
    return keyed.assign(person=history.authors[keyed.row], time=history.times[keyed.row])


def _matched(keyed: pd.DataFrame) -> Array:
    """The rows that another account matched within the window."""
    turns = (keyed[["key", "person"]].diff() != 0).any(axis=1).cumsum()  # a turn is one account's run of a key
    spans = keyed.groupby(turns).agg(key=("key", "first"), start=("time", "min"), end=("time", "max"))
    before, after = (spans.shift(step).loc[turns].set_axis(keyed.index) for step in (1, -1))
    follows = (before.key == keyed.key) & (keyed.time - before.end <= WINDOW)
    return keyed.row[follows | ((after.key == keyed.key) & (after.start - keyed.time <= WINDOW))].to_numpy()


class Echoes:
    """`echoed` has the rows of the posts that another account matched."""

    def __init__(self, history: History, rows: Array) -> None:
        self._history, times, found = history, history.times[rows], []
        for start in range(0, len(rows), _PIECE):  # pieces overlap by a window, so no match is lost
            end = times.searchsorted(times[start : start + _PIECE][-1] + WINDOW, "right")
            found.append(_matched(_keyed(history, rows[start:end])))
        self.echoed = np.unique(np.concatenate(found))

    def of(self, person: int) -> pd.DataFrame:
        """Columns `row` (the person's post), `other_row`, `other` (its author), `what` and `seconds` apart."""
        times, echoed = self._history.times[self.echoed], self.echoed
        moments = np.concatenate([[-np.inf], times[self._history.authors[echoed] == person]])
        near = times - moments[moments.searchsorted(times + WINDOW, "right") - 1] <= WINDOW
        keyed = _keyed(self._history, echoed[near])
        # One axis for key and time, so that a window is a slice however often a key recurs.
        axis = (keyed.key * (np.ptp(keyed.time) + 10 * WINDOW if len(keyed) else 0) + keyed.time).to_numpy()
        own = np.flatnonzero(keyed.person == person)
        starts, ends = axis.searchsorted(axis[own] - WINDOW), axis.searchsorted(axis[own] + WINDOW, "right")
        mine = keyed.iloc[np.repeat(own, ends - starts)].reset_index(drop=True)
        theirs = keyed.iloc[np.concatenate([own[:0], *map(np.arange, starts, ends)])].reset_index(drop=True)
        pairs = mine[["row", "what"]].assign(
            other_row=theirs.row, other=theirs.person, seconds=(theirs.time - mine.time).abs()
        )
        return pairs[pairs.other != person].drop_duplicates(["row", "other_row"]).reset_index(drop=True)
