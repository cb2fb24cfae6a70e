from seeklib.base.paths import SAMPLE_CAMPAIGN
from seeklib.ui import advocates, show, strategies
from seeklib.ui.frame import frame
from seeklib.ui.labelling import Labeller

SHARED_LABELS = "The labels that came with the data name no campaign, so they count for this one too."
SECTIONS = {
    "Accounts": advocates.accounts,
    "Labelling queue": advocates.queue,
    "What advocates do differently": strategies.differences,
    "Network": strategies.network,
    "Import, export and audit": advocates.labels,
}

with frame(
    "Advocates",
    "Which accounts work for a campaign, and what they do differently. Label the few that you "
    "know, and the rest are ranked by resemblance.",
) as visit:
    finder = visit.finder(advocates.choose(visit))
    labeller = Labeller(
        visit, "advocates", visit.decisions.advocates(visit.campaign.name), "Advocate", "Not an advocate"
    )
    if len(visit.corpus.advocates) and visit.campaign.name not in ("", SAMPLE_CAMPAIGN):
        show.notes([SHARED_LABELS])
    show.aside(" ".join(finder.notes))
    for tab, draw in zip(show.tabs(*SECTIONS), SECTIONS.values(), strict=True):
        if tab.open:
            with tab, show.explaining():
                draw(visit, finder, labeller)
