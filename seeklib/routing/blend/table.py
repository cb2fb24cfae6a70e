"""All the signals together: one list of candidates, and one table with a row for each."""

from pathlib import Path

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.numerics.arrays import Array
from seeklib.routing.blend.meaning import Meaning
from seeklib.routing.blend.signal import Candidates, Case
from seeklib.routing.blend.signals import SIGNALS


class SignalTable:
    """Every signal but those named in `without`. `columns` has the signal and name of each column of `rows`.

    Given a sentence model as `meaning`, it has `Meaning` too, which takes the `store` or the `vectors`.
    """

    def __init__(
        self,
        corpus: Corpus,
        until: float,
        seed: int,
        without: tuple[str, ...] = (),
        meaning: str | Path | None = None,
        store: str | Path | None = None,
        vectors: Array | None = None,
    ) -> None:
        self._history = history = corpus.derived(History)
        _ = history.ties  # built first, while memory is at its freest
        self._signals = [corpus.derived(signal, until, seed) for signal in SIGNALS if signal.name not in without]
        if meaning:
            self.meaning = corpus.derived(Meaning, until, seed, meaning, store=store, vectors=vectors)
            self._signals.append(self.meaning)
        any_case = self.case(history.question(0))
        nobody = np.zeros(0, np.int64)
        listed = [
            (signal.name, name, signal.MIX.get(name, 0.0))
            for signal in self._signals
            for name in signal.columns(any_case, nobody)
        ]
        self._in_turn = sorted(self._signals, key=lambda signal: signal.TURN)
        self.columns = pd.DataFrame(listed, columns=["signal", "name", "mix"])

    def case(self, question: Question) -> Case:
        """`question`, with every signal's search done."""
        case = Case(self._history, question)
        for signal in self._signals:
            if leads := signal.search(case):
                case.leads[signal.name] = leads
        return case

    def candidates(self, case: Case, size: int) -> Array:
        """The `size` people who stand highest on any of the signals' lists. The latest arrivals fill it up."""
        known = case.question.known
        lists = [listed for signal in self._in_turn for listed in signal.candidates(case, size)]
        lists.append(Candidates(np.arange(max(known - size - 1, 0), known)[::-1], 1e-3))
        people = np.concatenate([listed.people for listed in lists])
        places = np.concatenate([np.arange(1, len(listed.people) + 1) / listed.weight for listed in lists])
        people = pd.unique(people[np.argsort(places, kind="stable")])
        return people[people != case.question.asker][:size]

    def rows(self, case: Case, people: Array) -> Array:
        """A row for each of `people`."""
        columns = [values for signal in self._signals for values in signal.columns(case, people).values()]
        return np.array(columns, np.float32).T
