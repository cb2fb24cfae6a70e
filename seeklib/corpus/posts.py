"""Mending the posts table: in time order, and in reply trees."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from seeklib.corpus.markup import reposted_handles
from seeklib.corpus.notes import Notes
from seeklib.corpus.questions import asks_something
from seeklib.corpus.schema import PLACEHOLDERS, blanked

LINKS = ("reply_to", "repost_of", "thread_id")
KINDS = pd.CategoricalDtype(["post", "reply", "repost"])
REPLY_WORDS = ("reply", "replied_to", "comment", "answer")
REPOST_WORDS = ("repost", "retweet", "retweeted", "share")
_PIECE = 500_000


def positions(wanted: pd.Series, among: pd.Series) -> np.ndarray:
    """Where each of `wanted` first stands in `among`, or -1."""
    needles = pa.array(wanted.astype("str"), pa.large_string())
    haystack = pa.array(among.astype("str"), pa.large_string())
    if needles.null_count == len(needles):
        return np.full(len(needles), -1)
    if 2 * (len(needles) - needles.null_count) >= len(haystack):
        return _places(needles, haystack).astype(np.int64)
    found = pc.is_in(haystack, needles.drop_null())  # the hash table is then built of fewer ids
    return np.append(np.flatnonzero(found), -1)[_places(needles, haystack.filter(found))]


def _places(needles: pa.Array, haystack: pa.Array) -> np.ndarray:
    return pc.index_in(needles, haystack, skip_nulls=True).fill_null(-1).to_numpy()


def mend(posts: pd.DataFrame, notes: Notes) -> None:
    """In place and a column at a time, so that a large table is never in memory twice."""
    _forget_future_times(posts, notes)
    take_in_place(posts, list(posts), _time_order(posts))
    authorless = posts.post_id[posts.author_id.isna()]
    notes.add("Posts with no known author: kept, but credited to nobody", authorless, len(authorless) == len(posts))
    notes.add("Posts with no time: kept, but left out of routing", posts.post_id[posts.created_at.isna()])

    for link in LINKS:
        blank = posts[link].isin([*PLACEHOLDERS, "0", "-1"])
        if blank.any():
            posts[link] = blanked(posts[link], blank & (positions(posts[link].where(blank), posts.post_id) < 0))
    stated = posts.kind.str.lower()
    is_repost = (
        stated.isin(REPOST_WORDS) | posts.repost_of.notna() | posts.index.isin(reposted_handles(posts.text).index)
    )
    adopted = _lacks_parent_but_has_thread(posts) & ~is_repost
    if adopted.any():
        posts["reply_to"] = posts.reply_to.mask(adopted, posts.thread_id)
        # A part that was stored before its thread was known took such a post for a thread's first.
        posts["is_question"] = posts.is_question.mask(adopted & (stated == "post"), False)
    posts["reply_inferred"] = posts.reply_inferred.fillna(False).astype(bool) & posts.reply_to.notna() & ~is_repost
    is_reply = (stated.isin(REPLY_WORDS) | posts.reply_to.notna()) & ~posts.reply_inferred
    posts["kind"] = pd.Categorical.from_codes(np.select([is_repost, is_reply], [2, 1], 0), dtype=KINDS)
    # A repost's own text is cut short or empty, so it takes the original's text and tags.
    originals = _originals(posts)
    reposts = np.flatnonzero(originals != posts.index)
    for name in ("text", "tags"):
        if not posts[name].array.take(reposts).equals(posts[name].array.take(originals[reposts])):
            take_in_place(posts, [name], originals)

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


def _forget_future_times(posts: pd.DataFrame, notes: Notes) -> None:
    """One post dated 2099 would move "now". Where most posts lie ahead, it is this computer's clock that is wrong."""
    ahead = posts.created_at > pd.Timestamp.now("UTC") + pd.Timedelta(days=1)
    if 0 < ahead.mean() <= 0.5:
        notes.add("Posts dated in the future: kept, with no time", posts.post_id[ahead], is_loss=True)
        posts["created_at"] = posts.created_at.mask(ahead)


def _lacks_parent_but_has_thread(posts: pd.DataFrame) -> np.ndarray:
    """Whether a post's `thread_id` names a thread's first post in the data, while its `reply_to` names none."""
    roots = positions(posts.thread_id, posts.post_id)
    # Where threads are numbered apart from posts, a thread's number names a post of another thread.
    has_thread = (roots >= 0) & posts.thread_id.isna().to_numpy()[roots]
    return has_thread & (positions(posts.reply_to.where(has_thread), posts.post_id) < 0)


def _originals(posts: pd.DataFrame) -> np.ndarray:
    """For a repost of an earlier post in the data, that post's row; for any other, its own."""
    originals = positions(posts.repost_of, posts.post_id)
    times = posts.created_at.to_numpy("datetime64[us]")
    usable = (originals >= 0) & (posts.kind != "repost").to_numpy()[originals] & (times[originals] <= times)
    return np.where(usable, originals, posts.index)


def take_in_place(posts: pd.DataFrame, columns: list[str], rows: np.ndarray) -> None:
    """Fill `columns` from these `rows`, and leave each in one piece."""
    moved = (rows != posts.index).any()
    for name in (name for name in columns if posts[name].count()):
        _join_pieces(posts, name)
        if moved:  # in pieces, since Arrow's output doubles in size as it grows
            pieces = np.array_split(rows, len(rows) // _PIECE + 1)
            posts[name] = pd.concat([posts[name].take(piece) for piece in pieces], ignore_index=True)
            _join_pieces(posts, name)


def _join_pieces(posts: pd.DataFrame, name: str) -> None:
    """Arrow would join a column's pieces anew whenever rows are taken from it."""
    pa.default_memory_pool().release_unused()
    if posts[name].dtype == "str":
        column = pa.array(posts[name])
        posts[name] = pd.Series(column if isinstance(column, pa.Array) else column.combine_chunks(), dtype="str")
        del column
        pa.default_memory_pool().release_unused()


def reply_parents(posts: pd.DataFrame, notes: Notes) -> np.ndarray:
    """The row that each post replies to, or -1. Impossible links are noted and cut, so the result is a forest."""
    parent = positions(posts.reply_to, posts.post_id)
    parent[(posts.kind == "repost").to_numpy()] = -1
    absent = (posts.kind == "reply") & (parent < 0)
    notes.add("Replies whose parent is not in the data", posts.post_id[absent])

    rows = np.arange(len(posts))
    times = posts.created_at.to_numpy("datetime64[us]")
    early = (parent >= 0) & (times < times[parent])
    notes.add("Replies dated before their parent: not counted as answers", posts.post_id[early])
    parent[early] = -1
    linked = parent >= 0
    if (parent >= rows).any():  # a circle needs a link that does not lead upwards
        from scipy.sparse import coo_array, csgraph  # slow to import, and seldom needed

        links = coo_array((np.ones(linked.sum(), bool), (rows[linked], parent[linked])), shape=(len(posts),) * 2)
        component = csgraph.connected_components(links, connection="strong")[1]
        circular = linked & (component == component[parent])
        notes.add("Replies in a circle: not counted as answers", posts.post_id[circular])
        parent[circular] = -1
    return parent.astype(np.int32)


def as_handle(names: pd.Series) -> pd.Series:
    """Names as they are compared: in lower case, without "@" or spaces."""
    return names.astype("str").str.normalize("NFKC").str.lower().str.replace(r"^@|\s", "", regex=True)
