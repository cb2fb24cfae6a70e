import time
from typing import Any

import streamlit as st

from seeklib.base.phrases import day
from seeklib.community.search import Search
from seeklib.report.pins import Pin
from seeklib.ui import filters, links, navigation, show
from seeklib.ui.frame import Visit, frame
from seeklib.views import overview, posts, trends


def what_changed(visit: Visit, wanted: Search) -> None:
    changed = visit.computed(trends.what_changed, visit.display, wanted)
    unit, steps = visit.corpus.derived(trends.steps_of, wanted.period)
    show.finding(changed.finding, Pin("changes", wanted.settings()))
    rows = list(changed.table.itertuples())  # type: ignore[union-attr]
    for column, row, target in zip(st.columns(len(rows)), rows, changed.links["Now"], strict=True):
        trend = steps[row.Index][steps.complete].dropna().round(2)
        column.metric(
            links.markdown(visit, row.Measure, target),
            row.Now,
            border=True,
            height="stretch",
            chart_data=trend.tolist() if len(trend) > 2 else None,
            **comparison(row.Index, row.Change, row.Before),
        )
    show.aside(f"{changed.reading} The lines go by {unit}, from {day(steps.since.iloc[0])}.")


def comparison(measure: str, change: str, before: str) -> dict[str, Any]:
    """Only a change beyond chance gets an arrow and a colour."""
    if before == trends.UNKNOWN:
        return {}
    arrow = {"rose": "up", "fell": "down"}.get(change, "off")
    colour = "off" if arrow == "off" else "blue"
    if arrow != "off" and (better := trends.MEASURES[measure].better):
        colour = "green" if change == better else "red"
    return {"delta": f"was {before}", "delta_arrow": arrow, "delta_color": colour}


def before_the_first_chart() -> None:
    """Loading the charts' code holds up the browser for a second, so the numbers get a head start."""
    if not st.session_state.get("has charts"):
        st.session_state["has charts"] = True
        time.sleep(0.4)


def questions(visit: Visit, wanted: Search) -> None:
    measures = {name: trends.MEASURES[name].label for name in trends.shown_measures(visit.corpus)}
    measure = filters.switch("Trend", "trend", measures)
    links.named(visit, f"trend of {measure}", wanted)
    links.side_by_side(visit, wanted, "outcomes", "waits")
    links.side_by_side(visit, wanted, "load", "newcomers")


def volume(visit: Visit, wanted: Search) -> None:
    if wanted != Search():
        show.finding(visit.computed(posts.summary, visit.display, wanted), Pin("matches", wanted.settings()))
    links.named(visit, "timeline", wanted)
    links.side_by_side(visit, wanted, "writers", "tags", "sites")


with frame("Overview", "What is going on in this data, and what has changed.") as visit:
    wanted = Search(period=filters.wanted(visit).period)
    with filters.row():
        filters.period(visit, wanted.period)
        show.text(f"In {'this preview' if visit.is_preview else 'all'}: {overview.description(visit.corpus)}")
    if not len(posts.rows_of(visit.display, wanted)):
        show.finding(posts.summary(visit.display, wanted))
    elif visit.computed(trends.is_about_questions, visit.corpus):
        what_changed(visit, wanted)
        before_the_first_chart()
        questions(visit, wanted)
    else:
        first = st.container()  # filled last, since finding the campaigns takes a while
        volume(visit, wanted)
        what_changed(visit, wanted)
        if wanted == Search():
            from seeklib.ui.discovery import campaigns  # slow to import, and most communities lead with questions

            with first:
                campaigns.leading(visit)
    with st.container(horizontal=True, gap="medium"):
        if not visit.history.answers.empty:
            navigation.link("Inbox", "See the open questions")
            navigation.link("Route a question", "Find whom to ask")
        navigation.link("Advocates", "Look for advocates")
        navigation.link("Data", "Load your own data")
    if visit.history.answers.empty:
        show.aside(overview.why_no_answers(visit.corpus))
