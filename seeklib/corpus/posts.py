"""Mending the posts table: one row a post, in time order, in reply trees."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from seeklib.corpus.markup import reposted_handles
from seeklib.corpus.notes import Notes
from seeklib.corpus.questions import asks_something
from seeklib.corpus.schema import PLACEHOLDERS, blanked

# "NA" and "null" can be real handles; these cannot.
_NOBODY = ("[deleted]", "[removed]", "NULL", "\\N", "N/A", "#N/A", "<NA>", "NaN")
_REPLIES, _REPOSTS = ("reply", "comment", "answer"), ("repost", "retweet")
_PIECE = 500_000


def positions(wanted: pd.Series, among: pd.Series) -> np.ndarray:
    """Where each of `wanted` first stands in `among`, or -1."""
    needles, haystack = (pa.array(ids.astype("str"), pa.large_string()) for ids in (wanted, among))
    if needles.null_count == len(needles):
        return np.full(len(needles), -1)
    rows = np.arange(len(haystack))
    if 2 * (len(needles) - needles.null_count) < len(haystack):  # the hash table is then built of fewer ids
        found = pc.is_in(haystack, needles.drop_null())
        rows, haystack = np.flatnonzero(found), haystack.filter(found)
    return np.append(rows, -1)[pc.index_in(needles, haystack, skip_nulls=True).fill_null(-1).to_numpy()]


def mend(posts: pd.DataFrame, notes: Notes) -> None:
    """In place and a column at a time, so that a large table is never in memory twice."""
    _take_in_place(posts, list(posts), _time_order(posts))
    notes.add("Posts with no known author: kept, but credited to nobody", posts.post_id[posts.author_id.isna()])
    notes.add("Posts with no time: kept, but left out of routing", posts.post_id[posts.created_at.isna()])

    for link in ("reply_to", "repost_of"):
        blank = posts[link].isin([*PLACEHOLDERS, "0", "-1"])
        posts[link] = blanked(posts[link], blank & (positions(posts[link].where(blank), posts.post_id) < 0))
    posts["kind"] = _kinds(posts)
    # A repost's own text is cut short or empty, so it takes the original's text and tags.
    _take_in_place(posts, ["text", "tags"], _originals(posts))

    unmarked = (posts.is_question.isna() & (posts.kind == "post")).to_numpy()
    for flag in ("accepted", "is_question", "closed"):
        posts[flag] = posts[flag].fillna(False).astype(bool)
    if unmarked.any():
        asks = [asks_something(posts.text[start : start + _PIECE]) for start in range(0, len(posts), _PIECE)]
        posts["is_question"] |= unmarked & pd.concat(asks)


def _time_order(posts: pd.DataFrame) -> np.ndarray:
    """Sorting on the id as well makes every result independent of the file's row order."""
    keys = pa.table({"time": posts.created_at, "id": posts.post_id})
    return pc.sort_indices(keys, [("time", "ascending"), ("id", "ascending")]).to_numpy().astype(np.int64)


def _kinds(posts: pd.DataFrame) -> pd.Categorical:
    stated = posts.kind.str.lower()
    is_repost = stated.isin(_REPOSTS) | posts.repost_of.notna() | posts.index.isin(reposted_handles(posts.text).index)
    is_reply = stated.isin(_REPLIES) | posts.reply_to.notna()
    return pd.Categorical.from_codes(np.where(is_repost, 2, is_reply), ["post", "reply", "repost"])


def _originals(posts: pd.DataFrame) -> np.ndarray:
    """For a repost of an earlier post in the data, that post's row; for any other, its own."""
    originals, times = positions(posts.repost_of, posts.post_id), posts.created_at.to_numpy("datetime64[us]")
    usable = (originals >= 0) & (posts.kind != "repost").to_numpy()[originals] & (times[originals] <= times)
    return np.where(usable, originals, posts.index)


def _take_in_place(posts: pd.DataFrame, columns: list[str], rows: np.ndarray) -> None:
    moved = (rows != posts.index).any()
    for name in (name for name in columns if posts[name].count()):
        if posts[name].dtype == "str":  # Arrow would join a column's pieces anew whenever rows are taken from it
            joined = pa.array(posts[name])
            posts[name] = pd.Series(joined if isinstance(joined, pa.Array) else joined.combine_chunks(), dtype="str")
            del joined
        if moved:
            pa.default_memory_pool().release_unused()
            posts[name] = posts[name].array.take(rows)
        pa.default_memory_pool().release_unused()


def identified(posts: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """One row for each post, with an id."""
    posts = posts.assign(text=posts.text.fillna(""), author_id=blanked(posts.author_id, posts.author_id.isin(_NOBODY)))
    nameless = posts.post_id.isna()
    if nameless.any():
        # Made from the content, so that the same post gets the same id in tomorrow's export.
        content = posts.loc[nameless, ["author_id", "created_at", "text", "channel", "reply_to"]]
        hashes = pd.util.hash_pandas_object(content, index=False)
        made = "post-" + hashes.map("{:016x}".format) + "-" + hashes.groupby(hashes).cumcount().astype("str")
        posts.loc[nameless, "post_id"] = made
        notes.add("Posts with no id: given one", made)
    # Equal ids end alike, so they can be sought a part at a time, with a far smaller hash table.
    repeated, endings = np.zeros(len(posts), bool), pd.factorize(posts.post_id.str[-1:])[0] % 10
    for ending in range(10):
        repeated[endings == ending] = posts.post_id[endings == ending].duplicated(keep=False)
    if repeated.any():
        copies = posts[repeated]
        clashing = copies.groupby("post_id").author_id.nunique() > 1
        notes.add("Ids shared by posts of different authors: the last row kept", list(clashing.index[clashing]))
        notes.add("Repeated posts: merged", copies.post_id[copies.post_id.duplicated()])
        merged = copies.assign(text=copies.text.mask(copies.text == "")).groupby("post_id", as_index=False).last()
        posts = pd.concat([posts[~repeated], merged.fillna({"text": ""})], ignore_index=True)
    return posts


def reply_parents(posts: pd.DataFrame, notes: Notes) -> np.ndarray:
    """The row that each post replies to, or -1. Impossible links are noted and cut, so the result is a forest."""
    parent = positions(posts.reply_to, posts.post_id)
    parent[(posts.kind == "repost").to_numpy()] = -1
    absent = (posts.kind == "reply") & (parent < 0)
    notes.add("Replies whose parent is not in the data", posts.post_id[absent])

    rows, times = np.arange(len(posts)), posts.created_at.to_numpy("datetime64[us]")
    early = (parent >= 0) & (times < times[parent])
    notes.add("Replies dated before their parent: not counted as answers", posts.post_id[early])
    parent[early] = -1
    linked = parent >= 0
    if (parent >= rows).any():  # a circle needs a link that does not lead upwards
        links = coo_array((np.ones(linked.sum(), bool), (rows[linked], parent[linked])), shape=(len(posts),) * 2)
        component = connected_components(links, connection="strong")[1]
        circular = linked & (component == component[parent])
        notes.add("Replies to themselves or in a circle: not counted as answers", posts.post_id[circular])
        parent[circular] = -1
    return parent


def as_handle(names: pd.Series) -> pd.Series:
    return names.astype("str").str.normalize("NFKC").str.lower().str.replace(r"^@|\s", "", regex=True)
