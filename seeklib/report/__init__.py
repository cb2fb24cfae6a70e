"""One self-contained HTML file for people who do not code."""

import html
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.resources import files
from string import Template

import pandas as pd
import plotly.graph_objects as go
import plotly.io
from plotly.offline import get_plotlyjs

from seeklib import __version__, evaluation
from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, duration
from seeklib.base.progress import Progress, silent, track
from seeklib.community import inbox
from seeklib.views import TABLE_STYLE, View, campaign, overview, table_html
from seeklib.views import evaluation as reliability
from seeklib.views.display import Display
from seeklib.views.experts import Expertise

QUESTIONS_LISTED, ACCOUNTS_LISTED = 15, 15
_TEMPLATE = {
    "layout": {
        "font": {"family": "system-ui, sans-serif", "color": "#1d2733"},
        "xaxis": {"gridcolor": "#e6e9ed"},
        "yaxis": {"gridcolor": "#e6e9ed"},
    }
}


def _available(*builders: Callable[[], View]) -> Iterator[View]:
    for build in builders:
        with suppress(SeeklibError):
            yield build()


def _health(analysis: Analysis, display: Display) -> Iterator[View]:
    corpus = analysis.corpus
    # With no replies in the data, "0% were answered" would describe the collection and not the community.
    if len(analysis.history.answers):
        yield from (overview.outcomes(corpus), overview.waits(corpus), overview.concentration(display))
    yield overview.activity(corpus)


def _expertise(analysis: Analysis, display: Display) -> Expertise:
    if analysis.history.answers.empty:
        raise SeeklibError(overview.why_no_answers(analysis.corpus))
    return Expertise(analysis.router("experts").ranker, display)  # type: ignore[arg-type]


def _open_questions(analysis: Analysis, display: Display) -> Iterator[View]:
    if analysis.history.answers.empty:
        return
    router, days = analysis.router(), inbox.recent_days(analysis.history)
    questions = analysis.open_questions(router)
    plan = analysis.plan(router, questions)
    if plan.questions.empty:
        return
    shown = plan.questions.head(QUESTIONS_LISTED)
    subjects = [
        ", ".join(dict.fromkeys(filed.split()[:4])) for filed in shown.channel.fillna("") + " " + shown.tags.fillna("")
    ]
    if display.hidden and not all(subjects):  # with neither text nor tags, the rows would say nothing of the questions
        expertise = _expertise(analysis, display)
        topics = expertise.question_topics[expertise.ranker.rows.searchsorted(shown.index)]
        subjects = [subject or expertise.names[topic] for subject, topic in zip(subjects, topics, strict=True)]
    columns = {
        "Asked": [day(time) for time in shown.asked_at],
        "Question": None if display.hidden else [display.quote(text, 160) for text in shown.text],
        "Subject": list(map(display.words, subjects)) if display.hidden else None,
        "Waiting": shown.waited_minutes.map(duration).to_numpy(),
        "Whom to ask": [
            f"Assigned to {display.names([person])[0]}"
            if pd.notna(person)
            else ", ".join(display.of(plan.chosen.person[plan.chosen.row == row]))
            for row, person in shown.assigned_to.items()
        ],
        "Link": None if display.hidden else shown.url.to_numpy(),
    }
    count, taken = len(plan.questions), plan.questions.assigned_to.count()
    finding = (
        f"{counted(count, 'question')} from the last {days} days of the data "
        f"{'has' if count == 1 else 'have'} no reply yet"
    )
    finding += f"; {taken:,} of them {'is' if taken == 1 else 'are'} assigned." if taken else "."
    reading = (
        f"The {len(shown)} most overdue, compared with how long such a question usually waits. "
        if count > len(shown)
        else ""
    )
    reading += "Rhetorical and dismissed questions are left out"
    reading += f", and nobody is suggested more than {counted(analysis.cap, 'time')}." if analysis.cap else "."
    yield View(finding, table=pd.DataFrame(columns).dropna(axis=1, how="all"), reading=reading)


def _advocates(analysis: Analysis, display: Display) -> Iterator[View]:
    # Without a label or a named campaign, there is no ground for calling anyone an advocate.
    if not (analysis.labels("advocates").label.any() or analysis.campaign.terms):
        return
    finder = analysis.finder()
    leading = finder.ranking().head(ACCOUNTS_LISTED)
    listed = campaign.ranking(finder, display, leading)
    reading = [f"The {len(leading)} highest scores, from 0 to 1.", listed.reading, *finder.notes[finder.is_lead :]]
    yield replace(listed, reading=" ".join(reading))
    with suppress(SeeklibError):
        contrast = campaign.Contrast(finder)
        yield from _available(contrast.effects, partial(contrast.words, display), contrast.reposting)
    yield from _available(partial(campaign.tie_map, finder, display))


