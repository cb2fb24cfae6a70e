"""What Route says about a person is true of the data."""

import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus, Router
from seeklib.history.history import History
from seeklib.numerics.arrays import DAY, HOUR, MINUTE
from seeklib.routing.reasons import Evidence
from seeklib.views import routing
from seeklib.views.display import Display
from tests import planted

THREADS = [
    ("q1", "ann", 0, "Slugs on my lettuce?"),
    ("a1", "bob", 30, "Copper tape.", "q1"),
    ("q2", "ann", 60, "Best fork to start with?"),
    ("a2", "cy", 70, "Mine.", "q2"),
    ("q3", "ann", 80, "Why does this fail?\n#include <vector>"),
    ("a3", "cy", 90, "A typo?!", "q3"),
    ("a4", "cy", 95, "Yes, line 3.", "q3"),
]


def corpus_of(rows=THREADS, **columns):
    return Corpus(planted.posts(*rows, is_question=[row[0].startswith("q") for row in rows], **columns))


def said(corpus, text, signal, person, asker=None):
    history = corpus.derived(History)
    evidence = Evidence(history, history.new_question(text, asker), history.now)
    reason = evidence.reason(signal, history.people.find(person))
    return reason and reason.sentence


@pytest.fixture(scope="module")
def router():
    return Router().fit(corpus_of())


def test_reasons_state_facts_with_their_posts(router):
    first = router.rank("What eats slugs on lettuce?").iloc[0]
    assert (first.person_id, first.usual_reply_minutes, first.posts[0]) == ("bob", 30, "a1")
    assert first.reasons.startswith("Answered 1 similar question")
    assert "fixed mix" in router.notes()[0]


def test_only_what_the_tags_column_holds_is_called_a_tag():
    question = "Is #include slow?"
    assert said(corpus_of(), question, "tags", "cy") == "Answered 1 question containing “#include”"
    assert said(corpus_of(), "Why does vector fail?", "tags", "cy") is None
    filed = corpus_of(tags=[None, None, "git", None, "c++", None, None])
    assert said(filed, "Why does vector fail?", "tags", "cy") == "Answered 1 question tagged “c++”"


def test_one_shared_word_is_not_similar_and_unknown_words_count_against():
    corpus = corpus_of()
    assert said(corpus, "What is the best banana bread?", "words", "cy") is None
    assert said(corpus, "Which fork is best?", "words", "cy") == "Answered 1 similar question"
    assert said(corpus, "Fork?", "words", "cy") == "Answered 1 similar question"
    assert said(corpus, "Fork for mashing ripe bananas?", "words", "cy") is None


def test_several_common_words_are_not_similar():
    rows = [(f"q{n}", "ann", n, f"Best to make thing{n}?" if n % 3 == 0 else f"Other{n}?") for n in range(60)]
    corpus = corpus_of([*rows, ("q", "ann", 70, "Best to make?"), ("a", "bob", 71, "So.", "q")])
    assert said(corpus, "Best to make bread?", "words", "bob") is None


def test_an_accepted_answer_counts_when_it_is_not_the_first_reply():
    corpus = corpus_of(accepted=[row[0] == "a4" for row in THREADS])
    assert said(corpus, "Why?", "record", "cy") == "Has answered 2 questions in all, 1 accepted"


def ranking(router, text):
    question = router.question(text)
    return routing.ranking(router, question, *router.top(question, 10), Display(router.history.corpus))


def test_a_question_that_matches_nothing_is_said_to(router):
    assert "rests on activity" in router.notes(router.question("zxqv wrrp"))[0]
    assert ranking(router, "zxqv wrrp").finding.startswith("Nothing that these people")
    assert "matches" not in " ".join(router.notes("Slugs on lettuce?"))
    assert ranking(router, "Slugs on lettuce?").finding.startswith("Ask bob first")


def test_times_are_dated_since_now_is_where_the_data_ends(router):
    corpus = router.history.corpus
    assert said(corpus, "Why?", "online", "cy") == "Last posted on 1 Jan 2024 at 01:35 UTC"
    assert said(corpus, "Why?", "answering", "cy") == "Answered 2 questions in the 24 hours to 1 Jan 2024"
    assert said(corpus, "Why?", "ties", "cy", asker="ann") == "Has been in touch with the asker 3 times"
    assert "as of 1 Jan 2024" in ranking(router, "Slugs?").reading


def test_the_hours_named_hold_the_posts_counted():
    rows = [(f"p{day}", "bob", 1_440 * day + (600 if day % 4 else 0), "Hi") for day in range(12)]
    assert (
        said(corpus_of(rows), "Why?", "rhythm", "bob") == "Wrote 9 of their last 12 posts between 09:00 and 13:00 UTC"
    )
    one_sitting = [(f"p{minute}", "bob", minute, "Hi") for minute in range(12)]
    assert said(corpus_of(one_sitting), "Why?", "rhythm", "bob") is None


@pytest.mark.parametrize(("unit", "seconds"), [("D", DAY), ("h", HOUR), ("min", MINUTE), ("s", 1)])
def test_the_resolution_of_times_is_found(unit, seconds):
    posts = planted.forum(80)["posts"]
    local = posts.created_at.dt.floor(unit) + pd.Timedelta(hours=5, minutes=30)
    assert Corpus(posts.assign(created_at=local)).derived(History).resolution == seconds


def test_dates_without_times_give_no_minutes_or_hours():
    posts = planted.forum(80)["posts"]
    corpus = Corpus(posts.assign(created_at=posts.created_at.dt.floor("D")))
    router = Router().fit(corpus)
    sentence = routing.wait_sentence(router.wait("Which compost?"))
    shown = ranking(router, "Which compost?").table
    assert sentence.startswith("If an answer comes, expect it in under a day")
    assert "under a day" in set(shown["Median reply time"])
    assert not any(word in sentence + shown.to_csv() for word in ("minute", "hour", "UTC"))
    assert any("only to the day" in note for note in router.notes())


def test_a_move_from_beyond_the_list_is_a_lower_bound(router):
    said = routing.rank_changes(np.array([0, 1]), np.array([2, 0]), Display(router.history.corpus))
    assert said == "With these weights, cy rose at least 2 places and ann fell 1 place."
