"""Running a page without a browser, and reading what it says."""

import html
import re

from streamlit.testing.v1 import AppTest

from seeklib.base.paths import SITE
from seeklib.ui.navigation import PAGES


def opened(page, community, memory=None, address=None, **state):
    app = AppTest.from_file(str(SITE / "app.py"), default_timeout=600).switch_page(PAGES[page][0])
    state |= {"data": str(community.id), f"memory of {community.id}": dict(memory or {})}
    for key, value in state.items():
        app.session_state[key] = value
    app.query_params.update(address or {})
    return app.run()


def with_each_tab(app):
    """Yields the page once with each of its tabs open."""
    yield app
    bars = {bar.key: [tab.label for tab in bar.children.values()] for bar in app.get("tab_container")}
    for key, labels in reversed(bars.items()):  # inner tabs first, while they are on show
        for label in labels[1:]:
            app.session_state[key] = label
            yield app.run()


def said(app):
    """All the text in the page's body."""
    assert not app.exception, [(error.message, error.stack_trace[-3:]) for error in app.exception]
    paragraphs = [re.sub(r"(?s)<style>.*?</style>|<[^>]+>", " ", part.proto.body) for part in app.main.get("html")]
    alerts = [alert.value for kind in ("info", "warning", "error", "success") for alert in app.main.get(kind)]
    return " ".join(" ".join([*map(html.unescape, paragraphs), *map(unescaped, alerts)]).split())


def unescaped(markdown):
    return re.sub(r"\\(.)", r"\1", markdown)


def widget(widgets, start):
    """The first whose label starts like this."""
    return next(found for found in widgets if unescaped(found.label).startswith(start))


def press(app, start):
    return widget(app.button, start).click().run()
