"""Which accounts a campaign's comparison covers."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np
import pandas as pd

from seeklib.advocacy.discovery import shared
from seeklib.corpus import Corpus
from seeklib.corpus.times import moment
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, Array
from seeklib.text.terms import count_terms

REPOSTS_OF = "repost:"


@dataclass(frozen=True)
class Campaign:
    """Accounts that used any of `terms` (see `posts_with`) from the day `since` through the day `until`.

    >>> Campaign.of("#Vote #yes, new bridge", since="2025-05-01")
    Campaign(terms=('#vote', '#yes', 'new bridge'), since='2025-05-01', until=None)
    """

    terms: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None

    @classmethod
    def of(cls, terms: str = "", since: object = None, until: object = None) -> "Campaign":
        """`terms` are separated by commas; hashtags need none."""
        pieces = [piece.strip() for piece in terms.lower().replace("#", ",#").split(",")]
        days = [f"{moment(str(day)):%Y-%m-%d}" if day else None for day in (since, until)]
        return cls(tuple(sorted(set(filter(None, pieces)))), *days)

    @property
    def name(self) -> str:
        """Labels are stored under this name. It leaves out the dates, so that moving them loses no labels."""
        return ", ".join(self.terms)

    def period(self, history: History) -> slice:
        """The rows of the posts within the dates."""
        start = moment(self.since).timestamp() if self.since else -np.inf
        end = moment(self.until).timestamp() + DAY if self.until else np.inf
        return slice(*history.times.searchsorted([start, end]))

    def matches(self, history: History) -> Array:
        """For each post, whether it uses one of the terms."""
        found = np.full(len(history.times), not self.terms)
        for term in self.terms:
            found |= posts_with(history, term)
        return found


def term_for(thing: str, what: str) -> str:
    """The term that selects a shared "tag", "phrase", "link" or "repost".

    >>> term_for("Town.example/a,b", "link"), term_for("P7", "repost"), term_for("save our bus", "phrase")
    ('Town.example/a%2cb', 'repost:P7', '"save our bus"')
    """
    escaped = thing.replace(",", "%2c").replace("#", "%23")
    if what == "tag":
        return "#" + escaped.removeprefix("%23")
    return {"phrase": '"{}"', "repost": REPOSTS_OF + "{}"}.get(what, "{}").format(escaped)


def _escaped(things: pd.Series) -> pd.Series:
    """Without the marks that separate terms."""
    return things.str.replace(",", "%2c").str.replace("#", "%23")


def posts_with(history: History, term: str) -> Array:
    """For each post, whether it has the `term`: a tag, words in any order, a "phrase", a site, a link or repost:ID."""
    term = term.lower()
    if term.startswith(REPOSTS_OF):
        return (_escaped(history.posts.repost_of.str.lower()) == term.removeprefix(REPOSTS_OF)).to_numpy(
            bool, na_value=False
        )
    if re.fullmatch(r"(https?://)?[\w.-]+\.\w\w+[/?]\S+", term):
        wanted = shared.addresses(pd.Series(["https://" + re.sub("^https?://", "", term)]))
        links = history.corpus.derived(_links)
        return np.isin(np.arange(len(history.times)), links.index[links.isin([term, *wanted])])
    words = len(count_terms(pd.Series([term])).ids)
    found = (np.diff(history.words.counts[:, history.words.find(term)[0]].indptr) == words) & (words > 0)
    if re.fullmatch('".+"', term):
        found[found] = shared.wording(history.posts.text[found]).str.contains(term[1:-1], regex=False)
    tags = history.tags.names.get_indexer([unquote(term.lstrip("#"))])
    return found | (np.diff(history.tags.by_post[:, tags[tags >= 0]].indptr) > 0)


def _links(corpus: Corpus) -> pd.Series:
    return _escaped(shared.own_addresses(corpus.derived(History))).str.lower()
