"""What a page shows until its slow work is done, and the rerun once it is."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st

from seeklib.base.phrases import day
from seeklib.base.progress import Progress
from seeklib.corpus import Corpus
from seeklib.ui import jobs, preparing, show
from seeklib.ui.opening import Opened
from seeklib.workspace.decisions import DecisionList, Decisions

_NUMBERED = {"read", "campaign", "camp", "group", "burst", "link", "copies", "one", "other"}
_PARTICULARS = {"ids", "author", "contact", "channel", "since", "view", *_NUMBERED}
"""What an address can name that a preview may lack, or number otherwise."""
_POLL_SECONDS = 1
# The notice stays in sight, and nothing that could be taken away without it is offered.
_STYLE = """<style>
div:has(> .st-key-notices) { position: sticky; top: 3.75rem; z-index: 99; background: light-dark(#FFF, #12181F) }
[data-testid=stDownloadButton], [class*=st-key-pin-], [data-testid=stPlotlyChart] .modebar { display: none !important }
</style>"""
_NO_DOWNLOADS = "<style>[data-testid=stDownloadButton] { display: none !important }</style>"
_NO_UPLOADS = "<style>[data-testid=stFileUploader] { display: none }</style>"


class _UnstoredList(DecisionList):
    def record(self, decisions: Iterable[tuple[str, str | None, str | None]]) -> None:
        st.toast("That was not stored: this is a preview. Do it again once the whole data is shown.")


class Unstored(Decisions):
    """The stored decisions, to which nothing is added: whoever sees a part cannot decide for the whole."""

    def __init__(self, corpus: Corpus, community: int) -> None:
        super().__init__(corpus, community)
        self.exclusions = _UnstoredList(community, self.exclusions.name, self.merged)

    def named(self, name: str) -> DecisionList:
        return _UnstoredList(self.community, name)

    def advocates(self, campaign: str = "") -> DecisionList:
        return _UnstoredList(self.community, super().advocates(campaign).name, self.merged)

    def set_setting(self, name: str, value: Any) -> None:
        self.named("settings").record([])


def wants_preview(opened: Opened, page: str) -> bool:
    """Whether `page` should run on the latest posts for now."""
    if not opened.is_large or not preparing.missing(opened, page):
        return False
    if "upload" in st.session_state:  # it is checked against the posts
        return False
    # A preview knows only the latest authors, and would leave other names in the posts.
    if show.is_hidden() or st.query_params.get("pseudonyms", "").lower() == "true":
        return False
    # Within a preview, links lead to what it holds. From anywhere else they may not.
    if _PARTICULARS & set(st.query_params) and not st.session_state.get("in preview"):
        return False
    return not preparing.has_begun(opened) or preparing.advance(opened, page, patience=0.4) is not None


def forget_the_preview() -> None:
    """In the whole, a preview's numbers stand for other campaigns and groups."""
    if st.session_state.get("in preview"):
        for name in _NUMBERED & set(st.query_params):
            del st.query_params[name]


def wait_for_the_whole(opened: Opened, page: str) -> None:
    """Behind a progress bar."""

    def follow(progress: Progress) -> None:
        while job := preparing.advance(opened, page, patience=0.25):
            progress(job.done, job.step)

    if preparing.missing(opened, page):
        jobs.wait((opened, page), follow)


@contextmanager
def previewing(opened: Opened, page: str, part: Corpus, place: Any) -> Iterator[None]:
    """Says in `place` that what is drawn inside is of `part` alone. The work on the whole starts after that."""
    notice = place.container(key="preview", gap="xsmall")
    notice.warning(
        f"**Preview: the latest {len(part.posts):,} of {opened.stored_posts:,} posts**, from "
        f"{day(part.posts.created_at.iloc[0])} on. Every count, ranking and finding below is of these alone. "
        "The page turns to the whole by itself; decisions, pins and downloads wait until then.",
        icon=":material/hourglass_top:",
    )
    notice.html(_STYLE if page == "Data" else _STYLE + _NO_UPLOADS)
    yield
    with notice:
        _progress_of_the_whole(opened, page)


@st.fragment(run_every=_POLL_SECONDS)
def _progress_of_the_whole(opened: Opened, page: str) -> None:
    job = preparing.advance(opened, page)
    if job is None:
        st.rerun()
    st.progress(job.done, f"For the whole: {job.step.lower()}…")


@st.fragment(run_every=_POLL_SECONDS)
def rerun_after(awaited: Sequence[jobs.Job[Any]]) -> None:
    """Draw the page again when these jobs are done, or say why one failed."""
    if errors := [job.error for job in awaited if job.error]:
        st.warning(show.plain(f"The model could not be learnt. {show.cause_of(errors[0])}"))
    elif all(job.finished.is_set() for job in awaited):
        st.rerun()
    else:
        st.container(key="learning").caption("Learning the model… Downloads wait until then.")
        st.html(_NO_DOWNLOADS)  # a file would not say what ranked it
