"""What is decided on a page is kept, applied where it was meant, and can be taken back."""

from datetime import date

import pandas as pd
import pytest

from seeklib import Corpus
from seeklib.ui import actions
from seeklib.workspace.decisions import YES, Decisions
from tests import planted
from tests.pages import opened, press, said, unescaped, widget
from tests.workspaces import store

QUEUE = {"tabs Accounts": "Labelling queue"}


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(actions, "DOUBLE_CLICK_SECONDS", 0)


@pytest.fixture
def club():
    return store(Corpus(**planted.forum(60)))


@pytest.fixture
def ballot():
    return store(planted.campaign()[0])


def decided(community):
    return Decisions(None, community.id)


def test_undo_takes_back_the_last_action_and_says_which(club):
    app = press(opened("Inbox", club, {"to exclude": "bikes_1"}), "Assign to")
    assigned = decided(club).assigned()
    press(press(app, "Rhetorical"), "Exclude")
    assert unescaped(press(app, "Undo excluding bikes_1").toast[0].value) == "Undid excluding bikes_1."
    press(app, "Undo marking “What about")
    assert not decided(club).excluded() and not decided(club).rhetorical.values()
    assert decided(club).assigned() == assigned != {}


def test_the_cap_outlasts_the_tab(club):
    widget(opened("Inbox", club).number_input, "Cap").set_value(2).run()
    assert widget(opened("Inbox", club).number_input, "Cap").value == 2


@pytest.mark.parametrize(
    ("page", "name", "box"), [("Inbox", "to exclude", "Never"), ("Route a question", "asker", "Asked")]
)
def test_a_mistyped_name_leaves_its_box_in_place(club, page, name, box):
    app = opened(page, club, {name: "bkies_1"})
    assert "bkies_1" in said(app) and widget(app.selectbox, box)
    assert "bkies_1" not in said(opened(page, club, {name: "bkies_1"}, pseudonyms=True))


def test_a_typed_question_does_not_keep_the_example_s_asker(club):
    app = opened("Route a question", club)
    assert widget(app.selectbox, "Asked by").value
    widget(app.text_input, "Question").set_value("Which flour?").run()
    assert widget(app.selectbox, "Asked by").value is None
    widget(app.selectbox, "Asked by").set_value("baking_1").run()
    widget(app.text_input, "Question").set_value("Which oven?").run()
    assert widget(app.selectbox, "Asked by").value == "baking_1"


def test_weights_on_test_are_not_adopted_and_adopted_ones_move_the_sliders(club):
    trial = {"task": "foci", "foci trial": {"alpha": 0.0, "beta": 0.0}}
    app = opened("Evaluate", club, trial)
    assert "both 0" in said(app) and widget(app.button, "Stop testing") and not decided(club).setting("methods")
    app = opened("Evaluate", club, trial | {"foci trial": {"alpha": 1.0, "beta": 1.0}})
    assert "for the default" in said(app) and not any("Adopt" in button.label for button in app.button)
    decided(club).set_setting("methods", {"foci": {"beta": 5.0}})
    assert [slider.value for slider in opened("Foci", club).select_slider[:2]] == [1, 5]
    app = opened("Evaluate", club, {"task": "foci", "foci slider alpha from 1.0": 0.2})
    memory = press(app, "Back to the default").session_state[f"memory of {club.id}"]
    assert [slider.value for slider in opened("Foci", club, memory).select_slider[:2]] == [1, 1]


def test_a_note_is_saved_after_the_label_too(ballot):
    app = press(opened("Advocates", ballot), "Advocate")
    widget(app.text_input, "Note").set_value("seen with u7").run()
    assert decided(ballot).advocates().read()[["value", "note"]].to_numpy().tolist() == [[YES, "seen with u7"]]
    app = press(opened("Advocates", ballot, **QUEUE), "Advocate")
    widget(app.text_input, "Note on the one just labelled").set_value("its twin").run()
    assert list(decided(ballot).advocates().read().note) == ["seen with u7", "its twin"]


def test_a_double_click_labels_one_account(ballot, monkeypatch):
    monkeypatch.setattr(actions, "DOUBLE_CLICK_SECONDS", 600)
    app = press(press(opened("Advocates", ballot, **QUEUE), "Advocate"), "Advocate")
    assert len(decided(ballot).advocates().values()) == 1 and "not counted" in app.toast[0].value


def test_a_label_found_wrong_is_changed(ballot):
    labels = decided(ballot).advocates()
    labels.record((f"u{number}", YES, "") for number in range(5))
    app = press(opened("Advocates", ballot, **{"tabs Accounts": "Import, export and audit"}), "The label is wrong")
    assert sorted(labels.values().values()) == list("01111") and "1 of 1" in said(app)
    press(app, "Undo overturning")
    assert set(labels.values().values()) == {YES}


def test_a_widened_campaign_is_offered_its_labels_and_keeps_its_dates(ballot):
    decided(ballot).advocates("#vote").set("u1", YES, "known")
    app = press(opened("Advocates", ballot, {"terms": "#vote, evidence"}), "Carry over the 1 label of “#vote”")
    assert decided(ballot).advocates("#vote, evidence").read().note.to_dict() == {"u1": "known"}
    app.date_input[0].set_value(date(2024, 1, 3)).run()
    again = opened("Advocates", ballot)
    assert (again.selectbox[0].value, again.date_input[0].value) == ("#vote, evidence", date(2024, 1, 3))


def test_campaigns_that_look_alike_under_pseudonyms_stay_apart():
    rows = [(f"p{n}", f"u{n}", n, f"Vote #Team{'Xavi' if n % 2 else 'Zorba'}") for n in range(10)]
    people = pd.DataFrame({"person_id": ["u0", "u1"], "name": ["TeamZorba", "TeamXavi"]})
    people.loc[2], people.loc[3] = ("u2", "Zorba"), ("u3", "Xavi")
    community = store(Corpus(planted.posts(*rows), people))
    for terms in ("#teamxavi", "#teamzorba"):
        app = opened("Advocates", community, {"terms": terms}, pseudonyms=True)
        assert len(set(app.selectbox[0].options)) == 3
        press(app, "Advocate")
        assert decided(community).campaigns()[0] == terms


def test_an_inbox_with_only_old_questions_opens_on_them():
    community = store(Corpus(planted.posts(("old", "ann", 0, "Why?"), ("news", "bob", 99 * 1_440, "It rains."))))
    assert "1 open question from before the last 14 days" in said(opened("Inbox", community))
    assert "Older backlog holds 1" in said(opened("Inbox", community, {"period": "Recent"}))


def test_an_introduction_is_set_aside_until_it_is_called_a_question():
    rows = [("hi", "ann", 0, "Hi all, I'm Ann, from Leeds."), ("q", "bob", 5, "Hi, I'm Bob. Where is the key?")]
    app = opened("Inbox", store(Corpus(planted.posts(*rows, is_question=True))), **{"tabs Waiting": "Set aside"})
    assert "1 open question from" in said(app) and "an introduction that asks nothing" in said(app)
    app.session_state["tabs Waiting"] = "Set aside"
    assert "2 open questions from" in said(press(app, "This is a question"))
