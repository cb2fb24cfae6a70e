"""Which community a visitor has open."""

import gc
from dataclasses import dataclass

import streamlit as st
from joblib.externals.loky import get_reusable_executor
from streamlit.runtime.scriptrunner import get_script_run_ctx

from seeklib.base.errors import SeeklibError
from seeklib.corpus import Corpus
from seeklib.ui import jobs, show
from seeklib.workspace import additions, communities, database, matching
from seeklib.workspace.communities import FILE, SAMPLE, Community


@dataclass(frozen=True)
class _Opened:
    community: int
    version: object
    corpus: Corpus


def _version(number: int) -> object:
    """Changes with every addition, also one that a command made."""
    community = communities.numbered(number)
    return community and (community.name, [addition.folder for addition in additions.for_opening(community)])


@st.cache_resource(
    max_entries=6, show_spinner="Opening the data…", validate=lambda kept: kept.version == _version(kept.community)
)
def _opened(workspace: str, number: int, _community: Community) -> _Opened:
    return _Opened(number, _version(number), additions.reopen(_community))


def corpus_of(community: Community) -> Corpus:
    return _opened(str(database.folder()), community.id, community).corpus


def switch_to(community: Community) -> None:
    """Whatever was being read for the previous one is dropped."""
    st.session_state["data"] = str(community.id)
    st.session_state.pop("upload", None)
    communities.mark_used(community)


def chosen() -> tuple[Community, Corpus]:
    """The one chosen in this tab, else the one in its address, else the one used last."""
    stored = communities.stored()
    wanted = st.session_state.get("data") or st.query_params.get("data")
    community = next((found for found in stored if str(found.id) == wanted), None)
    if community is None:
        if wanted:
            st.warning("That data is no longer in the workspace.")
        community = next(iter(stored), None) or communities.sample()
    if "data" not in st.session_state and database.is_writable():
        communities.mark_used(community)
    st.session_state["data"] = str(community.id)
    if st.query_params.get("data") != str(community.id):  # in the address, the choice survives a reload
        st.query_params["data"] = str(community.id)
    try:
        return community, corpus_of(community)
    except SeeklibError as error:
        st.warning(show.plain(f"{show.cause_of(error)} Until then, this is the synthetic sample."))
        return communities.sample(), corpus_of(communities.sample())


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
    get_reusable_executor(reuse=True).shutdown(kill_workers=True)  # each worker holds a corpus
    _opened.clear()
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    for key in list(st.session_state):
        if str(key).startswith(("memory of", "upload")):
            del st.session_state[key]
    gc.collect()
