"""Bringing data in on the Data page. Nothing changes until a file has been read and its place is known."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.readers import Loaded, LoadedTable, load_table
from seeklib.readers.rows import Options
from seeklib.ui import columns, navigation, opening, show
from seeklib.ui.frame import Visit
from seeklib.views import overview
from seeklib.views.labels import import_problems
from seeklib.workspace import additions, cache, communities, matching, reading
from seeklib.workspace.additions import Addition
from seeklib.workspace.communities import NAMED, Community

SIDE_TABLES = {
    "advocates": "Advocate labels",
    "rhetorical": "Rhetorical labels",
    "people": "People",
    "ties": "Ties",
}


@dataclass
class Upload:
    """Files on their way in. Once they are read, they are `loaded` or there is a `problem`."""

    paths: Sequence[Path | str]
    table: str = "posts"
    options: Options = field(default_factory=Options)
    correcting: Addition | None = None
    scratch: TemporaryDirectory[str] | None = None
    """Holds the uploaded files for as long as they may be read again."""
    loaded: Loaded | LoadedTable | None = None
    problem: Exception | None = None

    def start(self, **changes: Any) -> None:
        """Callbacks cannot show progress, so they leave the reading for the page to do."""
        st.session_state["upload"] = replace(self, options=replace(self.options, **changes), loaded=None, problem=None)


def _written(uploads: Sequence[UploadedFile], folder: str) -> list[Path]:
    """Each in a folder of its own, since names can repeat."""
    paths = []
    for number, upload in enumerate(uploads):
        path = Path(folder, str(number), Path(upload.name.replace("\\", "/")).name or "upload")
        path.parent.mkdir()
        path.write_bytes(upload.getbuffer())
        paths.append(path)
    return paths


@contextmanager
def saved(uploads: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    with cache.scratch_folder() as scratch:
        yield _written(uploads, scratch)


def uploader(label: str, table: str = "posts") -> None:
    """It is empty again after each use, so that one upload never joins the one before."""
    state = st.session_state
    key = f"uploader {table} {state.get('files received', 0)}"

    def receive() -> None:
        if state[key]:
            scratch = cache.scratch_folder()
            files = state[key] if table == "posts" else [state[key]]
            Upload(_written(files, scratch.name), table, scratch=scratch).start()
            state["files received"] = state.get("files received", 0) + 1

    st.file_uploader(label, accept_multiple_files=table == "posts", key=key, on_change=receive)


def path_box() -> None:
    def receive() -> None:
        if path := st.session_state["path to load"].strip().strip("\"'"):
            Upload([path]).start()

    with st.form("path", border=False, clear_on_submit=True):
        st.text_input(
            "Or give the path of a file or folder on this computer",
            key="path to load",
            placeholder="~/Downloads/beer.stackexchange.com.7z",
        )
        st.form_submit_button("Load", on_click=receive)


def under_way(visit: Visit) -> None:
    """Reads what is waiting, then shows what went wrong, asks where it belongs, or says what was done."""
    upload = st.session_state.get("upload")
    if upload and not (upload.loaded or upload.problem):
        try:
            _read(visit, upload)
        except (SeeklibError, OSError) as error:
            upload.problem = error
        st.rerun()
    if done := st.session_state.pop("upload done", None):
        st.success(show.plain(done[0]))
        show.notes(done[1:])
        navigation.link("Overview", "Go to the overview")
    if not upload:
        return
    with st.container(border=True):
        if upload.problem:
            st.error(show.plain(f"{show.cause_of(upload.problem)} The previous data is still in place."))
            columns.remedies(upload.problem, upload.start)
            preview = getattr(upload.problem, "preview", None)
        elif isinstance(upload.loaded, LoadedTable):
            with show.explaining():
                _offer_table(visit, upload.table, upload.loaded, Path(upload.paths[0]).name)
            preview = upload.loaded.preview
        else:
            with show.explaining():
                _ask_where(visit, upload.loaded, upload.options)
            preview = next(iter(upload.loaded.previews), None)
        if preview:
            with st.expander("Columns: check the guess, and correct it", expanded=bool(upload.problem)):
                columns.form(preview, upload.options, upload.start, "upload")
        st.button("Discard this file", on_click=st.session_state.pop, args=("upload", None), type="tertiary")


def _finish(community: Community, *messages: str) -> None:
    opening.switch_to(community)
    st.session_state["upload done"] = messages


def _read(visit: Visit, upload: Upload) -> None:
    if upload.table != "posts":
        upload.loaded = load_table(upload.paths[0], upload.table, upload.options)
        return
    bar = st.progress(0, "Reading…")
    loaded = reading.read_remembering(upload.paths, upload.options, lambda done, step: bar.progress(done, f"{step}…"))
    has_no_authors = loaded.corpus.posts.author_id.isna().all()
    if upload.correcting and not has_no_authors:
        reading.store(visit.community, loaded, upload.options, replacing=upload.correcting)
        _finish(visit.community, f"Read again: {overview.description(loaded.corpus)}")
    elif has_no_authors or any(community.kind == NAMED for community in communities.stored()):
        upload.loaded = loaded
    else:
        _add(loaded.corpus.name, loaded, upload.options)


def _offer_table(visit: Visit, table: str, loaded: LoadedTable, name: str) -> None:
    checked = visit.corpus.check(table, loaded.rows)
    rows = f"{counted(len(checked.rows), 'row')} of {SIDE_TABLES[table].lower()}"
    show.finding(f"{rows} can be added, of the {len(loaded.rows):,} in the file.")
    show.notes(import_problems(checked, show.is_hidden()))
    if st.button("Add to this community", type="primary", disabled=checked.rows.empty):
        additions.add_table(visit.community.decided_by, table, checked.rows, name)
        _finish(visit.community, f"Added {rows}.")
        st.rerun()


def _add(name: str, loaded: Loaded, options: Options) -> None:
    added = reading.add(name, loaded, options)
    new = f", {added.new:,} of them new" if added.new < added.posts else ""
    message = f"Added {counted(added.posts, 'post')} to {opening.title(added.community)}{new}."
    _finish(added.community, message, *_losses(loaded))


def _losses(loaded: Loaded) -> list[str]:
    return [f"{note.what} ({note.count:,})." for note in loaded.corpus.notes.values() if note.is_loss]


def _ask_where(visit: Visit, loaded: Loaded, options: Options) -> None:
    corpus = loaded.corpus
    if corpus.posts.author_id.isna().all():
        st.warning(f"None of these {counted(len(corpus.posts), 'post')} has an author. Check the columns below.")
    else:
        show.finding(f"Read {overview.description(corpus)} Where do they belong?")
    show.notes(_losses(loaded))
    named = [community for community in communities.stored() if community.kind == NAMED]
    sharing = [community for community in matching.sharing_posts(corpus) if community.kind == NAMED]
    existing, new, apart = st.columns([4, 4, 3], gap="large", vertical_alignment="bottom")
    if named:
        titles = {community.id: opening.title(community) for community in [*sharing, *named]}
        chosen = existing.selectbox("A later export of", list(titles), format_func=titles.__getitem__)
        if existing.button("Add to this community", type="primary" if sharing else "secondary"):
            _add(next(community.name for community in named if community.id == chosen), loaded, options)
            st.rerun()
    name = new.text_input("Another community, called", "" if show.is_hidden() else corpus.name)
    if new.button("Start a new community", type="secondary" if sharing else "primary"):
        _add(communities.create(name).name, loaded, options)
        st.rerun()
    if apart.button("Open without adding"):
        _finish(reading.open_file(loaded, options), "Opened. No stored community was changed.")
        st.rerun()
