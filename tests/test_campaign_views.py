"""The sentences about a campaign say what their charts show, and whom they compare."""

import numpy as np
import pandas as pd
import pytest

from seeklib import AdvocateFinder, Corpus, SeeklibError
from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.profile import AccountProfile
from seeklib.advocacy.stages import by_stage
from seeklib.evaluation import contrasts
from seeklib.views import campaign
from seeklib.views.account import Profile
from seeklib.views.display import Display
from seeklib.views.strategies import dot_of
from tests import planted
from tests.test_discovery import RING, chatter, ring, table

CORPUS, TRUTH = planted.campaign()


def test_the_other_accounts_stay_the_same_as_labels_come():
    tables = [campaign.Contrast(AdvocateFinder().fit(CORPUS, TRUTH[:count])).table for count in (15, 50)]
    pd.testing.assert_frame_equal(*tables)
    view = campaign.Contrast(AdvocateFinder().fit(CORPUS, TRUTH[:50])).effects()
    assert view.finding.startswith("Compared with 45 other accounts, the 15 labelled advocates")
    assert "all those not labelled as advocates" in view.reading
    with pytest.raises(SeeklibError, match="nobody to compare"):
        campaign.Contrast(AdvocateFinder().fit(CORPUS, TRUTH | True))


def test_a_large_group_is_sampled_and_the_page_says_so(monkeypatch):
    monkeypatch.setattr(contrasts, "MOST_COMPARED", 20)
    view = campaign.Contrast(AdvocateFinder().fit(CORPUS, TRUTH)).effects()
    assert "with 20 other accounts" in view.finding and "above 20, that many are drawn at random" in view.reading


@pytest.fixture(scope="module")
def partly_covered():
    """a, b, c and x are labelled advocates. The ties table leaves out x and y."""
    posts = planted.posts(*((name, name, 0, "hello") for name in "abcdefxy"))
    ties = pd.DataFrame([list(pair) for pair in ("ba", "cd", "ae", "bf", "ef")], columns=["source", "target"])
    return AdvocateFinder().fit(Corpus(posts, ties=ties.assign(kind="repost")), dict.fromkeys("abcx", True))


def test_a_sentence_and_its_bars_count_the_same_accounts(partly_covered):
    view = campaign.Contrast(partly_covered).reposted()
    assert view.finding == (
        "Accounts here reposted 1 of 3 labelled advocates (33%) at least once, against 3 of 3 other accounts (100%). "
        "That gap could be chance."
    )
    assert [sum(bars.y[1:]) for bars in view.figure.data] == pytest.approx([1 / 3, 1])
    assert [sum(bars.y) for bars in view.figure.data] == pytest.approx([1, 1])


def test_the_tie_map_by_hand(partly_covered):
    view = campaign.tie_map(partly_covered, Display(partly_covered.accounts.history.corpus))
    assert view.finding == (
        "Among the 6 accounts with known ties, 1 of 4 ties (25%) from the 3 labelled advocates go to each other, "
        "where a random group would have 40%. That gap could be chance."
    )


def test_no_advocates_are_counted_or_marked_but_the_labelled():
    finder = AdvocateFinder().fit(CORPUS, TRUTH[10:20])
    finding = campaign.ranking(finder, Display(CORPUS), finder.ranking()).finding
    assert [word for word in finding.split() if word.isdigit()] == ["60", "5"]
    marks = campaign.tie_map(finder, Display(CORPUS)).figure.data[-2:]
    assert {dots.hovertext[0].split("<br>")[1]: len(dots.x) for dots in marks} == {
        "Other accounts": 55,
        "Labelled advocates": 5,
    }


def test_a_telling_word_comes_with_its_counts():
    finding = campaign.Contrast(AdvocateFinder().fit(CORPUS, TRUTH)).words(Display(CORPUS)).finding
    assert finding.startswith("15 of 15 labelled advocates (100%)") and "0 of 45 other accounts" in finding


