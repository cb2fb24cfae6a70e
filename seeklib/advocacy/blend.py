"""The default advocate classifier, and the lead that stands in for it until there are labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import Ridge

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.strategies import LABELS
from seeklib.classifier import Classifier, standardised
from seeklib.history.ties import FOLLOW, MENTION, REPLY, REPOST
from seeklib.numerics.arrays import Array, Matrix, unit_rows
from seeklib.numerics.solvers import leading_directions

DRIVER_LABELS = LABELS | {
    "repost_share": "Share of reposts",
    "echoed_posts": "Posts matched within a minute",
    "campaign_posts": "Posts on the campaign",
    "campaign_share": "Share of posts on the campaign",
    "words": "Words and hashtags",
    "mentions": "Whom it names",
    "interactions": "Whom it talks with",
    "ties": "Ties in the ties table",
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


def _embedded(counts: Matrix, k: int, idf_power: float, fewest_users: int, seed: int) -> Array:
    """The main ways in which rows differ, learnt from every account, labelled or not. An empty row is average."""
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    usable = users >= min(fewest_users, max(2, counts.shape[0] // 20))
    idf = (usable * np.log((counts.shape[0] + 1) / np.maximum(users, 1)) ** idf_power).astype(np.float32)
    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    counts.eliminate_zeros()
    rows = unit_rows(counts)
    filled = (np.diff(rows.indptr) > 0).astype(np.float32)[:, None]

    def centred(columns: Array) -> Array:
        return filled * (columns - (filled * columns).sum(axis=0) / max(filled.sum(), np.float32(1)))

    def likeness(columns: Array) -> Array:
        return centred(rows @ (rows.T @ centred(columns)))

    points = leading_directions(likeness, len(filled), k, np.random.default_rng(seed))
    # Leaning on the strongest directions lets a handful of labels go further.
    return filled * points * np.linalg.norm(points, axis=0) ** 0.5


def _neighbourhoods(accounts: Accounts, given: bool) -> Matrix:
    ties = accounts.ties(FOLLOW, MENTION, REPOST, REPLY, given=given)
    ties = (ties + ties.T).sign()
    return Matrix(ties + sparse.diags_array((np.diff(ties.indptr) > 0).astype(np.float32)))


def _features(accounts: Accounts, seed: int) -> tuple[Array, Array]:
    """The feature matrix, and the driver that each of its columns belongs to."""
    words = _embedded(accounts.words(), 100, 0, 5, seed)
    words /= np.maximum(np.linalg.norm(words, axis=1, keepdims=True), 1e-9)
    conduct = behaviour(accounts)
    blocks = {
        "words": (words, 1.0),
        "mentions": (_embedded(accounts.mentions(), 50, 0.5, 2, seed), 0.2),
        "interactions": (_embedded(_neighbourhoods(accounts, given=False), 50, 1, 2, seed), 0.3),
        "ties": (_embedded(_neighbourhoods(accounts, given=True), 50, 1, 2, seed), 0.2),
        "": (conduct.to_numpy(), 0.2),
    }
    scaled = [block * np.sqrt(weight * len(block) / max((block**2).sum(), 1e-6)) for block, weight in blocks.values()]
    drivers = [
        driver for name, (block, _) in blocks.items() for driver in ([name] * block.shape[1] if name else conduct)
    ]
    return np.column_stack([*scaled, np.ones(len(words))]), np.array([*drivers, ""])


@dataclass(eq=False)
class Blend(Classifier):
    """Ridge regression on the strategies and on embeddings of the account's words, mentions and ties."""

    label = "Blend"
    NEEDS_LABELS = False

    def score(self, items: Accounts, known: Array, labels: Array) -> Array:
        if labels.any():
            return expit(3 * self._fitted(items, known, labels))
        log_odds = lead(items).sum(axis=1).to_numpy() - 1
        if len(known):  # while every label is a no, the lead stands, lowered for those like the rejected accounts
            log_odds += self._fitted(items, known, labels)
        return expit(log_odds)

    def drivers(self, items: Accounts, known: Array, labels: Array, row: int) -> pd.Series:
        if not labels.any():
            return lead(items).iloc[row]
        features, drivers = items.derived(_features, self.random_state)
        return pd.Series(3 * features[row] * _coefficients(features, known, labels)).groupby(drivers).sum().drop("")

    def _fitted(self, items: Accounts, known: Array, labels: Array) -> Array:
        features = items.derived(_features, self.random_state)[0]
        return features @ _coefficients(features, known, labels)


def _coefficients(features: Array, known: Array, labels: Array) -> Array:
    # Labels of one class only would call everyone that class, so the unlabelled make up the shortfall.
    surplus = labels.sum() - (~labels).sum()
    shortfall = surplus if surplus > 0 or not labels.any() else 0
    weights = np.full(len(features), abs(shortfall) / max(len(features) - len(known), 1))
    weights[known] = 1
    targets = np.full(len(features), -np.sign(shortfall), float)
    targets[known] = np.where(labels, 1, -1)
    rows = np.flatnonzero(weights)
    ridge = Ridge(min(0.2 + len(known) / 200, 1.5), fit_intercept=False)
    return ridge.fit(features[rows], targets[rows], weights[rows]).coef_
