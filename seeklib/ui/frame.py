"""What every page starts with. A deep link runs a page without app.py, so each page sets itself up."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, TypeVar

import joblib
import pandas as pd
import streamlit as st

from seeklib import report
from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress, silent
from seeklib.report.pinboard import Pinboard
from seeklib.report.pins import Pin, rebuild
from seeklib.routing.router import Router
from seeklib.ui import address, jobs, meanwhile, navigation, opening, preparing, show
from seeklib.views import TABLE_STYLE, View
from seeklib.views.display import Display
from seeklib.workspace import communities
from seeklib.workspace.communities import Community
from seeklib.workspace.decisions import Decisions

Result = TypeVar("Result")
_STYLE = """
[data-testid=stMainBlockContainer] { padding-inline: 2.5rem; max-width: 90rem }
div:has(> .st-key-progress) { position: fixed; top: .5rem; width: min(36rem, 55vw); z-index: 999991 }
div:has(> .st-key-notices):not(:has([data-testid=stAlert])) { display: none }
"""


@dataclass
class Visit(Analysis):
    """One visitor's analysis. Fits run as background jobs, behind a progress bar."""

    decisions: Decisions = None  # type: ignore[assignment]
    community: Community = field(init=False)
    cancellable: bool = False
    """Whether the progress bars have a button that stops the work."""
    is_preview: bool = False
    """Whether `corpus` holds only the latest posts of the community."""
    takes_stand_ins: bool = False
    unlearnt: dict[str, tuple[Router, Callable[[Progress], Router]]] = field(default_factory=dict)
    """The stand-ins that this run has drawn with, each with the fit that is to replace it."""

    def _run(self, key: Hashable, compute: Callable[[Progress], Result], progress: Progress) -> Result:
        return jobs.wait((self.corpus.digest, key), compute, self.cancellable)

    def router(
        self, method: str = "blend", until: pd.Timestamp | None = None, progress: Progress = silent, **settings: Any
    ) -> Router:
        """If the page `takes_stand_ins`, one that is there at once. Its notes say what it is."""
        if not self.takes_stand_ins:
            return super().router(method, until, progress, **settings)
        key = repr((self.corpus.digest, method, until, settings))
        if key in self.unlearnt:  # all parts of a page rank alike
            return self.unlearnt[key][0]
        router = self.ready_router(method, until, progress, **settings)
        if router.is_stand_in:
            self.unlearnt[key] = router, partial(self.detached().router, method, until, **settings)
        return router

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
        title = "A preview, of the latest posts alone" if self.is_preview else ""

        def build(progress: Progress) -> str:
            write = partial(report.build, analysis, real_names, progress=progress, title=title)
            return self.corpus.cached(report.build, key, write)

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


def _visit(community: Community, page: str) -> Visit:
    opened = opening.opened(community)
    part = None
    if meanwhile.wants_preview(opened, page):
        with suppress(SeeklibError):  # opening the whole says what is wrong
            part = opened.preview()
    if part is None and opened.is_large:
        meanwhile.wait_for_the_whole(opened, page)
    try:
        corpus = part or jobs.wait(opened, lambda progress: opened.whole())
        if not opened.is_current():  # posts were deleted or added during the wait
            st.rerun()
    except SeeklibError as error:
        st.warning(show.plain(f"{show.cause_of(error)} Until then, this is the synthetic sample."))
        community = communities.sample()
        corpus = opening.opened(community).whole()
    visit = Visit.as_decided(corpus, community.decided_by)
    visit.community = community
    visit.takes_stand_ins = page in preparing.WITH_STAND_INS
    if part is None:
        meanwhile.forget_the_preview()
    visit.is_preview = st.session_state["in preview"] = part is not None
    if visit.is_preview:
        visit.decisions = meanwhile.Unstored(visit.corpus, community.decided_by)
    return visit


def _apply_choices(visit: Visit) -> None:
    if "terms" in visit.memory:
        visit.campaign = visit.campaign_of(visit.memory["terms"] or "")
    visit.word_lists = visit.memory.get("word_lists", visit.word_lists)


def _about_the_data(visit: Visit) -> None:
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
    # Both are always there, since a widget that changes its place loses what is being typed in it.
    jobs.show_progress_in(st.container(key="progress").empty())
    notices = st.container(key="notices")
    try:
        with notices:
            community = opening.chosen()
            with st.sidebar:
                st.header("seeklib", anchor=False)
                navigation.menu()
            visit = _visit(community, title)
    except (SeeklibError, OSError) as error:
        st.error(show.plain(show.cause_of(error)))
        st.stop()
    with st.sidebar:
        _about_the_data(visit)
    opened = opening.opened(visit.community)
    with (
        meanwhile.previewing(opened, title, visit.corpus, notices) if visit.is_preview else nullcontext(),
        address.kept_in_step(title, visit.memory, show.is_hidden()),
        show.explaining(),
    ):
        _apply_choices(visit)
        show.pin_to(Pinboard(visit))
        if not visit.is_preview:
            opening.ask_about_decisions(visit.community, visit.corpus)
        yield visit
    # Only now, since work on another thread slows the drawing.
    jobs.page_drawn.set()
    if visit.unlearnt and not visit.is_preview:
        with st.sidebar:
            meanwhile.rerun_after([jobs.start(key, fit) for key, (_, fit) in visit.unlearnt.items()])
    elif title == "Overview":
        preparing.look_ahead(opened)
