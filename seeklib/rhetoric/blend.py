"""The default rhetorical-question classifier: phrasing, and what was said just before."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from seeklib.classifier import Classifier, side_by_side
from seeklib.history.ties import seconds
from seeklib.numerics.arrays import Array, Matrix, unit_rows
from seeklib.rhetoric.context import Questions
from seeklib.text.ngrams import COLUMNS, character_ngrams, spaced, word_ngrams

USUAL_SHARE = 0.1
"""The share of rhetorical questions assumed until labels say otherwise."""
_BLOCK_WEIGHTS = (1.0, 1.0, 0.8, 0.6)
_OPENS_A_QUESTION = (
    r"(?i)(?:\w+,? )?(?:what|who|where|when|which|how|why|is|are|do|does|did|can|could|should|would|will)\b"
)
_KINDS_OF_WORD = (
    r"\w+n['’]t|not|no|never|nothing|nobody",
    "really|even|ever|possibly|earth|hell|heck|seriously|honestly|surely|actually|supposed|anyway|just|simply",
    "why|how (?:can|could|come|dare|many|much|long)",
    "what|who|where|when|which|how|why",
    "think|say|mean|want|like|agree|know",
    "should|would|could",
    "you|your", "we|our|us", "they|their|them|people", "i|me|my", "or", "if",
)  # fmt: skip
"""Words of one kind share a weight, which a few hundred labels can learn where they could not for each word."""


@dataclass(frozen=True)
class Inputs:
    """Words and characters of the question, words of the two earlier messages, kinds of word, and plain facts."""

    blocks: tuple[Matrix, ...]
    kinds: Array
    facts: Array


def _gist(texts: pd.Series) -> pd.Series:
    """Of a long post, the stretch up to its first question mark."""
    long = texts.str.len() > 300
    return texts.mask(long, texts[long].str.extract(r"(?s)^(.*?[?？]|.{0,300})", expand=False).str[-300:])


def _phrasing(gists: pd.Series) -> tuple[Matrix, Matrix]:
    texts = spaced(gists)
    return word_ngrams(texts, 3), character_ngrams(texts, 2, 5)


def _kinds(gists: pd.Series) -> Array:
    found = [gists.str.contains(rf"(?i)\b(?:{words})\b") for words in _KINDS_OF_WORD]
    return 0.4 * np.column_stack([*found, gists.str.match(_OPENS_A_QUESTION)])


def _inputs(questions: Questions) -> Inputs:
    earlier = questions.previous_text, questions.preceding_text
    times, has_previous = seconds(questions.posts.created_at).clip(0), questions.previous >= 0
    spoke_last = has_previous & (questions.previous == questions.preceding)
    facts = [
        *(np.log1p(texts.str.len()) / 2 for texts in (questions.text, *earlier)),
        spoke_last,
        *(texts.str.match(_OPENS_A_QUESTION) for texts in earlier),
        has_previous,
        questions.preceding >= 0,
        questions.shared_words,
        np.log1p(questions.sentiment_shift) / 2,
        questions.previous_text.str.endswith("?"),
        np.log1p((times[questions.rows] - times[questions.previous]) * has_previous) / 4,
    ]
    context = [word_ngrams(spaced(texts.str[-300:]), 2) for texts in (earlier[0], earlier[1].mask(spoke_last, ""))]
    gists = _gist(questions.text)
    return Inputs((*_phrasing(gists), *context), _kinds(gists), 0.5 * np.column_stack(facts))


@cache
def _examples() -> tuple[tuple[Matrix, ...], Array, Array]:
    """The built-in examples, which are model-written and model-labelled and have no earlier messages."""
    texts = [
        files(__package__).joinpath(f"examples/{kind}.txt").read_text("utf-8").splitlines()
        for kind in ("sincere", "rhetorical")
    ]
    labels = np.repeat([False, True], [len(lines) for lines in texts])
    nothing = Matrix((len(labels), COLUMNS), dtype=np.float32)
    examples = _gist(pd.Series(texts[0] + texts[1]))
    return (*_phrasing(examples), nothing, nothing), _kinds(examples), labels


class Model:
    """Logistic regression on n-grams, each scaled by how unevenly the two classes use it."""

    def __init__(self, inputs: Inputs, known: Array, labels: Array) -> None:
        rows, targets, say = _with_presumed_sincere(len(inputs.facts), known, labels)
        self._centre = inputs.facts[rows].mean(axis=0) if len(rows) else 0
        example_blocks, example_kinds, example_labels = _examples()
        blocks = [
            sparse.vstack([block[rows], examples], format="csr")
            for block, examples in zip(inputs.blocks, example_blocks, strict=True)
        ]
        # The last fact marks the user's own questions, whose mix of classes differs from the examples'.
        facts = np.column_stack([inputs.facts[rows] - self._centre, np.ones(len(rows))])
        facts, kinds = np.pad(facts, ((0, len(example_labels)), (0, 0))), np.vstack([inputs.kinds[rows], example_kinds])
        targets = np.concatenate([targets, example_labels])
        say = np.append(say * (1 + 2 / (1 + len(known) / 30)), np.full(len(example_labels), 1 / (1 + len(known) / 50)))
        self._scales = [_unevenness(block, targets) for block in blocks]
        used = [np.flatnonzero(scale) for scale in self._scales]
        scaled = [
            unit_rows(block[:, columns]).multiply(weight * scale[columns])
            for block, columns, scale, weight in zip(blocks, used, self._scales, _BLOCK_WEIGHTS, strict=True)
        ]
        fitted = LogisticRegression(C=0.8, solver="liblinear", intercept_scaling=2, random_state=0)
        fitted.fit(side_by_side(*scaled, kinds, facts), targets, say)
        *by_block, self._kind_weights, self._fact_weights, own = np.split(
            fitted.coef_[0], np.cumsum([*map(len, used), kinds.shape[1], inputs.facts.shape[1]])
        )
        self._weights = [np.zeros(COLUMNS, np.float32) for _ in blocks]
        for weights, columns, scale, found, weight in zip(
            self._weights, used, self._scales, by_block, _BLOCK_WEIGHTS, strict=True
        ):
            weights[columns] = weight * found * scale[columns]
        # Half of the examples, and of the first few labels, are rhetorical; far fewer real questions are.
        self._offset = fitted.intercept_[0] + own[0] + logit(USUAL_SHARE) / (1 + (len(known) / 100) ** 2)

    def parts(self, inputs: Inputs) -> pd.DataFrame:
        """What each source adds to each question's log-odds."""
        sums = [
            block @ weights / np.sqrt(np.maximum(block @ np.sign(scale), 1))
            for block, weights, scale in zip(inputs.blocks, self._weights, self._scales, strict=True)
        ]
        facts = (inputs.facts - self._centre) @ self._fact_weights
        wording = sums[0] + sums[1] + inputs.kinds @ self._kind_weights
        return pd.DataFrame({"wording": wording, "previous": sums[2], "preceding": sums[3], "facts": facts})

    def chances(self, inputs: Inputs) -> Array:
        return expit(self.parts(inputs).to_numpy().sum(axis=1) + self._offset)

    def cues(self, texts: pd.Series, count: int = 3) -> pd.DataFrame:
        """For each text, the words that speak most for `rhetorical` and for `sincere`."""
        words = spaced(_gist(texts)).str.slice(2, -3).str.split().explode().dropna().astype("str")
        numbers, distinct = pd.factorize(words)
        distinct = pd.Series(distinct, dtype="str")
        weights = word_ngrams(distinct + " ", 1) @ self._weights[0]
        weights += character_ngrams(" " + distinct + " ", 2, 5) @ self._weights[1] / 2
        found = pd.DataFrame({"word": words, "weight": weights[numbers]}).reset_index(names="text")
        found = found.drop_duplicates(["text", "word"]).sort_values("weight", key=abs, ascending=False, kind="stable")
        sides = {"rhetorical": found[found.weight > 0.2], "sincere": found[found.weight < -0.2]}
        leading = {side: rows.groupby("text").head(count) for side, rows in sides.items()}
        cues = {side: (rows.word + " ").groupby(rows.text).sum().str.strip() for side, rows in leading.items()}
        return pd.DataFrame(cues, index=texts.index, dtype="str").fillna("")


