"""Hashed n-grams, for the models that go by phrasing and punctuation rather than by subject.

The hashing is compiled here because scikit-learn's is many times slower: see the benchmark `accuracy solvers`.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from seeklib.corpus.markup import CODE, LINK
from seeklib.corpus.patterns import replaced
from seeklib.numerics.arrays import Array, Matrix, compiled

COLUMNS = 2**20
_SPACE = ord(" ")
_REWRITES = (
    (CODE, " code "),
    (LINK, " link "),
    (r"@[\pL\pN_.\-]+", "@"),
    ("’", "'"),
    (r"([^\pL\pM\pN\s'#@])", r" \1 "),
    (r"\s+", " "),
)


def spaced(texts: pd.Series) -> pd.Series:
    """Lower case, with a space around every word and punctuation mark, and marks for the start and the end."""
    texts = texts.astype("str").str.lower()
    for pattern, replacement in _REWRITES:
        texts = replaced(texts, pattern, replacement)
    return "^ " + texts.str.strip() + " $ "


def word_ngrams(texts: pd.Series, longest: int) -> Matrix:
    """1 for each run of up to `longest` words in `spaced` texts."""
    return _ngrams(texts, 1, longest, by_word=True)


def character_ngrams(texts: pd.Series, shortest: int, longest: int) -> Matrix:
    """1 for each run of `shortest` to `longest` UTF-8 bytes in the texts."""
    return _ngrams(texts, shortest, longest, by_word=False)


def _ngrams(texts: pd.Series, shortest: int, longest: int, by_word: bool) -> Matrix:
    column = pa.chunked_array(pa.array(texts, pa.large_string())).combine_chunks()
    offsets = np.frombuffer(column.buffers()[1], np.int64)[column.offset : column.offset + len(column) + 1]
    characters = np.frombuffer(column.buffers()[2] or b"\0", np.uint8)
    used = characters[offsets[0] : offsets[-1]]
    columns = np.empty(
        (np.count_nonzero(used == _SPACE) if by_word else len(used)) * (longest - shortest + 1), np.int32
    )
    starts = np.zeros(len(offsets), np.int32)
    _hash(characters, offsets, shortest, longest, by_word, np.zeros(COLUMNS, np.int32), starts, columns)
    columns = columns[: starts[-1]]
    return Matrix((np.ones(len(columns), np.float32), columns, starts), shape=(len(texts), COLUMNS))


@compiled
def _hash(
    characters: Array, offsets: Array, shortest: int, longest: int, by_word: bool,
    last_text: Array, starts: Array, columns: Array,
) -> None:  # fmt: skip
    """Fills in the last two. `last_text` is scratch space."""
    size = 0
    for text in range(1, len(offsets)):
        for first in range(offsets[text - 1], offsets[text]):
            if by_word and first > offsets[text - 1] and characters[first - 1] != _SPACE:
                continue
            value = np.uint64(14695981039346656037)  # FNV-1a
            length = 0
            for position in range(first, offsets[text]):
                value = (value ^ np.uint64(characters[position])) * np.uint64(1099511628211)
                if not by_word or characters[position] == _SPACE:
                    length += 1
                    column = np.int32((value * np.uint64(11400714819323198485)) >> np.uint64(44))
                    if length >= shortest and last_text[column] != text:
                        last_text[column] = text
                        columns[size] = column
                        size += 1
                    if length == longest:
                        break
        starts[text] = size
