"""The shipped call at its defaults against the fastest peer, in one run: python -m benchmarks.peers [NAME ...]"""

import argparse
import tempfile
import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
import Stemmer
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks import community, synthetic
from benchmarks.measure import cpu_timed, python
from seeklib.advocacy.tensor import balanced, decompose
from seeklib.numerics.arrays import Array, Matrix, one_thread, tally
from seeklib.routing.foci.factorise import Factorisation, Factors
from seeklib.text.terms import count_terms
from seeklib.text.topics import Topics, fold_in


class Result(NamedTuple):
    peer: str
    peer_seconds: float
    seconds: float
    quality: str


def words() -> Result:
    """The peer stems each distinct word once, and then adds up the columns of one stem."""
    texts = pd.concat(piece.text for piece in community.pieces(250_000))
    listed = texts.tolist()

    def peer() -> Matrix:
        vectoriser = CountVectorizer(dtype=np.float32)
        counts = vectoriser.fit_transform(listed)
        stems = Stemmer.Stemmer("english", 0).stemWords(list(vectoriser.vocabulary_))
        columns, distinct = pd.factorize(np.array(stems, object))
        return counts @ tally(np.array(list(vectoriser.vocabulary_.values())), columns, (len(stems), len(distinct)))

    theirs, seconds = cpu_timed(peer)
    terms, ours = cpu_timed(count_terms, texts)
    quality = f"{theirs.nnz:,} entries; ours {terms.counts.nnz:,}, with one-letter words"
    return Result("CountVectorizer, its vocabulary stemmed", seconds, ours, quality)


def topics() -> Result:
    """The peer's clock stops within 0.02 of our likelihood or of its own best. Handing it the texts is not timed."""
    import tomotopy

    counts = synthetic.documents(11_000, 60, 20, seed=1)[0]
    train = counts[:10_000]
    shown = counts[10_000:]
    hidden = counts[10_000:].tocoo()
    shown.data = np.random.default_rng(0).binomial(shown.data.astype(int), 0.5).astype(np.float32)
    hidden.data = hidden.data - shown.data

    def likelihood(by_word: Array) -> float:
        """For each held-out word, given the other half of its text."""
        mixes = fold_in(shown, by_word, np.full(20, 0.1))
        return hidden.data @ np.log((mixes[hidden.row] * by_word[hidden.col]).sum(axis=1)) / hidden.data.sum()

    Topics(20).fit(train[:100])  # compiles
    model, ours = cpu_timed(Topics(20).fit, train)
    goal = likelihood(model.words)
    peer = tomotopy.LDAModel(k=20, alpha=0.1, eta=0.02, seed=0)
    peer.optim_interval = 0  # the priors are ours, and tuning them takes time
    for text in np.split(np.repeat(train.indices, train.data.astype(int)), train.sum(axis=1).cumsum().astype(int)[:-1]):
        peer.add_doc(text.astype(str).tolist())
    seconds = 0.0
    stages = []
    while peer.global_step < 200:
        seconds += cpu_timed(peer.train, 20, workers=1)[1]
        found = np.array([peer.get_topic_word_dist(topic) for topic in range(20)]).T
        by_word = np.tile(found.min(axis=0), (counts.shape[1], 1))
        by_word[np.array(peer.used_vocabs, int)] = found
        stages.append((likelihood(by_word / by_word.sum(axis=0)), seconds, peer.global_step))
    enough = min(goal, max(stages)[0]) - 0.02
    reached, seconds, sweeps = next(stage for stage in stages if stage[0] >= enough)
    quality = f"held-out log-likelihood {reached:.3f} after {sweeps} sweeps; ours {goal:.3f}"
    return Result("tomotopy", seconds, ours, quality)


def foci() -> Result:
    """With no ties, foci are a plain NMF. The peer gets the fewest iterations that come within 0.1% of our error."""
    usage = synthetic.ego()[0]

    def fit() -> Factors:
        problem = Factorisation(Matrix(usage.T), Matrix((usage.shape[0],) * 2, dtype=np.float32), 1, 0, 0.01)
        return problem.solve(problem.start(50, 0))

    fit()  # compiles
    factors, ours = cpu_timed(fit)
    goal = np.linalg.norm(usage.toarray() - factors.people @ factors.words.T)
    for iterations in (2, 5, 10, 20, 50, 200):
        peer, seconds = cpu_timed(NMF(50, max_iter=iterations, random_state=0).fit, usage)
        if peer.reconstruction_err_ <= 1.001 * goal:
            break
    quality = f"error {peer.reconstruction_err_:.3f} after {peer.n_iter_} iterations; ours {goal:.3f}"
    return Result("scikit-learn's NMF", seconds, ours, quality)


def tensor() -> Result:
    import pyttb

    given = synthetic.tie_slices(ties=150_000)
    slices = [balanced(ties).tocoo() for ties in given]
    places = np.vstack([np.column_stack([*ties.coords, np.full(ties.nnz, n)]) for n, ties in enumerate(slices)])
    values = np.concatenate([ties.data for ties in slices]).astype(float)[:, None]
    data = pyttb.sptensor(places, values, (*slices[0].shape, len(slices)))
    np.random.seed(0)
    (*_, report), seconds = cpu_timed(pyttb.cp_als, data, 20, printitn=0)
    found, ours = cpu_timed(decompose, [balanced(ties) for ties in given], 20)
    return Result("pyttb's cp_als", seconds, ours, f"fit {report['fit']:.4f}; ours {found.fit:.4f}")


def dump() -> Result:
    """In fresh processes, by the clock, since seeklib uses a second thread."""
    with tempfile.TemporaryDirectory() as scratch:
        path = repr(f"{scratch}/Posts.xml")
        python("-c", f"from benchmarks.community import *; write_dump(500_000_000, Path({path}))")
        seconds, their_peak = python("-c", f"import pandas; pandas.read_xml({path})")
        ours, peak = python("-c", f"import seeklib; seeklib.load({path})")
    return Result("pandas.read_xml", seconds, ours, f"peak {their_peak:.1f} GB; ours {peak:.1f} GB")


# The dump comes first, since a child's peak memory starts at its parent's.
RACES = {race.__name__: race for race in (dump, words, topics, foci, tensor)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(RACES))
    print("| Work | Peer | Peer, s | seeklib, s | Ratio | Quality |\n|---|---|---|---|---|---|")
    for name in parser.parse_args().names or RACES:
        with one_thread(), warnings.catch_warnings(action="ignore"):
            peer, theirs, ours, quality = RACES[name]()
        print(f"| {name} | {peer} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f}× | {quality} |", flush=True)
