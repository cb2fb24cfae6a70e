"""The contract that every registered ranker keeps, and the router around them."""

from functools import cache
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus, Router, SeeklibError
from seeklib.routing import METHODS
from seeklib.routing.blend import table
from seeklib.routing.blend.signal import Signal
from tests import planted

SINCE = pd.Timestamp("2024-02-16", tz="UTC")
BLIND_TO_WORDS = {"random", "most-answers", "recent-answers", "last-active", "availability", "mahmud", "authority"}
BLIND_TO_WORDS |= {"foci-no-question", "foci-recency"}
every_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(scope="module")
def fitted(forum):
    """Gives each method fitted once on the forum, which has three subjects."""
    return cache(lambda method: Router(method, **{"k": 3} if "k" in METHODS[method]().settings else {}).fit(forum))


@pytest.fixture(scope="module")
def worlds():
    """A forum; the forum with other votes from SINCE on; and the forum cut right after two later questions."""
    tables = planted.forum(245)
    posts = tables["posts"]
    later = posts.created_at >= SINCE
    revoted = posts.assign(score=posts.score.mask(later, 99 - posts.score), accepted=posts.accepted ^ later)
    asked = posts[later & posts.reply_to.isna()]
    is_new = asked.author_id.str.startswith("new")
    cut = {
        question.post_id: Corpus(posts[posts.created_at <= question.created_at], ties=tables["ties"])
        for question in (asked[~is_new].iloc[5], asked[is_new].iloc[0])
    }
    return Corpus(**tables), Corpus(revoted, ties=tables["ties"]), cut


@every_method
def test_no_peeking(method, worlds):
    whole, revoted, cut = worlds
    router = Router(method).fit(whole, SINCE)
    assert not any("fixed mix" in note or "Too few" in note for note in router.notes())  # or nothing was learnt
    expected = router.replay(20)
    pd.testing.assert_frame_equal(Router(method).fit(revoted, SINCE).replay(20), expected, check_exact=True)
    for question, corpus in cut.items():
        found = Router(method).fit(corpus, SINCE).replay(20)
        ours, theirs = (table[table.question_id == question].reset_index(drop=True) for table in (found, expected))
        assert len(ours) == 20
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


def test_the_learnt_wait_does_not_peek():
    """The forums above are too small for it to learn from."""
    tables = planted.forum(420)
    posts = tables["posts"]
    question = posts[posts.reply_to.isna()].iloc[-10]
    cut = Corpus(posts[posts.created_at <= question.created_at], ties=tables["ties"])
    routers = [Router("random").fit(corpus, "2024-03-24") for corpus in (Corpus(**tables), cut)]
    knowing, blind = (router.wait(router.past_question(question.post_id)) for router in routers)
    assert knowing == blind and not routers[0].notes()


@every_method
def test_the_whole_community_is_ranked_and_never_the_asker(method, forum, fitted):
    router = fitted(method)
    ranked = router.rank("Which compost for tomato seedlings?", asker="garden_2", top=1_000, exclude=["bikes_1"])
    assert set(ranked.person_id) == set(forum.posts.author_id) - {"garden_2", "bikes_1"}
    assert ranked.person_id.is_unique and ranked.score.is_monotonic_decreasing and np.isfinite(ranked.score).all()
    assert set(ranked.posts.explode().dropna()) <= set(forum.posts.post_id)
    assert len(router.rank("zzz qqq", top=5)) == 5


@pytest.fixture(
    scope="module",
    params=[
        [("1", "ann", 0, "")],
        [("1", "ann", 0, "How?"), ("2", "bob", 1, "", "1")],
        [("1", None, 0, "Why?"), ("2", "bob", 9, "Why?")],
    ],
)
def corpus(request):
    return Corpus(planted.posts(*request.param))


@every_method
def test_next_to_no_history_still_gives_an_answer(method, corpus):
    assert set(Router(method).fit(corpus).rank("How?").person_id) == set(corpus.posts.author_id.dropna())
    if corpus.posts.is_question.any():
        assert len(Router(method).fit(corpus, "2020-01-01").replay()) == 0


