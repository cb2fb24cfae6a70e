"""Speed of finding coordination: python -m benchmarks.coordination [--data DATA] [--posts N ...]

With --data, against QUT's coordination-network-toolkit. With --posts, on that many synthetic posts.
"""

import argparse
import gc
import multiprocessing
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import seeklib
from benchmarks.tables import print_table
from seeklib.advocacy.discovery.coordination import Coordination
from tests import toolkit

CROWD = 20_000


def cpu_timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """With the CPU seconds of child processes, in which the toolkit works."""
    start = sum(os.times()[:4])
    result = work()
    gc.collect()  # the toolkit leaves its pools open, and a child counts only once it has ended
    for child in multiprocessing.active_children():
        child.join(5)
    return result, sum(os.times()[:4]) - start


def race(data: Path, window: int) -> dict[str, object]:
    """Text, link and near-copy networks from posts in memory. Ours includes the test, which the toolkit lacks."""
    corpus = seeklib.load(data)
    found, ours = cpu_timed(lambda: Coordination(window).fit(corpus))
    with tempfile.TemporaryDirectory() as scratch:
        kinds = ["text", "link", "near copy"]
        database = Path(scratch) / "posts.db"
        networks, theirs = cpu_timed(lambda: toolkit.networks(corpus.posts, database, window, kinds))
    flagged = {account for network in networks.values() for account, _ in network}
    matched = set(corpus.posts.author_id[found.matches.matched])
    return {
        "Window": window,
        "Toolkit, s": round(theirs, 1),
        "seeklib, s": round(ours, 1),
        "Ratio": round(theirs / ours, 1),
        "Toolkit's accounts": len(flagged),
        "Of these, matched": len(flagged & matched),
    }


def growth(count: int) -> dict[str, object]:
    """Fifty posts an account, a tenth with links; and one minute in which a crowd pastes one text."""
    rng = np.random.default_rng(0)
    words = [("w" + pd.Series(rng.zipf(1.2, count) % 50_000).astype("str")) for _ in range(12)]
    links = (" https://news.example/" + pd.Series(np.arange(count) // 200).astype("str")).where(
        rng.random(count) < 0.1, ""
    )
    times = pd.Timestamp("2024-05-01") + pd.to_timedelta(np.arange(count), "s")
    texts = words[0].str.cat(words[1:], " ") + links
    posts = pd.DataFrame({"author_id": rng.integers(count // 50, size=count), "created_at": times, "text": texts})
    crowd = pd.DataFrame({"author_id": range(CROWD), "created_at": times[0], "text": "We all say the very same thing"})
    corpus = seeklib.Corpus(pd.concat([posts, crowd], ignore_index=True).reset_index(names="post_id"))
    del words, links, texts, posts
    found, seconds = cpu_timed(lambda: Coordination().fit(corpus))
    return {
        "Posts": count,
        "CPU seconds": round(seconds, 1),
        "Per million": round(seconds / count * 1e6, 1),
        "Largest burst": found.bursts.accounts.max(),
        "Accounts linked": len(found.accounts),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--window", type=int, default=60)
    parser.add_argument("--posts", type=int, nargs="*", default=[])
    options = parser.parse_args()
    if options.data:
        print_table(pd.DataFrame([race(options.data, options.window)]))
    if options.posts:
        print_table(pd.DataFrame(map(growth, options.posts)))
