"""The default router: gather candidates from several cheap lists, then rank them with learnt networks."""

from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.random import default_rng
from scipy.special import softmax

from seeklib.base.progress import Progress, part
from seeklib.history.history import Question
from seeklib.numerics.arrays import Array, one_thread
from seeklib.parallel import for_each
from seeklib.routing.blend.network import ListNetwork, train
from seeklib.routing.blend.signals import COLUMNS, NAMES, Signals
from seeklib.routing.ranker import Ranker

FEWEST_TO_LEARN = 150
FIXED_MIX = {
    "words.sum": 0.5, "words.close": 0.3, "tags.month": 0.4, "interests.close": 0.2, "interests.followed": 0.3,
    "answering.weeks": 0.3, "answering.season": 0.2, "online.idle": -0.15, "online.days": 0.1, "rhythm.hour": 0.5,
    "ties.helped_lately": 0.2, "ties.follows": 0.1, "ties.followed": 0.2, "ties.named": 1.2,
}  # fmt: skip
_LIST_LENGTH, _ALWAYS_LISTED = 48, 16


@dataclass(eq=False)
class Blend(Ranker):
    """A person's score is their share, among the candidates, of the chance of answering."""

    label = "Blend"
    QUESTIONS_PER_JOB = 1_400
    candidates: int = 200
    training_questions: int = 24_000
    networks: int = 2
    without: tuple[str, ...] = ()
    """Signals to leave out, for ablations."""

    @property
    def signals(self) -> Signals:
        return self.history.corpus.derived(Signals, self.until, self.random_state)

    def _learn(self, progress: Progress) -> None:
        progress(0, "Reading the history")
        self._kept = np.array([name.split(".")[0] not in self.without for name in NAMES], np.float32)
        mix = np.array([FIXED_MIX.get(name, 0) for name in NAMES])
        self._networks = [ListNetwork(mix, 64, rng) for rng in default_rng(self.random_state).spawn(self.networks)]
        rows, step = self._answered_rows(self.training_questions), "Studying past questions"
        found = for_each(Blend._training_list, self, rows, self.QUESTIONS_PER_JOB, part(progress, 0.1, 0.8), step)
        if len(found := list(filter(None, found))) < FEWEST_TO_LEARN:
            self.notes.append(
                f"Too little history to learn from ({len(found)} usable answered questions; {FEWEST_TO_LEARN} are "
                "needed), so the ranking uses a fixed mix of topic match, recent activity and ties."
            )
            return
        lists, offsets, targets = map(np.stack, zip(*found, strict=True))
        train(self._networks, lists, offsets, targets, part(progress, 0.8, 1))

    def _training_list(self, row: int) -> tuple[Array, Array, Array] | None:
        """The question's responders and leading candidates, and a weighted sample of the rest."""
        (question, responders), signals = self._example(row), self.signals
        leads = signals.leads(question)
        people = signals.candidates(question, leads, self.candidates)
        answered = (people[:, None] == responders).any(axis=1)
        if not answered.any():
            return None
        certain = answered | (np.arange(len(people)) < _ALWAYS_LISTED)
        order = default_rng([self.random_state, row]).random(len(people)) - certain - answered
        chosen = np.argsort(order)[:_LIST_LENGTH]
        stands_for = max((~certain).sum(), 1) / max((~certain[chosen]).sum(), 1)
        table = np.zeros((_LIST_LENGTH, len(NAMES)), np.float32)
        offsets, targets = np.full(_LIST_LENGTH, -1e4, np.float32), np.zeros(_LIST_LENGTH, np.float32)
        table[: len(chosen)] = signals.table(question, leads, people[chosen]) * self._kept
        offsets[: len(chosen)] = np.where(certain[chosen], 0, np.log(stands_for))
        targets[: len(chosen)] = answered[chosen] / np.sqrt(answered.sum())
        return table, offsets, targets

    def _strength(self, table: Array) -> Array:
        table = table * self._kept
        return np.mean([network.predict(table) for network in self._networks], axis=0, dtype=float)

    def shortlist(self, question: Question, size: int) -> tuple[Array, Array]:
        leads = self.signals.leads(question)
        people = self.signals.candidates(question, leads, max(size, self.candidates))
        if not len(people):
            return people, np.zeros(0)
        return people, softmax(self._strength(self.signals.table(question, leads, people)))

    def score(self, question: Question, people: Array) -> Array:
        return self._strength(self.signals.table(question, self.signals.leads(question), people))

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        """Exact Shapley values: they add up to the log of how many times likelier each is than an average candidate."""
        leads = self.signals.leads(question)
        candidates = self.signals.candidates(question, leads, self.candidates)
        typical = self.signals.table(question, leads, candidates).mean(axis=0)
        signals = [signal for signal in COLUMNS if signal != "context"]  # the context is the same for everyone
        coalitions = np.arange(2 ** len(signals))
        members = coalitions[:, None] >> np.arange(len(signals)) & 1
        own = np.repeat(np.pad(members, ((0, 0), (0, 1))), [len(columns) for columns in COLUMNS.values()], axis=1)
        tables = np.where(own[:, None, :], self.signals.table(question, leads, people), typical)
        with one_thread():
            worth = self._strength(tables.reshape(-1, len(NAMES))).reshape(len(coalitions), len(people))
        weights = np.array([1 / (len(signals) * comb(len(signals) - 1, size)) for size in range(len(signals))])
        parts = {}
        for place, signal in enumerate(signals):
            lacking = coalitions[members[:, place] == 0]
            parts[signal] = weights[members[lacking].sum(axis=1)] @ (worth[lacking | 1 << place] - worth[lacking])
        return parts
