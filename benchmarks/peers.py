"""Speed against peers at equal quality, each pair in one run: python -m benchmarks.peers [NAME ...]"""

import argparse
import resource
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
import pyttb
import Stemmer
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks import community, synthetic
from benchmarks.measure import python, timed
from seeklib.advocacy.tensor import balanced, sweeps
from seeklib.numerics.arrays import Array, Matrix, one_thread, tally, unit_rows
from seeklib.numerics.neighbours import jaccard_neighbours
from seeklib.rhetoric.rhetid import RhetId
from seeklib.routing.experts.grlm import Grlm
from seeklib.routing.foci.factorise import Factorisation
from seeklib.text.terms import count_terms
from seeklib.text.topics import Topics
from tests import literal

Result = tuple[str, float, float, str]
"""The peer, its seconds, our seconds, and the quality at which they were compared."""


def seconds_to_reach(objectives: Callable[[], Iterable[float]], goal: float, most: int = 300) -> float:
    """The second of two runs, since the first may compile. Infinite if the goal is never reached."""
    for _ in range(2):
        start = time.perf_counter()
        reached = any(objective <= goal for _, objective in zip(range(most), objectives(), strict=False))
    return time.perf_counter() - start if reached else np.inf


def _foci_objectives(usage: Matrix, network: Matrix, beta: float, gamma: float) -> Iterable[float]:
    problem = Factorisation(Matrix(usage.T), network, 1, beta, gamma)
    return (factors.objective for factors in problem.steps(problem.start(50, 0)))


def foci() -> Result:
    usage, network = synthetic.ego()
    factors, seconds = timed(lambda: literal.printed_foci_updates(usage.astype(float), network.astype(float), 50, 200))
    goal = literal.foci_objective(usage.toarray(), network.toarray(), *factors)
    ours = seconds_to_reach(lambda: _foci_objectives(usage, network, 1, 0.01), goal)
    return "200 printed updates", seconds, ours, f"objective {goal:.1f}"


def _against_nmf(usage: Matrix) -> Result:
    peer, seconds = timed(lambda: NMF(50, random_state=0).fit(usage))
    goal, no_ties = peer.reconstruction_err_, Matrix((usage.shape[0],) * 2, dtype=np.float32)
    ours = seconds_to_reach(lambda: _foci_objectives(usage, no_ties, 0, 0), (1.001 * goal) ** 2)
    return "scikit-learn's NMF", seconds, ours, f"within 0.1% of its error, {goal:.2f}"


def foci_content() -> Result:
    return _against_nmf(synthetic.ego()[0])


def grlm() -> Result:
    counts, scores, followed = synthetic.quora()
    Grlm().fit(counts[:100], scores[:100, :100], jaccard_neighbours(followed[:100], 10))
    ours = timed(lambda: Grlm().fit(counts, scores, jaccard_neighbours(followed, 10)))[1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    seconds = timed(lambda: LatentDirichletAllocation(10, random_state=0).fit(counts))[1]
    return "scikit-learn's LDA alone", seconds, ours, f"whole fit with its graph, peak {peak:.1f} GB"


def words() -> Result:
    texts = pd.concat(piece.text for piece in community.pieces(1_000_000))
    split, stem, listed = CountVectorizer().build_analyzer(), Stemmer.Stemmer("english").stemWords, texts.tolist()
    theirs, seconds = timed(lambda: CountVectorizer(analyzer=lambda text: stem(split(text))).fit_transform(listed))
    terms, ours = timed(lambda: count_terms(texts))
    return "CountVectorizer with PyStemmer", seconds, ours, f"{theirs.nnz:,} and {terms.counts.nnz:,} entries"


def topics() -> Result:
    counts, rng = synthetic.documents(22_000, 60, 20, seed=1)[0], np.random.default_rng(0)
    train, shown, hidden = counts[:20_000], counts[20_000:], counts[20_000:].tocoo()
    shown.data = rng.binomial(shown.data.astype(int), 0.5).astype(np.float32)
    hidden.data = hidden.data - shown.data

    def likelihood(mixes: Array, words: Array) -> float:
        """For each held-out word, given the other half of its text."""
        return hidden.data @ np.log((mixes[hidden.row] * words[hidden.col]).sum(axis=1)) / hidden.data.sum()

    peer, seconds = timed(lambda: LatentDirichletAllocation(20, random_state=0).fit(train))
    Topics(20).fit(train[:100])
    model, ours = timed(lambda: Topics(20).fit(train))
    found = likelihood(peer.transform(shown), (peer.components_.T / peer.components_.sum(axis=1)))
    quality = f"held-out log-likelihood {found:.3f}; ours {likelihood(model.transform(shown), model.words):.3f}"
    return "scikit-learn's LDA", seconds, ours, quality


def tensor() -> Result:
    slices = [balanced(ties) for ties in synthetic.tie_slices()]
    entries = [ties.tocoo() for ties in slices]
    places = np.vstack([np.column_stack([*ties.coords, np.full(ties.nnz, n)]) for n, ties in enumerate(entries)])
    values = np.concatenate([ties.data for ties in entries]).astype(float)[:, None]
    data = pyttb.sptensor(places, values, (*slices[0].shape, len(slices)))
    np.random.seed(0)
    (*_, report), seconds = timed(lambda: pyttb.cp_als(data, 20, printitn=0))
    ours = seconds_to_reach(lambda: (-found.fit for found in sweeps(slices, 20)), -0.9999 * report["fit"])
    return "pyttb's cp_als", seconds, ours, f"within 0.01% of its fit, {report['fit']:.4f}"


def rhetid() -> Result:
    posts, rng = unit_rows(synthetic.documents(64_000, 12, 50, words=10_000)[0]), np.random.default_rng(0)
    levels = tally(np.arange(10_000), rng.integers(-80, 11, 10_000), (10_000, 11))
    targets = 0.02 * np.eye(4)[rng.integers(4, size=32_000), :2]
    peer, seconds = timed(lambda: NMF(50, random_state=0).fit(posts))
    RhetId().fit(posts[:100], levels, targets[:50])
    ours = timed(lambda: RhetId().fit(posts, levels, targets))[1]
    return "scikit-learn's NMF", seconds, ours, f"rank 50, each at its defaults (NMF: {peer.n_iter_} iterations)"


def dump() -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        path = repr(f"{scratch}/Posts.xml")
        python("-c", f"from benchmarks.community import *; write_dump(500_000_000, Path({path}))")
        seconds, their_peak = python("-c", f"import pandas; pandas.read_xml({path})")
        ours, peak = python("-c", f"import seeklib; seeklib.load({path})")
    return "pandas.read_xml", seconds, ours, f"peak {their_peak:.1f} GB; ours {peak:.1f} GB"


# The dump comes first, since a child's peak memory starts at its parent's.
RACES = {
    race.__name__.replace("_", "-"): race for race in (dump, grlm, words, topics, foci, foci_content, tensor, rhetid)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(RACES))
    print("| Work | Peer | Peer, s | seeklib, s | Ratio | Compared at |\n|---|---|---|---|---|---|")
    for name in parser.parse_args().names or RACES:
        with one_thread(), warnings.catch_warnings(action="ignore"):
            peer, theirs, ours, quality = RACES[name]()
        print(f"| {name} | {peer} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f}× | {quality} |", flush=True)
