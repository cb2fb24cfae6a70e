"""The Advocates page's parts."""

from datetime import date
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from seeklib.advocacy import METHODS
from seeklib.advocacy.campaign import Campaign, posts_with
from seeklib.advocacy.finder import AdvocateFinder
from seeklib.base.phrases import counted, percent
from seeklib.community.period import Period
from seeklib.community.search import Search
from seeklib.readers.files import on_disk
from seeklib.report.pins import Pin
from seeklib.report.subjects.classified import Advocacy
from seeklib.text.lexicons import WordLists
from seeklib.ui import links, show
from seeklib.ui.discovery import coordination
from seeklib.ui.frame import Visit
from seeklib.ui.labelling import Labeller
from seeklib.ui.pickers import remembered, remembered_words
from seeklib.ui.uploads import saved
from seeklib.views import campaign
from seeklib.views.account import Profile
from seeklib.views.campaign.wording import campaign_title
from seeklib.views.discovery import cards
from seeklib.workspace.decisions import YES

ROWS_LISTED = 500
CAMPAIGNS_OFFERED = 30
_WIDTHS = {"Rank": 44, "Account": 126, "Score": 50, "Label": 72, "Posts": 50, "On it": 50}
"""In pixels. Together they fit a window of 1,024."""


def offered(visit: Visit) -> dict[str, str]:
    """By their terms, the titles of the campaigns in use, with labels, and discovered."""
    display = visit.display
    found = visit.discoveries().all("campaign")[:CAMPAIGNS_OFFERED]
    names = ["", visit.campaign.name, *visit.decisions.campaigns()]
    titles = {name: campaign_title(display, name) for name in names}
    return show.distinct(titles | {each.selection.name: cards.title(display, each) for each in found})


def choose(visit: Visit) -> str:
    """Lets the visitor choose the campaign and the word lists, and returns the method."""
    memory = visit.memory
    current = memory["terms"] = visit.campaign.name
    titles = offered(visit)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Campaign: pick one, or type keywords",
            list(titles),
            format_func=lambda terms: titles.get(terms, terms),
            accept_new_options=True,
            help="Accounts that used any of them are compared. Separate keywords with commas. A keyword matches "
            "its other forms too, as election does elected. Each campaign keeps its own labels and dates.",
            width=290,
            **remembered(visit, "terms", current),
        )
        _dates(visit)
        with st.popover("Method", icon=":material/tune:"):
            method = st.radio(
                "Method",
                ("blend", "paper"),
                format_func=lambda name: METHODS[name].label,
                **remembered(visit, "advocate method", "blend"),
            )
            if upload := st.file_uploader("Your own word lists: a LIWC .dic, or lines of word,category"):
                with show.explaining(), saved([upload]) as (path,), on_disk(path, path).text(None) as stream:  # type: ignore[arg-type]
                    memory["word_lists"] = visit.word_lists = WordLists.parse(stream.read())
    _offer_labels(visit)
    return method


def _dates(visit: Visit) -> None:
    keys = {label: visit.key(f"campaign {label}") for label in ("From", "To")}

    def store() -> None:
        days = [st.session_state[key] for key in keys.values()]
        visit.decisions.set_setting(f"dates of {visit.campaign.name}", [day and day.isoformat() for day in days])

    for (label, key), day in zip(keys.items(), (visit.campaign.since, visit.campaign.until), strict=True):
        st.session_state[key] = day and date.fromisoformat(day)
        st.date_input(label, None, "1900-01-01", "2200-01-01", key, on_change=store, format="YYYY-MM-DD", width=130)


def _offer_labels(visit: Visit) -> None:
    """Adding or dropping a keyword makes another campaign, which has no labels yet."""
    decisions = visit.decisions
    own = decisions.advocates(visit.campaign.name)
    if own.values():
        return
    for name in decisions.campaigns():
        labels = decisions.advocates(name).read().dropna(subset="value")
        if len(labels) and (not name or set(Campaign.of(name).terms) & set(visit.campaign.terms)):
            source = f"“{campaign_title(visit.display, name)}”"
            st.button(
                show.plain(f"Carry over the {counted(len(labels), 'label')} of {source}"),
                f"carry {name}",
                on_click=own.record,
                args=(list(labels[["value", "note"]].itertuples()),),
            )


def _searched(visit: Visit, finder: AdvocateFinder, ranking: pd.DataFrame) -> pd.DataFrame:
    left, right = st.columns(2)
    name = left.text_input("Find an account", placeholder="Name or id", **remembered_words(visit, "find account"))
    hint = "Words or a hashtag"
    words = right.text_input("Find by what was posted", placeholder=hint, **remembered_words(visit, "find posted"))
    if name := name.strip().lstrip("@"):
        names = pd.Series(visit.display.names(ranking.id), ranking.index, dtype="str")
        ranking = ranking[names.str.contains(name, case=False, regex=False) | (ranking.id == name)]
    if words.strip():
        accounts = finder.accounts
        posters = accounts.owners[posts_with(visit.history, words.strip())[accounts.rows]]
        ranking = ranking[ranking.id.isin(accounts.ids[np.unique(posters)])]
    return ranking


