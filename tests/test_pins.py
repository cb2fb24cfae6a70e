"""Pins: made on any page, stored, rebuilt from newer data, and printed without names or posts."""

import html
import re
from dataclasses import replace

import pandas as pd
import pytest

from seeklib import Corpus, report
from seeklib.analysis import Analysis
from seeklib.report.pinboard import Pinboard
from seeklib.report.pins import Pin, is_outdated, rebuild
from seeklib.report.pins import views as all_views
from seeklib.report.withholding import WITHHELD, own_words
from seeklib.ui import show
from seeklib.ui.composing import OUTDATED
from seeklib.workspace import additions, communities, database
from tests import planted
from tests.pages import opened, press, said, widget, with_each_tab
from tests.test_pages import everything
from tests.workspaces import store

DAY = 1_440
CHARTS = "What each signal added, and when these people are around"
SECRET = "my landlord hides the marmalade behind the third radiator on Sundays"


def week(number):
    """Ten posts by Zebulon Quarrender and Ottoline Vexley, in a week of their own."""
    rows = [(f"w{number}p{n}", f"uid_{n % 2}", (7 * number + n / 2) * DAY, f"{SECRET} {n}") for n in range(10)]
    people = pd.DataFrame({"person_id": ["uid_0", "uid_1"], "name": ["Zebulon Quarrender", "Ottoline Vexley"]})
    return Corpus(planted.posts(*rows), people)


def analysis_of(community):
    return Analysis.as_decided(additions.reopen(community), community.id)


def finding(community, pin):
    analysis = analysis_of(community)
    return rebuild(analysis, analysis.display_for(pseudonyms=False), pin).finding


def all_text(page):
    """With the charts' data, and less Plotly's own code."""
    return html.unescape(re.sub(r"(?s)<script>/\*\*.*?</script>", "", page)).lower()


def test_every_pin_on_every_page_gives_the_page_s_finding_and_prints_no_name_or_post(monkeypatch):
    corpus = everything()
    community = store(corpus)
    analysis = analysis_of(community)
    display = analysis.display_for(pseudonyms=False)
    offered = []
    monkeypatch.setattr(show, "pin_button", offered.append)
    pins = {}
    visits = [
        ("Overview", {}, {"days": "7"}),
        ("Posts", {}, {"query": "chain", "author": "bikes_expert"}),
        ("Posts", {}, {"ids": "q3"}),
        ("People", {}, {}),
        ("People", {}, {"author": "bikes_expert"}),
        *(("Campaigns", {}, {"section": section}) for section in ("campaigns", "camps", "coordination", "compare")),
        ("Inbox", {"days": 400}, {}),
        ("Route a question", {"text": f"@bikes_expert {SECRET}?", "asker": "bikes_3", "method": "timely"}, {}),
        ("Route a question", {"source": "A past question", "blend slider alpha from 1.0": 5.0, CHARTS: True}, {}),
        ("Foci", {"foci k": 3}, {}),
        ("Experts", {}, {}),
        ("Experts", {"subject": "bikes_expert chain"}, {}),
        ("Advocates", {}, {}),
        ("Rhetorical", {}, {}),
        ("Evaluate", {"task": "advocates"}, {}),
    ]
    for page, memory, address in visits:
        for app in with_each_tab(opened(page, community, memory, address)):
            for pin in (pin for pin in offered if pin.key not in pins):
                pins[pin.key] = pin
                found = rebuild(analysis, display, pin).finding.split(": ", 1)[-1]  # less its topic
                if pin.view == "open questions":  # the report words it for outsiders
                    found = f"{found.split()[0]} open question"
                assert found in said(app) or pin.view == "everyone", pin
            offered.clear()
    views = {pin.view for pin in pins.values()}
    for prefix in ("route: ", "foci: ", "experts: ", "advocates: ", "rhetorical: "):
        assert {name for name, _ in all_views() if name.startswith(prefix)} <= views
    assert {"changes", "matches", "post", "profile", "camps", "open questions", "evaluate: scores"} <= views

    Pinboard(analysis).set_pins(list(pins.values()))
    names = [name.lower() for name in corpus.posts.author_id.unique() if "_" in name]
    texts = [text.lower()[:40] for text in corpus.posts.text.unique() if len(text) > 25]
    named = all_text(report.build(analysis, real_names=True))
    assert "bikes_expert" in named
    assert SECRET.lower() in named
    assert any(text in named for text in texts)
    hidden = all_text(report.build(analysis))
    assert hidden.count("<article") >= len(pins)
    assert not [secret for secret in [*names, *texts, "marmalade"] if secret in hidden]


