"""Accuracy on real data, through the command line and an outside scorer: python -m benchmarks.accuracy SHARED TABLE

SHARED holds data/ and tools/score.py. Each run starts from an empty workspace.
"""

import argparse
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.accuracy.bench import ROUTING_SETS, Bench

if __name__ == "__main__":
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = [import_module(f"benchmarks.accuracy.{name}") for name in names if name not in ("__main__", "bench")]
    tables = {table.__name__: table for module in modules for table in module.TABLES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--sets", nargs="+", choices=ROUTING_SETS, default=ROUTING_SETS, help="for routing tables")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables[options.table](Bench(options.shared, Path(scratch), options.sets))
