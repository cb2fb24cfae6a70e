"""What is known about one account."""

import numpy as np
import pandas as pd

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.discovery import shared
from seeklib.numerics.arrays import Array, best
from seeklib.text.lexicons import CATEGORIES


class AccountProfile:
    """The evidence on the id `account` among `accounts`. `posts` are its rows in the corpus, oldest first."""

    def __init__(self, accounts: Accounts, account: str) -> None:
        self.accounts = accounts
        self.account = account
        self.row = accounts.ids.get_loc(account)
        self.posts = accounts.rows[accounts.owners == self.row]

    def standing(self) -> pd.DataFrame:
        """For each measured strategy, the shares of the other measured accounts that are `below` and `above` it."""
        own = self.accounts.strategies.loc[self.account]
        others = self.accounts.strategies.drop(self.account)
        shares = pd.DataFrame({"below": (others < own).sum(), "above": (others > own).sum()})
        return shares.div(others.count(), axis=0)[own.notna()].dropna()

    def telling_terms(self, strategy: str = "") -> dict[str, Array]:
        """By strategy, whether each term counts for it: mentions for "targeting", else a word list or all of them."""
        accounts = self.accounts
        if strategy == "targeting":
            words = accounts.history.words
            return {strategy: np.isin(np.arange(len(words.ids)), words.starting_with("@"))}
        return {strategy: accounts.word_members[strategy]} if strategy in CATEGORIES else accounts.word_members

    def telling_posts(self, count: int, strategy: str = "") -> Array:
        """The rows of the posts that best show a `strategy`; without one, those on the campaign first."""
        accounts = self.accounts
        is_listed = np.any(list(self.telling_terms(strategy).values()), axis=0)
        listed_words = accounts.history.words.counts[self.posts] @ is_listed.astype(np.float32)
        is_repost = accounts.is_repost[accounts.owners == self.row]
        listed_words[is_repost] = 0
        first = accounts.on_topic[self.posts]
        if strategy == "hub":
            first = is_repost
        elif strategy == "authority":
            posts = accounts.history.posts
            first = posts.post_id.take(self.posts).isin(posts.repost_of.dropna()).to_numpy()
        elif strategy:
            first = listed_words > 0
        return self.posts[np.lexsort((-listed_words, ~first))[:count]]

    def closest_ties(self, count: int) -> pd.DataFrame:
        """By id: the `interactions` with each account, and the `follows` (0 to 2), both ways together."""
        columns = {}
        for kind in ("interactions", "follows"):
            ties = self.accounts.slices[kind]
            columns[kind] = (ties[[self.row]] + ties[:, [self.row]].T).toarray()[0]
        table = pd.DataFrame(columns, self.accounts.ids)
        strength = table.sum(axis=1).to_numpy()
        return table.iloc[best(strength, min(count, int(np.count_nonzero(strength))))]

    def sites(self) -> pd.Series:
        """How often it links to each site, commonest first."""
        return shared.sites(shared.addresses(self.accounts.history.posts.text.iloc[self.posts])).value_counts()

    def echoes(self) -> pd.DataFrame:
        """As `Matches.of`, commonest partner first. `times` counts this account's posts that the partner matched."""
        pairs = self.accounts.matches.of(self.accounts.people[self.row])
        pairs = pairs[pairs.row.isin(self.posts)]
        pairs = pairs.assign(times=pairs.groupby("other").row.transform("nunique"))
        return pairs.sort_values(["times", "other", "seconds"], ascending=[False, True, True])
