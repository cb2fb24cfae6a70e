"""Campaigns, camps and coordination, planted among ordinary posts."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from seeklib import Corpus, SeeklibError
from seeklib.advocacy.discovery import camps, shared
from seeklib.advocacy.discovery.activity import Activity, compare
from seeklib.advocacy.discovery.campaigns import Campaigns
from seeklib.advocacy.discovery.camps import Camps
from seeklib.advocacy.discovery.coordination import Coordination
from tests import toolkit
from tests.oracles import oracle

START = pd.Timestamp("2024-05-01", tz="UTC")
DAY = 86_400
RING = ["ring0", "ring1", "ring2", "ring3"]
SIDES = {"green": "meadow river herons willow reeds otters", "grey": "bypass traffic lorries junction tarmac parking"}


def table(*posts):
    """From (author, second, text)."""
    rows = pd.DataFrame(posts, columns=["author_id", "second", "text"])
    times = START + pd.to_timedelta(rows.pop("second"), "s")
    return rows.assign(created_at=times, post_id=[f"p{row}" for row in rows.index])


def chatter(count=2_000, days=10):
    rng = np.random.default_rng(0)
    posts = []
    for person in rng.integers(100, size=count):
        side = "green" if person < 60 else "grey"
        words = " ".join(rng.choice(SIDES[side].split(), 2, replace=False))
        posts.append((f"{side}{person}", rng.integers(days * DAY), words))
    return posts


def ring(members=RING, text="https://news.example/{day}"):
    return [
        (who, day * DAY + 4_000 + 7 * turn, text.format(day=day, turn=turn))
        for day in range(5)
        for turn, who in enumerate(members)
    ]


def coordination(*posts, **settings):
    return Coordination(**settings).fit(Corpus(table(*posts)))


@pytest.fixture(scope="module")
def town():
    texts = ["#badwater again", "#badwater #taps https://scare.example/x", "#boil it"]
    scare = [(f"green{n}", 3 * DAY + 60 * n + turn, text) for n in range(30) for turn, text in enumerate(texts)]
    scare += [(f"green{n}", 3 * DAY + 60 * n, "#badwater") for n in range(30, 40)]
    news = [(f"grey{n}", 8 * DAY + n, "#taps for sale") for n in range(60, 63)]
    petition = [(f"grey{n}", 6 * DAY + n, f"Dear mayor {n}: widen the bridge") for n in range(60, 72)]
    return Corpus(table(*chatter(), *ring(), *scare, *news, *petition))


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("(http://www.Town.example/Vote/).", ["town.example/Vote"]),
        ("https://town.example/?utm_source=a&amp;id=3&fbclid=b", ["town.example?id=3"]),
        ("see:https://x.com/ann/status/12?s=20&t=abc", ["x.com/ann/status/12"]),
        ("https://town.example/?s=hops", ["town.example?s=hops"]),
        ("cut short https://t.c… https://t.co/… http://", []),
    ],
)
def test_addresses_lose_tracking_marks_and_nothing_else(written, address):
    assert shared.addresses(pd.Series([written])).tolist() == address


@pytest.mark.parametrize(
    ("what", "text"),
    [
        ("link", "https://news.example/{day}?fbclid={turn}"),
        ("text", "Vote for the meadow on day {day} https://t.co/{day}x{turn}"),
        ("near copy", "Everyone should come and vote for the meadow, day{day} is the one, friend{turn}"),
    ],
)
def test_a_ring_is_found_with_the_posts_behind_each_link(what, text):
    found = coordination(*chatter(), *ring(text=text))
    assert sorted(found.accounts.id) == RING
    assert found.groups[["accounts", "posts", "links", "meetings"]].values.tolist() == [[4, 20, 6, 30]]
    assert found.ties.sum() == 60 and len(found.group(1).rows) == 20
    evidence, link = found.evidence(2), found.links.loc[2]
    authors = found.history.posts.author_id
    assert evidence.what.tolist() == [what] * 5
    assert set(authors[evidence.row]) == {link.source} and set(authors[evidence.other_row]) == {link.target}


def test_the_number_expected_and_its_tail_by_hand():
    others = [(f"n{n}", n % 5 * DAY + 3_600 + n, "") for n in range(90)]
    link = coordination(*others, *ring(["ann", "bo"])).links.iloc[0]
    expected = 5 * 5 / 95  # five posts match ann's, and bo wrote 5 of the 95 that are not hers
    assert link.expected == pytest.approx(expected)
    assert link.q == pytest.approx(stats.poisson.sf(4, expected) / stats.poisson.sf(0, expected), rel=1e-4)


def test_accounts_that_only_keep_the_same_hours_are_not_linked():
    rng = np.random.default_rng(1)
    shift = [
        (f"night{rng.integers(6)}", day * DAY + rng.integers(3_600), f"https://news.example/{rng.integers(12)}")
        for day in range(10)
        for _ in range(60)
    ]
    found = coordination(*chatter(), *shift)
    assert len(found.matches.pairs()) > 150 and found.links.empty


def test_shuffled_authors_are_not_linked():
    posts = table(*chatter(), *ring([f"ring{n}" for n in range(12)]))
    posts["author_id"] = np.random.default_rng(0).permutation(posts.author_id.to_numpy())
    assert Coordination().fit(Corpus(posts)).links.empty


@pytest.mark.parametrize("crowd", [17, 400])
def test_a_burst_is_shown_and_links_nobody(crowd):
    pasted = [
        (f"new{n}", 900 * text + n % 60, f"The water is poisoned, proof {text}")
        for n in range(crowd)
        for text in range(5)
    ]
    found = coordination(*chatter(), *pasted)
    assert found.bursts[["accounts", "posts"]].values.tolist() == [[crowd, 5 * crowd]]
    assert "poisoned" in found.bursts.name[1] and len(found.burst(1).rows) == len(found.matches.matched) == 5 * crowd
    assert found.accounts.empty and found.matches.pairs().empty == (crowd > 100)
    assert found.matches.of(found.history.people.find("new3")).row.nunique() == 5


def test_the_window_holds_and_allows_for_whole_minutes():
    link = "https://news.example/1"
    for later, window, matched in [(30, 30, 2), (31, 30, 0), (60, 10, 2), (120, 10, 0)]:
        assert len(coordination(("ann", 0, link), ("bo", later, link), window=window).matches.matched) == matched
    with pytest.raises(SeeklibError, match="window"):
        Coordination(-1)


def test_exact_matches_equal_those_of_the_toolkit(tmp_path):
    oracle("coordination_network_toolkit")
    rng = np.random.default_rng(2)
    kinds = {"text": "the same long message number {}", "link": "https://news.example/{}", "repost": ""}
    for kind, text in kinds.items():
        things = rng.integers(8, size=300)
        posts = table(*[(f"a{rng.integers(25)}", rng.integers(4_000), text.format(thing)) for thing in things])
        corpus = Corpus(posts.assign(repost_of=things.astype(str)) if kind == "repost" else posts)
        found = Coordination(60).fit(corpus)
        pairs = found.matches.pairs().query("what == @kind")
        ends = pd.DataFrame({"row": [*pairs.row, *pairs.other_row], "other": [*pairs.other_row, *pairs.row]})
        authors = corpus.posts.author_id
        ours = ends.groupby([ends.row.map(authors).array, ends.other.map(authors).array]).row.nunique().to_dict()
        assert len(ours) > 100 and ours == toolkit.networks(corpus.posts, tmp_path / kind, 60, [kind])[kind]


def test_campaigns_join_what_the_same_accounts_use_at_the_same_time(town):
    found = Campaigns().fit(town)
    assert set(found.table.terms[1].split(", ")) == {"#badwater", "#taps", "#boil", "scare.example/x"}
    assert found.table.loc[1, ["posts", "accounts"]].tolist() == [100, 40]  # without the taps that were for sale
    assert found.table.terms[2] == '"widen the bridge"'
    scare = found.campaign(1)
    assert scare.accounts().id[0] == "green0" and scare.timeline().posts.sum() == 100
    assert scare.sites()[["site", "posts"]].values.tolist() == [["scare.example", 30]]
    assert found.campaign(2).copied().empty
    assert found.selection(1).terms == ("#badwater",)


@pytest.mark.parametrize("core", [2_000, 70])
def test_camps_are_the_two_sides_and_lie_apart_on_the_map(core, monkeypatch):
    monkeypatch.setattr(camps, "CORE", core)
    found = Camps().fit(Corpus(table(*chatter(), ("loner", 5, "zebra"))))
    sides = found.accounts.groupby(found.accounts.id.str[:4]).camp.agg(lambda camp: set(camp.dropna()))
    assert sides.to_dict() == {"gree": {1}, "grey": {2}, "lone": set()}
    assert set(found.table.name[2].replace(",", "").split()) <= set(SIDES["grey"].split())
    places = found.map.groupby("camp")[["x", "y"]]
    assert np.linalg.norm(places.mean().diff().iloc[1]) > 3 * places.std().max(axis=None)


def test_small_camps_stay_apart_beside_a_loose_crowd():
    rng = np.random.default_rng(0)
    crowd = rng.normal(size=(400, 20))
    cause = rng.normal(size=20)
    crowd -= 0.5 * cause
    small = [3 * cause + own + 0.1 * rng.normal(size=(25, 20)) for own in rng.normal(size=(2, 20))]
    points = np.vstack([crowd, *small])
    labels = camps._clusters(points / np.linalg.norm(points, axis=1, keepdims=True), 0)
    assert len(set(labels[400:425])) == len(set(labels[425:])) == 1 and labels[400] != labels[425]


def test_a_directive_in_unmarked_code_leads_no_campaign():
    posts = table(
        *[(f"dev{n}", n, text) for n in range(6) for text in ("#pragma once; main() fails", "#gamejam today")]
    )
    assert Campaigns().fit(Corpus(posts)).things.query("what == 'tag'").thing.tolist() == ["#gamejam"]
    assert "#pragma" in set(Campaigns().fit(Corpus(posts.assign(tags="pragma"))).things.thing)


def test_shuffled_authors_form_one_camp():
    rng = np.random.default_rng(0)
    posts = [
        (rng.integers(150), n, " ".join(f"word{word}" for word in rng.integers(300, size=5))) for n in range(3_000)
    ]
    assert Camps().fit(Corpus(table(*posts))).accounts.camp.nunique() == 1


def test_a_comparison_has_the_shared_accounts_and_what_sets_each_apart(town):
    found = Campaigns().fit(town)
    green = Activity(found.history, np.flatnonzero(town.posts.author_id.str.startswith("green")))
    both = compare(found.campaign(1), green)
    assert both.accounts.posts_one.tolist() == [3] * 30 + [1] * 10
    assert both.words.name[0].startswith("#badwater") and "herons" in both.words.name[1]
    assert both.words.row[0] in found.campaign(1).rows


def test_commands_write_tables_and_networks(town, command, tmp_path):
    town.save(tmp_path / "town")
    out, second = tmp_path / "out.csv", tmp_path / "second.csv"
    assert command("campaigns", tmp_path / "town", "--out", out, "--camps", second)[0] == 0
    assert "#badwater" in pd.read_csv(out).terms[0] and list(pd.read_csv(second))[:2] == ["id", "camp"]
    assert command("coordination", tmp_path / "town", "--out", out, "--pairs", tmp_path / "links.gexf")[0] == 0
    assert sorted(pd.read_csv(out).id) == RING
    network = nx.read_gexf(tmp_path / "links.gexf")
    assert sorted(dict(network.nodes(data="label")).values()) == RING and network.size("weight") == 30
    assert command("coordination", tmp_path / "town", "--out", out, "--window", 1, "--pairs", second)[0] == 0
    assert pd.read_csv(out).empty and pd.read_csv(second).empty


@pytest.mark.parametrize(
    "posts",
    [[("ann", 0, "")], [(None, 0, "#hops and malt")] * 6, [("ann", 0, "hops"), ("bo", 1, "hops")]],
    ids=["one empty post", "no authors", "two accounts"],
)
def test_next_to_no_data_gives_empty_results(posts, command, tmp_path):
    table(*posts).to_parquet(tmp_path / "posts.parquet")
    for name, option, second in [("campaigns", "--camps", "b.csv"), ("coordination", "--pairs", "b.gexf")]:
        assert command(name, tmp_path / "posts.parquet", "--out", tmp_path / "a.csv", option, tmp_path / second)[0] == 0
        assert pd.read_csv(tmp_path / "a.csv").empty
    assert len(Camps().fit(Corpus(table(*posts))).map) == 2 * (len(posts) == 2)
