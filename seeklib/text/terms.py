"""The one text pipeline: posts in, counts of stemmed words, #hashtags and @mentions out."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
import Stemmer
from scipy import sparse

from seeklib.corpus.markup import CODE
from seeklib.numerics.arrays import Array, Matrix

_BATCH = 250_000
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\w--[{_UNSPACED}\u200d\ufe0f]]"
_TOKEN = regex.compile(
    rf"""(?:https?://(?:www\.)?|www\.)(?P<site>[\w.\-]*\w)[!-~]*
    | (?<!{_LETTER}|@|(?<!\bw)/)(?P<mention>@{_LETTER}+(?:[.@\-]{_LETTER}+)*)
    | (?<!{_LETTER}|[\#/])(?P<hashtag>\#[\d_]*\p{{L}}\w*)
    | (?P<unspaced>[{_UNSPACED}]+)
    | (?P<word>{_LETTER}+(?:'{_LETTER}+)*(?:(?:\+\+|\#)(?!\w))?)
    | (?P<emoji>\p{{Extended_Pictographic}})""",
    regex.VERBOSE | regex.VERSION1,
)
_PLAIN = re.compile(r"""[("]?((?:[#@][A-Za-z])?[A-Za-z0-9]+)[.,:;!?)"]*""")
"""Most chunks, for which `_TOKEN` would give the same, more slowly."""
_FUNCTION_WORDS = """a able about actually after again all almost already also always am an and another any anybody
anyone anything are aren't around as at away back be because been before being both but by can can't cannot could
couldn't did didn't do does doesn't doing don't each either else enough even ever every for from get go going got had
has have haven't having he hello her here hers herself hi him himself his how however i i'd i'll i'm i've if im in
instead into is isn't it it'll its itself just know let may maybe me might more most much must my myself never no nor
not now of off on once one only onto or other our out over own please quite really rt same say see seem shall she
should so some someone something still such sure than thank that the their them themselves then there these they
they're thing think this those though through to too try until up us use very want was wasn't way we we'd we'll we're
we've well were what when where whether which while who whom whose why will with without won't would wouldn't yes yet
you you'd you'll you're you've your yourself"""


def tokens(chunk: str) -> list[str]:
    """The unstemmed tokens in a piece of text. Links give their site; scripts without spaces, character pairs."""
    if plain := _PLAIN.fullmatch(chunk):
        return [plain[1].lower()]
    found = []
    for match in _TOKEN.finditer(unicodedata.normalize("NFKC", html.unescape(chunk)).casefold().replace("’", "'")):
        token = match[match.lastgroup]
        if match.lastgroup == "unspaced":
            found += [token[start : start + 2] for start in range(max(1, len(token) - 1))]
        else:
            found.append(token)
    return found


def stemmer() -> Callable[[str], str]:
    """A new one for each job, since a stemmer must not be shared between threads."""
    stem = Stemmer.Stemmer("english", 0).stemWord
    return lambda token: token if token[0] in "#@" or "." in token else stem(token)


_FUNCTION_STEMS = frozenset(map(stemmer(), _FUNCTION_WORDS.split()))


def without_code_marks(text: str) -> str:
    """Inside code, `#include` and `@property` are plain words."""
    return re.sub(CODE, lambda code: re.sub("[#@]", " ", code[0]), text)


@dataclass(frozen=True)
class Terms:
    """Counts of terms by text. Terms are numbered by first use, so later texts never renumber earlier ones."""

    counts: Matrix
    ids: dict[str, int]
    spellings: Array
    """For showing a stem: the first word that gave it."""
    initials: Array
    is_content: Array
    """Terms that say what a text is about: no function words, bare numbers or mentions."""

    def __getstate__(self) -> dict[str, Any]:
        """Arrow arrays pickle many times faster than their strings would one by one."""
        strings = {"ids": list(self.ids), "spellings": self.spellings}
        return vars(self) | {name: pa.array(values, pa.large_string()) for name, values in strings.items()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stems, spellings = (state[name].to_numpy(zero_copy_only=False) for name in ("ids", "spellings"))
        vars(self).update(state, ids=dict(zip(stems, range(len(stems)), strict=True)), spellings=spellings)

    def starting_with(self, mark: str) -> Array:
        """The terms whose first character is `mark`."""
        return np.flatnonzero(self.initials == mark)

    def extended(self, texts: pd.Series) -> "Terms":
        """What `count_terms` gives for these texts followed by `texts`, which alone are read."""
        later = count_terms(texts)
        ids = self.ids.copy()
        numbers = np.array([ids.setdefault(term, len(ids)) for term in later.ids], np.int32)
        is_new = numbers >= len(self.ids)
        blocks = [
            Matrix((self.counts.data, self.counts.indices, self.counts.indptr), (self.counts.shape[0], len(ids))),
            Matrix((later.counts.data, numbers[later.counts.indices], later.counts.indptr), (len(texts), len(ids))),
        ]
        blocks[1].sort_indices()
        return Terms(
            counts=sparse.vstack(blocks, format="csr"),
            ids=ids,
            spellings=np.append(self.spellings, later.spellings[is_new]),
            initials=np.append(self.initials, later.initials[is_new]),
            is_content=np.append(self.is_content, later.is_content[is_new]),
        )

    def find(self, text: str) -> tuple[Array, Array]:
        """The known terms of a new text, and how often each occurs."""
        return self.known(count_terms(pd.Series([text])))

    def known(self, text: "Terms") -> tuple[Array, Array]:
        """As `find`, for one text that has been counted by itself."""
        ids = np.array([self.ids.get(term, -1) for term in text.ids], np.int32)
        order = np.argsort(ids)[(ids < 0).sum() :]
        return ids[order], text.counts.data[order]

    def unknown(self, text: "Terms") -> Array:
        """How often each content word of one text occurs that is none of these terms."""
        return text.counts.data[text.is_content & np.array([term not in self.ids for term in text.ids], bool)]


def count_terms(texts: pd.Series) -> Terms:
    """The terms of each text.

    >>> terms = count_terms(pd.Series(["Brewing, brewed #stout"]))
    >>> dict(zip(terms.ids, terms.counts.data.tolist()))
    {'brew': 2.0, '#stout': 1.0}
    """
    # Arrow splits at spaces, and Python cleans each distinct chunk once, however often it occurs.
    stem = stemmer()
    ids = dict[str, int]()
    spellings = list[str]()
    seen: dict[str, list[int]] = {}

    def term_ids(chunk: str) -> list[int]:
        found = seen[chunk] = []
        for token in tokens(chunk):
            found.append(ids.setdefault(stem(token), len(ids)))
            if len(ids) > len(spellings):
                spellings.append(token)
        return found

    # These grow in place, where stacking blocks would hold the whole matrix twice.
    values = bytearray()
    columns = bytearray()
    lengths = bytearray(4)
    for start in range(0, max(len(texts), 1), _BATCH):
        batch = texts.iloc[start : start + _BATCH].astype("str").fillna("").reset_index(drop=True)
        coded = batch.str.contains("`", regex=False)
        if coded.any():
            batch[coded] = batch[coded].map(without_code_marks)
        split = pc.utf8_split_whitespace(pa.chunked_array(pa.array(batch, pa.large_string())).combine_chunks())
        chunks = split.flatten().dictionary_encode()
        terms = [seen.get(chunk) or term_ids(chunk) for chunk in chunks.dictionary.to_pylist()]
        by_text = _ones(chunks.indices.to_numpy(), split.offsets.to_numpy(), len(terms))
        sizes = np.fromiter(map(len, terms), np.int32, len(terms))
        by_chunk = _ones(np.fromiter(chain.from_iterable(terms), np.int32), np.append(0, sizes.cumsum()), len(ids))
        block = by_text @ by_chunk
        block.sort_indices()
        values += block.data.tobytes()
        columns += block.indices.astype(np.int32).tobytes()
        lengths += np.diff(block.indptr).astype(np.int32).tobytes()
    starts = np.frombuffer(lengths, np.int32).cumsum(dtype=np.int32 if len(values) < 2**33 else np.int64)
    counts = Matrix(
        (np.frombuffer(values, np.float32), np.frombuffer(columns, np.int32), starts), (len(texts), len(ids))
    )
    if len(texts) > _BATCH:
        pa.default_memory_pool().release_unused()
    is_content = [not (term[0] == "@" or term.isdigit() or term in _FUNCTION_STEMS) for term in ids]
    return Terms(counts, ids, np.array(spellings, object), np.array(list(ids), "U1"), np.array(is_content, bool))


def _ones(columns: Array, starts: Array, width: int) -> Matrix:
    entries = np.ones(len(columns), np.float32), np.asarray(columns, np.int32), starts.astype(np.int32)
    return Matrix(entries, shape=(len(starts) - 1, width))
