"""What is reused after an addition, and what never is."""

import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus, Router
from seeklib.analysis import Analysis
from seeklib.routing import wait
from seeklib.routing.blend import model
from seeklib.text import terms
from seeklib.workspace import cache, routers, words
from tests import planted

TABLES = planted.forum(120)
POSTS = TABLES["posts"].sort_values("created_at", ignore_index=True)
QUESTION = "Which flour for a sourdough crust?"


def corpus(posts, ties=TABLES["ties"], **tables):
    return Corpus(posts, ties=ties, **tables)


def today():
    """With a new word, tag and person, which shift whatever is numbered after them."""
    newcomer = {"post_id": "n", "author_id": "zoe", "text": "Sourdough starter?", "tags": "sourdough"}
    return pd.concat([POSTS, pd.DataFrame([newcomer | {"created_at": POSTS.created_at.max() + pd.Timedelta("1h")}])])


@pytest.fixture
def yesterday(monkeypatch):
    monkeypatch.setattr(model, "FEWEST_TO_LEARN", 50)
    monkeypatch.setattr(wait, "FEWEST_TO_LEARN", 50)
    return Analysis(corpus(POSTS[:-10])).router()


def test_yesterday_s_router_ranks_today_as_a_fit_at_that_date_does(yesterday):
    steps = []
    router = Analysis(corpus(today())).recent_router(progress=lambda done, step: steps.append(step))
    then = Router().fit(corpus(today()), until=pd.Timestamp(yesterday.ranker.until, unit="s", tz="UTC"))
    pd.testing.assert_frame_equal(router.rank(QUESTION, tags="baking"), then.rank(QUESTION, tags="baking"))
    assert not steps and not router.is_stand_in
    assert "up to 25 Jan 2024" in router.notes()[0] and "11 posts since" in router.notes()[0]


def test_an_earlier_router_serves_only_the_same_past_and_settings(yesterday):
    def is_reused(changed, **settings):
        return Analysis(changed).ready_router(**settings).ranker.training_questions > 0

    more_ties = pd.concat([TABLES["ties"], pd.DataFrame({"source": ["bikes_1"], "target": ["baking_1"]})])
    profile = pd.DataFrame({"person_id": ["bikes_1"], "name": ["Bea"]})
    assert is_reused(corpus(POSTS)) and is_reused(corpus(POSTS, people=profile))
    assert not is_reused(corpus(POSTS.drop(50)))
    assert not is_reused(corpus(POSTS.assign(text=POSTS.text.mask(POSTS.index == 50, "Edited"))))
    assert not is_reused(corpus(POSTS, ties=more_ties))
    assert not is_reused(corpus(POSTS, people=profile.assign(bot=True)))
    assert not is_reused(corpus(POSTS).as_of(POSTS.created_at[200]))
    assert not is_reused(corpus(POSTS), random_state=1)
    assert not is_reused(corpus(POSTS), until=POSTS.created_at[200])
    cache.clear()
    assert not is_reused(corpus(POSTS))


@pytest.mark.parametrize("limit", ["MOST_DAYS", "MOST_GROWTH"])
def test_an_old_router_only_stands_in_until_the_new_fit(yesterday, monkeypatch, limit):
    monkeypatch.setattr(routers, limit, 0.01)
    analysis = Analysis(corpus(POSTS))
    assert analysis.ready_router().is_stand_in and analysis.ready_router().ranker.until == yesterday.ranker.until
    fresh = analysis.recent_router()
    assert fresh.ranker.until == analysis.history.now and not fresh.notes() and analysis.ready_router() is fresh


def test_the_fixed_mix_stands_in_for_a_first_fit():
    analysis = Analysis(corpus(POSTS))
    router = analysis.ready_router()
    assert router.is_stand_in and "still being learnt" in router.notes()[0]
    assert router.rank(QUESTION).person_id[0] == "baking_expert"
    assert analysis.router() is analysis.ready_router() and not analysis.ready_router().is_stand_in


@pytest.mark.parametrize(("posts", "read"), [(today(), 11), (today().drop(50), len(POSTS)), (POSTS[:100], 100)])
def test_only_new_posts_are_read_unless_earlier_ones_changed(monkeypatch, posts, read):
    monkeypatch.setattr(words, "POSTS_WORTH_STORING", 0)
    assert Analysis(corpus(POSTS[:-10])).history.words
    count_terms = terms.count_terms
    lengths = []
    for module in (terms, words):
        monkeypatch.setattr(module, "count_terms", lambda texts: lengths.append(len(texts)) or count_terms(texts))
    found = Analysis(corpus(posts)).history.words
    assert Analysis(corpus(posts)).history.words.ids == found.ids and lengths == [read]
    expected = count_terms(corpus(posts).posts.text)
    assert list(found.ids.items()) == list(expected.ids.items())
    for name in ("spellings", "initials", "is_content"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))
    for name in ("data", "indices", "indptr"):
        np.testing.assert_array_equal(getattr(found.counts, name), getattr(expected.counts, name), strict=True)
