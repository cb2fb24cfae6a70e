"""The inbox's questions in words. HTML from here has all text from the data escaped."""

import html
import re

import pandas as pd

from seeklib.base.durations import span
from seeklib.base.phrases import counted, day, listed
from seeklib.community.search import Search
from seeklib.numerics.arrays import MINUTE
from seeklib.routing.reasons import Reason
from seeklib.views import anchor, link_html
from seeklib.views.display import Display
from seeklib.views.reading import Href
from seeklib.views.traced import Target, Traced

_SMALL = "font-size:.87rem;overflow-wrap:anywhere"
_INDENTED = f"{_SMALL};border-left:2px solid #8886;padding-left:.7em"
_POSTS_OF_A_REASON = 20


def finding(waiting: pd.DataFrame, days: int, backlog: bool, probably_answered: int, set_aside: int) -> str:
    """`waiting` is `Plan.questions`."""
    older = 0 if backlog else int((waiting.waited_minutes > days * 1_440).sum())
    period = f"before the last {counted(days, 'day')}" if backlog else f"the last {counted(days, 'day')} of the data"
    sentence = f"{counted(len(waiting) - older, 'open question')} from {period}"
    if older:
        sentence += f", and {counted(older, 'older assignment')}"
    sentence += f": {waiting.assigned_to.isna().sum():,} unassigned." if len(waiting) else "."
    others = {"probably answered": probably_answered, "set aside": set_aside}
    if parts := [f"{count:,} {'is' if count == 1 else 'are'} {what}" for what, count in others.items() if count]:
        sentence += f" Besides these, {listed(parts)}."
    return sentence


def waited(display: Display, question: pd.Series) -> list[str]:
    """For a row of `open_questions`: its wait, and why it stands where it does in its list."""
    resolution = display.history.resolution
    facts = [f"waiting {span(question.waited_minutes, resolution)}"]
    if "worth" not in question:
        if question.wait_minutes >= 0:
            facts.append(f"a first reply typically takes {span(question.wait_minutes, resolution)}")
        return facts
    if question.asker_seen_at > question.asked_at:
        facts.append(f"the asker last posted on {day(question.asker_seen_at)}")
    elif pd.notna(question.asker_id):
        facts.append("the asker has not posted since")
    if question.votes > 0:
        facts.append(f"score {question.votes:,.0f}")
    return facts


def heading(display: Display, href: Href, row: int, facts: list[str]) -> str:
    """The post in `row`, over a line of `facts` that leads to its author, its thread and its source."""
    post = display.corpus.posts.iloc[row]
    filed = display.words(", ".join(" ".join(post[["channel", "tags"]].dropna()).split()[:5])).strip("…")
    about = [
        _author(display, href, post.author_id),
        *(
            f'<span style="opacity:.75">{html.escape(fact)}</span>'
            for fact in (day(post.created_at), *facts, filed)
            if fact
        ),
        anchor("Read in full", href(Search(ids=(post.post_id,)))),
        "" if display.hidden else link_html(post.url),
    ]
    text = display.quote(post.text, 320)
    subject = re.split(r"(?<=.{11}[.?!]) |(?<=.{12}) – ", text, maxsplit=1)[0]
    rest = text.removeprefix(subject)
    return (
        f'<div style="overflow-wrap:anywhere"><b style="font-weight:600">{html.escape(subject)}</b>{html.escape(rest)}'
        "</div>"
        f'<div class="rows" style="{_SMALL}">{" · ".join(filter(None, about))}</div>'
    )


def _author(display: Display, href: Href, person_id: str) -> str:
    return anchor(display.names([person_id])[0], href(person_id if pd.notna(person_id) else None))


def joined_post(display: Display, href: Href, row: int, question: int) -> str:
    """A post that inference has put under the question."""
    history = display.history
    post = history.posts.iloc[row]
    verb = "added"
    if history.authors[row] != history.authors[question]:
        verb = "asked back" if post.is_question else "wrote"
    later = span((history.times[row] - history.times[question]) / MINUTE, history.resolution)
    return (
        f'<div class="rows" style="{_INDENTED}">{_author(display, href, post.author_id)} {verb}, {later} later '
        f"(inferred link): {html.escape(display.quote(post.text, 300))}</div>"
    )


def reasons(display: Display, href: Href, person_id: str, given: list[Reason]) -> str:
    """A suggested person, leading to their profile, and each reason, leading to its posts."""
    ids = display.corpus.posts.post_id
    sentences = [
        anchor(
            display.sentence(reason.sentence),
            href(Search(ids=tuple(ids.take(reason.posts[:_POSTS_OF_A_REASON])))) if len(reason.posts) else "",
        )
        for reason in given
    ]
    lines = [f"<b>{_author(display, href, person_id)}</b>", *(sentences or ["Little to go on"])]
    return f'<div class="rows" style="{_SMALL}">{"<br>".join(lines)}</div>'


def answered_before(display: Display, href: Href, earlier: pd.DataFrame) -> str:
    """`earlier` comes from `SimilarQuestions.answered_before`."""
    items = [
        f'<div style="{_INDENTED};margin-top:.3em">{day(match.asked_at)}: '
        f"{anchor(display.quote(match.question, 130), href(Search(ids=(match.earlier_id,))))}<br>"
        f"{_author(display, href, match.answered_by)}{_answered(match.reply_inferred)}: "
        f"{html.escape(display.quote(match.answer, 220))}</div>"
        for match in earlier.itertuples()
    ]
    return f'<div class="rows"><b style="{_SMALL}">Answered before</b>{"".join(items)}</div>'


def earlier_answers(display: Display, earlier: pd.DataFrame) -> Traced:
    """As `answered_before`, as a table."""
    doubts = [" (inferred link)" if is_inferred else "" for is_inferred in earlier.reply_inferred]
    columns = {
        "Asked": list(map(day, earlier.asked_at)),
        "Question": [display.quote(text, 130) for text in earlier.question],
        "Answered by": [name + doubt for name, doubt in zip(display.names(earlier.answered_by), doubts, strict=True)],
        "Answer": [display.quote(text, 220) for text in earlier.answer],
    }
    links: dict[str, list[Target]] = {
        "Question": [Search(ids=(post_id,)) for post_id in earlier.earlier_id],
        "Answered by": list(earlier.answered_by),
    }
    finding = "The same subject has been asked about and answered before."
    behind = Search(ids=(*earlier.earlier_id, *earlier.answer_id))
    return Traced(finding, table=pd.DataFrame(columns), behind=behind, links=links)


def answered_before_lines(display: Display, earlier: pd.DataFrame) -> list[str]:
    """As `answered_before`, for a terminal."""
    lines = ["", "Answered before:"]
    for match in earlier.itertuples():
        source = match.url if pd.notna(match.url) else f"post {match.earlier_id}"
        who = display.names([match.answered_by])[0]
        lines.append(f"  {day(match.asked_at)}: {display.quote(match.question, 160)} ({source})")
        lines.append(f"    {who}{_answered(match.reply_inferred)}: {display.quote(match.answer, 300)}")
    return lines if len(earlier) else []


def _answered(is_inferred: bool) -> str:
    return " replied (inferred link)" if is_inferred else " replied"
