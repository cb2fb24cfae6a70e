"""The tables of experts against counts by hand, and the sentences about them."""

import numpy as np
import pytest

from seeklib import Corpus, SeeklibError
from seeklib.routing.experts.directory import ExpertDirectory
from seeklib.routing.experts.model import Experts
from seeklib.views.display import Display
from seeklib.views.experts import Expertise
from tests import planted

DAY = 1_440
NOBODY = np.zeros(0, int)


@pytest.fixture(scope="module")
def ranker():
    """Ten questions a month apart. The last 90 days hold q7 to q9."""
    rows = [(f"q{n}", "ann", 31 * DAY * n, "Slugs on lettuce?") for n in range(10)]
    rows += [(f"a{n}", "sage", 31 * DAY * n + 5, "Copper.", f"q{n}") for n in range(7)]
    rows += [
        ("again", "sage", 9, "Or beer.", "q0"),
        ("hello", "old", 20, "Hello."),
        ("late", "old", 31 * DAY * 7 + 5, "Salt.", "q7"),
        ("first", "new", 31 * DAY * 7 + 9, "Ducks.", "q7"),
        ("nameless", None, 31 * DAY * 8 + 5, "Frogs.", "q8"),
        ("chat", "lurker", 31 * DAY * 9 + 5, "Nice day."),
    ]
    votes = [{"again": 5, "first": 4}.get(row[0], 1) for row in rows]
    posts = planted.posts(*rows, score=votes, accepted=[row[0] == "again" for row in rows])
    return Experts(k=1).fit(Corpus(posts))


def test_leaders_count_each_question_once(ranker):
    directory = ExpertDirectory(ranker)
    first = directory.leaders(0).iloc[0]
    assert (first.person_id, first.answers, first.votes, first.accepted) == ("sage", 7, 11, 1)
    assert f"{first.last_answered:%Y-%m-%d}" == "2024-07-05"
    assert list(directory.leaders(0, exclude=["sage"]).person_id) == ["new", "old"]
    with pytest.raises(SeeklibError, match="no topic 1"):
        directory.leaders(1)


def test_a_newcomer_arrived_lately_and_wrote_on_the_topic(ranker):
    assert list(ExpertDirectory(ranker).newcomers(0).person_id) == ["new"]


def test_an_answer_by_a_deleted_account_is_an_answer(ranker):
    row = ExpertDirectory(ranker).shortage().iloc[0]
    assert (row.questions, row.unanswered_share, row.regulars) == (3, pytest.approx(1 / 3), 0)


def test_the_sentences_give_the_tables_figures(ranker):
    view = Expertise(ranker, Display(ranker.history.corpus))
    assert view.on_topic(0, NOBODY).finding.endswith("with 7 answers on it, most recently in July 2024.")
    assert "3 questions since 8 Jul 2024 and no regular answerer, with 33%" in view.shortage().finding
    assert view.long_tail().finding.startswith("67% of those who answer")
    assert view.long_tail().finding.endswith("gave 22% of the answers.")
    assert view.tail_quality().finding.startswith("1 of 2 occasional answerers")
