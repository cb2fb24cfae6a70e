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
from seeklib.ui import pickers, show
from seeklib.ui.frame import Visit
from seeklib.views import rhetoric
from seeklib.views.account import Profile

POSTS_SHOWN = 6


def responder_posts(visit: Visit, router: Router, question: Question, person: int) -> None:
    """Their answers to similar questions first, then the posts behind their other reasons, or else their latest."""
    history, evidence = visit.history, Evidence(visit.history, question, router.ranker.until)
    similar = history.answers.post.to_numpy()[evidence.similar_answers(person)]
    others = [reason.posts[:2] for reason in router.reasons(evidence, np.array([person]))[0]]
    latest = history.posted.before(person, question.at, POSTS_SHOWN)[::-1]
    rows = list(dict.fromkeys(np.concatenate([similar[:4], *others, latest]).tolist()))[:POSTS_SHOWN]
    if rows:
        show.table(
            visit.display.posts(np.array(rows), 300),
            "posts",
            "Answers to similar questions come first." if len(similar) else "",
        )
    else:
        show.aside("This person had not posted yet.")


def posts_of_one(visit: Visit, router: Router, question: Question, people: Array) -> None:
    """`responder_posts` for the one of `people` that the visitor picks."""
    if len(people):
        responder_posts(visit, router, question, pickers.one_person(visit, "The posts behind", people))


def account(profile: Profile) -> None:
    why, posts, company, echoes = show.tabs("Why this score", "Posts", "Ties and sites", "Same-minute posts")
    if why.open:
        with why:
            show.view(profile.drivers, "drivers")
            show.view(profile.strategies, "strategies")
    if posts.open:
        with posts:
            show.view(profile.timeline, "timeline")
            st.html(profile.marked_posts())
    if company.open:
        with company:
            show.view(profile.ties, "closest ties")
            show.view(profile.sites, "sites")
    if echoes.open:
        with echoes:
            show.view(profile.echoes, "same-minute posts")


def _motivations(corpus: Corpus, detector: RhetoricDetector, hashtags: tuple[str, ...]) -> pd.DataFrame:
    return motivations(corpus, detector.labels, hashtags)


def motives(visit: Visit) -> None:
    pairs = visit.computed(_motivations, visit.corpus, visit.detector(), visit.hashtags)
    show.side_by_side(
        context=rhetoric.motive(pairs, "shared_topics"), sentiment=rhetoric.motive(pairs, "sentiment_shift")
    )
