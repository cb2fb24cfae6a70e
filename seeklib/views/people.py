"""Who carries the load, who is fading and who is new; and one person's profile."""

from dataclasses import replace

import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, day, percent
from seeklib.community import people as members
from seeklib.community.period import Period
from seeklib.community.search import Search, person_number
from seeklib.views.display import Display
from seeklib.views.posts import LISTED, rows_of
from seeklib.views.traced import Target, Traced, during, time_before, wait


def table_of(display: Display, period: Period) -> pd.DataFrame:
    """As `people`, made once for all the views of a page."""
    return display.corpus.derived(members.people, period)


def _recent(display: Display, wanted: Search) -> Period:
    return members.recent(display.corpus, wanted.period)


def _posts_of(ids: pd.Series, period: Period, kind: str = "") -> list[Target]:
    return [Search(author=person, kind=kind, period=period) for person in ids]


def _people(count: int) -> str:
    return counted(count, "person", "people")


def load(display: Display, wanted: Search) -> Traced:
    """Who gave the recent answers or, in data with no answers, made the recent posts."""
    recent = _recent(display, wanted)
    what, kind = ("posts", "") if display.history.answers.empty else ("answers", "answer")
    everyone = table_of(display, wanted.period)
    counts = everyone[f"recent_{what}"].loc[lambda counts: counts > 0]
    if counts.empty:
        raise SeeklibError(f"There are no {what} by known people{during(display, recent)}.")
    finding = (
        f"At least half of the {counts.sum():,} {what}{during(display, recent)} came from "
        f"{members.fewest_for_half(counts):,} of the {_people(len(counts))} who {'answered' if kind else 'posted'}."
    )
    top = everyone.loc[counts.index[:LISTED]]
    columns = {
        "Who": display.names(top.id),
        what.capitalize(): counts[top.index],
        "Share": (counts[top.index] / counts.sum()).map(percent),
        "Last seen": top.last_seen.map(day),
    }
    links = {"Who": top.id.tolist(), what.capitalize(): _posts_of(top.id, recent, kind)}
    reading = "An answer is a person’s first reply to someone else’s question." if kind else ""
    return Traced(finding, None, pd.DataFrame(columns), reading, Search(kind=kind, period=recent), links)


def fading(display: Display, wanted: Search) -> Traced:
    """The regulars who now post on far fewer days."""
    recent = _recent(display, wanted)
    found = table_of(display, wanted.period).query("standing == 'fading'")
    before = time_before(display.corpus, recent)
    if found.empty:
        return Traced(f"No regular posted clearly less often{during(display, recent)} than in {before}.")
    top = found.loc[(found.earlier_days - found.recent_days).nlargest(LISTED).index]
    columns = {
        "Who": display.names(top.id),
        "Days before": top.earlier_days,
        "Days now": top.recent_days,
        "Last seen": top.last_seen.map(day),
    }
    start, end = recent.bounds(display.corpus)
    earlier = recent.between(start - (end - start), start)
    links = {"Who": top.id.tolist(), "Days before": _posts_of(top.id, earlier), "Days now": _posts_of(top.id, recent)}
    finding = f"{counted(len(found), 'regular')} posted far less often{during(display, recent)} than in {before}."
    reading = "The columns count days with a post. These fell by half or more, and by more than chance explains."
    return Traced(
        finding, None, pd.DataFrame(columns), reading, Search(period=recent.between(earlier.since, end)), links
    )


def newcomers(display: Display, wanted: Search) -> Traced:
    """The new people, and those of them whose first question got no reply."""
    recent = _recent(display, wanted)
    everyone = table_of(display, wanted.period)
    new = everyone[everyone.first_seen >= recent.since]
    ignored = new.unanswered_question.dropna()
    finding = f"{_people(len(new))} made a first post here{during(display, recent)}"
    behind = Search(kind="first", period=recent)
    if new.empty:
        return Traced(f"Nobody made a first post here{during(display, recent)}.", behind=behind)
    if len(ignored):
        finding += f"; {len(ignored):,} of them got no reply to their first question"
        behind = Search(ids=tuple(ignored))
    posts = display.corpus.posts.iloc[rows_of(display, behind)[::-1][:LISTED]]
    label = "Question with no reply" if len(ignored) else "First post"
    texts = [display.quote(text, 110) or "(no text)" for text in posts.text]
    columns = {"Who": display.names(posts.author_id), "When": posts.created_at.map(day), label: texts}
    links = {"Who": posts.author_id.tolist(), label: [Search(ids=(post,)) for post in posts.post_id]}
    reading = (
        f"The latest {'with no reply ' if len(ignored) else ''}are listed. Some may have posted before the data begins."
    )
    return Traced(f"{finding}.", None, pd.DataFrame(columns), reading, behind, links)


