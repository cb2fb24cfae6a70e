"""The evidence behind a suggested person, an account's score or a claim."""

import numpy as np
import pandas as pd
import streamlit as st

from seeklib.corpus import Corpus
from seeklib.evaluation.postulates import motivations
from seeklib.history.history import Question
from seeklib.numerics.arrays import Array
from seeklib.rhetoric.detector import RhetoricDetector
from seeklib.routing.reasons import Evidence
from seeklib.routing.router import Router
from seeklib.ui import links, navigation, pickers, reader, show
from seeklib.ui.frame import Visit
from seeklib.views import rhetoric

POSTS_SHOWN = 5


def open_clicked(visit: Visit, chart: str) -> None:
    """A click on a person picks them. One on a post, which a list of its row stands for, opens its thread."""
    clicked = show.clicked(chart)
    if isinstance(clicked, int) and clicked >= 0:
        visit.memory["person"] = visit.history.people.ids[clicked]
    elif isinstance(clicked, list):
        navigation.open_next(links.href(visit, links.these(visit, clicked)))


def responder_posts(visit: Visit, router: Router, question: Question, person: int) -> None:
    """All the posts behind any one of the person's reasons, or else their latest."""
    (reasons,) = router.reasons(Evidence(visit.history, question, router.ranker.until), np.array([person]))
    posts = {visit.display.sentence(reason.sentence): reason.posts for reason in reasons if len(reason.posts)}
    posts["Latest posts"] = visit.history.posted.before(person, question.at)[::-1]
    if not len(posts["Latest posts"]):
        show.aside("This person had not posted yet.")
        return
    chosen = st.segmented_control(
        "Reason",
        list(posts),
        default=next(iter(posts)),
        format_func=show.plain,
        required=True,
        label_visibility="collapsed",
    )
    reader.posts(visit, posts[chosen], size=POSTS_SHOWN)


def posts_of_one(visit: Visit, router: Router, question: Question, people: Array) -> None:
    """`responder_posts` for the one of `people` that the visitor picks."""
    if len(people):
        responder_posts(visit, router, question, pickers.one_person(visit, "The posts behind", people))


def _motivations(corpus: Corpus, detector: RhetoricDetector, hashtags: tuple[str, ...]) -> pd.DataFrame:
    return motivations(corpus, detector.labels, hashtags)


def motives(visit: Visit) -> None:
    pairs = visit.computed(_motivations, visit.corpus, visit.detector(), visit.hashtags)
    show.side_by_side(
        context=rhetoric.motive(pairs, "shared_topics"), sentiment=rhetoric.motive(pairs, "sentiment_shift")
    )
