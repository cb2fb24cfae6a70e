"""The pictures of Route and Foci show what the ranking says."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from seeklib import Corpus, Router
from seeklib.history.history import History
from seeklib.routing.reasons import Evidence
from seeklib.routing.subjects import SubjectMap, usual_hours
from seeklib.views import routing, routing_map
from seeklib.views.display import Display
from seeklib.views.foci import Circle
from seeklib.views.islands import islands
from tests import planted
from tests.pages import opened, said, widget, with_each_tab
from tests.workspaces import store


@pytest.fixture(scope="module")
def router(forum):
    return Router().fit(forum)


@pytest.mark.parametrize("subject", planted.SUBJECTS)
def test_a_question_lands_where_its_expert_is_drawn(forum, router, subject):
    history = router.history
    subjects = forum.derived(SubjectMap, history.now)
    own = subjects.people.subject[history.people.find(f"{subject}_expert")]
    assert subjects.subjects.name[own] == subject
    assert subjects.subjects.name[subjects.shares(router.question(planted.SUBJECTS[subject])).argmax()] == subject


def test_without_tags_subjects_are_named_by_their_words(forum):
    names = SubjectMap(Corpus(forum.posts.drop(columns="tags")), np.inf).subjects.name
    for words in planted.SUBJECTS.values():
        assert any(name.split(",")[0] in words for name in names)


def test_paths_pass_through_the_person_s_own_answers_to_similar_questions(forum, router):
    question = router.question("Which compost for a tomato seedling?", asker="garden_2")
    people, scores = router.top(question, 3)
    evidence = Evidence(router.history, question, router.ranker.until)
    figure = routing_map.routing_map(Display(forum), evidence, people, people[:0], "").figure
    squares = [trace for trace in figure.data if trace.customdata and not isinstance(trace.customdata[0], int)]
    answers = forum.posts.iloc[np.ravel(squares[0].customdata)]
    assert set(answers.author_id) <= set(router.history.people.ids[people])
    assert (answers.author_id == "garden_expert").sum() == routing_map.QUESTIONS_ON_A_PATH
    assert forum.posts.set_index("post_id").text[answers.reply_to].str.contains("compost|tomato|seedling").all()
    view = routing.ranking(router, question, people, scores, Display(forum))
    assert view.table.Why[0] == f"Answered {len(view.links['Why'][0].ids)} similar questions"


def test_the_map_explains_only_the_lines_that_it_has(forum, router):
    def reading(text, asker):
        question = router.question(text, asker)
        people = router.top(question, 3)[0]
        evidence = Evidence(router.history, question, router.ranker.until)
        return routing_map.routing_map(Display(forum), evidence, people, people[:0], "").reading

    assert all(line in reading("Which compost for a tomato seedling?", "garden_2") for line in ("Orange", "Dotted"))
    assert not any(line in reading("Xylophones?", None) for line in ("Orange", "Dotted"))


def test_hours_count_only_earlier_posts():
    corpus = Corpus(planted.posts(*((f"p{n}", "ann", minute, "Hi") for n, minute in enumerate([70, 80, 1_510, 1_700]))))
    history = corpus.derived(History)
    hours = usual_hours(history, np.array([0]), history.times[-1]).iloc[0]
    assert hours[hours > 0].to_dict() == {1: 3}


def test_islands_keep_dots_and_groups_apart_at_thirty_groups():
    groups = np.random.default_rng(0).zipf(1.4, 600) % 30
    nodes = islands(pd.DataFrame({"group": groups, "weight": 1.0}), range(30))
    apart = pdist(nodes[["x", "y"]])
    same_group = pdist(groups[:, None]) == 0
    assert apart[~same_group].min() > apart[same_group].min() > 0.005


def test_suggested_contacts_are_drawn_in_the_focus_that_their_reason_names(forum):
    router = Router("foci").fit(forum)
    question = router.question("Which compost?", asker="garden_2")
    people, _ = router.top(question, 5)
    circle = Circle(router.ranker, router.ranker, question, Display(forum), people, by_foci=True)
    table = routing.contacts(router, question, people, circle.focus_of(people), Display(forum)).table
    assert all(f"“{focus}”" in why for focus, why in zip(table.Focus, table.Why, strict=True))


def test_a_focus_keeps_the_name_it_is_given_but_not_under_pseudonyms(forum):
    community = store(forum)
    memory = {"asker": "garden_2"}
    *_, app = with_each_tab(opened("Foci", community, memory))
    widget(app.text_input, "Name").set_value("Ann's gardeners").run()
    assert "Ann's gardeners" in said(opened("Foci", community, memory))
    assert "gardeners" not in said(opened("Foci", community, memory, pseudonyms=True))
