"""Telling which words could name someone in the data, so that pseudonyms hide those and no others."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import Array
from seeklib.text.tags import split_tags
from seeklib.text.terms import tokens

HANDLE = r"@?\w+(?:[.@\-]\w+)*"
MANY_PEOPLE = 5
_POSTS_READ = 60_000
_FOUND_INSIDE_WORDS = 5
_OFTEN_LOWER_CASE = 0.25
_OFTEN_A_PLACE = 0.08
_LONGEST_SURNAME = 12
_MARKS = "\"“”‘’'()[]{}<>.,;:!?…*_-–—"


def _pieces(text: str) -> list[str]:
    """Its runs of letters, split at capitals too, as the text pipeline spells them."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
    return tokens(" ".join(re.findall(r"[^\W\d_]+", spaced)))


class Names:
    """Get it with `corpus.derived(Names)`. All words here are in lower case."""

    def __init__(self, corpus: Corpus) -> None:
        history = corpus.derived(History)
        self.ordinary, usage = _usage(corpus.posts)
        handles = _handles(history)
        full_names = corpus.people.set_index("person_id").full_name.dropna()
        pieces = pd.concat([handles, full_names]).map(_pieces).explode().dropna().astype("str")
        pieces = pieces[(pieces.str.len() >= 3) | ~pieces.str.isascii()]
        pieces = pd.concat([pieces, _surnames(pieces, usage.index[usage.lower_case < _OFTEN_LOWER_CASE])])
        posts = corpus.posts.author_id.value_counts()
        addressed = history.people.ids.take(history.ties.other[::2]).value_counts()

        def naming(words: pd.Series) -> set[str]:
            # When many use a word, they mean something else by it, unless its bearer posts enough to be known to them.
            # For one that is often in lower case, such as "black", they must also have turned to the bearer.
            used = usage.reindex(words, fill_value=0)
            known = posts.reindex(words.index, fill_value=0).to_numpy()
            turned_to = np.maximum(addressed.reindex(words.index, fill_value=0).to_numpy(), used.personal)
            known = np.where(used.lower_case >= _OFTEN_LOWER_CASE, np.minimum(known, turned_to), known)
            means_else = ((used.users >= MANY_PEOPLE) & (used.users > known)).to_numpy()
            return set(words[~means_else]) - self.ordinary

        self.handles = naming(handles.str.lower())
        """Whole ids and names."""
        self.parts = naming(pieces) | {handle for handle in self.handles if handle.isalnum() and not handle.isdigit()}
        """Such as a surname."""
        self.all_parts = set(pieces)
        """With those that are mostly plain words, and so name someone only beside a title or another name."""

    def could_name_someone(self, word: str) -> bool:
        """For a topic's word, a tag, a hashtag or a channel, which may have a name anywhere inside."""
        bare = word.lower().strip("#@ ")
        if bare in self.ordinary:
            return False
        if any(part in self.handles for part in [bare, *re.findall(HANDLE, bare)] if not part.isdigit()):
            return True
        pieces = [piece for piece in _pieces(word) if piece not in self.ordinary]
        inside = [
            run[start:end]
            for run in re.findall(r"\w+", bare)
            if run not in self.ordinary
            for start in range(len(run))
            for end in range(start + _FOUND_INSIDE_WORDS, min(len(run), start + 40) + 1)
        ]
        return not self.parts.isdisjoint([*pieces, *(piece.removesuffix("s") for piece in pieces), *inside])


def _surnames(pieces: pd.Series, capitalised: pd.Index) -> pd.Series:
    """The `capitalised` words that end a handle in lower case, such as "quill" in "nancyquill"."""
    pieces = pieces[pieces.index != ""]  # of members only, as mentions would bring hundreds of plain words
    sizes = range(_FOUND_INSIDE_WORDS, _LONGEST_SURNAME + 1)
    endings = pd.concat([pieces[pieces.str.len() >= size + 3].str[-size:] for size in sizes])
    return endings[capitalised.get_indexer(endings) >= 0]


