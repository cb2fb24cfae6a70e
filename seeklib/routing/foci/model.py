"""Social foci (Ranganath, 2017, chapter 4): ask those of the asker's circle who are active in the question's foci."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress
from seeklib.history.history import Question
from seeklib.numerics import ragged
from seeklib.numerics.arrays import DAY, Array, Matrix, one_thread
from seeklib.routing.foci.egos import POSTS_EACH, Ego, Egos
from seeklib.routing.foci.factorise import Factorisation, Factors
from seeklib.routing.ranker import Ranker
from seeklib.routing.reasons import Evidence, Reason
from seeklib.routing.subjects import telling_tags

SIMILARITIES = ("product", "cosine", "pearson", "euclidean")


class EgoRanker(Ranker):
    """Ranks the asker's circle by `_score_members`, and everyone else after it by how lately they answered."""

    QUESTIONS_PER_JOB = 100
    SIGNAL: ClassVar[str] = "ties"

    def _learn(self, progress: Progress) -> None:
        self.egos = self.history.corpus.derived(Egos)

    def _score_members(self, question: Question, ego: Ego) -> Array:
        """A score from −1 up for each member."""
        raise NotImplementedError

    def parts(self, question: Question, people: Array) -> dict[str, Array]:
        ego = self.egos.of(question)
        inside = np.full(question.known, np.nan)
        if len(ego.members):
            inside[ego.members] = self._score_members(question, ego)
        outside = 1 / (1 + self.history.answered.idle(people, question.at) / DAY) - 2
        member = ~np.isnan(inside[people])
        return {self.SIGNAL: np.where(member, inside[people], 0), "answering": np.where(member, 0, outside)}

    def remarks(self, question: Question) -> list[str]:
        scope = self.egos.of(question).scope
        return [*self.notes, scope] if scope else self.notes


@dataclass(eq=False)
class Foci(EgoRanker):
    """The score is U·d_q times the root of how much the person has answered lately; d_q sums the question's rows of P.

    `alpha` weighs shared words, `beta` ties and `gamma` the size of the factors. A `similarity` other than "product"
    gives one of the paper's forms, which compare U ∘ d_q for the person and for the asker, and ignore activity.
    """

    label = "Social foci"
    SIGNAL = "foci"
    WEIGHTS = ("alpha", "beta", "k", "similarity")  # each circle is fitted when it is asked for
    alpha: float = 1.0
    beta: float = 1.0
    gamma: float = 0.01
    k: int | None = None
    """By default about the root of the circle's size."""
    similarity: str = "product"
    uses_question: bool = True
    """False lets all foci count alike, whatever is asked."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.similarity not in SIMILARITIES:
            raise SeeklibError(f"similarity must be one of {', '.join(SIMILARITIES)}, not '{self.similarity}'.")
        if not (self.alpha or self.beta):
            raise SeeklibError("With alpha and beta both 0, neither words nor ties are left to find foci in.")

    def factors(self, ego: Ego) -> Factors:
        """The foci of one circle, fitted on first use."""
        return ego.derived(_fit, *self._fitting(ego))

    def _fitting(self, ego: Ego) -> tuple[float, float, float, int, int]:
        k = min(self.k or int(np.clip(round(len(ego.members) ** 0.5) + 1, 2, 12)), len(ego.members))
        return self.alpha, self.beta, self.gamma, k, self.random_state

    def domain(self, question: Question, ego: Ego) -> Array:
        """d_q, with a largest entry of 1. With no word to go on, all foci count alike."""
        domain = self.factors(ego).words[ego.columns_of(question)].sum(axis=0)
        return domain / domain.max() if self.uses_question and domain.any() else np.ones_like(domain)

    def named(self, ego: Ego) -> pd.DataFrame:
        """For each focus, its `name` and the `row` of a typical post, which is -1 if it has none."""
        return ego.cached(_named, self._fitting(ego), lambda: _named(ego, self.factors(ego).people))

    def names(self, ego: Ego) -> list[str]:
        """The names in `named`."""
        return list(self.named(ego).name)

    def asker_foci(self, ego: Ego, domain: Array) -> Array:
        """Those of the asker's average contact, tilted by the asker's own words. With no contacts, the question's."""
        people = self.factors(ego).people
        if not ego.contacts:
            return domain * people.max()
        return 0.2 * people[0] + people[1 : 1 + ego.contacts].mean(axis=0)

    def _score_members(self, question: Question, ego: Ego) -> Array:
        domain = self.domain(question, ego)
        shares = self.factors(ego).people * domain
        if self.similarity == "product":
            return shares.sum(axis=1) * np.sqrt(ego.activity)
        own = self.asker_foci(ego, domain) * domain
        if self.similarity == "euclidean":
            return 1 / (1 + np.linalg.norm(shares - own, axis=1))
        if self.similarity == "pearson":
            shares = shares - shares.mean(axis=1, keepdims=True)
            own = own - own.mean()
        return shares @ own / np.maximum(np.linalg.norm(shares, axis=1) * np.linalg.norm(own), 1e-12)

    def linking_focus(self, question: Question, person: int) -> int | None:
        """The focus that does most to link `person` to the question; None if none does, or outside the circle."""
        ego = self.egos.of(question)
        if person not in ego.members:
            return None
        domain = self.domain(question, ego)
        shared = self.factors(ego).people[ego.members == person][0] * domain
        if self.similarity != "product":
            shared *= self.asker_foci(ego, domain) * domain
        return int(shared.argmax()) if shared.any() else None

    def reason(self, evidence: Evidence, signal: str, person: int) -> Reason | None:
        if signal != "foci":
            return evidence.reason(signal, person)
        focus = self.linking_focus(evidence.question, person)
        if focus is None:
            return evidence.ties(person)
        sentence = f"Belongs to the focus on “{self.names(self.egos.of(evidence.question))[focus]}”"
        if self.similarity == "product" and (lately := evidence.answering(person)):
            sentence += f"; {lately.sentence}"
        behind = evidence.words(person) or evidence.interests(person) or evidence.ties(person)
        return Reason(sentence, behind.posts) if behind else Reason(sentence)


