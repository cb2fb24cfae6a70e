"""Merging two accounts of one person, and undoing it."""

import streamlit as st

from seeklib.base.phrases import counted
from seeklib.community.merging import suggested_merges
from seeklib.community.search import number_or_nobody
from seeklib.ui import links, show
from seeklib.ui.frame import Visit

SUGGESTIONS_SHOWN = 10


def suggestions(visit: Visit) -> None:
    """Accounts with the same name, and the merges made so far."""
    merges = visit.decisions.named("merges")
    made = merges.values()
    pairs = visit.computed(suggested_merges, visit.corpus)
    pairs = pairs[~pairs.absorbed.isin(made)]
    if pairs.empty and not made:
        return
    with st.expander("The same person? Accounts that may be merged"):
        show.aside("Two people can share a name, so read both first. A merge applies to every page and command.")
        for pair in pairs.head(SUGGESTIONS_SHOWN).itertuples():
            accounts = ((pair.absorbed, pair.absorbed_posts), (pair.kept, pair.kept_posts))
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button("Merge", f"merge {pair.absorbed}", on_click=merges.set, args=(pair.absorbed, pair.kept))
                st.markdown(" into ".join(f"{_account(visit, who)}, {counted(n, 'post')}" for who, n in accounts))
        for absorbed, kept in made.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button("Undo", f"unmerge {absorbed}", on_click=merges.set, args=(absorbed, None))
                name = "An account" if visit.display.hidden else show.plain(absorbed)
                st.markdown(f"{name} is merged into {_account(visit, kept)}")


def by_hand(visit: Visit, person: str) -> None:
    """For a second account under another name."""
    with st.popover("Merge an account into this one", type="tertiary", icon=":material/merge:"):
        who = st.text_input("Its id or name", key=visit.search_key(f"merge into {person}"))
        if who:
            with show.explaining():
                other = links.person_id(visit, who)
                label = show.plain(f"Merge {visit.display.names([other])[0]}")
                merges = visit.decisions.named("merges")
                st.button(label, disabled=other == person, on_click=merges.set, args=(other, person))


def _account(visit: Visit, person: str) -> str:
    """Namesakes are told apart by their ids."""
    name = visit.display.names([person])[0]
    label = name if visit.display.hidden or name == person else f"{name} ({person})"
    return links.markdown(visit, label, person if number_or_nobody(visit.corpus, person) >= 0 else None)
