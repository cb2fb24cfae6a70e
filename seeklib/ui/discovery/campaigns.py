"""The campaigns as cards, one in full, editing them, and two side by side."""

import html
from contextlib import suppress
from datetime import date

import streamlit as st

from seeklib.advocacy.campaign import Campaign
from seeklib.advocacy.discovery.campaigns import FEWEST_ACCOUNTS
from seeklib.advocacy.discovery.found import Discoveries, Edit, Found, merged, table_of
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.ui import filters, links, navigation, reader, renaming, show
from seeklib.ui.discovery import parts
from seeklib.ui.frame import Visit
from seeklib.views import anchor
from seeklib.views.discovery import cards
from seeklib.workspace import names

CARDS_A_PAGE = 6
STEADY = 0.5
"""Below this burst, a campaign's days are much like those of all posts."""
_LINES = {
    "First to post": ("starters", "Who", "Who", 3),
    "Posted most": ("pushers", "Who", "Who", 3),
    "Most copied": ("copied posts", "Post", "Post", 1),
    "Sites": ("linked sites", "Site", "Posts", 3),
}
"""For each line of a card: the view, its column of texts, its column of links, and how many rows to take."""


def section(visit: Visit, discoveries: Discoveries) -> None:
    campaigns = discoveries.all("campaign")
    if found := parts.chosen(campaigns, "campaign"):
        parts.back(found)
        parts.heading(visit, found)
        _facts(visit, found, {})
        _actions(visit, found, campaigns)
        parts.in_full(visit, found)
        return
    if campaigns:
        show.aside(
            f"{counted(len(campaigns), 'candidate')}, each made of hashtags, links or phrases that the same accounts "
            "used at the same time. The large and sudden come first. This is a ranking and no test: news and busy "
            "subjects appear too."
        )
    else:
        show.notes([f"No hashtag, link, phrase or repost that {FEWEST_ACCOUNTS} accounts share is left to list."])
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = campaigns[reader.paged(campaigns, CARDS_A_PAGE, "campaigns")]
        if campaigns and not visit.display.hidden:
            show.downloads(lambda: table_of(campaigns).drop(columns="typical_row"), "campaigns")
        _unlisted(visit, discoveries.edits, campaigns)
    for start in range(0, len(shown), 2):
        for column, found in zip(st.columns(2), shown[start : start + 2], strict=False):
            with column.container(border=True, gap="xsmall", height="stretch"):
                parts.heading(visit, found, link=True)
                parts.view(visit, "card", found)
                _facts(visit, found, _LINES)
                _actions(visit, found, campaigns)


def leading(visit: Visit) -> None:
    """For the Overview: the first few, and the ways on to the rest."""
    with suppress(SeeklibError):
        parts.listing(visit, "campaigns", visit.discoveries().all("campaign"))
    with st.container(horizontal=True, gap="medium"):
        navigation.link("Campaigns", "All campaigns")
        navigation.link("Campaigns", "Who sides with whom", {"section": "camps"})
        navigation.link("Campaigns", "Who acts together", {"section": "coordination"})


def _facts(visit: Visit, found: Found, wanted: dict[str, tuple[str, str, str, int]]) -> None:
    display = visit.display
    typical = display.quote(visit.corpus.posts.text.array[found.typical_row], 130)
    lines = {
        "Made of": html.escape(cards.terms(display, ", ".join(found.terms[: 5 if wanted else None]))),
        "Typical": anchor(typical, links.href(visit, links.these(visit, [found.typical_row]))),
    }
    for label, (name, texts, targets, count) in wanted.items():
        with suppress(SeeklibError):
            shown = parts.made(visit, name, found)
            assert shown.table is not None
            pairs = zip(shown.table[texts][:count], shown.links[targets], strict=False)
            lines[label] = ", ".join(anchor(text, parts.href(visit, target, found)) for text, target in pairs)
            if "Accounts" in shown.table:
                lines[label] += f" ({shown.table.Accounts.iloc[0]:,} accounts)"
    if found.burst < STEADY:
        lines["Pace"] = "Steady, like the rest of the data: perhaps a standing subject."
    body = "".join(f"<tr><td class=brief>{label}</td><td>{line}</td></tr>" for label, line in lines.items() if line)
    st.html(f'<div class="rows" style="overflow-wrap:anywhere"><table>{body}</table></div>')


