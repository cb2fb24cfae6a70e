"""How far each result can be trusted, in words and pictures."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from seeklib.base.phrases import chance_of, counted, listed, percent
from seeklib.evaluation import ALL, ranking, waiting
from seeklib.evaluation.audit import Audit
from seeklib.evaluation.metrics import METRICS
from seeklib.evaluation.statistics import FEWEST_CASES, LEVEL
from seeklib.views import BLUE, COLOURS, GREY, ORANGE, View, chart, intervals

PROTOCOLS = {
    ranking.COMMUNITY: "Everyone who was known when the question was asked is a candidate.",
    ranking.SAMPLED: "The paper's test: the real responders are mixed with up to 1,000 recently active people.",
    ranking.EGO: "The paper's test: only the asker's contacts are ranked, for questions that one of them answered.",
    ranking.ANSWERERS: "The paper's test: only those who did answer are ranked, to find the best answer's author.",
}
_RIVALS = {
    "most-answers": "asking the most active people",
    "last-active": "asking whoever posted last",
    "recent-answers": "asking whoever has answered most lately",
}


def pick(table: pd.DataFrame, metric: str, protocol: str | None = None, group: str = ALL) -> pd.DataFrame:
    rows = table[(table.metric == metric) & (table.group == group)]
    return rows[rows.protocol == (protocol or rows.protocol.iloc[0])].set_index("method")


def too_few(cases: int) -> str:
    return f"With only {counted(cases, 'case')} to test on, it is too early to tell how well this works."


def verdict(row: pd.Series) -> str:
    if not row.p_corrected < LEVEL:
        return ", a difference that could be chance"
    return "" if row.gain > 0 else ", which is better"


def _named(label: str) -> str:
    return f"{label} (seeklib's default method)" if label == "Blend" else label


def headline(task: str, table: pd.DataFrame) -> str:
    """One sentence on the result of `evaluate` for this `task`."""
    if task in ("advocates", "rhetorical"):
        rows = pick(table, "auc")
        pair = (
            "an advocate above another account" if task == "advocates" else "a rhetorical question above a sincere one"
        )
        sentence = (
            f"On {rows.cases.iloc[0]:,} labels that it had not seen, the model ranked {pair} "
            f"{percent(rows.value.iloc[0])} of the time; guessing gives 50%"
        )
        rivals = rows[1:].reindex(["bag-of-words"]).dropna(subset="value")
        sentence += "".join(f", and counting words {percent(row.value)}{verdict(row)}" for _, row in rivals.iterrows())
    elif task == "wait":
        if not (table.protocol == waiting.ANSWERED).any():
            return too_few(0)
        rows = pick(table, "log_error")
        held = pick(table, "in_range").value.iloc[0]
        sentence = (
            f"The predicted range held the real wait for {percent(held)} of {rows.cases.iloc[0]:,} "
            "past questions, against a promised 80%. "
            if held >= 0
            else ""
        )
        sentence += f"The single estimate was typically off by a factor of {np.exp(rows.value.iloc[0]):.1f}"
        if "median" in rows.index[1:]:
            sentence += (
                "; always guessing the usual wait gives "
                f"{np.exp(rows.value['median']):.1f}{verdict(rows.loc['median'])}"
            )
    else:
        rows = pick(table, "hit@10", ranking.COMMUNITY)
        sentence = (
            f"For {percent(rows.value.iloc[0])} of {rows.cases.iloc[0]:,} past questions, "
            f"someone who did answer was among the ten people that {_named(rows.label.iloc[0])} suggested"
        )
        rivals = rows[1:].reindex(_RIVALS).dropna(subset="value")
        sentence += "".join(
            f"; {_RIVALS[name]} gives {percent(row.value)}{verdict(row)}" for name, row in rivals.iterrows()
        )
    return too_few(rows.cases.iloc[0]) if rows.cases.iloc[0] < FEWEST_CASES else sentence + "."


def comparison(table: pd.DataFrame, metric: str, protocol: str) -> View:
    """Every method's interval on one metric."""
    rows = pick(table, metric, protocol).dropna(subset="value")
    about = METRICS[metric]
    if rows.empty:
        return View("There are no cases to measure this on.")
    first = rows.iloc[0]
    rest = rows.iloc[1:]
    clear = rest[rest.p_corrected < LEVEL]
    beaten = clear[clear.gain > 0]
    better = clear.label[clear.gain < 0].tolist()
    share = "all" if len(beaten) == len(rest) > 1 else f"{len(beaten) or 'none'} of the"
    finding = f"{_named(first.label)} clearly beats {share} {counted(len(rest), 'other method')}"
    finding += f", and loses to {listed(better)}." if better else "."
    rows = rows.sort_values("value", ascending=about.lower_is_better, kind="stable")
    figure = intervals(rows, "value", about.label, np.where(rows.index == first.name, ORANGE, BLUE).tolist())
    finding = too_few(first.cases) if first.cases < FEWEST_CASES else finding
    return View(finding, figure, reading=f"{about.label}: {about.meaning} Lines are 95% intervals.")


