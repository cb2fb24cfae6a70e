"""Names for groups of posts: words and phrases that are common in a group and particular to it."""

import html
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import regex

from seeklib.corpus.markup import CODE, LINK
from seeklib.numerics.arrays import Array, Matrix, best
from seeklib.text.terms import count_terms, stemmer

GivenName = tuple[tuple[str, ...], str]
"""The marks that a group had, such as its chief words or members, and the name that the analyst gave it."""
_SAMPLE = 6_000
_TOPIC_POSTS = 150
_LONGEST_TEXT = 1_500
_NOT_PROSE = regex.compile(rf"{CODE}|{LINK}|\S*@\S+|(?m:^\s*>[^\n]*)")
_CODE_SIGN = regex.compile(
    r"[\p{Sm}{}\[\]\\`]|^[:;]$|\w[(.]\w|\(\)|::|^[^#]*(?:_|\p{Ll}\p{Lu})|^#(?:include|define|ifn?def|endif|check|eval)$"
)
_WORD = regex.compile(
    r"""[("'“‘*]*(?P<word>#\pL[\w\pM]{1,40}|\pL[\pL\pM'’-]{0,23}(?<![-'’]))(?P<stop>[.,:;!?)"'”’*…]*)"""
)


def meaningful(words: pd.Index) -> Array:
    """For each of `words`, whether it says what a text is about, as "the" and "thanks" do not."""
    terms = count_terms(words.to_series())
    return terms.counts @ terms.is_content.astype(np.float32) > 0


def recognised(marks: Collection[str], groups: Sequence[Collection[str]]) -> int | None:
    """The position of the group that has the most of `marks`, if that is over half of them."""
    shared = [len(set(marks).intersection(group)) for group in groups]
    return int(np.argmax(shared)) if max(shared, default=0) > len(marks) / 2 else None


def given_names(groups: Sequence[Collection[str]], given: Iterable[GivenName]) -> list[str]:
    """For each group of marks, the last name given to it, or "". So a name outlasts a refit that shifts the groups.

    >>> given_names([["hops", "malt"], ["keg", "tap", "gas"]], [(("keg", "tap", "leak"), "Kegging")])
    ['', 'Kegging']
    """
    names = {recognised(marks, groups): name for marks, name in given}
    return [names.get(place, "") for place in range(len(groups))]


