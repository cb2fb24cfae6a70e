"""The sentences of Overview, Posts and People, and that each count leads to the very posts counted."""

import json

import pandas as pd
import pytest

from seeklib import Corpus, SeeklibError
from seeklib.community.search import Search, matching_rows
from seeklib.views import overview, posts
from seeklib.views.catalogue import VIEWS, rebuild
from seeklib.views.display import Display
from seeklib.views.reading import posts_html
from tests import planted
from tests.pages import opened, press, said
from tests.test_browsing import DAY, bursty, of_texts
from tests.workspaces import store


def test_a_typical_day_counts_the_days_with_no_posts():
    days = [0] * 9 + [1] + [3] * 2 + [5] * 4 + [7] * 4 + [8] * 4
    corpus = Corpus(planted.posts(*((str(n), "ann", day * DAY, "Hi") for n, day in enumerate(days))))
    # The eight whole days hold 9, 1, 0, 2, 0, 4, 0 and 4 posts.
    finding = posts.timeline(Display(corpus), Search()).finding
    assert finding.endswith("1 Jan 2024, with 9 posts against 2 in a typical day.")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([("1", "a", 0, "Hello"), ("2", "b", 1, "Hi", "1")], "is_question"),
        ([("1", "a", 0, "Why?"), ("2", "b", 1, "So.")], "reply_to"),
        ([("1", "a", 0, "Why?"), ("2", None, 1, "So.", "1")], "author_id"),
        ([("1", "a", 0, "Why?"), ("2", "a", 1, "Anyone", "1")], "no question has a reply from someone else"),
    ],
)
def test_the_right_cause_is_given_for_no_answers(rows, cause):
    assert cause in overview.why_no_answers(Corpus(planted.posts(*rows)))


def test_waits_are_in_days_where_the_dates_have_no_times():
    asked = [(f"q{n}", "ann", n * DAY, "Why?") for n in range(10)]
    answers = [(f"a{n}", "bob", (n + 3 * (n < 2)) * DAY, "So.", f"q{n}") for n in range(10)]
    corpus = Corpus(planted.posts(*asked, *answers))
    assert overview.waits(corpus).finding.endswith("on the same day, and nine in ten within 3 days.")
    assert rebuild(Display(corpus), "changes", {}).table.Now.median_wait_minutes == "the same day"


def test_only_a_change_beyond_chance_is_stated():
    same, slower = (rebuild(Display(bursty(0, slower)), "changes", {"days": "30"}).finding for slower in (1, 4))
    assert "could be chance" in same
    assert "the typical wait for a first reply rose from" in slower and "questions" not in slower


@pytest.mark.parametrize("name", ["timeline", "writers", "tags", "load", "profile", "contacts", "trend of new_people"])
@pytest.mark.parametrize("period", [{}, {"days": "20"}, {"since": "2024-02-01", "until": "2024-02-29"}])
def test_every_count_opens_that_many_posts(forum, name, period):
    author = {"author": "bikes_3"} if name in ("profile", "contacts") else {}
    view = rebuild(Display(forum), name, author | period)
    if view.bars:
        pairs = list(zip(sum(trace.y for trace in view.figure.data), view.bars, strict=True))
    else:
        counted = [column for column in view.links if column != "Who"]
        pairs = [pair for column in counted for pair in zip(view.table[column], view.links[column], strict=True)]
    assert any(count for count, _ in pairs)
    for count, target in pairs:
        assert len(matching_rows(forum, Search.of(json.loads(json.dumps(target.settings()))))) == count


def test_the_bars_of_outcomes_and_waits_open_their_questions(forum):
    outcomes, waits = (rebuild(Display(forum), name, {"days": "30"}) for name in ("outcomes", "waits"))
    assert [len(matching_rows(forum, bar)) for bar in outcomes.bars] == outcomes.figure.data[0].x.tolist()
    counts = pd.Series([len(matching_rows(forum, bar)) for bar in waits.bars])
    assert (counts / len(matching_rows(forum, waits.behind))).tolist() == pytest.approx(waits.figure.data[0].y)


@pytest.mark.parametrize("settings", [{}, {"since": "2030"}, {"until": "2024-01-01T01:00"}, {"days": "9999"}])
def test_any_period_gives_a_view_with_no_real_name_or_else_a_reason(forum, settings):
    display = Display(forum, "secret")
    for name in VIEWS:
        try:
            view = rebuild(display, name, settings | {"author": "bikes_expert"})
        except SeeklibError as error:
            assert (settings or name in ("tags", "sites")) and "_expert" not in str(error), name
        else:
            assert "_expert" not in f"{view.finding} {view.reading} {view.table is None or view.table.to_csv()}"


def test_a_post_stays_text_and_whole_with_its_match_marked():
    corpus = of_texts("<img src=x> amp &amp; " + "long " * 200 + "end", "RT @bob: hello")
    shown = posts_html(Display(corpus), [0, 1], lambda target: '"><b>', "amp")
    assert "&lt;img src=x&gt; <mark>amp</mark> &amp;<mark>amp</mark>; long" in shown and "long end" in shown
    assert '"><b>"' not in shown and "reposted bob" in shown


def test_a_wrong_name_in_the_address_is_explained_and_the_rest_of_the_search_stays():
    app = opened("Posts", store(of_texts("Hops", "Malt", "More hops")))
    app.query_params.update(query="hops", author="nobody", channel="gone")
    text = said(app.run())
    assert "2 posts by 1 person" in text and "'nobody'" in text and "'gone'" in text


def test_a_merge_applies_at_once_and_can_be_undone():
    people = pd.DataFrame({"person_id": ["a", "b"], "name": ["Ann Quill", "Quill, Ann"]})
    community = store(Corpus(planted.posts(("1", "a", 0, "Hi"), ("2", "a", 1, "Ho"), ("3", "b", 2, "Ha")), people))
    app = press(opened("People", community), "Merge")
    assert "Quill, Ann" not in said(app) and "3 posts by 1 person" in said(opened("Posts", community))
    press(app, "Undo")
    assert "3 posts by 2 people" in said(opened("Posts", community))


def test_a_timeline_cuts_out_the_silence_between_two_collections():
    days = ["2023-01-01", "2023-01-02", "2023-01-02", "2023-01-02", "2023-11-01", "2023-11-02"]
    corpus = Corpus(pd.DataFrame({"post_id": list("abcdef"), "author_id": "ann", "created_at": days, "text": "Hello"}))
    view = VIEWS["timeline"](Display(corpus), Search())
    assert list(view.figure.data[0].y) == [1, 3, 1, 1]
    assert view.finding == "The busiest day was 2 Jan 2023, with 3 posts against 1 in a typical day."
    assert "no post from 3 Jan 2023 to 31 Oct 2023" in view.reading
