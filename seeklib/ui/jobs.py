"""Slow work on threads of its own, so that it survives a rerun or a change of page and is never done twice."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import streamlit as st

from seeklib.base.progress import Progress

Result = TypeVar("Result")
KEPT = 60
_jobs: dict[Hashable, "Job[Any]"] = {}
_lock = threading.Lock()


class _CancelledError(Exception):
    pass


class Job(Generic[Result]):
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.done, self.step, self.cancelled = 0.0, "Working", False
        self.finished = threading.Event()
        self.error: Exception | None = None
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self.result = work(self._report)
        except Exception as error:
            self.error = error
        self.finished.set()

    def _report(self, done: float, step: str) -> None:
        if self.cancelled:
            raise _CancelledError
        self.done, self.step = min(max(done, 0.0), 1.0), step


def start(key: Hashable, work: Callable[[Progress], Result]) -> Job[Result]:
    """Results are shared between visitors, so `key` must hold everything that they depend on."""
    with _lock:
        job = _jobs[key] = _jobs.pop(key) if key in _jobs else Job(work)
        for old in [old for old, kept in _jobs.items() if kept.finished.is_set()][:-KEPT]:
            del _jobs[old]
        return job


def forget(matches: Callable[[Any], bool]) -> None:
    with _lock:
        for key in [key for key in _jobs if matches(key)]:
            del _jobs[key]


def wait(key: Hashable, work: Callable[[Progress], Result], cancellable: bool = False) -> Result:
    """Show progress until the job is done. A cancelled job stops the page at a button that starts it again."""
    job = start(key, work)
    if not job.finished.wait(0.25) and not job.cancelled:
        place = st.empty()
        with place.container():
            bar = st.progress(job.done, f"{job.step}…")
            if cancellable:
                st.button("Cancel", key=f"cancel {key}", on_click=setattr, args=(job, "cancelled", True))
        while not job.finished.wait(0.1):
            bar.progress(job.done, f"{job.step}…")
        place.empty()
    if job.cancelled and (job.error or not job.finished.is_set()):
        st.info("Cancelled.")
        st.button("Run it", key=f"run {key}", on_click=forget, args=(key.__eq__,))
        st.stop()
    if job.error:
        forget(lambda other: other == key)
        raise job.error
    return job.result
