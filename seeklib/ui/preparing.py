"""What each page needs before it can answer at once, computed in the background and left in the caches."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from seeklib import report
from seeklib.analysis import Analysis
from seeklib.base.progress import Progress, silent
from seeklib.community.changes import changes
from seeklib.community.inbox import recent_days
from seeklib.community.matching import WordIndex
from seeklib.community.merging import suggested_merges
from seeklib.community.period import ALL_TIME
from seeklib.ui import jobs
from seeklib.ui.opening import Opened
from seeklib.views import overview, people, trends

Step = Callable[[Analysis, Progress], object]
_DRAWING_SECONDS = 2
"""After a page has run, the browser still fetches and draws its charts."""


def _history(analysis: Analysis, progress: Progress) -> None:
    progress(0.5, "Following the threads")
    analysis.corpus.digest  # noqa: B018
    overview.description(analysis.corpus)
    analysis.corpus.derived(changes, ALL_TIME)


def _overview(analysis: Analysis, progress: Progress) -> None:
    if not analysis.corpus.derived(trends.is_about_questions):  # it then shows the commonest tags and sites
        _words(analysis, progress)


def _words(analysis: Analysis, progress: Progress) -> None:
    progress(0.6, "Counting the words")
    analysis.history.tags  # noqa: B018


def _search(analysis: Analysis, progress: Progress) -> None:
    progress(0.9, "Indexing the words")
    analysis.corpus.derived(WordIndex)


def _people(analysis: Analysis, progress: Progress) -> None:
    progress(0.8, "Counting what each person did")
    analysis.computed(people.table_of, analysis.display_for(pseudonyms=False), ALL_TIME)
    analysis.computed(suggested_merges, analysis.corpus)


def _ranking(analysis: Analysis, progress: Progress) -> None:
    progress(0.7, "Indexing the answers and ties")
    router = analysis.ready_router(progress=progress)
    for row in analysis.history.questions[-1:]:
        router.top(analysis.history.question(row, now=True), 1)
    analysis.history.namer  # noqa: B018
    analysis.similar(progress)


def _learning(analysis: Analysis, progress: Progress) -> None:
    analysis.recent_router(progress=progress)


def _rhetoric(analysis: Analysis, progress: Progress) -> None:
    analysis.detector(progress=progress)


def _inbox(analysis: Analysis, progress: Progress) -> None:
    progress(0.9, "Finding whom to ask")
    router = analysis.ready_router()
    days = recent_days(analysis.history)
    analysis.plan(router, analysis.open_questions(router, days, with_assigned=True))


def _foci(analysis: Analysis, progress: Progress) -> None:
    analysis.router("foci", progress=progress)


def _experts(analysis: Analysis, progress: Progress) -> None:
    analysis.router("experts", progress=progress)


def _campaigns(analysis: Analysis, progress: Progress) -> None:
    for found in analysis.discoveries(progress).all("campaign")[:1]:
        found.activity.copied()  # which indexes all texts, for every card


def _advocates(analysis: Analysis, progress: Progress) -> None:
    analysis.finder(progress=progress)


def _evaluation(analysis: Analysis, progress: Progress) -> None:
    from seeklib.evaluation import evaluate  # slow to import for the first screen

    if len(analysis.history.answers):
        analysis.evaluated(evaluate, "routing", progress, settings=analysis.adopted("routing"))


def _report(analysis: Analysis, progress: Progress) -> None:
    report.build(analysis, progress=progress)


WITH_STAND_INS = ("Inbox", "Route a question", "Foci", "Experts")
"""The pages that rank with the fixed mix, or an earlier model, while the model is being learnt."""
NEEDS: dict[str, tuple[Step, ...]] = {
    "Overview": (_overview,),
    "Posts": (_words, _search),
    "People": (_people,),
    "Inbox": (_words, _ranking, _rhetoric, _inbox),
    "Route a question": (_words, _ranking),
    "Foci": (_words, _ranking, _foci),
    "Experts": (_words, _ranking, _experts),
    "Rhetorical": (_words, _rhetoric),
    "Campaigns": (_words, _campaigns),
    "Advocates": (_words, _campaigns, _advocates),
    "Evaluate": (_words, _evaluation),
    "Report": (_words, _report),
}
"""Besides `_history`. What a page computes beyond these runs behind a progress bar."""
_SIDE_BY_SIDE = (_history, _overview, _words, _search, _people, _learning)
"""The other steps take turns, or a tour of the pages would fill the memory."""


def missing(opened: Opened, page: str) -> list[Step]:
    """The steps that `page` still waits for."""
    return [step for step in (_history, *NEEDS.get(page, ())) if step not in opened.prepared]


def advance(opened: Opened, page: str, patience: float = 0.05) -> jobs.Job[Any] | None:
    """Go on preparing `page`. Returns the job that it waits for, or None once it is ready."""
    while steps := missing(opened, page):
        job = _job(opened, steps[0])
        if job.key == (opened, steps[0]):
            job.watch("a page that needs it")
        else:
            job.give_up("a page that needs the turn")
        if not job.finished.wait(patience):
            return job
    return None


def has_begun(opened: Opened) -> bool:
    """Whether the whole is in memory, so that some pages may be ready in a moment."""
    return _history in opened.prepared


def first_screen(opened: Opened) -> None:
    """Compute at once what the Overview starts with."""
    corpus = opened.preview() if opened.is_large else opened.whole()
    _history(Analysis.as_decided(corpus, opened.community.decided_by), silent)


def look_ahead(opened: Opened) -> None:
    """Start what the next pages are likely to need, while this one is being read."""

    def work(progress: Progress) -> None:
        time.sleep(_DRAWING_SECONDS)
        for step in (_history, _words, _ranking, _learning, _rhetoric):
            progress(0, "Looking ahead")
            if step not in opened.prepared and not (step is _rhetoric and opened.is_large):
                _job(opened, step).finished.wait()
            if step is _words and opened.analysis().history.answers.empty:
                return

    jobs.start((opened, look_ahead), work)


def _job(opened: Opened, step: Step) -> jobs.Job[Any]:
    """The job of `step`, or the one whose turn it is."""

    def work(progress: Progress) -> None:
        progress(0.1, "Reading the posts")
        with suppress(Exception):  # the page meets the same error, and explains it
            step(opened.analysis(progress), progress)
        progress(1, "Ready")  # which raises if the work was cancelled
        opened.prepared.add(step)

    if step in _SIDE_BY_SIDE:
        return jobs.start((opened, step), work)
    if opened.turn is None or opened.turn.finished.is_set():
        opened.turn = jobs.start((opened, step), work)
    return opened.turn