def _with_presumed_sincere(count: int, known: Array, labels: Array) -> tuple[Array, Array, Array]:
    """Labels from a hashtag are all rhetorical, so the questions asked just before them stand in for sincere ones."""
    presumed = known[:0]
    if labels.sum() > 2 * (~labels).sum():
        presumed = np.setdiff1d((known[labels][:, None] - np.arange(1, 5)).clip(0, count - 1), known)
    targets = np.concatenate([labels, np.zeros(len(presumed), bool)])
    return np.concatenate([known, presumed]), targets, np.repeat([1.0, 0.5], [len(known), len(presumed)])


def _unevenness(block: Matrix, targets: Array) -> Array:
    """A half plus the size of the log ratio of an n-gram's use in the two classes; 0 if only one text has it."""
    yes, no = (np.bincount(block[chosen].indices, minlength=COLUMNS) for chosen in (targets, ~targets))
    used, share, scales = np.flatnonzero(yes + no >= 2), targets.mean(), np.zeros(COLUMNS, np.float32)
    scales[used] = 0.5 + np.abs(np.log((yes[used] / share + 6) / (no[used] / (1 - share) + 6)))
    return scales


@dataclass(eq=False)
class Blend(Classifier):
    label = "Blend"
    NEEDS_LABELS = False
    FOLDS = 5

    def model(self, items: Questions, known: Array, labels: Array) -> tuple[Model, Inputs]:
        inputs = items.derived(_inputs)
        return Model(inputs, known, labels), inputs

    def score(self, items: Questions, known: Array, labels: Array) -> Array:
        model, inputs = self.model(items, known, labels)
        return model.chances(inputs)


class NoLabels(Blend):
    label = "Blend with no labels"

    def score(self, items: Questions, known: Array, labels: Array) -> Array:
        return super().score(items, known[:0], labels[:0])
