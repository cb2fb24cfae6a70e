"""The controls and the tabs of the Inbox."""

import json

import numpy as np
import pandas as pd
import streamlit as st

from seeklib.base.phrases import counted, listed
from seeklib.community import assignments
from seeklib.community.inbox import Plan, question_states
from seeklib.history.chat import is_chat
from seeklib.numerics.arrays import DAY, Array
from seeklib.report.subjects.answering import Triage
from seeklib.text.tags import split_tags
from seeklib.ui import cards, links, show
from seeklib.ui.frame import Visit
from seeklib.ui.pickers import person_box, remembered, stored
from seeklib.views import assignments as views
from seeklib.workspace.decisions import INFER_REPLIES, YES

_NONE = "There are none in this period."


def in_period(visit: Visit, rows: Array, days: int, backlog: bool) -> Array:
    """Those of `rows` from the last `days`, or with `backlog` from before; the newest first."""
    history = visit.history
    return rows[(history.times[rows] < history.now - days * DAY) == backlog][::-1]


def filters(visit: Visit, *lists: Array) -> dict[str, str]:
    """Draws one filter for all these lists of rows, and gives it as settings of a `Triage`."""

    def picked(label: str, values: pd.Series) -> list[str]:
        name = f"inbox {label}"
        options = dict.fromkeys([*values.value_counts().index, *visit.memory.get(name, [])])
        titles = show.distinct({value: visit.display.words(value) for value in options})
        choice = remembered(visit, name, [])
        return st.multiselect(label, list(titles), format_func=titles.__getitem__, placeholder="All", **choice)

    posts = visit.corpus.posts[["channel", "tags"]].take(np.concatenate(lists))
    chosen = {"channels": picked("Channels", posts.channel), "tags": picked("Tags", split_tags(posts.tags))}
    return {name: json.dumps(values) for name, values in chosen.items() if values}


def replies_switch(visit: Visit) -> None:
    """Only for a chat."""
    if not visit.corpus.derived(is_chat):
        return
    is_on = visit.decisions.setting(INFER_REPLIES, True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Infer replies", help="For every page and command.", **stored(visit, INFER_REPLIES, is_on))
        if is_on:
            show.aside(
                "Answers and waits here include replies outside threads. Those are inferred, and some are wrong."
            )
        else:
            show.aside("A question that was answered outside its thread looks open.")


def exclusions(visit: Visit, outcomes: pd.DataFrame) -> None:
    store = visit.decisions.exclusions
    person = person_box(
        visit, "Never suggest (staff, those who left or opted out)", "to exclude", placeholder="Choose or type a name"
    )
    held = ((outcomes.outcome == assignments.WAITING) & (outcomes.person_id == person)).sum()
    if held and person not in visit.excluded:
        st.warning(f"This person holds {counted(held, 'open assignment')}, which excluding them does not withdraw.")
    st.button("Exclude", disabled=not person, on_click=store.set, args=(person, YES))
    for excluded, name in zip(visit.excluded, visit.display.names(visit.excluded), strict=True):
        label = show.plain(f"Include {name} again")
        st.button(label, f"include {excluded}", on_click=store.set, args=(excluded, None), type="tertiary")


def stranded(visit: Visit, outcomes: pd.DataFrame) -> None:
    """Warns of open assignments to people who are excluded."""
    held = outcomes[(outcomes.outcome == assignments.WAITING) & outcomes.person_id.isin(visit.excluded)]
    if held.empty:
        return
    names = [links.markdown(visit, visit.display.names([person])[0], person) for person in held.person_id.unique()]
    count = links.markdown(visit, counted(len(held), "open assignment"), links.these(visit, held.index))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(f"Excluded, but still holding {count}: {listed(names)}.", icon=":material/person_off:")
        withdrawn = [(item, None, "") for item in held.question_id]
        st.button("Unassign these", on_click=visit.decisions.questions.record, args=(withdrawn,))


def unanswered(visit: Visit, days: int, backlog: bool) -> int:
    """How many questions of the period are open, whether or not they are set aside."""
    states = visit.current.derived(question_states)
    return len(in_period(visit, states.index[states == "open"].to_numpy(), days, backlog))


def waiting(visit: Visit, plan: Plan) -> None:
    if plan.questions.empty:
        show.aside(_NONE)
        return
    firsts = plan.chosen.drop_duplicates("row")
    people = visit.history.people.ids.array[firsts.person]
    every = dict(zip(plan.questions.question_id[firsts.row], people, strict=True))
    display = visit.display
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Assign each to its first suggestion"
        st.button(label, on_click=visit.decisions.assign, args=(every,), disabled=not every, type="primary")
        show.downloads(lambda: views.download(plan, display), "assignments", prominent=True)
    if "worth" in plan.questions:
        show.aside("Newer questions come first, and those whose asker is still around or that others voted up.")
    else:
        show.aside("The most overdue come first, measured against how long a first reply typically takes.")
    similar = visit.similar()
    for row in cards.page_of(plan.questions.index, "waiting"):
        cards.waiting(visit, plan, similar, row)


def probably_answered(visit: Visit, rows: Array) -> None:
    why = "Nobody answered these in a thread, but a later message seems to reply. A question in return counts too."
    show.aside(why if len(rows) else _NONE)
    for row in cards.page_of(rows, "probably answered"):
        cards.probably_answered(visit, row)


def set_aside(visit: Visit, questions: pd.DataFrame) -> None:
    why = "Each says why it is not under Waiting. Your verdict overrules the model's."
    show.aside(why if len(questions) else _NONE)
    for row in cards.page_of(questions.index, "set aside"):
        cards.set_aside(visit, row, questions.state[row])


def not_questions(visit: Visit, rows: Array) -> None:
    """Those that a verdict has turned come first, so that no question leaves the inbox unseen."""
    show.aside(
        f"{counted(len(rows), 'unanswered post')} of this period, not taken for a question. "
        "Your verdict decides, also for posts with much the same words."
    )
    was_question = visit.uncorrected.posts.is_question.to_numpy()
    verdicts = visit.decisions.verdicts.values()
    for row in cards.page_of(rows[np.argsort(~was_question[rows], kind="stable")], "not questions"):
        why = "worded like one that you marked as no question" if was_question[row] else ""
        is_judged = visit.corpus.posts.post_id.iloc[row] in verdicts
        cards.not_question(visit, row, "you marked it as no question" if is_judged else why)


def assigned(visit: Visit, outcomes: pd.DataFrame) -> None:
    triage = Triage(visit, visit.display, {})
    links.pinned(visit, triage, "outcomes")
    if len(outcomes):
        links.pinned(visit, triage, "effect")
