"""Campaigns, camps and coordination, found with no labels."""

import json

import numpy as np
import pandas as pd

import seeklib
from benchmarks.accuracy.bench import Bench, read_labels
from benchmarks.tables import print_table
from seeklib.advocacy.discovery.coordination import WINDOW, Coordination

RING_SIZES = (3, 4, 5, 8, 20)


def camps(bench: Bench) -> None:
    """`seeklib campaigns --camps` against the known camps, with the first campaign."""
    rows = []
    found = bench.scratch / "camps.csv"
    for name, truth in (("farm", "camps.csv"), ("congress", "labels-party.csv")):
        bench.command("campaigns", bench.data / name, "--camps", found)
        scores = json.loads(bench.score("camps", bench.data / name / truth, found))
        rows.append({"Data": name, **scores, "First campaign": pd.read_csv(bench.scratch / "out.csv").terms[0]})
    print_table(pd.DataFrame(rows))


def coordination(bench: Bench) -> None:
    """Accounts linked, before and after authors are shuffled within each day, and the purity of farm's groups."""
    sets = {name: _posts(bench, name) for name in ("election", "reposts", "farm")}
    sets["farm, October"] = sets["farm"][sets["farm"].created_at.dt.month == 10]
    truth = read_labels(bench.data / "farm" / "camps.csv")
    rows = []
    for name, posts in sets.items():
        posts.to_parquet(bench.scratch / "posts.parquet")
        bench.score("shuffle", bench.scratch, bench.scratch / "shuffled.parquet")
        for window in (60, WINDOW):
            linked = _linked(posts, window)
            known = linked.merge(truth, on="id")
            purity = pd.crosstab(known.group, known.camp).max(axis=1).sum() / len(known) if len(known) else None
            shuffled = _linked(pd.read_parquet(bench.scratch / "shuffled.parquet"), window)
            rows.append(
                {"Data": name, "Window": window, "Accounts": len(linked), "Shuffled": len(shuffled), "Purity": purity}
            )
    print_table(pd.DataFrame(rows))


def rings(bench: Bench) -> None:
    """The share of planted members that are linked, by how often their ring acts; the mean of five draws."""
    rows = []
    for name in ("election", "reposts", "farm"):
        posts = _posts(bench, name)
        row: dict[str, object] = {"Data": name}
        for occasions in (3, 5, 8):
            plants = (_planted(posts, occasions, np.random.default_rng(draw)) for draw in range(5))
            shares = [
                plant.author_id.drop_duplicates().isin(_linked(pd.concat([posts, plant])).id).mean() for plant in plants
            ]
            row[f"{occasions} occasions"] = np.mean(shares)
        rows.append(row)
    print_table(pd.DataFrame(rows))


def _posts(bench: Bench, name: str) -> pd.DataFrame:
    return pd.read_parquet(bench.data / name / "posts.parquet")


def _linked(posts: pd.DataFrame, window: float = WINDOW) -> pd.DataFrame:
    return Coordination(window).fit(seeklib.Corpus(posts.reset_index(drop=True))).accounts


def _planted(posts: pd.DataFrame, occasions: int, rng: np.random.Generator) -> pd.DataFrame:
    """Rings of real accounts. On each occasion, four in five members copy a real post within its minute."""
    members = rng.choice(posts.author_id.unique(), sum(RING_SIZES), replace=False)
    copies = []
    for ring in np.split(members, np.cumsum(RING_SIZES)[:-1]):
        for row in rng.integers(len(posts), size=occasions):
            acting = ring[rng.random(len(ring)) < 0.8]
            copies.append(posts.iloc[[row] * len(acting)].assign(author_id=acting))
    plant = pd.concat(copies, ignore_index=True)
    if posts.created_at.dt.second.any():
        plant["created_at"] += pd.to_timedelta(rng.integers(60, size=len(plant)), "s")
    return plant.assign(post_id="planted" + plant.index.astype("str"))


TABLES = (camps, coordination, rings)
