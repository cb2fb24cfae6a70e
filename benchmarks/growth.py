"""Routing after an addition: how fast it is, and what old weights cost.

python -m benchmarks.growth speed [--posts N] [--released CHECKOUT]
python -m benchmarks.growth age DATA ...
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import seeklib
from benchmarks.community import pieces
from benchmarks.measure import HERE, installed, python
from benchmarks.tables import print_table
from seeklib import Corpus
from seeklib.evaluation.metrics import reciprocal_rank
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, Array
from seeklib.routing.blend.model import Blend

POSTS_A_DAY = 28_800
CUTS = (0.6, 0.7, 0.8, 0.9)
"""Models are fitted where these shares of the answered questions had been asked, and so many days earlier."""
AGES = (1, 7, 30, 180)
QUESTIONS_A_CUT = 300


def reciprocal_ranks(corpus: Corpus, rows: Array, until: float, **settings: Any) -> Array:
    """For the questions in `rows`, with the weights that were learnt before `until`."""
    history = corpus.derived(History)
    blend = Blend(**settings).fit(corpus.copy(), pd.Timestamp(until, unit="s", tz="UTC"))  # the copy frees its signals
    tops = blend.tops([history.question(row) for row in rows], 100)
    found = [np.isin(people, history.answerers_of(row)) for row, (people, _) in zip(rows, tops, strict=True)]
    return np.array([reciprocal_rank(gains) for gains in found])


def _against(ranks: Array, fresh: Array) -> str:
    """The change in MRR on the same questions, with its 95% interval."""
    changes = ranks - fresh
    return f"{changes.mean():+.3f} ± {1.96 * changes.std() / len(changes) ** 0.5:.3f}"


def age(path: str) -> dict[str, str]:
    """A fresh fit's MRR, and what another seed, older weights and the fixed mix make of the same questions."""
    corpus = seeklib.load(path)
    history = corpus.derived(History)
    answered = np.unique(history.answers.question)
    tests = [answered[int(cut * len(answered)) :][: min(QUESTIONS_A_CUT, len(answered) // 10)] for cut in CUTS]

    def ranks(days: int = 0, **settings: int) -> Array:
        fits = [reciprocal_ranks(corpus, rows, history.times[rows[0]] - days * DAY, **settings) for rows in tests]
        return np.concatenate(fits)

    fresh = ranks()
    return {
        "Data": corpus.name,
        "Fresh MRR": f"{fresh.mean():.3f}",
        "Another seed": _against(ranks(random_state=1), fresh),
        **{f"{days} d older": _against(ranks(days), fresh) for days in AGES},
        "Fixed mix": _against(ranks(training_questions=0), fresh),
    }


def _write(count: int, folder: Path) -> str:
    """The posts so far, a day's more, and both with the day after that. Returns a question to ask."""
    posts = pd.concat(pieces(count + 2 * POSTS_A_DAY), ignore_index=True)
    posts[:count].to_parquet(folder / "before.parquet")
    posts[count : count + POSTS_A_DAY].to_csv(folder / "day.csv", index=False)
    posts[: count + POSTS_A_DAY].to_parquet(folder / "both.parquet")
    posts.to_parquet(folder / "later.parquet")
    return posts.text[posts.text.str.endswith("?")].iloc[-1]


def speed(count: int, released: Path | None, folder: Path) -> None:
    """Each command runs in a fresh process, with its code compiled beforehand."""
    question = _write(count, folder)

    def run(*arguments: object, home: str = "grown", code: Path = HERE) -> float:
        environment = installed(code, folder) | {"SEEKLIB_HOME": str(folder / home)}
        return python("-P", "-m", "seeklib", *arguments, **environment)[0]

    inbox = "inbox", "town", "--days", 1, "--out", folder / "inbox.csv"
    run("inbox", "sample", "--out", folder / "inbox.csv")
    run("add", "town", folder / "before.parquet")
    run("ask", "town", question)
    seconds = {
        "`add` a day": run("add", "town", folder / "day.csv"),
        "`ask`": run("ask", "town", question),
        "`ask` again": run("ask", "town", question),
        "`inbox`, a day's questions": run(*inbox),
        "`ask`, fitting anew": run("ask", folder / "both.parquet", question, home="empty"),
    }
    table = pd.DataFrame({"Command": list(seconds), "Seconds": [f"{value:.1f}" for value in seconds.values()]})
    table["Of a new fit"] = [f"{value / seconds['`ask`, fitting anew']:.2f}" for value in seconds.values()]
    if released:
        run("ask", "sample", question, home="released", code=released)
        before = run("ask", folder / "both.parquet", question, home="released", code=released)
        table[f"Of the released `ask` ({before:.0f} s)"] = [f"{value / before:.2f}" for value in seconds.values()]
    print_table(table)

    corpus = seeklib.load(folder / "later.parquet")
    history = corpus.derived(History)
    rows = np.unique(history.answers.question[history.answers.question >= count + POSTS_A_DAY])
    fresh, old = (reciprocal_ranks(corpus, rows, history.times[end]) for end in (count + POSTS_A_DAY, count))
    print(f"MRR on the next day's {len(rows)} questions: {fresh.mean():.3f} anew, {_against(old, fresh)} a day old.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "age"])
    parser.add_argument("data", nargs="*")
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--released", type=Path)
    options = parser.parse_args()
    if options.what == "age":
        print_table(pd.DataFrame(map(age, options.data)))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            speed(options.posts, options.released, Path(scratch))
