"""Search and a change of period on a synthetic community, in CPU time: python -m benchmarks.search [POSTS]"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.community import pieces
from benchmarks.tables import print_table
from seeklib import Corpus
from seeklib.community.matching import WordIndex
from seeklib.community.period import Period
from seeklib.community.search import Search, matching_rows
from seeklib.views import posts
from seeklib.views.catalogue import VIEWS
from seeklib.views.display import Display


def fastest(work: Callable[[], Any], runs: int = 3) -> float:
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return min(seconds)


def draw(display: Display, wanted: Search, names: list[str]) -> None:
    for name in names:
        VIEWS[name](display, wanted)


def searches(display: Display) -> pd.DataFrame:
    """pandas is timed on a substring in any case, and on whole words; the faster counts. Only the second is right."""
    texts = display.corpus.posts.text
    words = texts[:20_000].str.extractall(r"(?<![#@\w])([a-z]{4,})\b")[0].value_counts().index
    rows = []
    for query in (words[2_000], words[30], f"{words[30]} {words[60]}", "thanks", '"great thanks"', "the"):
        wanted = Search(query)
        phrases = [query.strip('"')] if '"' in query else query.split()

        def scan(pattern: str, regex: bool, phrases: list[str] = phrases) -> pd.Index:
            found = texts
            for phrase in phrases:
                found = found[found.str.contains(pattern.format(phrase), case=False, regex=regex)]
            return found.index

        page = fastest(partial(draw, display, wanted, ["timeline", "writers"]), runs=1)
        ours = fastest(partial(matching_rows, display.corpus, wanted))
        theirs = min(fastest(partial(scan, "{}", False), 2), fastest(partial(scan, r"\b{}\b", True), 2))
        found = posts.rows_of(display, wanted)
        row = {"Query": query, "Matches": f"{len(found):,}", "Same posts": np.array_equal(found, scan(r"\b{}\b", True))}
        rows.append(row | {"Seconds": ours, "With charts": page, "Times as fast as pandas": f"{theirs / ours:.1f}"})
    return pd.DataFrame(rows)


def periods(display: Display) -> pd.DataFrame:
    """A new period for each run, so that nothing is cached but what all periods share."""
    pages = {
        "Overview": ["changes", "trend of questions", "outcomes", "waits", "load", "newcomers"],
        "Posts": ["timeline", "writers"],
        "People": ["load", "fading", "newcomers"],
    }
    start, end = Period().bounds(display.corpus)
    rows = []
    for number, (page, names) in enumerate(pages.items()):
        draw(display, Search(), names)
        half = Search(period=Period(since=(start + (end - start) / 2).ceil("h") + pd.Timedelta(hours=number)))
        rows.append({"The later half, on": page, "Seconds": fastest(partial(draw, display, half, names), runs=1)})
    return pd.DataFrame(rows)


if __name__ == "__main__":
    corpus = Corpus(pieces(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000))
    print(f"Counting and indexing the words, once: {fastest(lambda: corpus.derived(WordIndex), runs=1):.1f} s\n")
    print_table(searches(Display(corpus)))
    print_table(periods(Display(corpus)))
