"""One corpus with the analyst's decisions and settings: what the pages, the report and the commands all start from."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import joblib
import pandas as pd

from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.discovery.found import KINDS, Discoveries
from seeklib.advocacy.finder import AdvocateFinder
from seeklib.base.errors import SeeklibError
from seeklib.base.paths import SAMPLE_CAMPAIGN, SAMPLE_NAME
from seeklib.base.progress import Progress, silent
from seeklib.community import assignments, inbox, threads
from seeklib.community.merging import merged
from seeklib.community.similar import SimilarQuestions
from seeklib.community.verdicts import Corrections, corrected
from seeklib.corpus import Corpus
from seeklib.history import chat
from seeklib.history.history import History, post_terms
from seeklib.numerics.arrays import Array
from seeklib.rhetoric.context import HASHTAGS
from seeklib.rhetoric.detector import RhetoricDetector
from seeklib.routing.router import Router
from seeklib.text.lexicons import WordLists
from seeklib.text.meaning import SentenceModel, is_here
from seeklib.views.display import Display
from seeklib.workspace import database, names
from seeklib.workspace.cache import DiskCache
from seeklib.workspace.decisions import INFER_REPLIES, Decisions
from seeklib.workspace.routers import StoredRouter
from seeklib.workspace.words import stored_terms

Result = TypeVar("Result")
MEANING = "sentence model"
_SECRET_OF_THIS_RUN = secrets.token_hex()


def _pseudonym_secret() -> str:
    """Kept in the workspace, so that people keep their pseudonyms. A read-only one may have none."""
    name = "pseudonym secret"
    if not database.setting(name) and database.is_writable():
        database.set_setting(name, secrets.token_hex(), replace=False)
    return database.setting(name) or _SECRET_OF_THIS_RUN


def _merged(corpus: Corpus, pairs: tuple[tuple[str, str], ...]) -> Corpus:
    return merged(corpus, dict(pairs))


def _similar(corpus: Corpus, meaning: str | None, store: Path, progress: Progress) -> SimilarQuestions:
    return SimilarQuestions(corpus, SentenceModel(meaning) if meaning else None, store, progress)


def tuned_method(task: str) -> str:
    """The key of `Analysis.settings` that an evaluation task tunes."""
    from seeklib.evaluation.tasks import TASKS  # slow to import, and most commands evaluate nothing

    return f"{task} {TASKS[task].tuned}" if task in ("rhetorical", "wait") else TASKS[task].tuned


@dataclass
class Analysis:
    """Fitted models are cached. Without `decisions`, nothing stored counts."""

    corpus: Corpus
    decisions: Decisions | None = None
    campaign: Campaign = field(default_factory=Campaign)
    word_lists: WordLists = field(default_factory=WordLists)
    hashtags: tuple[str, ...] = HASHTAGS
    given_labels: dict[str, pd.DataFrame] = field(default_factory=dict)
    """By table; these replace both the corpus's labels and the stored ones."""
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By routing method, or "rhetorical paper" and the like."""
    cache: DiskCache = field(default_factory=DiskCache)
    meaning: str | None = None
    """The name or folder of a sentence model on this machine, or None to match by words alone."""
    uncorrected: Corpus = None  # type: ignore[assignment]
    """`corpus` before the analyst's verdicts and overruled links."""

    def __post_init__(self) -> None:
        self.uncorrected = self.uncorrected or self.corpus
        self._with_stored_words(self.corpus)

    def _with_stored_words(self, corpus: Corpus) -> Corpus:
        corpus.use_shortcut(post_terms, partial(stored_terms, self.cache))
        return corpus

    @classmethod
    def as_decided(
        cls,
        corpus: Corpus,
        community: int | None,
        infer_replies: bool | None = None,
        progress: Progress = silent,
        refit: bool = False,
    ) -> Self:
        """With a chat's replies inferred, and all that is stored for the community with this id, on its usual campaign.

        `infer_replies` overrules the community's switch. With `refit`, `corpus` has even the newest corrections.
        """
        analysis = cls(corpus)
        decisions = None if community is None else Decisions(corpus, community)
        if infer_replies is None:
            infer_replies = decisions.setting(INFER_REPLIES, True) if decisions else True
        corpus = analysis._with_replies(progress) if infer_replies else corpus.derived(chat.without_inferred)
        analysis.corpus = analysis.uncorrected = analysis._with_stored_words(corpus)
        if decisions:
            if decisions.merged:
                corpus = corpus.derived(_merged, tuple(decisions.merged.items()))
            analysis.decisions = decisions
            analysis.uncorrected = analysis._with_stored_words(corpus)
            corrections = decisions.corrections() if refit else decisions.learnt(corpus)
            analysis.corpus = decisions.corpus = analysis._corrected(corrections)
            if (meaning := decisions.setting(MEANING)) and is_here(meaning):
                analysis.meaning = meaning
            analysis.hashtags = tuple(decisions.setting("hashtags", HASHTAGS))
            analysis.settings = {
                method: {name: tuple(value) if isinstance(value, list) else value for name, value in settings.items()}
                for method, settings in decisions.setting("methods", {}).items()
            }
        analysis.campaign = analysis.usual_campaign()
        return analysis

    def _with_replies(self, progress: Progress) -> Corpus:
        corpus = self.corpus
        if not corpus.derived(chat.lacks_replies):
            return corpus
        links = self.fitted(chat.infer_replies, progress)
        return corpus.cached(chat.with_replies, (), lambda: chat.with_replies(corpus, links))

    @property
    def current(self) -> Corpus:
        """`corpus` with even the newest corrections, which the models may not have learnt. The rows are the same."""
        return self._corrected(self.decisions.corrections()) if self.decisions else self.corpus

    def _corrected(self, corrections: Corrections) -> Corpus:
        return self._with_stored_words(self.uncorrected.derived(corrected, corrections))

    def similar(self, progress: Progress = silent) -> SimilarQuestions:
        """By meaning if that is switched on, else by words."""
        arguments = self.meaning, self.vectors_folder
        return self._run(
            (_similar, arguments),
            lambda progress: self.corpus.derived(_similar, *arguments, progress=progress),
            progress,
        )

    def fitted(self, fit: Callable[..., Result], progress: Progress = silent, **arguments: Any) -> Result:
        """`fit(corpus, progress=progress, **arguments)`, from memory, else from disk, else anew."""
        key = joblib.hash((fit, arguments))

        def compute(progress: Progress) -> Result:
            def from_disk() -> Result:
                return self.cache.value(self.corpus, key, lambda: fit(self.corpus, progress=progress, **arguments))

            return self.corpus.cached(fit.__qualname__, key, from_disk)

        return self._run(key, compute, progress)

    def _run(self, key: Hashable, compute: Callable[[Progress], Result], progress: Progress) -> Result:
        """A page runs it as a job instead."""
        return compute(progress)

    @property
    def vectors_folder(self) -> Path:
        """Where the sentence vectors of posts are kept."""
        return self.cache.folder / "vectors"

    @property
    def history(self) -> History:
        return self.corpus.derived(History)

    def labels(self, table: str) -> pd.DataFrame:
        if table in self.given_labels:
            return self.given_labels[table]
        return self.decisions.labels(table, self.campaign.name) if self.decisions else getattr(self.corpus, table)

    def usual_campaign(self) -> Campaign:
        """Everyone if there are labels for that, so that labelling a campaign changes no nightly job's output."""
        is_labelled = self.decisions is not None and "" in self.decisions.campaigns()
        return self.campaign_of("") if is_labelled else self.latest_campaign()

    def latest_campaign(self) -> Campaign:
        """The one labelled last. The sample opens on its ballot."""
        labelled = self.decisions.campaigns() if self.decisions else []
        if labelled:
            return self.campaign_of(labelled[0])
        is_sample = self.corpus.synthetic and self.corpus.name == SAMPLE_NAME
        return self.campaign_of(SAMPLE_CAMPAIGN if is_sample else "")

    def campaign_of(self, terms: str) -> Campaign:
        """With the dates that were stored for it."""
        name = Campaign.of(terms).name
        return Campaign.of(terms, *(self.decisions.setting(f"dates of {name}", []) if self.decisions else []))

    @property
    def cap(self) -> int:
        """The most questions that one person is suggested for."""
        return self.decisions.setting("cap", inbox.DEFAULT_CAP) if self.decisions else inbox.DEFAULT_CAP

    @property
    def excluded(self) -> list[str]:
        return self.decisions.excluded() if self.decisions else []

    @property
    def excluded_people(self) -> Array:
        return self.history.people.numbers(pd.Series(self.excluded, dtype="str"))

    def display_for(self, pseudonyms: bool) -> Display:
        return self.corpus.derived(Display, _pseudonym_secret() if pseudonyms else None)

    def _label_values(self, table: str) -> dict[str, bool]:
        """Without the notes, which no model reads."""
        labels = self.labels(table)
        return dict(zip(labels.id.tolist(), labels.label.tolist(), strict=True))

    def router(
        self, method: str = "blend", until: pd.Timestamp | None = None, progress: Progress = silent, **settings: Any
    ) -> Router:
        """Fitted to this very corpus, or to its posts before `until`."""
        stored = self._stored_router(method, until, settings)
        return self._run(stored.key, stored.fitted, progress)

    def recent_router(self, method: str = "blend", progress: Progress = silent, **settings: Any) -> Router:
        """As `router`, but one fitted before the latest posts were added serves until a new fit is due."""
        stored = self._stored_router(method, None, settings)
        return self._run(("recent", stored.key), stored.recent, progress)

    def ready_router(
        self, method: str = "blend", until: pd.Timestamp | None = None, progress: Progress = silent, **settings: Any
    ) -> Router:
        """As `recent_router`, but `blend` never learns. If the result `is_stand_in`, run `router` meanwhile."""
        stored = self._stored_router(method, until, settings)
        return self._run(("ready", stored.key), stored.ready, progress)

    def _stored_router(self, method: str, until: pd.Timestamp | None, settings: dict[str, Any]) -> StoredRouter:
        if method == "blend":
            settings = self._by_meaning | settings
        return StoredRouter(self.corpus, self.cache, Router(method, **self.settings.get(method, {}) | settings), until)

    @property
    def _by_meaning(self) -> dict[str, Any]:
        """The settings that give the routing `blend` the sentence model, if one is switched on."""
        return {"meaning": self.meaning, "vector_store": self.vectors_folder} if self.meaning else {}

    def finder(self, method: str = "blend", progress: Progress = silent, **settings: Any) -> AdvocateFinder:
        finder = AdvocateFinder(method, **settings)
        labels = self._label_values("advocates")
        return self.fitted(finder.fit, progress, labels=labels, campaign=self.campaign, word_lists=self.word_lists)

    def detector(self, method: str = "blend", progress: Progress = silent, **settings: Any) -> RhetoricDetector:
        detector = RhetoricDetector(method, **self.settings.get(f"rhetorical {method}", {}) | settings)
        return self.fitted(detector.fit, progress, labels=self._label_values("rhetorical"), hashtags=self.hashtags)

    def discoveries(self, progress: Progress = silent) -> Discoveries:
        """The campaigns, camps and groups that are found with no labels, as the analyst has edited and named them."""
        fitted = partial(self.fitted, progress=progress)
        if self.decisions is None:
            return Discoveries(self.corpus, fitted, (), {})
        given = {kind: names.given(self.decisions, kind) for kind in KINDS}
        return Discoveries(self.corpus, fitted, names.edits(self.decisions), given)

    def adopted(self, task: str) -> dict[str, Any]:
        """The settings in force for the method that `task` tunes."""
        return dict(self.settings.get(tuned_method(task), {}))

    def evaluated(
        self, experiment: Callable[..., Result], task: str, progress: Progress = silent, **options: Any
    ) -> Result:
        """`experiment` is `evaluate`, `sweep` or `learning_curve`, here run on the analyst's labels and campaign."""
        if task == "advocates":
            options |= {"campaign": self.campaign, "word_lists": self.word_lists}
            options["labels"] = self._label_values("advocates")
        elif task in ("rhetorical", "foci"):  # the foci task groups its questions by the rhetorical labels
            options["labels"] = self._label_values("rhetorical")
        elif task == "routing" and "settings" in options and "blend" in (options.get("methods") or ["blend"]):
            options["settings"] = self._by_meaning | options["settings"]
        return self.fitted(experiment, progress, task=task, hashtags=self.hashtags, **options)

    def computed(self, build: Callable[..., Result], *arguments: Hashable) -> Result:
        """`build(*arguments)`, kept in memory with the corpus. Fitted models and displays can be arguments."""

        def compute(progress: Progress) -> Result:
            return self.corpus.cached(build, arguments, lambda: build(*arguments))

        return self._run((build, arguments), compute, silent)

    def open_questions(
        self,
        router: Router,
        days: float | None = None,
        backlog: bool = False,
        progress: Progress = silent,
        with_assigned: bool = False,
    ) -> pd.DataFrame:
        """As `inbox.open_questions`, with a `state`: waiting, or why it is `set_aside`.

        `with_assigned` adds the assigned ones, however old.
        """
        also = tuple(self.assigned) if with_assigned else ()
        questions = self.computed(inbox.open_questions, router, days, backlog, self.current, also)
        return questions.assign(state=self.set_aside(questions.index, progress).fillna("waiting"))

    def set_aside(self, rows: pd.Index | Array, progress: Progress = silent) -> pd.Series:
        """For the questions in these rows: dismissed, follow-up, introduction, rhetorical, or else missing."""
        ids = self.corpus.posts.post_id.take(rows)
        reasons = pd.Series(index=ids.index, dtype="str")
        if len(ids) and len(self.history.questions):
            is_rhetorical = self.detector(progress=progress).set_aside
            reasons[ids.isin(is_rhetorical.index[is_rhetorical.astype(bool)])] = "rhetorical"
        reasons[ids.index.isin(self.current.derived(inbox.introductions))] = "introduction"
        reasons[ids.index.isin(self.current.derived(threads.follow_ups).index)] = "follow-up"
        if self.decisions:
            reasons[ids.isin([*self.assigned, *self.decisions.corrections().questions])] = None
            labels = self.labels("rhetorical")  # also of questions that the detector has not met yet
            reasons[ids.isin(labels.id[labels.label]) & ~ids.isin(self.assigned)] = "rhetorical"
            reasons[ids.isin(self.decisions.dismissed())] = "dismissed"
        return reasons

    @property
    def assigned(self) -> dict[str, str]:
        """The person for each assigned question, by their ids."""
        return self.decisions.assigned() if self.decisions else {}

    def outcomes(self) -> pd.DataFrame:
        """What became of the assignments in force, as `assignments.outcomes` gives it."""
        return assignments.outcomes(self.current, self._decided.assignments())

    def effect_of_assigning(self) -> assignments.Comparison:
        """Withdrawn assignments count too, or giving up on the unanswered ones would pass for success."""
        reasons = self.set_aside(self.current.derived(History).questions).dropna()
        posts = self.corpus.posts.take(reasons.index)
        left_out = self._decided.dismissed_since().reindex(posts.post_id).set_axis(posts.index).fillna(posts.created_at)
        return assignments.compare(self.current, self._decided.assignments(ever=True), left_out)

    @property
    def _decided(self) -> Decisions:
        if self.decisions is None:
            raise SeeklibError("Assignments belong to a stored community.")
        return self.decisions

    def plan(self, router: Router, questions: pd.DataFrame, cap: int | None = None) -> inbox.Plan:
        """Suggestions for the waiting ones among `questions`."""
        waiting = questions[questions.state == "waiting"].drop(columns="state")
        rows = sorted(waiting.index[: inbox.MOST_SUGGESTED_FOR])
        options = self.computed(inbox.candidates, router, tuple(rows), tuple(self.excluded))
        states = self.current.derived(inbox.question_states)
        still_open = set(self.corpus.posts.post_id.array[states.index[states == "open"]])
        assigned = {question: person for question, person in self.assigned.items() if question in still_open}
        return inbox.plan(router, waiting, options, self.cap if cap is None else cap, assigned)
