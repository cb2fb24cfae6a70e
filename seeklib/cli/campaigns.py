"""The commands that need no labels: campaigns with camps, and coordination."""

from argparse import Namespace
from dataclasses import replace

from seeklib.advocacy.discovery.coordination import WINDOW
from seeklib.advocacy.discovery.found import Discoveries, table_of
from seeklib.analysis import Analysis
from seeklib.base.progress import Progress
from seeklib.cli.output import Output, save
from seeklib.views.discovery.coordination import CAUTION, gexf


def _names(discoveries: Discoveries, kind: str) -> dict[int, str]:
    return {found.number: found.name for found in discoveries.all(kind)}


def campaigns(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    discoveries = analysis.discoveries(progress)
    table = table_of(discoveries.all("campaign"))
    table["typical_post_id"] = analysis.history.posts.post_id.array[table.pop("typical_row").to_numpy()]
    save(table, options.out)
    remarks = [f"Campaigns: {len(table):,}."]
    if options.camps:
        camps = discoveries.model("camp")
        save(camps.accounts.assign(camp_name=camps.accounts.camp.map(_names(discoveries, "camp"))), options.camps)
        remarks.append(f"Camps: {len(camps.table):,}.")
    return "", remarks


def coordination(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    discoveries = replace(analysis.discoveries(progress), window=WINDOW if options.window is None else options.window)
    found = discoveries.model("group")
    accounts = found.accounts.assign(group_name=found.accounts.group.map(_names(discoveries, "group")))
    for table, path in ((accounts, options.out), (found.links, options.pairs)):
        if path:
            save(gexf(analysis.display_for(False), found, accounts) if path.suffix.lower() == ".gexf" else table, path)
    remarks = [
        f"Accounts linked beyond chance, within {found.matches.window:,.0f} seconds: {len(accounts):,}. "
        f"Groups: {len(found.groups):,}. Bursts: {len(found.bursts):,}.",
        *(
            f"Burst: {burst.accounts:,} accounts, {burst.first:%Y-%m-%d %H:%M} UTC: {burst.name or 'no words'}"
            for burst in found.bursts.head(5).itertuples()
        ),
        CAUTION,
    ]
    return "", remarks
