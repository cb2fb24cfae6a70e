"""What any set of posts amounts to: the card of a campaign, camp, group or burst, and two of them side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.advocacy.discovery import shared
from seeklib.history.history import History
from seeklib.numerics.arrays import Array
from seeklib.text.naming import Namer

_STEPS = ("1min", "10min", "1h", "6h", "1D", "7D", "30D", "365D")


@dataclass(frozen=True, eq=False)
class Activity:
    """The posts of `history` in `rows`, which ascend. Tables give posts as a `row` and accounts as an `id`."""

    history: History
    rows: Array

    @property
    def posts(self) -> pd.DataFrame:
        return self.history.posts.iloc[self.rows]

    def accounts(self) -> pd.DataFrame:
        """Each account's `id`, `posts`, and the time and `row` of its `first`. Those who started it come first."""
        posts = self.history.posts[["author_id", "created_at"]].iloc[self.rows].assign(row=self.rows)
        by_account = posts.rename(columns={"author_id": "id"}).groupby("id", sort=False, as_index=False)
        return by_account.agg(posts=("row", "size"), first=("created_at", "first"), row=("row", "first"))

    def timeline(self, most_steps: int = 200) -> pd.DataFrame:
        """The `posts` and `accounts` from each `time` to the next, at the finest round step that fits."""
        times = self.posts.created_at
        step = next(
            (step for step in _STEPS if times.max() - times.min() < most_steps * pd.Timedelta(step)), _STEPS[-1]
        )
        counts = self.posts.resample(step, on="created_at").author_id.agg(posts="size", accounts="nunique")
        return counts.rename_axis("time").reset_index()

    def copied(self) -> pd.DataFrame:
        """The texts and reposts that several accounts posted, most copied first: `posts`, `accounts` and `rows`."""
        kinds = (shared.uses_of(self.history, kind) for kind in (shared.texts, shared.reposts))
        uses = pd.concat(uses[uses.row.isin(self.rows)].astype({"thing": "str"}) for uses in kinds)
        return self._counted(uses.thing.set_axis(uses.row)).query("accounts > 1").reset_index(drop=True)

    def sites(self) -> pd.DataFrame:
        """Each linked `site` with its `posts`, `accounts` and `rows`, the most widely linked first."""
        return self._counted(shared.sites(shared.addresses(self.posts.text))).reset_index(names="site")

    def _counted(self, things: pd.Series) -> pd.DataFrame:
        uses = pd.DataFrame({"thing": things.array, "row": things.index}).drop_duplicates()
        uses["id"] = self.history.posts.author_id.array[uses.row.to_numpy()]
        counts = uses.groupby("thing").agg(posts=("row", "size"), accounts=("id", "nunique"), rows=("row", list))
        return counts.sort_values(["accounts", "posts"], ascending=False)


def summaries(history: History, groups: Sequence[Array]) -> pd.DataFrame:
    """For each group of rows: its `name`, `first` and `last` time, `posts`, `accounts` and `typical_row`."""
    table = history.namer.names(groups).rename(columns={"row": "typical_row"})
    table["first"] = history.posts.created_at.array[[rows[0] for rows in groups]]
    table["last"] = history.posts.created_at.array[[rows[-1] for rows in groups]]
    table["posts"] = [len(rows) for rows in groups]
    table["accounts"] = [np.count_nonzero(np.unique(history.authors[rows]) >= 0) for rows in groups]
    for position in table.index[table.name == ""]:  # an export of links alone has no words
        sites = Activity(history, groups[position]).sites().site
        table.loc[position, "name"] = ", ".join(sites[:2])
    return table[["name", "first", "last", "posts", "accounts", "typical_row"]]


@dataclass(frozen=True)
class Comparison:
    """Two activities side by side. The tables have each figure twice, as `posts_one` and `posts_other`.

    `accounts` are those in both, and `sites` those in either. `words` has, for `one` and then `other`, a `name` made
    of the ten phrases that most set it apart from the other, and the `row` of a typical post.
    """

    accounts: pd.DataFrame
    sites: pd.DataFrame
    words: pd.DataFrame


def compare(one: Activity, other: Activity) -> Comparison:
    """What two campaigns, or two camps, have in common and what sets them apart."""
    history = one.history
    suffixes = ("_one", "_other")
    both = np.union1d(one.rows, other.rows)
    contrast = Namer(history.posts.text.iloc[both], history.authors[both])
    words = contrast.names([both.searchsorted(side.rows) for side in (one, other)], count=10)
    return Comparison(
        accounts=one.accounts().merge(other.accounts(), on="id", suffixes=suffixes),
        sites=one.sites().merge(other.sites(), how="outer", on="site", suffixes=suffixes),
        words=words.assign(row=both[words.row]),
    )


def rows_by(labels: Array, rows: Array) -> list[Array]:
    """The `rows` of each label from 1 upwards, in ascending order. Lower labels mean none."""
    return [np.unique(part) for label, part in pd.Series(rows).groupby(labels) if label > 0]