@pytest.mark.parametrize("method", sorted(set(METHODS) - BLIND_TO_WORDS))
def test_planted_subjects_are_recovered(method, fitted):
    router = fitted(method)
    for subject, words in planted.SUBJECTS.items():
        first = router.rank(words + "?", asker=f"{subject}_5", tags=subject, top=1).person_id[0]
        assert (
            first == f"{subject}_expert"
            if method in ("blend", "timely", "foci", "experts")
            else first.startswith((subject, "new"))
        )


def test_a_live_question_is_ranked_as_its_replay(worlds):
    forum = worlds[0]
    post = forum.posts[forum.posts.is_question & forum.posts.author_id.str.startswith("bikes")].iloc[-1]
    router = Router().fit(forum, SINCE)
    then = Router().fit(forum.as_of(post.created_at - pd.Timedelta(milliseconds=1)), SINCE)
    live, replayed = then.rank(post.text, post.author_id, post.tags), router.rank(router.past_question(post.post_id))
    assert list(live.person_id) == list(replayed.person_id)
    assert list(live.score) == pytest.approx(list(replayed.score), rel=1e-3)


def test_blend_s_parts_add_up_to_its_score(fitted):
    router = fitted("blend")
    ranked, parts = (method("Which flour for pastry?", "baking_1") for method in (router.rank, router.explain))
    assert np.ptp(np.log(ranked.score.to_numpy()) - parts.sum(axis=1).to_numpy()) < 1e-4
    assert not router.notes()


def test_a_signal_left_out_gives_neither_columns_nor_candidates(forum):
    def named_and_listed(**settings):
        ranker = Router(training_questions=1, **settings).ranker.fit(forum)
        table = ranker.table
        question = ranker.history.new_question("Compost for slugs, @bikes_4?")
        cases = table.cases([question])
        rows = pd.DataFrame(table.rows(cases, question.community[None])[0], columns=table.columns.name)
        ids = ranker.history.people.ids
        named = list(ids[rows["named"] > 0]) if "named" in rows else []
        return named, "bikes_4" in list(ids[table.candidates(cases, 2)[0]])

    assert named_and_listed() == (["bikes_4"], True)
    assert named_and_listed(without=("ties",)) == ([], False)


def test_a_new_signal_needs_only_its_class(monkeypatch):
    class Rota(Signal):
        name = "rota"
        MIX: ClassVar = {"on_duty": 50.0}

        def columns(self, pairs):
            return {"on_duty": pairs.people == self.history.people.find("bikes_7")}

    monkeypatch.setattr(table, "SIGNALS", (*table.SIGNALS, Rota))
    router = Router().fit(Corpus(**planted.forum(30)))
    assert router.rank("Which compost?").person_id[0] == "bikes_7"


def test_reweighting_scales_the_parts_without_a_refit(fitted):
    router = fitted("timely")
    before, after = (one.explain("oven dough?", top=200) for one in (router, router.reweighted(alpha=2, beta=0)))
    pd.testing.assert_frame_equal(after.loc[before.index], before * [1, 2, 0], check_dtype=False)
    with pytest.raises(SeeklibError, match="needs a new fit"):
        router.reweighted(k=3)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda forum: Router("best"), "Choose from: blend"),
        (lambda forum: Router(gamma=1), "no setting gamma"),
        (lambda forum: Router("timely", beta=-1), "from 0 up"),
        (lambda forum: Router(without=("luck",)), "without must list some of words"),
        (lambda forum: Router("foci", alpha=0, beta=0), "both 0"),
        (lambda forum: Router().rank("Why?"), "Fit the router first"),
        (lambda forum: Router("random").fit(forum).rank(" "), "empty"),
        (lambda forum: Router("random").fit(forum).rank("Why?", asker="nobody"), "Nobody in the data"),
        (lambda forum: Router("random").fit(forum, "2030-01-01").replay(), "No question was asked"),
    ],
)
def test_mistakes_are_named(forum, attempt, message):
    with pytest.raises(SeeklibError, match=message):
        attempt(forum)