def _actions(visit: Visit, found: Found, campaigns: list[Found]) -> None:
    def open_advocates() -> None:
        campaign = found.selection
        visit.memory["terms"] = campaign.name
        if campaign.since or campaign.until:
            visit.decisions.set_setting(f"dates of {campaign.name}", [campaign.since, campaign.until])
        show.reset_tabs()
        navigation.open_next(navigation.href("Advocates", {}))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Find its advocates", f"advocates of {found.number}", on_click=open_advocates)
        if not visit.display.hidden:
            with st.popover("Edit", type="tertiary", icon=":material/edit:", key=f"edit {found.selection.name}"):
                renaming.box(visit, "campaign", found.marks, found.name)
                _editor(visit, found, campaigns)
        comparing = navigation.href("Campaigns", {"section": "compare", "one": str(found.number)})
        posts = parts.address(found, read="campaign")
        st.markdown(f"[Read the posts]({posts}) · [Compare]({comparing})", width="content")


def _editor(visit: Visit, found: Found, campaigns: list[Found]) -> None:
    own = found.selection
    key = visit.key(str(found.as_edit))
    explanation = 'Hashtags, words, "phrases" and links, with commas between. A post needs any one of them.'
    terms = st.text_input("Leading terms", own.name, key=f"terms {key}", help=explanation, width=340)
    with st.container(horizontal=True):
        days = [
            st.date_input(
                label, day and date.fromisoformat(day), "1900-01-01", "2200-01-01", f"{label} {key}", width=160
            )
            for label, day in (("From", own.since), ("To", own.until))
        ]
    others = {each.number: each for each in campaigns if each is not found}
    titles = {number: cards.title(visit.display, each) for number, each in others.items()}
    other = st.selectbox("Merge with", titles, None, titles.__getitem__, key=f"merge {key}", width=340)

    def change(withdrawn: list[Edit | None], added: Edit | None) -> None:
        names.change_edits(visit.decisions, withdrawn, added)
        navigation.change(campaign="")  # the numbers may have changed
        st.rerun()

    with st.container(horizontal=True):
        if st.button("Save", f"save {key}", type="primary"):
            edit = Edit(Campaign.of(terms, *days), found.as_edit.replaces)
            if other:
                change([found.edit, others[other].edit], merged(edit, others[other].as_edit))
            elif (
                edit.campaign.terms and edit.campaign.matches(visit.history)[edit.campaign.period(visit.history)].any()
            ):
                change([found.edit], edit)
            else:
                show.notes(["No post has those terms in those dates, so nothing was changed."])
        if st.button("Not a campaign", f"hide {key}", type="tertiary"):
            change([found.edit], Edit(Campaign(), found.as_edit.replaces))
        if found.edit and st.button("Back to as found", f"restore {key}", type="tertiary"):
            change([found.edit], None)


def _unlisted(visit: Visit, edits: tuple[Edit, ...], campaigns: list[Found]) -> None:
    if unlisted := set(edits) - {found.edit for found in campaigns}:
        label = f"Bring back {len(unlisted):,} hidden"
        st.button(label, on_click=names.change_edits, args=(visit.decisions, unlisted), type="tertiary")


def comparison(visit: Visit, discoveries: Discoveries) -> None:
    kind = filters.switch("Compare", "two", {"campaign": "Two campaigns", "camp": "Two camps"})
    everything = discoveries.all(kind)
    if len(everything) < 2:
        raise SeeklibError(f"Fewer than two {kind}s were found, so there is nothing to compare.")
    pair: list[Found] = []
    for column, name in zip(st.columns(2, gap="large"), ("one", "other"), strict=True):
        options = [each for each in everything if each not in pair]
        pair.append(parts.chosen(options, name) or options[0])
        titles = {each.number: cards.title(visit.display, each) for each in options}
        with column:
            label = f"{'The ' if name == 'other' else ''}{name} {kind}".capitalize()
            st.selectbox(label, titles, format_func=titles.__getitem__, **navigation.in_address(name, pair[-1].number))
            parts.view(visit, "card", pair[-1])
    parts.view(visit, "distinct words", *pair)
    parts.beside(visit, ("shared accounts", "compared sites") if kind == "campaign" else ("compared sites",), *pair)
    parts.view(visit, "compared strategies", *pair)
