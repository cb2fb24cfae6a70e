"""The commands that fit a model."""

from argparse import Namespace
from typing import Any

import pandas as pd

from seeklib.analysis import Analysis
from seeklib.base.progress import Progress, part, track
from seeklib.cli.output import Output, save
from seeklib.community.inbox import MOST_SUGGESTED_FOR
from seeklib.community.inbox import notes as inbox_notes
from seeklib.corpus.posts import positions
from seeklib.routing.router import Router


def _settings(options: Namespace) -> dict[str, Any]:
    named = {"alpha": "alpha", "beta": "beta", "seed": "random_state"}
    return {setting: value for option, setting in named.items() if (value := vars(options).get(option)) is not None}


def _router(analysis: Analysis, options: Namespace, progress: Progress) -> Router:
    fitted = analysis.router if options.refit else analysis.recent_router
    return fitted(options.method or "blend", progress=progress, **_settings(options))


def ask(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    from seeklib.views.inbox import answered_before_lines
    from seeklib.views.routing import wait_sentence

    question = analysis.history.new_question(options.question, options.asker, options.tags)
    router = _router(analysis, options, progress)
    ranked = router.rank(question, top=options.top, exclude=analysis.excluded)
    lines = [
        f"{row.rank:>2}. {row.name}{'' if row.name == row.person_id else f' ({row.person_id})'}  "
        f"score {row.score:.3f}\n    {row.reasons}"
        for row in ranked.itertuples()
    ]
    lines = [*(lines or ["There is nobody to suggest."]), "", wait_sentence(router.wait(question))]
    earlier = analysis.similar(progress).answered_before(options.question)
    lines += answered_before_lines(analysis.display_for(pseudonyms=False), earlier)
    return "\n".join(lines), [*router.notes(question), *_adopted(analysis, router.method)]


def route(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    router = analysis.router(options.method or "blend", options.start, part(progress, 0, 0.5), **_settings(options))
    save(router.replay(options.top, analysis.excluded, part(progress, 0.5, 1)), options.out)
    return "", [*router.notes(), *_adopted(analysis, router.method)]


def _adopted(analysis: Analysis, method: str) -> list[str]:
    settings = analysis.settings.get(method)
    return (
        [f"With the settings adopted on the Evaluate page, unless an option overrules them: {settings}"]
        if settings
        else []
    )


def advocates(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    finder = analysis.finder(options.method or "blend", progress, **_settings(options))
    save(finder.ranking(), options.out)
    return "", [*finder.notes, *_other_campaigns(analysis)]


def _other_campaigns(analysis: Analysis) -> list[str]:
    own = analysis.campaign
    remarks = []
    if own.terms:
        remarks.append(f"Only accounts that used '{own.name}' are compared; --campaign '' compares everyone.")
    if own.since or own.until:
        remarks.append(f"The campaign runs from {own.since or 'the start'} to {own.until or 'the end'}.")
    names = analysis.decisions.campaigns() if analysis.decisions else []
    return remarks + [
        f"Labels are stored for another campaign: --campaign '{name}'" for name in names if name != own.name
    ]


def rhetorical(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    detector = analysis.detector(options.method or "blend", progress, **_settings(options))
    save(detector.ranking(), options.out)
    return "", detector.notes


def inbox(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    from seeklib.views.assignments import news

    router = _router(analysis, options, part(progress, 0, 0.6))
    questions = analysis.open_questions(router, options.days, options.backlog, with_assigned=True)
    plan = analysis.plan(router, questions, options.cap)
    table = plan.table(part(progress, 0.6, 0.8))
    similar = analysis.similar(part(progress, 0.8, 0.9))
    ids = analysis.history.posts.post_id
    rows = list(positions(table.question_id[:MOST_SUGGESTED_FOR], ids))
    asked = map(analysis.history.question, track(rows, part(progress, 0.9, 1), "Finding earlier answers"))
    earlier = [" ".join(ids.take(similar.close_to(question)[0])) for question in asked]
    save(table.assign(answered_before=pd.Series(earlier, dtype="str")), options.out)
    counts = ", ".join(f"{count:,} {state}" for state, count in questions.state.value_counts().items()) or "none"
    remarks = [f"Open questions: {counts}.", *inbox_notes(plan.questions), *router.notes()]
    if analysis.corpus.posts.reply_inferred.any():
        remarks.append("Questions with an inferred reply count as answered; --no-infer-replies lists them too.")
    if analysis.assigned:
        remarks.append(news(analysis.outcomes()))
    return "", remarks


def evaluate(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    from seeklib import evaluation
    from seeklib.evaluation.tasks import TASKS
    from seeklib.views.evaluation import headline, scores

    settings = _settings(options)
    setup = {"seed": settings.pop("random_state", 0), "questions": max(options.questions, 1)}
    methods = options.method and options.method.split(",")
    if not methods or TASKS[options.task].tuned in methods:
        settings = analysis.adopted(options.task) | settings
    table = analysis.evaluated(evaluation.evaluate, options.task, progress, methods=methods, settings=settings, **setup)
    if options.out:
        save(table, options.out)
    views = [scores(table, protocol) for protocol in table.protocol[table.group == evaluation.ALL].unique()]
    parts = [
        f"{view.finding}\n{view.table.to_string(index=False)}\n{view.reading}"
        for view in views
        if view.table is not None
    ]
    remarks = _other_campaigns(analysis) if options.task == "advocates" else []
    return "\n\n".join([headline(options.task, table), *parts]), remarks


def report(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    from seeklib.report import build
    from seeklib.report.pinboard import Pinboard

    for method in ("blend", "experts"):
        analysis.settings[method] = analysis.settings.get(method, {}) | _settings(options)
    save(build(analysis, options.real_names, progress=progress).encode(), options.out)
    if options.key:
        save(analysis.display_for(pseudonyms=True).key(), options.key)
    return "", Pinboard(analysis).warnings(analysis.display_for(pseudonyms=not options.real_names))
