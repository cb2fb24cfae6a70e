"""Every page and tab works, or says what it lacks, however little the data holds."""

import re

import pytest

from seeklib import Corpus, load
from seeklib.base.paths import SAMPLE
from seeklib.evaluation.tasks import TASKS
from seeklib.ui.navigation import PAGES
from seeklib.workspace import additions
from tests import planted
from tests.pages import opened, press, said, with_each_tab
from tests.workspaces import store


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
EXPECTED = {
    ("everything", "Data"): ["Advocate labels", "Nothing had to be mended or skipped."],
    ("everything", "Inbox"): ["1 open question from the last", "suggestions fall on"],
    ("everything", "Route a question"): ["_expert", "The question lands near", "The model had not seen this question"],
    ("everything", "Foci"): ["This circle of", "Of these contacts"],
    ("everything", "Experts"): ["_expert leads on", "has the most questions for each regular"],
    ("everything", "Advocates"): ["15 are labelled as advocates", "use more words of reasoning"],
    ("everything", "Rhetorical"): ["set aside as rhetorical", "30 labels so far, 10 of them"],
    ("everything", "Evaluate"): ["too early to tell", "ranked an advocate above another account"],
    ("ten rows", "Data"): ["10 posts by"],
    ("no replies", "Experts"): ["reply_to"],
    ("one empty post", "Inbox"): ["is_question"],
    ("one empty post", "Advocates"): ["Fewer than two accounts"],
    ("no times", "Route a question"): ["created_at"],
}


def texts(page, community):
    memories = {"Evaluate": [{"task": task} for task in TASKS], "Route a question": [{}, {"source": "A past question"}]}
    return [said(app) for memory in memories.get(page, [{}]) for app in with_each_tab(opened(page, community, memory))]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("data", DATA)
def test_a_page_shows_its_result_or_says_what_is_lacking(data, page):
    shown = texts(page, store(DATA[data]()))
    assert not re.search(r"\bnan\b|\binf\b", " ".join(shown))
    for expected in EXPECTED.get((data, page), []):
        assert expected in " ".join(shown)
    assert page == "Report" or len(shown[0]) > 20


def test_pseudonyms_do_not_change_the_question():
    app = opened("Route a question", store(Corpus(**planted.forum(60))), {"text": "@bikes_expert which chain?"})
    app.toggle(key="pseudonyms").set_value(True).run()
    assert "bikes_expert" not in app.text_input[0].value + said(app)
    assert app.toggle(key="pseudonyms").set_value(False).run().text_input[0].value == "@bikes_expert which chain?"


def test_a_damaged_community_says_so_and_can_be_taken_back():
    community = store(DATA["ten rows"]())
    (additions.of(community.id)[0].folder / "posts.parquet").write_bytes(b"junk")
    app = opened("Data", community, **{"tabs What was read": "Stored communities"})
    assert "'example_posts.csv' is damaged" in said(app)
    assert "holds no posts" in said(press(app, "Remove what this file added"))
