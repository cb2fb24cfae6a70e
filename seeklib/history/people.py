"""Numbering the people of a community."""

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.corpus import Corpus
from seeklib.corpus.posts import as_handle, positions
from seeklib.numerics.arrays import Array


class People:
    """People numbered in the order in which they became known, so those known at any time are 0 to some n.

    Undated ties and followed topics make a person known from the start; everyone else, their first post.
    """

    def __init__(self, corpus: Corpus, authors: pd.Series, times: Array) -> None:
        undated = corpus.ties[corpus.ties.created_at.isna()]
        profiles = corpus.people
        from_start = pd.concat([undated.source, undated.target, profiles.person_id[profiles.topics.notna()]])
        from_start = from_start.drop_duplicates().sort_values()
        first_posts = authors.dropna().drop_duplicates()
        first_posts = first_posts[positions(first_posts, from_start) < 0]
        self.ids = pd.concat([from_start, first_posts], ignore_index=True)
        self.known_since = np.concatenate([np.full(len(from_start), -np.inf), times[first_posts.index]])
        self.names = corpus.names(self.ids)
        self.bots = np.flatnonzero(self.ids.isin(profiles.person_id[profiles.bot.fillna(False)]))

        handles = pd.DataFrame({"handle": as_handle(profiles.name), "id": profiles.person_id}).dropna()
        self._shared_handles = handles[handles.handle.duplicated(keep=False)]
        by_id = pd.DataFrame({"handle": as_handle(self.ids), "id": self.ids})
        # Two people of one name cannot be told apart, so a mention of it goes to neither.
        self._handles = pd.concat([handles.drop_duplicates("handle", keep=False), by_id], ignore_index=True)
        self._profiles = profiles.person_id

    def __len__(self) -> int:
        return len(self.ids)

    def known(self, at: float) -> int:
        """How many people were known before `at`."""
        return int(self.known_since.searchsorted(at))

    def numbers(self, ids: pd.Series) -> Array:
        """The number of each id; -1 for nobody."""
        return positions(ids, self.ids)

    def by_handle(self, handles: pd.Series) -> Array:
        """Numbers of the people that `@handle` would mean: by name, else by id; -1 for nobody."""
        return self.numbers(self._handles.id.reindex(positions(as_handle(handles), self._handles.handle)))

    def find(self, who: str) -> int:
        """The person with this id or name; -1 for someone who has a profile and no activity."""
        wanted = pd.Series([who.strip()])
        if (number := self.numbers(wanted)[0]) >= 0 or positions(wanted, self._profiles)[0] >= 0:
            return int(number)
        handle = as_handle(wanted).iloc[0]
        if len(namesakes := self._shared_handles.id[self._shared_handles.handle == handle]):
            raise SeeklibError(f"Several people are called '{who}'. Use an id: {', '.join(namesakes[:10])}.")
        if not (self._handles.handle == handle).any():
            raise SeeklibError(f"Nobody in the data has the id or name '{who}'. For a newcomer, leave the asker out.")
        return int(self.by_handle(wanted)[0])
