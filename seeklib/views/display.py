"""How people and their words are shown: under their own names, or under pseudonyms."""

import hmac
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import pandas as pd
import regex

from seeklib.corpus import Corpus
from seeklib.corpus.markup import LINK
from seeklib.history.history import History
from seeklib.numerics.arrays import Array
from seeklib.views.names import HANDLE, Names

_COLOURS = (
    "Amber Azure Bronze Coral Cream Crimson Golden Hazel Indigo Ivory Jade Lilac Olive "
    "Pearl Russet Sable Scarlet Silver Teal Violet"
)
_ANIMALS = (
    "Badger Crane Finch Fox Hare Heron Ibis Kestrel Lark Lynx Marten Moth Newt Otter Owl Plover Seal Stoat Swift Vole"
)
_SHORTEST_NUMERIC_ID = 6
HIDDEN = "…"
_TITLES = "Mr|Mrs|Ms|Miss|Dr|Prof|Professor|Rep|Representative|Sen|Senator|Congressman|Congresswoman|Gov|Governor|Mayor"
_BESIDE_A_NAME = regex.compile(rf"(?<=\b(?:{_TITLES})\.? |\[name\] )\p{{Lu}}\w+|\b\p{{Lu}}\w+(?= \[name\])")


class Display:
    """With a `secret`, nobody is named. The same secret gives a person the same pseudonym in every export."""

    def __init__(self, corpus: Corpus, secret: str | None = None) -> None:
        self.corpus = corpus
        self.hidden = secret is not None
        self._secret = secret or ""

    @property
    def history(self) -> History:
        return self.corpus.derived(History)

    @cached_property
    def _shown(self) -> pd.Series:
        people = self.history.people
        if not self.hidden:
            return people.names
        names = pd.Series(map(self._pseudonym, people.ids), dtype="str")
        repeat = names.groupby(names).cumcount()
        return names.mask(repeat > 0, names + "-" + (repeat + 1).astype("str"))

    def _pseudonym(self, person_id: str) -> str:
        draw = int.from_bytes(hmac.digest(self._secret.encode(), person_id.encode(), "sha256")[:8])
        return f"{_COLOURS.split()[draw % 20]} {_ANIMALS.split()[draw // 20 % 20]} {draw // 400 % 900 + 100}"

    def of(self, people: Array | list[int]) -> list[str]:
        """Names from numbers in `history.people`."""
        return list(self._shown.reindex(people).fillna("Unknown"))

    def names(self, ids: Iterable[str]) -> list[str]:
        """Names from ids."""
        return self.of(self.history.people.numbers(pd.Series(list(ids), dtype="str")))

    def find(self, who: str) -> int:
        """The number of the person who is shown as `who`, or has that id or name."""
        shown = self._shown.index[self._shown.str.lower() == who.strip().lower()] if self.hidden else []
        return int(shown[0]) if len(shown) else self.history.people.find(who)

    def key(self) -> pd.DataFrame:
        people = self.history.people
        return pd.DataFrame({"pseudonym": self._shown, "person_id": people.ids, "name": people.names})

    @cached_property
    def _pseudonyms(self) -> dict[str, str]:
        """By id and by name, in lower case."""
        key = self.key()
        pairs = [*zip(key.person_id, key.pseudonym, strict=True), *zip(key.name, key.pseudonym, strict=True)]
        return {handle.lower(): pseudonym for handle, pseudonym in pairs}

    @cached_property
    def _names(self) -> Names:
        return self.corpus.derived(Names)

    def words(self, listing: str) -> str:
        """A topic's words, a tag or a channel, less any that could name someone."""
        if not self.hidden:
            return listing
        if listing.lower() in self._names.handles and not listing.isdigit():
            return self._pseudonyms.get(listing.lower(), HIDDEN)
        # A dotted word is a site, and a site can be personal.
        words = [word for word in listing.split(", ") if "." not in word and not self._names.could_name_someone(word)]
        return ", ".join(words) or HIDDEN

    def sentence(self, text: str) -> str:
        """One of our own sentences, whose quotations come from the data."""
        if not self.hidden:
            return text

        def disguised(quoted: re.Match[str]) -> str:
            # A person's whole name may also be an ordinary word, but in quotation marks it stands for them.
            is_name = self.history.people.names.eq(quoted[1]).any() and quoted[1].lower() not in self.history.tags.names
            return f"“{self._pseudonyms[quoted[1].lower()] if is_name else self.words(quoted[1])}”"

        return re.sub(r"“(.*?)”(?=$|[\s;,.:)])", disguised, text)

    def quote(self, text: str, most: int = 400) -> str:
        """A post or a note, shortened. Under pseudonyms, names and links in it are replaced."""
        text = " ".join(re.sub(r"\A([^\n]*\w) *\n", r"\1 – ", text.strip()).split())
        text = self.disguised(text[: 2 * most])
        return text if len(text) <= most else text[: most - 1] + "…"

    def disguised(self, text: str) -> str:
        """As `quote`, but whole and with its line breaks."""
        if not self.hidden:
            return text
        text = re.sub(rf"#\w+|\w+n['’]t\b|{HANDLE}", self._renamed, re.sub(LINK, "[link]", text))
        return _BESIDE_A_NAME.sub(lambda word: "[name]" if word[0].lower() in self._names.all_parts else word[0], text)

    def _renamed(self, match: re.Match[str]) -> str:
        word = match[0]
        lowered = word.lower()
        if word.startswith("@"):
            return "@" + self._pseudonyms.get(lowered[1:], "someone")
        if word.startswith("#"):
            return "#[name]" if self._names.could_name_someone(word) else word
        if lowered in self._names.ordinary or word == "I" or (word.isdigit() and len(word) < _SHORTEST_NUMERIC_ID):
            return word
        if lowered in self._names.handles and len(word) > 2:
            return self._pseudonyms.get(lowered, "[name]")
        if re.search(r"[.@\-]", word):  # an address, or two words with no space between
            return "[address]" if "@" in word else re.sub(r"\w+", self._renamed, word)
        is_compound = not (word.islower() or word.istitle() or word.isupper()) or "_" in word
        if is_compound:
            return "[name]" if self._names.could_name_someone(word) else word
        return "[name]" if not word.islower() and word.casefold() in self._names.parts else word

    def posts(self, rows: Array, most: int = 400) -> pd.DataFrame:
        """Posts to show. An answer comes with its question."""
        posts = self.corpus.posts.iloc[rows]
        texts = self.corpus.posts.text.array
        columns = {
            "When (UTC)": posts.created_at.dt.strftime("%d %b %Y %H:%M").to_numpy(),
            "Who": self.names(posts.author_id),
            "In reply to": [
                self.quote(texts[parent], most // 3) if parent >= 0 else None for parent in self.corpus.parents[rows]
            ],
            "Post": [self.quote(text, most) or None for text in posts.text],
            "Link": None if self.hidden else posts.url.to_numpy(),
        }
        return pd.DataFrame(columns).dropna(axis=1, how="all")

    def table(
        self, rows: pd.DataFrame, people: Sequence[str], dropped: Sequence[str], quoted: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """For a download. Under pseudonyms, the columns `people` and `quoted` are disguised, and `dropped` left out."""
        if not self.hidden:
            return rows
        names = {name: pd.Series(self.names(rows[name]), rows.index).where(rows[name].notna()) for name in people}
        texts = {name: rows[name].map(self.disguised, "ignore") for name in quoted or []}
        return rows.assign(**names, **texts).drop(columns=list(dropped))