def listing(display: Display, period: Period, rows: pd.DataFrame) -> Traced:
    """Some `rows` of `table_of`."""
    recent = members.recent(display.corpus, period)
    columns = {"Who": display.names(rows.id), "Standing": rows.standing}
    links = {"Who": rows.id.tolist()}
    counts = {"Recent answers": (recent, "answer"), "Recent posts": (recent, ""), "Answers": (period, "answer")}
    for label, (when, kind) in (counts | {"Posts": (period, "")}).items():
        if not (kind and display.history.answers.empty):
            columns[label] = rows[label.lower().replace(" ", "_")]
            links[label] = _posts_of(rows.id, when, kind)
    columns |= {"First seen": rows.first_seen.map(day), "Last seen": rows.last_seen.map(day)}
    return Traced("", None, pd.DataFrame(columns), f"Recent means{during(display, recent)}.", links=links)


def download(display: Display, rows: pd.DataFrame) -> pd.DataFrame:
    return display.table(rows, ["id"], ["name", "unanswered_question"])


def profile(display: Display, wanted: Search) -> Traced:
    """Where `wanted.author` stands, and what they did in the period."""
    corpus = display.corpus
    person = display.history.people.ids[person_number(corpus, wanted.author)]
    name = display.names([person])[0]
    everyone = table_of(display, wanted.period)
    if not (everyone.id == person).any():
        raise SeeklibError(f"{name} has no post{during(display, wanted.period)}.")
    row = everyone[everyone.id == person].iloc[0]
    recent = during(display, _recent(display, wanted))
    posts = counted(row.recent_posts, "post") + recent
    standings = {
        "active": f"is active, with {posts}",
        "new": f"is new, with {posts}",
        "fading": f"is fading, with posts on {counted(row.recent_days, 'day')}{recent}, down from {row.earlier_days}",
        "inactive": f"has no post{recent}",
        "bot": f"is a bot, with {posts}",
    }
    finding = f"{name} {standings[row.standing]}. First seen {day(row.first_seen)}, last seen {day(row.last_seen)}."
    counts = {"Posts": (row.posts, ""), "Questions": (row.questions, "question")}
    if len(display.history.answers):
        counts["Answers"] = row.answers, "answer"
    table = pd.DataFrame({label: [count] for label, (count, _) in counts.items()})
    if row.answers:
        table["Typical time to answer"] = wait(corpus, row.median_reply_minutes)
    links = {label: [replace(wanted, kind=kind)] for label, (_, kind) in counts.items()}
    topics = members.topics(corpus, rows_of(display, wanted))
    topics = [topic for topic in topics if display.words(topic) == topic]
    return Traced(
        finding, None, table, f"Topics of their threads: {', '.join(topics)}." if topics else "", wanted, links
    )


def contacts(display: Display, wanted: Search) -> Traced:
    """Whom `wanted.author` exchanges the most posts with."""
    found = members.contacts(display.corpus, person_number(display.corpus, wanted.author), wanted.period)
    if found.empty:
        raise SeeklibError(f"No reply, repost or mention links them to anyone{during(display, wanted.period)}.")
    top = found.head(LISTED)
    columns = {"Who": display.names(top.id), "Posts": top.posts.astype(int), "Latest": top["last"].map(day)}
    links = {"Who": top.id.tolist(), "Posts": [replace(wanted, contact=person) for person in top.id]}
    finding = f"In touch with {_people(len(found))}{during(display, wanted.period)}."
    return Traced(finding, None, pd.DataFrame(columns), "Replies, reposts and mentions, either way.", wanted, links)
