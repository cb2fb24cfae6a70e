import pandas as pd
import streamlit as st

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.community import inbox
from seeklib.text.tags import split_tags
from seeklib.ui import actions, cards, show
from seeklib.ui.frame import Visit, frame
from seeklib.ui.pickers import person_box, remembered, stored
from seeklib.views import routing
from seeklib.views.overview import NO_ANSWERS
from seeklib.workspace.decisions import ASSIGNED, YES

FORUMS = {"Stack Exchange dump", "Discourse", "Reddit"}


def filtered(visit: Visit, questions: pd.DataFrame) -> pd.DataFrame:
    def picked(label: str, values: pd.Series) -> list[str]:
        titles = show.distinct({value: visit.display.words(value) for value in values.value_counts().index})
        return st.multiselect(
            label, list(titles), format_func=titles.__getitem__, placeholder="All", key=visit.key(label)
        )

    tags = split_tags(questions.tags)
    if channels := picked("Channels", questions.channel):
        questions = questions[questions.channel.isin(channels)]
    if wanted := picked("Tags", tags):
        questions = questions[questions.index.isin(tags.index[tags.isin(wanted)])]
    return questions


def exclusions(visit: Visit) -> None:
    store = visit.decisions.exclusions
    person = person_box(
        visit, "Never suggest (staff, those who left or opted out)", "to exclude", placeholder="Choose or type a name"
    )
    st.button("Exclude", disabled=not person, on_click=store.set, args=(person, YES))
    for excluded, name in zip(visit.excluded, visit.display.names(visit.excluded), strict=True):
        st.button(
            show.plain(f"Include {name} again"),
            key=f"include {excluded}",
            on_click=store.set,
            args=(excluded, None),
            type="tertiary",
        )


with frame(
    "Inbox", "Questions that nobody else has answered, most overdue first, each with the three best people to ask."
) as visit:
    if not len(visit.history.questions):
        raise SeeklibError("No question was found in this data. The column is_question would mark them.")
    router, controls = visit.router(), st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        backlog = (
            st.segmented_control(
                "Period", ("Recent", "Older backlog"), required=True, **remembered(visit, "period", "Recent")
            )
            != "Recent"
        )
        days = st.number_input(
            "Recent: last days", 1, 100_000, width=140, **remembered(visit, "days", inbox.recent_days(visit.history))
        )
        cap = st.number_input(
            "Cap for each person",
            0,
            1_000,
            width=150,
            help="The most questions that one person is suggested for. 0 means no cap.",
            **stored(visit, "cap", visit.cap),
        )
    questions = visit.open_questions(router, days, backlog)
    with controls:
        with st.popover("Filter", icon=":material/filter_list:"):
            questions = filtered(visit, questions)
        with st.popover(f"Excluded people ({len(visit.excluded)})", icon=":material/person_off:", key="exclusions"):
            exclusions(visit)
    plan = visit.plan(router, questions, cap)
    set_aside, unassigned = questions[questions.state != "waiting"], plan.questions.assigned_to.isna().sum()
    period = (
        f"from before the last {counted(days, 'day')}"
        if backlog
        else f"from the last {counted(days, 'day')} of the data"
    )
    finding = f"{counted(len(plan.questions), 'open question')} {period}: {unassigned:,} unassigned."
    if len(set_aside):
        finding += f" {len(set_aside):,} more {'is' if len(set_aside) == 1 else 'are'} set aside."
    show.finding(finding)
    if not FORUMS.intersection(visit.corpus.formats):
        show.aside("In a chat, an answer given outside the question's thread is not seen, so it still looks open.")
    show.notes(
        [
            *(router.ranker.notes if len(visit.history.answers) else [NO_ANSWERS, "So every question looks open."]),
            *inbox.notes(questions),
        ]
    )

    actions.undo_button(visit, visit.decisions.questions, visit.decisions.exclusions, visit.decisions.rhetorical)
    listed, aside, load = show.tabs("Waiting", "Set aside", "Who gets how many")
    if listed.open and len(plan.questions):
        with listed:
            firsts = plan.chosen.drop_duplicates("row")
            people = visit.history.people.ids.array[firsts.person]
            every = [
                (item, ASSIGNED + person, "")
                for item, person in zip(plan.questions.question_id[firsts.row], people, strict=True)
            ]
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(
                    "Assign each to its first suggestion",
                    on_click=visit.decisions.questions.record,
                    args=(every,),
                    disabled=not every,
                    type="primary",
                )
                display = visit.display
                show.downloads(lambda: routing.assignments(plan, display), "assignments", prominent=True)
            body = st.container()
            for row in cards.page_of(plan.questions, "waiting").index:
                with body:
                    cards.waiting(visit, plan, row)
    if aside.open:
        with aside:
            show.aside("Only confident cases are set aside as rhetorical, and your verdict overrules the model's.")
            for _, question in cards.page_of(set_aside, "set aside").iterrows():
                cards.set_aside(visit, question)
    if load.open:
        with load:
            show.view(routing.load(plan, visit.display), "load")
