"""The stored communities on the Data page: what each is made of, and opening, naming and deleting it."""

from collections.abc import Callable

import streamlit as st

from seeklib.base.phrases import counted
from seeklib.readers import read
from seeklib.readers.errors import Preview
from seeklib.ui import columns, opening, show
from seeklib.ui.frame import Visit
from seeklib.ui.uploads import SIDE_TABLES, Upload
from seeklib.workspace import additions, communities
from seeklib.workspace.additions import Addition
from seeklib.workspace.communities import FILE, NAMED, SAMPLE, Community


def _title(addition: Addition) -> str:
    tables = " and ".join(SIDE_TABLES.get(table, table).lower() for table in addition.details.get("tables", []))
    facts = [
        "A file" if show.is_hidden() else addition.name,
        counted(addition.posts, "post") if addition.posts else tables,
        f"added {addition.at[:16].replace('T', ' ')} UTC",
    ]
    return " · ".join(facts)


def _preview(addition: Addition) -> Preview | None:
    return next(iter(read(addition.sources, addition.options).previews), None)


def column_corrections(visit: Visit) -> None:
    """For the tables of the open community, and of no other."""
    tables = {found.id: found for found in reversed(additions.of(visit.community.id)) if found.is_table}
    if not tables:
        return
    panel = st.expander(
        "Columns: check how a table was read, and correct it", key=visit.key("columns"), on_change="rerun"
    )
    if not panel.open:
        return
    with panel, show.explaining():
        titles = show.distinct({number: _title(addition) for number, addition in tables.items()})
        addition = tables[st.selectbox("Table", list(titles), format_func=titles.__getitem__)]
        if preview := visit.computed(_preview, addition):
            again = Upload(addition.sources, options=addition.options, correcting=addition)
            columns.form(preview, addition.options, again.start, "the stored table")


def listing(visit: Visit) -> None:
    communities.sample()
    stored = communities.stored()
    for community in sorted(stored, key=lambda community: ((NAMED, FILE, SAMPLE).index(community.kind), community.id)):
        with st.container(border=True, gap="xsmall"):
            _heading(community, community.id == visit.community.id, {other.id: other for other in stored})
            _additions(community)


def _heading(community: Community, is_open: bool, stored: dict[int, Community]) -> None:
    facts = [opening.title(community)]
    if community.kind != NAMED:
        facts.append("synthetic" if community.kind == SAMPLE else "an opened file")
    if community.decided_by != community.id:
        facts.append(f"with the decisions of {opening.title(stored[community.decided_by])}")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.finding(" · ".join(facts))
        label = "Open now" if is_open else "Open"
        st.button(label, f"open {community.id}", on_click=opening.switch_to, args=(community,), disabled=is_open)
        if community.kind == SAMPLE:
            return
        with st.popover("Rename" if community.kind == NAMED else "Keep as a community", key=f"naming {community.id}"):
            _naming(community)
        with st.popover("Delete", key=f"deleting {community.id}"):
            _deleting(community)


def _naming(community: Community) -> None:
    with st.form(f"name {community.id}", border=False):
        name = st.text_input("Name", "" if show.is_hidden() else community.name)
        if st.form_submit_button("Save"):
            with show.explaining():
                communities.rename(community, name)
                st.rerun()


def _erasing(erase: Callable[..., None], *arguments: object) -> None:
    erase(*arguments)
    opening.clear_memory()


def _deleting(community: Community) -> None:
    def delete() -> None:
        _erasing(communities.delete, community)
        if not communities.numbered(int(st.session_state["data"])):
            opening.switch_to(next(iter(communities.stored())))

    if files := communities.opened_files(community):
        show.aside(f"The copies of {counted(len(files), 'opened file')} with its decisions go too.")
    if community.kind == NAMED:
        st.button(
            "Delete the posts; decisions, labels, ties and people stay",
            f"delete posts {community.id}",
            on_click=_erasing,
            args=(additions.delete_posts, community),
        )
    st.button("Delete everything", f"delete {community.id}", on_click=delete, type="primary")


def _additions(community: Community) -> None:
    added = additions.of(community.id)[::-1]
    if not added:
        return
    titles = show.distinct({addition.id: _title(addition) for addition in added})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            f"{counted(len(added), 'addition')}, the latest first",
            list(titles),
            format_func=titles.__getitem__,
            key=f"addition of {community.id} {added[0].id}",
        )
        with st.popover("Take back", key=f"taking back {chosen}"):
            addition = next(addition for addition in added if addition.id == chosen)
            st.button(
                "Remove what this file added",
                f"take back {chosen}",
                on_click=_erasing,
                args=(additions.take_back, addition),
            )
