"""The contract that every advocate and rhetorical-question classifier keeps, and what is particular to each task."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from seeklib import AdvocateFinder, Campaign, Corpus, RhetoricDetector, SeeklibError, advocacy, rhetoric
from seeklib.classifier import labelling_order
from seeklib.evaluation.contrasts import groups, strategy_table
from seeklib.rhetoric.detector import _threshold
from tests import planted

TASKS = {AdvocateFinder: planted.campaign(), RhetoricDetector: planted.musings(150)}
CAMPAIGN, ADVOCATES = TASKS[AdvocateFinder]
MUSINGS, RHETORICAL = TASKS[RhetoricDetector]
every_method = pytest.mark.parametrize(
    ("model", "method"),
    [*((AdvocateFinder, name) for name in advocacy.METHODS), *((RhetoricDetector, name) for name in rhetoric.METHODS)],
)


@every_method
def test_planted_cases_are_found(model, method):
    corpus, truth = TASKS[model]
    scores = model(method).fit(corpus, truth[::2]).ranking().set_index("id").score
    assert set(scores.index) == set(truth.index) and scores.between(0, 1).all() and scores.is_monotonic_decreasing
    auc = roc_auc_score(truth[1::2], scores[truth.index[1::2]])
    assert 0.25 < auc < 0.75 if method == "random" else auc > 0.85


@every_method
def test_a_labelled_score_does_not_depend_on_its_own_label(model, method):
    corpus, truth = TASKS[model]
    labels = truth[::4]
    item = labels.index[0]
    before, after = (
        model(method).fit(corpus, given).scores[item] for given in (labels, labels ^ (labels.index == item))
    )
    assert before == pytest.approx(after, abs=1e-9)


@every_method
def test_next_to_no_data_still_gives_scores(model, method):
    corpus = Corpus(planted.posts(("a", "a", 0, "?"), ("b", "b", 1, "Why?")))
    assert model(method).fit(corpus, {"a": True}).ranking().score.between(0, 1).sum() == 2


@pytest.mark.parametrize("model", TASKS)
def test_positives_alone_work_and_so_do_no_labels(model):
    corpus, truth = TASKS[model]
    for labels in (truth[truth][:3], {}):
        fitted = model().fit(corpus, labels)
        assert roc_auc_score(truth, fitted.scores[truth.index]) > 0.9
        assert truth[fitted.queue()[:2]].all() and not fitted.queue().isin(fitted.labels.index).any()
    assert "lead" in fitted.notes[0] or "model-written" in fitted.notes[0]
    with pytest.raises(SeeklibError, match=r"needs .* labelled"):
        model("paper").fit(corpus, {})


def test_every_third_label_goes_to_an_unsure_case_although_the_queue_is_made_anew():
    """The 50 best-scored of 200 are true, and no score is near 0.5."""
    scores = pd.Series(np.linspace(0.45, 0.05, 200), [f"u{n}" for n in range(200)])
    labels = {}
    for _ in range(24):
        item = labelling_order(scores, pd.Series(labels, dtype=bool))[0]
        labels[item] = int(item[1:]) < 50
    places = [int(item[1:]) for item in labels]
    assert places[::3] == list(range(0, 16, 2)) and min(places[2::3]) > 16
    assert not all(list(labels.values())[:9]) and abs(places[-1] - 50) <= 2


@pytest.fixture(scope="module")
def talk(sample):
    """Some of the sample's questions, without the hashtags that would label them."""
    posts = sample.posts[sample.posts.is_question & ~sample.posts.text.str.contains("(?i)#rhet")]
    return RhetoricDetector().fit(Corpus(posts[:1_500].assign(reply_to=None)), {})


@pytest.mark.parametrize("count", [1, 3])
def test_a_few_labels_move_the_model_a_little_in_their_own_direction(talk, count):
    corpus = Corpus(talk.questions.posts)
    aside = talk.scores[talk.set_aside].sort_values(ascending=False).index
    confirmed, overruled = (RhetoricDetector().fit(corpus, dict.fromkeys(aside[:count], yes)) for yes in (True, False))
    assert len(aside) <= confirmed.set_aside.sum() < 1.3 * len(aside)
    assert 0.6 * len(aside) < overruled.set_aside.sum() < len(aside)
    assert overruled.scores.mean() < talk.scores.mean() and 0.5 < overruled.threshold < 0.51


def test_the_threshold_has_no_cliff_and_ends_at_the_promised_share():
    for sincere in np.random.default_rng(0).random(400) * [[0.2], [0.9]]:
        thresholds = [_threshold(sincere[:count]) for count in range(401)]
        assert np.abs(np.diff(thresholds)).max() < 0.02 and (sincere > thresholds[-1]).mean() <= 0.015
    assert _threshold(np.full(20, 0.1)) == 0.5 and _threshold(np.full(400, 0.1)) == pytest.approx(0.3)


def test_a_campaign_is_picked_by_terms_and_dates():
    corpus = Corpus(
        planted.posts(
            ("1", "a", 0, "#Vote now"),
            ("2", "b", 1_000, "the new bridge"),
            ("3", "c", 1_500, "#vote"),
            ("4", "d", 9, "a bridge"),
        )
    )

    def accounts(*scope):
        return set(AdvocateFinder().fit(corpus, campaign=Campaign.of(*scope)).scores.index)

    assert accounts("#vote, new bridges") == {"a", "b", "c"}
    assert accounts("#vote, bridge", None, "2024-01-01") == {"a", "b", "d"}
    with pytest.raises(SeeklibError, match="Fewer than two"):
        accounts("#other")


