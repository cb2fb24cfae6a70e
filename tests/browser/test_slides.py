"""The report file in a browser: as slides, on a phone and in print."""

import pytest

from seeklib import Corpus, report
from seeklib.analysis import Analysis
from seeklib.report.pins import Pin
from tests import planted


@pytest.fixture
def page(visit, tmp_path):
    pins = [Pin("outcomes", headline="First"), Pin("load", headline="Second"), Pin("waits", headline="Third")]
    path = tmp_path / "report.html"
    path.write_text(report.build(Analysis(Corpus(**planted.forum(60))), pins=pins), "utf-8")
    page = visit(path.as_uri()).page
    page.goto(path.as_uri())
    return page


def test_the_arrow_keys_move_through_one_finding_at_a_time(page):
    page.get_by_role("button", name="Present").click()
    seen = []
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
        seen += page.locator("h3:visible").all_inner_texts()
    assert seen == ["First", "Second", "First", "Second", "Third", "Third"]
    page.locator(".current .bars .point").nth(2).hover(force=True)
    assert page.locator(".hovertext").text_content().endswith("%")
    for _ in range(2):
        page.keyboard.press("ArrowLeft")
    assert page.locator(".current .ytick").first.bounding_box()["x"] >= page.locator(".current").bounding_box()["x"]
    page.keyboard.press("Escape")
    assert page.locator("h3:visible").count() == 3


def test_it_fits_a_phone_and_prints_at_full_width(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.locator("summary").first.click()
    page.wait_for_function("() => document.documentElement.scrollWidth <= 375", timeout=10_000)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".main-svg").first.get_attribute("width") == "680"
