"""The daily round: what inference closes, what became of assignments, and the Inbox page that shows both."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from seeklib import Corpus, Router
from seeklib.analysis import MEANING
from seeklib.community import assignments, inbox, threads
from seeklib.ui import actions, similar
from seeklib.views.assignments import effect
from seeklib.views.display import Display
from seeklib.workspace.decisions import Decisions
from tests import planted
from tests.pages import opened, press, said, widget, with_each_tab
from tests.test_chat import PEOPLE, talk
from tests.workspaces import store

DAY = 1_440


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(actions, "DOUBLE_CLICK_SECONDS", 0)


def test_follow_ups_fold_under_their_thread_and_each_post_names_its_link():
    rows = [
        ("q", "ann", 0, "Why no sound?"),
        ("more", "ann", 1, "Is it the driver?", "q"),
        ("back", "bob", 2, "Which card?", "more"),
        ("new", "ann", 3, "And how do I print?", "back"),
        ("r", "cy", 4, "Where is it?"),
        ("bump", "cy", 5, "Still looking.", "r"),
        ("threaded", "di", 6, "Here.", "bump"),
        ("s", "ed", 7, "When?"),
        ("given", "di", 8, "Now.", "s"),
    ]
    inferred = [row[0] in ("more", "back", "new", "bump") for row in rows]
    corpus = Corpus(planted.posts(*rows, reply_inferred=inferred))
    assert threads.follow_ups(corpus).to_dict() == {1: 0, 2: 0}
    assert list(threads.probably_answered(corpus)) == [0, 4]
    assert threads.joined_posts(corpus, 0).to_dict() == {1: 1, 2: 2}
    assert threads.joined_posts(corpus, 4).to_dict() == {6: 5}


def test_the_backlog_opens_on_newer_questions_of_people_who_are_still_around():
    rows = [
        ("ancient", "ann", 0, "Why?"),
        ("present", "bob", 1_000 * DAY, "How?"),
        ("voted", "cy", 1_001 * DAY, "Where?"),
        ("gone", "di", 1_002 * DAY, "When?"),
        ("hello", "bob", 1_100 * DAY, "Good morning."),
    ]
    router = Router("random").fit(Corpus(planted.posts(*rows, score=[0, 0, 5, 0, 0])))
    assert list(inbox.open_questions(router, backlog=True).question_id) == ["present", "voted", "gone", "ancient"]


def rounds(answered):
    """Questions all open at minute 100; those that are `answered` get their reply a day later."""
    rows = [(f"q{n}", f"u{n}", n, "Why?") for n in range(len(answered))]
    rows += [(f"a{n}", "bob", DAY + n, "So.", f"q{n}") for n in np.flatnonzero(answered)]
    return Corpus(planted.posts(*rows, ("last", "cy", 2 * DAY, "Bye.")))


def assigning(numbers, person="bob"):
    since = planted.START + pd.Timedelta(minutes=100)
    return pd.DataFrame({"question_id": [f"q{n}" for n in numbers], "person_id": person, "since": since})


def test_outcomes_say_who_answered():
    table = assignments.outcomes(rounds([1, 1, 0]), assigning([0, 1, 2, 99], ["bob", "cy", "bob", "bob"]))
    assert list(table.outcome) == ["assignee", "someone else", "open"]
    assert list(table.answer) == [3, 4, -1]


def test_an_effect_is_stated_only_beyond_chance():
    corpus = rounds(np.arange(40) < 16)
    helped = assignments.compare(corpus, assigning([*range(12), 30, 31]))
    assert helped.expected == pytest.approx(14 * 4 / 26)
    assert helped.p == pytest.approx(2 * fisher_exact([[12, 2], [4, 22]], "greater").pvalue)
    assert "more than chance" in effect(helped, Display(corpus)).finding
    random = np.random.default_rng(0)
    shuffled = [assignments.compare(corpus, assigning(random.permutation(40)[:14])) for _ in range(20)]
    assert sum("than chance" in effect(comparison, Display(corpus)).finding for comparison in shuffled) <= 1


def test_questions_of_another_age_are_no_comparison():
    old = planted.posts(*[(f"old{n}", "ann", -300 * DAY - n, "Why?") for n in range(20)])
    corpus = Corpus([old, rounds(np.ones(10)).posts])
    assert "cannot be told" in effect(assignments.compare(corpus, assigning(range(10))), Display(corpus)).finding


def test_corrections_count_at_once_refit_nothing_and_can_be_undone(monkeypatch):
    chat = store(Corpus(talk(), PEOPLE))
    app = opened("Inbox", chat)
    assert "1 open question" in said(app) and "2 are probably answered" in said(app)
    monkeypatch.setattr("seeklib.routing.router.WaitModel", None)
    assert "0 open questions" in said(press(app, "Not a question"))
    app.session_state["tabs Waiting"] = "Not questions"
    assert "you marked it as no question" in said(app.run())
    app.session_state["tabs Waiting"] = "Not questions"
    assert "1 open question" in said(press(app, "This is a question"))
    app.session_state["tabs Waiting"] = "Probably answered"
    assert "cy asked back, 3 minutes later (inferred link): @Ann Lee which wifi" in said(app.run())
    app.session_state["tabs Waiting"] = "Probably answered"
    assert "2 open questions" in said(press(app, "Not a reply to this"))
    assert "1 open question" in said(press(app, "Undo overruling the link of “open the printer"))


def test_inference_can_be_switched_off():
    chat = store(Corpus(talk(), PEOPLE))
    widget(opened("Inbox", chat).toggle, "Infer replies").set_value(False).run()
    assert "4 open questions" in said(opened("Inbox", chat))


def test_an_assignment_to_anyone_is_followed_into_later_exports():
    rows = [
        ("old", "di", 0, "Which glaze suits a teapot?"),
        ("tip", "bob", 5, "A tenmoku.", "old"),
        ("q", "ann", 60, "What glaze suits my teapot?"),
        ("hi", "cy", 70, "Hello."),
    ]
    club = store(Corpus(planted.posts(*rows, url=[f"https://example.org/{row[0]}" for row in rows])))
    app = opened("Inbox", club, {"assignee of q": "cy", "to exclude": "cy"}, **{"who q": True})
    assert "Answered before" in said(app) and "bob replied: A tenmoku." in said(app)
    next(button for button in app.button if button.label == "Assign").click().run()
    assert app.code[0].value.startswith("Hi cy,") and "https://example.org/q" in app.code[0].value
    assert "holds 1 open assignment" in said(app)
    assert "Excluded, but still holding" in said(press(app, "Exclude"))

    store(Corpus(planted.posts(("later", "di", 400 * DAY, "Happy new year."))))
    text = " ".join(said(page) for page in with_each_tab(opened("Inbox", club)))
    assert "and 1 older assignment" in text and "1 assignment: 1 still waiting" in text
    assert "1 open assignment and 0 suggestions fall on 1 person" in text
    store(Corpus(planted.posts(("answer", "cy", 401 * DAY, "Celadon.", "q"))))
    assert "1 answered by the assignee" in said(opened("Inbox", club))


def test_withdrawn_assignments_still_count_in_the_comparison():
    corpus = rounds([0, 0])
    decisions = Decisions(corpus, store(corpus).id)
    decisions.assign({"q0": "bob", "q1": "cy"})
    decisions.dismiss("q0")
    assert list(decisions.assignments().question_id) == ["q1"]
    assert list(decisions.assignments(ever=True).since) == [corpus.now] * 2


def test_no_model_is_fetched_before_the_button_that_states_its_size(monkeypatch):
    fetched = []

    class Model:
        def __init__(self, name, fetch):
            self.name = name
            fetched.append(name)

        def checked(self):
            return self

    monkeypatch.setattr(similar, "SentenceModel", Model)
    monkeypatch.setattr("seeklib.text.meaning._local_files", lambda name: None)
    club = store(rounds([1, 0]))
    app = opened("Inbox", club)
    assert not fetched
    press(app, "Match by meaning (downloads 24 MB)")
    assert fetched == [Decisions(None, club.id).setting(MEANING)] == ["Xenova/all-MiniLM-L6-v2"]


def test_ask_shows_what_was_answered_before(command):
    store(Corpus(planted.posts(("q", "di", 0, "Which glaze suits a teapot?"), ("a", "bob", 5, "A tenmoku.", "q"))))
    assert "bob replied: A tenmoku." in command("ask", "club", "What glaze suits my teapot?")[1]
    assert "Answered before" not in command("ask", "club", "Where can I park?")[1]


def test_the_chance_of_an_answer_follows_the_recent_rate():
    random = np.random.default_rng(0)
    answered = random.random(900) < np.where(np.arange(900) < 500, 0.9, 0.5)
    rows = [(f"q{n}", f"u{n % 50}", n * 300, "Why so?") for n in range(900)]
    rows += [(f"a{n}", "bob", n * 300 + 9, "So.", f"q{n}") for n in np.flatnonzero(answered)]
    router = Router("random").fit(Corpus(planted.posts(*rows)), planted.START + pd.Timedelta(minutes=500 * 300))
    assert router.wait(router.past_question("q499"))["p_answer_24h"] > 0.8
    for question in ("How now?", router.past_question("q899")):
        assert router.wait(question)["p_answer_24h"] == pytest.approx(answered[-200:].mean(), abs=0.1)


def test_the_reader_marks_an_inferred_link_and_overrules_it():
    app = opened("Posts", store(Corpus(talk(), PEOPLE)))
    app.query_params["ids"] = "settings"
    assert "Inferred to reply to Ann Roe: how do I add" in said(app.run())
    press(press(app, "Its inferred link is wrong"), "Apply them everywhere now")
    assert "Inferred to reply to Ann Roe" not in said(app)


def test_pseudonyms_reach_every_tab_and_the_message():
    people = PEOPLE.assign(name=["Annika", "Bertram", "Cyrus", "Dilys", "Edmund"])
    corpus = Corpus(talk(), people)
    chat = store(corpus)
    Decisions(corpus, chat.id).assign({"backup": "U4"})
    for app in with_each_tab(opened("Inbox", chat, pseudonyms=True)):
        shown = [part.proto.body for part in app.get("html")] + [part.value for part in (*app.code, *app.markdown)]
        assert said(app) and not re.search("|".join([*people.name, r"\bU\d"]), " ".join(shown))
