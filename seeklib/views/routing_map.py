"""The routing map: the community by subject, a question landing in it, and the paths to the suggested people."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted, listed
from seeklib.history.history import Question
from seeklib.numerics.arrays import DAY, HOUR, Array
from seeklib.routing.reasons import Evidence
from seeklib.routing.subjects import POSTS_READ, SubjectMap, usual_hours
from seeklib.views import BLUE, ORANGE, View, rows_chart, safe
from seeklib.views.display import Display
from seeklib.views.islands import islands
from seeklib.views.network import Network

PEOPLE_DRAWN = 160
QUESTIONS_ON_A_PATH = 3
_NO_SUBJECT = -1
_QUESTION = -1
"""The question's place among the nodes, which are otherwise people's numbers."""


def routing_map(
    display: Display, evidence: Evidence, suggested: Array, responders: Array, finding: str, width: int = 700
) -> View:
    """A click gives a person's number or, as a list of one, the row of an answer on a path."""
    question = evidence.question
    subject_map = display.corpus.derived(SubjectMap, evidence.until)
    names = {subject: display.words(name) or "other subjects" for subject, name in subject_map.subjects.name.items()}
    names[_NO_SUBJECT] = "no subject yet"
    shares = subject_map.shares(question) if evidence.has_match else np.zeros(len(names) - 1)
    landing = [subject for subject in np.argsort(-shares)[:2] if shares[subject] >= 0.3]
    landing = [subject for subject in landing if subject_map.subjects.name[subject]]
    people = islands(_people(display, subject_map, question, suggested, responders), list(names))
    nodes = pd.concat([people, _middle(display, question, people, shares)])
    network = Network(nodes, groups=names, lit=landing, lie_apart=True, most_names=0, width=width, height=540)

    where = listed([f"“{names[subject]}”" for subject in landing])
    reading = f"The question lands near {where}. " if landing else "The question lies near no subject in particular. "
    reading += (
        f"Dots are {counted(len(people), 'person', 'people')}, grouped by the subject that marks their answers, and "
        "larger for more answers. Orange paths pass through the similar questions that a suggested person answered"
    )
    reading += "; dotted lines are their ties to the asker" if question.asker >= 0 else ""
    view = network.view(
        finding, f"{reading}. No other ties are drawn. Click a person or a mark on a path to read the posts."
    )
    figure: go.Figure = view.figure
    paths = [*_answer_paths(display, evidence, suggested, nodes), _ties(evidence, suggested, nodes)]
    figure.add_traces(paths)
    figure.data = figure.data[-len(paths) :] + figure.data[: -len(paths)]  # beneath the dots
    return view


def _people(
    display: Display, subject_map: SubjectMap, question: Question, suggested: Array, responders: Array
) -> pd.DataFrame:
    """The busiest answerers, and whoever is suggested or did answer."""
    busiest = subject_map.people.answers.nlargest(PEOPLE_DRAWN).index
    numbers = busiest.union(np.union1d(suggested, responders)).difference([question.asker])
    known = subject_map.people.reindex(numbers).fillna({"answers": 0, "subject": _NO_SUBJECT}).astype(int)
    ranks = pd.Series(np.arange(1, len(suggested) + 1), suggested).astype("str").reindex(numbers)
    names = pd.Series(display.of(numbers.to_numpy()), numbers)
    did_answer = numbers.isin(responders)
    columns = {
        "name": names.mask(did_answer, "✓ " + names),
        "group": known.subject,
        "weight": known.answers,
        "note": known.answers.map(lambda count: f"{counted(count, 'answer')} on this map"),
        "highlighted": ranks.notna() | did_answer,
        "badge": ranks.mask(ranks.isna() & did_answer, "✓"),
    }
    return pd.DataFrame(columns)


