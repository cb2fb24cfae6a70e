"""Advocates and rhetorical questions."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from sklearn.feature_extraction.text import HashingVectorizer

import seeklib
from benchmarks.accuracy.bench import Bench, cell, read_labels
from benchmarks.tables import print_table
from seeklib import advocacy, rhetoric
from seeklib.numerics.solvers import descend
from seeklib.text.ngrams import character_ngrams, spaced, word_ngrams

RHETORICAL_SETS = ("switchboard", "debate")


def _advocate_sets(bench: Bench) -> dict[str, tuple[seeklib.Corpus, Path]]:
    """The ties table's gaps give the campaign label away, so that task goes without it."""
    folder = bench.data / "congress"
    return {
        "campaign": (seeklib.load([folder / "posts.parquet", folder / "people.csv"]), folder / "labels-campaign.csv"),
        "party": (seeklib.load(folder), folder / "labels-party.csv"),
        "farm": (seeklib.load(bench.data / "farm"), bench.data / "farm" / "labels.csv"),
    }


def advocates(bench: Bench) -> None:
    """AUC with five labels of each class (draws 0 to 9), and by 10-fold cross-validation."""
    columns = {}
    for name, (corpus, truth) in _advocate_sets(bench).items():
        aucs: dict[str, list[float]] = {method: [] for method in advocacy.METHODS}
        for draw in range(10):
            known = bench.known(truth, draw)
            for method, found in aucs.items():
                ranking = seeklib.AdvocateFinder(method).fit(corpus, read_labels(known)).ranking()
                found.append(bench.judged(truth, ranking, known)["auc"])
        columns[f"{name}, 5+5 labels"] = [
            f"{np.mean(found):.3f} ± {np.std(found, ddof=1) / 10**0.5:.3f}" for found in aucs.values()
        ]
        table = seeklib.evaluate(corpus, "advocates", labels=read_labels(truth))
        columns[f"{name}, 10-fold"] = list(table[table.metric == "auc"].apply(cell, axis=1))
    print_table(pd.DataFrame({"Method": [method.label for method in advocacy.METHODS.values()], **columns}))


def queue(bench: Bench) -> None:
    """Advocates found by labelling in the queue's order, starting with no label, against random order."""
    corpus, path = _advocate_sets(bench)["campaign"]
    truth = read_labels(path).set_index("id").label
    given: dict[str, int] = {}
    while sum(given.values()) < 0.9 * truth.sum():
        account = seeklib.AdvocateFinder().fit(corpus, given).queue()[0]
        given[account] = truth[account]
    found = np.cumsum(list(given.values()))
    wanted = [10, 26, 52, int(found[-1])]
    expected = [round(count * (len(truth) + 1) / (truth.sum() + 1)) for count in wanted]
    print_table(
        pd.DataFrame(
            {
                "Advocates found": wanted,
                "Labels, queue": found.searchsorted(wanted) + 1,
                "Labels, random order": expected,
            }
        )
    )


def rhetorical(bench: Bench) -> None:
    """AUC (average precision) with half the labels known, over draws 0 to 2, and what the default rule sets aside."""
    columns = {}
    aside = []
    for name in RHETORICAL_SETS:
        corpus = seeklib.load(bench.data / name)
        truth = bench.data / name / "labels.csv"
        results = []
        for draw in range(3):
            known = bench.known(truth, draw)
            for method in rhetoric.METHODS:
                ranking = seeklib.RhetoricDetector(method).fit(corpus, read_labels(known)).ranking()
                results.append({"method": method, **bench.judged(truth, ranking, known)})
                if method == "blend":
                    unseen = ranking[ranking.label.isna()].drop(columns="label").merge(read_labels(truth), on="id")
                    aside.append(
                        {
                            "Data": name,
                            **unseen.groupby("label").set_aside.mean().rename({0: "sincere", 1: "rhetorical"}),
                        }
                    )
        means = pd.DataFrame(results).groupby("method", sort=False).mean()
        columns[name] = [f"{row.auc:.3f} ({row.ap:.3f})" for row in means.itertuples()]
    print_table(pd.DataFrame({"Method": [method.label for method in rhetoric.METHODS.values()], **columns}))
    unlabelled = seeklib.RhetoricDetector().fit(seeklib.load(bench.data / "physics")).set_aside.mean()
    aside.append({"Data": "physics, no labels", "sincere": unlabelled})
    print_table(
        pd.DataFrame(aside)
        .groupby("Data", sort=False)
        .mean()
        .map("{:.2%}".format, "ignore")
        .add_prefix("Set aside: ")
        .reset_index()
    )


