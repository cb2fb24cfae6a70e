"""Testing the advocate and rhetorical-question classifiers on labels that they did not see."""

import numpy as np
import pandas as pd

from seeklib import advocacy, rhetoric
from seeklib.advocacy.accounts import Accounts
from seeklib.base.errors import SeeklibError
from seeklib.base.method import make
from seeklib.classifier import checked_labels, located
from seeklib.corpus import Corpus
from seeklib.corpus.posts import positions
from seeklib.evaluation.setup import Run, Setup
from seeklib.numerics.arrays import Array
from seeklib.rhetoric.detector import labelled_questions

FOLDS = "10-fold cross-validation"
POPULAR = "most-followed accounts labelled first"
HALVES = "later half of the labels"


def _require_both(truth: Array, what: str) -> None:
    if min(truth.sum(), (~truth).sum()) < 3:
        found = f"{truth.sum()} yes and {(~truth).sum()} no"
        raise SeeklibError(
            f"Testing needs at least 3 {what} labelled each way; there are {found}. Label some, or add a file."
        )


def _some(order: Array, truth: Array, share: float) -> Array:
    """The first `share` of `order`, with at least one of each class."""
    firsts = order[np.unique(truth[order], return_index=True)[1]]
    return np.union1d(order[: round(share * len(order))], firsts)


def advocates(corpus: Corpus, setup: Setup, run: Run, protocols: tuple[str, ...]) -> dict[str, pd.DataFrame]:
    """For each protocol, each labelled account's `truth` and its `score` from the other folds' labels."""
    from sklearn.model_selection import StratifiedKFold

    accounts = corpus.derived(Accounts, setup.campaign, setup.word_lists)
    known, truth = located(accounts.ids, checked_labels(corpus, "advocates", setup.labels))
    _require_both(truth, "accounts")
    classifier = make(advocacy.METHODS, run.method, **{"random_state": setup.seed} | run.settings)
    given = corpus.people.followers.reindex(positions(accounts.ids[known].to_series(), corpus.people.person_id))
    ties = (accounts.slices["follows"] + accounts.slices["interactions"]).sum(axis=0)[known]
    followers = np.where(given.notna(), given, ties)
    rng = np.random.default_rng(setup.seed)
    folds = StratifiedKFold(min(10, truth.sum(), (~truth).sum()), shuffle=True, random_state=setup.seed)
    scores = {protocol: np.zeros(len(known)) for protocol in protocols}
    for train, test in folds.split(known, truth):
        shuffled = rng.permutation(train)
        orders = {FOLDS: shuffled, POPULAR: shuffled[np.argsort(-followers[shuffled], kind="stable")]}
        for protocol in protocols:
            seen = _some(orders[protocol], truth, run.share)
            scores[protocol][test] = classifier.score(accounts, known[seen], truth[seen])[known[test]]
    return {
        protocol: pd.DataFrame({"counts": True, "truth": truth, "score": found}) for protocol, found in scores.items()
    }


def rhetorical(corpus: Corpus, setup: Setup, run: Run, protocols: tuple[str, ...]) -> dict[str, pd.DataFrame]:
    """Learn from the earlier half of each class. Validation splits that half again."""
    questions, labels = labelled_questions(corpus, setup.labels, setup.hashtags)
    known, truth = located(questions.ids, labels)
    _require_both(truth, "questions")
    place = pd.Series(known).groupby(truth).rank(pct=True).to_numpy()
    cut = 0.35 if run.validation else 0.5
    end = 0.5 if run.validation else 1.0
    train = np.flatnonzero(place <= cut)
    test = np.flatnonzero((place > cut) & (place <= end))
    seen = _some(np.random.default_rng(setup.seed).permutation(train), truth, run.share)
    classifier = make(rhetoric.METHODS, run.method, **{"random_state": setup.seed} | run.settings)
    scores = classifier.score(questions, known[seen], truth[seen])
    return {HALVES: pd.DataFrame({"counts": True, "truth": truth[test], "score": scores[known[test]]})}
