"""How soon the dashboard answers, in a browser: python -m benchmarks.pages CHECKOUT [DATA ...]

CHECKOUT holds another version, such as a release.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Browser

from benchmarks.measure import HERE, installed
from benchmarks.tables import print_table, ratios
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


def measured(browser: Browser, checkout: Path, data: str, scratch: Path) -> dict[str, float]:
    """The first launch starts with no compiled code and no fitted model; the later one finds what that left."""
    os.environ.update(installed(checkout, scratch))
    with server(data, cwd=checkout) as address:  # Python's own bytecode is made when a package is installed
        (visitor := Visitor(browser, address)).open()
        visitor.context.close()
    os.environ.update({variable: tempfile.mkdtemp(dir=scratch) for variable in ("SEEKLIB_HOME", "NUMBA_CACHE_DIR")})
    row = {}
    for launch in LAUNCHES:
        start = time.perf_counter()
        with server(data, cwd=checkout) as address:
            visitor = Visitor(browser, address)
            visitor.context.set_default_timeout(90_000)
            visitor.page.goto(address)
            visitor.page.wait_for_function("document.querySelector('[data-testid=stMetric]')")
            row[f"First screen, {launch}"] = time.perf_counter() - start
            visitor.page.get_by_role("link", name="Route a question").first.click()
            visitor.page.get_by_text("If an answer comes").first.wait_for()
            row[f"First ranking, {launch}"] = time.perf_counter() - start
            visitor.settle()
            if launch == LAUNCHES[-1]:
                row["New question"] = typing(visitor)
            if launch == LAUNCHES[-1] and checkout == HERE:  # other versions have other sliders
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
        (script := Path(scratch, "trivial.py")).write_text(_TRIVIAL)
        with server(
            program=(sys.executable, "-m", "streamlit", "run", script, "--server.headless=true", "--server.port")
        ) as address:
            (visitor := Visitor(browser, address)).open()
            trivial = typing(visitor)
        print(f"A trivial page reruns in {trivial:.3f} s.")
        versions = {"other": Path(sys.argv[1]).resolve(), "this": HERE}
        for data in sys.argv[2:] or ["sample"]:
            seconds = pd.DataFrame({name: measured(browser, at, data, Path(scratch)) for name, at in versions.items()})
            seconds = seconds.sort_values("other", key=pd.isna, kind="stable")
            reruns = (seconds.this / trivial).map("{:.1f}".format).mask(seconds.index.str.endswith(LAUNCHES))
            print_table(ratios(seconds).assign(**{"This ÷ a trivial page": reruns.to_numpy()}))
