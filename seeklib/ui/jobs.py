"""Slow work on threads of its own, so that it survives a rerun or a change of page and never runs twice at once."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import streamlit as st

from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress

Result = TypeVar("Result")
_WATCHING_SECONDS = 3
_running: dict[Hashable, "Job[Any]"] = {}
_lock = threading.Lock()
page_drawn = threading.Event()
"""Set once any visitor has had a page."""


class Job(Generic[Result]):
    def __init__(self, key: Hashable, work: Callable[[Progress], Result]) -> None:
        self.key = key
        self._watched: dict[Hashable, float] = {}
        self.done = 0.0
        self.step = "Working"
        self.cancelled = False
        self.finished = threading.Event()
        self.error: Exception | None = None
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self.result = work(self._report)
        except Exception as error:
            self.error = error
        with _lock:
            del _running[self.key]
        self.finished.set()

    def watch(self, watcher: Hashable) -> None:
        """Say that `watcher` is still waiting for it."""
        self._watched[watcher] = time.monotonic()

    def give_up(self, watcher: Hashable) -> None:
        """Cancel it, unless someone else is waiting for it."""
        others = [seen for other, seen in list(self._watched.items()) if other != watcher]
        self._watched.pop(watcher, None)
        if all(time.monotonic() - seen > _WATCHING_SECONDS for seen in others):
            self.cancelled = True

    def _report(self, done: float, step: str) -> None:
        if self.cancelled:
            raise SeeklibError("This work was cancelled. Reload the page to start it again.")
        self.done = min(max(done, 0.0), 1.0)
        self.step = step


def start(key: Hashable, work: Callable[[Progress], Result]) -> Job[Result]:
    """The job that is running under `key`, or else a new one. It keeps no result: `work` must cache its own."""
    with _lock:
        if key not in _running:
            _running[key] = Job(key, work)
        return _running[key]


def cancel_all() -> None:
    with _lock:
        for job in _running.values():
            job.cancelled = True


def show_progress_in(place: Any) -> None:
    """`place` is an `st.empty` of this run."""
    st.session_state["progress place"] = place


def wait(key: Hashable, work: Callable[[Progress], Result], cancellable: bool = False) -> Result:
    """Show progress until the job is done. A cancelled job stops the page at a button that starts it again."""
    cancelled = st.session_state.setdefault("cancelled jobs", set())
    if cancellable and key in cancelled:
        st.info("Cancelled.")
        st.button("Run it", key=f"run {key}", on_click=cancelled.discard, args=(key,))
        st.stop()
    job = start(key, work)
    visitor = st.session_state.setdefault("visitor", object())

    def cancel() -> None:
        job.give_up(visitor)
        cancelled.add(key)

    if not job.finished.wait(0.25):
        place = st.session_state["progress place"]
        with place.container(horizontal=True, vertical_alignment="center", wrap=False):
            bar = st.progress(job.done, f"{job.step}…")
            if cancellable:
                st.button("Cancel", key=f"cancel {key}", on_click=cancel)
        while not job.finished.wait(0.1):
            job.watch(visitor)
            bar.progress(job.done, f"{job.step}…")
        place.empty()
    if job.error:
        raise job.error
    return job.result
