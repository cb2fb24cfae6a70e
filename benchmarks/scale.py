"""Time and peak memory of four commands on synthetic communities: python -m benchmarks.scale [POSTS or FILE ...]"""

import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measure import python
from benchmarks.tables import print_table


def posts_file(size_or_file: str, folder: Path) -> Path:
    """A Parquet file that `write_posts` wrote earlier, or else a new one of so many posts."""
    if not size_or_file.isdecimal():
        return Path(size_or_file).resolve()
    posts = folder / "posts.parquet"
    # In a process of its own, since a child's peak memory starts at its parent's.
    python("-c", f"from benchmarks.community import *; write_posts({size_or_file}, Path({str(posts)!r}))")
    return posts


def measured(posts: Path, folder: Path) -> dict[str, str]:
    labels = folder / "labels.csv"
    pd.DataFrame({"id": [f"user{n * 200 + (n > 4)}" for n in range(10)], "label": [1] * 5 + [0] * 5}).to_csv(labels)
    times = pd.read_parquet(posts, columns=["created_at"]).created_at
    commands = {
        "convert": ["--out", folder / "converted"],
        "route": ["--since", times.iloc[-25_000].isoformat(), "--out", folder / "route.csv"],
        "advocates": ["--labels", labels, "--out", folder / "advocates.csv"],
        "campaigns": ["--out", folder / "campaigns.csv"],
    }
    row = {"Posts": f"{len(times):,}"}
    for name, options in commands.items():
        seconds, peak = python("-m", "seeklib", name, posts, *options, SEEKLIB_HOME=str(folder / "home"))
        row[f"`{name}`"] = f"{seconds:.0f} s, {peak:.1f} GB"
        print(row, file=sys.stderr)
    return row


if __name__ == "__main__":
    rows = []
    for data in sys.argv[1:] or ["100000", "1000000", "10000000", "27000000"]:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(measured(posts_file(data, Path(scratch)), Path(scratch)))
    print_table(pd.DataFrame(rows))
