"""The Data page's ways of bringing data in. A failed load changes nothing."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from seeklib.base.errors import SeeklibError
from seeklib.base.paths import SAMPLE_NAME
from seeklib.base.phrases import counted
from seeklib.corpus import Corpus
from seeklib.corpus.times import AmbiguousDatesError
from seeklib.readers import read_table
from seeklib.readers.columns import FIELDS
from seeklib.readers.rows import Options
from seeklib.readers.table import MissingColumnsError, Preview
from seeklib.ui import show
from seeklib.ui.frame import SAMPLE, Visit, corpus_of, switch_to
from seeklib.workspace import communities, datasets, reading

_MAIN_FIELDS = ("post_id", "author_id", "author_name", "created_at", "text", "reply_to")
_SIDE_TABLES = {
    "advocates": "Advocate labels",
    "rhetorical": "Rhetorical labels",
    "people": "People",
    "ties": "Ties, such as follows",
}
_NONE = "(none)"


@contextmanager
def saved(uploads: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    """Uploads as files, each in a folder of its own since names can repeat."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = [
            Path(scratch, str(number), Path(upload.name.replace("\\", "/")).name or "upload")
            for number, upload in enumerate(uploads)
        ]
        for path, upload in zip(paths, uploads, strict=True):
            path.parent.mkdir()
            path.write_bytes(upload.getbuffer())
        yield paths


def _adopt(corpus: Corpus, message: str) -> None:
    datasets.store(corpus)
    corpus_of.clear(corpus.digest)
    switch_to(corpus.digest)
    st.session_state["loaded"] = message


def _request(source: Sequence[Any], **options: Any) -> None:
    """Callbacks cannot show progress, so they leave the load for the page to run."""
    if source:
        st.session_state["source"], st.session_state["reading"] = source, options
        st.session_state["to load"] = True


def _load() -> None:
    state, bar = st.session_state, st.progress(0, "Reading…")
    uploads, typed = ([item for item in state["source"] if isinstance(item, str) == wanted] for wanted in (False, True))
    try:
        with saved(uploads) as paths:
            loaded = reading.read_remembering(
                [*paths, *typed],
                Options(**state["reading"]),
                lambda done, step: bar.progress(done, f"{step}…"),
            )
        _adopt(loaded.corpus, f"Loaded {counted(len(loaded.corpus.posts), 'post')}.")
        state["preview"], state["problem"] = next(iter(loaded.previews), None), None
    except (SeeklibError, OSError) as error:
        state["preview"], state["problem"] = error.preview if isinstance(error, MissingColumnsError) else None, error
    state["to load"] = False
    st.rerun()


def sources() -> None:
    state = st.session_state
    left, right = st.columns([3, 2], gap="large")
    left.file_uploader(
        "Drop a table, an export or an archive; several files load as one",
        accept_multiple_files=True,
        key="uploads",
        on_change=lambda: _request(state["uploads"]),
    )
    with right.form("path", border=False):
        st.text_input(
            "Or give the path of a file or folder on this computer",
            key="path to load",
            placeholder="~/Downloads/beer.stackexchange.com.7z",
        )
        st.form_submit_button(
            "Load", on_click=lambda: _request(list(filter(None, [state["path to load"].strip().strip("\"'")])))
        )
    if state.get("to load"):
        _load()
    if message := state.pop("loaded", None):
        st.success(show.plain(message))
    if problem := state.get("problem"):
        _ask_about(problem)
    if preview := state.get("preview"):
        with st.expander("Columns: check the guess, and correct it", expanded=bool(problem)):
            _mapping(preview)


def _again(**changes: Any) -> None:
    _request(st.session_state["source"], **st.session_state["reading"] | changes)


def _ask_about(problem: Exception) -> None:
    # The part of the message that names a command's option is replaced by a control.
    st.error(
        show.plain(
            str(problem).split(" Say which")[0].split(" Name its encoding")[0] + " The previous data is still in place."
        )
    )
    if isinstance(problem, AmbiguousDatesError):
        with st.container(horizontal=True):
            st.button("The day comes first (31/01)", on_click=_again, kwargs={"date_order": "day-first"})
            st.button("The month comes first (01/31)", on_click=_again, kwargs={"date_order": "month-first"})
    elif "encoding" in str(problem):
        st.text_input(
            "Encoding, such as cp1250 or shift_jis",
            key="encoding",
            on_change=lambda: _again(encoding=st.session_state["encoding"] or None),
            width=320,
        )


