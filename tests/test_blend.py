"""What is particular to the default router: its two weights, and ranking among some people."""

from dataclasses import replace

import numpy as np
import pytest

from seeklib import Router
from seeklib.routing.blend.signals import SUBJECT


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
