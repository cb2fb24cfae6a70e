"""Pages that answer before their slow work is done: on the latest posts, or with a stand-in for the model."""

import threading
import time

import pandas as pd
import pytest

from seeklib import Corpus
from seeklib.analysis import Analysis
from seeklib.community.inbox import recent_days
from seeklib.community.matching import WordIndex
from seeklib.routing.blend.network import ListNetwork
from seeklib.routing.router import Router
from seeklib.ui import jobs, opening, preparing
from seeklib.workspace import additions, communities, database, preview
from tests.pages import opened, press, said, widget


def stored(*corpora):
    community = communities.create("forum")
    for corpus in corpora:
        additions.add_posts(community, corpus)
    return community


def days(first, last, text, undated=0):
    numbers = [*range(first, last + 1), *[None] * undated]
    posts = {
        "post_id": [str(number or f"undated {place}") for place, number in enumerate(numbers)],
        "author_id": [f"author {number}" for number in numbers],
        "created_at": [number and f"2024-01-{number:02}" for number in numbers],
        "text": text,
    }
    people = pd.DataFrame({"person_id": posts["author_id"], "name": "Ann"})
    return Corpus(pd.DataFrame(posts), people)


def test_a_preview_has_the_latest_posts_whichever_export_and_row_group_they_are_in(monkeypatch):
    monkeypatch.setattr("seeklib.corpus._ROW_GROUP", 2)
    synthetic = days(5, 20, "first", undated=3)
    synthetic.synthetic = True
    community = stored(synthetic, days(1, 4, "old"), days(17, 17, "edited"))
    (additions.of(community.id)[1].folder / "posts.parquet").write_text("too old to be read")
    part = preview.latest(community, 5)
    assert list(part.posts.post_id) == ["17", "18", "19", "20"]  # one of the five is another's later version
    assert list(part.posts.text) == ["edited", "first", "first", "first"]
    assert list(part.people.person_id) == list(part.posts.author_id) and part.synthetic


@pytest.fixture
def large(forum, monkeypatch):
    """A community that counts as large, and the event that lets the whole of it be read."""
    monkeypatch.setattr(opening, "LARGE", 100)
    monkeypatch.setattr(opening, "PREVIEWED", 100)
    return stored(forum), held(monkeypatch, additions, "reopen")


def held(monkeypatch, owner, name):
    go = threading.Event()
    work = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments, **options: go.wait(60) and work(*arguments, **options))
    return go


def rerun_until_gone(app, words):
    for _ in range(300):
        if words not in said(app.run()):
            return said(app)
        time.sleep(0.1)
    raise AssertionError(words)


def test_a_page_says_that_it_shows_a_preview_stores_nothing_and_turns_to_the_whole(large, forum):
    community, go = large
    app = opened("Posts", community)
    assert f"Preview: the latest 100 of {len(forum.posts):,} posts" in said(app)
    assert "100 posts by" in said(app)
    assert "not stored" in press(app, "Pin").toast[0].value
    assert not database.query("SELECT * FROM decisions")
    go.set()
    assert f"{len(forum.posts):,} posts by" in rerun_until_gone(app, "Preview")
    press(app, "Pin")
    assert database.query("SELECT * FROM decisions")


def test_a_link_to_an_old_post_waits_for_the_whole(large, forum):
    community, go = large
    go.set()
    app = opened("Posts", community, address={"ids": forum.posts.post_id.iloc[0]})
    assert "Preview" not in said(app) and forum.posts.text.iloc[0] in said(app)


@pytest.mark.parametrize("switch", [{"pseudonyms": True}, {"address": {"pseudonyms": "true"}}])
def test_there_is_no_preview_under_pseudonyms(large, switch):
    """It knows only the latest authors, and would leave everyone else's name in the posts."""
    community, go = large
    go.set()
    assert "Preview" not in said(opened("Posts", community, **switch))


def test_a_campaign_s_number_in_the_preview_is_not_looked_up_in_the_whole(large):
    community, go = large
    app = opened("Posts", community, address={"campaign": "2", "query": "oven"}, **{"in preview": True})
    assert "Preview" in said(app) and "campaign" in app.query_params
    go.set()
    rerun_until_gone(app, "Preview")
    assert "campaign" not in app.query_params and "query" in app.query_params


def test_work_on_deleted_posts_stores_nothing(large, monkeypatch):
    monkeypatch.setattr("seeklib.workspace.words.POSTS_WORTH_STORING", 100)
    community, go = large
    go.set()
    whole = opening.Opened(community)
    whole.whole()
    additions.delete_posts(community)
    assert preparing.advance(whole, "Posts", patience=60) is None
    assert not list(database.folder().glob("cache/*/*"))


def test_the_inbox_forgets_the_period_that_suited_the_preview(large, forum):
    community, go = large
    app = opened("Inbox", community)
    assert "Preview" in said(app) and widget(app.number_input, "Recent").value == 14
    go.set()
    rerun_until_gone(app, "Preview")
    assert widget(app.number_input, "Recent").value == recent_days(Analysis(forum).history) > 14


def test_route_ranks_with_the_fixed_mix_until_the_model_is_learnt(forum, monkeypatch):
    monkeypatch.setattr(preparing, "WITH_STAND_INS", ("Route a question",))
    go = held(monkeypatch, Router, "fit")
    app = opened("Route a question", stored(forum))
    assert "still being learnt" in said(app) and "Whom to ask, and why" in said(app)
    go.set()
    assert "Whom to ask, and why" in rerun_until_gone(app, "still being learnt")


def test_every_step_of_preparing_runs(forum):
    """The background hides their errors. The two slowest only call what their own tests cover."""
    analysis = Analysis(forum)
    for step in dict.fromkeys(step for steps in preparing.NEEDS.values() for step in steps):
        if step.__name__ not in ("_evaluation", "_report"):
            step(analysis, lambda done, doing: None)
    assert analysis.corpus.has_cached(WordIndex, ())


def test_cancelling_leaves_the_work_to_another_visitor_who_waits_for_it():
    go = threading.Event()
    job = jobs.start("shared", lambda progress: go.wait(60))
    job.watch("ann")
    job.watch("bob")
    job.give_up("ann")
    assert not job.cancelled
    job.give_up("bob")
    go.set()
    assert job.cancelled


def test_foci_says_that_the_fixed_mix_ranks_its_contacts(forum, monkeypatch):
    monkeypatch.setattr(preparing, "WITH_STAND_INS", ("Foci",))
    go = held(monkeypatch, ListNetwork, "fit")
    app = opened("Foci", stored(forum))
    go.set()
    assert "still being learnt" in said(app)
