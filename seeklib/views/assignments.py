"""Who has which questions, and what came of it."""

import pandas as pd

from seeklib.base.phrases import chance_of, counted, day, listed
from seeklib.community.assignments import ASSIGNEE, SOMEONE_ELSE, WAITING, Comparison
from seeklib.community.inbox import Plan
from seeklib.routing.experts.model import COLD
from seeklib.routing.reasons import Reason
from seeklib.views.display import Display
from seeklib.views.traced import Traced, these

_OUTCOMES = {
    WAITING: "still waiting",
    ASSIGNEE: "answered by the assignee",
    SOMEONE_ELSE: "answered by someone else",
    "self-solved": "solved by the asker",
    "closed": "closed",
}
_RESOLVED_LISTED = 30


def message(display: Display, row: int, person_id: str, reasons: list[Reason]) -> str:
    """What to send to the person who is assigned the question in `row`."""
    post = display.corpus.posts.iloc[row]
    name, asker = display.names([person_id, post.author_id])
    place = f" in {display.words(post.channel)}" if pd.notna(post.channel) else ""
    lines = [
        f"Hi {name}, could you take a look at this question?",
        f"{asker if pd.notna(post.author_id) else 'Someone'} asked it{place} on {day(post.created_at)}:",
        f"“{display.quote(post.text, 240)}”",
    ]
    if pd.notna(post.url) and not display.hidden:
        lines.append(post.url)
    if facts := [display.sentence(reason.sentence) for reason in reasons if len(reason.posts)]:
        lines.append(f"I thought of you because of your record here: “{'. '.join(facts)}.”")
    return "\n".join(lines)


def news(outcomes: pd.DataFrame) -> str:
    """What became of the assignments, as `assignments.outcomes` gives them."""
    if outcomes.empty:
        return "No question is assigned yet."
    counts = outcomes.outcome[outcomes.has_news].value_counts()
    parts = [f"{counts[outcome]:,} {words}" for outcome, words in _OUTCOMES.items() if outcome in counts]
    if fresh := int((~outcomes.has_news).sum()):
        parts.append(f"{fresh:,} with no news until the next export")
    return f"{counted(len(outcomes), 'assignment')}: {listed(parts)}."


def listing(outcomes: pd.DataFrame, display: Display) -> Traced:
    """Every assignment that still waits, and the latest of the others."""
    posts = display.corpus.posts
    resolved = outcomes[outcomes.outcome != WAITING].sort_values("answer", ascending=False)
    shown = pd.concat([outcomes[outcomes.outcome == WAITING].sort_index(), resolved.head(_RESOLVED_LISTED)])

    def outcome(assignment: pd.Series) -> str:
        words = _OUTCOMES[assignment.outcome] if assignment.has_news else "no later export yet"
        if assignment.answer < 0:
            return words.capitalize()
        answer = posts.iloc[assignment.answer]
        who = f" ({display.names([answer.author_id])[0]})" if assignment.outcome == SOMEONE_ELSE else ""
        doubt = ", by an inferred link" if answer.reply_inferred else ""
        return f"{words.capitalize()}{who} on {day(answer.created_at)}{doubt}"

    columns = {
        "Question": [display.quote(text, 110) for text in posts.text.take(shown.index)],
        "Asked": [day(time) for time in posts.created_at.take(shown.index)],
        "Assigned to": display.names(shown.person_id),
        "What happened": [outcome(assignment) for _, assignment in shown.iterrows()],
    }
    links = {
        "Question": [these(display.corpus, [row]) for row in shown.index],
        "Assigned to": list(shown.person_id),
        "What happened": [these(display.corpus, [row] if row >= 0 else []) for row in shown.answer],
    }
    reading = f"As of {day(display.corpus.now)}, where the data ends."
    if len(resolved) > _RESOLVED_LISTED:
        reading += f" Of the resolved ones, these are the latest {_RESOLVED_LISTED}."
    return Traced(news(outcomes), table=pd.DataFrame(columns) if len(shown) else None, reading=reading, links=links)


