"""Giving labels, for advocates and rhetorical questions alike. Each one goes to disk at once."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from seeklib.base.phrases import counted
from seeklib.evaluation.audit import audit
from seeklib.readers import read_table
from seeklib.ui import show
from seeklib.ui.frame import Visit
from seeklib.ui.loading import saved
from seeklib.views.evaluation import audit_finding
from seeklib.workspace.decisions import NO, YES, DecisionList


@dataclass(frozen=True)
class Labeller:
    visit: Visit
    table: str
    store: DecisionList
    yes: str
    no: str

    def buttons(self, item: str, place: str, after: Callable[[], object] = lambda: None) -> None:
        """`place` tells apart the sets of buttons on one page."""
        labels, note_key = self.visit.labels(self.table).set_index("id"), f"note {place} {item}"
        current = labels.label.get(item)

        def record(value: str | None) -> None:
            self.store.set(item, value, st.session_state.get(note_key, ""))
            after()

        earlier_note = labels.note.fillna("").get(item, "")
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, value, chosen in (
                (self.yes, YES, current is not None and current),
                (self.no, NO, current is not None and not current),
            ):
                st.button(
                    label,
                    key=f"{place} {value}",
                    on_click=record,
                    args=(value,),
                    type="primary" if chosen else "secondary",
                    icon=":material/check:" if chosen else None,
                )
            st.text_input(
                "Note",
                earlier_note,
                placeholder="Note, saved with the label",
                key=note_key,
                label_visibility="collapsed",
                width=220,
            )
            if current is not None:
                st.button("Remove label", key=f"{place} remove", on_click=record, args=(None,), type="tertiary")

    def next_in(self, queue: pd.Index) -> str | None:
        skipped = self.visit.memory.setdefault(f"skipped {self.store.name}", set())
        return next((item for item in queue if item not in skipped), None)

    def queue_controls(self, item: str | None) -> None:
        labels = self.visit.labels(self.table)
        if item is not None:
            self.buttons(item, "queue")
        with st.container(horizontal=True, vertical_alignment="center"):
            if item is not None:
                st.button(
                    "Skip",
                    on_click=self.visit.memory[f"skipped {self.store.name}"].add,
                    args=(item,),
                    type="tertiary",
                    icon=":material/skip_next:",
                )
            st.button(
                "Undo the last label",
                on_click=self.store.undo,
                disabled=self.store.read().empty,
                type="tertiary",
                icon=":material/undo:",
            )
            show.aside(
                f"{counted(len(labels), 'label')} so far, {labels.label.sum():,} of them "
                f"“{self.yes}”. Each is saved at once."
            )

    def files(self) -> None:
        labels = self.visit.labels(self.table)
        if self.visit.display.hidden:
            show.aside("Labels hold real ids. Switch off the pseudonyms to download them.")
        else:
            show.downloads(labels.astype({"label": int}), "labels", prominent=True)
        upload = st.file_uploader(
            "Import labels: columns id (or handle) and label, or a bare list of the ones that are"
        )
        if upload and st.button("Import"):
            with show.explaining(), saved([upload]) as (path,):
                rows, matched = self.visit.corpus.match(self.table, read_table(path, self.table))
                self.store.record(
                    (row.id, YES if row.label else NO, row.note) for row in rows.fillna({"note": ""}).itertuples()
                )
                st.session_state["imported"] = (
                    f"Imported {counted(len(rows), 'label')}; {matched.sum():,} matched this data."
                )
                st.rerun()
        if message := st.session_state.pop("imported", None):
            st.success(message)

    def audit(self, ids: pd.Index, what: str, show_item: Callable[[str], object]) -> None:
        """A second look at a random part of the list `ids`."""
        if ids.empty:
            show.notes([f"There are no {what} to check yet."])
            return
        verdicts = self.visit.decisions.named(f"audit {self.store.name}")
        result = audit(ids, verdicts.read().value.dropna() == YES)
        show.view(audit_finding(result, what), "audit")
        with st.container(horizontal=True):
            for item in result.pending[:1]:
                st.button("The label is right", on_click=verdicts.set, args=(item, YES))
                st.button("The label is wrong", on_click=verdicts.set, args=(item, NO))
            st.button("Undo the last check", on_click=verdicts.undo, disabled=not result.checked, type="tertiary")
        for item in result.pending[:1]:
            show_item(item)
