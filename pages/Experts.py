import json
from dataclasses import replace

import streamlit as st

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.report.pins import Pin
from seeklib.report.subjects.answering import Expert
from seeklib.routing.experts.model import Experts
from seeklib.ui import links, pickers, reader, renaming, show
from seeklib.ui.frame import Visit, frame
from seeklib.views.experts import Expertise
from seeklib.views.overview import why_no_answers
from seeklib.views.routing import POSTS_LINKED


def settings(visit: Visit) -> dict[str, str]:
    with st.expander("Topics, and the paper's own scores (GRLM)"):
        own = st.toggle("Rank by GRLM's own scores", **pickers.remembered(visit, "own scores", False))
        left, right = st.columns(2, gap="large")
        with left:
            k = pickers.weight_slider(visit, "Number of topics (K)", "experts", "k", 10, (3, 5, 10, 15, 20, 30, 40, 50))
        with right:
            label = "Pull of people with the same topics (λ\\_W)"
            steps = (0, 0.01, 0.1, 1, 10, 100, 1000)
            pull = pickers.weight_slider(visit, label, "experts", "lambda_w", Experts.lambda_w, steps)
        show.aside("Moving a slider finds the topics anew.")
    return {"weights": json.dumps({"k": int(k), "lambda_w": pull}), "own scores": "yes" if own else ""}


def choice(visit: Visit, expertise: Expertise) -> int | str:
    """The words typed or, with none, the topic picked."""
    left, right = st.columns(2, gap="large")
    box = pickers.remembered_words(visit, "subject")
    typed = left.text_input("Any subject", placeholder="Type a few words and press Enter", **box).strip()
    titles = {one: f"{expertise.names[one]} ({counted(expertise.sizes[one], 'question')})" for one in expertise.topics}
    topic = right.selectbox(
        "Or a topic",
        format_func=show.distinct(titles).__getitem__,
        disabled=bool(typed),
        **pickers.remembered_among(visit, "topic", expertise.topics),
    )
    return typed or topic


def about_topic(visit: Visit, expertise: Expertise, topic: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if (typical := expertise.ranker.named_topics.row[topic]) >= 0:
            quoted = visit.display.quote(visit.history.posts.text.array[typical], 100)
            link = links.markdown(visit, quoted, links.these(visit, [typical]))
            st.markdown(f"A typical question: {link}", width="stretch")
        if not visit.display.hidden:
            with st.popover("Rename", icon=":material/edit:", type="tertiary"):
                renaming.box(visit, "topic", expertise.marks[topic], expertise.names[topic])


def by_subject(visit: Visit, expert: Expert) -> None:
    expertise = expert.expertise
    chosen = choice(visit, expertise)
    subject, title = expertise.subject(chosen)
    if not len(subject.questions):
        show.notes([f"No question is about “{title}”. Try fewer or other words, or pick a topic."])
        return
    if isinstance(chosen, int):
        about_topic(visit, expertise, chosen)
    about = {"words": chosen} if isinstance(chosen, str) else {"topic": json.dumps(expertise.marks[chosen])}
    expert = replace(expert, settings={**expert.settings, **about})
    people = []
    for column, name in zip(st.columns(2, gap="large"), ("experts", "newcomers"), strict=True):
        shown = expert.listed(name, chosen)
        people += [] if shown.table is None else list(shown.table.index)
        with column:
            links.view(visit, shown, name, Pin.of(expert, name))
    show.aside(f"A name opens the person's profile, and a count its latest {POSTS_LINKED} posts. All are below.")
    with st.expander(
        f"The {counted(len(subject.questions), 'question')} on it", expanded="questions_page" in st.query_params
    ):
        reader.posts(visit, subject.questions[::-1], "questions", size=10)
    if people:
        person = pickers.one_person(visit, "What they wrote on it, good answers first", list(dict.fromkeys(people)))
        written = expertise.finder.writings(subject).sort_values("good", ascending=False, kind="stable")
        reader.posts(visit, written.post[written.person == person].to_numpy(), size=5)


with frame(
    "Experts", "Who answers a subject well and is still around, who is new to it, and where experts are lacking."
) as visit:
    if visit.history.answers.empty:
        raise SeeklibError(why_no_answers(visit.corpus))
    expert = Expert(visit, visit.display, settings(visit))
    show.notes(expert.expertise.finder.ranker.notes)
    by_topic, lacking, tail = show.tabs("Experts by subject", "Where experts are lacking", "The long tail")
    if by_topic.open:
        with by_topic:
            by_subject(visit, expert)
    if lacking.open:
        with lacking:
            links.pinned(visit, expert, "shortage")
            links.pinned(visit, expert, "topics")
    if tail.open:
        with tail:
            links.pinned_side_by_side(visit, expert, "tail", "quality")
            show.aside("Orange marks those with five answers or fewer, whom a model knows least about.")