def supervision(bench: Bench) -> None:
    """RhetId's AUC over the same draws as `rhetorical`, without each way in which the labels shape its factors."""
    variants: dict[str, dict[str, Any]] = {
        "Label term and word weights": {},
        "Word weights alone": {"label_scale": 0},
        "Label term alone": {"weigh_words": False},
        "Neither": {"label_scale": 0, "weigh_words": False},
    }
    table = pd.DataFrame(0.0, pd.Index(variants, name="Supervision"), RHETORICAL_SETS)
    for name in RHETORICAL_SETS:
        corpus = seeklib.load(bench.data / name)
        truth = bench.data / name / "labels.csv"
        for draw in range(3):
            known = bench.known(truth, draw)
            for variant, settings in variants.items():
                ranking = seeklib.RhetoricDetector("paper", **settings).fit(corpus, read_labels(known)).ranking()
                table.loc[variant, name] += bench.judged(truth, ranking, known)["auc"] / 3
    print_table(table.map("{:.3f}".format).reset_index())


def _cpu_timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result and the CPU seconds of a second call, so that compiling does not count."""
    work()
    start = time.process_time()
    return work(), time.process_time() - start


def _hashing(bench: Bench) -> tuple[str, str, float, str]:
    texts = spaced(seeklib.RhetoricDetector().fit(seeklib.load(bench.data / "switchboard"), {}).questions.text)
    plain = {"lowercase": False, "binary": True, "norm": None}
    vectorizers = (
        HashingVectorizer(tokenizer=str.split, token_pattern=None, ngram_range=(1, 3), **plain),
        HashingVectorizer(analyzer="char", ngram_range=(2, 5), **plain),
    )
    ours, seconds = _cpu_timed(lambda: word_ngrams(texts, 3).nnz + character_ngrams(texts, 2, 5).nnz)
    theirs, peer_seconds = _cpu_timed(lambda: sum(vectorizer.transform(texts).nnz for vectorizer in vectorizers))
    return "N-gram hashing", "`HashingVectorizer`", peer_seconds / seconds, f"{ours / theirs:.2%} of its n-grams"


def _nonnegative_rows(bench: Bench) -> tuple[str, str, float, str]:
    rng = np.random.default_rng(0)
    factors = rng.random((500, 50)) ** 8
    gram = factors.T @ factors
    targets = rng.random((5_000, 500)) ** 30 @ factors
    root = np.linalg.cholesky(gram)

    def descended() -> np.ndarray:
        rows = np.zeros_like(targets)
        descend(rows, gram, targets, 8)
        return rows

    ours, seconds = _cpu_timed(descended)
    theirs, peer_seconds = _cpu_timed(
        lambda: np.array([nnls(root.T, b)[0] for b in np.linalg.solve(root, targets.T).T])
    )
    gains = [(rows * (2 * targets - rows @ gram)).sum() for rows in (ours, theirs)]
    return "RhetId's row updates", "SciPy's `nnls`", peer_seconds / seconds, f"{gains[0] / gains[1]:.2%} of its gain"


def solvers(bench: Bench) -> None:
    """The steps that the classifiers do not take from a library, against the library's, in CPU time."""
    rows = [measure(bench) for measure in (_hashing, _nonnegative_rows)]
    table = pd.DataFrame(rows, columns=["Step", "Library", "Times as fast", "Quality"])
    print_table(table.assign(**{"Times as fast": table["Times as fast"].map("{:.1f}".format)}))


TABLES = (advocates, queue, rhetorical, supervision, solvers)
