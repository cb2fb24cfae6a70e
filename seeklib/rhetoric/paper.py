"""RhetId as a classifier, with the baselines of its chapter."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from seeklib.classifier import Classifier, logistic, side_by_side, standardised, with_both_classes
from seeklib.numerics.arrays import Array, Matrix, unit_rows
from seeklib.rhetoric.context import Questions
from seeklib.rhetoric.rhetid import RhetId
from seeklib.text.topics import Topics

MOST_UNLABELLED = 30_000
_LENGTHS_AND_CAPITALS = (r"(?s).", r"\S+", r"[A-Z]", r"\b[A-Z]{2,}\b", r"\d+")
_MARKS = (r'["“”]', "!", r"\?", r"[?!]{2,}", r"\.\.\.|…", r"@\w", r"#\w", "https?://")


@dataclass(eq=False)
class Paper(Classifier):
    """RhetId with `k` factors. `alpha` weighs the shared context, and `beta` the shift in sentiment.

    The labels shape the factors through the label term, whose Y is `label_scale`, and with `weigh_words` through P.
    """

    label = "RhetId"
    FOLDS = 3
    alpha: float = 1.0
    beta: float = 1.0
    k: int = 50
    label_scale: float = 100.0
    weigh_words: bool = True

    def score(self, items: Questions, known: Array, labels: Array) -> Array:
        count = len(items)
        fitted = np.union1d(known, np.random.default_rng(self.random_state).permutation(count)[:MOST_UNLABELLED])
        known, labels = with_both_classes(count, known, labels)
        posts, levels = items.words
        if labels.all() or not labels.any() or not posts.nnz:
            return np.full(count, 0.5)
        if self.weigh_words:
            posts = unit_rows(Matrix(posts.multiply(_word_weights(posts[known], labels))))
        # Each class's column of Y has the same sum, or the factors would serve the commoner one.
        targets = np.zeros((count, 2))
        targets[known[labels], 0] = self.label_scale
        targets[known[~labels], 1] = self.label_scale * labels.sum() / (~labels).sum()
        model = RhetId(self.k, self.alpha, self.beta, random_state=self.random_state)
        model.fit(posts[np.concatenate([fitted, fitted + count])], levels, targets[fitted])
        # Labelled rows of U copy their labels, so the classes are told apart on folded-in rows, which cannot.
        latent = np.sqrt(model.transform(posts).astype(float))
        latent /= max(latent.std(), 1e-12)
        return logistic(np.hstack([latent[:count], latent[count:]]), known, labels, strength=0.003)


def _word_weights(posts: Matrix, labels: Array) -> Array:
    """Higher the more unevenly the two classes use a word, so that the factors are spent on words that tell."""
    share = labels.mean()
    yes = posts[labels].sign().sum(axis=0)
    no = posts[~labels].sign().sum(axis=0)
    return 0.3 + np.abs(np.log((yes + 3) / (no * share / (1 - share) + 3)))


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
