"""Running seeklib on the public data, and scoring it with the outside scorer."""

import io
import json
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import pandas as pd

ROUTING_SETS = ("physics", "lean", "urho3d")


class Bench:
    def __init__(self, shared: Path, scratch: Path, routing_sets: Sequence[str] = ROUTING_SETS) -> None:
        self.routing_sets = routing_sets
        self.data = shared / "data"
        self.scorer = shared / "tools" / "score.py"
        self.scratch = scratch

    def score(self, *arguments: object) -> str:
        """In this process, since starting the scorer takes longer than scoring."""
        sys.argv = list(map(str, (self.scorer, *arguments)))
        with redirect_stdout(io.StringIO()) as printed:
            runpy.run_path(str(self.scorer), run_name="__main__")
        return printed.getvalue().strip()

    def command(self, *arguments: object) -> float:
        start = time.perf_counter()
        home = tempfile.mkdtemp(dir=self.scratch)
        line = [sys.executable, "-m", "seeklib", *map(str, arguments), "--out", str(self.scratch / "out.csv")]
        subprocess.run(line, env=os.environ | {"SEEKLIB_HOME": home}, check=True, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start

    def known(self, truth: Path, draw: int) -> Path:
        path = self.scratch / "known.csv"
        path.write_text(self.score("known", truth, draw))
        return path

    def judged(self, truth: Path, scores: pd.DataFrame, known: Path) -> dict[str, float]:
        scores[["id", "score"]].to_csv(self.scratch / "scores.csv", index=False)
        return json.loads(self.score("labels", truth, self.scratch / "scores.csv", known))


def read_labels(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"id": str})


def cell(row: pd.Series) -> str:
    return f"{row.value:.3f} ({row.low:.3f}–{row.high:.3f}){'' if not row.p < 0.05 else ' ▼' if row.gain > 0 else ' ▲'}"
