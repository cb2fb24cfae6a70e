from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus, Router
from seeklib.analysis import Analysis
from seeklib.community import inbox
from seeklib.workspace import matching
from seeklib.workspace.decisions import ASSIGNED, DISMISSED, YES
from tests import planted
from tests.workspaces import decisions_on


def test_only_open_questions_are_listed_and_the_backlog_apart():
    day = 1_440
    rows = [
        ("old", "ann", 0, "Anyone?"),
        ("answered", "ann", 20 * day, "How?"),
        ("a", "bob", 20 * day + 10, "So.", "answered"),
        ("solved", "ann", 21 * day, "Why?"),
        ("s", "ann", 21 * day + 1, "Never mind, I figured it out.", "solved"),
        ("bumped", "ann", 22 * day, "Where?"),
        ("b", "ann", 22 * day + 1, "Still not solved.", "bumped"),
        ("closed", "cy", 23 * day, "What?"),
        ("new", "cy", 24 * day, "Who?"),
    ]
    router = Router().fit(Corpus(planted.posts(*rows, closed=[row[0] == "closed" for row in rows])))
    recent = inbox.open_questions(router)
    assert list(recent.question_id) == ["bumped", "new"] and recent.overdue.iloc[0] == pytest.approx(2 * day / 10)
    assert list(inbox.open_questions(router, backlog=True).question_id) == ["old"]


def test_the_capped_plan_is_the_best_possible(forum):
    router, scores = Router("random").fit(forum), np.random.default_rng(0).random((3, 5)) * [5, 4, 3, 2, 1]
    options = pd.DataFrame([(*pair, scores[pair]) for pair in np.ndindex(3, 5)], columns=["row", "person", "score"])
    plan = inbox.plan(router, pd.DataFrame({"question_id": list("abc")}), options, cap=2)
    best = max(
        sum(scores[row, list(people)].sum() for row, people in enumerate(choice))
        for choice in product(combinations(range(5), 3), repeat=3)
        if np.bincount(np.ravel(choice)).max() <= 2
    )
    assert plan.chosen.score.sum() == pytest.approx(best)
    assert plan.success(plan.chosen) < plan.success(plan.uncapped)


def test_states_and_exclusions_survive_tomorrow_s_export(forum):
    def planned(corpus):
        analysis = Analysis.as_decided(corpus, matching.decided_by(corpus))
        router = analysis.router()
        return analysis.plan(router, analysis.open_questions(router, 60), cap=1).table().set_index("question_id")

    today = Corpus(forum.posts[:-5])
    first, second, third = planned(today).index[:3]
    decisions = decisions_on(today)
    decisions.questions.record([(first, ASSIGNED + "bikes_expert", ""), (second, DISMISSED, "")])
    decisions.rhetorical.set(third, YES)
    decisions.exclusions.set("garden_expert", YES)
    tomorrow = planned(forum)
    suggested = tomorrow.filter(like="responder_").stack().dropna()
    assert tomorrow.assigned_to[first] == "bikes_expert" and not {second, third} & set(tomorrow.index)
    assert suggested.is_unique and {name for name in suggested if "expert" in name} == {"baking_expert"}


def test_every_open_question_is_listed_beyond_those_with_suggestions(forum, monkeypatch):
    monkeypatch.setattr(inbox, "MOST_SUGGESTED_FOR", 3)
    monkeypatch.setattr(inbox, "_WAITS_MODELLED", 5)
    analysis = Analysis(forum)
    router = analysis.router("content-lda")  # its scores are negative
    questions = analysis.open_questions(router, 1_000)
    table = analysis.plan(router, questions).table()
    assert len(table) == (inbox.question_states(forum) == "open").sum() > 5 and inbox.notes(questions)
    assert table.overdue.is_monotonic_decreasing and list(table.responder_3.dropna().index) == [0, 1, 2]


def test_in_a_backlog_the_best_person_goes_to_the_question_most_worth_answering(forum):
    options = pd.DataFrame({"row": [0, 0, 1, 1], "person": [0, 1, 0, 1], "score": [0.5, 0.1, 0.6, 0.1]})
    questions = pd.DataFrame({"question_id": ["a", "b"], "worth": [1, 0.1]})
    chosen = inbox.plan(Router("random").fit(forum), questions, options, cap=1).chosen
    assert dict(zip(chosen.row, chosen.person, strict=True)) == {0: 0, 1: 1}
