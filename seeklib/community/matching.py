"""Which posts hold a query's words. The word counts narrow them down, and Arrow's regular expressions decide."""

import re

import numpy as np
import pandas as pd
import regex

from seeklib.corpus import Corpus
from seeklib.corpus.patterns import having
from seeklib.history.history import History
from seeklib.numerics.arrays import Array, Matrix
from seeklib.text.terms import stemmer, tokens

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_EMOJI_STYLE = "\ufe0f"
_EDGE = rf"[^\pL\pN\pM_]|[{_UNSPACED}{_EMOJI_STYLE}]"
"""What may stand beside a whole word. Arrow's own \\b knows only ASCII."""
_LINK_WITH_PATH = r"(?:https?://|www\.)[^\s/]{5,}/\S"
"""The word counts know a link by its site alone. A host as short as t.co has only a code for a path."""
_PIECE = 500_000


def phrases(query: str) -> list[str]:
    """The words and quoted phrases of a query.

    >>> phrases('rigged “voter  fraud” #maga')
    ['rigged', 'voter fraud', '#maga']
    """
    found = re.findall(r'"([^"]*)"|([^\s"]+)', re.sub("[“”„]", '"', query))
    return [phrase for quoted, word in found if (phrase := " ".join((quoted or word).split()))]


def _pattern(phrase: str, before: str, after: str) -> str:
    """`before` and `after` keep a word from matching inside a longer one."""
    is_prefix = phrase.endswith("*") and len(phrase) > 1
    phrase = phrase[:-1] if is_prefix else phrase
    body = re.sub("['’]", "['’]", r"[\s\pZ]+".join(map(re.escape, phrase.split())))
    start = "" if regex.match(_EDGE, phrase[0]) else before
    if is_prefix:
        return rf"{start}{body}\w*"
    return start + body + ("" if regex.match(_EDGE, phrase[-1]) else after)


def marked(text: str, query: str) -> list[str]:
    """`text` in pieces, of which every second one matches a word or phrase of `query`.

    >>> marked("Vote, voters!", "vote")
    ['', 'Vote', ', voters!']
    """
    wanted = sorted(phrases(query), key=len, reverse=True)
    patterns = [_pattern(phrase, f"(?<=^|{_EDGE})", f"(?=$|{_EDGE})") for phrase in wanted]
    return regex.split(f"(?i)({'|'.join(patterns)})", text) if patterns else [text]


class WordIndex:
    """`History.words` by term. Get it with `corpus.derived(WordIndex)`."""

    def __init__(self, corpus: Corpus) -> None:
        words = corpus.derived(History).words
        counts = words.counts
        self._texts = corpus.posts.text
        self._ids = words.ids
        self._by_term = Matrix((np.ones(counts.nnz, bool), counts.indices, counts.indptr), counts.shape).tocsc()
        terms = pd.Series(list(words.ids), dtype="str")
        self._compounds = terms[having(terms, rf".(?:{_EDGE})")]
        self._unindexed = having(self._texts, _LINK_WITH_PATH).to_numpy(copy=True)
        self._unindexed[counts.shape[0] :] = True  # posts with no time

    def matching(self, query: str, among: Array) -> Array:
        """The rows that hold every word and phrase of `query`, of those where `among` is true."""
        wanted = phrases(query)
        for phrase in wanted:
            for token in tokens(re.sub(r"\S+\*$", "", phrase)):
                if token not in ("http", "https", "www"):
                    among = among & self._may_hold(token.lstrip("#@") or token)
        rows = np.flatnonzero(among)
        for phrase in wanted:
            pattern = "(?i)" + _pattern(phrase, f"(?:^|{_EDGE})", f"(?:$|{_EDGE})")
            pieces = np.array_split(rows, len(rows) // _PIECE + 1)
            rows = np.concatenate([piece[having(self._texts.take(piece), pattern).to_numpy()] for piece in pieces])
        return rows

    def _may_hold(self, word: str) -> Array:
        """The word may stand alone, as a hashtag or mention, or inside a term such as a site or l'eau."""
        stem = stemmer()(word)
        terms = [self._ids[term] for term in (stem, f"#{word}", f"@{word}") if term in self._ids]
        terms += list(self._compounds.index[having(self._compounds, f"{re.escape(word)}|{re.escape(stem)}")])
        possible = self._unindexed.copy()
        possible[self._by_term[:, terms].indices] = True
        return possible