class Namer:
    """Names groups of `texts`, which are known by their position. `authors` has a number for each text's author.

    Only plain words in prose can be in a name: no code, markup, quoted or boilerplate lines. Three authors must use
    them (fewer in a group of under five authors), which keeps out typos and signatures.

    >>> texts = pd.Series(["Dry hops smell great", "I use dry hops", "The leak is in keg_2", "A leak, again"])
    >>> Namer(texts, np.arange(4)).names([np.array([0, 1]), np.array([2, 3])])
           name  row
    0  dry hops    0
    1      leak    2
    """

    def __init__(self, texts: pd.Series, authors: Array) -> None:
        self._texts = texts
        self._authors = authors
        rows = _spread(np.arange(len(texts)), _SAMPLE)
        # Unlike a campaign's pasted lines, boilerplate is common from the first posts to the last.
        self._boilerplate = set.intersection(*(_common_lines(texts.iloc[part]) for part in np.array_split(rows, 3)))
        self._background = self._uses(rows).phrase.value_counts() / len(rows)
        self._sampled = len(rows)

    def names(self, groups: Sequence[Array], count: int = 3) -> pd.DataFrame:
        """For each group of rows, a `name` of up to `count` parts, and the `row` of a typical post.

        A group with no usable words has an empty name, and one with no posts has the row -1.
        """
        most = max(300, 2 * _SAMPLE // max(len(groups), 2))
        uses = [self._weighted(_spread(rows, most)) for rows in groups]
        overall = pd.concat(uses).groupby("phrase").share.sum() if uses else pd.Series()
        named = [self._name(own, overall, len(groups), count) for own in uses]
        named = [name or ("", rows[0] if len(rows) else -1) for name, rows in zip(named, groups, strict=True)]
        return pd.DataFrame(named, columns=["name", "row"]).astype({"name": "str", "row": int})

    def topic_names(self, words: Array, counts: Matrix, rows: Array, count: int = 4) -> pd.DataFrame:
        """`names` for the columns of `words` (terms by topics), each from the posts that are most its own.

        `counts` holds the same terms for the posts in `rows`.
        """
        shares = words / (words.sum(axis=1, keepdims=True) + 1e-12)
        present = counts.sign()
        fits = present @ shares / (present.sum(axis=1)[:, None] + 5)  # so that a post of two words fits nothing well
        size = min(_TOPIC_POSTS, max(10, len(rows) // words.shape[1]))
        return self.names([rows[best(fit, min(size, int(np.count_nonzero(fit))))] for fit in fits.T], count)

    def _weighted(self, rows: Array) -> pd.DataFrame:
        """The `_uses` of phrases that enough `authors` have, each with its post's `share` of the group."""
        uses = self._uses(rows)
        # An author's hundredth post adds less than another's first, and so does the hundredth copy of a text.
        authors = pd.Series(self._authors[rows], rows)
        openings = pd.factorize(self._texts.iloc[rows].str[:60])[0]
        weights = (authors.map(authors.value_counts()) * np.bincount(openings)[openings]) ** -0.5
        uses["share"] = uses.row.map(weights / weights.sum())
        uses["authors"] = uses.row.map(authors).groupby(uses.phrase).transform("nunique")
        return uses[uses.authors >= min(3, np.ceil(np.sqrt(authors.nunique())))]

    def _name(self, uses: pd.DataFrame, overall: pd.Series, groups: int, count: int) -> tuple[str, int] | None:
        if uses.empty:
            return None
        phrases = uses.groupby("phrase").agg(share=("share", "sum"), authors=("authors", "first"))
        in_others = (overall[phrases.index] - phrases.share) / groups
        usual = np.maximum(self._background.reindex(phrases.index, fill_value=0), in_others) + 1 / self._sampled
        surely = phrases.share * (1 - 0.8 / np.sqrt(phrases.authors))  # less what few authors could give by luck
        scores = surely * np.log(phrases.share / usual).clip(lower=0.01)
        scores[scores.index.str.contains(" ")] *= 1.3  # a phrase says more than either of its words
        scores = scores.nlargest(10 * count)
        fits = uses.phrase.map(scores).groupby(uses.row).agg(["sum", "size"])
        return ", ".join(_distinct(scores.index)[:count]), int((fits["sum"] / np.sqrt(fits["size"] + 10)).idxmax())

    def _uses(self, rows: Array) -> pd.DataFrame:
        """A `row` for each `phrase` of one or two words in those posts."""
        runs = [(row, run) for row, text in zip(rows, self._texts.iloc[rows], strict=True) for run in self._prose(text)]
        words = pd.Index(sorted({word for _, run in runs for word in run}), dtype="str")
        usable = {word for word in words[meaningful(words)] if len(word) > 2 or word >= "\u2e80"}
        found = {(row, word) for row, run in runs for word in run if word in usable}
        for row, run in runs:
            pairs = (" ".join(pair) for pair in pairwise(run) if usable.issuperset(pair))
            found.update((row, pair) for pair in pairs if "#" not in pair)
        return pd.DataFrame(sorted(found), columns=["row", "phrase"]).astype({"row": int, "phrase": "str"})

    def _prose(self, text: str) -> list[list[str]]:
        """The runs of plain words between punctuation. Code is often unmarked, so words beside its signs go too."""
        lines = [line for line in text[:_LONGEST_TEXT].splitlines() if line not in self._boilerplate]
        runs: list[list[str]] = []
        for line in _NOT_PROSE.sub(" , ", html.unescape("\n".join(lines))).splitlines():
            chunks = line.split()
            signs = [place for place, chunk in enumerate(chunks) if _CODE_SIGN.search(chunk)]
            in_code = {place + step for place in signs for step in range(-2, 3)}
            runs.append([])
            for place, chunk in enumerate(chunks):
                word = None if place in in_code else _WORD.fullmatch(chunk)
                if word:
                    runs[-1].append(word["word"].lower().replace("’", "'").removesuffix("'s"))
                if not word or word["stop"]:
                    runs.append([])
        return runs


def _common_lines(texts: pd.Series) -> set[str]:
    lines = Counter(line for text in texts.unique() if "\n" in text for line in set(text.splitlines()))
    return {line for line, count in lines.items() if count >= max(3, len(texts) / 200)}


def _spread(rows: Array, most: int) -> Array:
    return np.unique(rows)[:: 1 + len(rows) // most]


def _distinct(phrases: Iterable[str]) -> list[str]:
    """Without those that repeat a word of an earlier one, as "hop" and "#dryhops" repeat "dry hops"."""
    stem = stemmer()
    said: set[str] = set()
    kept = []
    for phrase in phrases:
        words = phrase.lstrip("#").split()
        stems = {stem(word) for word in [*words, "".join(words)]}
        if said.isdisjoint(stems):
            kept.append(phrase)
            said |= stems
    return kept
