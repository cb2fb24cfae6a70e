"""The commands against another version's: python -m benchmarks.commands CHECKOUT [SHARED]

CHECKOUT holds the other version, such as a release. SHARED adds `route` on the public data, with its MRR.
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.accuracy.bench import Bench
from benchmarks.measure import HERE, installed, python
from benchmarks.tables import print_table, ratios

ROUNDS = 3
_ASK = ("ask", "sample", "Who can fix a boiler that keeps losing pressure?")


def seconds(checkout: Path, scratch: Path, *arguments: object, **environment: str) -> float:
    return python("-P", "-m", "seeklib", *arguments, **installed(checkout, scratch) | environment)[0]


def on_the_sample(checkout: Path, scratch: Path) -> dict[str, float]:
    """A first run has an empty workspace and no compiled kernel."""
    commands = {"ask": _ASK, "report": ("report", "sample", "--out", scratch / "report.html")}
    row = {}
    for name, arguments in commands.items():
        empty = {variable: tempfile.mkdtemp(dir=scratch) for variable in ("SEEKLIB_HOME", "NUMBA_CACHE_DIR")}
        for run in ("first run", "again"):
            row[f"`{name} sample`, {run}"] = seconds(checkout, scratch, *arguments, **empty)
    return row


def on_public_data(checkout: Path, bench: Bench, name: str) -> tuple[float, float]:
    """Seconds from an empty workspace, with the kernels compiled, and the MRR."""
    data, out = bench.data / name, bench.scratch / "route.csv"
    route = "route", data, "--since", bench.score("split", data), "--out", out
    taken = seconds(checkout, bench.scratch, *route, SEEKLIB_HOME=tempfile.mkdtemp(dir=bench.scratch))
    return taken, json.loads(bench.score("route", data, out))["mrr"]


if __name__ == "__main__":
    versions = {"other": Path(sys.argv[1]).resolve(), "this": HERE}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for checkout in versions.values():  # Python's own bytecode is made when a package is installed
            seconds(checkout, scratch, "report", "sample", "--out", scratch / "report.html")
            seconds(checkout, scratch, *_ASK)
        rounds = [{name: on_the_sample(at, scratch) for name, at in versions.items()} for _ in range(ROUNDS)]
        table = pd.concat(map(pd.DataFrame, rounds)).groupby(level=0, sort=False).agg(median)
        bench = Bench(Path(sys.argv[-1]), scratch)
        for data in ("physics", "lean", "urho3d") if len(sys.argv) > 2 else ():
            taken, quality = zip(*(on_public_data(at, bench, data) for at in versions.values()), strict=True)
            table.loc[f"`route` on {data} (MRR {quality[0]:.4f}; {quality[1]:.4f})"] = taken
    print_table(ratios(table))
