"""The evidence behind a suggested person or a claim."""

import numpy as np
import streamlit as st

from seeklib.history.history import Question
from seeklib.report.subjects.classified import Rhetoric
from seeklib.routing.reasons import Evidence
from seeklib.routing.router import Router
from seeklib.ui import links, navigation, reader, show
from seeklib.ui.frame import Visit

POSTS_SHOWN = 5


def open_clicked(visit: Visit, chart: str) -> bool:
    """Whether the click picked a person. One on a post, which a list of its row stands for, opens its thread."""
    clicked = show.clicked(chart)
    if isinstance(clicked, int) and clicked >= 0:
        visit.memory["person"] = visit.history.people.ids[clicked]
        return True
    if isinstance(clicked, list):
        navigation.open_next(links.href(visit, links.these(visit, clicked)))
    return False


def responder_posts(visit: Visit, router: Router, question: Question, person: int) -> None:
    """All the posts behind any one of the person's reasons, or else their latest."""
    (reasons,) = router.reasons(Evidence(visit.history, question, router.ranker.until), np.array([person]))
    posts = {visit.display.sentence(reason.sentence): reason.posts for reason in reasons if len(reason.posts)}
    posts["Latest posts"] = visit.history.posted.before(person, question.at)[::-1]
    if not len(posts["Latest posts"]):
        show.aside("This person had not posted yet.")
        return
    chosen = st.pills(
        "Reason",
        list(posts),
        default=next(iter(posts)),
        format_func=show.plain,
        required=True,
        label_visibility="collapsed",
    )
    reader.posts(visit, posts[chosen], size=POSTS_SHOWN)


def motives(visit: Visit) -> None:
    subject = Rhetoric(visit, visit.display, {})
    subject.view("context")  # without enough labels, the reason is then given once
    links.pinned_side_by_side(visit, subject, "context", "sentiment")
