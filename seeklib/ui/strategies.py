"""The Advocates page's pictures: what advocates do differently, and their network. A click shows an account."""

import streamlit as st

from seeklib.advocacy.finder import AdvocateFinder
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.report.pins import Pin
from seeklib.ui import advocates, links, show
from seeklib.ui.frame import Visit
from seeklib.ui.labelling import Labeller
from seeklib.ui.pickers import remembered
from seeklib.views import campaign, exports
from seeklib.views.strategies import UNITS, dot_of


def differences(visit: Visit, finder: AdvocateFinder, labeller: Labeller) -> None:
    subject = advocates.subject(visit, finder)
    links.pinned(visit, subject, "effects")
    with show.explaining():
        _dots(visit, finder)
    links.pinned(visit, subject, "stages")
    try:
        visit.computed(campaign.Contrast, finder)
    except SeeklibError:  # the reason is given above
        return
    links.pinned(visit, subject, "telling words")
    links.pinned_side_by_side(visit, subject, "reposting", "reposted")
    links.pinned(visit, subject, "targeting")
    with st.expander("The tests behind this"):
        links.pinned(visit, subject, "strategy tests")


def _dots(visit: Visit, finder: AdvocateFinder) -> None:
    titles = {terms: title for terms, title in advocates.offered(visit).items() if terms != visit.campaign.name}
    if visit.memory.get("beside") not in titles:
        visit.memory["beside"] = None
    choice = remembered(visit, "beside", None)
    terms = st.selectbox(
        "Beside another campaign", titles, None, titles.__getitem__, placeholder="None", width=380, **choice
    )
    subject = advocates.subject(visit, finder, **{} if terms is None else {"beside": terms})
    beside = subject.beside
    key = visit.key(f"dots of {visit.campaign} beside {terms}")
    show.view(subject.view("dots"), key, "rerun", Pin.of(subject, "dots"))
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
    subject = advocates.subject(visit, finder)
    show.view(subject.view("network"), key, "rerun", Pin.of(subject, "network"))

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
