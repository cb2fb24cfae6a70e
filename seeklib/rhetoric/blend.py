"""The default rhetorical-question classifier: a start from built-in examples, and a correction from the labels."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from seeklib.classifier import Classifier, side_by_side
from seeklib.numerics.arrays import Array, Matrix, unit_rows
from seeklib.rhetoric.context import Questions
from seeklib.rhetoric.inputs import Inputs, examples, gist, inputs_of
from seeklib.text.ngrams import COLUMNS, character_ngrams, spaced, word_ngrams

USUAL_SHARE = 0.1
"""The share of rhetorical questions assumed until labels say otherwise. Half of the examples are."""
ANCHORS = 300
_PENALTY = 1.25
_INTERCEPT_SCALE = 2.0
_NO_CUES = ("a", "an", "the", ".", ",")
_NGRAM_WEIGHTS = {"words": 1.0, "characters": 1.0, "previous": 0.8, "preceding": 0.6}


class Regression:
    """Logistic regression on n-grams, each scaled by how unevenly the two classes use it, and on kinds and facts.

    It learns what to add to the log-odds `offsets` to reach the `targets` (from 0 to 1), with `weights` by row.
    """

    def __init__(
        self, inputs: Inputs, scales: dict[str, Array], targets: Array, weights: Array, offsets: Array
    ) -> None:
        self._is_used = {name: (scale > 0).astype(np.float32) for name, scale in scales.items()}
        self._centre = inputs.facts.mean(axis=0)
        used = {name: np.flatnonzero(scale > 0) for name, scale in scales.items()}
        blocks: dict[str, Array | Matrix] = {}
        for name, columns in used.items():
            blocks[name] = block = unit_rows(inputs.ngrams[name][:, columns])
            block.data *= scales[name][columns][block.indices]
        blocks["kinds"] = inputs.kinds
        blocks["facts"] = inputs.facts - self._centre
        blocks["intercept"] = np.full((len(targets), 1), _INTERCEPT_SCALE)
        found = _logistic_fit(side_by_side(*blocks.values()), targets, weights, offsets)
        ends = np.cumsum([block.shape[1] for block in blocks.values()])
        self.coefficients = dict(zip(blocks, np.split(found, ends[:-1]), strict=True))
        for name, columns in used.items():
            by_ngram = np.zeros(COLUMNS, np.float32)
            by_ngram[columns] = self.coefficients[name] * scales[name][columns]
            self.coefficients[name] = by_ngram

    def parts(self, inputs: Inputs) -> pd.DataFrame:
        """What each source adds to each question's log-odds."""
        added = {
            name: block @ self.coefficients[name] / np.sqrt(np.maximum(block @ self._is_used[name], 1))
            for name, block in inputs.ngrams.items()
        }
        columns = {
            "wording": added["words"] + added["characters"] + inputs.kinds @ self.coefficients["kinds"],
            "previous": added["previous"],
            "preceding": added["preceding"],
            "facts": (inputs.facts - self._centre) @ self.coefficients["facts"] if len(self._centre) else 0.0,
        }
        return pd.DataFrame(columns)

    def log_odds(self, inputs: Inputs) -> Array:
        """The sum of the `parts` and the intercept."""
        return self.parts(inputs).to_numpy().sum(axis=1) + _INTERCEPT_SCALE * self.coefficients["intercept"]


def _logistic_fit(features: Matrix, targets: Array, weights: Array, offsets: Array) -> Array:
    """scikit-learn's logistic regression takes neither offsets nor targets between 0 and 1."""
    from scipy.optimize import minimize

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        log_odds = offsets + features @ coefficients
        loss = weights @ (np.logaddexp(0, log_odds) - targets * log_odds) + _PENALTY / 2 * coefficients @ coefficients
        return loss, features.T @ (weights * (expit(log_odds) - targets)) + _PENALTY * coefficients

    return minimize(loss_and_gradient, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6).x


def _scales(inputs: Inputs, labels: Array) -> dict[str, Array]:
    """A half plus the size of the log ratio of an n-gram's use in the two classes; 0 if only one text has it."""
    share = labels.mean()
    scales = {}
    for name, block in inputs.ngrams.items():
        uses = np.ones(len(labels), np.float32) @ block
        used = np.flatnonzero(uses >= 2)
        yes = (labels.astype(np.float32) @ block)[used]
        unevenness = np.abs(np.log((yes / share + 6) / ((uses[used] - yes) / (1 - share) + 6)))
        scales[name] = np.zeros(COLUMNS, np.float32)
        scales[name][used] = _NGRAM_WEIGHTS[name] * (0.5 + unevenness)
    return scales


@cache
def _start() -> tuple[Regression, Inputs, Array]:
    inputs, labels = examples()
    start = Regression(inputs, _scales(inputs, labels), labels, np.ones(len(labels)), np.zeros(len(labels)))
    return start, inputs, labels


