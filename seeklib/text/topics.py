"""Topic models by expectation-maximisation: one compiled step serves LDA, PLSA, STM and GRLM."""

from typing import Self

import numpy as np

from seeklib.numerics.arrays import Array, Matrix, best, compiled, tally, unit_rows
from seeklib.numerics.solvers import leading_directions, nonnegative_rotation

WORD_SMOOTHING = 0.02
_BATCH = 2_000


def expected_counts(counts: Matrix, mixes: Array, words: Array, priors: Array, rounds: int) -> tuple[Array, Array]:
    """Share each word's count among topics, with φ ∝ θβ. Returns Σφ by text and topic, and by word and topic.

    `mixes` (θ) first takes `rounds` steps θ ∝ Σφ + prior, in place. `words` (β) has a column for each topic.
    """
    by_text = np.zeros_like(mixes)
    by_word = np.zeros_like(words)
    priors = np.broadcast_to(priors.astype(mixes.dtype), mixes.shape)
    _share(counts.indptr, counts.indices, counts.data, mixes, words, priors, rounds, by_text, by_word)
    return by_text, by_word


def word_distributions(by_word: Array) -> Array:
    """β, from the counts by word and topic."""
    smoothed = by_word + WORD_SMOOTHING
    return smoothed / smoothed.sum(axis=0)


class Topics:
    """LDA with `prior` pseudo-counts a topic, estimated by MAP; with a prior near zero it is PLSA.

    After `fit`, `words` has each of the `k` topics as a column of word probabilities.

    >>> counts = Matrix(np.array([[4, 3, 0, 0], [3, 4, 0, 0], [0, 0, 4, 3]], np.float32))
    >>> first, second, third = Topics(k=2).fit(counts).transform(counts).argmax(axis=1)
    >>> bool(first == second != third)
    True
    """

    def __init__(self, k: int, prior: float = 0.1, random_state: int = 0, passes: int = 4) -> None:
        self.k = k
        self.prior = np.full(k, prior, np.float32)
        self.random_state = random_state
        self.passes = passes

    def fit(self, counts: Matrix) -> Self:
        """Learn from texts by words. Online EM has good topics after a pass or two, where batch EM needs dozens."""
        rng = np.random.default_rng(self.random_state)
        texts = counts.shape[0]
        by_word = self._start(counts, rng)
        batch = min(texts, max(_BATCH, texts // 100))
        for step in range(max(40, self.passes * texts // max(batch, 1))):
            drawn = counts[np.sort(rng.choice(texts, batch, replace=False))] if batch < texts else counts
            found = expected_counts(drawn, self._even(batch), word_distributions(by_word), self.prior, 8)[1]
            rate = 1.0 if batch == texts else (1 + step / 4) ** -0.6
            by_word *= 1 - rate
            by_word += found * (rate * texts / max(batch, 1))
        self.words = word_distributions(by_word)
        return self

    def _start(self, counts: Matrix, rng: np.random.Generator) -> Array:
        """Groups of words that occur together. From a random start, EM merges some subjects and splits others."""
        totals = counts.sum(axis=0)
        by_word = rng.random((len(totals), self.k), np.float32) * (0.4 * totals[:, None] / self.k).astype(np.float32)
        common = best(totals, min(3_000, int((totals > 0).sum())))
        if len(common) > self.k:
            sample = counts[:: 1 + counts.nnz // 200_000][:, common]
            rarity = (totals[common] ** -0.25).astype(np.float32)
            sample = unit_rows(Matrix(sample.sqrt().multiply(rarity)))
            together = leading_directions(lambda basis: sample.T @ (sample @ basis), len(common), self.k, rng)
            groups = nonnegative_rotation(together) / rarity[:, None]
            by_word[common] += groups * (0.8 * totals.sum() / self.k / np.maximum(groups.sum(axis=0), 1e-9))
        return by_word

    def fit_segments(self, counts: Matrix, writers: Array, concentration: float = 5.0) -> Self:
        """The segmented topic model with no discount: each text's mix is drawn around its writer's."""
        self.fit(counts)
        mixes = self.transform(counts)
        texts = len(writers)
        owned = tally(writers, np.arange(texts), (writers.max(initial=0) + 1, texts))
        for _ in range(10):
            own = owned @ mixes + self.prior
            priors = concentration * (own / own.sum(axis=1, keepdims=True))[writers]
            self.words = word_distributions(expected_counts(counts, mixes, self.words, priors, 2)[1])
        return self

    def _even(self, texts: int) -> Array:
        return np.full((texts, self.k), 1 / self.k, np.float32)

    def transform(self, counts: Matrix) -> Array:
        """Each text's mix of topics."""
        return fold_in(counts, self.words, self.prior)


def fold_in(counts: Matrix, words: Array, prior: Array, rounds: int = 12) -> Array:
    """Each text's mix of the topics in `words`, which stay as they are."""
    mixes = np.full((counts.shape[0], words.shape[1]), 1 / words.shape[1], words.dtype)
    priors = np.broadcast_to(prior.astype(mixes.dtype), mixes.shape)
    nothing = mixes[:0]
    _share(counts.indptr, counts.indices, counts.data, mixes, words, priors, rounds, nothing, nothing)
    return mixes


@compiled
def _share(
    starts: Array, columns: Array, counts: Array, mixes: Array, words: Array, priors: Array, rounds: int,
    by_text: Array, by_word: Array,
) -> None:  # fmt: skip
    """`rounds` steps for each mix; then, unless `by_text` is empty, one more pass that fills it and `by_word`."""
    k = mixes.shape[1]
    tiny = np.float32(1e-12)
    mix = np.empty(k, mixes.dtype)
    pull = np.empty(k, mixes.dtype)
    passes = rounds + 1 if len(by_text) else rounds
    for text in range(len(mixes)):
        for topic in range(k):
            mix[topic] = mixes[text, topic]
        for done in range(passes):
            counting = done == rounds
            for topic in range(k):
                pull[topic] = 0
            for entry in range(starts[text], starts[text + 1]):
                word = np.uint32(columns[entry])
                likelihood = tiny * tiny
                for topic in range(k):
                    likelihood += mix[topic] * words[word, topic]
                weight = counts[entry] / likelihood
                for topic in range(k):
                    pull[topic] += weight * words[word, topic]
                if counting:
                    for topic in range(k):
                        by_word[word, topic] += weight * mix[topic] * words[word, topic]
            if counting:
                for topic in range(k):
                    by_text[text, topic] = mix[topic] * pull[topic]
            else:
                total = tiny * tiny
                for topic in range(k):
                    mix[topic] = mix[topic] * pull[topic] + priors[text, topic] + tiny
                    total += mix[topic]
                for topic in range(k):
                    mix[topic] /= total
        for topic in range(k):
            mixes[text, topic] = mix[topic]
