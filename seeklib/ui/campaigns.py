"""The Advocates page's parts."""

from datetime import date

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
from seeklib.ui.pickers import remembered
from seeklib.ui.uploads import saved
from seeklib.views import campaign, exports
from seeklib.views.account import Profile
from seeklib.workspace.decisions import YES

ROWS_LISTED = 500


def _popular_hashtags(history: History) -> list[str]:
    hashtags = history.words.starting_with("#")
    posts, terms = history.words.counts[:, hashtags].nonzero()
    users = pd.DataFrame({"term": terms, "author": history.authors[posts]}).drop_duplicates().term.value_counts()
    return list(history.words.spellings[hashtags[users.index[users >= 2][:30]]])


def choose(visit: Visit) -> str:
    """Lets the visitor choose the campaign and the word lists, and returns the method."""
    memory = visit.memory
    current = memory["terms"] = visit.campaign.name
    offered = ["", current, *visit.decisions.campaigns(), *visit.computed(_popular_hashtags, visit.history)]
    titles = show.distinct(
        {terms: visit.display.words(terms) if terms else "Everyone in the data" for terms in offered}
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Campaign: pick, or type hashtags and keywords",
            list(titles),
            format_func=lambda terms: titles.get(terms, terms),
            accept_new_options=True,
            help="Accounts that used any of them are compared. Separate keywords with commas. "
            "Each campaign keeps its own labels and dates.",
            width=380,
            **remembered(visit, "terms", current),
        )
        _dates(visit)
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
            source = f"“{visit.display.words(name)}”" if name else "“Everyone in the data”"
            st.button(
                show.plain(f"Carry over the {counted(len(labels), 'label')} of {source}"),
                f"carry {name}",
                on_click=own.record,
                args=(list(labels[["value", "note"]].itertuples()),),
            )


def _searched(visit: Visit, finder: AdvocateFinder, ranking: pd.DataFrame) -> pd.DataFrame:
    left, right = st.columns(2)
    if (
        name := left.text_input("Find an account", placeholder="Name or id", key=visit.search_key("find account"))
        .strip()
        .lstrip("@")
    ):
        names = pd.Series(visit.display.names(ranking.id), ranking.index, dtype="str")
        ranking = ranking[names.str.contains(name, case=False, regex=False) | (ranking.id == name)]
    if words := right.text_input(
        "Find by what was posted", placeholder="Words or a hashtag", key=visit.search_key("find posted")
    ).strip():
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
        matching = _searched(visit, finder, everyone)
        found = matching.head(ROWS_LISTED)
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
        show.downloads(lambda: display.table(matching, ["id"], ["name"]), "accounts", prominent=True)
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
        YES,
        "accounts labelled as advocates",
        lambda account: st.html(profile(visit, finder, account).marked_posts(5)),
    )