def _mapping(preview: Preview) -> None:
    if st.session_state.get("pseudonyms"):
        show.aside("The file's first rows are hidden under pseudonyms.")
    else:
        show.table(
            preview.rows.iloc[:, :40]
            .astype("str")
            .apply(lambda column: column.str[:80])
            .rename(columns={"Link": "Link "}),
            "first rows",
        )
    options, fields = [_NONE, *preview.rows.columns], FIELDS["posts"]
    keys = {field: f"column for {field} in {options}" for field in fields}

    def chosen() -> dict[str, str]:
        columns = {field: st.session_state[key] for field, key in keys.items()}
        return {
            field: "" if column == _NONE else column
            for field, column in columns.items()
            if column != _NONE or field in preview.mapping
        }

    with st.form("mapping", border=False):
        main, more = st.container(), st.expander("More columns")
        for place, names in ((main, _MAIN_FIELDS), (more, [field for field in fields if field not in _MAIN_FIELDS])):
            cells = place.columns(3)
            for number, field in enumerate(names):
                cells[number % 3].selectbox(
                    fields[field][0], options, options.index(preview.mapping.get(field) or _NONE), key=keys[field]
                )
        st.form_submit_button(
            "Load with these columns, and remember them", type="primary", on_click=lambda: _again(columns=chosen())
        )


def additions(visit: Visit) -> None:
    with st.form("addition", border=False, clear_on_submit=True):
        table = st.radio("The file holds", list(_SIDE_TABLES), format_func=_SIDE_TABLES.__getitem__, horizontal=True)
        upload = st.file_uploader("People may be given by id or by handle")
        if st.form_submit_button("Add to this data") and upload:
            with show.explaining(), saved([upload]) as (path,):
                rows = read_table(path, table)
                matched, extended = visit.corpus.match(table, rows)[1], visit.corpus.adding(table, rows)
                communities.reassign(extended, visit.decisions.community)
                _adopt(
                    extended,
                    f"Added {Path(upload.name).name}: {matched.sum():,} of "
                    f"{counted(len(rows), 'row')} matched the posts.",
                )
                st.rerun()


def stored(visit: Visit) -> None:
    def delete(digest: str) -> None:
        datasets.delete(digest)
        corpus_of.clear(digest)
        if st.session_state["data"] == digest:
            switch_to(SAMPLE)

    hidden = st.session_state.get("pseudonyms")
    kept = {
        digest: f"{'Your data' if hidden else row['name']} · {counted(row.posts, 'post')} · loaded "
        f"{row['at'][:16].replace('T', ' ')} UTC"
        for digest, row in datasets.stored().iterrows()
    }
    for digest, title in ({SAMPLE: f"{SAMPLE_NAME} · synthetic"} | kept).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            show.text(title)
            is_open = st.session_state["data"] == digest
            st.button(
                "Open now" if is_open else "Open",
                key=f"open {digest}",
                on_click=switch_to,
                args=(digest,),
                disabled=is_open,
                width=100,
            )
            with st.popover("Delete", disabled=digest == SAMPLE, key=f"deleting {digest}"):
                st.button(
                    "Delete this copy; labels stay",
                    key=f"delete {digest}",
                    on_click=delete,
                    args=(digest,),
                    type="primary",
                )
    known = {number: f"{number}: {'' if hidden else name}" for number, name in communities.communities().items()} | {
        0: "None of these: start afresh"
    }
    key = visit.key(f"community {visit.decisions.community}")
    st.selectbox(
        "Labels, exclusions and assignments are shared with",
        list(known),
        list(known).index(visit.decisions.community),
        known.__getitem__,
        key=key,
        width=420,
        on_change=lambda: communities.reassign(visit.corpus, st.session_state[key]),
        help="Exports of one community are recognised by the posts and "
        "accounts that they share. "
        "Correct the guess here; nothing is deleted.",
    )