def _cell(row: pd.Series) -> str:
    if np.isnan(row.value):
        return ""
    form = ",.0f" if row.value >= 30 else ".3f"
    mark = ""
    if row.p_corrected < LEVEL and not row.metric.endswith("_chance"):
        mark = "\N{NO-BREAK SPACE}" + ("▼" if row.gain > 0 else "▲")
    return f"{row.value:{form}} ({row.low:{form}}–{row.high:{form}}){mark}"


def scores(table: pd.DataFrame, protocol: str, group: str = ALL) -> View:
    """Every method and metric under one protocol, as a table."""
    rows = table[(table.protocol == protocol) & (table.group == group)]
    wide = rows.assign(cell=rows.apply(_cell, axis=1)).pivot_table(
        "cell", "label", "metric", aggfunc="first", sort=False
    )
    finding = f"Tested on {counted(rows.cases.iloc[0], 'case')}: {protocol}."
    if "responders_among_candidates" in rows:
        finding += (
            f" {percent(rows.responders_among_candidates.iloc[0])} of the real responders were among the candidates."
        )
    reading = [
        PROTOCOLS.get(protocol, ""),
        "Brackets hold 95% intervals; ▼ is clearly worse than the first row and ▲ "
        "clearly better (paired test, p < 0.05 after allowing for the number of methods).",
    ]
    reading += [f"{METRICS[name].label}: {METRICS[name].meaning}" for name in wide]
    wide = wide.rename(columns=lambda name: METRICS[name].label).rename_axis(index="Method", columns=None).reset_index()
    return View(finding, table=wide, reading=" ".join(reading).strip())


def breakdown(table: pd.DataFrame, protocol: str, rival: str) -> View:
    """The first method in each group of questions, with its gain over `rival`."""
    rows = table[table.protocol == protocol]
    rows = rows[rows.metric == rows.metric.iloc[0]]
    own, theirs = (rows[rows.method == method].set_index("group") for method in (rows.method.iloc[0], rival))
    about = METRICS[own.metric.iloc[0]]
    columns = {
        "Questions": own.index.str.capitalize(),
        "Cases": own.cases.to_numpy(),
        own.label.iloc[0]: own.apply(_cell, axis=1).to_numpy(),
        theirs.label.iloc[0]: theirs.value.map("{:.3f}".format).to_numpy(),
        "Gain": [
            f"{row.gain:+.3f}, " + (chance_of(row.p_corrected) if row.cases >= FEWEST_CASES else "too few to tell")
            for row in theirs.itertuples()
        ],
    }
    if len(chance := table[(table.metric == f"{own.metric.iloc[0]}_chance") & (table.method == rival)]):
        columns["By chance"] = chance.value.map("{:.3f}".format).to_numpy()
    enough = own[(own.cases >= FEWEST_CASES) & (own.index != ALL)]
    finding = "Too few groups have enough cases to compare."
    if len(enough) > 1:
        lowest, highest = (f"{enough.value[name]:.3f} for “{name}”" for name in enough.value.agg(["idxmin", "idxmax"]))
        finding = f"{about.label} runs from {lowest} to {highest}. Where intervals overlap, the order could be chance."
    reading = (
        f"{about.label}: {about.meaning} Kinds of question come from cue words such as "
        "“recommend” and “borrow”, and from rhetorical labels."
    )
    return View(
        finding,
        table=pd.DataFrame(columns),
        reading=reading if "other" in own.index else f"{about.label}: {about.meaning}",
    )


