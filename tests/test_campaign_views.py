"""The sentences about a campaign say what their charts show, and whom they compare."""

import numpy as np
import pandas as pd
import pytest

from seeklib import AdvocateFinder, Corpus, SeeklibError
from seeklib.advocacy.profile import AccountProfile
from seeklib.evaluation import contrasts
from seeklib.views import campaign
from seeklib.views.account import Profile
from seeklib.views.display import Display
from tests import planted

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
    marks = campaign.tie_map(finder, Display(CORPUS)).figure.data[1:]
    assert {dots.name: len(dots.x) for dots in marks} == {"Other accounts": 55, "Labelled advocates": 5}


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
