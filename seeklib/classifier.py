"""The interface that every advocate and rhetorical-question classifier shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from seeklib.base.method import Method
from seeklib.base.progress import Progress, silent, track
from seeklib.corpus import Corpus
from seeklib.numerics.arrays import Array, Matrix, one_thread

Labels: TypeAlias = Mapping[str, Any] | pd.Series | pd.DataFrame


@dataclass(eq=False)
class Classifier(Method):
    """Scores items from 0 to 1, where 0.5 and up means yes. `items` is an `Accounts` or a `Questions`."""

    NEEDS_LABELS: ClassVar[bool] = True
    FOLDS: ClassVar[int] = 10

    def score(self, items: Any, known: Array, labels: Array) -> Array:
        """A score for every item, after learning from the `labels` (booleans) of the rows `known`."""
        raise NotImplementedError

    def held_out(self, items: Any, known: Array, labels: Array, progress: Progress = silent) -> Array:
        """As `score`, but each labelled item is scored by a model that did not see its label."""
        with one_thread():
            scores = self.score(items, known, labels).copy()
            for fold in track(range(min(self.FOLDS, len(known))), progress, "Checking the labelled ones"):
                unseen = known[fold :: self.FOLDS]
                scores[unseen] = self.score(items, *self.without(known[fold], known, labels))[unseen]
        return scores

    def without(self, row: int, known: Array, labels: Array) -> tuple[Array, Array]:
        """The labels from which `held_out` scores `row`: all but its fold."""
        folds = np.arange(len(known)) % self.FOLDS
        seen = ~np.isin(folds, folds[known == row])
        return known[seen], labels[seen]


@dataclass(eq=False)
class RandomLabels(Classifier):
    label = "Random"
    NEEDS_LABELS = False

    def score(self, items: Any, known: Array, labels: Array) -> Array:
        return np.random.default_rng(self.random_state).random(len(items.ids))


def with_both_classes(count: int, known: Array, labels: Array) -> tuple[Array, Array]:
    """Where only one class is labelled, the unlabelled stand in for the other, since most of them belong to it."""
    if labels.all() or not labels.any():
        rest = np.setdiff1d(np.arange(count), known)
        return np.concatenate([known, rest]), np.concatenate([labels, np.full(len(rest), not labels.any())])
    return known, labels


def logistic(features: Array | Matrix, known: Array, labels: Array, strength: float = 10.0) -> Array:
    """Logistic regression that weighs both classes alike; 0.5 for all if there is nothing to tell apart."""
    known, labels = with_both_classes(features.shape[0], known, labels)
    if labels.all() or not labels.any() or not features.shape[1]:
        return np.full(features.shape[0], 0.5)
    model = LogisticRegression(C=strength, class_weight="balanced", solver="liblinear", random_state=0)
    return model.fit(features[known], labels).predict_proba(features)[:, 1]


def standardised(values: pd.DataFrame) -> Array:
    """Z-scores, with an unknown value counted as average."""
    return (
        ((values - values.mean()) / values.std(ddof=0).where(lambda spread: spread > 1e-12)).fillna(0).to_numpy(float)
    )


def side_by_side(*blocks: Array | Matrix) -> Matrix:
    return sparse.hstack([Matrix(block) for block in blocks], format="csr")


def checked_labels(corpus: Corpus, table: str, labels: Labels | None) -> pd.Series:
    """Booleans by id, from the labels given or, with none, from the corpus's own table."""
    if labels is None:
        return getattr(corpus, table).set_index("id").label
    if not isinstance(labels, pd.DataFrame):
        labels = pd.Series(labels, dtype=object).rename_axis("id").reset_index(name="label")
    return corpus.match(table, labels)[0].set_index("id").label


def located(ids: pd.Index, labels: pd.Series) -> tuple[Array, Array]:
    """The rows of the labelled ones among `ids`, in order, and their labels."""
    known = np.flatnonzero(ids.isin(labels.index))
    return known, labels[ids[known]].to_numpy(bool)


def queue(scores: pd.Series, labelled: pd.Index) -> pd.Index:
    """Unlabelled ids in the order most worth labelling: two likely cases, then one that the model is unsure of."""
    scores = scores[~scores.index.isin(labelled)]
    likely, unsure = scores.rank(method="first", ascending=False), (scores - 0.5).abs().rank(method="first")
    return np.minimum(likely, 2 * unsure + 0.5).sort_values(kind="stable").index
