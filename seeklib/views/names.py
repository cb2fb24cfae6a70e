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
_MARKS = "\"“”‘’'()[]{}<>.,;:!?…*_-–—"


def _pieces(text: str) -> list[str]:
    """Its runs of letters, split at capitals too, as the text pipeline spells them."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
    return tokens(" ".join(re.findall(r"[^\W\d_]+", spaced)))


class Names:
    """Get it with `corpus.derived(Names)`. All words here are in lower case."""

    def __init__(self, corpus: Corpus) -> None:
        history = corpus.derived(History)
        self.ordinary, users = _usage(corpus.posts)
        handles = _handles(history)
        full_names = corpus.people.set_index("person_id").full_name.dropna()
        pieces = pd.concat([handles, full_names]).map(_pieces).explode().dropna().astype("str")
        pieces = pieces[(pieces.str.len() >= 3) | ~pieces.str.isascii()]
        posts = corpus.posts.author_id.value_counts()

        def naming(words: pd.Series) -> set[str]:
            # When many use a word, they mean something else by it, unless its bearer posts enough to be known to them.
            used_by = users.reindex(words, fill_value=0).to_numpy()
            means_else = (used_by >= MANY_PEOPLE) & (used_by > posts.reindex(words.index, fill_value=0).to_numpy())
            return set(words[~means_else]) - self.ordinary

        self.handles = naming(handles.str.lower())
        """Whole ids and names."""
        self.parts = naming(pieces) | {handle for handle in self.handles if handle.isalnum() and not handle.isdigit()}
        """Such as a surname."""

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


def _handles(history: History) -> pd.Series:
    """Every id and name by its person's id, and every mention by none."""
    profiles = history.corpus.people
    ids = pd.concat([history.people.ids, profiles.person_id]).drop_duplicates()
    mentions = pd.Series(history.words.spellings[history.words.starting_with("@")], dtype="str").str[1:]
    names = profiles.set_index("person_id").name.dropna()
    return pd.concat([ids.set_axis(ids), names, mentions.set_axis([""] * len(mentions))])


def _usage(posts: pd.DataFrame) -> tuple[set[str], pd.Series]:
    """The words that are no names, whoever bears them, and how many people use each word impersonally.

    Such an ordinary word is the tag of many people, is mostly not written as a name is, or is used by most people.
    """
    posts = posts[posts.kind != "repost"]
    posts = posts.iloc[:: 1 + len(posts) // _POSTS_READ].reset_index(drop=True)
    authors = pd.factorize(posts.author_id)[0]
    uses = _uses(posts.text)
    uses["author"] = authors[uses.post]
    plain_users = uses[~uses.as_name].groupby("word", observed=True).author.nunique()
    by_word = uses.groupby("word", observed=True).agg(users=("author", "nunique"), as_name=("as_name", "mean"))
    mostly_plain = (by_word.as_name < 0.5) & (plain_users.reindex(by_word.index) >= MANY_PEOPLE)
    used_by_most = (by_word.users >= MANY_PEOPLE) & (by_word.users > posts.author_id.nunique() / 2)
    tags = split_tags(posts.tags)
    taggers = pd.Series(authors[tags.index]).groupby(tags.to_numpy()).nunique()
    found = [*by_word.index[mostly_plain | used_by_most], *taggers.index[taggers >= MANY_PEOPLE]]
    users = uses[~uses.is_personal].groupby("word", observed=True).author.nunique()
    return {word for word in found if word.replace("-", "").isalpha()}, users.set_axis(users.index.astype("str"))


def _uses(texts: pd.Series) -> pd.DataFrame:
    """A row for each word of each post: `post`, `word`, and whether it is written `as_name`.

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
    codes, words = pd.factorize(bare.str.lower().str.replace(r"^[@#]|['’]s$", "", regex=True))
    return pd.DataFrame(
        {
            "post": post,
            "word": pd.Categorical.from_codes(codes[place], words),
            "as_name": as_name,
            "is_personal": is_personal,
        }
    )
