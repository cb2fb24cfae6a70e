"""Advocates and rhetorical questions."""

from pathlib import Path

import numpy as np
import pandas as pd

import seeklib
from benchmarks.accuracy.bench import Bench, cell, read_labels
from benchmarks.tables import print_table
from seeklib import advocacy, rhetoric

RHETORICAL_SETS = ("switchboard", "debate")


def _congress(bench: Bench) -> dict[str, tuple[seeklib.Corpus, Path]]:
    """The ties table's gaps give the campaign label away, so that task goes without it."""
    folder = bench.data / "congress"
    return {
        "campaign": (seeklib.load([folder / "posts.parquet", folder / "people.csv"]), folder / "labels-campaign.csv"),
        "party": (seeklib.load(folder), folder / "labels-party.csv"),
    }


def advocates(bench: Bench) -> None:
    """AUC with five labels of each class (draws 0 to 9), and by 10-fold cross-validation."""
    columns = {}
    for name, (corpus, truth) in _congress(bench).items():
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
    corpus, path = _congress(bench)["campaign"]
    truth, given = read_labels(path).set_index("id").label, dict[str, int]()
    while sum(given.values()) < 0.9 * truth.sum():
        account = seeklib.AdvocateFinder().fit(corpus, given).queue()[0]
        given[account] = truth[account]
    found, wanted = np.cumsum(list(given.values())), [10, 26, 52, int(sum(given.values()))]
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
    columns, aside = {}, []
    for name in RHETORICAL_SETS:
        corpus, truth, results = seeklib.load(bench.data / name), bench.data / name / "labels.csv", []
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


TABLES = (advocates, queue, rhetorical)
