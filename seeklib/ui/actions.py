"""Making sure that a decision was meant, and taking it back."""

import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from seeklib.base.phrases import counted
from seeklib.corpus.posts import positions
from seeklib.ui import show
from seeklib.ui.frame import Visit
from seeklib.workspace.decisions import ASSIGNED, DISMISSED, NO, YES, Change, DecisionList, last_change

DOUBLE_CLICK_SECONDS = 0.7
_VERBS: dict[str, dict[str | None, str]] = {
    "exclusions": {YES: "excluding {}", None: "including {} again"},
    "questions": {DISMISSED: "dismissing {}", ASSIGNED: "assigning {}", None: "reopening {}"},
    "rhetorical": {
        YES: "marking {} as rhetorical",
        NO: "marking {} as a real question",
        None: "the change to {}",
    },
    "verdicts": {YES: "marking {} as a question", NO: "marking {} as no question"},
    "links": {NO: "overruling the link of {}"},
    "advocates": {YES: "labelling {} as an advocate", NO: "labelling {} as no advocate", None: "the change to {}"},
    "audit": {YES: "the check of {}", NO: "overturning the label of {}"},
}


def deliberately(item: str, decide: Callable[..., object]) -> Callable[..., None]:
    """A callback that ignores the second half of a double click, which lands on whatever took the place of `item`."""

    def callback(*arguments: Any) -> None:
        last_item, last_time = st.session_state.get("last decision", (item, 0.0))
        if last_item != item and time.monotonic() - last_time < DOUBLE_CLICK_SECONDS:
            st.toast("That second click came before the next one could be read, so it was not counted.")
            return
        decide(*arguments)
        st.session_state["last decision"] = item, time.monotonic()

    return callback


def correct(visit: Visit, corrections: DecisionList, item: str, value: str) -> None:
    """Store a verdict or an overruled link. `visit.current` has it at once, and no model is refitted for it."""
    visit.decisions.hold(visit.uncorrected)
    corrections.set(item, value)


def corrections(visit: Visit, row: int) -> None:
    """Buttons for any one post: whether it is a question, and whether its inferred link holds."""
    post = visit.current.posts.iloc[row]
    decisions = visit.decisions
    label, verdict = (
        ("The marked post is no question", NO) if post.is_question else ("The marked post is a question", YES)
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(label, on_click=correct, args=(visit, decisions.verdicts, post.post_id, verdict), type="tertiary")
        if post.reply_inferred:
            overrule = visit, decisions.links, post.post_id, NO
            st.button("Its inferred link is wrong", on_click=correct, args=overrule, type="tertiary")
        if last_change(decisions.verdicts, decisions.links):
            undo_button(visit, decisions.verdicts, decisions.links)
    refit_offer(visit)


def refit_offer(visit: Visit) -> None:
    """Says so while the models lag behind the corrections."""
    decisions = visit.decisions
    if decisions.learnt(visit.uncorrected) != decisions.corrections():
        with st.container(horizontal=True, vertical_alignment="center"):
            show.aside("Your latest corrections count in the Inbox. Other pages take them on with the next export.")
            st.button("Apply them everywhere now", help="The models are fitted again.", on_click=decisions.release)


def undo_button(visit: Visit, *lists: DecisionList) -> None:
    """Takes back the newest change to any of `lists`, and says which."""
    change = last_change(*lists)
    if change is None or visit.is_preview:
        st.button("Undo", f"undo {lists[0].name}", disabled=True, type="tertiary", icon=":material/undo:")
        return
    what = show.plain(_described(visit, change))

    def undo() -> None:
        if change.rows["list"].isin([visit.decisions.verdicts.name, visit.decisions.links.name]).any():
            visit.decisions.hold(visit.uncorrected)
        change.undo()
        st.toast(f"Undid {what}.")

    st.button(
        f"Undo {what}", f"undo {lists[0].name} {change.number}", on_click=undo, type="tertiary", icon=":material/undo:"
    )


def _described(visit: Visit, change: Change) -> str:
    first = change.rows.iloc[0]
    rows = change.rows[change.rows["list"] == first["list"]]
    about_people = "advocates" in first["list"] or first["list"] == "exclusions"
    kind = first["list"].replace(":", " ").split()[0]
    value = first.value if isinstance(first.value, str) else None
    if kind == "questions" and value and value.startswith(ASSIGNED):
        value = ASSIGNED
    if len(rows) > 1:
        subject = counted(len(rows), "account" if about_people else "question")
        return _VERBS[kind][value].format(subject) if kind == "questions" else f"the labels of {subject}"
    if about_people:
        return _VERBS[kind][value].format(visit.display.names(rows["item"])[0])
    (row,) = positions(rows["item"], visit.corpus.posts.post_id)
    subject = f"“{visit.display.quote(visit.corpus.posts.text.array[row], 40)}”" if row >= 0 else "a question"
    return _VERBS[kind][value].format(subject)
