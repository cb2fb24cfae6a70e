"""The small neural network that scores a message's possible parents."""

import json
from pathlib import Path

import numpy as np

from seeklib.history.chat.signals import Pairs, Turns
from seeklib.numerics.arrays import Array

Weights = dict[str, Array]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""Made by tools/fit_chat_links.py, and to be made again whenever a signal or a cue changes."""


def shipped_weights() -> Weights:
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))["weights"]
    return {name: np.array(values, np.float32) for name, values in stored.items()}


class Inputs:
    """What the network reads: a row for each pair, and a row for each message that takes part in one."""

    def __init__(self, turns: Turns, pairs: Pairs) -> None:
        rows, places = np.unique(pairs.parent, return_inverse=True)
        self.starts = pairs.starts
        self.parent = places
        self.child = rows.searchsorted(pairs.child)  # every child is among its own possible parents
        self.pairs = np.array(list(pairs.signals.values()), np.float32).T
        self.traits = np.array([values[rows] for values in turns.traits.values()], np.float32).T
        self.cues = turns.messages.cues[rows].toarray()

    @property
    def messages(self) -> Array:
        return np.hstack([self.traits, self.cues])


def layers(weights: Weights, inputs: Inputs) -> tuple[Array, Array, Array]:
    """Both hidden layers, and each pair's chance among the pairs of its child."""
    messages = inputs.messages
    first = inputs.pairs @ weights["pair"]
    first += (messages @ weights["child"] + weights["first_bias"])[inputs.child]
    first += (messages @ weights["parent"])[inputs.parent]
    np.maximum(first, 0, out=first)
    second = first @ weights["second"]
    second += weights["second_bias"]
    np.maximum(second, 0, out=second)
    scores = second @ weights["score"]
    sizes = np.diff(inputs.starts, append=len(scores))
    odds = np.exp(scores - np.maximum.reduceat(scores, inputs.starts).repeat(sizes))
    return first, second, odds / np.add.reduceat(odds, inputs.starts).repeat(sizes)
