"""The pages, and the ways from one to another. What a page shows is in its address, so Back and reloading work."""

import json
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from seeklib.community.search import PERIOD_SETTINGS
from seeklib.ui import show
from seeklib.views.reading import STYLE

GROUPS = {
    "Explore": {
        "Overview": ("app.py", "home"),
        "Posts": ("pages/Posts.py", "search"),
        "People": ("pages/People.py", "group"),
    },
    "Questions": {
        "Inbox": ("pages/Inbox.py", "inbox"),
        "Route a question": ("pages/Route.py", "alt_route"),
        "Foci": ("pages/Foci.py", "hub"),
        "Experts": ("pages/Experts.py", "school"),
        "Rhetorical": ("pages/Rhetorical.py", "format_quote"),
    },
    "Campaigns": {
        "Campaigns": ("pages/Campaigns.py", "radar"),
        "Advocates": ("pages/Advocates.py", "campaign"),
    },
    "Data and results": {
        "Data": ("pages/Data.py", "database"),
        "Evaluate": ("pages/Evaluate.py", "fact_check"),
        "Report": ("pages/Report.py", "description"),
    },
}
PAGES = {page: place for pages in GROUPS.values() for page, place in pages.items()}
_OF_THE_VISIT = ("data", "pseudonyms")
_RESUMED = ("Posts", "Campaigns")
# A plain link would load the page anew and lose the visitor's choices. Streamlit follows the browser's history instead.
_SCRIPT = """<script>
if (!window.openInDashboard) {
  window.openInDashboard = address => {
    history.pushState({}, "", address)
    dispatchEvent(new PopStateEvent("popstate"))
    document.querySelector("[data-testid=stMain]").scrollTo(0, 0)
  }
  document.addEventListener("click", event => {
    const link = event.target.closest('a[href^="./"], a[href^="?"]')
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault()
      openInDashboard(link.href)
    }
  }, true)
}
</script>"""


def kept(names: tuple[str, ...] = (*_OF_THE_VISIT, *PERIOD_SETTINGS)) -> dict[str, str]:
    """The part of the address that goes along to every page."""
    return {name: st.query_params[name] for name in names if name in st.query_params}


def href(page: str, settings: Mapping[str, str]) -> str:
    """The address of a page with exactly these settings, on the same data."""
    path = PurePosixPath(PAGES[page][0])
    return f"./{path.stem if path.parent.name else ''}?{urlencode({**kept(_OF_THE_VISIT), **settings})}"


def here(settings: Mapping[str, str]) -> str:
    """The address of this page with some settings changed."""
    return f"?{urlencode({**st.query_params, **settings})}"


def link(page: str, label: str | None = None, settings: Mapping[str, str] | None = None) -> None:
    path, icon = PAGES[page]
    st.page_link(path, label=label or page, icon=f":material/{icon}:", query_params={**(settings or {}), **kept()})


def _places_left() -> dict[str, dict[str, str]]:
    """For the other pages whose choices are all in their address, the settings with which the visitor left them."""
    places = st.session_state.setdefault(f"places left in {kept(_OF_THE_VISIT)}", {})
    current = PurePosixPath(urlsplit(st.context.url or "").path).name
    settings = {name: value for name, value in st.query_params.items() if name not in (*kept(), "view")}
    if current in _RESUMED and settings.keys().isdisjoint(("ids", "rows")):
        places[current] = settings
    return {page: place for page, place in places.items() if page != current}


def go_to(page: str) -> None:
    show.reset_tabs()
    st.switch_page(PAGES[page][0], query_params=kept(("data", *PERIOD_SETTINGS)))


def open_next(address: str) -> None:
    """From a widget's callback: leave for an `href`."""
    st.session_state["leaving for"] = address


def change(**settings: object) -> None:
    """Change the address, as one step for Back. An empty value removes a setting, and lists start at their top."""
    others = {name: value for name, value in st.query_params.items() if not name.endswith("page")}
    st.query_params.from_dict(
        {name: str(value) for name, value in (others | settings).items() if value and name != "pseudonyms"}
    )


def in_address(name: str, value: Any, written: Callable[[Any], dict[str, Any]] | None = None) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and puts a new one in the address: as `name`, or as `written` says."""
    key = f"address {name}"
    st.session_state[key] = value

    def write() -> None:
        chosen = st.session_state[key]
        change(**written(chosen) if written else {name: chosen})

    return {"key": key, "on_change": write}


def menu() -> None:
    places = _places_left()
    with st.container(gap="xsmall"):
        for group, pages in GROUPS.items():
            st.html(f'<div style="font-size:.8rem;opacity:.65;margin:.5rem 0 0">{group}</div>')
            for page in pages:
                link(page, settings=places.get(page))
        script = _SCRIPT
        if address := st.session_state.pop("leaving for", None):
            script += f"<script>openInDashboard({json.dumps(address)})</script>"  # `href` has encoded it
        st.html(f"<style>{STYLE}</style>{script}", unsafe_allow_javascript=True)
