from typing import Any

import streamlit as st

from seeklib import evaluation
from seeklib.analysis import tuned_method
from seeklib.evaluation.metrics import METRICS
from seeklib.evaluation.statistics import FEWEST_CASES
from seeklib.evaluation.tasks import TASKS
from seeklib.report.subjects.tested import RIVALS, Tested
from seeklib.ui import evidence, links, show
from seeklib.ui.frame import Visit, frame
from seeklib.ui.pickers import remembered, remembered_among
from seeklib.views.tuning import AFFECTS, described

TOO_FEW = "There are too few cases to choose a setting on."


def tested(visit: Visit, task: str, weights: dict[str, Any], **more: str) -> Tested:
    return Tested(visit, visit.display, Tested.settings_of(visit, task, weights) | more)


def comparison(visit: Visit, task: str) -> None:
    method = tuned_method(task)
    trial = visit.memory.get(f"{method} trial")
    settings = visit.adopted(task) | (trial or {})
    controls = st.container(horizontal=True, vertical_alignment="center")
    with controls:
        if trial:
            show.text(f"Testing {described(trial)}. The other pages do not use this yet.")
            st.button("Stop testing", on_click=visit.memory.pop, args=(f"{method} trial",), type="tertiary")
        elif settings:
            show.text(f"With your setting: {described(settings)}.")
            st.button("Back to the default", on_click=visit.adopt, args=(method, None), type="tertiary")
    subject = tested(visit, task, settings)
    table = subject.table
    if trial:
        with controls:
            offer_trial(visit, task, settings)
    links.pinned(visit, subject, "headline")
    if "blend" in set(table.method):
        show.aside("Blend is seeklib's own method, which the other pages use.")
    has_enough = table.cases.max() >= FEWEST_CASES
    protocols = list(table.protocol.unique())
    with st.container(horizontal=True):
        choice = remembered_among(visit, f"protocol of {task}", protocols)
        protocol = st.selectbox("Tested on", format_func=str.capitalize, width=280, **choice)
        metrics = [name for name in TASKS[task].protocols[protocol] if "chance" not in name and name != "in_range"]
        choice = remembered_among(visit, f"measure of {task}", metrics) | {"disabled": not has_enough}
        metric = st.selectbox("Measure", format_func=lambda name: METRICS[name].label, width=220, **choice)
    if has_enough:
        links.pinned(visit, tested(visit, task, settings, protocol=protocol, metric=metric), "comparison")
    subject = tested(visit, task, settings, protocol=protocol)
    links.pinned(visit, subject, "scores")
    if has_enough and task in RIVALS:
        links.pinned(visit, subject, "by group")


def offer_trial(visit: Visit, task: str, settings: dict[str, Any]) -> None:
    own, default = (
        visit.evaluated(evaluation.evaluate, task, methods=[TASKS[task].tuned], settings=tried).iloc[0]
        for tried in (settings, {})
    )
    show.text(f"{METRICS[own.metric].label} {own.value:.3f}, against {default.value:.3f} for the default.")
    if own.cases < FEWEST_CASES:
        show.text(TOO_FEW)
    elif own.value > default.value:
        st.button("Adopt these weights", on_click=visit.adopt, args=(tuned_method(task), settings))


def tuning(visit: Visit, task: str) -> None:
    grids = TASKS[task].grids
    method = tuned_method(task)
    settings = visit.adopted(task)
    name = next(iter(grids))
    if len(grids) > 1:
        choice = remembered_among(visit, f"experiment of {task}", list(grids))
        name = st.segmented_control("Experiment", required=True, format_func=show.plain, **choice)
    subject = tested(visit, task, settings, grid=name)
    sweep = subject.sweep
    is_too_few = sweep.validation.cases.iloc[0] < FEWEST_CASES

    def adopt() -> None:
        place = show.clicked("grid")
        if place is None:
            return
        if sweep.cells[place] in sweep.better:
            visit.adopt(method, sweep.cells[place])
        else:
            st.toast(TOO_FEW if is_too_few else "That setting did no better than the default, so it was not adopted.")

    links.pinned(visit, subject, "grid", on_click=adopt)
    if settings:
        show.text(f"Adopted: {described(settings)}. It applies to {AFFECTS[task]}.")
    elif sweep.better:
        show.text(f"Click a setting that beat the default to adopt it for {AFFECTS[task]}.")
    else:
        show.text(TOO_FEW if is_too_few else "No setting did better than the default, so there is none to adopt.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if sweep.best in sweep.better:
            st.button("Adopt the best setting", on_click=visit.adopt, args=(method, sweep.best), type="primary")
        if settings:
            st.button("Back to the default", on_click=visit.adopt, args=(method, None))
        show.downloads(sweep.validation, "settings tried")


def curve(visit: Visit, task: str) -> None:
    subject = tested(visit, task, {})
    table = subject.curve
    links.pinned(visit, subject, "curve")
    show.downloads(table, "learning curve")


def lists(visit: Visit, task: str) -> None:
    links.pinned(visit, tested(visit, task, {}), "back-test")


def postulates(visit: Visit, task: str) -> None:
    if task == "rhetorical":
        evidence.motives(visit)
        return
    for name in ("postulates", "replies"):
        links.pinned(visit, tested(visit, task, {}), name)


with frame(
    "Evaluate",
    "How far to trust each result on this data: every method is tested against simple "
    "rules, on cases that it has not seen.",
) as visit:
    visit.cancellable = True
    default = (
        "routing" if len(visit.history.answers) else "advocates" if len(visit.labels("advocates")) else "rhetorical"
    )
    task = st.pills(
        "Task",
        list(TASKS),
        format_func=lambda name: TASKS[name].title,
        required=True,
        label_visibility="collapsed",
        **remembered(visit, "task", default),
    )
    sections = {
        "Against baselines": comparison,
        "The Experts page's lists": lists if task == "experts" else None,
        "Best settings": tuning if TASKS[task].grids else None,
        "Learning curve": curve if TASKS[task].curves else None,
        "The paper's claims": postulates if task in ("timely", "rhetorical") else None,
    }
    offered = {label: draw for label, draw in sections.items() if draw}
    for tab, draw in zip(show.tabs(*offered, name=f"of {task}"), offered.values(), strict=True):
        if tab.open:
            with tab, show.explaining():
                draw(visit, task)