def _anchors(known: Array, labels: Array, wanted: float) -> tuple[Array, float, float]:
    """Unlabelled questions that steady the model: their rows, and how firmly each keeps its score or counts as sincere.

    Without the first weight one label would move every score. The second makes up the sincere labels `wanted` to set
    against the rhetorical ones. Both give way slowly as sincere labels come.
    """
    sincere = (~labels).sum()
    missing = max(wanted - sincere, 0) / (1 + (sincere / 300) ** 2)
    # Each row's lot is fixed, so that one more label keeps nearly the same anchors.
    drawn = np.random.default_rng(0).random(known.max()).argsort()
    rows = drawn[~np.isin(drawn, known)][: ANCHORS + int(missing)]
    keeping = ANCHORS / max(len(rows), ANCHORS) / (1 + (sincere / 60) ** 2)
    return rows, keeping, missing / max(len(rows), 1)


class Model:
    """The start from the examples, corrected by the `labels` of the rows `known` of the `questions`."""

    def __init__(self, questions: Questions, known: Array, labels: Array) -> None:
        self._inputs = questions.derived(inputs_of)
        start, example_inputs, example_labels = _start()
        self._stages = [(start, 1.0)]
        if not len(known):
            return
        label_weight = (len(known) + 3) / (len(known) + 8)  # the first few count for about half
        # A hashtag only ever says yes. Any other yes is set against less, so that its net push is upwards.
        surprise = 1 - expit(start.log_odds(self._inputs.take(known[labels])) + logit(USUAL_SHARE))
        wanted = np.where(questions.tagged[known[labels]], 1 / USUAL_SHARE, 3 * surprise).sum()
        anchors, keeping, presuming = _anchors(known, labels, label_weight * wanted)
        rows = self._inputs.take(np.concatenate([known, anchors])).with_examples(example_inputs)
        kind = np.repeat(["label", "anchor", "example"], [len(known), len(anchors), len(example_labels)])
        # The unlabelled rows aim at the scores that they have, so only the labels push.
        at_start = start.log_odds(rows)
        targets = expit(at_start + logit(USUAL_SHARE))
        targets[kind == "label"] = labels
        targets[kind == "anchor"] *= keeping / (keeping + presuming)
        weights = np.full(len(kind), label_weight)
        weights[kind == "anchor"] = keeping + presuming
        weights[kind == "example"] = 1 / (1 + len(known) / 50)
        start_weight = 1 / (1 + (len(known) / 300) ** 2)
        offsets = start_weight * at_start + logit(USUAL_SHARE)
        scales = _scales(rows, np.concatenate([labels, np.zeros(len(anchors), bool), example_labels]))
        self._stages = [(start, start_weight), (Regression(rows, scales, targets, weights, offsets), 1.0)]

    def chances(self) -> Array:
        """For each question, the chance that it is rhetorical."""
        return expit(sum(weight * stage.log_odds(self._inputs) for stage, weight in self._stages) + logit(USUAL_SHARE))

    def parts(self, row: int) -> pd.Series:
        """What each source adds to one question's log-odds."""
        question = self._inputs.take(np.array([row]))
        return sum(weight * stage.parts(question).iloc[0] for stage, weight in self._stages)

    def cues(self, texts: pd.Series, count: int = 3) -> pd.DataFrame:
        """For each text, the words that speak most for `rhetorical` and for `sincere`."""
        by_word, by_characters = (
            sum(weight * stage.coefficients[name] for stage, weight in self._stages) for name in ("words", "characters")
        )
        words = spaced(gist(texts)).str.slice(2, -3).str.split().explode().dropna().astype("str")
        words = words[~words.isin(_NO_CUES)]
        numbers, distinct = pd.factorize(words)
        distinct = pd.Series(distinct, dtype="str")
        weights = word_ngrams(distinct + " ", 1) @ by_word
        weights += character_ngrams(" " + distinct + " ", 2, 5) @ by_characters / 2
        found = pd.DataFrame({"word": words, "weight": weights[numbers]}).reset_index(names="text")
        found = found.drop_duplicates(["text", "word"]).sort_values("weight", key=abs, ascending=False, kind="stable")
        sides = {"rhetorical": found[found.weight > 0.2], "sincere": found[found.weight < -0.2]}
        leading = {side: rows.groupby("text").head(count) for side, rows in sides.items()}
        cues = {side: (rows.word + " ").groupby(rows.text).sum().str.strip() for side, rows in leading.items()}
        return pd.DataFrame(cues, index=texts.index, dtype="str").fillna("")


@dataclass(eq=False)
class Blend(Classifier):
    """Goes by a question's phrasing and by what was said just before. Without `use_labels`, by the examples alone."""

    label = "Blend"
    NEEDS_LABELS = False
    FOLDS = 5
    use_labels: bool = True

    def model(self, items: Questions, known: Array, labels: Array) -> Model:
        """The model learnt from the `labels` of the rows `known`."""
        if not self.use_labels:
            return Model(items, known[:0], labels[:0])
        return Model(items, known, labels)

    def score(self, items: Questions, known: Array, labels: Array) -> Array:
        return self.model(items, known, labels).chances()

    def drivers(self, items: Questions, known: Array, labels: Array, row: int) -> pd.Series:
        return self.model(items, known, labels).parts(row)
