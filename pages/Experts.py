from typing import cast

import streamlit as st

from seeklib.base.errors import SeeklibError
from seeklib.routing.experts.model import Experts
from seeklib.ui import pickers, show
from seeklib.ui.frame import frame
from seeklib.views.experts import Expertise
from seeklib.views.overview import NO_ANSWERS

with frame(
    "Experts", "Who answers well on each topic, which newcomers look promising, and where experts are lacking."
) as visit:
    if visit.history.answers.empty:
        raise SeeklibError(NO_ANSWERS)
    with st.expander("Settings: moving one refits the model"):
        left, right = st.columns(2, gap="large")
        with left:
            k = pickers.weight_slider(visit, "Number of topics (K)", "experts", "k", 10, (3, 5, 10, 15, 20, 30, 40, 50))
        with right:
            steps = (0, 0.01, 0.1, 1, 10, 100, 1000)
            pull = pickers.weight_slider(
                visit, "Pull of people with the same topics (λ\\_W)", "experts", "lambda_w", 1.0, steps
            )
    ranker, people = cast(Experts, visit.router("experts", k=int(k), lambda_w=pull).ranker), visit.display
    expertise = visit.computed(Expertise, ranker, people)
    excluded = visit.excluded_people
    show.notes(ranker.notes)

    by_topic, lacking, tail = show.tabs("Experts by topic", "Where experts are lacking", "The long tail")
    if by_topic.open:
        with by_topic:
            titles = {
                topic: f"{expertise.names[topic]} ({expertise.sizes[topic]:,} questions)" for topic in expertise.topics
            }
            topic = st.selectbox(
                "Topic",
                expertise.topics,
                format_func=show.distinct(titles).__getitem__,
                width=520,
            )
            show.side_by_side(
                experts=expertise.on_topic(topic, excluded), newcomers=expertise.newcomers(topic, excluded)
            )
            shown = list(dict.fromkeys([*expertise.leaders(topic, excluded), *expertise.promising(topic, excluded)]))
            if shown:
                person = pickers.one_person(visit, "The posts of", shown)
                show.table(
                    people.posts(expertise.posts_of(person, topic)[:6], 300),
                    "posts",
                    "Their best answers on this topic, or else their latest posts.",
                )
    if lacking.open:
        with lacking:
            show.view(expertise.shortage, "shortage")
            show.view(expertise.directory(excluded), "topics")
    if tail.open:
        with tail:
            show.side_by_side(tail=expertise.long_tail, quality=expertise.tail_quality)
            show.aside("Orange marks those with five answers or fewer, whom a model knows least about.")
