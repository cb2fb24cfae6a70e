"""A question in the inbox, with what can be done about it."""

import html

import pandas as pd
import streamlit as st

from seeklib.base.phrases import day, duration
from seeklib.community.inbox import Plan
from seeklib.ui import show
from seeklib.ui.actions import deliberately
from seeklib.ui.frame import Visit
from seeklib.ui.navigation import go_to
from seeklib.ui.pickers import typed_from
from seeklib.views import link_html
from seeklib.workspace.decisions import ASSIGNED, DISMISSED, NO, YES

PAGE_SIZE = 8


def page_of(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    pages = -(-len(rows) // PAGE_SIZE)
    page = st.pagination(pages, key=f"page of {name}") if pages > 1 else 1
    return rows.iloc[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]


def _heading(visit: Visit, question: pd.Series) -> None:
    display = visit.display
    expected = f", expected about {duration(question.wait_minutes)}" if question.wait_minutes >= 0 else ""
    filed = display.words(", ".join(" ".join(question[["channel", "tags"]].dropna()).split()[:5]))
    facts = [
        display.names([question.asker_id])[0],
        day(question.asked_at),
        f"waiting {duration(question.waited_minutes)}{expected}",
        filed.strip("…"),
    ]
    link = "" if display.hidden else link_html(question.url, " · ")
    st.html(
        f'<div style="font-weight:600;overflow-wrap:anywhere">{html.escape(display.quote(question.text, 320))}</div>'
        f'<div style="font-size:.87rem;opacity:.72">{html.escape(" · ".join(filter(None, facts)))}{link}</div>'
    )


def waiting(visit: Visit, plan: Plan, row: int) -> None:
    question, display, states = plan.questions.loc[row], visit.display, visit.decisions.questions
    item = question.question_id
    with st.container(border=True, gap="xsmall"):
        _heading(visit, question)
        if pd.notna(question.assigned_to):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.badge(
                    show.plain(f"Assigned to {display.names([question.assigned_to])[0]}"),
                    icon=":material/check:",
                    color="green",
                )
                st.button(
                    "Unassign",
                    key=f"unassign {item}",
                    on_click=deliberately(item, states.set),
                    args=(item, None),
                    type="tertiary",
                )
            return
        responders = plan.responders(row)
        for column, person, name in zip(
            st.columns(3), responders.itertuples(), display.names(responders.person_id), strict=False
        ):
            with column.container(gap="xxsmall"):
                st.button(
                    show.plain(f"Assign to {name}"),
                    key=f"assign {item} {person.person_id}",
                    on_click=deliberately(item, states.set),
                    args=(item, ASSIGNED + person.person_id),
                )
                show.aside(display.sentence(person.reasons))
        if responders.empty:
            show.aside("Nobody is left to suggest. A higher cap may free someone.")
        with st.container(horizontal=True):
            if st.button("Look closer", key=f"route {item}", type="tertiary", icon=":material/alt_route:"):
                visit.memory.update(typed_from(visit.history, row))
                go_to("Route a question")
            st.button(
                "Not a real question",
                key=f"rhetorical {item}",
                on_click=deliberately(item, visit.decisions.rhetorical.set),
                args=(item, YES),
                type="tertiary",
                icon=":material/format_quote:",
            )
            st.button(
                "Dismiss",
                key=f"dismiss {item}",
                on_click=deliberately(item, states.set),
                args=(item, DISMISSED),
                type="tertiary",
                icon=":material/close:",
            )


def set_aside(visit: Visit, question: pd.Series) -> None:
    """One that was set aside as rhetorical, or dismissed."""
    item = question.question_id
    with st.container(border=True, gap="xsmall"):
        _heading(visit, question)
        with st.container(horizontal=True):
            if question.state == "dismissed":
                st.button(
                    "Put it back",
                    key=f"restore {item}",
                    on_click=deliberately(item, visit.decisions.questions.set),
                    args=(item, None),
                )
                return
            st.button(
                "It is a real question",
                key=f"real {item}",
                on_click=deliberately(item, visit.decisions.rhetorical.set),
                args=(item, NO),
            )
            if st.button("See why", key=f"why {item}", type="tertiary", icon=":material/format_quote:"):
                visit.memory["question"] = item
                go_to("Rhetorical")
