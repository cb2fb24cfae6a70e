"""Every page and tab works, or says what it lacks, however little the data holds."""

import pytest
from streamlit.testing.v1 import AppTest

from seeklib import Corpus, load
from seeklib.base.paths import SAMPLE, SITE
from seeklib.evaluation.tasks import TASKS
from seeklib.ui.navigation import PAGES
from seeklib.workspace import datasets
from tests import planted


def everything():
    """Small, yet with answers, ties and both kinds of label, so that every part of every page is drawn."""
    forum, (campaign, advocates), (musings, rhetorical) = planted.forum(60), planted.campaign(), planted.musings(30)
    posts = [forum["posts"], campaign.posts, musings.posts.assign(post_id="m" + musings.posts.post_id)]
    labels = (truth.rename_axis("id").reset_index(name="label") for truth in (advocates, rhetorical.add_prefix("m")))
    return Corpus(posts, None, [forum["ties"], campaign.ties], *labels)


DATA = {
    "everything": everything,
    "ten rows": lambda: load(SAMPLE / "example_posts.csv"),
    "one empty post": lambda: Corpus(planted.posts(("1", "ann", 0, ""))),
    "no authors": lambda: Corpus(planted.posts(("1", None, 0, "Why?"), ("2", None, 5, "So.", "1"))),
    "no replies": lambda: planted.musings(30)[0],
    "no times": lambda: Corpus(planted.posts(("1", "a", 0, "Why?"), ("2", "b", 1, "How?")).assign(created_at=None)),
}


def opened(page, digest, memory=None):
    """Yields the page once with each of its tabs open."""
    app = AppTest.from_file(str(SITE / "app.py"), default_timeout=600).switch_page(PAGES[page][0])
    app.session_state["data"], app.session_state[f"memory {digest}"] = digest, dict(memory or {})
    yield app.run()
    bars = {}
    for bar in app.get("tab_container"):
        labels = [tab.label for tab in bar.children.values()]
        bars[bar.key] = labels
    for key, labels in reversed(bars.items()):  # inner tabs first, while they are on show
        for label in labels[1:]:
            app.session_state[key] = label
            yield app.run()


def problems(page, digest):
    memories = {"Evaluate": [{"task": task} for task in TASKS], "Route a question": [{}, {"source": "A past question"}]}
    return [
        (error.message, error.stack_trace[-3:])
        for memory in memories.get(page, [{}])
        for app in opened(page, digest, memory)
        for error in app.exception
    ]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("data", DATA)
def test_no_page_fails(data, page):
    datasets.store(corpus := DATA[data]())
    assert not problems(page, corpus.digest)


def test_a_page_names_the_column_that_would_switch_it_on():
    datasets.store(corpus := DATA["no replies"]())
    assert r"reply\_to" in next(opened("Experts", corpus.digest)).info[0].value


def test_each_tab_is_visited(forum):
    datasets.store(forum)
    shown = [[table.proto.body for table in app.get("html")] for app in opened("Experts", forum.digest)]
    assert len(shown) == 3 and len(set(map(str, shown))) == 3


def test_pseudonyms_do_not_change_the_question(forum):
    datasets.store(forum)
    app = next(opened("Route a question", forum.digest, {"text": "@bikes_expert which chain?"}))
    app.toggle(key="pseudonyms").set_value(True).run()
    assert "bikes_expert" not in app.text_input[0].value
    assert app.toggle(key="pseudonyms").set_value(False).run().text_input[0].value == "@bikes_expert which chain?"
