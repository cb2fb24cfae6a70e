"""What is known about one account."""

import numpy as np
import pandas as pd

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.coordination import links
from seeklib.numerics.arrays import Array, best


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

    def telling_posts(self, count: int) -> Array:
        """The rows of its posts with the most listed words, those on the campaign first."""
        accounts = self.accounts
        is_listed = np.any(list(accounts.word_members.values()), axis=0)
        listed_words = accounts.history.words.counts[self.posts] @ is_listed.astype(np.float32)
        listed_words[accounts.is_repost[accounts.owners == self.row]] = 0
        return self.posts[np.lexsort((-listed_words, ~accounts.on_topic[self.posts]))[:count]]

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
        addresses = links(self.accounts.history.posts.text.iloc[self.posts])
        return addresses.str.replace(r"[/?#].*", "", regex=True).str.lower().value_counts()

    def echoes(self) -> pd.DataFrame:
        """As `Echoes.of`, commonest partner first. `times` counts this account's posts that the partner matched."""
        pairs = self.accounts.echoes.of(self.accounts.people[self.row])
        pairs = pairs.assign(times=pairs.groupby("other").row.transform("nunique"))
        return pairs.sort_values(["times", "other", "seconds"], ascending=[False, True, True])
