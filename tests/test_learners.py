"""Each classifier beats its own untrained or ablated self, on planted data that only the part under test can read."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from seeklib import AdvocateFinder, Corpus, RhetoricDetector
from seeklib.advocacy import blend, embedding
from tests import planted


def auc(model, corpus, truth, labelled):
    """On the items whose labels the model was not given."""
    scores = model.fit(corpus, truth[labelled]).scores
    unseen = truth.drop(labelled)
    return roc_auc_score(unseen, scores[unseen.index])


def accounts_saying(texts, **tables):
    return Corpus(planted.posts(*((f"p{n}", f"u{n}", n, text) for n, text in enumerate(texts))), **tables)


def by_account(truth):
    return pd.Series(truth, [f"u{n}" for n in range(len(truth))])


def chains():
    """Two camps of 40. An account shares words with those next to it in its camp, and none with the far end."""
    texts = [" ".join(f"{camp}{word}" for word in range(n, n + 12)) for camp in "ab" for n in range(40)]
    return accounts_saying(texts), by_account(np.arange(80) < 40)


@pytest.mark.parametrize("landmarks", [80, 70])
def test_the_advocate_blend_carries_labels_from_neighbour_to_neighbour(monkeypatch, landmarks):
    monkeypatch.setattr(embedding, "LANDMARKS", landmarks)
    labelled = ["u5", "u6", "u45", "u46"]
    assert auc(AdvocateFinder(), *chains(), labelled) > 0.95
    monkeypatch.setattr(blend, "diffused", lambda points, activity: (np.zeros((80, 1)), None))
    assert auc(AdvocateFinder(), *chains(), labelled) < 0.9


def test_places_count_for_little_where_there_are_no_camps():
    noise = np.random.default_rng(0).normal(size=(200, 30))
    camps = noise + 3 * (np.arange(200) % 2 - 0.5)[:, None]
    without, within = (np.linalg.norm(embedding.diffused(points, np.ones(200))[0][0]) for points in (noise, camps))
    assert without < 0.2 and within > 0.9


def test_the_advocate_blend_s_reasons_add_up_and_name_the_right_evidence():
    corpus, truth = chains()
    finder = AdvocateFinder().fit(corpus, truth[["u0", "u1", "u40", "u41"]])
    added = pd.DataFrame({account: finder.explain(account) for account in ("u5", "u20", "u45", "u60")})
    assert np.ptp(logit(finder.scores[added.columns]) - added.sum()) < 1e-5
    assert (added.abs().idxmax() == "words").all() and list(added.loc["words"] > 0) == [True, True, False, False]


@pytest.mark.parametrize(("method", "ablated"), [("paper", {"slices": ()}), ("blend", None)])
def test_advocates_who_differ_only_in_whom_they_follow(method, ablated):
    rng = np.random.default_rng(0)
    truth = by_account(np.arange(60) % 3 == 0)
    follows = [
        (a, b) for a in truth.index for b in truth.index if rng.random() < (0.5 if truth[a] == truth[b] else 0.03)
    ]
    texts = ["the same words"] * 60
    corpus = accounts_saying(texts, ties=pd.DataFrame(follows, columns=["source", "target"]))
    assert auc(AdvocateFinder(method), corpus, truth, truth.index[:30]) > 0.9
    blind = (AdvocateFinder(method, **ablated), corpus) if ablated else (AdvocateFinder(method), accounts_saying(texts))
    assert auc(*blind, truth, truth.index[:30]) < 0.7


def test_advocates_who_differ_only_in_a_strategy():
    rng = np.random.default_rng(0)
    truth = by_account(np.arange(40) % 2 == 0)
    corpus = accounts_saying(["the plan " * rng.integers(3, 9) + ("because" if yes else "today") for yes in truth])
    assert auc(AdvocateFinder("paper"), corpus, truth, truth.index[:10]) > 0.9
    assert auc(AdvocateFinder("paper", strategies=()), corpus, truth, truth.index[:10]) < 0.7


def questions(marked):
    """Six loud subjects. One faint word in the question ("q"), the message before ("p") or both gives the class."""
    rng = np.random.default_rng(0)
    truth = pd.Series(rng.random(200) < 0.4, [f"q{n}" for n in range(200)])
    rows = []
    for number, is_rhetorical in enumerate(truth):
        subject = rng.integers(6)
        texts = {part: [f"s{subject}w{word}" for word in rng.choice(9, 7, replace=False)] for part in "pq"}
        for part in marked:
            texts[part].append("quokka" if is_rhetorical else "wombat")
        rows.append((f"p{number}", f"u{number}", 2 * number, " ".join(texts["p"])))
        rows.append((f"q{number}", f"u{number}", 2 * number + 1, " ".join(texts["q"]) + "?"))
    return Corpus(planted.posts(*rows)), truth, truth.index[:120]


@pytest.mark.parametrize("marked", ["q", "p"])
def test_the_rhetorical_blend_learns_what_its_examples_do_not_know(marked):
    data = questions(marked)
    assert auc(RhetoricDetector(), *data) > 0.9 and auc(RhetoricDetector("no-labels"), *data) < 0.7


@pytest.mark.parametrize("switched_off", [{"weigh_words": False}, {"label_scale": 0}])
def test_either_kind_of_supervision_spends_rhetid_s_factors_on_the_labels(switched_off):
    data = questions("pq")
    assert auc(RhetoricDetector("paper", k=6, weigh_words=False, label_scale=0), *data) < 0.7
    assert auc(RhetoricDetector("paper", k=6, **switched_off), *data) > 0.8
