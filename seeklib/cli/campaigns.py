"""The commands that need no labels: campaigns with camps, and coordination."""

from argparse import Namespace

import pandas as pd
from scipy import sparse

from seeklib.advocacy.discovery.campaigns import Campaigns
from seeklib.advocacy.discovery.coordination import WINDOW, Coordination
from seeklib.analysis import Analysis
from seeklib.base.progress import Progress, part
from seeklib.cli.output import Output, save
from seeklib.numerics.arrays import Matrix
from seeklib.views.exports import to_gexf


def campaigns(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    table = Campaigns().fit(analysis.corpus, part(progress, 0, 0.6)).table.reset_index()
    table["typical_post_id"] = analysis.history.posts.post_id.array[table.pop("typical_row").to_numpy()]
    save(table, options.out)
    remarks = [f"Campaigns: {len(table):,}."]
    if options.camps:
        from seeklib.advocacy.discovery.camps import Camps  # scikit-learn's t-SNE is slow to import

        camps = Camps().fit(analysis.corpus, part(progress, 0.6, 1))
        save(camps.accounts.assign(camp_name=camps.accounts.camp.map(camps.table.name)), options.camps)
        remarks.append(f"Camps: {len(camps.table):,}.")
    return "", remarks


def coordination(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    found = Coordination(WINDOW if options.window is None else options.window).fit(analysis.corpus, progress)
    accounts = found.accounts.assign(group_name=found.accounts.group.map(found.groups.name))
    for table, path in ((accounts, options.out), (found.links, options.pairs)):
        if path:
            save(_network(found, accounts) if path.suffix.lower() == ".gexf" else table, path)
    remarks = [
        f"Accounts linked beyond chance, within {found.matches.window:,.0f} seconds: {len(accounts):,}. "
        f"Groups: {len(found.groups):,}. Bursts: {len(found.bursts):,}.",
        *(
            f"Burst: {burst.accounts:,} accounts, {burst.first:%Y-%m-%d %H:%M} UTC: {burst.name or 'no words'}"
            for burst in found.bursts.head(5).itertuples()
        ),
        "Coordination is not wrongdoing: a newspaper's regional editions do it.",
    ]
    return "", remarks


def _network(found: Coordination, accounts: pd.DataFrame) -> bytes:
    people = found.history.people.numbers(accounts.id)
    nodes = accounts.rename(columns={"name": "label", "id": "account"})
    return to_gexf(nodes, Matrix(sparse.triu(found.ties[people][:, people])))
