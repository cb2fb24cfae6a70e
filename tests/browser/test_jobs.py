"""The analyst's jobs, from start to finish."""

import re

import pandas as pd
from playwright.sync_api import expect

from seeklib import Corpus
from seeklib.workspace.decisions import Decisions
from tests import planted
from tests.browser.dashboard import PATHS, PATIENCE_MS, server
from tests.workspaces import store


def test_each_page_opens_by_deep_link_and_a_typed_question_is_routed(visit):
    with server() as address:
        visitor = visit(address)
        assert "Ask " in visitor.open("Route")
        example = visitor.column(2)
        visitor.type("Question", "My bike chain keeps slipping. Who can adjust the gears?")
        assert len(ranking := visitor.column(2)) == 10 and ranking != example
        assert "similar question" in " ".join(visitor.column(5))
        assert ranking[0] in visitor.press("Methods side by side", "tab")
        for path in (path for path in PATHS if path != "Evaluate"):  # slow on the sample; test_safety opens it
            assert len(visitor.open(path)) > 300, path
            expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("Synthetic")
            assert visitor.page.get_by_test_id("stSidebar").get_by_test_id("stPageLink").count() == len(PATHS)


def test_labels_and_the_changed_ranking_survive_a_restart(visit, tmp_path):
    def ranking():
        visitor.press("Accounts", "tab")
        return pd.read_csv(visitor.download("Accounts as CSV")).set_index("id")

    planted.campaign()[0].save(tmp_path / "data")
    with server(tmp_path / "data") as address:
        visitor = visit(address)
        assert "lead and not a classification" in visitor.open("Advocates")
        before = ranking()
        visitor.press("Labelling queue", "tab")
        visitor.page.get_by_role("button", name="Advocate", exact=True).dblclick(delay=100)
        assert "1 label so far" in visitor.settle()
        visitor.page.wait_for_timeout(700)
        visitor.press("Advocate", exact=True)
        visitor.page.wait_for_timeout(700)
        assert "3 labels so far" in visitor.press("Not an advocate")
        labelled = ranking()
    with server(tmp_path / "data") as address:
        visitor = visit(address)
        assert "2 are labelled as advocates" in visitor.open("Advocates")
        pd.testing.assert_frame_equal(ranking(), labelled)
    assert sorted(labelled.label.dropna()) == [0, 1, 1] and list(labelled.index) != list(before.index)


def test_from_the_inbox_to_a_question_to_an_overruled_verdict_to_the_assignments(visit, tmp_path, forum):
    rant = "Who on earth thought this was a good idea?!"
    extra = planted.posts(("rant", "bikes_2", 134_000, rant), is_question=True)
    labels = pd.DataFrame({"id": ["rant"], "label": [1]})
    Corpus([forum.posts, extra], rhetorical=labels).save(tmp_path / "data")
    with server(tmp_path / "data") as address:
        visitor = visit(address)
        assert rant not in visitor.open("Inbox")
        assert rant in visitor.press("Set aside", "tab")
        assert "Set aside as rhetorical." in visitor.press("See why")
        assert "Kept as a real question." in visitor.press("A real question")
        visitor.press("Inbox", "link")
        assert visitor.page.get_by_role("tab", selected=True).inner_text() == "Set aside"  # as it was left
        visitor.press("Waiting", "tab")
        assert "0 unassigned" in visitor.press("Assign each to its first suggestion")
        table = pd.read_csv(visitor.download("Assignments as CSV")).set_index("question_id")
    assert table.text["rant"] == rant and table.assigned_to.notna().all()


