"""Names for groups of posts: words and phrases that are common in a group and particular to it."""

import html
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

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
_CODE_REACH = 2
_GREETINGS = "cheers dear everybody everyone folks greetings guys hey regards sincerely sorry"
_FILLER = """among anyway basically better bit currently etc example examples first good great idea interested last
like looking lot lots many need new next possible probably second several simple simply sort wondering"""
"""Alone these name nothing, though "first aid" does."""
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
        samples = [_spread(rows, most) for rows in groups]
        table = pd.DataFrame({"name": "", "row": [rows[0] if len(rows) else -1 for rows in groups]})
        if any(map(len, samples)) and not (uses := self._weighted(samples)).empty:
            table.update(self._named(uses, len(groups), count))
        return table.astype({"name": "str", "row": int})

    def topic_names(self, words: Array, counts: Matrix, rows: Array, count: int = 4) -> pd.DataFrame:
        """`names` for the columns of `words` (terms by topics), each from the posts that are most its own.

        `counts` holds the same terms for the posts in `rows`.
        """
        shares = words / (words.sum(axis=1, keepdims=True) + 1e-12)
        present = counts.sign()
        fits = present @ shares / (present.sum(axis=1)[:, None] + 5)  # so that a post of two words fits nothing well
        size = min(_TOPIC_POSTS, max(10, len(rows) // words.shape[1]))
        return self.names([rows[best(fit, min(size, int(np.count_nonzero(fit))))] for fit in fits.T], count)

    def _weighted(self, groups: Sequence[Array]) -> pd.DataFrame:
        """By `group`, the `_uses` of phrases that enough `authors` have, each with its post's `share` of the group."""
        rows = np.concatenate(groups).astype(int)
        posts = pd.DataFrame({"group": np.repeat(range(len(groups)), list(map(len, groups))), "row": rows})
        posts["author"] = self._authors[rows]
        posts["opening"] = pd.factorize(self._texts.iloc[rows].str[:60])[0]
        # An author's hundredth post adds less than another's first, and so does the hundredth copy of a text.
        by_author, copies = (posts.groupby(["group", key]).row.transform("size") for key in ("author", "opening"))
        weights = (by_author * copies) ** -0.5
        posts["share"] = weights / weights.groupby(posts.group).transform("sum")
        posts["enough"] = np.sqrt(posts.groupby("group").author.transform("nunique")).clip(upper=3)
        uses = posts.merge(self._uses(np.unique(rows)))
        uses["authors"] = uses.groupby(["group", "phrase"]).author.transform("nunique")
        return uses[uses.authors >= uses.enough]

    def _named(self, uses: pd.DataFrame, groups: int, count: int) -> pd.DataFrame:
        """By group, the `name` and the typical `row`."""
        by_phrase = uses.groupby(["group", "phrase"], as_index=False)
        phrases = by_phrase.agg(share=("share", "sum"), authors=("authors", "first"))
        in_others = (phrases.groupby("phrase").share.transform("sum") - phrases.share) / groups
        usual = np.maximum(phrases.phrase.map(self._background).fillna(0), in_others) + 1 / self._sampled
        surely = phrases.share * (1 - 0.8 / np.sqrt(phrases.authors))  # less what few authors could give by luck
        phrases["score"] = surely * np.log(phrases.share / usual).clip(lower=0.01)
        phrases.loc[phrases.phrase.str.contains(" "), "score"] *= 1.3  # a phrase says more than either of its words
        leading = phrases.sort_values("score", ascending=False, kind="stable").groupby("group").head(10 * count)
        names = leading.groupby("group").phrase.agg(lambda ranked: ", ".join(_distinct(ranked)[:count]))
        scored = uses.merge(leading[["group", "phrase", "score"]], "left")
        posts = scored.groupby(["group", "row"]).score.agg(["sum", "size"]).reset_index("group")
        fits = posts["sum"] / np.sqrt(posts["size"] + 10)
        return pd.DataFrame({"name": names, "row": fits.groupby(posts.group).idxmax()})

    def _uses(self, rows: Array) -> pd.DataFrame:
        """A `row` for each `phrase` of one or two plain words in those posts."""
        by_post = [self._chunks(text) for text in self._texts.iloc[rows].tolist()]
        rows = np.repeat(rows, list(map(len, by_post)))
        codes, distinct = pd.factorize(np.fromiter(chain.from_iterable(by_post), object))
        chunks = _described(distinct).take(codes)
        # Code is often unmarked, so the words beside its signs go too.
        in_code = chunks.is_sign.rolling(2 * _CODE_REACH + 1, min_periods=1, center=True).sum() > 0
        usable = (chunks.is_usable & ~in_code).to_numpy()
        joins = usable & ~chunks.word.str.startswith("#").to_numpy()
        firsts = np.flatnonzero(joins[:-1] & ~chunks.stops.to_numpy()[:-1] & joins[1:])
        words = chunks.word.array
        singles = pd.DataFrame({"row": rows[usable], "phrase": words[usable]})
        singles = singles[~singles.phrase.isin(_FILLER.split())]
        pairs = pd.DataFrame({"row": rows[firsts], "phrase": words[firsts] + " " + words[firsts + 1]})
        return pd.concat([singles, pairs]).drop_duplicates().sort_values("row", kind="stable")

    def _chunks(self, text: str) -> list[str]:
        """The prose, split at spaces. Commas end each line, so that no phrase or code reaches into the next."""
        lines = [line for line in text[:_LONGEST_TEXT].splitlines() if line not in self._boilerplate]
        prose = _NOT_PROSE.sub(" , ", html.unescape("\n".join(lines)))
        return [chunk for line in prose.splitlines() for chunk in (line + " ," * _CODE_REACH).split()]


def _described(chunks: Array) -> pd.DataFrame:
    """Each chunk's `word`, and whether that `is_usable`, punctuation `stops` it, or the chunk `is_sign` of code."""
    matches = [_WORD.fullmatch(chunk) for chunk in chunks]
    words = [match["word"].lower().replace("’", "'").removesuffix("'s") if match else "" for match in matches]
    table = pd.DataFrame({"word": pd.array(words, "str")})
    is_long = (table.word.str.len() > 2) | (table.word >= "\u2e80")  # from there on, one character can be a word
    table["is_usable"] = is_long & meaningful(pd.Index(table.word)) & ~table.word.isin(_GREETINGS.split())
    table["stops"] = np.array([bool(match and match["stop"]) for match in matches], bool)
    table["is_sign"] = np.array([bool(_CODE_SIGN.search(chunk)) for chunk in chunks], bool)
    return table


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
