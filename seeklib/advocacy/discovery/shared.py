"""The things that posts share: links, texts, reposts, near copies, tags and phrases.

Each function gives a table of uses, with the `row` of a post and the `thing` that it uses.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse.csgraph import connected_components

from seeklib.corpus.markup import LINK
from seeklib.corpus.patterns import having, replaced
from seeklib.history.history import History
from seeklib.numerics.arrays import Array, Matrix, tally
from seeklib.text.naming import meaningful

SHORTEST_TEXT = 20
"""Shorter texts, such as "Thank you!", coincide by chance."""
NEAR = 0.7
"""Near copies have this share of their words in common (Jaccard), and at least `FEWEST_WORDS` each."""
FEWEST_WORDS = 6
MOST_IN_CODE = 0.25
"""A hashtag is taken for code if a greater share of its posts have signs of code."""
_CODE_SIGNS = r"[{}]|:=|\w::\w|\w\(\)|\);|<[\w/.]+>|#(?:include|define|ifn?def|endif)\b"
_FEWEST_USES = 5
_BANDS = 8
_BATCH = 250_000
_TRACKING = r"(?:utm_\w+|fbclid|gclid|dclid|msclkid|igsh|igshid|mc_[ce]id|ref_src|ref_url|smid|cmpid|xtor|wt_\w+|si)"


def addresses(texts: pd.Series) -> pd.Series:
    """Each link in the texts, under its text's index, without its scheme, tracking marks or closing punctuation.

    >>> addresses(pd.Series(["See (https://www.Town.example/vote?utm_source=x&day=3&fbclid=1)."])).tolist()
    ['town.example/vote?day=3']
    """
    chunks = _chunks(replaced(texts[having(texts, LINK)], f"({LINK})", r" \1"))
    links = replaced(
        chunks[having(chunks, f"^{LINK}")], r"^(?:https?://)?(?:www\.|m\.|mobile\.)?|[.,;:!?)\]>\"'…]+$", ""
    )
    links = replaced(links, r"&amp;|\?", "&")
    links = replaced(links, rf"(?i)[&#]{_TRACKING}=[^&#]*", "")
    links = replaced(links, r"^((?:twitter|x)\.com/\w+/status/\d+)&.*", r"\1")
    links = replaced(replaced(links, r"^([^&]*?)/?&", r"\1?"), "/$", "")
    links = sites(links).str.lower() + replaced(links, "^[^/?]*", "")
    # A link that was cut short, such as "https://t.c…", would match every other.
    return links[having(links, r"^[^/]+\.\pL\pL") & (links != "t.co")]


def sites(links: pd.Series) -> pd.Series:
    """The site of each of the `addresses`."""
    return replaced(links, "[/?].*", "")


def wording(texts: pd.Series) -> pd.Series:
    """The texts in lower case, without links and mentions, which differ from copy to copy."""
    bare = replaced(texts, rf"^RT @\w+:?|{LINK}|@\w+", " ").str.lower()
    return replaced(bare, r"\s\s+|[\t\n\r]", " ").str.strip(" '\"")


def own_addresses(history: History) -> pd.Series:
    """The `addresses` in all posts but the reposts of a known original."""
    return pd.concat(map(addresses, _own_texts(history)))


def links(history: History) -> pd.DataFrame:
    return _uses(own_addresses(history))


def texts(history: History) -> pd.DataFrame:
    """Hashes find the repeated ones, so that the texts of a large corpus are never in memory twice."""
    hashes = np.zeros(len(history.posts), np.uint64)
    for batch in _own_texts(history):
        words = wording(batch)
        words = words[words.str.len() >= SHORTEST_TEXT]
        hashes[words.index] = pd.util.hash_array(words.to_numpy(object), categorize=False)
    ordered = np.sort(hashes)
    repeated = np.unique(ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] > 0)])
    return _uses(wording(history.posts.text.take(np.flatnonzero(pd.Index(hashes).isin(repeated)))))


def reposts(history: History) -> pd.DataFrame:
    return _uses(history.posts.repost_of.dropna())


def tags(history: History) -> pd.DataFrame:
    """Without hashtags such as `#include`, which are found in code that is not marked as code."""
    by_post = history.tags.by_post
    tagged = np.flatnonzero(np.diff(by_post.indptr))
    in_code = having(history.posts.text.iloc[tagged], _CODE_SIGNS).to_numpy(np.float32) @ by_post[tagged]
    is_tag = (in_code <= MOST_IN_CODE * by_post.sum(axis=0)) | (history.tags.filed.sum(axis=0) > 0)
    rows, numbers = by_post.multiply(is_tag).nonzero()
    return _uses(pd.Series(("#" + history.tags.names)[numbers], rows, "str"))


def phrases(history: History) -> pd.DataFrame:
    """Three words in a row, the outer two with a meaning of their own, that occur five times in a batch of posts."""
    found = []
    for start in range(0, len(history.times), _BATCH):
        words = _chunks(replaced(wording(history.posts.text.iloc[start : start + _BATCH]), r"([.,;:!?\"”])", r" \1"))
        codes, spellings = pd.factorize(words)
        is_plain = having(pd.Series(spellings), r"^[\pL\pM]+$").to_numpy() & (np.bincount(codes) >= _FEWEST_USES)
        is_telling = is_plain & (spellings.str.len() > 2)
        is_telling[is_telling] = meaningful(spellings[is_telling])
        telling = is_telling[codes]
        rows = words.index.to_numpy()
        firsts = np.flatnonzero(telling[:-2] & is_plain[codes[1:-1]] & telling[2:] & (rows[:-2] == rows[2:]))
        triples = (codes[firsts] * len(spellings) + codes[firsts + 1]) * len(spellings) + codes[firsts + 2]
        keys = pd.factorize(triples)[0]
        firsts = firsts[np.bincount(keys)[keys] >= _FEWEST_USES]
        first, second, third = (spellings[codes[firsts + step]] for step in range(3))
        found.append(pd.Series(first + " " + second + " " + third, rows[firsts], "str"))
    return _uses(pd.concat(found))


def uses_of(history: History, kind: Callable[[History], pd.DataFrame]) -> pd.DataFrame:
    """`kind(history)`, computed once. `kind` is one of `links`, `texts`, `reposts`, `tags` and `phrases`."""
    return history.corpus.cached(kind, (), lambda: kind(history))


def copies(history: History) -> dict[str, pd.DataFrame]:
    """The uses of the three things that a post can copy exactly."""
    return {"text": uses_of(history, texts), "link": uses_of(history, links), "repost": uses_of(history, reposts)}


def numbered(history: History, kinds: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Several tables of uses as one, by thing and time. Columns `row`, `thing` (a number), `what` and `person`."""
    parts = []
    count = 0
    for what, uses in kinds.items():
        parts.append(pd.DataFrame({"row": uses.row, "thing": uses.thing.cat.codes.astype(int) + count, "what": what}))
        count += len(uses.thing.cat.categories)
    uses = pd.concat(parts).astype({"what": pd.CategoricalDtype(list(kinds))})
    uses["person"] = history.authors[uses.row]
    return uses[uses.person >= 0].sort_values(["thing", "row"], ignore_index=True)


