import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as sklearn_metrics

import seeklib
from seeklib import Corpus, Router, SeeklibError, evaluation
from seeklib.analysis import Analysis
from seeklib.evaluation import metrics, statistics
from seeklib.evaluation.audit import audit, samples
from seeklib.evaluation.setup import time_split
from seeklib.views.evaluation import audit_finding, headline
from tests import planted
from tests.oracles import oracle


def test_ranking_metrics_by_hand():
    gains = np.array([0, 1.5, 0, 1.0])
    assert metrics.suitability(np.array([30.0, 60.0])) == pytest.approx([1.5, 1])
    assert metrics.reciprocal_rank(gains) == 0.5
    assert metrics.average_precision(gains, 2 * 2) == pytest.approx((1.5 / 2 + 2 / 4) / 4)
    assert metrics.ndcg(gains, gains[gains > 0], 10) == pytest.approx(
        ((2**1.5 - 1) / np.log2(3) + 1 / np.log2(5)) / (2**1.5 - 1 + 1 / np.log2(3))
    )


def test_the_table_agrees_with_a_replay_scored_apart(forum, monkeypatch):
    router = Router("text-match").fit(forum)
    run = Router("text-match").fit(forum, time_split(router.history)[0]).replay()
    answers = forum.posts.merge(forum.posts, left_on="reply_to", right_on="post_id").query("author_id_x != author_id_y")
    truth = answers.groupby("reply_to_x").author_id_x.agg(set)
    expected = []
    for question, rows in run[run.question_id.isin(truth.index)].groupby("question_id"):
        ranks = rows["rank"][rows.person_id.isin(truth[question])].tolist()
        missed = len(truth[question]) - len(ranks)
        gains = [*rows.person_id.isin(truth[question]), *[False] * 5, *[True] * missed]
        expected.append(
            [
                1 / min(ranks, default=np.inf),
                min(ranks, default=np.inf) <= 10,
                sum(found / rank for found, rank in enumerate(ranks, 1) if rank <= 5) / len(truth[question]),
                sklearn_metrics.ndcg_score([gains], [-np.arange(len(gains))], k=5),
            ]
        )
    monkeypatch.setitem(evaluation.TASKS["routing"].protocols, "whole community", ("mrr", "hit@10", "map@5", "ndcg@5"))
    table = seeklib.evaluate(forum, "routing", ["text-match"])
    assert list(table.value[table.group == "all"]) == pytest.approx(np.mean(expected, axis=0))


def test_classification_metrics_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    cases = {"truth": rng.random(200) < 0.3, "score": rng.random(200).round(1)}
    truth, said = cases["truth"], cases["score"] >= 0.5
    expected = {
        "auc": sklearn_metrics.roc_auc_score(truth, cases["score"]),
        "f1": sklearn_metrics.f1_score(truth, said),
        "f1_both": sklearn_metrics.f1_score(truth, said, average="macro"),
    }
    assert {name: metrics.METRICS[name].compute(cases) for name in expected} == pytest.approx(expected)


def test_intervals_and_paired_tests_agree_with_the_t_distribution():
    rng = np.random.default_rng(0)
    first = rng.random(400)
    second = first + rng.normal(-0.008, 0.1, 400)
    table = statistics.compare({"a": pd.DataFrame({"rr": first}), "b": pd.DataFrame({"rr": second})}, ("mrr",))
    assert (table.low[0], table.high[0]) == pytest.approx(stats.ttest_1samp(first, 0).confidence_interval(), abs=0.006)
    assert table.p[1] == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0.03)


def test_logistic_tests_and_corrections_agree_with_statsmodels():
    api, multitest = oracle("statsmodels.api"), oracle("statsmodels.stats.multitest")
    rng = np.random.default_rng(0)
    values = rng.lognormal(size=300)
    labels = rng.random(300) < 0.2 + 0.2 * (values > 1)
    expected = api.Logit(labels, api.add_constant(stats.zscore(values))).fit(disp=False)
    assert statistics.logistic_coefficient(values[labels], values[~labels]) == pytest.approx(expected.params[1])
    assert np.isnan(statistics.logistic_coefficient(values[values > 1], values[values <= 1]))
    p_values = rng.random(13) ** 3
    assert statistics.holm(p_values) == pytest.approx(multitest.multipletests(p_values, method="holm")[1])


def test_the_audit_by_hand():
    ids = pd.Index([f"u{n}" for n in range(30)])
    first, second = samples(ids)
    wrong = [*first.difference(second)[:2], second.difference(first)[0], first.intersection(second)[0]]
    result = audit(ids, pd.Series(~ids.isin(wrong), ids))
    assert result.recaptured == pytest.approx((4 * 3 / 2 - 1, 1.96 * (4 * 3 * 2 * 1 / (4 * 3)) ** 0.5))
    assert (
        result.wrong == 4
        and result.pending.empty
        and result.wrong_share[0] < 4 / result.checked < result.wrong_share[1]
    )