def curve(table: pd.DataFrame) -> View:
    """The result of `learning_curve`."""
    rows = table[table.metric == table.metric.iloc[0]]
    about = METRICS[rows.metric.iloc[0]]
    several = rows.protocol.nunique() > 1
    traces = []
    for (label, protocol), line in rows.groupby(["label", "protocol"], sort=False):
        first = protocol == rows.protocol.iloc[0]
        style = {"color": COLOURS[list(rows.label.unique()).index(label)], "dash": "solid" if first else "dash"}
        errors = {
            "array": line.high - line.value,
            "arrayminus": line.value - line.low,
            "color": GREY,
            "width": 0,
            "thickness": 1,
        }
        name = label + ((", random labels" if first else ", most-followed first") if several else "")
        traces.append(
            go.Scatter(x=line.share, y=line.value, mode="lines+markers", name=name, line=style, error_y=errors)
        )
    main = rows[(rows.label == rows.label.iloc[0]) & (rows.protocol == rows.protocol.iloc[0])]
    finding = (
        f"{main.label.iloc[0]} scores {main.value.iloc[0]:.3f} with a tenth of the training data, "
        f"and {main.value.iloc[-1]:.3f} with all of it."
    )
    finding = too_few(main.cases.iloc[0]) if main.cases.iloc[0] < FEWEST_CASES else finding
    return View(
        finding,
        chart(traces, "Share of the training data", about.label, 340, xaxis={"tickformat": ".0%"}),
        reading=f"{about.label}: {about.meaning}",
    )


def postulates(table: pd.DataFrame) -> View:
    """The result of `postulates.timeliness`."""
    table = table.dropna(subset="p")
    columns = {
        "Claim": table.postulate,
        "Holds here": np.where(table.holds, "Yes", "Not clearly"),
        "Correlation (95% interval)": [
            f"{row.correlation:.2f} ({row.low:.2f} to {row.high:.2f})" for row in table.itertuples()
        ],
        "Test": table.p_corrected.map(chance_of),
        "Answers": table.cases,
    }
    return View(
        f"Of the paper's claims about timely responders, this data bears out {table.holds.sum()} of {len(table)}.",
        table=pd.DataFrame(columns),
        reading="On one answer to each recent question. A correlation is 0 for no link and 1 for a perfect one.",
    )


def audit_finding(audit: Audit, what: str) -> View:
    """`what` names the audited labels, in the plural."""
    if not audit.checked:
        return View(
            f"Check {len(audit.pending):,} of the {audit.listed:,} {what} to learn how far the list can be trusted."
        )
    finding = (
        f"{audit.wrong:,} of {counted(audit.checked, 'checked label')} {'was' if audit.wrong == 1 else 'were'} wrong"
    )
    unchecked = audit.listed - audit.checked
    if not unchecked:
        return View(f"{finding}, and none is left unchecked.")
    low, high = audit.wrong_share
    finding += f", so between {percent(low)} and {percent(high)} of the other {unchecked:,} {what} are likely to be."
    reading = "That is a 95% Wilson interval."
    if len(audit.pending):
        return View(finding, reading=f"{reading} Still to check: {len(audit.pending):,}.")
    estimate, margin = audit.recaptured
    reading += (
        f" The paper's mark-and-recapture estimate is {estimate:.0f} ± {margin:.0f} wrong labels before this check; "
        "two small samples hardly overlap, so it is very rough."
    )
    return View(finding, reading=reading)
