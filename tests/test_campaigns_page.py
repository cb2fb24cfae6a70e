"""The Campaigns page, and the edits and names that it stores."""

import numpy as np
import pandas as pd
import pytest

from seeklib import Corpus, SeeklibError
from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.discovery.activity import Activity
from seeklib.advocacy.discovery.campaigns import Campaigns
from seeklib.advocacy.discovery.found import Edit, Found, merged
from seeklib.analysis import Analysis
from seeklib.report.pinboard import Pinboard
from seeklib.report.pins import rebuild as rebuild_pin
from seeklib.views.discovery import comparison
from seeklib.views.discovery.catalogue import VIEWS, rebuild, settings_of
from seeklib.views.display import Display
from seeklib.workspace import names
from seeklib.workspace.decisions import Decisions
from tests.pages import opened, press, said, widget
from tests.test_discovery import DAY, RING, chatter, ring, table
from tests.workspaces import store


def cause(text, side, first, count, day):
    return [(f"{side}{first + n}", day * DAY + 200 * n, text) for n in range(count)]


POSTS = [
    *chatter(),
    *ring(),
    *cause("#badwater #taps", "green", 0, 30, 2),
    *cause("#bridge", "grey", 60, 20, 5),
    *cause("#bridge", "green", 0, 2, 5),
    *[(f"green{n}", 7 * DAY + 9 * n, "please sign our letter to the council") for n in range(30, 46)],
]
TOWN = Corpus(table(*POSTS))


def page(community, pseudonyms=False, **address):
    app = opened("Campaigns", community, pseudonyms=pseudonyms)
    app.query_params.update(address)
    return app.run()


def discoveries(corpus, community):
    return Analysis(corpus, Decisions(corpus, community.id)).discoveries()


def by_term(found):
    return {each.selection.name: each for each in found.all("campaign")}


@pytest.mark.parametrize("kind", ["link", "repost", "phrase"])
def test_a_campaign_selects_its_own_accounts_and_no_others(kind):
    wanted, other = {
        "link": ("https://www.news.example/A,b?utm_source=x", "https://news.example/other"),
        "repost": ("", ""),
        "phrase": ("widen old bridge", "bridge old widen"),
    }[kind]
    posts = table(*chatter(300), *cause(wanted, "a", 0, 9, 3), *cause(other, "b", 0, 4, 3))
    if kind == "repost":
        posts["repost_of"] = posts.author_id.str[0].map({"a": "X1", "b": "X2"})
    found = Campaigns().fit(Corpus(posts))
    chosen = Campaign.of(found.selection(1).name).matches(found.history)
    assert sorted(found.history.posts.author_id[chosen]) == [f"a{n}" for n in range(9)]


def test_a_card_counts_its_posts_and_opens_on_advocates():
    community = store(TOWN)
    app = page(community)
    assert "30 posts by 30 accounts, in 97 minutes from 3 May 2024 at 00:00 UTC." in said(app)
    assert "First to post green0 , green1 , green2" in said(app)
    memory = press(app, "Find its advocates").session_state[f"memory of {community.id}"]
    assert "among these 30 accounts" in said(opened("Advocates", community, memory))


def test_names_and_merges_outlast_a_new_export_and_reach_the_command(command, tmp_path):
    community = store(TOWN)
    app = page(community, campaign="1")
    widget(app.text_input, "Name").set_value("The scare").run()
    widget(app.selectbox, "Merge with").set_value(by_term(discoveries(TOWN, community))["#bridge"].number)
    assert "52 posts by 50 accounts" in said(press(app, "Save"))
    drivers = next(camp for camp in discoveries(TOWN, community).all("camp") if "grey70" in camp.all_marks)
    widget(page(community, section="camps", camp=str(drivers.number)).text_input, "Name").set_value("Drivers").run()

    newcomers = [(f"new{n}", 9 * DAY + 300 * n, "#fete") for n in range(70)]
    store(Corpus(table(*POSTS, *newcomers, ("late", 9 * DAY, "#bridge"))))
    assert command("campaigns", "club", "--out", tmp_path / "a.csv", "--camps", tmp_path / "b.csv")[0] == 0
    scare = pd.read_csv(tmp_path / "a.csv").set_index("name").loc["The scare"]
    assert (scare.campaign, scare.terms, scare.posts) == (2, "#badwater, #bridge, #taps", 53)
    camps = pd.read_csv(tmp_path / "b.csv").set_index("id").camp_name
    assert camps["grey70"] == "Drivers" != camps["green5"]


def test_edits_narrow_hide_and_can_be_withdrawn():
    community = store(TOWN)
    decisions = Decisions(TOWN, community.id)
    before = by_term(discoveries(TOWN, community))
    names.change_edits(decisions, [], Edit(Campaign(), ("#bridge",)))
    names.change_edits(decisions, [], Edit(Campaign.of("#badwater, herons", until="2024-05-02"), ("#badwater",)))
    after = by_term(discoveries(TOWN, community))
    early = TOWN.posts[TOWN.posts.created_at < "2024-05-03"]
    assert len(after["#badwater, herons"].activity.rows) == early.text.str.contains("herons").sum()
    assert not {"#bridge", "#badwater"} & set(after)
    names.change_edits(decisions, names.edits(decisions))
    assert list(by_term(discoveries(TOWN, community))) == list(before)
    both = merged(Edit(Campaign.of("a", "2024-01-05", "2024-02-01")), Edit(Campaign.of("b", "2024-01-01")))
    assert both.campaign == Campaign(("a", "b"), "2024-01-01")


