"""The default router: gather candidates from several cheap lists, then rank them with learnt networks."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.random import default_rng
from scipy.special import softmax

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.base.progress import Progress, part
from seeklib.history.history import Question
from seeklib.numerics import ragged
from seeklib.numerics.arrays import Array, one_thread
from seeklib.routing.blend.meaning import Meaning, question_vectors
from seeklib.routing.blend.network import ListNetwork, train
from seeklib.routing.blend.signal import Cases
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
    QUESTIONS_AT_ONCE = 128
    WEIGHTS = ("alpha", "beta")
    WITH_NO_MATCH = "the order rests on activity, ties to the asker and any single words in common"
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
        found = self.in_batches(Blend._training_lists, rows, studying, "Studying past questions")
        usable = sum(len(lists) for lists, _, _ in found)
        if usable < FEWEST_TO_LEARN:
            self.notes.append(
                f"Too little history to learn from ({usable} usable answered questions; {FEWEST_TO_LEARN} are "
                "needed), so the ranking uses a fixed mix of topic match, recent activity and ties."
            )
            return
        train(self._networks, *_joined(found, usable), progress=part(progress, 0.8, 1))

    def _embed(self, model: str | Path, progress: Progress) -> None:
        """Here and once, so that workers and later starts find the vectors ready."""
        corpus = self.history.corpus
        if self.vector_store:
            question_vectors(corpus, self.until, model, self.vector_store, progress)
        else:
            self._vectors = corpus.derived(question_vectors, self.until, model, progress=progress)

    def _training_lists(self, rows: Array) -> tuple[Array, Array, Array]:
        """For each question that a candidate answered: its responders, leading candidates, and a sample of the rest.

        Each has a row of signals, the log of how many candidates they stand for, and a share of the answer.
        """
        questions, responders = zip(*map(self._example, rows), strict=True)
        cases = self.table.cases(questions)
        people = self.table.candidates(cases, self.candidates)
        # Lists are padded to one length with rows that can never win.
        people = np.pad(people, ((0, 0), (0, max(_LIST_LENGTH - people.shape[1], 0))), constant_values=-1)
        answered = ragged.find(*ragged.joined(responders), people, len(self.history.people)) >= 0
        sampled = ~answered & (np.arange(people.shape[1]) >= _ALWAYS_LISTED) & (people >= 0)
        luck = default_rng([self.random_state, rows[0]]).random(people.shape)
        turn = np.select([answered, sampled, people >= 0], [0, 2, 1], 3)
        chosen = np.arange(len(rows))[:, None], np.argsort(turn + luck)[:, :_LIST_LENGTH]
        stands_for = sampled.sum(axis=1, keepdims=True).clip(1) / sampled[chosen].sum(axis=1, keepdims=True).clip(1)
        offsets = np.select([sampled[chosen], people[chosen] >= 0], [np.log(stands_for), 0], -1e4)
        targets = answered[chosen] / np.sqrt(answered.sum(axis=1, keepdims=True).clip(1))
        usable = answered.any(axis=1)
        lists = np.ascontiguousarray(self.table.rows(cases, people[chosen])[usable])
        lists[people[chosen][usable] < 0] = 0
        return lists, offsets[usable].astype(np.float32), targets[usable].astype(np.float32)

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

    def _typical(self, cases: Cases) -> Array:
        """For each question, the row of an average candidate."""
        people = self.table.candidates(cases, self.candidates)
        shares = (people >= 0) / (people >= 0).sum(axis=1, keepdims=True).clip(1)
        return shares[:, None].astype(np.float32) @ self.table.rows(cases, people)

    def _rows(self, cases: Cases, people: Array) -> Array:
        """The signals of a padded table of `people`, weighed by `alpha` and `beta`."""
        rows = self.table.rows(cases, people)
        if self.alpha == self.beta == 1:
            return rows
        typical = self._typical(cases)
        return typical + (rows - typical) * self._stretch()

    def shortlists(self, questions: Sequence[Question], size: int) -> list[tuple[Array, Array]]:
        cases = self.table.cases(questions)
        people = self.table.candidates(cases, max(size, self.candidates))
        strength = self._strength(self._rows(cases, people))
        return [
            (listed[:count], softmax(strong[:count]) if count else np.zeros(0))
            for listed, strong, count in zip(people, strength, (people >= 0).sum(axis=1), strict=True)
        ]

    def score_among(self, question: Question, people: Array) -> Array:
        return softmax(self.score(question, people))

    def score(self, question: Question, people: Array) -> Array:
        return self._strength(self._rows(self.table.cases([question]), people[None]))[0]

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        """Exact Shapley values: they add up to the log of how many times likelier each is than an average candidate."""
        table = self.table
        cases = table.cases([question])
        signals = [signal for signal in table.columns.signal.unique() if signal != Context.name]
        # A coalition is a number with one bit for each signal. Signals outside it take their typical values.
        bits = {signal: 1 << place for place, signal in enumerate(signals)}
        coalitions = np.arange(2 ** len(signals))
        column_bits = pd.Series(bits, dtype=int).reindex(table.columns.signal, fill_value=0).to_numpy()
        rows = np.where(
            coalitions[:, None, None] & column_bits > 0, self._rows(cases, people[None]), self._typical(cases)
        )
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


def _joined(batches: list[tuple[Array, Array, Array]], count: int) -> tuple[Array, Array, Array]:
    """It empties `batches` as it goes, so that the `count` lists are never in memory twice."""
    lists, offsets, targets = (np.empty((count, *values.shape[1:]), np.float32) for values in batches[0])
    while batches:
        rows = slice(count - len(batches[-1][0]), count)
        lists[rows], offsets[rows], targets[rows] = batches.pop()
        count = rows.start
        if len(batches) % 16 == 0:
            pa.default_memory_pool().release_unused()
    return lists, offsets, targets
