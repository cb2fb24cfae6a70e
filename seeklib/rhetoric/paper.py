"""RhetId as a classifier, with the baselines of its chapter."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import RidgeClassifier

from seeklib.classifier import Classifier, logistic, side_by_side, standardised, with_both_classes
from seeklib.numerics.arrays import Array, Matrix
from seeklib.rhetoric.context import Questions
from seeklib.rhetoric.rhetid import RhetId
from seeklib.text.topics import Topics

MOST_UNLABELLED = 30_000
LABEL_SCALE = 0.02
"""With Y at 1, labelled rows of U simply copy their labels, and W learns nothing that holds for other rows."""


@dataclass(eq=False)
class Paper(Classifier):
    label = "RhetId"
    FOLDS = 3
    alpha: float = 1.0
    beta: float = 1.0
    k: int = 50

    def score(self, items: Questions, known: Array, labels: Array) -> Array:
        (posts, levels), rng = items.words, np.random.default_rng(self.random_state)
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


@dataclass(eq=False)
class SharedContext(Paper):
    label = "RhetId (SC)"
    beta: float = 0.0


@dataclass(eq=False)
class SentimentShift(Paper):
    label = "RhetId (SS)"
    alpha: float = 0.0


def topic_mixes(questions: Questions, seed: int) -> Array:
    """LDA's mixes for the questions, then for the previous messages."""
    terms = questions.terms
    counts = terms.counts[:, np.flatnonzero(terms.is_content & (terms.counts.sum(axis=0) >= 2))]
    return Topics(50, random_state=seed).fit(counts).transform(counts)


class BagOfWords(Classifier):
    label = "BOW"

    def features(self, questions: Questions) -> Array | Matrix:
        return questions.words[0][: len(questions)]

    def score(self, items: Questions, known: Array, labels: Array) -> Array:
        return logistic(self.features(items), known, labels, strength=1.0)


class OnTopics(BagOfWords):
    label = "Topics"

    def features(self, questions: Questions) -> Array | Matrix:
        return 5 * questions.derived(topic_mixes, self.random_state)[: len(questions)]


class PreviousMessage(BagOfWords):
    label = "PrevMsg"

    def features(self, questions: Questions) -> Array | Matrix:
        return side_by_side(super().features(questions), questions.words[0][len(questions) :])


class InfoNeeds(BagOfWords):
    """The words, with the post's length and its use of capitals."""

    label = "InfoNeeds"
    PATTERNS: tuple[str, ...] = (r"(?s).", r"\S+", r"[A-Z]", r"\b[A-Z]{2,}\b", r"\d+")

    def features(self, questions: Questions) -> Array | Matrix:
        counts = pd.DataFrame({pattern: np.log1p(questions.text.str.count(pattern)) for pattern in self.PATTERNS})
        return side_by_side(super().features(questions), 0.3 * standardised(counts))


class Qweet(InfoNeeds):
    """The words, with quotations, exclamations and other marks."""

    label = "Qweet"
    PATTERNS = (r'["“”]', "!", r"\?", r"[?!]{2,}", r"\.\.\.|…", r"@\w", r"#\w", "https?://")
