"""The views that the two starts need beyond those of the pages, by name."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

import pandas as pd

from seeklib.analysis import Analysis
from seeklib.base.durations import span
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, listed, percent
from seeklib.community import inbox, people
from seeklib.community.search import Search
from seeklib.community.trends import latest
from seeklib.report import briefing
from seeklib.report.subjects.answering import Triage
from seeklib.views import View, overview, posts
from seeklib.views import people as people_views
from seeklib.views.display import HIDDEN, Display
from seeklib.views.experts import Expertise
from seeklib.views.traced import Traced, during, these

Settings = Mapping[str, str]
QUESTIONS_LISTED = 10
FEW_PEOPLE = 5
_CHECKS = {
    "routing": (
        ("blend", "recent-answers", "most-answers"),
        "Suggested responders were tested on the latest fifth of the questions, knowing only what came before each.",
    ),
    "wait": (("default", "median"), "Waits were tested on the same questions. An expected wait is a rough guide."),
    "advocates": (("blend", "bag-of-words"), "This is agreement with the labels, which can themselves be wrong."),
    "rhetorical": (("blend", "bag-of-words"), "A question is set aside as rhetorical only if the model is confident."),
}


def _with_answers(analysis: Analysis) -> Analysis:
    # With no replies in the data, "nobody answered" would describe the collection and not the community.
    if analysis.history.answers.empty:
        raise SeeklibError(overview.why_no_answers(analysis.corpus))
    return analysis


def _plan(triage: Triage) -> inbox.Plan:
    _with_answers(triage.analysis)
    plan = triage.plan(with_assigned=False)
    if plan.questions.empty:
        raise SeeklibError("No recent question is open.")
    return plan


def open_questions(analysis: Analysis, display: Display, settings: Settings) -> View:
    """The most overdue of the Inbox's recent questions, with whom to ask."""
    triage = Triage(analysis, display, settings)
    plan = _plan(triage)
    shown = plan.questions.head(QUESTIONS_LISTED)
    filed = [display.words(", ".join(tags.split()[:4])).strip(HIDDEN) or None for tags in shown.tags.fillna("")]
    columns = {
        "Asked": [day(time) for time in shown.asked_at],
        "By": display.names(shown.asker_id),
        "Question": None if display.hidden else [display.quote(text, 160) for text in shown.text],
        "Subject": filed if display.hidden else None,
        "Waiting": [span(minutes, display.history.resolution) for minutes in shown.waited_minutes],
        "Whom to ask": [
            f"Assigned to {display.names([person])[0]}"
            if pd.notna(person)
            else ", ".join(display.of(plan.chosen.person[plan.chosen.row == row]))
            for row, person in shown.assigned_to.items()
        ],
        "Link": None if display.hidden else shown.url.to_numpy(),
    }
    count = len(plan.questions)
    finding = (
        f"{counted(count, 'question')} from {'before ' if triage.backlog else ''}the {triage.days} days to "
        f"{day(analysis.corpus.now)} {'is' if count == 1 else 'are'} still waiting for a reply"
    )
    if taken := plan.questions.assigned_to.count():
        finding += f"; {taken:,} of them {'is' if taken == 1 else 'are'} assigned"
    reading = f"{triage.scope('')} ".lstrip()
    if count > len(shown):
        reading += f"The {len(shown)} {'most worth answering' if triage.backlog else 'most overdue'} are listed. "
    reading += "Whom to ask is a computer’s suggestion, from who has answered what, and how lately"
    reading += f"; nobody is suggested more than {counted(analysis.cap, 'time')}." if analysis.cap else "."
    table = pd.DataFrame(columns).dropna(axis=1, how="all")
    return Traced(f"{finding}.", None, table, reading, these(analysis.corpus, sorted(plan.questions.index)))


def next_steps(analysis: Analysis, display: Display, settings: Settings) -> View:
    """What the review's findings call for, each with its reason."""
    everyone = people_views.table_of(display, Search().period)
    when = during(display, people.recent(_with_answers(analysis).corpus))
    steps = {}
    with suppress(SeeklibError):
        count = len(_plan(Triage(analysis, display, {})).questions)
        steps[f"find answers to {counted(count, 'open question')}"] = open_questions(analysis, display, {}).finding
    if ignored := everyone.unanswered_question.count():
        steps[f"write to {counted(ignored, 'newcomer')} whose first question got no reply"] = people_views.newcomers(
            display, Search()
        ).finding
    if fading := (everyone.standing == "fading").sum():
        steps[f"check in with {counted(fading, 'regular')} now posting far less"] = people_views.fading(
            display, Search()
        ).finding
    answers = everyone.recent_answers[everyone.recent_answers > 0]
    if len(answers) and (few := people.fewest_for_half(answers)) <= min(FEW_PEOPLE, len(answers) / 4):
        names = listed(display.names(everyone.id[answers.index[:few]]))
        share = percent(answers.iloc[:few].sum() / answers.sum())
        steps[f"find help for the {counted(few, 'person', 'people')} who answered most"] = (
            f"{names} gave {share} of the answers{when}."
        )
    if not steps:
        raise SeeklibError("Nothing calls for action.")
    table = pd.DataFrame({"What": [step.capitalize() for step in steps], "Why": steps.values()})
    return View(f"Suggested next: {listed(list(steps)[:2])}.", table=table)


def limits(analysis: Analysis, display: Display, settings: Settings) -> View:
    """What a reader of the review should allow for."""
    corpus = _with_answers(analysis).corpus
    recent = Search(period=latest(corpus))
    facts = {
        "Replies": "Any reply from someone else counts as an answer, whether or not it helped. "
        "Replies sent privately or elsewhere are not seen.",
        "Changes": "A rise or fall is stated only if it is larger than the usual ups and downs. "
        "The figures do not say what caused it.",
        "People": "One person with two accounts or addresses can count as two.",
        "Questions": "Where the data does not mark its questions, they are found by their wording, with some mistakes.",
    }
    if inferred := corpus.posts.reply_inferred.sum():
        facts["Replies"] += f" For {counted(inferred, 'post')}, what they reply to is a computer’s guess."
    finding = f"The recent figures rest on {posts.summary(display, recent)}"
    return Traced(finding, table=pd.DataFrame(facts.items(), columns=["About", "Bear in mind"]), behind=recent)


def _expertise(analysis: Analysis, display: Display) -> Expertise:
    return Expertise(_with_answers(analysis).router("experts").ranker, display)  # type: ignore[arg-type]


def _tested(task: str, analysis: Analysis, display: Display, settings: Settings) -> View:
    from seeklib import evaluation  # slow to import, and neither start evaluates anything without labels
    from seeklib.views.evaluation import headline

    methods, reading = _CHECKS[task]
    adopted = analysis.settings.get("blend", {}) if task == "routing" else {}
    table = analysis.evaluated(evaluation.evaluate, task, methods=methods, settings=adopted)
    return View(headline(task, table), reading=reading)


VIEWS: dict[str, Callable[[Analysis, Display, Settings], View]] = {
    "open questions": open_questions,
    "next steps": next_steps,
    "limits of the review": limits,
    "directory of topics": lambda analysis, display, _: _expertise(analysis, display).directory(
        analysis.excluded_people
    ),
    "lack of experts": lambda analysis, display, _: _expertise(analysis, display).shortage(),
    **{f"test of {task}": partial(_tested, task) for task in _CHECKS},
    **briefing.VIEWS,
}
