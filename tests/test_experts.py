"""The tables of experts against counts by hand, and the sentences about them."""

import numpy as np
import pytest

from seeklib import Corpus, Router, SeeklibError
from seeklib.community.search import Search
from seeklib.evaluation.experts import back_test
from seeklib.routing.experts.directory import ExpertDirectory
from seeklib.routing.experts.finder import ExpertFinder
from seeklib.routing.experts.model import Experts
from seeklib.views import experts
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
    assert (first.person_id, first.answers, first.good_answers) == ("sage", 7, 7)
    assert f"{first.last_posted:%Y-%m-%d}" == "2024-07-05"
    assert set(directory.leaders(0, exclude=["sage"]).person_id) == {"new", "old"}
    with pytest.raises(SeeklibError, match="no topic 1"):
        directory.leaders(1)


def test_a_newcomer_arrived_lately_and_wrote_on_the_subject(ranker):
    assert list(ExpertFinder(ranker).newcomers("lettuce").person_id) == ["new"]


def test_an_expert_answered_the_subject_well_and_has_not_left():
    answers = [("gone", "Slugs?", 3)] * 5 + [("here", "Slugs?", 1), ("wrong", "Slugs?", -1), ("other", "Chains?", 4)]
    rows = []
    for n, (person, text, _) in enumerate(answers):
        minute = n * DAY + (0 if person == "gone" else 700 * DAY)
        rows += [(f"q{n}", "ann", minute, text), (f"a{n}", person, minute + 5, "So.", f"q{n}")]
    votes = [score for answer in answers for score in (0, answer[2])]
    corpus = Corpus(planted.posts(*rows, score=votes, tags=[None] * 14 + ["bike-repair", None]))
    finder = ExpertFinder(Router("most-answers").fit(corpus).ranker)
    assert list(finder.experts("slugs").person_id) == ["here"]
    assert list(finder.experts("Bike repair").person_id) == ["other"]
    assert finder.experts("quasars").empty
    earlier = ExpertFinder(finder.ranker, at=finder.history.times[9])
    assert earlier.experts("slugs")[["person_id", "answers"]].to_numpy().tolist() == [["gone", 4]]
    in_the_report = Expertise(Experts(k=1).fit(corpus), Display(corpus)).linked_directory(NOBODY)
    assert set(in_the_report.table.loc[0, ["Ask first", "Second", "Third"]]) - {""} == {"here", "other"}


def test_experts_stand_in_the_routers_order(forum):
    router = Router().fit(forum)
    listed = list(ExpertFinder(router.ranker).experts("oven").person_id)
    assert listed[0] == "baking_expert" and len(listed) == 10
    assert listed == [person for person in router.rank("oven", top=200).person_id if person in listed]


def test_each_count_leads_to_its_posts(ranker):
    view = Expertise(ranker, Display(ranker.history.corpus))
    shown = view.newcomers(*view.subject("slugs"), NOBODY)
    assert shown.table[["Answers", "Questions"]].to_numpy().tolist() == [[1, 0]]
    assert [shown.links[name][0] for name in ("Person", "Answers", "Questions")] == [
        "new",
        Search(ids=("first",)),
        None,
    ]


def rota(shuffled):
    """Thirty people answer badly and often, and ten others well and seldom."""
    rng = np.random.default_rng(0)
    rows = []
    for n in range(140):
        answerers = [
            *(f"loud{one}" for one in rng.choice(30, 20, replace=False)),
            *(f"wise{one}" for one in rng.choice(10, 2, replace=False)),
        ]
        rows.append((f"q{n}", "ann", n * DAY, "Slugs on lettuce?"))
        rows += [(f"a{n}{person}", person, n * DAY + 5, "So.", f"q{n}") for person in answerers]
    posts = planted.posts(*rows, score=[1 if row[1].startswith("wise") else 0 for row in rows])
    replies = posts.reply_to.notna()
    if shuffled:
        posts.loc[replies, "author_id"] = rng.permutation(posts.author_id[replies].to_numpy())
    return Corpus(posts)


@pytest.mark.parametrize(("shuffled", "verdict"), [(False, "ours did better"), (True, "no clear difference")])
def test_the_back_test_finds_a_planted_lead_and_none_in_shuffled_data(shuffled, verdict):
    table = back_test(rota(shuffled), k=1)
    assert experts.back_test(table).finding.endswith(f"{verdict}.")
    if not shuffled:
        assert table[table.method == "recent-counts"].value.tolist() == [0, 0]


def test_an_answer_by_a_deleted_account_is_an_answer(ranker):
    row = ExpertDirectory(ranker).shortage().iloc[0]
    assert (row.questions, row.unanswered_share, row.regulars) == (3, pytest.approx(1 / 3), 0)


def test_the_sentences_give_the_tables_figures(ranker):
    view = Expertise(ranker, Display(ranker.history.corpus))
    assert view.experts(*view.subject(0), NOBODY).finding.endswith(
        "7 good answers on it, and last posted on 5 Jul 2024."
    )
    assert "3 questions since 8 Jul 2024 and no regular answerer, with 33%" in view.shortage().finding
    assert view.long_tail().finding.startswith("67% of those who answer")
    assert view.long_tail().finding.endswith("gave 22% of the answers.")
    assert view.tail_quality().finding.startswith("1 of 2 occasional answerers")


def test_a_renamed_topic_keeps_its_experts_and_hides_its_name_under_pseudonyms(ranker):
    corpus = ranker.history.corpus
    given = [(tuple(Expertise(ranker, Display(corpus)).marks[0]), "Pests")]
    view = Expertise(ranker, Display(corpus), given=given)
    assert view.experts(*view.subject(0), NOBODY).finding.startswith("sage leads on “Pests”")
    assert Expertise(ranker, Display(corpus, "secret"), given=given).names != ["Pests"]
