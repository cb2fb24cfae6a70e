"""What the default classifier reads of each question, and the built-in examples that it starts from."""

from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import pandas as pd
from scipy import sparse

from seeklib.corpus.patterns import having
from seeklib.history.ties import seconds
from seeklib.numerics.arrays import Array, Matrix
from seeklib.rhetoric.context import Questions
from seeklib.text.ngrams import COLUMNS, character_ngrams, spaced, word_ngrams

_OPENS_A_QUESTION = (
    r"(?i)(?:\w+,? )?(?:what|who|where|when|which|how|why|is|are|do|does|did|can|could|should|would|will)\b"
)
_NO_LETTER = r"[^\pL\pN_]"
_KINDS_OF_WORD = (
    r"\pL+n['’]t|not|no|never|nothing|nobody",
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
    """A row for each question.

    `ngrams` has its "words" and "characters", and the words of the "previous" and the "preceding" message.
    """

    ngrams: dict[str, Matrix]
    kinds: Array
    facts: Array

    def take(self, rows: Array) -> "Inputs":
        """Only these `rows`."""
        return Inputs({name: block[rows] for name, block in self.ngrams.items()}, self.kinds[rows], self.facts[rows])

    def with_examples(self, examples: "Inputs") -> "Inputs":
        """These rows and then the `examples`, whose unknown facts count as average."""
        ngrams = {name: sparse.vstack([block, examples.ngrams[name]], "csr") for name, block in self.ngrams.items()}
        facts = np.tile(self.facts.mean(axis=0), (len(examples.kinds), 1))
        return Inputs(ngrams, np.vstack([self.kinds, examples.kinds]), np.vstack([self.facts, facts]))


def gist(texts: pd.Series) -> pd.Series:
    """Of a long post, the stretch up to its first question mark."""
    long = texts.str.len() > 300
    return texts.mask(long, texts[long].str.extract(r"(?s)^(.*?[?？]|.{0,300})", expand=False).str[-300:])


def inputs_of(questions: Questions) -> Inputs:
    """The inputs for every question, from itself and from what came before it."""
    previous = questions.previous_text
    preceding = questions.preceding_text
    times = seconds(questions.posts.created_at).clip(0)
    has_previous = questions.previous >= 0
    spoke_last = has_previous & (questions.previous == questions.preceding)
    pause = np.where(has_previous, times[questions.rows] - times[questions.previous], 0)
    facts = [
        *(np.log1p(texts.str.len()) / 2 for texts in (questions.text, previous, preceding)),
        spoke_last,
        previous.str.match(_OPENS_A_QUESTION),
        preceding.str.match(_OPENS_A_QUESTION),
        has_previous,
        questions.preceding >= 0,
        questions.shared_words,
        np.log1p(questions.sentiment_shift) / 2,
        previous.str.endswith("?"),
        np.log1p(pause) / 4,
    ]
    context = {
        "previous": word_ngrams(spaced(previous.str[-300:]), 2),
        "preceding": word_ngrams(spaced(preceding.mask(spoke_last, "").str[-300:]), 2),
    }
    return _inputs(questions.text, context, 0.5 * np.column_stack(facts))


def examples() -> tuple[Inputs, Array]:
    """The built-in examples and their labels. They are model-written and model-labelled, and have no context."""
    sincere, rhetorical = (
        files(__package__).joinpath(f"examples/{kind}.txt").read_text("utf-8").splitlines()
        for kind in ("sincere", "rhetorical")
    )
    labels = np.repeat([False, True], [len(sincere), len(rhetorical)])
    context = dict.fromkeys(("previous", "preceding"), Matrix((len(labels), COLUMNS), dtype=np.float32))
    return _inputs(pd.Series(sincere + rhetorical), context, np.zeros((len(labels), 0))), labels


def _inputs(texts: pd.Series, context: dict[str, Matrix], facts: Array) -> Inputs:
    gists = gist(texts)
    phrasing = spaced(gists)
    ngrams = {"words": word_ngrams(phrasing, 3), "characters": character_ngrams(phrasing, 2, 5)}
    kinds = [having(gists, rf"(?i)(?:^|{_NO_LETTER})(?:{words})(?:$|{_NO_LETTER})") for words in _KINDS_OF_WORD]
    return Inputs(ngrams | context, 0.4 * np.column_stack([*kinds, gists.str.match(_OPENS_A_QUESTION)]), facts)