def test_the_analyst_s_words_name_nobody_and_quote_no_post():
    analysis = analysis_of(store(week(0)))
    board = Pinboard(analysis)
    note = f"ask zebulon quarrender (uid_0), who said {SECRET}, and “the third radiator”. See https://vexley.example/a"
    post = Pin("post", {"ids": "w0p1"}, "Vexley leads", note, "About Ottoline")
    board.set_pins([post, Pin("matches", {"query": f'"{SECRET}"'}), Pin("matches", {"query": "Quarrender"})])
    board.add(Pin("profile", {"author": "Gone Person"}))
    board.set_title("For Ottoline Vexley")
    secrets = ["zebulon", "quarrender", "ottoline", "vexley", "uid_0", "marmalade", "radiator", "gone person"]
    named = all_text(report.build(analysis, real_names=True))
    hidden = all_text(report.build(analysis))
    assert [secret for secret in secrets if secret in named] == secrets
    assert not [secret for secret in secrets if secret in hidden]
    display = analysis.display_for(pseudonyms=True)
    her = display.names(["uid_1"])[0]
    assert f"a post by {her.lower()} on 1 jan" in all_text(report.build(analysis, pins=[replace(post, headline="")]))
    assert own_words(display, f"Thanks, {her} and Ottoline Vexley") == f"Thanks, {her} and {her}"
    assert own_words(display, "“Our own best words” and “the third radiator”") == f"“Our own best words” and {WITHHELD}"


def test_a_short_name_and_a_short_post_are_kept_out_of_a_headline():
    display = Analysis(Corpus(planted.posts(("1", "p6", 0, "Close the old bridge! https://a.example/b")))).display_for(
        pseudonyms=True
    )
    assert own_words(display, "p6 wrote 6 posts.") == f"{display.names(['p6'])[0]} wrote 6 posts."
    assert own_words(display, "Typical: Close the old bridge!") == f"Typical: {WITHHELD}"
    assert own_words(display, "Some want to close the old bridge.") == "Some want to close the old bridge."


def test_a_relative_period_moves_with_an_export_and_marks_the_headline_while_a_dated_one_stays(command, tmp_path):
    community = store(week(0))
    board = Pinboard(analysis_of(community))
    relative = Pin("matches", {"days": "2"})
    dated = Pin("matches", {"since": "2024-01-01", "until": "2024-01-02"})
    board.rewrite(relative, "Quiet of late")
    board.rewrite(dated, "A slow start")
    assert command("report", "club", "--out", tmp_path / "r.html")[2].count("changed") == 0
    before = finding(community, dated)
    store(week(1))
    assert "to 12 Jan" in finding(community, relative)
    assert finding(community, dated) == before
    analysis = analysis_of(community)
    for display in map(analysis.display_for, (True, False)):
        assert [is_outdated(pin, rebuild(analysis, display, pin)) for pin in Pinboard(analysis).pins] == [True, False]
    status, _, errors = command("report", "club", "--out", tmp_path / "r.html")
    assert status == 0
    assert "Quiet of late" in errors
    assert "A slow start" not in errors
    assert "A slow start" in (tmp_path / "r.html").read_text()


def test_pins_are_made_arranged_reworded_and_taken_back_on_the_pages():
    community = store(week(0))

    def stored():
        return Pinboard(analysis_of(community)).pins

    app = opened("Posts", community, address={"query": "marmalade", "days": "2"})
    for _ in range(3):
        next(button for button in app.button if button.label == "Pin").click().run()
    assert [pin.view for pin in stored()] == ["matches", "timeline", "writers"]
    assert stored()[0].settings == {"query": "marmalade", "days": "2"}
    press(app, "Pinned")
    assert [pin.view for pin in stored()] == ["timeline", "writers"]

    app = opened("Report", community)
    widget(app.text_area, "Headline").set_value("Typed just before the click")
    press(app, "Down")
    assert [(pin.view, bool(pin.headline)) for pin in stored()] == [("writers", False), ("timeline", True)]
    press(app, "Undo")
    press(app, "Undo")
    press(app, "Down")
    widget(app.text_area, "Headline").set_value("Zebulon Quarrender writes most").run()
    widget(app.text_area, "Note").set_value("As ever").run()
    widget(app.text_input, "Title").set_value("Our week").run()
    assert (stored()[0].headline, stored()[0].note) == ("Zebulon Quarrender writes most", "As ever")
    assert "The report prints:" in said(app)
    assert "<h1>Our week</h1>" in app.get("iframe")[0].proto.srcdoc
    press(app, "Remove all")
    assert not stored()
    press(app, "Undo")
    assert len(stored()) == 2

    store(week(1))
    app = opened("Report", community)
    assert OUTDATED in said(app)
    assert OUTDATED not in said(press(app, "Mine still holds"))
    press(app, "Add the community review")
    assert stored()[0].note == "As ever"
    assert "changes" in [pin.view for pin in stored()[2:]]

    communities.delete(community)
    assert not database.query("SELECT * FROM decisions")


@pytest.mark.parametrize("page", ["Overview", "Report"])
def test_while_presenting_neither_the_key_nor_a_name_is_a_click_away(page):
    community = store(week(0))
    Pinboard(analysis_of(community)).add(Pin("writers", headline="Zebulon Quarrender", note="Ottoline Vexley"))
    app = opened(page, community, pseudonyms=True)
    assert not [button for button in app.get("download_button") if "key" in button.proto.label.lower()]
    assert not app.main.toggle
    assert not re.search("Zebulon|Vexley", said(app) + " ".join(box.value for box in app.text_area))