def _fit(ego: Ego, alpha: float, beta: float, gamma: float, k: int, seed: int) -> Factors:
    size = len(ego.members)
    problem = Factorisation(_scaled(Matrix(ego.usage.T), size), _scaled(ego.among_contacts, size), alpha, beta, gamma)
    with one_thread():
        if alpha and beta and (alpha, beta) != (1, 1):
            # Starting from the even fit keeps foci in place as a slider moves, whichever way it got there.
            return problem.solve(ego.derived(_fit, 1, 1, gamma, k, seed))
        return problem.solve(problem.start(k, seed))


def _named(ego: Ego, people: Array) -> pd.DataFrame:
    """By the tags that each focus's members answer on, or else by their words, which exist even where α is 0."""
    words = ego.usage.T @ (people / np.maximum(people.sum(axis=0), 1e-9))
    named = ego.egos.history.namer.topic_names(words, *ego.posts(), count=3)
    named["name"] = [
        tags or own or "(no words)" for tags, own in zip(_tag_names(ego, people), named["name"], strict=True)
    ]
    return named


def _tag_names(ego: Ego, people: Array) -> list[str]:
    """For each focus whose members' posts often answer tagged questions, those tags, unless a larger focus has them."""
    history = ego.egos.history
    count = people.shape[1]
    main = (people / np.maximum(np.linalg.norm(people, axis=0), 1e-9) ** 0.5).argmax(axis=1)
    starts, answers = history.answered.past(ego.members, ego.at).events(most=POSTS_EACH)
    tags = history.tags.filed[history.answers.question.to_numpy()[answers]]
    if not tags.nnz:
        return [""] * count
    mixes = np.eye(count)[ragged.for_entries(starts, main)]
    posts = np.bincount(main, history.posted.count(ego.members, ego.at).clip(max=POSTS_EACH), count)
    is_tagged = (tags.sum(axis=1) > 0) @ mixes > posts / 4
    names = pd.Series(telling_tags(mixes, tags, history.tags.names)).where(is_tagged, "")
    return list(names.mask(names[np.argsort(-posts)].duplicated(), ""))


def _scaled(matrix: Matrix, size: int) -> Matrix:
    """To one norm for S and N, so that α = β gives words and ties equal say."""
    return matrix * np.float32(np.sqrt(size) / max(float(np.linalg.norm(matrix.data)), 1e-12))
