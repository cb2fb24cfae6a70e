"""The campaign pages on a small screen."""

from tests.browser.dashboard import server
from tests.test_campaigns_page import TOWN

CUT_OFF = """() => [...document.querySelectorAll(
    "[data-testid=stMain], .rows, .dvn-scroller, [data-testid=stMetricValue] *"
)].filter(box => box.scrollWidth > box.clientWidth + 1 && box.clientWidth).map(box => box.className + box.innerText)"""


def test_nothing_is_cut_off_at_1024_pixels_and_a_page_reopens_where_it_was_left(visit, tmp_path):
    TOWN.save(tmp_path / "town")
    with server(tmp_path / "town") as address:
        visitor = visit(address)
        visitor.page.set_viewport_size({"width": 1024, "height": 768})
        visitor.open("Campaigns?campaign=1")
        assert not visitor.page.evaluate(CUT_OFF)
        for name, role in (("Coordination", "radio"), ("Advocates", "link"), ("Overview", "link")):
            visitor.press(name, role)
            assert not visitor.page.evaluate(CUT_OFF), name
        assert "In group 1" in visitor.press("Campaigns", "link")