def test_a_camp_is_labelled_at_once_but_earlier_labels_stand():
    community = store(TOWN)
    labels = Decisions(TOWN, community.id).advocates()
    first, *rest = discoveries(TOWN, community).all("camp")[1].all_marks
    labels.set(first, "0")
    said(press(page(community, section="camps", camp="2"), f"Label {len(rest)} as advocates"))
    assert labels.values() == {first: "0"} | dict.fromkeys(rest, "1")


def test_a_group_has_its_sentence_and_posts_and_the_burst_stays_a_burst():
    community = store(TOWN)
    text = said(page(community, section="coordination"))
    assert "(4 accounts), 6 pairs posted the same thing within 5 minutes on 30 occasions in all, where" in text
    assert "The same link, within" in text and "not wrongdoing" in text and "It had 16 accounts." in text
    assert "No two accounts posted the same things within 5 seconds" in said(
        page(community, section="coordination", window="5")
    )
    assert "5 posts by 1 person" in said(page(community, read="group", group="1", author="ring2"))


@pytest.mark.parametrize("section", ["campaigns", "camps", "coordination", "compare"])
def test_pseudonyms_leave_no_name_and_little_data_is_explained(section):
    app = page(store(TOWN), True, section=section)
    shown = said(app) + "".join(chart.proto.spec for chart in app.get("plotly_chart"))
    assert not any(name in shown for name in [*RING, "green1", "grey6", "news.example"])
    for number, posts in enumerate([[(None, 0, "#hops")] * 6, [("ann", 0, "hops"), ("bo", 1, "hops")]]):
        assert len(said(page(store(Corpus(table(*posts)), f"tiny {number}"), section=section))) > 20


def test_every_view_is_made_again_from_its_name_and_settings():
    found = discoveries(TOWN, store(TOWN))
    display = Display(TOWN)
    pair = [by_term(found)[term] for term in ("#badwater", "#bridge")]
    subjects = dict.fromkeys(["shared accounts", "distinct words", "compared strategies"], tuple(pair))
    subjects |= {"map of camps": found.all("camp"), "camps": found.all("camp"), "bursts": found.all("burst")}
    for name in VIEWS.keys() - {"compared sites"}:
        own = subjects.get(name, found.all("burst" if name == "copied posts" else "group"))
        assert rebuild(display, found, name, settings_of(*own)).finding == VIEWS[name](display, *own).finding
    shared = VIEWS["shared accounts"](display, *pair).finding
    assert shared.startswith("In both: 2 accounts, which is 7% of campaign 1 and 9% of")
    with pytest.raises(SeeklibError, match="no longer found"):
        found.find("group", ["nobody"])


def test_random_halves_seldom_differ_in_a_strategy():
    display = Display(TOWN)
    history = display.history
    claims = 0
    for seed in range(10):
        is_one = (np.random.default_rng(seed).random(len(history.people)) < 0.5)[history.authors]
        pair = [Found("camp", 1, "", 0, Activity(history, np.flatnonzero(half)), None) for half in (is_one, ~is_one)]
        claims += "no difference beyond chance" not in comparison.strategies(display, *pair).finding
    assert claims <= 2


def test_a_profile_lists_the_campaigns_that_the_person_posted_in():
    app = opened("People", store(TOWN))
    app.query_params["author"] = "green1"
    listing = said(app.run()).split("Their posts")[1]
    assert "#bridge" in listing and "#badwater" in listing
    app.query_params["author"] = "green9"
    assert "#bridge" not in said(app.run()).split("Their posts")[1]


def test_a_search_in_a_campaign_a_link_and_a_camp_s_accounts_are_pinned():
    community = store(TOWN)
    analysis = Analysis.as_decided(TOWN, community.id)
    bridge = str(by_term(analysis.discoveries())["#bridge"].number)
    for address, place in (
        ({"campaign": bridge, "read": "campaign", "author": "green0", "kind": "post"}, 0),
        ({"section": "coordination"}, 3),
        ({"section": "camps", "camp": "1"}, 0),
    ):
        app = opened("Campaigns", community, address=address)
        [button for button in app.button if button.label == "Pin"][place].click().run()
    display = analysis.display_for(pseudonyms=False)
    search, link, members = (rebuild_pin(analysis, display, pin) for pin in Pinboard(analysis).pins)
    assert search.finding.startswith("Opening posts by green0 in campaign") and list(search.table.Post) == ["#bridge"]
    assert "within 5 minutes on 5 occasions" in link.finding and len(link.behind.ids) == 10
    assert "accounts in this camp" in members.finding and members.table.Posts.is_monotonic_decreasing
