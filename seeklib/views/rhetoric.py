"""Rhetorical questions, and the two motives that the paper gives for them."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.phrases import chance_of, counted, percent
from seeklib.evaluation.postulates import motivation_tests
from seeklib.rhetoric.detector import RhetoricDetector
from seeklib.views import BLUE, ORANGE, View, chart, pushes
from seeklib.views.display import Display

NO_LABEL_ACCURACY = (
    "With no labels, it puts a rhetorical question above a sincere one 81% of the time in phone conversations and "
    "63% in television debates, where guessing gives 50%. It is untested on social media."
)
"""From `python -m benchmarks.accuracy rhetorical`."""
_SOURCES = {
    "wording": "The question's wording",
    "previous": "The author's previous message",
    "preceding": "The post just before",
    "facts": "Length, timing and mood shift",
}
_MOTIVES = {
    "shared_topics": (
        "Topics shared with the previous message",
        "stay closer to the topic of the author's previous message",
    ),
    "sentiment_shift": ("Shift in sentiment", "shift further in sentiment from the author's previous message"),
}


def summary(detector: RhetoricDetector) -> str:
    """How many questions are set aside."""
    aside = detector.set_aside.sum()
    total = len(detector.set_aside)
    return (
        f"{aside:,} of {counted(total, 'question')} ({percent(aside / total)}) "
        f"{'is' if aside == 1 else 'are'} set aside as rhetorical."
    )


def listing(rows: pd.DataFrame, display: Display) -> pd.DataFrame:
    """`rows` are some of `RhetoricDetector.ranking()`."""
    columns = {
        "Score": rows.score,
        "Verdict": np.where(rows.set_aside, "Set aside", "Kept") + np.where(rows.label.notna(), " (labelled)", ""),
        "Question": [display.quote(text, 200) for text in rows.text],
        "The author's previous message": [display.quote(text, 200) for text in rows.previous_message],
    }
    return pd.DataFrame(columns)


def drivers(detector: RhetoricDetector, post_id: str) -> View:
    """What spoke for and against one question being rhetorical."""
    added = detector.explain(post_id).rename(_SOURCES)
    score = detector.scores[post_id]
    finding = f"The score is {score:.2f}, from 0 for sincere to 1 for rhetorical."
    telling = added[added.abs() > 0.005]
    if len(telling) < 2:
        return View(finding, reading="".join(f"All that counted: {source.lower()}." for source in telling.index))
    figure = pushes(telling, "← speaks for sincere · for rhetorical →")
    return View(finding, figure.update_xaxes(showticklabels=False))


def motive(pairs: pd.DataFrame, name: str) -> View:
    """Figure 13. `pairs` comes from `postulates.motivations`."""
    axis, claim = _MOTIVES[name]
    test = motivation_tests(pairs).loc[name]
    shares = np.linspace(0, 1, 101)
    traces = [
        go.Scatter(x=shares, y=pairs[name, side].quantile(1 - shares), mode="lines", name=label, line=line)
        for side, label, line in (
            ("rhetorical", "Rhetorical", {"color": ORANGE}),
            ("other", "Other questions", {"color": BLUE, "dash": "dash"}),
        )
    ]
    if not test.holds:
        claim = f"do not clearly {claim}"
    finding = f"Rhetorical questions {claim}: {test.rhetorical:.2f} against {test.other:.2f} for others, on average."
    reading = f"{len(pairs):,} questions labelled rhetorical, and as many drawn at random from all the rest."
    if not np.isnan(test.p_corrected):
        reading += f" Shuffling the labels gives {chance_of(test.p_corrected)}, allowing for the two motives."
    return View(
        finding, chart(traces, "Questions, from highest to lowest", axis, xaxis={"tickformat": ".0%"}), reading=reading
    )
