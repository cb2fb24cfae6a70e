"""Giving labels, for advocates and rhetorical questions alike. Each one goes to disk at once."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from seeklib.base.phrases import counted
from seeklib.evaluation.audit import audit
from seeklib.readers import read_table
from seeklib.ui import actions, show
from seeklib.ui.frame import Visit
from seeklib.ui.uploads import saved
from seeklib.views import exports
from seeklib.views.evaluation import audit_finding
from seeklib.views.labels import as_table, import_problems
from seeklib.workspace.decisions import NO, YES, DecisionList, last_change, record


@dataclass(frozen=True)
class Labeller:
    visit: Visit
    table: str
    store: DecisionList
    yes: str
    no: str

    def _value(self, item: str) -> str | None:
        label = self.visit.labels(self.table).set_index("id").label.get(item)
        return None if label is None else YES if label else NO

    def _note(self, item: str) -> str:
        """The stored one, or else the one that came with the data."""
        notes = pd.concat([self.store.read().note, self.visit.labels(self.table).set_index("id").note]).dropna()
        return next(iter(notes[notes.index == item]), "")

    def _set(self, item: str, value: str | None) -> None:
        if value != self._value(item):
            self.store.set(item, value, self._note(item))

    def buttons(self, item: str, place: str, after: Callable[[], object] = lambda: None) -> None:
        """`place` tells apart the sets of buttons on one page."""
        current = self._value(item)

        def choose(value: str | None) -> None:
            self._set(item, value)
            after()

        with st.container(horizontal=True, vertical_alignment="center"):
            for label, value in ((self.yes, YES), (self.no, NO)):
                st.button(
                    label,
                    key=f"{place} {value} {item}",
                    on_click=actions.deliberately(item, choose),
                    args=(value,),
                    type="primary" if value == current else "secondary",
                    icon=":material/check:" if value == current else None,
                )
            self.note_box(item, place, "Note")
            if current is not None:
                st.button("Remove label", key=f"{place} remove {item}", on_click=choose, args=(None,), type="tertiary")

    def note_box(self, item: str, place: str, label: str) -> None:
        """A note is saved as soon as it is entered, before or after the label."""
        if self.visit.display.hidden:
            show.aside(self.visit.display.quote(self._note(item)))
            return
        key = self.visit.key(f"note {place} {self.store.name} {item}")
        st.session_state[key] = self._note(item)
        st.text_input(
            label,
            placeholder=label,
            key=key,
            on_change=lambda: self.store.set(item, self._value(item), st.session_state[key]),
            label_visibility="collapsed",
            width=140,
        )

    def _skipped(self) -> set[str]:
        return self.visit.memory.setdefault(f"skipped {self.store.name}", set())

    def next_in(self, queue: pd.Index) -> str | None:
        skipped = self._skipped()
        return next((item for item in queue if item not in skipped), None)

    def queue_controls(self, item: str | None) -> None:
        labels = self.visit.labels(self.table)
        if item is not None:
            self.buttons(item, "queue")
        with st.container(horizontal=True, vertical_alignment="center"):
            if item is not None:
                skip = actions.deliberately(item, self._skipped().add)
                st.button(
                    "Skip", f"skip {item}", on_click=skip, args=(item,), type="tertiary", icon=":material/skip_next:"
                )
            actions.undo_button(self.visit, self.store)
            last = last_change(self.store)
            if last and len(last.rows) == 1 and last.rows["item"][0] != item:  # the queue has already moved on
                self.note_box(last.rows["item"][0], "last", "Note on the one just labelled")
            show.aside(f"{counted(len(labels), 'label')} so far, {labels.label.sum():,} of them “{self.yes}”.")

    def files(self) -> None:
        visit = self.visit
        if visit.display.hidden:
            show.aside("Labels hold real ids. Switch off the pseudonyms to download them.")
        else:
            table = as_table(visit.labels(self.table), self.table, visit.display, visit.campaign.name)
            show.downloads(table, "labels", prominent=True)
        upload = st.file_uploader(
            "Import labels: columns id (or handle) and label, or a bare list of the ones that are"
        )
        if upload and st.button("Import"):
            with show.explaining(), saved([upload]) as (path,):
                checked = visit.corpus.check(self.table, read_table(path, self.table))
                rows = checked.rows
                notes = exports.restored(rows.note.fillna(""))
                given = visit.labels(self.table).set_index("id").note.fillna("")
                self.store.record(
                    (item, YES if label else NO, note or given.get(item) or None)
                    for item, label, note in zip(rows.id, rows.label, notes, strict=True)
                )
                st.session_state["imported"] = checked
                st.rerun()
        if checked := st.session_state.pop("imported", None):
            st.success(f"Imported {counted(len(checked.rows), 'label')}.")
            show.notes(import_problems(checked, visit.display.hidden))

    def audit(self, ids: pd.Index, label: str, what: str, show_item: Callable[[str], object]) -> None:
        """A second look at a random part of `ids`, which all have this `label`. One found wrong gets the other."""
        verdicts = self.visit.decisions.named(f"audit {self.store.name}")
        is_right = verdicts.read().value.dropna() == YES
        ids = ids.union(is_right.index[~is_right])
        if ids.empty:
            show.notes([f"There are no {what} to check yet."])
            return

        def overturn(item: str) -> None:
            other = NO if label == YES else YES
            record(
                self.store.community, [(verdicts.name, item, NO, ""), (self.store.name, item, other, self._note(item))]
            )

        result = audit(ids, is_right)
        show.view(audit_finding(result, what), "audit")
        item = next(iter(result.pending), None)
        with st.container(horizontal=True, vertical_alignment="center"):
            if item is not None:
                confirm = actions.deliberately(item, verdicts.set)
                st.button("The label is right", f"right {item}", on_click=confirm, args=(item, YES))
                st.button(
                    "The label is wrong", f"wrong {item}", on_click=actions.deliberately(item, overturn), args=(item,)
                )
                show.aside(f"A wrong label is changed to “{self.no if label == YES else self.yes}”.")
            actions.undo_button(self.visit, verdicts)
        if item is not None:
            show_item(item)
