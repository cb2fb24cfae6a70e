"""A page's open tabs and choices in its address, so that the address reopens the view."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

_SETTING = "view"
_LONGEST = 4_000
# Replacing the address adds no step for Back, which Streamlit's own way of setting it would.
_SCRIPT = """<script>{{
  const address = new URL(location)
  const view = {view}
  view ? address.searchParams.set("{setting}", view) : address.searchParams.delete("{setting}")
  history.replaceState(history.state, "", address)
}} // run {run}
</script>"""


def include(name: str) -> None:
    """This choice, a key of the visit's memory, is part of the view that is being drawn."""
    st.session_state.setdefault("choices in view", set()).add(name)


def include_tabs(key: str) -> None:
    st.session_state.setdefault("tabs in view", set()).add(key)


@contextmanager
def kept_in_step(page: str, memory: dict[str, Any], hidden: bool) -> Iterator[None]:
    """Reads the address on arriving at a page, and writes it once the page is drawn."""
    state = st.session_state
    if state.get("page in view") != page:
        _read(memory)
    state["page in view"] = page
    state["choices in view"] = set()
    state["tabs in view"] = set()
    yield
    # Under pseudonyms the audience sees the address too, and a typed choice can hold a name.
    choices = {} if hidden else {name: memory.get(name) for name in sorted(state["choices in view"])}
    tabs = {key: state[key] for key in sorted(state["tabs in view"]) if state.get(key)}
    view = json.dumps([tabs, choices], separators=(",", ":"), default=str)
    if not (tabs or choices) or len(view) > _LONGEST:
        view = ""
    state["runs"] = state.get("runs", 0) + 1  # the browser runs a script only when it has changed
    script = _SCRIPT.format(view=json.dumps(view).replace("<", "\\u003c"), setting=_SETTING, run=state["runs"])
    st.html(script, unsafe_allow_javascript=True)


def _read(memory: dict[str, Any]) -> None:
    try:
        tabs, choices = map(dict, json.loads(st.query_params.get(_SETTING, "")))
    except (ValueError, TypeError):
        return
    st.session_state.update({key: label for key, label in tabs.items() if str(key).startswith("tabs ")})
    memory.update({name: value for name, value in choices.items() if name not in ("word_lists", "given")})
    if "text" in choices:  # the asker and the tags were chosen for this very question
        memory["given"] = {"text": choices["text"], "asker": None, "tags": ""}
