"""Baselines of social foci that use the asker's circle."""

import numpy as np

from seeklib.history.history import Question
from seeklib.numerics.arrays import Array, unit_rows
from seeklib.routing.foci.egos import Ego
from seeklib.routing.foci.model import EgoRanker


def _interest(question: Question, ego: Ego) -> Array:
    """p(person | question), from the words that each member has used."""
    interest = ego.usage[:, ego.columns_of(question)].sum(axis=1) + 1e-3
    return interest / interest.sum()


class Recency(EgoRanker):
    """What is left of `Foci` without its factors."""

    label = "Social foci, recency alone"
    SIGNAL = "record"

    def _score_members(self, question: Question, ego: Ego) -> Array:
        return ego.activity


class Aardvark(EgoRanker):
    """Interest in the question's words, times closeness to the asker in contacts and in vocabulary."""

    label = "Aardvark"

    def _score_members(self, question: Question, ego: Ego) -> Array:
        closeness = np.full(len(ego.members), 0.1)
        if ego.contacts:
            for rows in unit_rows(ego.network + ego.network.T), ego.usage:
                closeness += rows @ rows[[0]].toarray()[0]
        return _interest(question, ego) * closeness


class TopicSensitivePageRank(EgoRanker):
    """A random walk along the circle's ties that restarts at people in proportion to their interest in the question."""

    label = "Topic-sensitive PageRank"

    def _score_members(self, question: Question, ego: Ego) -> Array:
        restart = _interest(question, ego)
        steps = ego.network.toarray().astype(float)
        outgoing = steps.sum(axis=0)
        steps = np.where(outgoing > 0, steps / np.maximum(outgoing, 1), restart[:, None])
        return np.linalg.solve(np.eye(len(restart)) - 0.85 * steps, 0.15 * restart)
