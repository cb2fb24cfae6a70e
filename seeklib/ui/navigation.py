"""The pages, and the ways from one to another."""

import streamlit as st

PAGES = {
    "Overview": ("app.py", "home"),
    "Data": ("pages/Data.py", "database"),
    "Inbox": ("pages/Inbox.py", "inbox"),
    "Route a question": ("pages/Route.py", "alt_route"),
    "Foci": ("pages/Foci.py", "hub"),
    "Experts": ("pages/Experts.py", "school"),
    "Advocates": ("pages/Advocates.py", "campaign"),
    "Rhetorical": ("pages/Rhetorical.py", "format_quote"),
    "Evaluate": ("pages/Evaluate.py", "fact_check"),
    "Report": ("pages/Report.py", "description"),
}


def link(page: str, label: str | None = None) -> None:
    path, icon = PAGES[page]
    st.page_link(path, label=label or page, icon=f":material/{icon}:")


def go_to(page: str) -> None:
    st.switch_page(PAGES[page][0])


def menu() -> None:
    with st.container(gap="xsmall"):
        for page in PAGES:
            link(page)
