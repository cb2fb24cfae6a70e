"""Routers that outlast an addition. `blend` reads every signal from today's history, so only its weights grow old."""

import copy
from dataclasses import dataclass

import joblib
import pandas as pd

from seeklib.base.phrases import counted, day
from seeklib.base.progress import Progress
from seeklib.corpus import Corpus, digest_of
from seeklib.history.history import History
from seeklib.history.ties import seconds
from seeklib.numerics.arrays import DAY
from seeklib.routing.router import Router
from seeklib.workspace.cache import DiskCache, lineage

MOST_DAYS = 7
MOST_GROWTH = 0.1
"""A new fit is due once the data has gone on for `MOST_DAYS`, or the posts have grown by this share."""


@dataclass
class StoredRouter:
    """The fits of one `unfitted` router to a corpus and, without `until`, to what the corpus was before it grew."""

    corpus: Corpus
    cache: DiskCache
    unfitted: Router
    until: pd.Timestamp | None = None

    def __post_init__(self) -> None:
        self.key = joblib.hash((self.unfitted, self.until))
        self._carries_over = self.unfitted.method == "blend" and self.until is None

    def fitted(self, progress: Progress) -> Router:
        """The fit to this very corpus: from memory, else from disk, else anew."""

        def fit() -> Router:
            router = copy.deepcopy(self.unfitted).fit(self.corpus, self.until, progress)
            if self._carries_over and not router.ranker.notes:  # one that had too little to learn from may have more
                self.cache.save(self._latest, (_digest_before(self.corpus, router.ranker.until), router), self.corpus)
            return router

        return self.corpus.cached(Router, self.key, lambda: self.cache.value(self.corpus, self.key, fit))

    def recent(self, progress: Progress) -> Router:
        """As `fitted`, unless an earlier fit serves as well."""
        earlier = None if self._is_fitted() else self._earlier()
        return earlier if earlier and not earlier.is_stand_in else self.fitted(progress)

    def ready(self, progress: Progress) -> Router:
        """As `recent`, but where `blend` would have to learn, a stand-in: any earlier fit, or else the fixed mix."""
        if self.unfitted.method != "blend" or self._is_fitted():
            return self.fitted(progress)
        return self._earlier() or self.corpus.cached(
            Router.unlearnt, self.key, lambda: self.unfitted.unlearnt(self.corpus, self.until, progress)
        )

    def _is_fitted(self) -> bool:
        return self.corpus.has_cached(Router, self.key) or self.cache.has_value(self.corpus, self.key)

    @property
    def _latest(self) -> str:
        return f"latest router {self.key} {lineage(self.corpus)}"

    def _earlier(self) -> Router | None:
        return self.corpus.cached(_as_earlier, self.key, self._load_earlier) if self._carries_over else None

    def _load_earlier(self) -> Router | None:
        digest, router = self.cache.load(self._latest, self.corpus) or (None, None)
        if router is None or router.ranker.until > router.history.now:
            return None
        return _as_earlier(router) if digest == _digest_before(self.corpus, router.ranker.until) else None


def _as_earlier(router: Router) -> Router:
    """Marked as a stand-in if a new fit is due, and with a note on its age."""
    history = router.history
    until = router.ranker.until
    learnt_from = int(history.times.searchsorted(until))
    later = len(history.times) - learnt_from
    router.is_stand_in = history.now - until > MOST_DAYS * DAY or later > MOST_GROWTH * learnt_from
    note = f"The model was learnt from the posts up to {day(pd.Timestamp(until, unit='s'))}."
    if later:
        note += f" The ranking also counts the {counted(later, 'post')} since."
    if router.is_stand_in:
        note += " A new model is being learnt."
    router.ranker.notes = [note]
    return router


def _digest_before(corpus: Corpus, until: float) -> str:
    """Of all that a router learns from before `until`. Newcomers' plain profiles and labels leave it as it was."""
    people = corpus.people
    return digest_of(
        posts=corpus.posts.iloc[: corpus.derived(History).times.searchsorted(until)],
        ties=corpus.ties[seconds(corpus.ties.created_at) < until],
        people=people.loc[people.topics.notna() | people.bot.fillna(False), ["person_id", "topics", "bot"]],
    )