def _middle(display: Display, question: Question, people: pd.DataFrame, shares: Array) -> pd.DataFrame:
    """The question, drawn towards its subjects, and its asker on the far side of it."""
    centres = people.groupby("group")[["x", "y"]].mean().reindex(range(len(shares))).fillna(0)
    pull = shares**2 / max((shares**2).sum(), 1e-9)
    x, y = 0.45 * pull @ centres.to_numpy()
    rows = {_QUESTION: {"x": x, "y": y, "name": "The question", "badge": "?"}}
    if question.asker >= 0:
        angle = np.arctan2(y, x)
        name = f"{display.of([question.asker])[0]} (asker)"
        rows[question.asker] = {"x": x - 0.4 * np.cos(angle), "y": y - 0.4 * np.sin(angle), "name": name, "badge": "A"}
    return pd.DataFrame.from_dict(rows, orient="index").assign(weight=people.weight.max(), highlighted=True, note="")


def _answer_paths(display: Display, evidence: Evidence, suggested: Array, nodes: pd.DataFrame) -> list[go.Scatter]:
    history = evidence.history
    start = nodes.loc[_QUESTION, ["x", "y"]].to_numpy(float)
    paths = []
    for person in suggested:
        similar = history.answers.iloc[evidence.similar_answers(person)]
        if similar.empty:
            continue
        shown = similar.head(QUESTIONS_ON_A_PATH)
        end = nodes.loc[person, ["x", "y"]].to_numpy(float)
        along = np.linspace(0.75, 0.45, QUESTIONS_ON_A_PATH)[: len(shown), None]
        stops = start + along * (end - start)
        line = {"color": ORANGE, "width": min(1 + np.log(len(similar)), 5)}
        paths.append(go.Scatter(x=[start[0], end[0]], y=[start[1], end[1]], mode="lines", line=line, hoverinfo="skip"))
        texts = [display.quote(text, 90) for text in history.posts.text.take(shown.question)]
        marker = {"symbol": "square", "size": 9, "color": ORANGE, "line": {"width": 1, "color": "#fff"}}
        paths.append(
            go.Scatter(
                x=stops[:, 0], y=stops[:, 1], mode="markers", marker=marker, hovertext=safe(texts), hoverinfo="text",
                customdata=[[int(row)] for row in shown.post], unselected={"marker": {"opacity": 1}},
            )
        )  # fmt: skip
    return paths


def _ties(evidence: Evidence, suggested: Array, nodes: pd.DataFrame) -> go.Scatter:
    question = evidence.question
    ties = evidence.history.ties
    tied = np.intersect1d(suggested, ties.other[ties.of(question.asker, question.at, question.known)])
    ends = {
        axis: [place for person in tied for place in (nodes[axis][question.asker], nodes[axis][person], None)]
        for axis in "xy"
    }
    return go.Scatter(**ends, mode="lines", line={"color": BLUE, "width": 1.6, "dash": "dot"}, hoverinfo="skip")


def hours(display: Display, question: Question, people: Array) -> View:
    """When each of `people` is usually around."""
    if display.history.resolution >= DAY:
        raise SeeklibError("The data has dates without times, so it does not show when people are around.")
    counts = usual_hours(display.history, people, question.at)
    names = display.of(people)
    stretches = np.sum([np.roll(counts.to_numpy(), -hour, axis=1) for hour in range(6)], axis=0)
    start = int(stretches[0].argmax())
    finding = (
        f"{names[0]} wrote {stretches[0, start]:,} of their last {counted(counts.iloc[0].sum(), 'post')} "
        f"between {start}:00 and {(start + 6) % 24}:00 UTC."
    )
    if not counts.iloc[0].any():
        finding = f"{names[0]} had not posted yet."
    heat = go.Heatmap(
        z=counts.div(counts.max(axis=1).clip(lower=1), axis=0),
        x=np.arange(24) + 0.5,
        customdata=counts,
        ygap=4,
        colorscale=[[0, "rgba(0,114,178,0.05)"], [1, BLUE]],
        showscale=False,
        hovertemplate="%{customdata} posts<extra></extra>",
    )
    figure = rows_chart([heat], names, "Hour of the day (UTC)", xaxis={"dtick": 3, "range": [0, 24], "showgrid": False})
    figure.add_vline(question.at % DAY / HOUR, line={"color": ORANGE, "width": 2})
    reading = f"Stronger blue is more of a person's last {POSTS_READ} posts. The line is the hour of the question."
    return View(finding, figure, reading=reading)
