"""What an evaluation runs on, and how time splits it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from seeklib.advocacy.campaign import Campaign
from seeklib.base.errors import SeeklibError
from seeklib.classifier import Labels
from seeklib.history.history import History
from seeklib.numerics.arrays import Array
from seeklib.rhetoric.context import HASHTAGS
from seeklib.text.lexicons import WordLists


@dataclass(frozen=True)
class Setup:
    """What all the methods of one evaluation share."""

    questions: int = 1_000
    """At most this many test questions, evenly spread over the period."""
    labels: Labels | None = None
    campaign: Campaign = field(default_factory=Campaign)
    word_lists: WordLists = field(default_factory=WordLists)
    hashtags: tuple[str, ...] = HASHTAGS
    seed: int = 0


@dataclass(frozen=True)
class Run:
    """One method with its settings, learning from `share` of the training data."""

    method: str
    settings: dict[str, Any] = field(default_factory=dict)
    share: float = 1.0
    validation: bool = False
    """Test on the period before the real test period, which stays unseen."""


def time_split(history: History, validation: bool = False) -> tuple[pd.Timestamp, float]:
    """When the last fifth of the questions starts, or the fifth before it, and when that period ends."""
    times = history.times[history.questions]
    if not len(times) or history.answers.empty:
        raise SeeklibError(
            "There are no answered questions to test on. The column reply_to would link answers to them."
        )
    early, late = np.floor(np.quantile(times, [0.6, 0.8]))
    return pd.Timestamp(early if validation else late, unit="s", tz="UTC"), late if validation else np.inf


def spread(rows: Array, most: int) -> Array:
    """At most `most` of `rows`, evenly spaced."""
    if not len(rows):
        raise SeeklibError("None of the latest questions was answered, so there is nothing to test on.")
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)]
