"""Which community a visitor has open."""

import gc
from collections.abc import Hashable

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from seeklib.analysis import Analysis
from seeklib.base.cache import DerivedCache
from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.parallel import stop_workers
from seeklib.ui import jobs, show
from seeklib.workspace import additions, communities, database, matching, preview
from seeklib.workspace.additions import Addition
from seeklib.workspace.communities import FILE, SAMPLE, Community

LARGE = 250_000
"""Above so many posts, a page shows a preview until it is ready for the whole."""
PREVIEWED = 10_000


class Opened(DerivedCache):
    """A community as it is stored now, shared by all visitors. Its posts are read on first use."""

    def __init__(self, community: Community) -> None:
        self.community = community
        self.additions: list[Addition] = additions.for_opening(community)
        self.stored_posts = sum(addition.posts for addition in self.additions)
        self.is_large = self.stored_posts > LARGE
        self.prepared: set[Hashable] = set()
        """The steps of `preparing` that are done. `turn` is the job of the latest one that takes turns."""
        self.turn: jobs.Job[None] | None = None

    def is_current(self) -> bool:
        """False after any addition, also one that a command made."""
        community = communities.numbered(self.community.id)
        return community == self.community and additions.for_opening(self.community) == self.additions

    def whole(self) -> Corpus:
        return self.cached("whole", (), lambda: additions.reopen(self.community))

    def preview(self) -> Corpus:
        return self.cached("preview", (), lambda: preview.latest(self.community, PREVIEWED))

    def analysis(self, progress: Progress = silent) -> Analysis:
        """Of the whole, for work in the background."""
        corpus = self.whole()
        if not self.is_current():  # or what is computed from deleted posts would be stored
            raise SeeklibError("The data has changed.")
        return Analysis.as_decided(corpus, self.community.decided_by, progress=progress)


@st.cache_resource(max_entries=6, show_spinner=False, validate=Opened.is_current)
def _opened(workspace: str, number: int, _community: Community) -> Opened:
    return Opened(_community)


def opened(community: Community) -> Opened:
    return _opened(str(database.folder()), community.id, community)


def used_last() -> Community:
    return next(iter(communities.stored()), None) or communities.sample()


def switch_to(community: Community) -> None:
    """Whatever was being read for the previous one is dropped."""
    st.session_state["data"] = str(community.id)
    st.session_state.pop("upload", None)
    communities.mark_used(community)


def chosen() -> Community:
    """The one chosen in this tab, else the one in its address, else the one used last."""
    wanted = st.session_state.get("data") or st.query_params.get("data")
    community = next((found for found in communities.stored() if str(found.id) == wanted), None)
    if community is None:
        if wanted:
            st.warning("That data is no longer in the workspace.")
        community = used_last()
    if "data" not in st.session_state and database.is_writable():
        communities.mark_used(community)
    st.session_state["data"] = str(community.id)
    if st.query_params.get("data") != str(community.id):  # in the address, the choice survives a reload
        st.query_params["data"] = str(community.id)
    return community


def title(community: Community) -> str:
    """A file or a community can be called after a person."""
    if community.kind == SAMPLE or not show.is_hidden():
        return community.name
    return f"{'File' if community.kind == FILE else 'Community'} {community.id}"


def ask_about_decisions(community: Community, corpus: Corpus) -> None:
    """An opened file that shares only accounts with a community may be its next export, or quite unrelated."""
    if community.kind != FILE or community.follows:
        return
    others = matching.sharing_accounts(corpus)
    if not others:
        return
    with st.container(border=True):
        show.text("This file shares accounts with a stored community, but no posts. Are they the same people?")
        with st.container(horizontal=True):
            for other in others:
                label = show.plain(f"Yes, apply the decisions of {title(other)}")
                st.button(label, f"follow {other.id}", on_click=communities.follow, args=(community, other.decided_by))
            st.button("No, keep them apart", on_click=communities.follow, args=(community, community.id))


def clear_memory() -> None:
    """After deleting: stop the work that holds posts, and drop whatever this process keeps of them."""
    jobs.cancel_all()
    stop_workers()
    _opened.clear()
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    for key in list(st.session_state):
        if str(key).startswith(("memory of", "upload")):
            del st.session_state[key]
    gc.collect()
