"""Who answers, and how soon."""

import json
from typing import Any

import pandas as pd

import seeklib
from benchmarks import warp
from benchmarks.accuracy.bench import Bench, cell
from benchmarks.tables import print_table
from seeklib import routing
from seeklib.evaluation import ALL, sweep
from seeklib.evaluation.experts import back_test
from seeklib.evaluation.ranking import COMMUNITY, outcomes
from seeklib.evaluation.setup import Run, Setup
from seeklib.evaluation.statistics import compare
from seeklib.evaluation.tasks import TASKS
from seeklib.routing.blend.signals import PERSONAL
from seeklib.text.meaning import SentenceModel


def route(bench: Bench) -> None:
    """`seeklib route` with its defaults, beside the recent-answers baseline."""
    rows = []
    for name in bench.routing_sets:
        for method in ("blend", "recent-answers"):
            folder = bench.data / name
            seconds = bench.command("route", folder, "--since", bench.score("split", folder), "--method", method)
            found = json.loads(bench.score("route", folder, bench.scratch / "out.csv"))
            wait = found.pop("wait_log_error") / found.pop("wait_log_error_of_median")
            rows.append(
                {"Data": name, "Method": method, **found, "wait error / median's": wait, "seconds": round(seconds)}
            )
    print_table(pd.DataFrame(rows))


def _by_set(bench: Bench, task: str, protocol: str, metric: str, **options: Any) -> None:
    columns = {}
    for name in bench.routing_sets:
        table = seeklib.evaluate(seeklib.load(bench.data / name), task, **options)
        rows = table[(table.protocol == protocol) & (table.metric == metric) & (table.group == ALL)].set_index("label")
        found = "".join(f"; {share:.0%} of responders" for share in rows.get("responders_among_candidates", [])[:1])
        columns[f"{name} ({rows.cases.iloc[0]:,} questions{found})"] = rows.apply(cell, axis=1)
    print_table(pd.DataFrame(columns).rename_axis(f"{metric}, {protocol}").reset_index())


def methods(bench: Bench) -> None:
    """Every ranker on the whole community."""
    _by_set(bench, "routing", COMMUNITY, "mrr", methods=list(routing.METHODS))


def meaning(bench: Bench) -> None:
    """`blend` with and without a sentence model, on every test question; also for the best answer's author."""
    with_model = {"meaning": SentenceModel(fetch=True).name, "vector_store": bench.scratch / "vectors"}
    runs = {"blend": Run("blend"), "blend --meaning": Run("blend", with_model), "recent-answers": Run("recent-answers")}
    for name in bench.routing_sets:
        corpus = seeklib.load(bench.data / name)
        setup = Setup(questions=len(corpus.posts))
        cases = {label: outcomes(corpus, setup, run, (COMMUNITY,))[COMMUNITY] for label, run in runs.items()}
        table = compare(cases, ("mrr", "best_mrr", "hit@10", "recall@100", "cold_recall@100"))
        table[name] = table.apply(cell, axis=1)
        print_table(table.pivot(index="method", columns="metric", values=name).rename_axis(name).reset_index())


def experts(bench: Bench) -> None:
    """The share of those listed for a topic who gave a good answer on it in the next period."""
    columns = {}
    for name in bench.routing_sets:
        table = back_test(seeklib.load(bench.data / name))
        columns[name] = table[table.metric == "delivered"].set_index(["list", "label"]).apply(cell, axis=1)
    print_table(pd.DataFrame(columns).reset_index())


def protocols(bench: Bench) -> None:
    """Each paper's comparison under its own protocol."""
    for task in ("timely", "foci", "experts", "wait"):
        protocol, metrics = next(iter(TASKS[task].protocols.items()))
        _by_set(bench, task, protocol, metrics[0])


def ablation(bench: Bench) -> None:
    """`blend` without each signal's columns and candidates, on the validation period."""
    columns = {}
    for name in bench.routing_sets:
        tried = sweep(seeklib.load(bench.data / name), "routing", questions=3_000).validation
        columns[name] = tried[tried.metric == "mrr"].apply(cell, axis=1).to_numpy()
    print_table(pd.DataFrame({"Left out": ["nothing", *PERSONAL], **columns}))


def lightfm(bench: Bench) -> None:
    """Training `timely` against LightFM's WARP on question words, from the same word counts and on one thread."""
    rows = [{"Data": name, **warp.race(seeklib.load(bench.data / name))} for name in bench.routing_sets]
    print_table(pd.DataFrame(rows))


TABLES = (route, meaning, experts, methods, protocols, ablation, lightfm)
