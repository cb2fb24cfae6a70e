"""What every page starts with. A deep link runs a page without app.py, so each page sets itself up."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

import joblib
import streamlit as st

from seeklib import report
from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress, silent
from seeklib.report.pinboard import Pinboard
from seeklib.report.pins import Pin, rebuild
from seeklib.ui import address, jobs, navigation, opening, show
from seeklib.views import TABLE_STYLE, View
from seeklib.views.display import Display
from seeklib.workspace.communities import Community
from seeklib.workspace.decisions import Decisions

Result = TypeVar("Result")
_STYLE = "[data-testid=stMainBlockContainer] { padding-inline: 2.5rem; max-width: 90rem }"


@dataclass
class Visit(Analysis):
    """One visitor's analysis. Fits run as background jobs, behind a progress bar."""

    decisions: Decisions = None  # type: ignore[assignment]
    community: Community = field(init=False)
    cancellable: bool = False
    """Whether the progress bars have a button that stops the work."""

    def _run(self, key: Hashable, compute: Callable[[Progress], Result], progress: Progress) -> Result:
        return jobs.wait((self.corpus.digest, key), compute, self.cancellable)

    @property
    def memory(self) -> dict[str, Any]:
        """The visitor's choices for this community, which carry over from page to page."""
        return st.session_state.setdefault(self.key("memory"), {})

    @property
    def display(self) -> Display:
        return self.display_for(pseudonyms=show.is_hidden())

    def key(self, name: str) -> str:
        """A widget key, so that one community's choices are not applied to another."""
        return f"{name} of {self.community.id}"

    def search_key(self, name: str) -> str:
        """For a box that may have a real name typed in it, and so starts empty under pseudonyms."""
        return self.key(f"{name}, hidden" if show.is_hidden() else name)

    def adopt(self, method: str, settings: dict[str, Any] | None) -> None:
        """Store settings for every page and command, or with None go back to the default. Sliders follow."""
        adopted = {} if settings is None else self.settings.get(method, {}) | settings
        self.decisions.set_setting("methods", self.settings | {method: adopted})
        for name in [name for name in self.memory if name.startswith((f"{method} slider", f"{method} trial"))]:
            del self.memory[name]

    def report(self, real_names: bool, board: Pinboard) -> str:
        """The report's HTML, made anew only when a pin, a decision or a setting has changed."""
        analysis = self.detached()
        key = joblib.hash((self._state(), real_names, board.pins, board.title))

        def build(progress: Progress) -> str:
            return self.corpus.cached(report.build, key, lambda: report.build(analysis, real_names, progress=progress))

        return self._run(key, build, silent)

    def pinned(self, pins: list[Pin]) -> list[View | SeeklibError]:
        """For each pin its view, or why there is none. Moving and rewording pins makes none anew."""
        made: dict[str, View | SeeklibError] = self.corpus.cached(rebuild, (self._state(), self.display), dict)
        for pin in pins:
            if pin.key not in made:
                try:
                    made[pin.key] = rebuild(self, self.display, pin)
                except SeeklibError as error:
                    made[pin.key] = error
        return [made[pin.key] for pin in pins]

    def _state(self) -> str:
        return joblib.hash((self.decisions.version(but=Pinboard.LIST), self.campaign, self.word_lists))

    def detached(self) -> Analysis:
        """For work on another thread, which cannot draw."""
        return Analysis(**{field.name: getattr(self, field.name) for field in fields(Analysis)})


def _visit() -> Visit:
    community, corpus = opening.chosen()
    visit = Visit.as_decided(corpus, community.decided_by)
    visit.community = community
    return visit


def _apply_choices(visit: Visit) -> None:
    if "terms" in visit.memory:
        visit.campaign = visit.campaign_of(visit.memory["terms"] or "")
    visit.word_lists = visit.memory.get("word_lists", visit.word_lists)


def _sidebar(visit: Visit) -> None:
    st.header("seeklib", anchor=False)
    navigation.menu()
    show.text(opening.title(visit.community))
    if visit.corpus.synthetic:
        st.badge("Synthetic: no real people", icon=":material/science:", color="orange")
    explanation = (
        "For presenting: replaces names with the report's pseudonyms and removes links. "
        "Posts stay visible, and can be searched for."
    )
    st.toggle("Pseudonyms", key="pseudonyms", help=explanation, persist_state="session", bind="query-params")


@contextmanager
def frame(title: str, purpose: str) -> Iterator[Visit]:
    """`purpose` is the one sentence that says what the page shows."""
    st.set_page_config(f"{title} · seeklib", layout="wide", initial_sidebar_state=220)
    st.html(f"<style>{TABLE_STYLE} {show.STYLE} {_STYLE}</style>")
    st.title(title, anchor=False)
    st.caption(purpose)
    try:
        visit = _visit()
    except (SeeklibError, OSError) as error:
        st.error(show.plain(show.cause_of(error)))
        st.stop()
    with st.sidebar:
        _sidebar(visit)
    with address.kept_in_step(title, visit.memory, show.is_hidden()), show.explaining():
        _apply_choices(visit)
        show.pin_to(Pinboard(visit))
        opening.ask_about_decisions(visit.community, visit.corpus)
        yield visit
