"""Which rows are one post: versions of a post merge, and different posts that share an id stay apart.

A part is one file or one addition. A later part never changes the id of an earlier part's post.
"""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from seeklib.corpus.notes import Notes
from seeklib.corpus.patterns import replaced
from seeklib.corpus.posts import LINKS, positions
from seeklib.corpus.schema import blanked

# "NA" and "null" can be real handles; these cannot.
_NOBODY = ("[deleted]", "[removed]", "u/[deleted]", "NULL", "\\N", "N/A", "#N/A", "<NA>", "NaN")
_SUFFIX = r"~[0-9a-f]{12}$"
_WIDEST_ZONE = pd.Timedelta(hours=14)


def identified(posts: pd.DataFrame, parts: np.ndarray, notes: Notes) -> pd.DataFrame:
    """One row for each post, with an id of its own that the links name. `parts` numbers each row's part."""
    posts = posts.assign(text=posts.text.fillna(""), author_id=blanked(posts.author_id, posts.author_id.isin(_NOBODY)))
    _give_missing_ids(posts, notes)
    for link in LINKS:
        posts[link] = blanked(posts[link], posts[link] == posts.post_id)

    repeated = _repeated(_without_suffix(posts.post_id))
    if not repeated.any():
        _follow(posts, parts, _aliases(posts))
        return posts
    copies = posts[repeated].assign(part=parts[repeated]).sort_values(["part", "created_at", "author_id"])
    ids = _distinct_ids(copies)
    renamed = ids != copies.post_id
    notes.add("Different posts that share an id: kept apart, the later under a new id", ids[renamed].drop_duplicates())
    notes.add("Repeated posts: merged", ids[ids.duplicated()])
    if renamed.any():
        posts.loc[ids.index, "post_id"] = ids
    contested = copies.post_id[positions(copies.post_id, copies.post_id[renamed]) >= 0]
    _follow(posts, parts, pd.concat([contested, _aliases(posts)]))
    return pd.concat([posts[~repeated], _merged(posts.loc[copies.index])], ignore_index=True)


def _give_missing_ids(posts: pd.DataFrame, notes: Notes) -> None:
    """Made from the content, so that the same post gets the same id in tomorrow's export."""
    nameless = posts.post_id.isna()
    if nameless.any():
        content = posts.loc[nameless, ["author_id", "created_at", "text", "channel", "reply_to"]]
        hashes = pd.util.hash_pandas_object(content, index=False)
        made = "post-" + hashes.map("{:016x}".format) + "-" + hashes.groupby(hashes).cumcount().astype("str")
        posts.loc[nameless, "post_id"] = made
        notes.add("Posts with no id: given one", made)


def _without_suffix(ids: pd.Series) -> pd.Series:
    return replaced(ids, _SUFFIX, "") if ids.str.contains("~", regex=False).any() else ids


def _repeated(ids: pd.Series) -> np.ndarray:
    """Equal ids end alike, so they can be sought a tenth at a time, with a far smaller hash table."""
    repeated = np.zeros(len(ids), bool)
    endings = pd.factorize(ids.str[-1:])[0] % 10
    for ending in range(10):
        repeated[endings == ending] = ids[endings == ending].duplicated(keep=False)
    return repeated


def _distinct_ids(copies: pd.DataFrame) -> pd.Series:
    """The first post under an id keeps it. Any other gets a suffix made from its author and time."""
    shared = _without_suffix(copies.post_id)
    first = copies.iloc[positions(shared, shared)].set_axis(copies.index)
    others = copies[~_is_version_of(copies, first)]
    marks = others[["author_id", "created_at"]].assign(text=others.text.where(others.created_at.isna()))
    hashes = pd.util.hash_pandas_object(marks, index=False) % 16**12
    suffixed = shared[others.index] + hashes.map("~{:012x}".format).astype("str")
    is_taken = copies.post_id.duplicated()[others.index]
    ids = first.post_id.copy()
    ids[others.index] = others.post_id.mask(is_taken, suffixed).groupby(suffixed).transform("first")
    return ids


def _is_version_of(rows: pd.DataFrame, first: pd.DataFrame) -> pd.Series:
    """An edit changes the text, a new handle the author, and another time zone the time; never two of them."""
    other_author = (rows.author_id != first.author_id) & rows.author_id.notna() & first.author_id.notna()
    gap = (rows.created_at - first.created_at).abs()
    same_time = gap == pd.Timedelta(0)
    same_text = rows.text == first.text
    has_text = rows.text != ""
    edited = ~other_author & (same_time | _lists_versions(rows) | _lists_versions(first))
    renamed = same_time & same_text & has_text
    redated = ~other_author & same_text & (gap.isna() | (has_text & (gap <= _WIDEST_ZONE)))
    return edited | renamed | redated


def _lists_versions(rows: pd.DataFrame) -> pd.Series:
    """Where each edit has an id and a time of its own, `other_ids` lists the ids, from the post's own on."""
    return replaced(rows.other_ids, " .*", "") == rows.post_id


def _merged(versions: pd.DataFrame) -> pd.DataFrame:
    """The last version of each post, with what it leaves empty taken from those before."""
    # An edit that does not repeat its parent does not make a reply a question.
    lost_parent = versions.reply_to.isna() & (versions.groupby("post_id").reply_to.transform("count") > 0)
    by_post = versions.assign(
        text=versions.text.mask(versions.text == ""),
        is_question=versions.is_question.astype("boolean").mask(lost_parent),
    ).groupby("post_id", sort=False)
    merged = by_post.last().reset_index().fillna({"text": ""})
    merged["created_at"] = merged.created_at.mask(_lists_versions(merged), by_post.created_at.min().array)
    return merged


def _aliases(posts: pd.DataFrame) -> pd.Series:
    """Each of the `other_ids`, indexed by the row of its post."""
    given = posts.other_ids.dropna()
    lists = pc.split_pattern(pa.array(given, pa.large_string()), " ")
    return pd.Series(pc.list_flatten(lists), given.index[pc.list_parent_indices(lists).to_numpy()], "str")


def _follow(posts: pd.DataFrame, parts: np.ndarray, names: pd.Series) -> None:
    """Turn links that are among `names`, which is indexed by row, into ids.

    Where several posts go by a name, a link means the latest before it, in its own part if there is one.
    """
    if names.empty:
        return
    times = posts.created_at.fillna(pd.Timestamp(0, tz="UTC")).array

    def located(values: pd.Series) -> pd.DataFrame:
        rows = values.index
        return pd.DataFrame({"name": values.array, "row": rows, "part": parts[rows], "time": times[rows]})

    for link in LINKS:
        sources = located(posts[link][positions(posts[link], names) >= 0]).sort_values("time")
        if sources.empty:
            continue
        targets = located(names[positions(names, sources["name"]) >= 0]).sort_values("time", kind="stable")
        found = pd.Series(np.nan, range(len(sources)))
        for keys in (["name", "part"], ["name"]):
            for direction in ("backward", "forward"):
                found = found.fillna(pd.merge_asof(sources, targets, on="time", by=keys, direction=direction).row_y)
        posts.loc[sources.row, link] = posts.post_id.array[found.to_numpy(int)]
