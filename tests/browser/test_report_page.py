"""Composing a report in a real browser, and bringing it up to date."""

from seeklib.report.document import OUTDATED
from tests.browser.dashboard import server
from tests.test_pins import week
from tests.workspaces import store


def test_pin_reorder_rewrite_add_an_export_and_see_the_mark(visit):
    community = store(week(0))
    with server() as address:
        visitor = visit(address)
        page = visitor.page
        visitor.open(f"Posts?data={community.id}&query=marmalade")
        for _ in range(2):
            page.locator("[class*=st-key-pin-off] button:visible").first.click()
            visitor.settle()
        assert page.locator("[class*=st-key-pin-on]").count() == 2

        visitor.open(f"Report?data={community.id}")
        visitor.press("Down")
        headline = page.get_by_label("Headline", exact=True).last
        assert headline.input_value() == "Posts with “marmalade”: 10 posts by 2 people."
        headline.fill("Ten posts on marmalade")
        headline.blur()
        visitor.settle()
        preview = page.frame_locator("[data-testid=stMain] iframe")
        preview.locator("article").last.get_by_text("Ten posts on marmalade").wait_for()
        assert not preview.get_by_text(OUTDATED).count()

        store(week(1))
        assert "It now says: Posts with “marmalade”: 20 posts by 2 people." in visitor.open(
            f"Report?data={community.id}"
        )
        assert OUTDATED in preview.locator("article").last.inner_text()
        assert "Ten posts on marmalade" in visitor.download("Download the report").read_text("utf-8")
