"""The classifier of Ranganath (2017, chapter 5), its ablations by strategy group, and its baselines."""

import warnings
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfTransformer

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.strategies import MESSAGE, PROPAGATION
from seeklib.advocacy.tensor import balanced, decompose
from seeklib.classifier import Classifier, logistic, side_by_side, standardised, with_both_classes
from seeklib.numerics.arrays import Array, Matrix


def latent(accounts: Accounts, names: tuple[str, ...], k: int, seed: int) -> Array:
    """L = U + V from the named slices, scaled to be comparable with z-scores."""
    slices = [balanced(accounts.slices[name]) for name in names if accounts.slices[name].nnz]
    if not slices:
        return np.zeros((len(accounts), 0))
    return decompose(slices, min(k, len(accounts)), seed).latent * np.sqrt(len(accounts)) / 2


@dataclass(eq=False)
class Paper(Classifier):
    """Linear discriminant analysis on the strategies and on the CP factors of the tie tensor."""

    label = "Strategies and tensor"
    STRATEGIES: ClassVar[list[str]] = MESSAGE + PROPAGATION
    SLICES: ClassVar[tuple[str, ...]] = ("hashtags", "follows", "interactions")
    k: int = 20

    def score(self, items: Accounts, known: Array, labels: Array) -> Array:
        factors = items.derived(latent, self.SLICES, self.k, self.random_state)
        features = np.column_stack([standardised(items.strategies[self.STRATEGIES]), factors])
        known, labels = with_both_classes(len(items), known, labels)
        if len(set(labels)) < 2 or len(labels) < 3 or not features.any():
            return logistic(features, known, labels)
        # With a few labels the covariance is singular, so it is shrunk, the more the fewer there are.
        shrinkage = features.shape[1] / (features.shape[1] + len(labels))
        with warnings.catch_warnings(action="ignore"):
            model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(features[known], labels)
        return model.predict_proba(features)[:, 1]


class Message(Paper):
    label = "Message strategies"
    STRATEGIES, SLICES = MESSAGE, ("hashtags",)


class Propagation(Paper):
    label = "Propagation strategies"
    STRATEGIES, SLICES = PROPAGATION, ()


class MessageAndPropagation(Paper):
    label = "Message and propagation"
    SLICES = ("hashtags",)


class Community(Paper):
    label = "Community structure"
    STRATEGIES: ClassVar[list[str]] = []
    SLICES = ("follows", "interactions")


def _activity(accounts: Accounts) -> Array:
    return standardised(accounts.activity[["repost_share"]].assign(posts=np.log(accounts.activity.posts)))


def _bag(accounts: Accounts) -> Matrix:
    words = accounts.words()
    return Matrix(TfidfTransformer().fit_transform(words)) if words.nnz else words


class RetweetRatio(Classifier):
    label = "Retweet ratio"

    def features(self, accounts: Accounts) -> Array | Matrix:
        return _activity(accounts)[:, :1]

    def score(self, items: Accounts, known: Array, labels: Array) -> Array:
        return logistic(self.features(items), known, labels)


class Volume(RetweetRatio):
    label = "Volume"

    def features(self, accounts: Accounts) -> Array | Matrix:
        return _activity(accounts)[:, 1:]


class BagOfWords(RetweetRatio):
    label = "Bag of words"

    def features(self, accounts: Accounts) -> Array | Matrix:
        return accounts.derived(_bag)


class Combine(RetweetRatio):
    label = "Combine"

    def features(self, accounts: Accounts) -> Array | Matrix:
        return side_by_side(accounts.derived(_bag), _activity(accounts))
