"""Each significance test stays silent on random labels or shuffled data, and speaks up for what was planted."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import seeklib
from seeklib import AdvocateFinder, Corpus
from seeklib.evaluation import bands, postulates, shuffling, statistics
from seeklib.evaluation.contrasts import groups, strategy_table, telling_words
from seeklib.evaluation.tie_contrasts import inwardness
from tests import planted


@pytest.fixture(autouse=True)
def fewer_shuffles(monkeypatch):
    monkeypatch.setattr(shuffling, "SHUFFLES", 399)


def assert_rare(findings):
    """No more often than one time in twenty would give, allowing for the number of trials."""
    findings = np.array(findings)
    assert findings.sum(axis=0).max() <= stats.binom.ppf(0.99, len(findings), 0.05)


@pytest.fixture(scope="module")
def campaign():
    corpus, truth = planted.campaign()
    return AdvocateFinder().fit(corpus, {}).accounts, truth


def random_groups(accounts, trials):
    rng = np.random.default_rng(0)
    for trial in range(trials):
        known = np.sort(rng.choice(len(accounts), (3, 8, 20)[trial % 3], replace=False))
        yield groups(accounts, known, np.ones(len(known), bool))


def true_groups(accounts, truth):
    return groups(accounts, np.arange(len(accounts)), truth[accounts.ids].to_numpy())


def test_strategies_and_ties(campaign):
    accounts, truth = campaign
    tables = [strategy_table(accounts, *sides) for sides in random_groups(accounts, 45)]
    assert_rare([(table.p_corrected < 0.05).any() for table in tables])
    assert_rare([table.p < 0.05 for table in tables])
    table = strategy_table(accounts, *true_groups(accounts, truth)).set_index("strategy")
    assert (table.p_corrected[["reason", "targeting", "hashtags", "following", "interactions"]] < 0.05).all()


def test_telling_words(campaign):
    accounts, truth = campaign
    rng = np.random.default_rng(0)
    rows = [(f"p{n}", f"u{n}", n, " ".join(f"w{word}" for word in rng.integers(600, size=300))) for n in range(60)]
    wordy = AdvocateFinder().fit(Corpus(planted.posts(*rows)), {}).accounts
    assert_rare([len(telling_words(wordy, *sides)) > 0 for sides in random_groups(wordy, 45)])
    found = telling_words(accounts, *true_groups(accounts, truth))
    assert set(found.word) == {"evidence", "shows", "together", "win", "wonderful", "#yes"}


@pytest.mark.parametrize("measure", [bands.reposting, bands.reposted])
def test_bands(campaign, measure):
    accounts, truth = campaign
    assert_rare([measure(accounts, *sides).p_corrected < 0.05 for sides in random_groups(accounts, 45)])
    assert measure(accounts, *true_groups(accounts, truth)).p_corrected < 0.05


def test_naming_popular_accounts_does_not_go_by_the_size_of_a_group():
    rng = np.random.default_rng(0)
    named = [rng.zipf(2.5 if n < 15 else 1.3, 30) for n in range(60)]
    rows = [(f"p{n}", f"u{n}", n, " ".join(f"@star{star}" for star in stars)) for n, stars in enumerate(named)]
    accounts = AdvocateFinder().fit(Corpus(planted.posts(*rows)), {}).accounts
    found = [bands.targeting(accounts, *sides) for sides in random_groups(accounts, 45)]
    assert_rare([one.p_corrected < 0.05 for one in found])
    assert abs(np.mean([one.upper.advocates - one.upper.others for one in found])) < 0.03
    fans = bands.targeting(accounts, np.arange(15), np.arange(15, 60))
    assert fans.p_corrected < 0.05 and fans.upper.advocates > fans.upper.others + 0.3


def test_ties_that_stay_within_the_group(campaign):
    accounts, truth = campaign
    assert_rare([inwardness(accounts, advocates).p < 0.05 for advocates, _ in random_groups(accounts, 60)])
    assert inwardness(accounts, true_groups(accounts, truth)[0]).p < 0.05


def test_motivations():
    corpus, truth = planted.musings(90)
    rng = np.random.default_rng(0)
    shuffled = (pd.Series(rng.permutation(truth), truth.index) for _ in range(40))
    tests = [postulates.motivation_tests(postulates.motivations(corpus, labels)) for labels in shuffled]
    assert_rare([(table.p_corrected < 0.05).any() for table in tests])
    assert postulates.motivation_tests(postulates.motivations(corpus, truth)).holds.all()


def test_timeliness(forum):
    assert postulates.timeliness(forum).holds[1]
    posts = forum.posts[:240]
    asked = posts.reply_to.map(posts.set_index("post_id").created_at)
    waits = (posts.created_at - asked).dropna()
    rng = np.random.default_rng(0)
    findings = []
    for _ in range(20):
        times = (asked + waits.set_axis(rng.permutation(waits.index))).fillna(posts.created_at)
        findings.append((postulates.timeliness(Corpus(posts.assign(created_at=times))).p_corrected < 0.05).any())
    assert_rare(findings)


def test_equally_good_methods():
    rng = np.random.default_rng(0)
    truth = np.arange(40) < 5
    metrics = ("mrr", "hit@10", "median_error", "rmse", "cold_recall@100", "auc", "f1", "f1_both", "accuracy")

    def outcomes(metric):
        if metric in metrics[5:]:
            return pd.DataFrame({"truth": truth, "score": rng.random(40) * 0.7 + 0.3 * truth})
        ranks = rng.zipf(1.5, 40)
        columns = {"rr": 1 / ranks, "hit10": ranks <= 10, "error": rng.lognormal(0, 2, 40), "cold": truth * 1}
        return pd.DataFrame(columns).assign(cold_found=truth * (ranks < 3) * 1)

    def finding(metric):
        table = statistics.compare({name: outcomes(metric) for name in "abc"}, (metric,))
        return (table.p_corrected < 0.05).any()

    assert_rare([[finding(metric) for metric in metrics] for _ in range(30)])


def test_classifiers_on_random_labels():
    corpus, truth = planted.campaign()
    rng = np.random.default_rng(0)

    def clear(labels):
        return seeklib.evaluate(corpus, "advocates", ["blend", "random"], labels=labels).p_corrected.dropna() < 0.05

    assert_rare([clear(pd.Series(rng.permutation(truth), truth.index)) for _ in range(30)])
    assert clear(truth).all()
