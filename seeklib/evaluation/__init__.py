"""Comparisons, parameter grids and learning curves: one of each for all tasks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress, part, silent
from seeklib.corpus import Corpus
from seeklib.evaluation.metrics import METRICS
from seeklib.evaluation.setup import Run, Setup
from seeklib.evaluation.statistics import FEWEST_CASES, compare
from seeklib.evaluation.tasks import TASKS, Task
from seeklib.parallel import run_jobs

ALL = "all"
SHARES = (0.1, 0.2, 0.4, 0.6, 0.8, 1.0)


def evaluate(
    corpus: Corpus,
    task: str,
    methods: Sequence[str] | None = None,
    settings: dict[str, Any] | None = None,
    progress: Progress = silent,
    **setup: Any,
) -> pd.DataFrame:
    """A row for each protocol, group of cases, method and metric, with an interval and a test against the first method.

    `settings` go to the paper's method, and `setup` has the fields of `Setup`.
    """
    spec = _task(task)
    methods = list(methods or spec.methods)
    if unknown := [method for method in methods if method not in spec.labels]:
        raise SeeklibError(f"The task {task} has no method '{unknown[0]}'. Choose from: {', '.join(spec.labels)}.")
    tuned = spec.tuned if spec.tuned in methods else methods[0]
    runs = {method: Run(method, settings or {} if method == tuned else {}) for method in methods}
    table = _compared(corpus, spec, Setup(**setup), runs, spec.protocols, progress, grouped=True)
    table.insert(3, "label", table.method.map(spec.labels))
    return table


@dataclass(frozen=True)
class Sweep:
    """The result of `sweep`."""

    validation: pd.DataFrame
    """A row for each setting and metric, on the validation period, with a column for each parameter."""
    cells: list[dict[str, Any]]
    """The settings, in the order of those rows."""
    best: dict[str, Any]
    test: pd.DataFrame
    """The best setting against the default, on the later period."""
    better: list[dict[str, Any]]
    """The settings that beat the default on the validation period, if that has `FEWEST_CASES`.

    The best must also have on the later one.
    """


def sweep(
    corpus: Corpus, task: str, grid: dict[str, list[Any]] | None = None, progress: Progress = silent, **setup: Any
) -> Sweep:
    """Try every combination in `grid`, which is by default the one in the task's paper."""
    spec = _task(task)
    if not (grid := grid or next(iter(spec.grids.values()), None)):
        raise SeeklibError(f"The task {task} has no settings to sweep.")
    cells = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    protocols = dict(list(spec.protocols.items())[:1])
    runs = {str(number): Run(spec.tuned, cell, validation=True) for number, cell in enumerate(cells)}
    runs["default"] = Run(spec.tuned, validation=True)
    tried = _compared(corpus, spec, Setup(**setup), runs, protocols, part(progress, 0, 0.9))
    metric = tried.metric.iloc[0]
    merits = tried[tried.metric == metric].set_index("method").value
    if METRICS[metric].lower_is_better:
        merits = -merits
    default = merits.pop("default")
    best = cells[merits.argmax()]
    finalists = {"chosen": Run(spec.tuned, best), "default": Run(spec.tuned)}
    test = _compared(corpus, spec, Setup(**setup), finalists, protocols, part(progress, 0.9, 1))
    is_enough = tried.cases.iloc[0] >= FEWEST_CASES
    better = [cell for cell, merit in zip(cells, merits, strict=True) if is_enough and merit > default]
    if not test.gain[test.method == "default"].iloc[0] > 0:
        better = [cell for cell in better if cell != best]
    tried = tried[tried.method != "default"].reset_index(drop=True)
    tried = tried.join(pd.DataFrame(cells), on=tried.method.astype(int)).drop(columns="key_0", errors="ignore")
    return Sweep(tried, cells, best, test, better)


def learning_curve(corpus: Corpus, task: str, progress: Progress = silent, **setup: Any) -> pd.DataFrame:
    """As `evaluate`, with a column `share`: how much of the training data the method had."""
    spec = _task(task)
    if not spec.curves:
        raise SeeklibError(f"The task {task} has no learning curve.")
    protocol, metrics = next(iter(spec.protocols.items()))
    runs = {f"{method} {share}": Run(method, share=share) for method in spec.curves for share in SHARES}
    table = _compared(
        corpus, spec, Setup(**setup), runs, dict.fromkeys((protocol, *spec.curve_protocols), metrics), progress
    )
    done = table.method.map(runs)
    methods = done.map(lambda run: run.method)
    return table.assign(method=methods, label=methods.map(spec.labels), share=done.map(lambda run: run.share))


def _task(name: str) -> Task:
    if name not in TASKS:
        raise SeeklibError(f"There is no task '{name}'. Choose from: {', '.join(TASKS)}.")
    return TASKS[name]


def _compared(
    corpus: Corpus,
    task: Task,
    setup: Setup,
    runs: dict[str, Run],
    protocols: dict[str, tuple[str, ...]],
    progress: Progress,
    grouped: bool = False,
) -> pd.DataFrame:
    jobs = [(setup, run, tuple(protocols)) for run in runs.values()]
    results = dict(zip(runs, run_jobs(task.outcomes, corpus, jobs, progress, "Testing the methods"), strict=True))
    tables = []
    for protocol, metrics in protocols.items():
        first = next(iter(results.values()))[protocol]
        groups = {ALL: pd.Series(True, first.index)} | (task.groups(first) if grouped else {})
        for group, within in groups.items():
            counted = within & first.counts
            if not counted.any():
                continue
            outcomes = {name: cases[protocol][counted].infer_objects() for name, cases in results.items()}
            table = compare(outcomes, metrics)
            if "found" in first:
                table["responders_among_candidates"] = first.found[within].sum() / first.responders[within].sum()
            tables.append(pd.DataFrame({"protocol": protocol, "group": group}, table.index).join(table))
    if not tables:
        raise SeeklibError(f"No case can be tested under the protocol '{next(iter(protocols))}'.")
    return pd.concat(tables, ignore_index=True)