def near_copies(history: History, window: float) -> pd.DataFrame:
    """Posts within `window` seconds of one with nearly the same words.

    MinHash proposes each post's latest likeness, and the words confirm it, so the work is linear however many copies
    there are. Eight bands of two hashes find 99% of the pairs at the threshold.
    """
    counted = np.flatnonzero([term[0] != "@" and "." not in term for term in history.words.ids])
    is_own = history.posts.repost_of.isna().to_numpy()
    hashes = np.random.default_rng(0).integers(2**31, size=(_BANDS, 2, len(counted)), dtype=np.int32)
    pairs = []
    for start in range(0, len(is_own), _BATCH):
        first = history.times.searchsorted(history.times[start] - window)  # so that no pair is cut in two
        rows = first + np.flatnonzero(is_own[first : start + _BATCH])
        sets = history.words.counts[rows][:, counted].astype(bool)
        is_long = np.diff(sets.indptr) >= FEWEST_WORDS
        pairs.append(rows[is_long][_alike(sets[is_long], history.times[rows[is_long]], window, hashes)])
    rows, ends = np.unique(np.hstack(pairs), return_inverse=True)
    earlier, later = ends.reshape(2, -1)
    families = connected_components(tally(earlier, later, (len(rows), len(rows))), directed=False)[1]
    return _uses(pd.Series(families, rows))


def _alike(sets: Matrix, times: Array, window: float, hashes: Array) -> Array:
    """The earlier and the later row of each pair of near copies."""
    proposed = []
    for band in hashes:
        high, low = (np.minimum.reduceat(values[sets.indices], sets.indptr[:-1]) for values in band)
        keys = high.astype(np.int64) << 32 | low
        order = np.argsort(keys, kind="stable")
        close = (np.diff(keys[order]) == 0) & (np.diff(times[order]) <= window)
        proposed.append(order[:-1][close] * len(times) + order[1:][close])
    earlier, later = np.divmod(np.unique(np.concatenate(proposed)), max(len(times), 1))
    common = sets[earlier].multiply(sets[later]).sum(axis=1)
    sizes = np.diff(sets.indptr)
    return np.array([earlier, later])[:, common >= NEAR * (sizes[earlier] + sizes[later] - common)]


def _own_texts(history: History) -> Iterator[pd.Series]:
    """In batches. A repost is known by its original's id where there is one, and otherwise by its text."""
    for start in range(0, len(history.posts), _BATCH):
        batch = history.posts.iloc[start : start + _BATCH]
        yield batch.text[batch.repost_of.isna()]


def _chunks(texts: pd.Series) -> pd.Series:
    split = pc.utf8_split_whitespace(pa.array(texts, pa.large_string()))
    return pd.Series(pc.list_flatten(split), texts.index[pc.list_parent_indices(split).to_numpy()], "str")


def _uses(things: pd.Series) -> pd.DataFrame:
    """What is used once is shared with nobody, and is left out."""
    things = things[things.duplicated(keep=False).to_numpy()]
    codes, names = pd.factorize(things)
    uses = pd.DataFrame({"row": things.index.to_numpy(np.int64), "thing": pd.Categorical.from_codes(codes, names)})
    return uses.drop_duplicates(ignore_index=True)