def test_mending_wrong_labels_changes_neither_the_audit_s_samples_nor_its_result():
    ids = pd.Index([f"u{n}" for n in range(150)])
    is_right = pd.Series(np.arange(150) % 3 > 0, ids)
    verdicts = is_right[:0]
    while True:
        wrong = verdicts.index[~verdicts]
        result = audit(ids.drop(wrong).append([wrong, wrong[:1]]), verdicts)
        if result.pending.empty:
            break
        verdicts = is_right[[*verdicts.index, result.pending[0]]]
    untouched = audit(ids, is_right)
    assert (result.listed, result.checked, result.wrong) == (150, len(verdicts), untouched.wrong)
    assert result.recaptured == untouched.recaptured and result.wrong_share == untouched.wrong_share
    assert f"of the other {150 - len(verdicts)} labels" in audit_finding(result, "labels").finding
    assert audit_finding(audit(ids[:3], is_right), "labels").finding.endswith("was wrong, and none is left unchecked.")


@pytest.mark.parametrize("task", ["routing", "timely", "foci", "experts"])
def test_each_table_names_its_protocol_and_beats_chance(forum, task):
    table = seeklib.evaluate(forum, task, [evaluation.TASKS[task].methods[0], "random"], questions=40)
    assert (
        set(table.protocol) == set(evaluation.TASKS[task].protocols)
        and table.responders_among_candidates.between(0.3, 1).all()
    )
    chance = table.query(
        "method == 'random' and metric == 'mrr' and protocol == 'whole community' and group == 'all'"
    ).iloc[0]
    assert chance.gain_low > 0 and chance.p < 0.01


def test_wait_baselines_by_hand():
    rows = [
        row
        for n in range(10)
        for row in (
            (f"q{n}", "ann", 5_000 * n, "Why?"),
            (f"a{n}", "bob", 5_000 * n + (10 if n < 8 else 100), "", f"q{n}"),
        )
    ]
    errors = seeklib.evaluate(Corpus(planted.posts(*rows)), "wait").query("metric == 'mae'").set_index("method").value
    assert errors["median"] == pytest.approx(90) and errors["prev-asker"] == errors["past-replies"] == pytest.approx(
        (90 + 80) / 2
    )
    assert errors["paper"] == pytest.approx(85)


def test_settings_are_chosen_without_the_test_period(forum):
    split, grid = time_split(Router("random").fit(forum).history)[0], {"alpha": [0.2, 5.0]}
    late = (forum.posts.created_at >= split) & (forum.posts.kind == "reply")
    other = Corpus(forum.posts.assign(author_id=forum.posts.author_id.mask(late, "bikes_1")), ties=forum.ties)
    ours, theirs = (evaluation.sweep(corpus, "timely", grid) for corpus in (forum, other))
    pd.testing.assert_frame_equal(ours.validation, theirs.validation)
    assert ours.test.value[0] != theirs.test.value[0]


@pytest.mark.parametrize(("cases", "offered"), [(29, []), (30, [{"rr": 1.0}])])
def test_no_setting_is_offered_on_too_few_cases(forum, monkeypatch, cases, offered):
    def outcomes(corpus, setup, run, protocols):
        return {"made up": pd.DataFrame({"counts": True, "rr": run.settings.get("rr", 0.5)}, range(cases))}

    monkeypatch.setitem(evaluation.TASKS, "toy", evaluation.Task("Toy", outcomes, {}, (), {"made up": ("mrr",)}))
    assert evaluation.sweep(forum, "toy", {"rr": [0.2, 1.0]}).better == offered


def test_learning_curves_and_too_few_cases():
    corpus, truth = planted.campaign()
    curve = evaluation.learning_curve(corpus, "advocates", labels=truth).query("metric == 'auc'")
    assert len(curve) == 2 * 2 * 6 and curve.value[curve.share == 1].min() > 0.95
    assert "too early to tell" in headline("advocates", seeklib.evaluate(corpus, "advocates", labels=truth[10:20]))
    with pytest.raises(SeeklibError, match="at least 3 accounts"):
        seeklib.evaluate(corpus, "advocates")


def test_four_wins_and_no_loss_could_be_chance():
    wins = np.arange(182) < 4
    table = statistics.compare(
        {"a": pd.DataFrame({"hit10": wins}), "b": pd.DataFrame({"hit10": wins & False})}, ("hit@10",)
    )
    assert table.p[1] == pytest.approx(2 * 0.5**4)


def test_the_analyst_s_own_hashtags_are_tested_on():
    corpus, labels = planted.musings(100)
    posts = corpus.posts
    tagged = Corpus(posts.assign(text=posts.text.mask(posts.post_id.isin(labels.index[labels]), posts.text + " #rq")))
    analysis = Analysis(
        tagged,
        hashtags=("rq",),
        given_labels={"rhetorical": labels[~labels].rename_axis("id").reset_index(name="label")},
    )
    assert analysis.evaluated(evaluation.evaluate, "rhetorical", methods=["blend"]).value[0] > 0.7