def _handles(history: History) -> pd.Series:
    """Every id and name by its person's id, and every mention by none."""
    profiles = history.corpus.people
    ids = pd.concat([history.people.ids, profiles.person_id]).drop_duplicates()
    mentions = pd.Series(history.words.spellings[history.words.starting_with("@")], dtype="str").str[1:]
    names = profiles.set_index("person_id").name.dropna()
    return pd.concat([ids.set_axis(ids), names, mentions.set_axis([""] * len(mentions))])


def _usage(posts: pd.DataFrame) -> tuple[set[str], pd.DataFrame]:
    """The words that are no names, whoever bears them; and each word's impersonal `users`, its `personal` uses and its
    `lower_case` share.

    Such an ordinary word is the tag of many people, is mostly not written as a name is, is used by most people, or
    often follows "in", as a place or a month does.
    """
    posts = posts[posts.kind != "repost"]
    posts = posts.iloc[:: 1 + len(posts) // _POSTS_READ].reset_index(drop=True)
    authors = pd.factorize(posts.author_id)[0]
    uses = _uses(posts.text)
    uses["author"] = authors[uses.post]
    uses["plain_author"] = uses.author.mask(uses.as_name)
    uses["place_author"] = uses.author.where(uses.as_place)
    uses["impersonal_author"] = uses.author.mask(uses.is_personal)
    by_word = uses.groupby("word", observed=True)
    people = by_word[["author", "plain_author", "place_author", "impersonal_author"]].nunique()
    shares = by_word[["as_name", "as_place", "lower_case", "is_personal"]].mean()
    mostly_plain = (shares.as_name < 0.5) & (people.plain_author >= MANY_PEOPLE)
    is_place = (shares.as_place >= _OFTEN_A_PLACE * (1 - shares.is_personal)) & (people.place_author >= MANY_PEOPLE)
    used_by_most = (people.author >= MANY_PEOPLE) & (people.author > posts.author_id.nunique() / 2)
    tags = split_tags(posts.tags)
    taggers = pd.Series(authors[tags.index]).groupby(tags.to_numpy()).nunique()
    found = [*people.index[mostly_plain | used_by_most | is_place], *taggers.index[taggers >= MANY_PEOPLE]]
    usage = pd.DataFrame(
        {"users": people.impersonal_author, "personal": by_word.is_personal.sum(), "lower_case": shares.lower_case}
    )
    return {word for word in found if word.replace("-", "").isalpha()}, usage.set_axis(usage.index.astype("str"))


def _uses(texts: pd.Series) -> pd.DataFrame:
    """A row for each word of each post: `post`, `word`, and whether it is `as_name`, `as_place` or `lower_case`.

    A use `is_personal` in a mention, a hashtag, a possessive or an address ("ann: try this").
    """
    split = pc.utf8_split_whitespace(pa.chunked_array(pa.array(texts.str[:2_000], pa.large_string())).combine_chunks())
    post = pc.list_parent_indices(split).to_numpy()
    chunks = split.flatten().dictionary_encode()
    place = chunks.indices.to_numpy()
    written = pd.Series(chunks.dictionary, dtype="str")
    bare = written.str.strip(_MARKS)

    def where(test: pd.Series) -> Array:
        return test.to_numpy(bool)[place]

    opens_post = np.diff(post, prepend=-1) != 0
    opens_sentence = opens_post | np.roll(where(written.str.contains(r"[.!?:]\W*$")), 1)
    capitalised = where(bare != bare.str.lower()) & ~where(bare.str.isupper())
    addressed = opens_post & where(written.str.contains(r"[:,]$"))
    is_personal = addressed | where(bare.str.contains(r"^[@#]|['’]s$"))
    as_name = is_personal | (capitalised & ~opens_sentence)
    owns = where(written.str.contains(r"\w['’]s\W*$|s['’]\W*$"))
    is_owner = owns | np.roll(owns & capitalised & ~opens_sentence, -1)  # "in Ann Lee's answer" names no place
    codes, words = pd.factorize(bare.str.lower().str.replace(r"^[@#]|['’]s$", "", regex=True))
    return pd.DataFrame(
        {
            "post": post,
            "word": pd.Categorical.from_codes(codes[place], words),
            "as_name": as_name,
            "as_place": np.roll(where(written.str.lower() == "in"), 1) & ~opens_post & ~is_personal & ~is_owner,
            "lower_case": where(bare.str.islower()) & ~is_personal,
            "is_personal": is_personal,
        }
    )
