"""The optional signal of `blend`: how near in meaning a question is to those that a person answered."""

from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.numerics import ragged
from seeklib.numerics.arrays import DAY, Array
from seeklib.routing.blend.signal import Cases, Columns, Leads, Pairs, Signal
from seeklib.text.meaning import SentenceModel

QUESTIONS_EMBEDDED = 100_000
"""Of those before the fitting date, the latest. All later ones are embedded too."""
QUESTIONS_COMPARED = 30_000
DIMENSIONS = 128
CLOSE = 0.6
SHARPNESS = {"broad": 5, "narrow": 12}


def _embedded(history: History, until: float) -> Array:
    return np.append(history.questions_between(-np.inf, until)[-QUESTIONS_EMBEDDED:], history.questions_between(until))


def question_vectors(
    corpus: Corpus, until: float, model: str | Path, store: str | Path | None = None, progress: Progress = silent
) -> Array:
    """The vectors that `Meaning` needs, from a `model` that is already on this machine."""
    history = corpus.derived(History)
    texts = history.posts.text.take(_embedded(history, until))
    return SentenceModel(model).embed(texts, Path(store) if store else None, progress)


class Meaning(Signal):
    """Cosines of sentence vectors, less what all the community's questions have in common.

    Without `vectors` from `question_vectors`, it reads them from the folder `store`.
    """

    name = "meaning"
    label = "Meaning of questions answered"
    MIX: ClassVar = {"broad": 0.5}

    def __init__(
        self,
        corpus: Corpus,
        until: float,
        seed: int,
        model: str | Path,
        store: str | Path | None,
        vectors: Array | None,
    ) -> None:
        super().__init__(corpus, until, seed)
        history = self.history
        self._model = SentenceModel(model)
        rows = _embedded(history, until)
        if vectors is None:
            vectors = question_vectors(corpus, until, model, store)
        earlier = vectors[history.times[rows] < until].astype(np.float32)
        self._centre = earlier.sum(axis=0) / (len(earlier) + 1)
        earlier -= self._centre
        self._axes = np.linalg.eigh(earlier.T @ earlier).eigenvectors[:, -DIMENSIONS:]
        self._vectors = self._unit(vectors)
        self._places = {hash(text): place for place, text in enumerate(history.posts.text.take(rows))}
        answers = history.answers[history.answers.question.isin(rows)]
        self._answered = rows.searchsorted(answers.question)
        self._answerers = answers.person.to_numpy()
        self._posts = answers.post.to_numpy()
        self._asked_at = history.times[rows]
        self._times = answers.time.to_numpy()

    def _unit(self, vectors: Array) -> Array:
        reduced = (vectors - self._centre) @ self._axes
        return reduced / (np.linalg.norm(reduced, axis=1, keepdims=True) + np.float32(1e-6))

    def _vector(self, text: str) -> Array:
        if hash(text) in self._places:
            return self._vectors[self._places[hash(text)]]
        return self._unit(self._model.embed(pd.Series([text])))[0]

    def _compared(self, question: Question) -> tuple[Array, Array]:
        """The earlier answers to the latest questions, and the cosine of each one's question with this one."""
        end = int(self._asked_at.searchsorted(question.at))
        start = max(end - QUESTIONS_COMPARED, 0)
        since = self._asked_at[start] if end else question.at
        answers = np.arange(*self._times.searchsorted([since, question.at]))
        answers = answers[(self._answered[answers] >= start) & (self._answered[answers] < end)]
        cosines = self._vectors[start:end] @ self._vector(question.text)
        return answers, cosines[self._answered[answers] - start]

    def close_answers(self, question: Question, person: int) -> Array:
        """The posts in which `person` answered a question `CLOSE` to this one, closest first."""
        answers, cosines = self._compared(question)
        kept = (self._answerers[answers] == person) & (cosines >= CLOSE)
        return self._posts[answers[kept][np.argsort(-cosines[kept])]]

    def search(self, cases: Cases) -> Leads:
        people, figures = zip(*map(self._behind, cases.questions), strict=True)
        joined = {name: np.concatenate([one[name] for one in figures]) for name in figures[0]}
        return Leads(*ragged.joined(people), joined)

    def _behind(self, question: Question) -> tuple[Array, Columns]:
        """The people behind the compared answers, and sums over each one's."""
        answers, cosines = self._compared(question)
        days = ((question.at - self._times[answers]) / DAY).astype(np.float32)
        month = (60 / (60 + days)) ** 2
        close = np.square(np.square(cosines.clip(0)))
        weights = {
            "answers": np.ones_like(cosines),
            "answers_month": month,
            "sum": cosines,
            "sum_month": cosines * month,
            "close": close,
            "close_month": close * month,
            "close_days": close * (5 / (5 + days)) ** 2,
        }
        for name, sharpness in SHARPNESS.items():
            likeness = np.exp(sharpness * cosines)
            likeness *= len(likeness) / (likeness.sum() + 1e-9)  # so that the average answer counts 1
            weights |= {name: likeness, f"{name}_month": likeness * month}
        places, people = pd.factorize(self._answerers[answers])
        best = np.zeros(len(people), np.float32)
        np.maximum.at(best, places, cosines)
        return people, {"best": best} | {name: np.bincount(places, values) for name, values in weights.items()}

    def columns(self, pairs: Pairs) -> Columns:
        found = pairs.figures(pairs.cases.leads[self.name])
        columns = {
            "mean": 5 * found["sum"] / (found["answers"] + 2),
            "mean_month": 5 * found["sum_month"] / (found["answers_month"] + 1),
            "best": 3 * found["best"],
            "close": np.log1p(30 * found["close"]),
            "close_month": np.log1p(100 * found["close_month"]),
            "close_days": np.log1p(300 * found["close_days"]),
        }
        # How much likelier the person is to have answered such a question than any question.
        for name in SHARPNESS:
            columns[name] = np.log((found[name] + 3) / (found["answers"] + 3))
            columns[f"{name}_month"] = np.log((found[f"{name}_month"] + 1) / (found["answers_month"] + 1))
        return columns