def _reliability(analysis: Analysis, display: Display) -> Iterator[View]:
    checks = {
        "routing": ("blend", "recent-answers", "most-answers"),
        "wait": ("default", "median"),
        "advocates": ("blend", "bag-of-words"),
        "rhetorical": ("blend", "bag-of-words"),
    }
    about = {
        "routing": "Suggested responders were tested on the latest fifth of the questions, "
        "knowing only what came before each.",
        "wait": "Waits were tested on the same questions. Treat an expected wait as a rough guide.",
        "advocates": "This measures agreement with the labels, which can themselves be wrong.",
        "rhetorical": "Rhetorical questions are left out of the open ones only where the model is confident.",
    }
    for task, methods in checks.items():
        with suppress(SeeklibError):
            settings = analysis.settings.get("blend", {}) if task == "routing" else {}
            table = analysis.evaluated(evaluation.evaluate, task, methods=methods, settings=settings)
            yield View(reliability.headline(task, table), reading=about[task])


SECTIONS: dict[str, Callable[[Analysis, Display], Iterator[View]]] = {
    "Community health": _health,
    "Who answers what": lambda analysis, display: _available(
        lambda: _expertise(analysis, display).directory(analysis.excluded_people)
    ),
    "Where experts are lacking": lambda analysis, display: _available(lambda: _expertise(analysis, display).shortage()),
    "Open questions": _open_questions,
    "Campaign advocates": _advocates,
    "How far to trust this": _reliability,
}
_FINDINGS_TAKEN = {"Community health": 3, "Who answers what": 0, "Campaign advocates": 2}


def _view_html(view: View, number: int) -> str:
    body = "" if view.table is None else table_html(view.table)
    if view.figure:
        figure = go.Figure(view.figure).update_layout(template=_TEMPLATE, width=680)
        body += plotly.io.to_html(
            figure, {"displaylogo": False}, include_plotlyjs=False, full_html=False, div_id=f"chart{number}"
        )
    reading = f'<p class="aside">{html.escape(view.reading)}</p>' if view.reading else ""
    kind = "chart" if view.table is None else "table"
    return f"<figure class={kind}><h3>{html.escape(view.finding)}</h3>{body}{reading}</figure>"


def _digest(labels: pd.DataFrame) -> int:
    return int(pd.util.hash_pandas_object(labels[["id", "label"]], index=False).sum())


def _provenance(analysis: Analysis, display: Display) -> pd.DataFrame:
    scope = analysis.campaign
    facts = {
        "Data digest": analysis.corpus.digest,
        "Data up to": f"{analysis.corpus.now:%Y-%m-%d %H:%M} UTC",
        "Settings": "; ".join(f"{method}: {settings}" for method, settings in analysis.settings.items() if settings)
        or "Defaults",
        "Campaign": scope.terms
        and f"{display.words(scope.name)}, {scope.since or 'from the start'} to {scope.until or 'the end'}",
        **{
            f"Labels ({table})": f"{len(labels):,} (digest {_digest(labels):x})"
            for table in ("advocates", "rhetorical")
            if len(labels := analysis.labels(table))
        },
        "Excluded from suggestions": analysis.excluded and counted(len(analysis.excluded), "person", "people"),
        "Names": "Pseudonyms" if display.hidden else "Real",
        "Made with": f"seeklib {__version__}",
    }
    return pd.DataFrame([(name, value) for name, value in facts.items() if value], columns=["What", "Value"])


def build(
    analysis: Analysis, real_names: bool = False, sections: Sequence[str] = tuple(SECTIONS), progress: Progress = silent
) -> str:
    """Sections that the data cannot fill are left out. Unless `real_names`, nobody is named and no post is quoted."""
    corpus, display = analysis.corpus, analysis.display_for(pseudonyms=not real_names)
    steps = track(list(sections), progress, "Writing the report")
    written = {title: list(SECTIONS[title](analysis, display)) for title in steps}
    written = {title: views for title, views in written.items() if views}
    findings = [view.finding for title, views in written.items() for view in views[: _FINDINGS_TAKEN.get(title, 1)]]
    # A file can be called after a person.
    title = html.escape("Community report" if display.hidden else f"Community report: {corpus.name}")
    remarks = [overview.description(corpus), "This data is synthetic: no real person is in it." * corpus.synthetic]
    remarks.append("People appear under pseudonyms, and no post is quoted." * display.hidden)
    numbers = iter(range(10**6))
    body = "".join(
        f"<h2>{title}</h2>" + "".join(_view_html(view, next(numbers)) for view in views)
        for title, views in written.items()
    )
    return Template(files(__package__).joinpath("page.html").read_text("utf-8")).substitute(
        title=title,
        table_style=TABLE_STYLE,
        plotly=get_plotlyjs(),
        remarks=html.escape(" ".join(remarks)),
        findings="".join(f"<li>{html.escape(finding)}</li>" for finding in findings),
        body=body,
        provenance=table_html(_provenance(analysis, display)),
    )
