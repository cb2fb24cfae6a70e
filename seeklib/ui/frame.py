"""What every page starts with. A deep link runs a page without app.py, so each page sets itself up."""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import joblib
import streamlit as st

from seeklib import report
from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.readers import load
from seeklib.ui import jobs, navigation, show
from seeklib.ui.server import OPENS_ON
from seeklib.views import TABLE_STYLE
from seeklib.views.display import Display
from seeklib.workspace import datasets
from seeklib.workspace.decisions import Decisions

Result = TypeVar("Result")
SAMPLE = "sample"


@dataclass
class Visit(Analysis):
    """One visitor's analysis. Fits run as background jobs, behind a progress bar."""

    decisions: Decisions = None  # type: ignore[assignment]

    cancellable: bool = False
    """Whether the progress bars have a button that stops the work."""

    def _run(self, key: Hashable, compute: Callable[[Progress], Result], progress: Progress) -> Result:
        return jobs.wait((self.corpus.digest, key), compute, self.cancellable)

    @property
    def memory(self) -> dict[str, Any]:
        """The visitor's choices for this data set, which carry over from page to page."""
        return st.session_state.setdefault(f"memory {self.corpus.digest}", {})

    @property
    def display(self) -> Display:
        return self.display_for(pseudonyms=bool(st.session_state.get("pseudonyms")))

    def key(self, name: str) -> str:
        """A widget key, so that one data set's choices are not applied to another."""
        return f"{name} {self.corpus.digest}"

    def report(self, real_names: bool, sections: tuple[str, ...]) -> str:
        """The report's HTML, made anew only when a decision or a setting has changed."""
        analysis = self.detached()
        choices = self.decisions.version(), self.campaign, self.word_lists, self.hashtags, self.settings
        key = joblib.hash((choices, real_names, sections))

        def build(progress: Progress) -> str:
            return self.corpus.cached(report.build, key, lambda: report.build(analysis, real_names, sections, progress))

        return self._run(key, build, silent)

    def detached(self) -> Analysis:
        """For work on another thread, which cannot draw."""
        return Analysis(**{field.name: getattr(self, field.name) for field in fields(Analysis)})


@st.cache_resource(max_entries=8, show_spinner="Opening the data…")
def corpus_of(digest: str) -> Corpus:
    return load(SAMPLE) if digest == SAMPLE else datasets.reopen(digest)


def switch_to(digest: str) -> None:
    st.session_state["data"] = digest


def _chosen_corpus() -> Corpus:
    default = os.environ.get(OPENS_ON, SAMPLE)
    digest = st.session_state.setdefault("data", st.query_params.get("data", default))
    try:
        corpus = corpus_of(digest)
    except SeeklibError as error:
        st.warning(show.plain(f"{error} Showing the sample."))
        switch_to(digest := SAMPLE)
        corpus = corpus_of(SAMPLE)
    # In the address, the choice survives a reload and a restart.
    if st.query_params.get("data", default) != digest:
        st.query_params["data"] = digest
    return corpus


def _sidebar(visit: Visit) -> None:
    st.header("seeklib", anchor=False)
    navigation.menu()
    hidden = st.session_state.get("pseudonyms")
    show.text("Your data" if hidden and not visit.corpus.synthetic else visit.corpus.name)
    if visit.corpus.synthetic:
        st.badge("Synthetic: no real people", icon=":material/science:", color="orange")
    explanation = (
        "For presenting: replaces names with the report's pseudonyms and removes links. "
        "Posts stay visible, and can be searched for."
    )
    if st.toggle("Pseudonyms", key="pseudonyms", help=explanation, persist_state="session", bind="query-params"):
        with show.explaining():
            show.downloads(visit.display.key, "key", "sidebar key", prominent=True)


@contextmanager
def frame(title: str, purpose: str) -> Iterator[Visit]:
    """`purpose` is the one sentence that says what the page shows."""
    st.set_page_config(f"{title} · seeklib", layout="wide", initial_sidebar_state=220)
    st.html(
        f"<style>{TABLE_STYLE} [data-testid=stMainBlockContainer] "
        f"{{ padding-inline: 2.5rem; max-width: 90rem }}</style>"
    )
    st.title(title, anchor=False)
    st.caption(purpose)
    try:
        corpus = _chosen_corpus()
        visit = Visit(corpus, Decisions(corpus))
    except (SeeklibError, OSError) as error:
        st.error(show.plain(str(error)))
        st.stop()
    if "campaign" not in visit.memory:
        visit.campaign = visit.usual_campaign()
    visit.settings = visit.memory.setdefault("settings", {})
    vars(visit).update(
        {name: visit.memory[name] for name in ("campaign", "word_lists", "hashtags") if name in visit.memory}
    )
    with st.sidebar:
        _sidebar(visit)
    with show.explaining():
        yield visit
