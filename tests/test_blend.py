"""What is particular to the default router: its two weights, ranking among some people, and meaning."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus, Router, SeeklibError, evaluate
from seeklib.base.packing import pack, unpack
from seeklib.evaluation.metrics import METRICS
from seeklib.evaluation.ranking import COMMUNITY, outcomes
from seeklib.evaluation.setup import Run, Setup
from seeklib.routing.blend.signals import SUBJECT
from seeklib.routing.reasons import Evidence
from seeklib.text.meaning import DEFAULT_MODEL, SentenceModel
from tests import planted


@pytest.fixture(scope="module")
def router(forum):
    return Router().fit(forum)


@pytest.fixture(scope="module")
def question(router):
    return router.question("oven dough?", asker="bikes_3")


@pytest.mark.parametrize(("weight", "signals"), [("alpha", list(SUBJECT)), ("beta", ["ties"])])
def test_a_weight_of_0_removes_its_signals_and_a_higher_one_lifts_those_who_have_them(
    router, question, weight, signals
):
    people = router.top(question, 200)[0]
    parts = {value: router.reweighted(**{weight: value}).explain(question, top=200) for value in (0, 1, 3)}
    assert np.allclose(parts[0][signals], 0, atol=1e-5)
    favoured = parts[1][signals].sum(axis=1).nlargest(3).index
    places = [parts[value].index.get_indexer(favoured).mean() for value in (0, 1, 3)]
    assert places[0] > places[2] <= places[1]
    tuned = router.reweighted(**{weight: 3}).ranker
    assert np.ptp(tuned.score(question, people) - sum(tuned.parts(question, people).values())) < 1e-4


def test_with_no_weight_on_ties_it_does_not_matter_whom_the_question_names(router, question):
    people = router.top(question, 5)[0]
    naming = replace(question, mentioned=people[-1:])
    assert router.ranker.score(naming, people)[-1] > router.ranker.score(question, people)[-1] + 1
    blind = router.reweighted(beta=0).ranker
    assert list(np.argsort(blind.score(naming, people))) == list(np.argsort(blind.score(question, people)))


def test_the_weights_play_no_part_in_learning(forum, router, question):
    refitted = Router(alpha=2, beta=0).fit(forum).top(question, 20)
    assert np.array_equal(refitted, router.reweighted(alpha=2, beta=0).top(question, 20))


def test_ranking_among_some_keeps_their_order_and_shares_the_chance_among_them(router, question):
    people, scores = router.top(question, 20)
    excluded = router.history.people.ids[people[:1]]
    found, shares = router.top(question, 20, excluded, among=np.append(people[::3], [question.asker, -1]))
    assert list(found) == list(people[3::3])
    assert shares == pytest.approx(scores[3::3] / scores[3::3].sum(), rel=1e-3)
    assert not len(router.top(question, 5, among=people[:0])[0])


def test_questions_ranked_together_get_what_each_gets_alone(router):
    history = router.history
    questions = [history.question(row) for row in history.questions[[0, 1, 5, 40, -2, -1]]]
    questions.insert(3, router.question("zzz?", asker="bikes_3", tags="unheard"))
    ranker = router.reweighted(alpha=2).ranker
    for question, (people, scores) in zip(questions, ranker.tops(questions, 200), strict=True):
        alone = dict(zip(*ranker.top(question, 200), strict=True))
        assert dict(zip(people, scores, strict=True)) == pytest.approx(alone, rel=1e-3)


def test_the_accepted_answer_counts_as_best_even_with_fewer_votes():
    rows = []
    for n in range(20):
        rows += [(f"q{n}", "ann", 100 * n, "Slugs?"), (f"a{n}", "busy", 100 * n + 1, "Salt.", f"q{n}")]
        rows += [(f"b{n}", "wise", 100 * n + 2, "Copper.", f"q{n}")] if n != 1 else []
    authors = np.array([row[1] for row in rows])
    corpus = Corpus(planted.posts(*rows, accepted=authors == "wise", score=np.where(authors == "busy", 9, 1)))
    found = outcomes(corpus, Setup(), Run("most-answers"), (COMMUNITY,))[COMMUNITY]
    assert (found.rr.mean(), METRICS["best_mrr"].compute({"best_rr": found.best_rr.to_numpy()})) == (1, 0.5)


@pytest.fixture(scope="module")
def meaning():
    try:
        return SentenceModel(fetch=True).name
    except SeeklibError:
        pytest.skip("the sentence model cannot be fetched")


def test_meaning_finds_the_expert_from_words_that_nobody_has_used(meaning):
    router = Router(meaning=meaning).fit(Corpus(**planted.forum(60)))
    asked = {"bikes": "My bicycle wheel wobbles", "garden": "Snails eat my vegetables", "baking": "Bread recipes"}
    for subject, text in asked.items():
        assert router.explain(text).meaning.idxmax().startswith(subject)
        assert router.reweighted(alpha=5).rank(text).person_id[0].startswith(subject)
    assert router.notes(text)[0].endswith("rests on meaning, activity and ties.")
    evidence = Evidence(router.history, router.question("What about dough, oven and yeast?"), router.ranker.until)
    baker, cyclist = map(router.history.people.find, ("baking_expert", "bikes_expert"))
    assert router.ranker.reason(evidence, "meaning", baker).sentence.endswith("close in meaning")
    assert router.ranker.reason(evidence, "meaning", cyclist) is None
    assert np.allclose(router.reweighted(alpha=0).explain(text).meaning, 0, atol=1e-5)


def test_a_copy_of_the_model_embeds_nothing_anew_and_carries_vectors_only_without_a_store(
    meaning, tmp_path, monkeypatch
):
    tables = planted.forum(60)
    routers = [Router(meaning=meaning, vector_store=at).fit(Corpus(**tables), "2024-01-10") for at in (None, tmp_path)]
    packed = [pack(router, router.history.corpus) for router in routers]
    assert len(packed[0]) - len(packed[1]) > 0.9 * 60 * 384 * 2
    monkeypatch.setattr(SentenceModel, "_read", lambda self, texts, progress: np.zeros((len(texts), 384)))
    for one in packed:
        pd.testing.assert_frame_equal(unpack(one, Corpus(**tables)).replay(5), routers[0].replay(5))


def test_meaning_does_not_peek(meaning):
    posts = planted.forum(60)["posts"]
    cut = posts[posts.created_at <= posts.created_at[posts.post_id == "q50"].item()]
    whole, blind = (Router(meaning=meaning).fit(Corpus(one), "2024-01-10").replay(5) for one in (posts, cut))
    pd.testing.assert_frame_equal(whole.head(len(blind)), blind, atol=1e-5)


def test_a_sentence_model_that_is_not_here_is_never_fetched(forum):
    with pytest.raises(SeeklibError, match="not on this machine"):
        evaluate(forum, "routing", ["blend"], {"meaning": f"{DEFAULT_MODEL}-absent"})
