"""How soon the dashboard answers, in a browser: python -m benchmarks.pages [DATA ...]"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Browser

from benchmarks.tables import print_table
from seeklib import load
from seeklib.history.history import History
from tests.browser.dashboard import Visitor, chromium, server

_TRIVIAL = """import pandas as pd, plotly.graph_objects as go, streamlit as st
st.title("Trivial")
size = len(st.text_input("Question"))
st.plotly_chart(go.Figure(go.Bar(y=[1, 2, size])))
st.dataframe(pd.DataFrame({"size": range(10 + size)}))"""
_STOPWATCH = """() => {
  document.addEventListener("keydown", () => window.started = performance.now(), { once: true, capture: true });
  window.watcher ??= new MutationObserver(() => window.changed = performance.now());
  const main = document.querySelector("[data-testid=stMain]");
  watcher.observe(main, { childList: true, characterData: true, subtree: true });
}"""
LAUNCHES = ("first launch", "later launch")
_QUESTIONS = ("bike chain gear friction", "garden soil heat light", "school train speed time", "water pressure pipe")


def rerun_seconds(visitor: Visitor, ready: Callable[[int], str]) -> float:
    """From the key that `ready` names to the last change that it causes on the page: the median of seven."""
    seconds = []
    for turn in range(7):
        key = ready(turn)
        visitor.page.evaluate(_STOPWATCH)
        visitor.page.keyboard.press(key)
        visitor.page.wait_for_timeout(1_000)
        visitor.settle()
        seconds.append(visitor.page.evaluate("changed - started") / 1e3)
    return median(seconds)


def typing(visitor: Visitor) -> float:
    def ready(turn: int) -> str:
        visitor.page.get_by_label("Question", exact=True).fill(f"{_QUESTIONS[turn % 4]} {'why' * turn}?")
        return "Enter"

    return rerun_seconds(visitor, ready)


def sliding(visitor: Visitor) -> float:
    """Each step reaches a setting that has not been computed yet."""

    def ready(turn: int) -> str:
        visitor.page.get_by_role("slider").nth(turn % 2).focus()
        return "ArrowRight" if turn % 2 else "ArrowLeft"

    return rerun_seconds(visitor, ready)


def measured(browser: Browser, data: str, scratch: str) -> dict[str, float]:
    """The first launch starts with no compiled code and no fitted model; the later one finds what that left."""
    os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=scratch)
    row = {}
    for launch in LAUNCHES:
        start = time.perf_counter()
        with server(data) as address:
            visitor = Visitor(browser, address)
            visitor.page.goto(address)
            visitor.page.wait_for_function("document.querySelector('[data-testid=stMetric]')")
            row[f"First screen, {launch}"] = time.perf_counter() - start
            visitor.open("Route")
            row[f"First ranking, {launch}"] = time.perf_counter() - start
            if launch == LAUNCHES[-1]:
                row["New question"] = typing(visitor)
                row["Re-weighting slider"] = sliding(visitor)
                visitor.open("Foci")
                visitor.page.get_by_role("combobox", name="Asked by").fill(best_connected(data))
                visitor.page.keyboard.press("Enter")
                print(data, visitor.settle().split("This circle of ")[1].split(" has")[0], file=sys.stderr)
                visitor.page.get_by_text("Settings: moving").click()
                row["Slider that refits the largest circle"] = sliding(visitor)
            visitor.context.close()
    return row


def best_connected(data: str) -> str:
    history = History(load(data))
    return history.people.ids[history.tie_events().groupby("target").source.nunique().idxmax()]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        os.environ["SEEKLIB_HOME"] = scratch
        (script := Path(scratch, "trivial.py")).write_text(_TRIVIAL)
        with server(
            program=(sys.executable, "-m", "streamlit", "run", script, "--server.headless=true", "--server.port")
        ) as address:
            (visitor := Visitor(browser, address)).open()
            trivial = typing(visitor)
        seconds = pd.DataFrame(
            {Path(data).name: measured(browser, data, scratch) for data in sys.argv[1:] or ["sample"]}
        )
    cells = seconds.map("{:.2f} s".format)
    reruns = ~seconds.index.str.endswith(LAUNCHES)
    cells.loc[reruns] += (seconds.loc[reruns] / trivial).map(" ({:.1f}×)".format)
    print_table(cells.rename_axis(f"A trivial page reruns in {trivial:.2f} s").reset_index())
