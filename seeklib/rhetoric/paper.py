"""RhetId as a classifier, with the baselines of its chapter."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import RidgeClassifier

from seeklib.classifier import Classifier, logistic, side_by_side, standardised, with_both_classes
from seeklib.numerics.arrays import Array
from seeklib.rhetoric.context import Questions
from seeklib.rhetoric.rhetid import RhetId
from seeklib.text.topics import Topics

MOST_UNLABELLED = 30_000
_LENGTHS_AND_CAPITALS = (r"(?s).", r"\S+", r"[A-Z]", r"\b[A-Z]{2,}\b", r"\d+")
_MARKS = (r'["“”]', "!", r"\?", r"[?!]{2,}", r"\.\.\.|…", r"@\w", r"#\w", "https?://")
LABEL_SCALE = 0.02
"""With Y at 1, labelled rows of U simply copy their labels, and W learns nothing that holds for other rows."""


@dataclass(eq=False)
class Paper(Classifier):
    """RhetId with `k` factors. `alpha` weighs the shared context, and `beta` the shift in sentiment."""

    label = "RhetId"
    FOLDS = 3
    alpha: float = 1.0
    beta: float = 1.0
    k: int = 50

    def score(self, items: Questions, known: Array, labels: Array) -> Array:
        posts, levels = items.words
        rng = np.random.default_rng(self.random_state)
        fitted = np.union1d(known, rng.permutation(len(items))[:MOST_UNLABELLED])
        known, labels = with_both_classes(len(items), known, labels)
        targets = np.zeros((len(items), 2))
        targets[known, np.where(labels, 0, 1)] = LABEL_SCALE
        model = RhetId(self.k, self.alpha, self.beta, random_state=self.random_state)
        model.fit(posts[np.concatenate([fitted, fitted + len(items)])], levels, targets[fitted])
        latent = model.transform(posts)[: len(items)].astype(float)
        if len(set(labels)) < 2 or not latent.any():
            return np.full(len(items), 0.5)
        # W is solved once more on folded-in rows, which have not seen their labels, with the classes weighed alike.
        latent /= latent.std()
        return expit(2 * RidgeClassifier(class_weight="balanced").fit(latent[known], labels).decision_function(latent))


def topic_mixes(questions: Questions, seed: int) -> Array:
    """LDA's mixes for the questions, then for the previous messages."""
    terms = questions.terms
    counts = terms.counts[:, np.flatnonzero(terms.is_content & (terms.counts.sum(axis=0) >= 2))]
    return Topics(50, random_state=seed).fit(counts).transform(counts)


def _pattern_counts(questions: Questions, *patterns: str) -> Array:
    counts = pd.DataFrame({pattern: np.log1p(questions.text.str.count(pattern)) for pattern in patterns})
    return 0.3 * standardised(counts)


@dataclass(eq=False)
class Baseline(Classifier):
    """Logistic regression on `features`: any of "words", "previous", "topics", "lengths" and "marks"."""

    label = "BOW"
    features: tuple[str, ...] = ("words",)

    def score(self, items: Questions, known: Array, labels: Array) -> Array:
        blocks = {
            "words": lambda: items.words[0][: len(items)],
            "previous": lambda: items.words[0][len(items) :],
            "topics": lambda: 5 * items.derived(topic_mixes, self.random_state)[: len(items)],
            "lengths": lambda: items.derived(_pattern_counts, *_LENGTHS_AND_CAPITALS),
            "marks": lambda: items.derived(_pattern_counts, *_MARKS),
        }
        return logistic(side_by_side(*(blocks[name]() for name in self.features)), known, labels, strength=1.0)
