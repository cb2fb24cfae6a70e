"""The views that the community review needs beyond those of the pages, by name."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd

from seeklib.analysis import Analysis
from seeklib.base.durations import span
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, listed
from seeklib.community import inbox, people
from seeklib.community.period import ALL_TIME, Period
from seeklib.community.search import Search, matching_rows
from seeklib.community.trends import latest
from seeklib.report.subjects.answering import Triage
from seeklib.views import View, overview, posts
from seeklib.views import people as people_views
from seeklib.views.display import HIDDEN, Display
from seeklib.views.traced import Traced, during, these

Settings = Mapping[str, str]
QUESTIONS_LISTED = 10
FEW_PEOPLE = 5
CHECKS = {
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


def _unanswered(triage: Triage) -> pd.Series:
    """By row, why each open question is set aside; missing for those that wait. The most pressing come first."""
    analysis = _with_answers(triage.analysis)
    rows = triage.passing(matching_rows(analysis.current, Search(kind="open", period=_period(triage))))
    if triage.backlog:
        rows = inbox.worth_answering(analysis.history, pd.Index(rows)).worth.sort_values(ascending=False).index
    return analysis.set_aside(rows)


def _period(triage: Triage) -> Period:
    recent = Period(days=triage.days)
    return Period(until=recent.bounds(triage.analysis.corpus)[0]) if triage.backlog else recent


def _whom_to_ask(triage: Triage, shown: pd.DataFrame) -> list[str]:
    chosen = triage.plan().chosen
    assigned = triage.analysis.assigned
    return [
        f"Assigned to {triage.display.names([assigned[question]])[0]}"
        if question in assigned
        else ", ".join(triage.display.of(chosen.person[chosen.row == row]))
        for row, question in shown.post_id.items()
    ]


def open_questions(analysis: Analysis, display: Display, settings: Settings) -> View:
    """The Inbox's questions, for a `Triage`. Whom to ask takes a fit, so `brief` leaves it to real names."""
    triage = Triage(analysis, display, settings)
    reasons = _unanswered(triage)
    rows = reasons.index[reasons.isna()].to_numpy()
    if not len(rows):
        raise SeeklibError("No recent question is open.")
    shown = analysis.corpus.posts.iloc[rows[:QUESTIONS_LISTED]]
    minutes = (analysis.corpus.now - shown.created_at).dt.total_seconds() / 60
    table = pd.DataFrame({"Asked": shown.created_at.map(day), "By": display.names(shown.author_id)})
    table["Waiting"] = [span(waited, display.history.resolution) for waited in minutes]
    reading = [triage.scope("")]
    if len(rows) > len(shown):
        reading.append(f"The {len(shown)} {'most worth answering' if triage.backlog else 'oldest'} are listed.")
    if reasons.count():
        reading.append(f"Left out as rhetorical, follow-ups or dismissed: {reasons.count():,} more.")
    if display.hidden:
        tags = [", ".join(tags.split()[:4]) for tags in shown.tags.fillna("")]
        table["Subject"] = [display.words(listing).strip(HIDDEN) or None for listing in tags]
    else:
        table["Question"] = [display.quote(text, 160) for text in shown.text]
        table["Link"] = shown.url
    if not (display.hidden and "brief" in settings):
        table["Whom to ask"] = _whom_to_ask(triage, shown)
        reading.append("Whom to ask is a computer’s suggestion, from who has answered what, and how lately.")
    finding = (
        f"{counted(len(rows), 'question')} asked{during(display, _period(triage))} "
        f"{'is' if len(rows) == 1 else 'are'} still waiting for a reply"
    )
    if taken := analysis.corpus.posts.post_id.take(rows).isin(analysis.assigned).sum():
        finding += f"; {taken:,} of them {'is' if taken == 1 else 'are'} assigned"
    return Traced(f"{finding}.", None, table.dropna(axis=1, how="all"), " ".join(reading), these(analysis.corpus, rows))


def next_steps(analysis: Analysis, display: Display, settings: Settings) -> View:
    """What the review's findings call for, and with whom to start."""
    everyone = people_views.table_of(display, ALL_TIME)
    steps = {}

    def first_named(view: View) -> str:
        assert view.table is not None
        return listed(view.table.Who.head(3).tolist())

    if waiting := _unanswered(Triage(analysis, display, settings)).isna().sum():
        steps[f"find a reply for {counted(waiting, 'waiting question')}"] = "Those whose askers still post"
    if ignored := everyone.unanswered_question.count():
        step = f"write to {counted(ignored, 'newcomer')} whose first question got no reply"
        steps[step] = first_named(people_views.newcomers(display, Search()))
    if fading := (everyone.standing == "fading").sum():
        step = f"check in with {counted(fading, 'regular')} now posting far less"
        steps[step] = first_named(people_views.fading(display, Search()))
    answers = everyone.recent_answers[everyone.recent_answers > 0]
    if len(answers) and (few := people.fewest_for_half(answers)) <= min(FEW_PEOPLE, len(answers) / 4):
        step = f"find help for the {counted(few, 'person', 'people')} who gave half or more of the answers"
        steps[step] = listed(display.names(everyone.id[answers.index[:few]]))
    if not steps:
        raise SeeklibError("Nothing calls for action.")
    table = pd.DataFrame({"What": [step.capitalize() for step in steps], "Start with": list(steps.values())})
    return View(f"Suggested next: {', and '.join(list(steps)[:2])}.", table=table)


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
        "Questions": "They are marked in the data, or found by their wording. Some will be introductions or "
        "announcements that need no answer.",
    }
    finding = f"The recent figures rest on {posts.summary(display, recent)}"
    return Traced(finding, table=pd.DataFrame(facts.items(), columns=["About", "Bear in mind"]), behind=recent)


def _tested(task: str, analysis: Analysis, display: Display, settings: Settings) -> View:
    from seeklib import evaluation  # slow to import, and neither start evaluates anything without labels
    from seeklib.views.evaluation import headline

    methods, reading = CHECKS[task]
    adopted = analysis.settings.get("blend", {}) if task == "routing" else {}
    table = analysis.evaluated(evaluation.evaluate, task, methods=methods, settings=adopted)
    return View(headline(task, table), reading=reading)


VIEWS: dict[str, Callable[[Analysis, Display, Settings], View]] = {
    "open questions": open_questions,
    "next steps": next_steps,
    "limits of the review": limits,
    **{f"test of {task}": partial(_tested, task) for task in CHECKS},
}
