"""The default router: gather candidates from several cheap lists, then rank them with learnt networks."""

from dataclasses import dataclass
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import default_rng
from scipy.special import softmax

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.base.progress import Progress, part
from seeklib.history.history import Question
from seeklib.numerics.arrays import Array, one_thread
from seeklib.parallel import for_each
from seeklib.routing.blend.meaning import Meaning, question_vectors
from seeklib.routing.blend.network import ListNetwork, train
from seeklib.routing.blend.signal import Case
from seeklib.routing.blend.signals import PERSONAL, SUBJECT, Context, Ties
from seeklib.routing.blend.table import SignalTable
from seeklib.routing.ranker import REASONS_SHOWN, Ranker
from seeklib.routing.reasons import Evidence, Reason

FEWEST_TO_LEARN = 150
_LIST_LENGTH = 48
_ALWAYS_LISTED = 16


@dataclass(eq=False)
class Blend(Ranker):
    """A person's score is their share, among the candidates, of the chance of answering.

    It scores `candidates` people for each question, with the mean of `networks` networks trained on the last
    `training_questions`. The signals named in `without` give neither candidates nor columns.

    `alpha` weighs subject match and `beta` ties to the asker. Each stretches how far a person stands from the average
    candidate on those signals: 1 is as learnt, and at 0 everyone is average. Above 1, their fixed mix is added too.

    `meaning` names a sentence model on this machine, or its folder, and switches on the signal of that name. The
    questions' vectors are kept in the folder `vector_store`, which changes no result, or else with the fitted model.
    """

    label = "Blend"
    QUESTIONS_PER_JOB = 1_400
    WEIGHTS = ("alpha", "beta")
    WITH_NO_MATCH = "these are simply the most active people, and any whom the asker knows"
    candidates: int = 200
    training_questions: int = 24_000
    networks: int = 2
    without: tuple[str, ...] = ()
    alpha: float = 1.0
    beta: float = 1.0
    meaning: str | Path | None = None
    vector_store: str | Path | None = None
    _vectors = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not set(self.without) <= set(PERSONAL):
            raise SeeklibError(f"without must list some of {', '.join(PERSONAL)}, not {self.without!r}.")

    @property
    def table(self) -> SignalTable:
        """The signals. They are rebuilt from the corpus, and so are not stored with a fitted model."""
        settings = self.until, self.random_state, tuple(self.without), self.meaning
        return self.history.corpus.derived(SignalTable, *settings, store=self.vector_store, vectors=self._vectors)

    def _learn(self, progress: Progress) -> None:
        if self.meaning:
            self._embed(self.meaning, part(progress, 0, 0.5))
            self.WITH_NO_MATCH = "the order rests on meaning, activity and ties"
            progress = part(progress, 0.5, 1)
        progress(0, "Reading the history")
        mix = self.table.columns.mix.to_numpy()
        self._networks = [ListNetwork(mix, 64, rng) for rng in default_rng(self.random_state).spawn(self.networks)]
        rows = self._answered_rows(self.training_questions)
        studying = part(progress, 0.1, 0.8)
        found = for_each(Blend._training_list, self, rows, self.QUESTIONS_PER_JOB, studying, "Studying past questions")
        usable = [listed for listed in found if listed]
        if len(usable) < FEWEST_TO_LEARN:
            self.notes.append(
                f"Too little history to learn from ({len(usable)} usable answered questions; {FEWEST_TO_LEARN} are "
                "needed), so the ranking uses a fixed mix of topic match, recent activity and ties."
            )
            return
        lists, offsets, targets = map(np.stack, zip(*usable, strict=True))
        train(self._networks, lists, offsets, targets, part(progress, 0.8, 1))

    def _embed(self, model: str | Path, progress: Progress) -> None:
        """Here and once, so that workers and later starts find the vectors ready."""
        corpus = self.history.corpus
        if self.vector_store:
            question_vectors(corpus, self.until, model, self.vector_store, progress)
        else:
            self._vectors = corpus.derived(question_vectors, self.until, model, progress=progress)

    def _training_list(self, row: int) -> tuple[Array, Array, Array] | None:
        """The question's responders and leading candidates, and a weighted sample of the rest."""
        question, responders = self._example(row)
        table = self.table
        case = table.case(question)
        people = table.candidates(case, self.candidates)
        answered = (people[:, None] == responders).any(axis=1)
        if not answered.any():
            return None
        certain = answered | (np.arange(len(people)) < _ALWAYS_LISTED)
        luck = default_rng([self.random_state, row]).random(len(people))
        chosen = np.lexsort((luck, ~certain, ~answered))[:_LIST_LENGTH]  # responders, then the leading, then by luck
        stands_for = max((~certain).sum(), 1) / max((~certain[chosen]).sum(), 1)

        # Lists are padded to one length with rows that can never win.
        rows = np.zeros((_LIST_LENGTH, len(table.columns)), np.float32)
        offsets = np.full(_LIST_LENGTH, -1e4, np.float32)
        targets = np.zeros(_LIST_LENGTH, np.float32)
        rows[: len(chosen)] = table.rows(case, people[chosen])
        offsets[: len(chosen)] = np.where(certain[chosen], 0, np.log(stands_for))
        targets[: len(chosen)] = np.where(answered[chosen], 1 / np.sqrt(answered.sum()), 0)
        return rows, offsets, targets

    def _strength(self, rows: Array) -> Array:
        strength = np.mean([network.predict(rows) for network in self._networks], axis=0, dtype=float)
        if max(self.alpha, self.beta) > 1:
            # Stretching alone would move nobody where a signal was learnt to count for little.
            strength += rows @ (self.table.columns.mix.to_numpy() * (1 - 1 / self._stretch().clip(1)))
        return strength

    def _stretch(self) -> Array:
        """The weight of each column."""
        weights = dict.fromkeys((*SUBJECT, Meaning.name), self.alpha) | {Ties.name: self.beta}
        return self.table.columns.signal.map(weights).fillna(1).to_numpy(np.float32)

    def _typical(self, case: Case) -> Array:
        """The row of an average candidate."""
        return self.table.rows(case, self.table.candidates(case, self.candidates)).mean(axis=0)

    def _rows(self, case: Case, people: Array) -> Array:
        """The signals of `people`, weighed by `alpha` and `beta`."""
        rows = self.table.rows(case, people)
        if self.alpha == self.beta == 1:
            return rows
        typical = self._typical(case)
        return typical + (rows - typical) * self._stretch()

    def shortlist(self, question: Question, size: int) -> tuple[Array, Array]:
        table = self.table
        case = table.case(question)
        people = table.candidates(case, max(size, self.candidates))
        if not len(people):
            return people, np.zeros(0)
        return people, softmax(self._strength(self._rows(case, people)))

    def score_among(self, question: Question, people: Array) -> Array:
        return softmax(self.score(question, people))

    def score(self, question: Question, people: Array) -> Array:
        return self._strength(self._rows(self.table.case(question), people))

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        """Exact Shapley values: they add up to the log of how many times likelier each is than an average candidate."""
        table = self.table
        case = table.case(question)
        signals = [signal for signal in table.columns.signal.unique() if signal != Context.name]
        # A coalition is a number with one bit for each signal. Signals outside it take their typical values.
        bits = {signal: 1 << place for place, signal in enumerate(signals)}
        coalitions = np.arange(2 ** len(signals))
        column_bits = pd.Series(bits, dtype=int).reindex(table.columns.signal, fill_value=0).to_numpy()
        rows = np.where(coalitions[:, None, None] & column_bits > 0, self._rows(case, people), self._typical(case))
        with one_thread():
            worth = self._strength(rows.reshape(-1, len(table.columns))).reshape(len(coalitions), len(people))
        sizes = np.array([coalition.bit_count() for coalition in range(len(coalitions))])
        weights = np.array([1 / (len(signals) * comb(len(signals) - 1, size)) for size in range(len(signals))])
        parts = {}
        for signal, bit in bits.items():
            lacking = coalitions[coalitions & bit == 0]
            parts[signal] = weights[sizes[lacking]] @ (worth[lacking | bit] - worth[lacking])
        return parts

    def reason(self, evidence: Evidence, signal: str, person: int) -> Reason | None:
        if signal != Meaning.name:
            return super().reason(evidence, signal, person)
        posts = self.table.meaning.close_answers(evidence.question, person)
        return Reason(f"Answered {counted(len(posts), 'question')} close in meaning", posts) if len(posts) else None

    def reasons(self, evidence: Evidence, person: int, amounts: dict[str, float]) -> list[Reason]:
        """What someone knows of the subject is what a reader asks first, even where recency counted for more."""
        reasons = super().reasons(evidence, person, amounts)
        if subject := evidence.words(person) or evidence.tags(person):
            reasons = [subject, *(reason for reason in reasons if reason.sentence != subject.sentence)]
        return reasons[:REASONS_SHOWN]
