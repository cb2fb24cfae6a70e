"""The contract that every registered ranker keeps, and the router around them."""

import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus, Router, SeeklibError
from seeklib.routing import METHODS
from seeklib.routing.blend.signals import NAMES
from tests import planted

SINCE = pd.Timestamp("2024-03-25", tz="UTC")
BLIND_TO_WORDS = {"random", "most-answers", "recent-answers", "last-active", "availability", "mahmud", "authority"}
every_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(scope="module")
def worlds():
    """The whole forum; the forum with other votes from SINCE on; and the forum cut right after two later questions."""
    tables = planted.forum(480)
    posts = tables["posts"]
    later = posts.created_at >= SINCE
    revoted = posts.assign(score=posts.score.mask(later, 99 - posts.score), accepted=posts.accepted ^ later)
    asked = posts[later & posts.reply_to.isna()]
    cuts = asked[~asked.author_id.str.startswith("new")].iloc[10], asked[asked.author_id.str.startswith("new")].iloc[0]
    cut = {
        question.post_id: Corpus(posts[posts.created_at <= question.created_at], ties=tables["ties"])
        for question in cuts
    }
    return Corpus(**tables), Corpus(revoted, ties=tables["ties"]), cut


@every_method
def test_no_peeking(method, worlds):
    whole, revoted, cut = worlds
    expected = Router(method).fit(whole, SINCE).replay(20)
    pd.testing.assert_frame_equal(Router(method).fit(revoted, SINCE).replay(20), expected, check_exact=True)
    for question, corpus in cut.items():
        found = Router(method).fit(corpus, SINCE).replay(20)
        ours, theirs = (table[table.question_id == question].reset_index(drop=True) for table in (found, expected))
        assert len(ours) == 20
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


@every_method
def test_the_whole_community_is_ranked_and_never_the_asker(method, forum):
    router = Router(method).fit(forum)
    ranked = router.rank("Which compost for tomato seedlings?", asker="garden_2", top=1_000, exclude=["bikes_1"])
    assert set(ranked.person_id) == set(forum.posts.author_id) - {"garden_2", "bikes_1"}
    assert ranked.person_id.is_unique and ranked.score.is_monotonic_decreasing and np.isfinite(ranked.score).all()
    assert set(ranked.posts.explode().dropna()) <= set(forum.posts.post_id)
    assert len(router.rank("zzz qqq", top=5)) == 5


@every_method
@pytest.mark.parametrize(
    "rows",
    [
        [("1", "ann", 0, "")],
        [("1", "ann", 0, "How?"), ("2", "bob", 1, "", "1")],
        [("1", None, 0, "Why?"), ("2", "bob", 9, "Why?")],
    ],
)
def test_next_to_no_history_still_gives_an_answer(method, rows):
    corpus = Corpus(planted.posts(*rows))
    assert set(Router(method).fit(corpus).rank("How?").person_id) == {row[1] for row in rows if row[1]}
    if corpus.posts.is_question.any():
        assert len(Router(method).fit(corpus, "2020-01-01").replay()) == 0


@pytest.mark.parametrize("method", sorted(set(METHODS) - BLIND_TO_WORDS))
def test_planted_subjects_are_recovered(method, forum):
    router = Router(method, **{"k": 3} if "k" in METHODS[method]().settings else {}).fit(forum)
    for subject, words in planted.SUBJECTS.items():
        first = router.rank(words + "?", asker=f"{subject}_5", tags=subject, top=1).person_id[0]
        assert (
            first == f"{subject}_expert"
            if method in ("blend", "timely", "experts")
            else first.startswith((subject, "new"))
        )


def test_a_live_question_is_ranked_as_its_replay(forum):
    post = forum.posts[forum.posts.is_question & forum.posts.author_id.str.startswith("bikes")].iloc[-1]
    router = Router().fit(forum, SINCE)
    then = Router().fit(forum.as_of(post.created_at - pd.Timedelta(milliseconds=1)), SINCE)
    live, replayed = then.rank(post.text, post.author_id, post.tags), router.rank(router.past_question(post.post_id))
    assert list(live.person_id) == list(replayed.person_id)
    assert list(live.score) == pytest.approx(list(replayed.score), rel=1e-3)


def test_reasons_state_facts_with_their_posts():
    rows = [
        ("q1", "ann", 0, "Slugs on my lettuce?"),
        ("a1", "bob", 30, "Copper tape.", "q1"),
        ("q2", "ann", 60, "Chain skips?"),
        ("a2", "cy", 70, "Oil it.", "q2"),
    ]
    router = Router().fit(Corpus(planted.posts(*rows)))
    first = router.rank("What eats slugs on lettuce?").iloc[0]
    assert (first.person_id, first.usual_reply_minutes, first.posts[0]) == ("bob", 30, "a1")
    assert first.reasons.startswith("Answered 1 similar question")
    assert "fixed mix" in router.notes()[0]


def test_blend_s_parts_add_up_to_its_score(forum):
    router = Router().fit(forum)
    ranked, parts = (method("Which flour for pastry?", "baking_1") for method in (router.rank, router.explain))
    assert np.ptp(np.log(ranked.score.to_numpy()) - parts.sum(axis=1).to_numpy()) < 1e-4
    assert not router.notes()
    question, signals = router.question("Ask @bikes_4"), router.ranker.signals
    table = signals.table(question, signals.leads(question), question.community)
    assert list(np.flatnonzero(table[:, NAMES.index("ties.named")])) == [router.history.people.find("bikes_4")]


def test_reweighting_scales_the_parts_without_a_refit(forum):
    router = Router("timely").fit(forum)
    before, after = (fitted.explain("oven dough?", top=200) for fitted in (router, router.reweighted(alpha=2, beta=0)))
    pd.testing.assert_frame_equal(after.loc[before.index], before * [1, 2, 0], check_dtype=False)
    with pytest.raises(SeeklibError, match="needs a new fit"):
        router.reweighted(k=3)


def test_the_wait_learns_which_questions_are_slow_and_which_go_unanswered():
    rng, rows = np.random.default_rng(0), []
    for number in range(1_500):
        kind, minutes = [("easy", 5), ("hard", 300), ("odd", 60)][rng.integers(3)]
        rows.append((f"q{number}", f"u{number % 50}", 200 * number, f"An {kind} one?"))
        if kind != "odd" or rng.random() < 0.2:
            rows.append((f"a{number}", "sage", 200 * number + minutes * rng.lognormal(0, 0.5), "", f"q{number}"))
    router = Router("random").fit(Corpus(planted.posts(*rows)))
    easy, hard, odd = (router.wait(f"An {kind} one?") for kind in ("easy", "hard", "odd"))
    assert easy["wait_minutes"] == pytest.approx(5, rel=0.35) and hard["wait_minutes"] == pytest.approx(300, rel=0.35)
    assert hard["wait_high"] / hard["wait_low"] == pytest.approx(np.exp(2 * 1.28 * 0.5), rel=0.25)
    assert odd["p_answer_24h"] < 0.4 < 0.9 < easy["p_answer_24h"]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda forum: Router("best"), "Choose from: blend"),
        (lambda forum: Router(alpha=1), "no setting alpha"),
        (lambda forum: Router("timely", beta=-1), "from 0 up"),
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
