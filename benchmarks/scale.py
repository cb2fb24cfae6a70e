"""Time and peak memory of three commands on synthetic communities: python -m benchmarks.scale [POSTS ...]"""

import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measure import python
from benchmarks.tables import print_table


def measured(count: int, folder: Path) -> dict[str, str]:
    posts = folder / "posts.parquet"
    labels = folder / "labels.csv"
    # In a process of its own, since a child's peak memory starts at its parent's.
    python("-c", f"from benchmarks.community import *; write_posts({count}, Path({str(posts)!r}))")
    pd.DataFrame({"id": [f"user{n * 200 + (n > 4)}" for n in range(10)], "label": [1] * 5 + [0] * 5}).to_csv(labels)
    since = pd.read_parquet(posts, columns=["created_at"]).created_at.iloc[-25_000]
    commands = {
        "convert": ["--out", folder / "converted"],
        "route": ["--since", since.isoformat(), "--out", folder / "route.csv"],
        "advocates": ["--labels", labels, "--out", folder / "advocates.csv"],
    }
    row = {"Posts": f"{count:,}"}
    for name, options in commands.items():
        seconds, peak = python("-m", "seeklib", name, posts, *options, SEEKLIB_HOME=str(folder / "home"))
        row[f"`{name}`"] = f"{seconds:.0f} s, {peak:.1f} GB"
    return row


if __name__ == "__main__":
    rows = []
    for count in list(map(int, sys.argv[1:])) or [100_000, 1_000_000, 10_000_000, 27_000_000]:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(measured(count, Path(scratch)))
    print_table(pd.DataFrame(rows))
