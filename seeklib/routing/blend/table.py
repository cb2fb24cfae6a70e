"""All the signals together: a list of candidates for each question, and a row of figures for each candidate."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from seeklib.corpus import Corpus
from seeklib.history.history import History, Question
from seeklib.numerics import ragged
from seeklib.numerics.arrays import Array
from seeklib.routing.blend.meaning import Meaning
from seeklib.routing.blend.signal import Candidates, Cases, Pairs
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
        nobody = Pairs(self.cases([history.question(0)]), np.full((1, 1), -1))
        listed = [
            (signal.name, name, signal.MIX.get(name, 0.0))
            for signal in self._signals
            for name in signal.columns(nobody)
        ]
        self._in_turn = sorted(self._signals, key=lambda signal: signal.TURN)
        self.columns = pd.DataFrame(listed, columns=["signal", "name", "mix"])

    def cases(self, questions: Sequence[Question]) -> Cases:
        """`questions`, with every signal's search done."""
        cases = Cases(self._history, questions)
        for signal in self._signals:
            if leads := signal.search(cases):
                cases.leads[signal.name] = leads
        return cases

    def candidates(self, cases: Cases, size: int) -> Array:
        """A padded table of the `size` people who stand highest on any signal's lists. The latest arrivals fill it."""
        lists = [listed for signal in self._in_turn for listed in signal.candidates(cases, size)]
        arrivals = cases.known[:, None] - 1 - np.arange(min(size + 1, cases.known.max()))
        lists.append(Candidates(arrivals, 1e-3))
        places = np.concatenate([np.arange(1, listed.people.shape[1] + 1) / listed.weight for listed in lists])
        people = np.hstack([listed.people for listed in lists]).take(np.argsort(places, kind="stable"), axis=1)
        people[people == cases.askers[:, None]] = -1
        return ragged.first_distinct(people, size, len(self._history.people))

    def rows(self, cases: Cases, people: Array) -> Array:
        """Questions × people × columns, for a padded table of `people`."""
        pairs = Pairs(cases, people)
        table = np.empty((len(self.columns), *people.shape), np.float32)
        columns = (values for signal in self._signals for values in signal.columns(pairs).values())
        for place, values in enumerate(columns):
            table[place] = values
        return table.transpose(1, 2, 0)
