"""A post in the inbox, with what can be done about it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from seeklib.community import threads
from seeklib.community.inbox import Plan
from seeklib.community.similar import SimilarQuestions
from seeklib.ui import links, show
from seeklib.ui.actions import correct, deliberately
from seeklib.ui.frame import Visit
from seeklib.ui.navigation import go_to, kept
from seeklib.ui.pickers import person_box, typed_from
from seeklib.views import assignments, inbox
from seeklib.workspace.decisions import NO, YES

PAGE_SIZE = 8
_JOINED_SHOWN = 4
_WHY_SET_ASIDE = {
    "follow-up": "inferred to be part of an earlier question's thread",
    "introduction": "an introduction that asks nothing",
}


def page_of(rows: pd.Index | np.ndarray, name: str) -> Iterator[int]:
    """The rows of the chosen page. What is drawn for them stands above the page buttons."""
    body = st.container()
    pages = -(-len(rows) // PAGE_SIZE)
    page = st.pagination(pages, key=f"page of {name}") if pages > 1 else 1
    with body:
        yield from map(int, rows[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])


@contextmanager
def _card(visit: Visit, row: int, *facts: str) -> Iterator[str]:
    """Gives the post's id."""
    with st.container(border=True, gap="xsmall"):
        st.html(inbox.heading(visit.display, partial(links.href, visit), row, list(facts)))
        yield visit.corpus.posts.post_id.iloc[row]


def _button(label: str, item: str, decide: Callable[..., object], *arguments: object, **style: Any) -> None:
    key = " ".join([label, item, *(argument for argument in arguments if isinstance(argument, str))])
    st.button(show.plain(label), key, on_click=deliberately(item, decide), args=arguments, **style)


def _verdict(visit: Visit, label: str, item: str, value: str, **style: Any) -> None:
    _button(label, item, correct, visit, visit.decisions.verdicts, item, value, **style)


def _joined_posts(visit: Visit, question: int) -> None:
    joined = threads.joined_posts(visit.current, question)
    ids = visit.corpus.posts.post_id
    for row, link in joined.head(_JOINED_SHOWN).items():
        post, action = st.columns([5, 1], vertical_alignment="center")
        post.html(inbox.joined_post(visit.display, partial(links.href, visit), row, question))
        overrule = visit, visit.decisions.links, ids.iloc[link], NO
        with action:
            _button("Not a reply to this", f"{ids.iloc[row]} under {question}", correct, *overrule, type="tertiary")
    if len(joined) > _JOINED_SHOWN:
        st.markdown(links.markdown(visit, f"{len(joined) - _JOINED_SHOWN} more", links.these(visit, [question])))


def _answered_before(visit: Visit, similar: SimilarQuestions, row: int) -> None:
    def written() -> str:
        earlier = similar.with_answers(*similar.close_to(visit.history.question(row), 2))
        return inbox.answered_before(visit.display, partial(links.href, visit), earlier) if len(earlier) else ""

    if markup := visit.corpus.cached(_answered_before, (similar, row, visit.display, *kept().items()), written):
        st.html(markup)


def waiting(visit: Visit, plan: Plan, similar: SimilarQuestions, row: int) -> None:
    """An open question."""
    question = plan.questions.loc[row]
    with _card(visit, row, *inbox.waited(visit.display, question)) as item:
        if visit.uncorrected.posts.reply_inferred.any():
            _joined_posts(visit, row)
        _answered_before(visit, similar, row)
        if pd.notna(question.assigned_to):
            _assigned(visit, plan, row, question.assigned_to)
            return
        _suggestions(visit, plan, row)
        with st.container(horizontal=True, vertical_alignment="center"):
            _anyone(visit, item)
            if st.button("Look closer", key=f"route {item}", type="tertiary", icon=":material/alt_route:"):
                visit.memory.update(typed_from(visit.history, row))
                go_to("Route a question")
            _verdict(visit, "Not a question", item, NO, type="tertiary", icon=":material/block:")
            rhetorical = visit.decisions.rhetorical.set
            _button("Rhetorical", item, rhetorical, item, YES, type="tertiary", icon=":material/format_quote:")
            _button("Dismiss", item, visit.decisions.dismiss, item, type="tertiary", icon=":material/close:")


def _suggestions(visit: Visit, plan: Plan, row: int) -> None:
    item = plan.questions.question_id[row]
    people = plan.chosen.person[plan.chosen.row == row].to_numpy()
    if not len(people):
        is_capped = (plan.uncapped.row == row).any()
        show.aside("All likely responders have reached the cap." if is_capped else "Nobody is suggested.")
        return
    for column, person, reasons in zip(st.columns(3), people, plan.reasons(row, people), strict=False):
        person_id = visit.history.people.ids[person]
        with column.container(gap="xxsmall", height="stretch", vertical_alignment="distribute"):
            st.html(inbox.reasons(visit.display, partial(links.href, visit), person_id, reasons))
            _button(f"Assign to {visit.display.of([person])[0]}", item, visit.decisions.assign, {item: person_id})


def _anyone(visit: Visit, item: str) -> None:
    chooser = st.popover(
        "Someone else", type="tertiary", icon=":material/person_add:", key=f"who {item}", on_change="rerun"
    )
    if chooser.open:
        with chooser:
            person = person_box(visit, "Person", f"assignee of {item}", placeholder="Choose or type a name", width=300)
            if person in visit.excluded:
                show.aside("You have excluded this person from the suggestions.")
            _button("Assign", item, visit.decisions.assign, {item: person}, disabled=not person, type="primary")


def _assigned(visit: Visit, plan: Plan, row: int, person_id: str) -> None:
    item = plan.questions.question_id[row]
    name = visit.display.names([person_id])[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":green[:material/check:] Assigned to {links.markdown(visit, name, person_id)}", width="content")
        _button("Unassign", item, visit.decisions.questions.set, item, None, type="tertiary")
        _button("Dismiss", item, visit.decisions.dismiss, item, type="tertiary")
    person = visit.history.people.numbers(pd.Series([person_id]))
    reasons = plan.reasons(row, person)[0] if person[0] >= 0 else []
    with st.expander("A message to copy and send"):
        st.code(assignments.message(visit.display, row, person_id, reasons), language=None, wrap_lines=True)


def probably_answered(visit: Visit, row: int) -> None:
    """A question that only inferred links close."""
    with _card(visit, row):
        _joined_posts(visit, row)


def set_aside(visit: Visit, row: int, state: str) -> None:
    """An open question that is dismissed, rhetorical, an introduction or a follow-up."""
    with _card(visit, row, _WHY_SET_ASIDE.get(state, state)) as item, st.container(horizontal=True):
        if state == "dismissed":
            _button("Put it back", item, visit.decisions.questions.set, item, None)
        elif state == "introduction":
            _verdict(visit, "This is a question", item, YES)
        elif state == "follow-up":
            _button("It is a question of its own", item, correct, visit, visit.decisions.links, item, NO)
        else:
            _button("It is a real question", item, visit.decisions.rhetorical.set, item, NO)
            if st.button("See why", key=f"why {item}", type="tertiary", icon=":material/format_quote:"):
                visit.memory["question"] = item
                go_to("Rhetorical")


def not_question(visit: Visit, row: int, why: str) -> None:
    """A post that is not taken for a question."""
    with _card(visit, row, why) as item:
        _verdict(visit, "This is a question", item, YES)
