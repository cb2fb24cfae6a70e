"""Choosing a question or a person. Each choice is remembered from page to page."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import day
from seeklib.corpus.questions import asks_something
from seeklib.evaluation.setup import time_split
from seeklib.history.history import History
from seeklib.numerics.arrays import Array, best
from seeklib.ui import address, show
from seeklib.ui.frame import Visit
from seeklib.views.display import Display

NEW, PAST = "A new question", "A past question"
PEOPLE_LISTED, QUESTIONS_LISTED = 1_500, 200
_SAMPLE_QUESTION = "Our boiler keeps losing pressure and the radiators upstairs are cold. Can I fix it myself?"


def _put(key: str, value: Any) -> None:
    """The browser redraws a widget that is given a value. While a fragment reruns, its widgets hold theirs already."""
    context = get_script_run_ctx()
    if not (context and context.fragment_ids_this_run and st.session_state.get(key, ...) == value):
        st.session_state[key] = value


def stored(visit: Visit, name: str, value: Any, encode: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and store its changes as the community's setting `name`."""
    key = visit.key(name)
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: visit.decisions.set_setting(name, encode(st.session_state[key]))}


def remembered(visit: Visit, name: str, default: Any) -> dict[str, Any]:
    """Arguments that tie a widget to `visit.memory[name]`, which other pages and the address may set too."""
    key = visit.key(name)
    memory = visit.memory
    address.include(name)
    _put(key, memory.setdefault(name, default))
    return {"key": key, "on_change": lambda: memory.update({name: st.session_state[key]})}


def remembered_among(visit: Visit, name: str, options: Sequence[Any]) -> dict[str, Any]:
    """As `remembered`, with the `options` too. Where the last choice is not among them, the first stands in."""
    if visit.memory.get(name) not in options:
        visit.memory[name] = options[0]
    return {"options": options, **remembered(visit, name, None)}


def remembered_words(visit: Visit, name: str) -> dict[str, Any]:
    """As `remembered`, for a text box. A real name may have been typed, so under pseudonyms it starts empty."""
    return remembered(visit, f"{name}, hidden" if show.is_hidden() else name, "")


def expander(visit: Visit, label: str) -> Any:
    """It stays as it was left, and only an open one's content needs computing: check `.open`."""
    return st.expander(label, **remembered(visit, label, False))


def _example(history: History) -> dict[str, Any]:
    """A worked example: the latest question by someone with a circle worth drawing.

    It should open a thread, so that it stands alone, and be unanswered, or it would be found as its own match.
    """
    rows = history.questions[-300:][::-1]
    rows = rows[history.posts.text.take(rows).str.len().between(20, 1_000).to_numpy()]
    if not len(rows):
        return {"text": "", "asker": None, "tags": ""}
    circles = [
        len(set(history.ties.other[history.ties.of(asker, history.now, len(history.people))]))
        for asker in history.authors[rows]
    ]
    if history.corpus.synthetic:
        asker = history.authors[rows[np.abs(np.array(circles) - 160).argmin()]]
        return {"text": _SAMPLE_QUESTION, "asker": history.people.ids[asker], "tags": ""}
    is_open = asks_something(history.posts.text.take(rows)).to_numpy() & ~np.isin(rows, history.answers.question)
    merits = np.minimum(circles, 15) + np.where(is_open, 10, 0) + np.where(history.parents[rows] < 0, 20, 0)
    return typed_from(history, rows[merits.argmax()])


def typed_from(history: History, row: int) -> dict[str, Any]:
    post = history.posts.iloc[row].fillna({"tags": ""})
    text, asker = " ".join(post.text.split()), post.author_id if pd.notna(post.author_id) else None
    return {
        "text": text,
        "asker": asker,
        "tags": post.tags,
        "given": {"text": text, "asker": asker, "tags": post.tags},
        "source": NEW,
    }


def _regulars(display: Display) -> dict[str, str]:
    history = display.history
    posts = history.posted.count(np.arange(len(history.people)), history.now)
    return _distinct_names(display, list(history.people.ids.array[best(posts, PEOPLE_LISTED)]))


def person_box(visit: Visit, label: str, name: str, default: str | None = None, **options: Any) -> str | None:
    """Lists the most active people; anyone else is found by typing their id or name."""
    chosen = visit.memory.get(name, default)
    mistake = ""
    if chosen is not None:
        try:
            number = visit.display.find(chosen)
        except SeeklibError as error:
            number = -1
            mistake = "No one person has that name." if visit.display.hidden else error.cause
        chosen = visit.history.people.ids[number] if number >= 0 else None
        visit.memory[name] = chosen
    display = visit.display
    names = visit.computed(_regulars, display)
    if chosen is not None and chosen not in names:
        names = _distinct_names(display, [chosen, *names])
    st.selectbox(
        label,
        list(names),
        None,
        lambda person: names.get(person, person),
        accept_new_options=True,
        **remembered(visit, name, default),
        **options,
    )
    if mistake:
        st.warning(show.plain(mistake))
    return chosen


