"""The Advocates page's parts."""

import numpy as np
import pandas as pd
import streamlit as st

from seeklib.advocacy import METHODS
from seeklib.advocacy.campaign import Campaign, posts_with
from seeklib.advocacy.finder import AdvocateFinder
from seeklib.advocacy.strategies import LABELS
from seeklib.base.phrases import counted, percent
from seeklib.history.history import History
from seeklib.readers.files import on_disk
from seeklib.text.lexicons import WordLists
from seeklib.ui import evidence, show
from seeklib.ui.frame import Visit
from seeklib.ui.labelling import Labeller
from seeklib.ui.loading import saved
from seeklib.ui.pickers import remembered
from seeklib.views import campaign, exports
from seeklib.views.account import Profile

ROWS_LISTED = 500


def _popular_hashtags(history: History) -> list[str]:
    hashtags = history.words.starting_with("#")
    posts, terms = history.words.counts[:, hashtags].nonzero()
    users = pd.DataFrame({"term": terms, "author": history.authors[posts]}).drop_duplicates().term.value_counts()
    return list(history.words.spellings[hashtags[users.index[users >= 2][:30]]])


def choose(visit: Visit) -> str:
    """Sets the visit's campaign and word lists, and returns the method."""
    labelled, memory = visit.decisions.campaigns(), visit.memory
    default = memory.get("terms", visit.campaign.name)
    popular = visit.computed(_popular_hashtags, visit.history)
    options = list(dict.fromkeys(["", default, *labelled, *popular]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        terms = st.selectbox(
            "Campaign: pick, or type hashtags and keywords",
            options,
            format_func=lambda terms: visit.display.words(terms) if terms else "Everyone in the data",
            accept_new_options=True,
            help="Accounts that used any of them are compared. Separate "
            "keywords with commas. "
            "Each campaign keeps its own labels.",
            width=380,
            **remembered(visit, "terms", default),
        )
        limits = {
            "value": None,
            "width": 130,
            "min_value": "1900-01-01",
            "max_value": "2200-01-01",
            "format": "YYYY-MM-DD",
        }
        since, until = (st.date_input(label, **limits, **remembered(visit, label, None)) for label in ("From", "To"))  # type: ignore[call-overload]
        with st.popover("Method and word lists", icon=":material/tune:"):
            method = st.radio(
                "Method",
                ("blend", "paper"),
                format_func=lambda name: METHODS[name].label,
                **remembered(visit, "advocate method", "blend"),
            )
            if upload := st.file_uploader("Your own word lists: a LIWC .dic, or lines of word,category"):
                with show.explaining(), saved([upload]) as (path,), on_disk(path, path).text(None) as stream:  # type: ignore[arg-type]
                    memory["word_lists"] = visit.word_lists = WordLists.parse(stream.read())
    memory["campaign"] = visit.campaign = Campaign.of(terms or "", since, until)
    return method


def _searched(visit: Visit, finder: AdvocateFinder, ranking: pd.DataFrame) -> pd.DataFrame:
    left, right = st.columns(2)
    if name := left.text_input("Find an account", placeholder="Name or id").strip().lstrip("@"):
        names = pd.Series(visit.display.names(ranking.id), ranking.index, dtype="str")
        ranking = ranking[names.str.contains(name, case=False, regex=False) | (ranking.id == name)]
    if words := right.text_input("Find by what was posted", placeholder="Words or a hashtag").strip():
        accounts = finder.accounts
        ranking = ranking[
            ranking.id.isin(accounts.ids[np.unique(accounts.owners[posts_with(visit.history, words)[accounts.rows]])])
        ]
    return ranking


def profile(visit: Visit, finder: AdvocateFinder, account: str) -> Profile:
    shown = Profile(finder, account, visit.display)
    show.finding(f"{shown.name} · {counted(len(shown.posts), 'post')}")
    return shown


def rhetorical_share(visit: Visit, account: str) -> None:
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
    left, right = st.columns([5, 6], gap="large")
    with left:
        everyone, memory = finder.ranking(), visit.memory
        found = _searched(visit, finder, everyone).head(ROWS_LISTED)
        view, key = campaign.ranking(finder, visit.display, found), f"accounts {hash(tuple(found.id))}"
        show.finding(view.finding)

        def choose_row() -> None:
            for row, _ in st.session_state[key].selection.cells:
                memory["person"] = found.id.iloc[row]

        score = st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.2f", width=100)
        st.dataframe(
            view.table,
            hide_index=True,
            column_config={"Score": score},
            height=480,
            key=key,
            on_select=choose_row,
            selection_mode="single-cell",
        )
        show.aside(f"Click an account to see its evidence. {view.reading}")
        display = visit.display
        show.downloads(lambda: display.table(everyone, ["id"], ["name"]), "accounts", prominent=True)
    with right:
        if found.empty:
            show.notes(["No account matches."])
            return
        account = memory["person"] if memory.get("person") in set(found.id) else found.id.iloc[0]
        shown = profile(visit, finder, account)
        labeller.buttons(account, "profile", after=lambda: memory.update(person=account))
        evidence.account(shown)
        rhetorical_share(visit, account)


def queue(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    account = labeller.next_in(finder.queue())
    show.aside(
        "These accounts are the most worth labelling: mostly likely advocates, and some that the model is unsure of."
    )
    shown = profile(visit, finder, account) if account else None
    labeller.queue_controls(account)
    if shown:
        left, right = st.columns([6, 5], gap="large")
        left.html(shown.marked_posts(6))
        with right:
            show.view(shown.drivers, "drivers")


def differences(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    contrast = visit.computed(campaign.Contrast, finder)
    display = visit.display
    show.view(contrast.effects, "effects")
    show.view(lambda: visit.computed(campaign.Contrast.words, contrast, display), "telling words")
    measured = [name for name in LABELS if not np.isnan(contrast.table.effect[name])]
    if name := st.selectbox(
        "One strategy in detail",
        contrast.table.effect[measured].abs().sort_values(ascending=False).index,
        format_func=LABELS.__getitem__,
        width=320,
    ):
        show.view(lambda: contrast.distribution(name), "distribution")
    show.side_by_side(reposting=contrast.reposting, reposted=contrast.reposted)
    show.view(contrast.targeting, "targeting")
    with st.expander("The tests behind this"):
        show.view(contrast.tests, "strategy tests")


def network(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    display = visit.display
    with st.spinner("Laying out the network…"):
        show.view(campaign.tie_map(finder, display), "network")

    def gexf() -> bytes:
        nodes = display.table(finder.ranking().set_index("id").loc[finder.accounts.ids].reset_index(), ["id"], [])
        nodes = (
            nodes.rename(columns={"id": "account", "label": "advocate"})
            .drop(columns="name")
            .assign(label=display.of(finder.accounts.people))
        )
        return exports.to_gexf(nodes, campaign.ties_of(finder))

    st.download_button("Network for Gephi", gexf, "advocates.gexf", on_click="ignore", icon=":material/download:")


def labels(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    labeller.files()
    st.divider()
    known, truth = finder.known
    labeller.audit(
        finder.accounts.ids[known[truth]],
        "accounts labelled as advocates",
        lambda account: st.html(profile(visit, finder, account).marked_posts(5)),
    )
