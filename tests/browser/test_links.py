"""From a figure to its posts, a thread and a person, and back."""

import pandas as pd
import pytest

from seeklib import Corpus
from tests import planted
from tests.browser.dashboard import server


@pytest.fixture
def visitor(visit, tmp_path):
    people = pd.DataFrame({"person_id": ["bikes_1", "garden_1"], "name": ["Ann Quill", "Quill, Ann"]})
    Corpus(**planted.forum(200), people=people).save(tmp_path / "forum")
    with server(tmp_path / "forum") as address:
        yield visit(address)


def back(visitor):
    visitor.page.go_back()
    return visitor.settle()


def test_every_step_has_an_address_and_back_undoes_it(visitor):
    page = visitor.page
    visitor.open("Posts?days=30")
    page.evaluate("window.neverReloaded = true")
    found = visitor.type("Search", "saddle")
    assert "query=saddle" in page.url and set(visitor.main.locator("mark").all_inner_texts()) == {"saddle"}
    assert f"{len(pd.read_csv(visitor.download('CSV')))} posts by" in found

    assert "A thread of" in visitor.press("Thread of", "link")
    assert "bikes_expert is active" in visitor.press("bikes_expert", "link") and "days=30" in page.url
    assert "A thread of" in back(visitor)
    assert back(visitor) == found

    box = visitor.main.locator(".barlayer .point path").last.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_url("**since=**")
    assert visitor.settle() != found and "query=saddle" in page.url
    assert back(visitor) == found
    back(visitor)
    assert page.get_by_label("Search", exact=True).input_value() == ""

    assert "Counted in the 30 days to" in visitor.press("Overview", "link")
    questions = visitor.main.get_by_test_id("stMetricValue").first.inner_text()
    assert f"{questions} posts by" in visitor.press("Questions", "link")
    assert page.evaluate("window.neverReloaded")

    visitor.open("Posts?author=bikes_expert")
    page.get_by_text("Pseudonyms").click()
    assert "bikes_expert" not in visitor.settle() + page.url + page.content()
    thread = visitor.press("Thread of", "link")
    assert "A thread of" in thread and visitor.open(page.url.removeprefix(f"{visitor.address}/")) == thread

    visitor.open("People")
    page.get_by_text("The same person?").click()
    assert "is merged into" in visitor.press("Merge")
    assert "is merged into" not in visitor.press("Undo")
