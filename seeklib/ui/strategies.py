"""The Advocates page's pictures: what advocates do differently, and their network. A click shows an account."""

from dataclasses import replace

import streamlit as st

from seeklib.advocacy.finder import AdvocateFinder
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.ui import advocates, show
from seeklib.ui.discovery import parts
from seeklib.ui.frame import Visit
from seeklib.ui.labelling import Labeller
from seeklib.views import campaign, exports
from seeklib.views.strategies import UNITS, dot_of


def differences(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    display = visit.display
    with show.explaining():
        show.view(visit.computed(campaign.Contrast, finder).effects, "effects")
    with show.explaining():
        _dots(visit, finder)
    show.view(lambda: visit.computed(campaign.over_time, finder), "stages")
    try:
        contrast = visit.computed(campaign.Contrast, finder)
    except SeeklibError:  # the reason is given above
        return
    show.view(lambda: visit.computed(campaign.Contrast.words, contrast, display), "telling words")
    show.side_by_side(reposting=contrast.reposting, reposted=contrast.reposted)
    show.view(contrast.targeting, "targeting")
    with st.expander("The tests behind this"):
        show.view(contrast.tests, "strategy tests")


def _dots(visit: Visit, finder: AdvocateFinder) -> None:
    titles = {terms: title for terms, title in advocates.offered(visit).items() if terms != visit.campaign.name}
    terms = st.selectbox("Beside another campaign", titles, None, titles.__getitem__, placeholder="None", width=380)
    beside = None if terms is None else replace(visit, campaign=visit.campaign_of(terms)).finder(finder.method)
    key = visit.key(f"dots of {visit.campaign} beside {terms}")
    view = visit.computed(campaign.every_account, visit.display, finder, beside)
    show.view(view, key, "rerun")
    mark = show.clicked(key)
    if mark is None:
        show.text("Click a dot to read that account's posts, with the telling words marked.")
        return
    person, is_beside, strategy = dot_of(mark)
    own = beside if beside and is_beside else finder
    account = visit.history.people.ids[person]
    with st.container(border=True):
        shown = advocates.profile(visit, own, account)
        show.aside(f"{LABELS[strategy]}: {own.accounts.strategies[strategy][account]:.2f} ({UNITS[strategy]}).")
        advocates.marked_posts(visit, shown, 5, strategy)


def network(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    display = visit.display
    key = visit.key(f"network of {visit.campaign}")
    camps = tuple(parts.discoveries(visit).all("camp"))
    show.view(visit.computed(campaign.tie_map, finder, display, camps), key, "rerun")

    def gexf() -> bytes:
        nodes = display.table(finder.ranking().set_index("id").loc[finder.accounts.ids].reset_index(), ["id"], [])
        nodes = nodes.rename(columns={"id": "account", "label": "advocate"}).drop(columns="name")
        return exports.to_gexf(nodes.assign(label=display.of(finder.accounts.people)), campaign.ties_of(finder))

    st.download_button("Network for Gephi", gexf, "advocates.gexf", on_click="ignore", icon=":material/download:")
    person = show.clicked(key)
    if person is None:
        show.text("Click a dot to read that account's posts, and to label it.")
        return
    account = visit.history.people.ids[person]
    with st.container(border=True):
        shown = advocates.profile(visit, finder, account)
        labeller.buttons(account, "network")
        advocates.marked_posts(visit, shown, 5)
