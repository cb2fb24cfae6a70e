"""The posts' words, counted once: after an addition only the new posts are read."""

from seeklib.corpus import Corpus, digest_of
from seeklib.history.history import History
from seeklib.text.terms import Terms, count_terms
from seeklib.workspace.cache import DiskCache, lineage

POSTS_WORTH_STORING = 2_000
MOST_COUNTS_STORED = 50_000_000
"""Storing takes three copies in memory, for which the largest communities leave no room."""


def stored_terms(cache: DiskCache, corpus: Corpus) -> Terms:
    """As `history.post_terms`, from the stored counts if the texts that they were made from still come first."""
    texts = corpus.derived(History).posts.text
    if len(texts) < POSTS_WORTH_STORING:
        return count_terms(texts)
    name = f"words {lineage(corpus)}"
    digest, earlier = cache.load(name, corpus) or (None, None)
    counted = earlier.counts.shape[0] if earlier else 0
    if earlier is None or digest != digest_of(posts=texts.iloc[:counted].to_frame()):
        terms = count_terms(texts)
    elif counted < len(texts):
        terms = earlier.extended(texts.iloc[counted:])
    else:
        return earlier
    if terms.counts.nnz <= MOST_COUNTS_STORED:
        cache.save(name, (digest_of(posts=texts.to_frame()), terms), corpus)
    return terms
