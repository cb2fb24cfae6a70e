"""How people and their words are shown: under their own names, or under pseudonyms."""

import hmac
import re
from functools import cached_property

import pandas as pd

from seeklib.corpus import Corpus
from seeklib.corpus.markup import LINK
from seeklib.history.history import History
from seeklib.numerics.arrays import Array
from seeklib.text.tags import split_tags
from seeklib.text.terms import tokens

_COLOURS = (
    "Amber Azure Bronze Coral Cream Crimson Golden Hazel Indigo Ivory Jade Lilac Olive "
    "Pearl Russet Sable Scarlet Silver Teal Violet"
)
_ANIMALS = (
    "Badger Crane Finch Fox Hare Heron Ibis Kestrel Lark Lynx Marten Moth Newt Otter Owl Plover Seal Stoat Swift Vole"
)
_HANDLE = r"@?\w+(?:[.@\-]\w+)*"
_LONG_ENOUGH_TO_SPOT, _FOUND_INSIDE_WORDS = 6, 5
_USERS_OF_A_SUBJECT = 5


def _spelled(text: str) -> list[str]:
    """Its runs of letters, as the text pipeline spells them."""
    return tokens(" ".join(re.findall(r"[^\W\d_]+", text)))


class Display:
    """With a `secret`, nobody is named. The same secret gives a person the same pseudonym in every export."""

    def __init__(self, corpus: Corpus, secret: str | None = None) -> None:
        self.corpus, self.history, self.hidden, self._secret = (
            corpus,
            corpus.derived(History),
            secret is not None,
            secret or "",
        )

    @cached_property
    def _shown(self) -> pd.Series:
        people = self.history.people
        if not self.hidden:
            return people.names
        colours, animals = _COLOURS.split(), _ANIMALS.split()
        draws = [
            int.from_bytes(hmac.digest(self._secret.encode(), person.encode(), "sha256")[:8]) for person in people.ids
        ]
        names = pd.Series(
            [f"{colours[draw % 20]} {animals[draw // 20 % 20]} {draw // 400 % 900 + 100}" for draw in draws],
            dtype="str",
        )
        repeat = names.groupby(names).cumcount()
        return names.mask(repeat > 0, names + "-" + (repeat + 1).astype("str"))

    def of(self, people: Array | list[int]) -> list[str]:
        """Names from numbers in `history.people`."""
        return list(self._shown.reindex(people).fillna("Unknown"))

    def names(self, ids: pd.Series | pd.Index | list[str]) -> list[str]:
        return self.of(self.history.people.numbers(pd.Series(list(ids), dtype="str")))

    def key(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"pseudonym": self._shown, "person_id": self.history.people.ids, "name": self.history.people.names}
        )

    @cached_property
    def _handles(self) -> dict[str, str]:
        """Every id and name in lower case, with its pseudonym."""
        key, profiles, words = self.key(), self.corpus.people, self.history.words
        strangers = [
            *(word[1:] for word in words.spellings[words.starting_with("@")]),
            *profiles.person_id,
            *profiles.name.dropna(),
        ]
        pairs = [
            *((handle, "someone") for handle in strangers),
            *key[["person_id", "pseudonym"]].to_numpy(),
            *key[["name", "pseudonym"]].to_numpy(),
        ]
        return {handle.lower(): pseudonym for handle, pseudonym in pairs}

    @cached_property
    def _name_parts(self) -> set[str]:
        """A name's parts are hidden too, unless several people use one as a tag."""
        profiles, posts = self.corpus.people, self.corpus.posts
        names = pd.concat([profiles.name, profiles.full_name, pd.Series(list(self._handles), dtype="str")]).dropna()
        names = pd.concat([names, self.history.people.names]).str.replace(r"([a-z])([A-Z])", r"\1 \2", regex=True)
        pieces = _spelled(" ".join(names))
        tags = split_tags(posts.tags)
        users = posts.author_id[tags.index].groupby(tags.to_numpy()).nunique()
        return {piece for piece in pieces if len(piece) >= 3 or not piece.isascii()} - set(
            users.index[users >= _USERS_OF_A_SUBJECT]
        )

    def _is_name(self, word: str) -> bool:
        word = word.lower().strip("#@ ")
        if word in self._handles or any(
            part in self._handles for part in re.findall(_HANDLE, word) if not part.isdigit()
        ):
            return True
        parts = _spelled(word)
        inside = (
            part[start:end]
            for part in parts
            for start in range(len(part))
            for end in range(start + _FOUND_INSIDE_WORDS, len(part) + 1)
        )
        return not self._name_parts.isdisjoint([*parts, *(part.removesuffix("s") for part in parts), *inside])

    def words(self, listing: str) -> str:
        """A topic's words, a tag or a channel, less any that could name someone."""
        if not self.hidden:
            return listing
        if listing.lower() in self._handles:
            return self._handles[listing.lower()] if len(listing.split(", ")) == 1 else "…"
        # A dotted word is a site, and a site can be personal.
        return ", ".join(word for word in listing.split(", ") if "." not in word and not self._is_name(word)) or "…"

    def sentence(self, text: str) -> str:
        """One of our own sentences, whose quotations come from the data."""
        return (
            re.sub(r"“(.*?)”(?=$|[;,.]| and )", lambda quoted: f"“{self.words(quoted[1])}”", text)
            if self.hidden
            else text
        )

    def quote(self, text: str, most: int = 400) -> str:
        """A post, shortened. Under pseudonyms, names and links in it are replaced."""
        text = " ".join(re.sub(r"(?<=\w) *\n", " – ", text.strip()).split())
        if self.hidden:
            text = re.sub(_HANDLE, self._renamed, re.sub(LINK, "[link]", text[: 2 * most]))
        return text if len(text) <= most else text[: most - 1] + "…"

    def _renamed(self, match: re.Match[str]) -> str:
        word = match[0]
        if word.startswith("@"):
            return "@" + self._handles.get(word[1:].lower(), "someone")
        if word.isdigit() and len(word) < _LONG_ENOUGH_TO_SPOT:
            return word
        ordinary = word == "I" or (word.isalpha() and word.islower() and len(word) < _LONG_ENOUGH_TO_SPOT)
        if word.lower() in self._handles and not ordinary:
            return self._handles[word.lower()]
        return "[name]" if word.istitle() and word.casefold() in self._name_parts else word

    def posts(self, rows: Array, most: int = 400) -> pd.DataFrame:
        """Posts to show. An answer comes with its question."""
        posts, history = self.corpus.posts.iloc[rows], self.history
        parents = self.corpus.parents[rows]
        columns = {
            "When (UTC)": posts.created_at.dt.strftime("%d %b %Y %H:%M").to_numpy(),
            "Who": self.names(posts.author_id),
            "In reply to": [
                self.quote(history.corpus.posts.text.array[parent], most // 3) if parent >= 0 else None
                for parent in parents
            ],
            "Post": [self.quote(text, most) or None for text in posts.text],
            "Link": None if self.hidden else posts.url.to_numpy(),
        }
        return pd.DataFrame(columns).dropna(axis=1, how="all")

    def table(
        self, rows: pd.DataFrame, people: list[str], dropped: list[str], quoted: list[str] | None = None
    ) -> pd.DataFrame:
        """For a download. Under pseudonyms, the columns `people` and `quoted` are disguised, and `dropped` left out."""
        if not self.hidden:
            return rows
        disguised = {name: pd.Series(self.names(rows[name]), rows.index).where(rows[name].notna()) for name in people}
        return rows.assign(**disguised, **{name: rows[name].map(self.quote, "ignore") for name in quoted or []}).drop(
            columns=dropped
        )
