"""The graph-regularised latent model of Zhao et al. (2015), fitted by block coordinate ascent."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from seeklib.base.progress import Progress, silent, track
from seeklib.numerics.arrays import Array, Matrix, compiled
from seeklib.text.topics import WORD_SMOOTHING, Topics, expected_counts, fold_in, word_distributions


@dataclass(eq=False)
class Grlm:
    """Maximises Σ log Σθβ − λ_Q/2 ‖q − θ‖² − λ_S/2 Σ(S − qᵀu)² − λ_U/2 ‖u‖² − λ_W/2 Σ W‖uᵢ − uⱼ‖², each edge once."""

    k: int = 10
    lambda_w: float = 1.0
    lambda_u: float = 1.0
    lambda_q: float = 10.0
    lambda_s: float = 1.0
    sweeps: int = 15
    joint: bool = True
    """False freezes the topics and sets q = θ: the basic latent model."""
    random_state: int = 0

    def fit(self, counts: Matrix, scores: Matrix, graph: Matrix, progress: Progress = silent) -> Self:
        """`counts` is questions by words, `scores` questions by people with an entry for each answer, `graph` is W."""
        start = Topics(self.k, random_state=self.random_state, passes=2).fit(counts)
        self.words = start.words.astype(float)
        self.mixes = start.transform(counts).astype(float)
        self.questions = self.mixes.copy()
        self.people = np.zeros((scores.shape[1], self.k))
        by_person = Matrix(scores.T)
        for _ in track(range(self.sweeps), progress, "Learning expertise"):
            self.update_people(by_person, graph)
            if self.joint:
                self.update_questions(scores)
                self.update_topics(counts)
        return self

    def update_people(self, by_person: Matrix, graph: Matrix) -> None:
        """Equation 7: each person's u."""
        self._solve(self.people, by_person, self.questions, self.lambda_u, np.zeros_like(self.people), graph)

    def update_questions(self, scores: Matrix) -> None:
        """Equation 8: each question's q."""
        no_graph = Matrix((scores.shape[0],) * 2)
        self._solve(self.questions, scores, self.people, self.lambda_q, self.mixes, no_graph)

    def _solve(self, rows: Array, scores: Matrix, others: Array, ridge: float, centres: Array, graph: Matrix) -> None:
        edges = graph.indptr.astype(np.int64), graph.indices.astype(np.int64), graph.data.astype(float) * self.lambda_w
        observed = scores.indptr.astype(np.int64), scores.indices.astype(np.int64), scores.data.astype(float)
        _ridge_rows(rows, *observed, others, float(self.lambda_s), max(float(ridge), 1e-6), centres, *edges)

    def update_topics(self, counts: Matrix) -> None:
        """One EM step for β and θ."""
        by_text, by_word = expected_counts(counts, self.mixes, self.words, np.zeros(self.k), rounds=0)
        self.words = word_distributions(by_word)
        _solve_mixes(self.mixes, by_text, self.questions, float(self.lambda_q))

    def objective(self, counts: Matrix, scores: Matrix, graph: Matrix) -> float:
        """The value that the updates raise."""
        words = counts.tocoo()
        answers = scores.tocoo()
        edges = sparse.triu(graph).tocoo()
        text = words.data @ np.log((self.mixes[words.row] * self.words[words.col]).sum(axis=1))
        errors = answers.data - (self.questions[answers.row] * self.people[answers.col]).sum(axis=1)
        penalties = (
            self.lambda_q * ((self.questions - self.mixes) ** 2).sum()
            + self.lambda_s * errors @ errors
            + self.lambda_u * (self.people**2).sum()
            + self.lambda_w * edges.data @ ((self.people[edges.row] - self.people[edges.col]) ** 2).sum(axis=1)
        )
        return float(text + WORD_SMOOTHING * np.log(self.words).sum() - penalties / 2)

    def transform(self, counts: Matrix) -> Array:
        """Algorithm 2: θ of new questions, which also serves as their q."""
        return fold_in(counts, self.words, np.zeros(self.k))


@compiled
def _ridge_rows(
    rows: Array, starts: Array, columns: Array, scores: Array, others: Array, weight: float, ridge: float,
    centres: Array, edge_starts: Array, neighbours: Array, edges: Array,
) -> None:  # fmt: skip
    """Equations 7 and 8, row by row, so that each row sees its neighbours' newest values."""
    k = rows.shape[1]
    system = np.empty((k, k))
    target = np.empty(k)
    for row in range(len(rows)):
        diagonal = ridge
        for a in range(k):
            target[a] = ridge * centres[row, a]
            for b in range(k):
                system[a, b] = 0
        for edge in range(edge_starts[row], edge_starts[row + 1]):
            diagonal += edges[edge]
            for a in range(k):
                target[a] += edges[edge] * rows[neighbours[edge], a]
        for entry in range(starts[row], starts[row + 1]):
            other = columns[entry]
            for a in range(k):
                target[a] += weight * scores[entry] * others[other, a]
                for b in range(a + 1):
                    system[a, b] += weight * others[other, a] * others[other, b]
        for a in range(k):
            system[a, a] += diagonal
        _cholesky_solve(system, target)
        for a in range(k):
            rows[row, a] = target[a]


@compiled
def _cholesky_solve(system: Array, target: Array) -> None:
    """Overwrites `target` with the solution, from the lower triangle of `system`. LAPACK is slow on tiny systems."""
    k = len(target)
    for a in range(k):
        for b in range(a + 1):
            value = system[a, b]
            for c in range(b):
                value -= system[a, c] * system[b, c]
            system[a, b] = np.sqrt(value) if a == b else value / system[b, b]
        for c in range(a):
            target[a] -= system[a, c] * target[c]
        target[a] /= system[a, a]
    for a in range(k - 1, -1, -1):
        for c in range(a + 1, k):
            target[a] -= system[c, a] * target[c]
        target[a] /= system[a, a]


@compiled
def _solve_mixes(mixes: Array, counts: Array, questions: Array, pull: float) -> None:
    """θ = (b + √(b² + 4λn)) / 2λ with b = λq − ν. Σθ is convex and falls in ν, so Newton's method finds Σθ = 1."""
    k = mixes.shape[1]
    for row in range(len(mixes)):
        shift = -np.inf
        for topic in range(k):  # here one θ alone is 1, so the root lies to the right
            shift = max(shift, pull * (questions[row, topic] - 1) + counts[row, topic])
        for _ in range(50):
            total = slope = 0.0
            for topic in range(k):
                b = pull * questions[row, topic] - shift
                root = np.sqrt(b * b + 4 * pull * counts[row, topic]) + 1e-100
                mixes[row, topic] = (b + root) / (2 * pull) if b > 0 else 2 * counts[row, topic] / (root - b)
                total += mixes[row, topic]
                slope += mixes[row, topic] / root
            if total - 1 < 1e-9:
                break
            shift += (total - 1) / slope
        for topic in range(k):
            mixes[row, topic] = max(mixes[row, topic], 1e-30)  # EM can never revive an exact zero
