"""Which accounts a campaign's comparison covers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.corpus.times import moment
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, Array
from seeklib.text.terms import count_terms


@dataclass(frozen=True)
class Campaign:
    """Accounts that used any of `terms` (hashtags, words or phrases) from the day `since` through the day `until`.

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


def posts_with(history: History, phrase: str) -> Array:
    """For each post, whether it has every word of `phrase`, or has it as a tag."""
    wanted = len(count_terms(pd.Series([phrase])).ids)
    terms = history.words.find(phrase)[0]
    found = (np.diff(history.words.counts[:, terms].indptr) == wanted) & (wanted > 0)
    tags = history.tags.names.get_indexer([phrase.lower().lstrip("#")])
    return found | (np.diff(history.tags.by_post[:, tags[tags >= 0]].indptr) > 0)
