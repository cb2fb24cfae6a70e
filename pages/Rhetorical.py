import json

import pandas as pd
import streamlit as st

from seeklib.report.pins import Pin
from seeklib.report.subjects.classified import Rhetoric
from seeklib.rhetoric import METHODS
from seeklib.rhetoric.context import Questions, hashtags_in
from seeklib.ui import address, evidence, pickers, reader, show
from seeklib.ui.frame import Visit, frame
from seeklib.ui.labelling import Labeller
from seeklib.views import rhetoric
from seeklib.workspace.decisions import NO

ROWS_LISTED = 300


def settings(visit: Visit) -> dict[str, str]:
    with st.expander("Settings: changing one refits the model"):
        first, second, third = st.columns(3, gap="large")
        method = first.radio(
            "Method",
            ("blend", "paper"),
            format_func=lambda name: METHODS[name].label,
            **pickers.remembered(visit, "rhetorical method", "blend"),
        )
        second.text_input(
            "Hashtags that label a question as rhetorical",
            **pickers.stored(visit, "hashtags", " ".join(f"#{tag}" for tag in visit.hashtags), hashtags_in),
        )
        with third:
            labels = {"alpha": "RhetId: weight of shared context (α)", "beta": "RhetId: weight of sentiment shift (β)"}
            weights = {
                name: pickers.weight_slider(visit, label, "rhetorical paper", name, 1.0)
                for name, label in labels.items()
            }
    return {"method": method, "weights": json.dumps(weights if method == "paper" else {})}


def card(visit: Visit, questions: Questions, question: pd.Series) -> None:
    display = visit.display
    place = questions.ids.get_loc(question.id)
    before, asked = st.columns(2)
    with before.container(border=True, height="stretch", gap="xsmall"):
        show.aside("The author's previous message")
        if questions.previous[place] >= 0:
            reader.one(visit, questions.previous[place])
        else:
            show.text("(none)")
    with asked.container(border=True, height="stretch", gap="xsmall"):
        show.aside("The question")
        reader.one(visit, questions.rows[place])
    cues = [
        f"Words that point to {side}: {display.words(', '.join(words.split()))}"
        for side in ("rhetorical", "sincere")
        if (words := question.get(f"{side}_cues"))
    ]
    show.aside(" · ".join(cues))


def listing(visit: Visit, ranking: pd.DataFrame) -> None:
    """A click on a row chooses its question."""
    memory = visit.memory
    display = visit.display
    box = pickers.remembered_words(visit, "find question")
    wanted = st.text_input("Find a question", placeholder="Words in it", width=320, **box).strip()
    matching = ranking[ranking.text.str.contains(wanted, case=False, regex=False)]
    found = matching.head(ROWS_LISTED)
    key = f"questions {hash(tuple(found.index))}"

    def choose() -> None:
        for row, _ in st.session_state[key].selection.cells:
            memory["question"] = found.index[row]

    widths = {
        "Score": st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.2f", width=90),
        "Question": st.column_config.Column(width=310),
        "The author's previous message": st.column_config.Column(width=190),
    }
    st.dataframe(
        rhetoric.listing(found, display),
        hide_index=True,
        column_config=widths,
        key=key,
        on_select=choose,
        selection_mode="single-cell",
    )
    show.aside(
        f"Those set aside come first, then the likeliest to be rhetorical. A download has all {len(matching):,}. "
        "Click one to see it above. "
        "Whatever its score, a question is kept if it sounds urgent, or is long and no long one is labelled rhetorical."
    )
    show.downloads(
        lambda: display.table(
            matching.reset_index(drop=True),
            ["author_id"],
            ["id", *ranking.filter(like="_cues")],
            ["text", "previous_message"],
        ),
        "questions",
        prominent=True,
    )


def questions(visit: Visit, subject: Rhetoric, labeller: Labeller) -> None:
    memory = visit.memory
    detector = subject.detector
    ranking = subject.ranking.sort_values("set_aside", ascending=False, kind="stable")
    address.include("question")
    item = memory["question"] if memory.get("question") in ranking.index else ranking.index[0]
    card(visit, detector.questions, ranking.loc[item])
    left, right = st.columns(2)
    with left:
        show.text("Set aside as rhetorical." if ranking.set_aside[item] else "Kept as a real question.")
        labeller.buttons(item, "question", after=lambda: memory.update(question=item))
    with right:
        pin = Pin.of(subject, "drivers", question=item)
        show.view(visit.computed(rhetoric.drivers, detector, item), "drivers", pin=pin)
    listing(visit, ranking)


with frame(
    "Rhetorical",
    "Which questions make a point rather than ask for help. Only confident cases are "
    "set aside, and you can overrule each.",
) as visit:
    subject = Rhetoric(visit, visit.display, settings(visit))
    detector = subject.detector
    labeller = Labeller(visit, "rhetorical", visit.decisions.rhetorical, "Rhetorical", "A real question")
    ranking = subject.ranking
    show.finding(rhetoric.summary(detector), Pin.of(subject, "questions"))
    show.notes([*detector.notes, rhetoric.NO_LABEL_ACCURACY] if len(detector.labels) < 50 else detector.notes)

    listed, queue, motives, files = show.tabs(
        "Questions", "Labelling queue", "Why people ask them", "Import, export and audit"
    )
    if listed.open:
        with listed:
            questions(visit, subject, labeller)
    if queue.open:
        with queue:
            if (item := labeller.next_in(detector.queue())) is not None:
                card(visit, detector.questions, ranking.loc[item])
            labeller.queue_controls(item)
    if motives.open:
        with motives, show.explaining():
            evidence.motives(visit)
    if files.open:
        with files:
            labeller.files()
            st.divider()
            sincere = detector.labels.index[~detector.labels].intersection(ranking.index)
            labeller.audit(
                sincere,
                NO,
                "questions labelled as real",
                lambda item: card(visit, detector.questions, ranking.loc[item]),
            )