def test_strategies_are_rates_and_other_languages_are_not_measured():
    rows = [
        ("1", "a", 0, "the wonderful plan because of the evidence and the cost"),
        ("2", "b", 1, "the awful thing"),
        ("3", "b", 2, "RT @a: wonderful"),
    ]
    values = AdvocateFinder().fit(Corpus(planted.posts(*rows))).accounts.strategies
    assert values[["reason", "positive", "negative"]].to_numpy() == pytest.approx(
        np.array([[20, 10, 0], [0, 0, 100 / 3]])
    )
    assert values.hub["b"] > 0 == values.hub["a"] and values.authority["a"] > 0 == values.authority["b"]
    german = AdvocateFinder().fit(
        Corpus(planted.posts(("1", "a", 0, "das ist ein guter Plan"), ("2", "b", 1, "die Stadt war schön")))
    )
    assert german.accounts.strategies.negative.isna().all() and "word lists are English" in " ".join(german.notes)


def test_tests_on_ties_use_only_the_accounts_that_the_table_covers():
    ties = CAMPAIGN.ties[~CAMPAIGN.ties[["source", "target"]].isin(["u0", "u1", "u59"]).any(axis=1)]
    finder = AdvocateFinder().fit(Corpus(CAMPAIGN.posts, ties=ties), ADVOCATES)
    table = strategy_table(finder.accounts, *groups(finder.accounts, *finder.known)).set_index("strategy")
    following, covered = table.loc["following"], set(ties.source) | set(ties.target)
    within = (ADVOCATES[ties.source].to_numpy() & ADVOCATES[ties.target].to_numpy()).sum()
    assert (following.n_advocates, following.n_others) == (13, len(covered) - 13)
    assert following.advocates == pytest.approx(within / (13 * 12)) and following.p_corrected < 0.005
    assert table.advocates["hashtags"] == 1 and table.others["hashtags"] == 0.5


def test_same_minute_posts():
    long = "Vote yes on Thursday for the meadow"
    rows = [
        ("1", "a", 0, "See https://example.org/x."),
        ("2", "b", 0.9, "Look: example.org https://www.example.org/x?utm_source=m"),
        ("3", "c", 2, "https://example.org/x"),
        ("4", "a", 10, long),
        ("5", "c", 11, long),
        ("6", "a", 20, "Thanks"),
        ("7", "b", 20, "Thanks"),
    ]
    accounts = AdvocateFinder().fit(Corpus(planted.posts(*rows))).accounts
    assert accounts.matches.of(0).sort_values(["row", "other"])[["other", "what", "seconds"]].to_numpy().tolist() == [
        [1, "link", 54],
        [2, "link", 120],
        [2, "text", 60],
    ]
    assert accounts.activity.echoed_posts.to_dict() == {"a": 2, "b": 1, "c": 1}


def test_blend_never_reads_later_posts():
    labels, posts = RHETORICAL[:60], MUSINGS.posts
    cut = Corpus(posts[: posts.index[posts.post_id == "q100"][0] + 1])
    assert RhetoricDetector().fit(cut, labels).scores["q100"] == pytest.approx(
        RhetoricDetector().fit(MUSINGS, labels).scores["q100"], abs=1e-9
    )


def test_hashtags_label_and_are_stripped():
    corpus = Corpus(
        planted.posts(
            ("1", "a", 0, "Ugh #rhetorical"),
            ("2", "a", 1, "Why me? #RhetoricalQuestion"),
            ("3", "b", 2, "Where is it?"),
        )
    )
    detector = RhetoricDetector().fit(corpus)
    assert detector.labels.to_dict() == {"2": True}
    assert (detector.questions.text[0], detector.questions.previous_text[0]) == ("Why me?", "Ugh")
    assert not RhetoricDetector().fit(corpus, {"2": False}).set_aside["2"]


def test_a_long_post_is_set_aside_only_once_one_as_long_is_labelled():
    sigh = "Why do they even bother, when nobody ever listens to them? "
    corpus = Corpus(planted.posts(*[(str(times), "ann", times, sigh * times) for times in (1, 6, 7)]))
    unlabelled = RhetoricDetector().fit(corpus, {})
    assert unlabelled.scores.min() > unlabelled.threshold and unlabelled.set_aside.tolist() == [True, False, False]
    assert RhetoricDetector().fit(corpus, {"7": True}).set_aside.all()


def test_a_call_for_help_is_never_set_aside_by_the_model():
    urgent = planted.posts(
        ("sos", "u1", 9_999, "Why on earth would anybody EVER like the chain gear?! We are trapped"), is_question=True
    )
    detector = RhetoricDetector().fit(Corpus(pd.concat([MUSINGS.posts, urgent])), RHETORICAL[:120])
    assert detector.scores["sos"] > detector.threshold and not detector.set_aside["sos"]
    assert (detector.set_aside[RHETORICAL.index] == RHETORICAL).all()