def effect(comparison: Comparison, display: Display) -> Traced:
    """Whether assigned questions were answered more often than others like them, month by month."""
    questions = comparison.questions
    if questions.empty:
        return Traced(
            "Whether assigning helps cannot be told yet.",
            reading="That takes a later export, and questions of about the same age that were left unassigned.",
        )
    answered = questions.answered[questions.assigned]
    verdict = "That is within chance, so it does not show whether assigning helps"
    if comparison.p < 0.05:
        verdict = f"That is {'more' if answered.sum() > comparison.expected else 'fewer'} than chance explains"
    finding = (
        f"{answered.sum():,} of {counted(len(answered), 'assigned question')} got an answer, against "
        f"{comparison.expected:,.1f} at the rate of unassigned ones like them. {verdict} ({chance_of(comparison.p)})."
    )
    chosen = {
        "Assigned": questions.assigned,
        "Assigned, and answered": questions.assigned & questions.answered,
        "Not assigned": ~questions.assigned,
        "Not assigned, and answered": ~questions.assigned & questions.answered,
    }
    months = questions.since.dt.strftime("%B %Y")
    rows = {
        name: [months.index[mask & (months == month)] for month in months.unique()] for name, mask in chosen.items()
    }
    table = pd.DataFrame({"Open in": months.unique()} | {name: list(map(len, cells)) for name, cells in rows.items()})
    reading = (
        "Like them means open at the same moment and about as old; assignments with no such question are left out, "
        "and withdrawn ones count. "
        "You chose what to assign, so a difference may come from the questions themselves and not from assigning."
    )
    links = {name: [these(display.corpus, cell) for cell in cells] for name, cells in rows.items()}
    return Traced(finding, table=table, reading=reading, links=links)


def load(plan: Plan, outcomes: pd.DataFrame, display: Display) -> Traced:
    """Each person's open assignments and suggestions, and what the cap costs."""
    ids = display.history.people.ids
    waiting = outcomes[outcomes.outcome == WAITING]
    holders = {
        "Assigned and waiting": waiting.person_id,
        "Suggested for": pd.Series(ids.array[plan.chosen.person], plan.chosen.row),
        "Suggested with no cap": pd.Series(ids.array[plan.uncapped.person], plan.uncapped.row),
    }
    table = pd.DataFrame({name: people.value_counts() for name, people in holders.items()}).fillna(0).astype(int)
    if table.empty:
        return Traced("Nobody holds an open assignment or is suggested for one of these questions.")
    table.insert(2, "Together", table["Assigned and waiting"] + table["Suggested for"])
    table = table.sort_values(["Together", "Assigned and waiting", "Suggested with no cap"], ascending=False)
    finding = (
        f"{counted(len(waiting), 'open assignment')} and {counted(len(plan.chosen), 'suggestion')} fall on "
        f"{counted((table.Together > 0).sum(), 'person', 'people')}; the busiest has {table.Together.max():,}."
    )
    reading = ""
    if plan.newcomers:
        reading = (
            f"Of those suggested, {counted(plan.newcomers, 'person has', 'people have')} given at most {COLD} answers."
        )
    if set(plan.chosen.index) != set(plan.uncapped.index):
        reading += (
            " The model's chance that an answer, if one comes, is from a suggested person is "
            f"{plan.success(plan.chosen):.0%} with the cap and {plan.success(plan.uncapped):.0%} without."
        )
    links = {
        name: [these(display.corpus, people.index[people == person]) for person in table.index]
        for name, people in holders.items()
    }
    table.insert(0, "Person", display.names(table.index))
    return Traced(
        finding,
        table=table.reset_index(drop=True),
        reading=reading.strip(),
        links=links | {"Person": list(table.index)},
    )


def download(plan: Plan, display: Display) -> pd.DataFrame:
    """`plan.table()`, disguised under pseudonyms."""
    table = plan.table()
    responders, names, reasons = (list(table.filter(regex=f"^{kind}_\\d")) for kind in ("responder", "name", "reasons"))
    table[reasons] = table[reasons].map(display.sentence, "ignore")
    dropped = ["question_id", "url", "channel", "tags", "assigned_name", *names]
    return display.table(table, ["asker_id", "assigned_to", *responders], dropped, ["text"])
