import streamlit as st

from seeklib.base.phrases import counted
from seeklib.community import inbox, threads
from seeklib.report.pins import Pin
from seeklib.report.subjects.answering import Triage
from seeklib.ui import actions, links, show, similar
from seeklib.ui import inbox as parts
from seeklib.ui.frame import frame
from seeklib.ui.pickers import remembered, stored
from seeklib.views import assignments
from seeklib.views.inbox import finding
from seeklib.views.overview import NO_ANSWERS

CAP_HELP = "The most questions that one person is suggested for, their assignments included. 0 means no cap."

with frame("Inbox", "Questions that nobody else has answered, with whom to ask and what was answered before.") as visit:
    router = visit.router()
    current = visit.current
    decisions = visit.decisions
    outcomes = visit.outcomes()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        periods = ("Recent", "Older backlog")
        usual_days = inbox.recent_days(visit.history)
        has_recent = parts.unanswered(visit, usual_days, backlog=False) or len(outcomes)
        all_are_older = not has_recent and parts.unanswered(visit, usual_days, backlog=True)
        scope = ", preview" if visit.is_preview else ""  # its defaults do not suit the whole
        choice = remembered(visit, f"period{scope}", "Older backlog" if all_are_older else "Recent")
        backlog = st.segmented_control("Period", periods, required=True, **choice) != "Recent"
        choice = remembered(visit, f"days{scope}", usual_days)
        days = st.number_input("Recent: last days", 1, 100_000, width=130, **choice)
        cap = st.number_input("Cap per person", 0, 1_000, width=140, help=CAP_HELP, **stored(visit, "cap", visit.cap))
        questions = visit.open_questions(router, days, backlog, with_assigned=True)
        probable = parts.in_period(visit, current.derived(threads.probably_answered), days, backlog)
        others = parts.in_period(visit, current.derived(threads.not_questions), days, backlog)
        is_filtered = visit.memory.get("inbox Channels") or visit.memory.get("inbox Tags")
        with st.popover("Filtered" if is_filtered else "Filter", key="filter"):
            settings = parts.filters(visit, questions.index.to_numpy(), probable, others)
        with st.popover(f"Excluded ({len(visit.excluded)})", key="exclusions"):
            parts.exclusions(visit, outcomes)
        with st.popover("Matched by meaning" if visit.meaning else "Match by meaning", key="meaning"):
            similar.meaning_switch(visit)
    triage = Triage(visit, visit.display, settings | {"days": str(days), "backlog": "yes" if backlog else ""})
    questions = questions.loc[triage.passing(questions.index.to_numpy())]
    probable = triage.passing(probable)
    others = triage.passing(others)
    plan = visit.plan(router, questions, cap)
    folded = threads.folded_under(current, [*plan.questions.index, *probable])
    set_aside = questions[(questions.state != "waiting") & ~questions.index.isin(folded)]

    pin = Pin("open questions", triage.settings) if len(plan.questions) and len(visit.history.answers) else None
    show.finding(finding(plan.questions, days, backlog, len(probable), len(set_aside)), pin)
    if plan.questions.empty and not backlog and (older := parts.unanswered(visit, days, backlog=True)):
        show.text(f"Older backlog holds {counted(older, 'unanswered question')}.")
    if outcomes.has_news.any():
        show.text(assignments.news(outcomes))
    if not current.posts.is_question.any():
        show.notes(
            ["No question was found in this data. Mark some under Not questions, or add the column is_question."]
        )
    else:
        show.notes(
            [*(router.ranker.notes if len(visit.history.answers) else [NO_ANSWERS]), *inbox.notes(plan.questions)]
        )
    parts.replies_switch(visit)
    parts.stranded(visit, outcomes)
    actions.refit_offer(visit)
    lists = decisions.questions, decisions.exclusions, decisions.rhetorical, decisions.verdicts, decisions.links
    actions.undo_button(visit, *lists)

    tabs = {
        "Waiting": lambda: parts.waiting(visit, plan),
        "Probably answered": lambda: parts.probably_answered(visit, probable),
        "Set aside": lambda: parts.set_aside(visit, set_aside),
        "Not questions": lambda: parts.not_questions(visit, others),
        "Assigned": lambda: parts.assigned(visit, outcomes),
        "Who gets how many": lambda: links.pinned(visit, triage, "load"),
    }
    if not visit.uncorrected.posts.reply_inferred.any():
        del tabs["Probably answered"]
    for tab, draw in zip(show.tabs(*tabs), tabs.values(), strict=True):
        if tab.open:
            with tab:
                draw()
