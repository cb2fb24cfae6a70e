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
from seeklib.views import BLUE, ORANGE, Trace, View, rows_chart, safe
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
        "larger for more answers. "
    )
    places = dict(zip(nodes.index, nodes[["x", "y"]].to_numpy(float), strict=True))
    *paths, marks = _answer_paths(display, evidence, suggested, places)
    ties = _ties(evidence, suggested, places)
    if paths:
        reading += "Orange paths pass through the similar questions that a suggested person answered. "
    if ties["x"]:
        reading += "Dotted lines are ties between the asker and those suggested; no other ties are drawn. "
    reading += f"Click a person{' or a mark on a path' if paths else ''} to read the posts."
    return network.view(finding, reading, [*paths, marks, ties])


def _people(
    display: Display, subject_map: SubjectMap, question: Question, suggested: Array, responders: Array
) -> pd.DataFrame:
    """The busiest answerers, and whoever is suggested or did answer."""
    busiest = subject_map.people.answers.nlargest(PEOPLE_DRAWN).index
    numbers = np.setdiff1d(np.concatenate([busiest, suggested, responders]), question.asker)
    known = subject_map.people.reindex(numbers, fill_value=_NO_SUBJECT)
    answers = known.answers.to_numpy().clip(0)
    badges = dict.fromkeys(responders, "✓") | {person: str(rank) for rank, person in enumerate(suggested, 1)}
    names = zip(display.of(numbers), np.isin(numbers, responders), strict=True)
    columns = {
        "name": [f"✓ {name}" if did_answer else name for name, did_answer in names],
        "group": known.subject.to_numpy(),
        "weight": answers,
        "note": [f"{counted(count, 'answer')} on this map" for count in answers],
        "highlighted": np.isin(numbers, list(badges)),
        "badge": [badges.get(person, "") for person in numbers],
    }
    return pd.DataFrame(columns, numbers)


def _middle(display: Display, question: Question, people: pd.DataFrame, shares: Array) -> pd.DataFrame:
    """The question, drawn towards its subjects, and its asker on the far side of it."""
    members = people.group.to_numpy() == np.arange(len(shares))[:, None]
    centres = members @ np.column_stack([people.x, people.y]) / members.sum(axis=1, keepdims=True).clip(1)
    pull = shares**2 / max((shares**2).sum(), 1e-9)
    x, y = 0.45 * pull @ centres
    rows = {_QUESTION: {"x": x, "y": y, "name": "The question", "badge": "?"}}
    if question.asker >= 0:
        angle = np.arctan2(y, x)
        name = f"{display.of([question.asker])[0]} (asker)"
        rows[question.asker] = {"x": x - 0.4 * np.cos(angle), "y": y - 0.4 * np.sin(angle), "name": name, "badge": "A"}
    alike = {"weight": people.weight.max(), "highlighted": True, "note": ""}
    return pd.DataFrame([row | alike for row in rows.values()], list(rows))


def _answer_paths(display: Display, evidence: Evidence, suggested: Array, places: dict[int, Array]) -> list[Trace]:
    """A line to each person who answered similar questions, and the marks on these lines."""
    history = evidence.history
    start = places[_QUESTION]
    lines = []
    stops = []
    answers = []
    for person in suggested:
        similar = evidence.similar_answers(person)
        if len(similar):
            x, y = zip(start, places[person], strict=True)
            line = {"color": ORANGE, "width": min(1 + np.log(len(similar)), 5)}
            lines.append({"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"})
        for answer, along in zip(similar, np.linspace(0.75, 0.45, QUESTIONS_ON_A_PATH), strict=False):
            stops.append(start + along * (places[person] - start))
            answers.append(answer)
    texts = history.posts.text.array[history.answers.question.to_numpy()[answers]]
    marks = {
        "x": [x for x, _ in stops],
        "y": [y for _, y in stops],
        "mode": "markers",
        "marker": {"symbol": "square", "size": 9, "color": ORANGE, "line": {"width": 1, "color": "#fff"}},
        "hovertext": safe(display.quote(text, 90) for text in texts),
        "hoverinfo": "text",
        "customdata": [[row] for row in history.answers.post.to_numpy()[answers].tolist()],
        "unselected": {"marker": {"opacity": 1}},
    }
    return [*lines, marks]


def _ties(evidence: Evidence, suggested: Array, places: dict[int, Array]) -> Trace:
    question = evidence.question
    ties = evidence.history.ties
    tied = np.intersect1d(suggested, ties.other[ties.of(question.asker, question.at, question.known)])
    ends = [end for person in tied for end in (places[question.asker], places[person], (None, None))]
    line = {"color": BLUE, "width": 1.6, "dash": "dot"}
    return {"x": [x for x, _ in ends], "y": [y for _, y in ends], "mode": "lines", "line": line, "hoverinfo": "skip"}


def hours(display: Display, question: Question, people: Array) -> View:
    """When each of `people` is usually around."""
    if display.history.resolution >= DAY:
        raise SeeklibError("The data has dates without times, so it does not show when people are around.")
    if question.at - display.history.times[0] < 2 * DAY:
        raise SeeklibError("Under two days of posts do not show when people are usually around.")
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