def test_uploads_are_mapped_added_when_asked_and_reopened(visit):
    def upload(name, content, then):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        visitor.page.locator("input[type=file]").first.set_input_files(file)
        visitor.main.get_by_text(then).wait_for()
        return visitor.settle()

    with server() as address:
        visitor = visit(address)
        visitor.open("Data")
        first = b"wer;date;text\nann;01/02/2024;Why?\nbob;01/03/2024;So\n"
        assert "--map" not in upload("odd.csv", first, "previous data is still in place")
        visitor.page.get_by_role("combobox", name="Author").first.click()
        visitor.press("wer", "option")
        visitor.press("Load with these columns")
        assert "2 posts by 2 people, from 1 Feb 2024 to 1 Mar 2024" in visitor.press("The day comes first")
        assert "2 posts by 2 people" in upload(
            "next.csv", b"wer;date;text\ncy;15/03/2024;How?\n", "Where do they belong?"
        )
        assert "3 posts by 3 people" in visitor.press("Add to this community")
        visitor.press("Add labels, people or ties", "tab")
        visitor.page.locator("input[type=file]").last.set_input_files(
            {"name": "known.txt", "mimeType": "text/plain", "buffer": b"@ann\n@zed\n"}
        )
        expect(visitor.main).to_contain_text("Matching nothing in the posts (1): @zed", timeout=PATIENCE_MS)
        assert "Added 1 row of advocate labels" in visitor.press("Add to this community")

        other_tab = visit(address)
        assert "3 posts by 3 people" in other_tab.open("Data")
        other_tab.press("Stored communities", "tab")
        other_tab.press("Delete")
        assert "odd.csv" not in other_tab.press("Delete everything")


def test_a_click_on_the_map_or_the_grid_does_what_it_says(visit):
    community = store(Corpus(**planted.forum(200)))
    with server() as address:
        visitor = visit(address)
        visitor.open("Route")
        visitor.type("Question", planted.SUBJECTS["garden"])
        visitor.main.locator(".scatterlayer .trace:has(.point):not(:has(text))").first.locator(".point").first.click(
            force=True
        )
        visitor.page.wait_for_url("**/Posts?*")
        assert "A thread of" in visitor.settle() and "garden_" in visitor.settle()

        visitor.open("Evaluate")
        visitor.press("Social foci", "radio")
        visitor.press("Best settings", "tab")
        cells = visitor.main.locator(".barlayer .point")
        values = [float(text[:5]) for text in cells.locator("text").all_text_contents()]
        cells.nth(values.index(min(values))).locator("path").click(position={"x": 9, "y": 9}, force=True)
        expect(visitor.page.get_by_test_id("stToast")).to_contain_text(re.compile("no better than|too few cases"))
    assert not Decisions(None, community.id).setting("methods")


def test_five_visitors_get_their_own_data_and_answers(visit):
    forum = Corpus(**planted.forum(60))
    corpora = [Corpus(forum.posts.assign(author_id=f"v{number}_" + forum.posts.author_id)) for number in range(5)]
    subjects = [*planted.SUBJECTS, *planted.SUBJECTS][:5]
    stored = [store(corpus, f"club {number}") for number, corpus in enumerate(corpora)]
    with server() as address:
        visitors = [visit(address) for _ in corpora]
        for visitor, community in zip(visitors, stored, strict=True):
            visitor.page.goto(f"{address}/Route?data={community.id}")
        for visitor, subject in zip(visitors, subjects, strict=True):
            visitor.type("Tags", subject)
            visitor.type("Question", planted.SUBJECTS[subject])
        firsts = [visitor.column(2)[0] for visitor in visitors]
    assert firsts == [f"v{number}_{subject}_expert" for number, subject in enumerate(subjects)]


def test_the_address_reopens_a_view_and_back_returns_to_it(visit):
    store(Corpus(**planted.forum(60)))
    with server() as address:
        visitor = visit(address)
        visitor.open("Route")
        visitor.type("Question", "Which </script> flour?")
        ranking = visitor.press("Methods side by side", "tab")
        reopened = visit(address)
        assert reopened.open(visitor.page.url.removeprefix(f"{address}/")) == ranking
        assert reopened.page.get_by_label("Question", exact=True).input_value() == "Which </script> flour?"
        visitor.press("Foci", "link")
        assert visitor.page.get_by_label("Question", exact=True).input_value() == "Which </script> flour?"
        visitor.page.go_back()
        assert visitor.settle() == ranking