def test_one_account_by_hand():
    rows = [
        ("1", "a", 0, "the plan is wonderful @b https://www.example.org/x"),
        ("2", "a", 5, "the end @b @c https://example.org/y https://other.org"),
        ("3", "b", 9, "the plan is here @a"),
        ("4", "c", 20, "the wonderful wonderful plan"),
    ]
    corpus = Corpus(planted.posts(*rows))
    finder = AdvocateFinder("paper").fit(corpus, {"a": True})
    facts = AccountProfile(finder.accounts, "a")
    assert facts.standing().loc["positive"].tolist() == [0.5, 0.5]
    assert facts.closest_ties(5).interactions.to_dict() == {"b": 3, "c": 1}
    assert facts.sites().to_dict() == {"example.org": 2, "other.org": 1}
    assert np.array_equal(facts.telling_posts(1), [0])
    shown = Profile(finder, "a", Display(corpus))
    assert shown.ties().table.Account.tolist() == ["b", "c"] and "wonderful</mark>" in shown.marked_posts()
    assert "cannot say why" in shown.drivers().finding


def test_a_dot_is_an_account_and_leads_to_its_telling_words():
    finder = AdvocateFinder().fit(CORPUS, TRUTH)
    display = Display(CORPUS)
    beside = AdvocateFinder().fit(CORPUS, {}, Campaign.of("#yes"))
    view = campaign.every_account(display, finder, beside)
    assert "60 accounts in the data (15 labelled as advocates), beside the 15 accounts of “#yes” (none" in view.finding
    dots = view.figure.data[0]
    person, is_beside, strategy = dot_of(dots.customdata[3])
    account = display.history.people.ids[person]
    assert TRUTH[account] and not is_beside and dots.y[3] == finder.accounts.strategies[strategy][account]
    posts = Profile(finder, account, display).marked_posts(1, strategy)
    assert "because</mark>" in posts and "wonderful</mark>" not in posts
    assert "@mayor</mark>" in Profile(finder, account, display).marked_posts(1, "targeting")
    assert 'class="post repost' in Profile(finder, account, display).marked_posts(1, "hub")


def test_marks_leave_text_as_text():
    corpus = Corpus(planted.posts(("1", "a", 0, "it's the <b>wonderful</b> & 'the' plan"), ("2", "b", 1, "the plan")))
    posts = Profile(AdvocateFinder().fit(corpus), "a", Display(corpus)).marked_posts()
    assert "wonderful</mark>&lt;/b&gt; &amp; &#x27;the&#x27; plan" in posts


def test_stages_follow_a_change_of_mood():
    texts = ["the plan is wonderful", "the plan is here"]
    rows = [(f"{who}{day}", who, 1_440 * day, texts[day >= 4]) for who in "abc" for day in range(10)]
    finder = AdvocateFinder().fit(Corpus(planted.posts(*rows)))
    assert by_stage(finder.accounts).positive.groupby("start").mean().tolist() == [25, 25, 0, 0, 0]
    assert list(campaign.over_time(finder).figure.data[0].y) == [25, 25, 0, 0, 0]


def test_posting_together_is_a_tie_and_carries_a_label():
    corpus = Corpus(table(*chatter(), *ring()))
    finder = AdvocateFinder().fit(corpus, {"ring0": True, "green1": False})
    assert finder.explain("ring1")["together"] > 0
    view = campaign.tie_map(finder, Display(corpus))
    assert "Of these, 4 post the same things together" in view.finding
    assert sorted(label.text for label in view.figure.layout.annotations) == RING


def test_a_score_is_explained_in_shares_of_the_evidence_and_on_its_own_side():
    finder = AdvocateFinder().fit(CORPUS, TRUTH)
    for account, side in ((finder.scores.idxmax(), "for"), (finder.scores.idxmin(), "against")):
        view = Profile(finder, account, Display(CORPUS)).drivers()
        assert f"most {side} advocacy" in view.finding
        assert 0.9 < sum(map(abs, view.figure.data[0].x)) < 1.001
