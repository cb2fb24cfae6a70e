"""Every account's strategies as dots, beside those of another campaign, and over time."""

import numpy as np

from seeklib.advocacy.finder import AdvocateFinder
from seeklib.advocacy.stages import by_stage
from seeklib.advocacy.strategies import LABELS
from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import listed
from seeklib.evaluation.contrasts import MOST_COMPARED
from seeklib.views import BLUE, ORANGE, PINK, SKY, View, safe
from seeklib.views.campaign.wording import EVERYONE, campaign_title
from seeklib.views.display import Display
from seeklib.views.strategies import Side, cell, dots, panels

FEWEST_IN_A_MEAN = 3


def _sides(finder: AdvocateFinder, colours: tuple[str, str], suffix: str = "") -> list[Side]:
    """The labelled advocates, if there are any, and the rest."""
    known, labels = finder.known
    drawn = np.random.default_rng(0).permutation(len(finder.accounts))
    is_advocate = np.isin(drawn, known[labels])
    groups = {
        "Labelled advocates": drawn[is_advocate],
        "Other accounts" if labels.any() else "Accounts": drawn[~is_advocate],
    }
    return [
        Side(name + suffix, colour, finder.accounts, np.sort(rows[:MOST_COMPARED]), bool(suffix))
        for (name, rows), colour in zip(groups.items(), colours, strict=True)
        if len(rows)
    ]


def every_account(display: Display, finder: AdvocateFinder, beside: AdvocateFinder | None = None) -> View:
    """For each strategy, every account as a dot in its group, and to the right those of the campaign `beside`."""

    def described(each: AdvocateFinder) -> str:
        name = campaign_title(display, each.accounts.campaign.name)
        place = "in the data" if name == EVERYONE else f"of “{name}”"
        return f"the {len(each.accounts):,} accounts {place} ({each.known[1].sum() or 'none'} labelled as advocates)"

    sides = _sides(finder, (ORANGE, BLUE))
    finding = f"The strategies of {described(finder)}"
    if beside:
        sides += _sides(beside, (PINK, SKY), f", {campaign_title(display, beside.accounts.campaign.name)}")
        finding += f", beside {described(beside)}"
    reading = "Each dot is an account for which this could be measured, and a bar is its group's mean."
    if max(len(side.rows) for side in sides) == MOST_COMPARED:
        reading += f" Of a group above {MOST_COMPARED:,}, that many are drawn at random."
    if beside:
        reading += " Topics and reposts are scored within each campaign, so compare only its own groups on those."
    return View(f"{finding}.", dots(display, sides), reading=reading)


def over_time(finder: AdvocateFinder) -> View:
    """Each group's mean in each stage of the campaign. It describes, and tests nothing."""
    stages = finder.accounts.derived(by_stage)
    starts = stages.index.unique("start")
    if len(starts) < 2:
        raise SeeklibError("The campaign's posts are too close in time to show a change.")
    measured = [name for name in LABELS if stages[name].any()]
    figure = panels(measured)
    sides = _sides(finder, (ORANGE, BLUE))
    for side in sides:
        own = stages[stages.index.get_level_values("id").isin(side.accounts.ids[side.rows])].groupby("start")
        means = own.mean().where(own.count() >= FEWEST_IN_A_MEAN).reindex(starts)
        counts = own.count().reindex(starts, fill_value=0)
        style = {"name": safe([side.name])[0], "legendgroup": side.name, "line_color": side.colour}
        style |= {"mode": "lines+markers", "hovertemplate": "%{y:.2f}, %{text}<extra></extra>"}
        for place, name in enumerate(measured):
            text = [f"{count:,} accounts, from {start:%d %b %Y %H:%M}" for start, count in counts[name].items()]
            x = np.arange(len(starts)) + 1
            figure.add_scatter(x=x, y=means[name], text=text, showlegend=place == 0, **style, **cell(place))
    form = "%H:%M on %d %b %Y" if (starts[-1] - starts[0]).days < 5 else "%d %b %Y"
    reading = (
        "The stages have about equally many of the campaign's posts, and start (UTC) as follows: "
        f"{listed(list(starts.strftime(form)))}. A point is the mean of those who posted in that stage, if "
        f"{FEWEST_IN_A_MEAN} or more did. It is not tested against chance. Topics and reposts are scored anew in each."
    )
    finding = f"How the strategies moved over {len(starts)} stages."
    return View(finding, figure.update_xaxes(dtick=1).update_yaxes(rangemode="tozero"), reading=reading)