def subject(visit: Visit, finder: AdvocateFinder, **more: str) -> Advocacy:
    """That of a fitted `finder`, with `more` settings."""
    return Advocacy(visit, visit.display, Advocacy.settings_of(finder) | more)


def profile(visit: Visit, finder: AdvocateFinder, account: str) -> Profile:
    shown = Profile(finder, account, visit.display)
    posts = Search(author=account, period=Period.of(finder.accounts.campaign.since, finder.accounts.campaign.until))
    count = links.markdown(visit, counted(len(shown.posts), "post"), posts)
    if finder.accounts.campaign.terms:
        count += f", {finder.accounts.on_topic[shown.posts].sum():,} on the campaign"
    st.markdown(f"##### {links.markdown(visit, shown.name, account)} · {count}", anchors=False)
    return shown


def marked_posts(visit: Visit, shown: Profile, count: int, strategy: str = "") -> None:
    st.html(shown.marked_posts(count, strategy, partial(links.href, visit)))


def _evidence(visit: Visit, shown: Profile) -> None:
    why, posts, company, echoes = show.tabs("Why this score", "Posts", "Ties and sites", "Matching posts")
    views = {
        why: ("drivers", "strategies"),
        posts: ("timeline",),
        company: ("closest ties", "sites"),
        echoes: ("matching posts",),
    }
    tab = next(tab for tab in views if tab.open)
    account = subject(visit, shown.finder, account=shown.account)
    account.profile = shown
    with tab:
        for name in views[tab]:
            links.pinned(visit, account, name)
        if tab is posts:
            marked_posts(visit, shown, 8)
            _rhetorical_share(visit, shown.account)
        if tab is echoes:
            coordination.side_by_side(visit, shown.matches, "matches")


def _rhetorical_share(visit: Visit, account: str) -> None:
    if (visit.history.posts.author_id.take(visit.history.questions) == account).any():
        detector = visit.detector()
        own = detector.set_aside[
            (detector.questions.posts.author_id.take(detector.questions.rows) == account).to_numpy()
        ]
        show.aside(
            f"{own.sum():,} of this account's {counted(len(own), 'question')} "
            f"({percent(own.mean())}) are judged rhetorical."
        )


def accounts(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    left, right = st.columns(2, gap="medium")
    memory = visit.memory
    with left:
        matching = _searched(visit, finder, finder.ranking())
        settings = {}
        if len(finder.known[0]) and st.toggle("Only those with no label", **remembered(visit, "unlabelled", False)):
            matching = matching[matching.label.isna()]
            settings["unlabelled"] = "yes"
        found = matching.head(ROWS_LISTED)
        view = campaign.ranking(finder, visit.display, found)
        key = f"accounts {hash(tuple(found.id))}"
        show.finding(view.finding, Pin.of(subject(visit, finder, **settings), "accounts"))

        def choose_row() -> None:
            for row, _ in st.session_state[key].selection.cells:
                memory["person"] = found.id.iloc[row]

        columns = {name: st.column_config.Column(width=width) for name, width in _WIDTHS.items()}
        columns["Score"] = st.column_config.NumberColumn(format="%.2f", width=_WIDTHS["Score"])
        st.dataframe(
            view.table,
            hide_index=True,
            column_config=columns,
            height=480,
            key=key,
            on_select=choose_row,
            selection_mode="single-cell",
        )
        show.aside(f"Click an account to see its evidence. {view.reading}")
        display = visit.display
        show.downloads(lambda: display.table(matching, ["id"], ["name"]), "accounts", prominent=True)
    with right:
        if found.empty:
            show.notes(["No account matches."])
            return
        account = memory["person"] if memory.get("person") in set(found.id) else found.id.iloc[0]
        shown = profile(visit, finder, account)
        labeller.buttons(account, "profile", after=lambda: memory.update(person=account))
        _evidence(visit, shown)


def queue(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    account = labeller.next_in(finder.queue())
    show.aside(
        "These accounts are the most worth labelling: mostly likely advocates, and some that the model is unsure of."
    )
    shown = profile(visit, finder, account) if account else None
    labeller.queue_controls(account)
    if shown:
        left, right = st.columns([6, 5], gap="large")
        with left:
            marked_posts(visit, shown, 6)
        with right:
            links.pinned(visit, subject(visit, finder, account=shown.account), "drivers")


def labels(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    labeller.files()
    st.divider()
    known, truth = finder.known
    labeller.audit(
        finder.accounts.ids[known[truth]],
        YES,
        "accounts labelled as advocates",
        lambda account: marked_posts(visit, profile(visit, finder, account), 5),
    )
