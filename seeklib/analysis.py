"""One corpus with the analyst's decisions and settings: what the pages, the report and the commands all start from."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd

from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.finder import AdvocateFinder
from seeklib.base.paths import SAMPLE_NAME
from seeklib.base.progress import Progress, silent
from seeklib.community import inbox
from seeklib.corpus import Corpus
from seeklib.history.history import History
from seeklib.numerics.arrays import Array
from seeklib.rhetoric.context import HASHTAGS
from seeklib.rhetoric.detector import RhetoricDetector
from seeklib.routing.router import Router
from seeklib.text.lexicons import WordLists
from seeklib.views.display import Display
from seeklib.workspace import database
from seeklib.workspace.cache import cached
from seeklib.workspace.decisions import Decisions

Result = TypeVar("Result")


def fingerprint(labels: pd.DataFrame) -> tuple[int, int]:
    """Stands for the labels in a cache key."""
    return len(labels), int(pd.util.hash_pandas_object(labels[["id", "label"]], index=False).sum())


@dataclass
class Analysis:
    """Fitted models are cached on disk. Without `decisions`, nothing stored counts."""

    corpus: Corpus
    decisions: Decisions | None = None
    campaign: Campaign = field(default_factory=Campaign)
    word_lists: WordLists = field(default_factory=WordLists)
    hashtags: tuple[str, ...] = HASHTAGS
    given_labels: dict[str, pd.DataFrame] = field(default_factory=dict)
    """By table; these replace both the corpus's labels and the stored ones."""
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By routing method, or "rhetorical paper" and the like."""

    def fitted(self, key: tuple[Any, ...], fit: Callable[[Progress], Result], progress: Progress) -> Result:
        """`fit(progress)`, once for each `key`."""
        return cached(self.corpus, key, lambda: fit(progress))

    @property
    def history(self) -> History:
        return self.corpus.derived(History)

    def labels(self, table: str) -> pd.DataFrame:
        if table in self.given_labels:
            return self.given_labels[table]
        return self.decisions.labels(table, self.campaign.name) if self.decisions else getattr(self.corpus, table)

    def usual_campaign(self) -> Campaign:
        """Work resumes where the last label was given; the sample opens on its ballot."""
        labelled = self.decisions.campaigns() if self.decisions and "advocates" not in self.given_labels else []
        return Campaign.of(next(iter(labelled), "#meadowvote" * (self.corpus.name == SAMPLE_NAME)))

    @property
    def excluded(self) -> list[str]:
        return self.decisions.excluded() if self.decisions else []

    @property
    def excluded_people(self) -> Array:
        return self.history.people.numbers(pd.Series(self.excluded, dtype="str"))

    def display_for(self, pseudonyms: bool) -> Display:
        return self.corpus.derived(
            Display, database.setting("pseudonym secret", secrets.token_hex()) if pseudonyms else None
        )

    def router(
        self, method: str = "blend", until: pd.Timestamp | None = None, progress: Progress = silent, **settings: Any
    ) -> Router:
        router = Router(method, **self.settings.get(method, {}) | settings)
        key = "router", method, str(router.ranker.settings), until
        return self.fitted(key, lambda progress: router.fit(self.corpus, until, progress), progress)

    def finder(self, method: str = "blend", progress: Progress = silent, **settings: Any) -> AdvocateFinder:
        finder, labels, scope = (
            AdvocateFinder(method, **settings),
            self.labels("advocates"),
            (self.campaign, self.word_lists),
        )
        key = "finder", method, str(finder.classifier.settings), fingerprint(labels), *scope
        return self.fitted(key, lambda progress: finder.fit(self.corpus, labels, *scope, progress), progress)

    def detector(self, method: str = "blend", progress: Progress = silent, **settings: Any) -> RhetoricDetector:
        detector = RhetoricDetector(method, **self.settings.get(f"rhetorical {method}", {}) | settings)
        labels, hashtags = self.labels("rhetorical"), self.hashtags
        key = "detector", method, str(detector.classifier.settings), fingerprint(labels), hashtags
        return self.fitted(key, lambda progress: detector.fit(self.corpus, labels, hashtags, progress), progress)

    def evaluated(
        self, experiment: Callable[..., Result], task: str, progress: Progress = silent, **options: Any
    ) -> Result:
        """`experiment` is `evaluate`, `sweep` or `learning_curve`, here run on the analyst's labels and campaign."""
        if task == "advocates":
            options |= {"campaign": self.campaign, "word_lists": self.word_lists}
        # The foci task groups its questions by the rhetorical labels.
        table = {"advocates": "advocates", "rhetorical": "rhetorical", "foci": "rhetorical"}.get(task)
        labels, options = self.labels(table) if table else None, options | {"hashtags": self.hashtags}
        key = experiment.__name__, task, str(options), labels is None or fingerprint(labels)
        return self.fitted(
            key, lambda progress: experiment(self.corpus, task, progress=progress, labels=labels, **options), progress
        )

    def open_questions(
        self, router: Router, days: float | None = None, backlog: bool = False, progress: Progress = silent
    ) -> pd.DataFrame:
        """As `inbox.open_questions`, with a `state`: waiting, rhetorical or dismissed."""
        questions = self.fitted(
            ("open", days, backlog), lambda progress: inbox.open_questions(router, days, backlog), progress
        )
        state = pd.Series("waiting", questions.index, dtype="str")
        if len(questions):
            state[questions.question_id.map(self.detector(progress=progress).set_aside).astype(bool)] = "rhetorical"
        return questions.assign(
            state=state.mask(
                questions.question_id.isin(self.decisions.dismissed() if self.decisions else []), "dismissed"
            )
        )

    def plan(
        self, router: Router, questions: pd.DataFrame, cap: int = inbox.DEFAULT_CAP, progress: Progress = silent
    ) -> inbox.Plan:
        """Suggestions for the waiting ones among `questions`."""
        waiting, excluded = questions[questions.state == "waiting"].drop(columns="state"), self.excluded
        rows = sorted(questions.index[: inbox.MOST_SUGGESTED_FOR])
        key = "candidates", router.method, str(router.ranker.settings), tuple(rows), tuple(excluded)
        options = self.fitted(key, lambda progress: inbox.candidates(router, rows, excluded, progress), progress)
        states = self.corpus.derived(inbox.question_states)
        still_open = set(self.history.posts.post_id.array[states.index[states == "open"]])
        assigned = {
            question: person
            for question, person in (self.decisions.assigned() if self.decisions else {}).items()
            if question in still_open
        }
        return inbox.plan(router, waiting, options, cap, assigned)
