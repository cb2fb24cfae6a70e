"""The default advocate classifier, and the lead that stands in for it until there are labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.embedding import diffused, embedded
from seeklib.advocacy.strategies import LABELS
from seeklib.classifier import Classifier, standardised
from seeklib.history.ties import FOLLOW, MENTION, REPLY, REPOST
from seeklib.numerics.arrays import Array, Matrix

NEARNESS_WEIGHTS = {"words": 1.0, "mentions": 0.6, "interactions": 0.9, "ties": 0.6, "together": 0.3}
"""How much each embedding counts in choosing an account's neighbours."""
DIRECT_WEIGHTS = {
    "words": 0.2,
    "mentions": 0.04,
    "interactions": 0.06,
    "ties": 0.04,
    "together": 0.02,
    "behaviour": 0.04,
}
"""How much each counts in the regression, where the account's place among its neighbours has up to 1."""
_SHARPNESS = 3
_KINDS = (FOLLOW, MENTION, REPOST, REPLY)
DRIVER_LABELS = LABELS | {
    "repost_share": "Share of reposts",
    "echoed_posts": "Posts matched within a minute",
    "campaign_posts": "Posts on the campaign",
    "campaign_share": "Share of posts on the campaign",
    "words": "Words and hashtags",
    "mentions": "Whom it names",
    "interactions": "Whom it talks with",
    "ties": "Ties in the ties table",
    "together": "Whom it posts together with",
}


def behaviour(accounts: Accounts) -> pd.DataFrame:
    """The strategies and some plain activity, as z-scores."""
    activity = accounts.activity
    values = accounts.strategies.assign(
        repost_share=activity.repost_share, echoed_posts=np.log1p(activity.echoed_posts)
    )
    if accounts.campaign.terms:
        values = values.assign(
            campaign_posts=np.log1p(activity.campaign_posts), campaign_share=activity.campaign_posts / activity.posts
        )
    return pd.DataFrame(standardised(values).clip(-3, 3), accounts.ids, values.columns)


def lead(accounts: Accounts) -> pd.DataFrame:
    """What each strategy adds, in the direction that the paper found. Rates from few posts are mostly noise."""
    values = behaviour(accounts)
    posts = accounts.activity.posts
    values["entropy"] *= -1
    return values.mul(posts / (posts + 5), axis=0) / np.sqrt(max((values != 0).any().sum(), 1))


def _contacts(ties: Matrix) -> Matrix:
    ties = (ties + ties.T).sign()
    return Matrix(ties + sparse.diags_array((np.diff(ties.indptr) > 0).astype(np.float32)))


def _weighted(block: Array, weight: float) -> Array:
    """The mean squared length of its rows becomes `weight`."""
    return block * np.sqrt(weight * len(block) / max((block**2).sum(), 1e-6))


class Features:
    """`matrix` has a row for each account: its embeddings, its behaviour, and its place among its neighbours."""

    def __init__(self, accounts: Accounts, seed: int) -> None:
        from sklearn.preprocessing import normalize

        embeddings = {
            "words": normalize(embedded(accounts.words(), 100, 0.5, 5, seed)),
            "mentions": embedded(accounts.mentions(), 50, 0.5, 2, seed),
            "interactions": embedded(_contacts(accounts.ties(*_KINDS, given=False)), 50, 1, 2, seed),
            "ties": embedded(_contacts(accounts.ties(*_KINDS, given=True)), 50, 1, 2, seed),
            "together": embedded(_contacts(accounts.coordinated), 50, 1, 2, seed),
        }
        self._embeddings = {name: _weighted(block, NEARNESS_WEIGHTS[name]) for name, block in embeddings.items()}
        places, self._neighbours = diffused(np.hstack([*self._embeddings.values()]), accounts.activity.posts.to_numpy())
        conduct = behaviour(accounts)
        columns = np.hsplit(_weighted(conduct.to_numpy(), DIRECT_WEIGHTS["behaviour"]), conduct.shape[1])
        blocks = {name: _weighted(block, DIRECT_WEIGHTS[name]) for name, block in embeddings.items()}
        blocks |= dict(zip(conduct, columns, strict=True))
        blocks |= {"place": places, "constant": np.ones((len(accounts), 1))}
        self.matrix = np.hstack([*blocks.values()])
        self._drivers = np.repeat(list(blocks), [block.shape[1] for block in blocks.values()])

    def drivers(self, row: int, coefficients: Array) -> pd.Series:
        """What each kind of evidence adds. Its place's push is shared out by what it has in common with neighbours."""
        added = pd.Series(self.matrix[row] * coefficients).groupby(self._drivers).sum()
        neighbours = self._neighbours[[row]]
        common = pd.Series({name: (neighbours @ block @ block[row]).item() for name, block in self._embeddings.items()})
        shares = common.clip(lower=0) / max(common.clip(lower=0).sum(), 1e-12)
        return added.drop(["place", "constant"]).add(added["place"] * shares, fill_value=0)


@dataclass(eq=False)
class Blend(Classifier):
    """Ridge regression on the `Features`. Until an advocate is labelled, the `lead` ranks the accounts."""

    label = "Blend"
    NEEDS_LABELS = False

    def score(self, items: Accounts, known: Array, labels: Array) -> Array:
        log_odds = np.zeros(len(items)) if labels.any() else lead(items).sum(axis=1).to_numpy() - 1
        if len(known):
            features = items.derived(Features, self.random_state).matrix
            log_odds = log_odds + features @ _coefficients(features, known, labels)
        return expit(log_odds)

    def drivers(self, items: Accounts, known: Array, labels: Array, row: int) -> pd.Series:
        if not len(known):
            return lead(items).iloc[row]
        features = items.derived(Features, self.random_state)
        added = features.drivers(row, _coefficients(features.matrix, known, labels))
        return added if labels.any() else added.add(lead(items).iloc[row], fill_value=0)


def _coefficients(features: Array, known: Array, labels: Array) -> Array:
    from sklearn.linear_model import Ridge

    # Labels of one class only would call everyone that class, so the unlabelled make up the shortfall.
    surplus = labels.sum() - (~labels).sum()
    shortfall = surplus if surplus > 0 or not labels.any() else 0
    weights = np.full(len(features), abs(shortfall) / max(len(features) - len(known), 1))
    weights[known] = 1
    targets = np.full(len(features), -np.sign(shortfall), float)
    targets[known] = np.where(labels, 1, -1)
    rows = np.flatnonzero(weights)
    ridge = Ridge(min(0.2 + len(known) / 200, 1.5), fit_intercept=False)
    coefficients = ridge.fit(features[rows], targets[rows], weights[rows]).coef_
    # While every label is a no, the lead stands, and is only lowered for those like the rejected accounts.
    return _SHARPNESS * coefficients if labels.any() else coefficients
