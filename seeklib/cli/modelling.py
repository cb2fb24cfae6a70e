"""The commands that fit a model."""

from argparse import Namespace
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from seeklib.advocacy.campaign import Campaign
from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.base.files import write
from seeklib.base.progress import Progress, part
from seeklib.cli.terminal import progress_bar, say
from seeklib.community import inbox
from seeklib.corpus import Corpus
from seeklib.parallel import cluster
from seeklib.readers import read_table
from seeklib.readers.files import on_disk
from seeklib.readers.rows import Options
from seeklib.rhetoric.context import hashtags_in
from seeklib.text.lexicons import WordLists
from seeklib.views import exports
from seeklib.workspace import database
from seeklib.workspace.decisions import Decisions

_LABEL_TABLES = {"advocates": "advocates", "report": "advocates", "rhetorical": "rhetorical", "inbox": "rhetorical"}
Output = tuple[str, list[str]]
"""What to print, and remarks for standard error."""


def run(options: Namespace, corpus: Corpus) -> None:
    analysis = _analysis(options, corpus)
    address = vars(options).get("scheduler")
    with cluster(address) if address else nullcontext(), progress_bar() as progress:
        text, remarks = _COMMANDS[options.command](analysis, options, progress)
    for remark in remarks:
        say(remark, aside=True)
    if text:
        say(text)


def _analysis(options: Namespace, corpus: Corpus) -> Analysis:
    given = vars(options).get
    analysis = Analysis(corpus, campaign=Campaign.of(given("campaign", ""), given("since"), given("until")))
    if given("labels"):
        table = _LABEL_TABLES.get(given("task") or options.command)
        if not table:
            raise SeeklibError("--labels goes with the tasks advocates and rhetorical.")
        labels, matched = corpus.match(table, read_table(options.labels, table, Options(encoding=options.encoding)))
        if not matched.any():
            what = "account" if table == "advocates" else "post"
            raise SeeklibError(
                f"No label in {options.labels} names a known {what}"
                + "".join(f"; the first is '{first}'." for first in labels.id[:1])
            )
        analysis.given_labels = {"advocates": corpus.advocates, "rhetorical": corpus.rhetorical, table: labels}
    if database.exists() and (not given("labels") or options.command in ("inbox", "report")):
        analysis.decisions = Decisions(corpus)
    if given("words"):
        with on_disk(options.words, PurePosixPath(options.words.name)).text(options.encoding) as stream:
            analysis.word_lists = WordLists.parse(stream.read())
    if given("hashtags"):
        analysis.hashtags = hashtags_in(options.hashtags)
    return analysis


def _settings(options: Namespace) -> dict[str, Any]:
    named = {"alpha": "alpha", "beta": "beta", "seed": "random_state"}
    return {setting: value for option, setting in named.items() if (value := vars(options).get(option)) is not None}


def _save(table: pd.DataFrame, path: Path) -> None:
    write((exports.to_excel if path.suffix.lower() == ".xlsx" else exports.to_csv)(table), path)


def _ask(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    from seeklib.views.routing import wait_sentence

    question = analysis.history.new_question(options.question, options.asker, options.tags)
    router = analysis.router(options.method or "blend", progress=progress, **_settings(options))
    ranked = router.rank(question, top=options.top, exclude=analysis.excluded)
    lines = [
        f"{row.rank:>2}. {row.name}{f' ({row.person_id})' * (row.name != row.person_id)}  "
        f"score {row.score:.3f}\n    {row.reasons}"
        for row in ranked.itertuples()
    ]
    return "\n".join(
        [*(lines or ["There is nobody to suggest."]), "", wait_sentence(router.wait(question))]
    ), router.notes(question)


def _route(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    router = analysis.router(options.method or "blend", options.start, part(progress, 0, 0.5), **_settings(options))
    _save(router.replay(options.top, analysis.excluded, part(progress, 0.5, 1)), options.out)
    return "", router.notes()


def _advocates(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    finder = analysis.finder(options.method or "blend", progress, **_settings(options))
    _save(finder.ranking(), options.out)
    return "", [*finder.notes, *_other_campaigns(analysis)]


def _other_campaigns(analysis: Analysis) -> list[str]:
    names = analysis.decisions.campaigns() if analysis.decisions else []
    return [
        f"Labels are stored for another campaign: --campaign '{name}'"
        for name in names
        if name != analysis.campaign.name
    ]


def _rhetorical(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    detector = analysis.detector(options.method or "blend", progress, **_settings(options))
    _save(detector.ranking(), options.out)
    return "", detector.notes


def _inbox(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    router = analysis.router(options.method or "blend", progress=part(progress, 0, 0.6), **_settings(options))
    questions = analysis.open_questions(router, options.days, options.backlog)
    plan = analysis.plan(router, questions, options.cap, part(progress, 0.6, 0.7))
    _save(plan.table(part(progress, 0.7, 1)), options.out)
    counts = ", ".join(f"{count:,} {state}" for state, count in questions.state.value_counts().items()) or "none"
    return "", [f"Open questions: {counts}.", *inbox.notes(questions), *router.notes()]


def _evaluate(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    from seeklib.evaluation import ALL, evaluate
    from seeklib.views.evaluation import headline, scores

    settings = _settings(options)
    setup = {"seed": settings.pop("random_state", 0), "questions": max(options.questions, 1)}
    methods = options.method and options.method.split(",")
    table = analysis.evaluated(evaluate, options.task, progress, methods=methods, settings=settings, **setup)
    if options.out:
        _save(table, options.out)
    views = [scores(table, protocol) for protocol in table.protocol[table.group == ALL].unique()]
    parts = [
        f"{view.finding}\n{view.table.to_string(index=False)}\n{view.reading}"
        for view in views
        if view.table is not None
    ]
    remarks = _other_campaigns(analysis) if options.task == "advocates" else []
    return "\n\n".join([headline(options.task, table), *parts]), remarks


def _report(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    from seeklib import report

    if not options.campaign:
        analysis.campaign = replace(analysis.campaign, terms=analysis.usual_campaign().terms)
    analysis.settings = {method: _settings(options) for method in ("blend", "experts")}
    write(report.build(analysis, options.real_names, progress=progress).encode(), options.out)
    if options.key:
        _save(analysis.display_for(pseudonyms=True).key(), options.key)
    return "", []


_COMMANDS = {
    "ask": _ask,
    "route": _route,
    "advocates": _advocates,
    "rhetorical": _rhetorical,
    "inbox": _inbox,
    "evaluate": _evaluate,
    "report": _report,
}
