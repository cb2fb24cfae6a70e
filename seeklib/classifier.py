"""What advocates and rhetorical questions share: the interface of a method, and the handling of labels around it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from seeklib.base.errors import SeeklibError
from seeklib.base.method import Maker, Method, make
from seeklib.base.progress import Progress, silent, track
from seeklib.corpus import Corpus
from seeklib.numerics.arrays import Array, Matrix, one_thread

Labels: TypeAlias = Mapping[str, Any] | pd.Series | pd.DataFrame


@dataclass(eq=False)
class Classifier(Method):
    """A method that scores items from 0 to 1, where 0.5 and up means yes. `items` is an `Accounts` or a `Questions`."""

    NEEDS_LABELS: ClassVar[bool] = True
    FOLDS: ClassVar[int] = 10

    def score(self, items: Any, known: Array, labels: Array) -> Array:
        """A score for every item, after learning from the `labels` (booleans) of the rows `known`."""
        raise NotImplementedError

    def drivers(self, items: Any, known: Array, labels: Array, row: int) -> pd.Series:
        """What each kind of evidence added to the log-odds of one row; empty if the method cannot tell."""
        return pd.Series(dtype=float)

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
    """Scores that ignore the data."""

    label = "Random"
    NEEDS_LABELS = False

    def score(self, items: Any, known: Array, labels: Array) -> Array:
        return np.random.default_rng(self.random_state).random(len(items.ids))


class Classification:
    """The base of `AdvocateFinder` and `RhetoricDetector`: one of their `METHODS`, with its `settings`.

    Once fitted, `scores` and `labels` are Series by id, and `known` holds the labelled rows and their labels.
    """

    METHODS: ClassVar[Mapping[str, Maker[Classifier]]]
    ITEM: ClassVar[str]
    """What is scored, as an error message names it."""
    WANTED: ClassVar[str]
    """The labels that most methods cannot do without."""

    def __init__(self, method: str = "blend", **settings: Any) -> None:
        self.method = method
        self.classifier = make(self.METHODS, method, **settings)

    def explain(self, item: str) -> pd.Series:
        """What each kind of evidence added to the log-odds of the id `item`; empty if the method cannot tell."""
        if item not in self.scores.index:
            raise SeeklibError(f"No {self.ITEM} has the id '{item}'.")
        row = self.scores.index.get_loc(item)
        return self.classifier.drivers(self._items, *self.classifier.without(row, *self.known), row)

    def queue(self) -> pd.Index:
        """The unlabelled ids, most worth labelling first: two likely cases, then one that the labels leave open."""
        return labelling_order(self.scores, self.labels)

    def _learn(self, items: Any, labels: pd.Series, progress: Progress) -> None:
        self._items = items
        self.labels = labels
        self.known = located(items.ids, labels)
        known, truth = self.known
        if self.classifier.NEEDS_LABELS and not truth.any():
            raise SeeklibError(f"The method {self.method} needs {self.WANTED}. blend works without.")
        self.scores = pd.Series(self.classifier.held_out(items, known, truth, progress), items.ids)

    def _label_column(self) -> pd.Series:
        return self.labels.reindex(self.scores.index).astype("boolean").astype("Int8")


def labelling_order(scores: pd.Series, labels: pd.Series) -> pd.Index:
    """The unlabelled ids of `scores`. Every third label given goes to an unsure case, and the rest to the likeliest.

    Unsure is midway between the lowest-scored yes and the highest-scored no, so each answer narrows the gap.

    >>> scores = pd.Series({"a": 0.9, "b": 0.8, "c": 0.7, "d": 0.5, "e": 0.2, "f": 0.1})
    >>> list(labelling_order(scores, pd.Series({"a": True, "f": False})))
    ['d', 'b', 'c', 'e']
    """
    known, truth = located(scores.index, labels)
    labelled = scores.to_numpy()[known]
    lowest_yes = labelled[truth].min(initial=scores.max())
    highest_no = scores.median() if truth.all() else labelled[~truth].max()
    rest = scores.drop(scores.index[known])
    likely = rest.rank(method="first", ascending=False) - 1
    unsure = (rest - (lowest_yes + highest_no) / 2).abs().rank(method="first") - 1
    # The order is made anew after each label, so whose turn it is must come from the number of labels.
    first_unsure = (2 - len(known)) % 3
    places = np.minimum(likely + (likely + 2 - first_unsure) // 2, first_unsure + 3 * unsure)
    return places.sort_values(kind="stable").index


def with_both_classes(count: int, known: Array, labels: Array) -> tuple[Array, Array]:
    """Where only one class is labelled, the unlabelled stand in for the other, since most of them belong to it."""
    if labels.all() or not labels.any():
        rest = np.setdiff1d(np.arange(count), known)
        return np.concatenate([known, rest]), np.concatenate([labels, np.full(len(rest), not labels.any())])
    return known, labels


def logistic(features: Array | Matrix, known: Array, labels: Array, strength: float = 10.0) -> Array:
    """Logistic regression that weighs both classes alike; 0.5 for all if there is nothing to tell apart."""
    from sklearn.linear_model import LogisticRegression

    known, labels = with_both_classes(features.shape[0], known, labels)
    if labels.all() or not labels.any() or not features.shape[1]:
        return np.full(features.shape[0], 0.5)
    model = LogisticRegression(C=strength, class_weight="balanced", solver="liblinear", random_state=0)
    return model.fit(features[known], labels).predict_proba(features)[:, 1]


def standardised(values: pd.DataFrame) -> Array:
    """Z-scores, with an unknown value counted as average."""
    spread = values.std(ddof=0)
    return ((values - values.mean()) / spread.where(spread > 1e-12)).fillna(0).to_numpy(float)


def side_by_side(*blocks: Array | Matrix) -> Matrix:
    """One sparse matrix with the columns of all the `blocks`."""
    return sparse.hstack([Matrix(block) for block in blocks], format="csr")


def checked_labels(corpus: Corpus, table: str, labels: Labels | None) -> pd.Series:
    """Booleans by id, from the labels given or, with none, from the corpus's own table."""
    if labels is None:
        return getattr(corpus, table).set_index("id").label
    if not isinstance(labels, pd.DataFrame):
        labels = pd.Series(labels, dtype=object).rename_axis("id").reset_index(name="label")
    return corpus.usable(table, labels).set_index("id").label


def located(ids: pd.Index, labels: pd.Series) -> tuple[Array, Array]:
    """The rows of the labelled ones among `ids`, in order, and their labels."""
    known = np.flatnonzero(ids.isin(labels.index))
    return known, labels[ids[known]].to_numpy(bool)