def _distinct_names(display: Display, ids: Sequence[str]) -> dict[str, str]:
    names = pd.Series(display.names(list(ids)), ids, dtype="str")
    return names.mask(names.duplicated(keep=False), names + " (" + names.index + ")").to_dict()


def one_of(visit: Visit, label: str, ids: Sequence[str]) -> str:
    """One of a few people: the one chosen on any page if they are among them, else the first."""
    memory = visit.memory
    key = visit.key(f"person {label}")
    names = _distinct_names(visit.display, ids)
    address.include("person")
    st.session_state[key] = memory["person"] if memory.get("person") in ids else ids[0]
    return st.selectbox(
        label,
        ids,
        format_func=names.__getitem__,
        key=key,
        on_change=lambda: memory.update(person=st.session_state[key]),
        width=320,
    )


def one_person(visit: Visit, label: str, people: Array | list[int]) -> int:
    """As `one_of`, by number in `history.people`."""
    ids = list(visit.history.people.ids.array[people])
    return int(people[ids.index(one_of(visit, label, ids))])


def question(visit: Visit) -> dict[str, str]:
    """The chosen question, as the settings of an `Asked`."""
    history = visit.history
    source = st.segmented_control(
        "Question to route",
        (NEW, PAST),
        required=True,
        label_visibility="collapsed",
        **remembered(visit, "source", NEW),
    )
    if source == PAST:
        return _past_question(visit)
    example = visit.computed(_example, history)
    wide, narrow, narrower = st.columns([6, 2.2, 1.6])
    memory = visit.memory
    given = memory.setdefault("given", {name: example[name] for name in ("text", "asker", "tags")})
    if memory.get("text", given["text"]) != given["text"]:  # the asker and the tags came with another question
        memory.update(
            {name: blank for name, blank in (("asker", None), ("tags", "")) if memory.get(name) == given[name]}
        )
        memory["given"] = {"text": memory["text"], "asker": None, "tags": ""}
    with wide:
        text = _text_box(visit, "Question", "text", example["text"], "Type a question and press Enter")
    with narrow:
        asker = person_box(visit, "Asked by", "asker", example["asker"], placeholder="A newcomer")
    with narrower:
        tags = _text_box(visit, "Tags", "tags", example["tags"], "Optional")
    if not text.strip():
        raise SeeklibError("Type a question to see whom to ask.")
    return {"text": text, "asker": asker or "", "tags": tags}


def _text_box(visit: Visit, label: str, name: str, default: str, placeholder: str) -> str:
    """Under pseudonyms it shows its text disguised, and still returns the real one."""
    binding = remembered(visit, name, default)
    _put(binding["key"], visit.display.disguised(visit.memory[name]))
    st.text_input(label, placeholder=placeholder, **binding)
    return visit.memory[name]


def _past_question(visit: Visit) -> dict[str, str]:
    history, display = visit.history, visit.display
    until = time_split(history)[0]
    rows = history.questions_between(until.timestamp())
    rows = rows[np.isin(rows, history.answers.question)][::-1][:QUESTIONS_LISTED]
    if not len(rows):
        raise SeeklibError("None of the latest questions was answered.")
    is_first = history.posted.first(history.authors[rows].clip(0)) == history.times[rows]
    askers = pd.Series(display.of(history.authors[rows])) + np.where(is_first, " (first post)", "")
    posts = history.posts.iloc[rows]
    titles = show.distinct(
        {
            post.post_id: f"{day(post.created_at)} · {asker}: {display.quote(post.text, 110)}"
            for post, asker in zip(posts.itertuples(), askers, strict=True)
        }
    )
    chosen = st.selectbox("Question", format_func=titles.__getitem__, **remembered_among(visit, "past", list(titles)))
    row = int(rows[list(titles).index(chosen)])
    show.aside(display.quote(history.posts.text.array[row], 600))
    return {"past": chosen, "until": until.isoformat()}


def weight_slider(
    visit: Visit,
    label: str,
    method: str,
    name: str,
    default: float,
    steps: Sequence[float] = (0, 0.1, 0.2, 0.5, 1, 2, 5, 10),
) -> Any:
    """Starts at the setting adopted on the Evaluate page, if there is one."""
    start = visit.settings.get(method, {}).get(name, default)
    options = sorted({*map(float, steps), float(start)})
    return st.select_slider(
        label,
        options,
        format_func="{:g}".format,
        **remembered(visit, f"{method} slider {name} from {start}", float(start)),
    )
