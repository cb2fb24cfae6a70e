"""The classifier of Ranganath (2017, chapter 5), its ablations by strategy group, and its baselines."""

import warnings
from dataclasses import dataclass

import numpy as np

from seeklib.advocacy.accounts import Accounts
from seeklib.advocacy.strategies import MESSAGE, PROPAGATION
from seeklib.advocacy.tensor import balanced, decompose
from seeklib.classifier import Classifier, logistic, side_by_side, standardised, with_both_classes
from seeklib.numerics.arrays import Array, Matrix
from seeklib.numerics.neighbours import jaccard_neighbours

HASHTAG_NEIGHBOURS = 30


def _slice(accounts: Accounts, name: str) -> Matrix:
    return jaccard_neighbours(accounts.hashtags, HASHTAG_NEIGHBOURS) if name == "hashtags" else accounts.slices[name]


def latent(accounts: Accounts, names: tuple[str, ...], k: int, seed: int) -> Array:
    """L = U + V from the named slices, scaled to be comparable with z-scores."""
    slices = [balanced(ties) for name in names if (ties := accounts.derived(_slice, name)).nnz]
    if not slices:
        return np.zeros((len(accounts), 0))
    return decompose(slices, min(k, len(accounts)), seed).latent * np.sqrt(len(accounts)) / 2


@dataclass(eq=False)
class Paper(Classifier):
    """Linear discriminant analysis on `strategies`, and on `k` CP factors of the `slices` of the tie tensor."""

    label = "Strategies and tensor"
    k: int = 20
    strategies: tuple[str, ...] = MESSAGE + PROPAGATION
    slices: tuple[str, ...] = ("hashtags", "follows", "interactions")

    def score(self, items: Accounts, known: Array, labels: Array) -> Array:
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        factors = items.derived(latent, self.slices, self.k, self.random_state)
        features = np.column_stack([standardised(items.strategies[list(self.strategies)]), factors])
        known, labels = with_both_classes(len(items), known, labels)
        if len(set(labels)) < 2 or len(labels) < 3 or not features.any():
            return logistic(features, known, labels)
        # With a few labels the covariance is singular, so it is shrunk, the more the fewer there are.
        shrinkage = features.shape[1] / (features.shape[1] + len(labels))
        with warnings.catch_warnings(action="ignore"):
            model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(features[known], labels)
        return model.predict_proba(features)[:, 1]


def _bag(accounts: Accounts) -> Matrix:
    from sklearn.feature_extraction.text import TfidfTransformer

    words = accounts.words()
    return Matrix(TfidfTransformer().fit_transform(words)) if words.nnz else words


_FEATURES = {
    "words": lambda accounts: accounts.derived(_bag),
    "reposts": lambda accounts: standardised(accounts.activity[["repost_share"]]),
    "volume": lambda accounts: standardised(np.log(accounts.activity[["posts"]])),
}


@dataclass(eq=False)
class Baseline(Classifier):
    """Logistic regression on `features`: any of "words", "reposts" and "volume"."""

    label = "Bag of words"
    features: tuple[str, ...] = ("words",)

    def score(self, items: Accounts, known: Array, labels: Array) -> Array:
        return logistic(side_by_side(*(_FEATURES[name](items) for name in self.features)), known, labels)
