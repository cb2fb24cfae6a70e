"""Seeded synthetic inputs at the papers' sizes."""

import numpy as np

from seeklib.numerics.arrays import Array, Matrix, tally


def zipf(rng: np.random.Generator, kinds: int, size: int, offset: float = 3.0) -> Array:
    """Numbers below `kinds`, with a chance in proportion to 1 / (number + offset)."""
    return (offset * (1 + kinds / offset) ** rng.random(size) - offset).astype(np.int64).clip(0, kinds - 1)


def topical_words(rng: np.random.Generator, topics: Array, words: int) -> Array:
    """A word for each of `topics`: half come from the topic's own order of the vocabulary, half from the shared one."""
    drawn = zipf(rng, words, len(topics))
    return np.where(rng.random(len(topics)) < 0.5, (drawn + (topics + 1) * 379) % words, drawn)


def ego(
    people: int = 589, posts: int = 479, foci: int = 50, words: int = 20_000, seed: int = 0
) -> tuple[Matrix, Matrix]:
    """S (count × idf) and N at equal norm, for people who belong to three foci each."""
    rng = np.random.default_rng(seed)
    memberships = rng.integers(foci, size=(people, 3))
    writers = np.repeat(np.arange(people), posts * 8)
    spoken = topical_words(rng, memberships[writers, rng.integers(3, size=len(writers))], words)
    usage = tally(writers, spoken, (people, words))
    usage.data *= np.log((people + 1) / np.bincount(usage.indices, minlength=words)[usage.indices]).astype(np.float32)
    shared = (memberships[:, None, :, None] == memberships[None, :, None, :]).sum(axis=(2, 3))
    linked = rng.random((people, people)) < 0.005 + 0.15 * shared
    linked[0] = True
    np.fill_diagonal(linked, False)
    network = Matrix(linked.astype(np.float32))
    return tuple(matrix * np.float32(people**0.5 / np.linalg.norm(matrix.data)) for matrix in (usage, network))  # type: ignore[return-value]


def documents(count: int, length: int, topics: int, words: int = 20_000, seed: int = 0) -> tuple[Matrix, Array]:
    """Word counts of texts that mix a main and a minor topic, and the main topics."""
    rng = np.random.default_rng(seed)
    pairs = rng.integers(topics, size=(count, 2))
    rows = np.repeat(np.arange(count), 1 + rng.poisson(length - 1, count))
    spoken = topical_words(rng, pairs[rows, (rng.random(len(rows)) < 0.25).astype(int)], words)
    return tally(rows, spoken, (count, words)), pairs[:, 0]


def tie_slices(accounts: int = 9_390, ties: int = 500_000, groups: int = 20, seed: int = 0) -> list[Matrix]:
    """Three kinds of tie at the size of Ranganath's chapter 5. Most stay within a group and go to its popular few."""
    rng = np.random.default_rng(seed)
    slices = []
    for _ in range(3):
        sources = zipf(rng, accounts, ties, 2_000)
        group = np.where(rng.random(ties) < 0.7, sources % groups, rng.integers(groups, size=ties))
        slices.append(tally(sources, zipf(rng, accounts // groups, ties, 30) * groups + group, (accounts, accounts)))
    return slices
