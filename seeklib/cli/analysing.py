"""Running a command on an analysis: the data with the decisions and settings that apply to it."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import PurePosixPath

import pandas as pd

from seeklib.advocacy.campaign import Campaign
from seeklib.analysis import MEANING, Analysis
from seeklib.base.errors import SeeklibError
from seeklib.base.progress import Progress
from seeklib.cli import data
from seeklib.cli.output import Output
from seeklib.cli.terminal import progress_bar, say
from seeklib.corpus import Corpus
from seeklib.corpus.times import moment
from seeklib.parallel import cluster
from seeklib.readers import read_table
from seeklib.readers.files import on_disk
from seeklib.readers.rows import Options
from seeklib.rhetoric.context import HASHTAGS, hashtags_in
from seeklib.text.lexicons import WordLists
from seeklib.text.meaning import DEFAULT_MODEL, SentenceModel
from seeklib.views.labels import import_problems
from seeklib.workspace import additions, communities, database, matching

_LABEL_TABLES = {"advocates": "advocates", "report": "advocates", "rhetorical": "rhetorical", "inbox": "rhetorical"}


def run(command: Callable[[Analysis, Namespace, Progress], Output], options: Namespace) -> None:
    analysis = _analysis(options)
    address = vars(options).get("scheduler")
    with cluster(address) if address else nullcontext(), progress_bar() as progress:
        text, remarks = command(analysis, options, progress)
    for remark in remarks:
        say(remark, aside=True)
    if text:
        say(text)


def _analysis(options: Namespace) -> Analysis:
    given = vars(options).get
    corpus = data.load(options)
    if given("labels") and options.command not in ("inbox", "report"):
        community = None
    elif (stored := data.stored_community(options)) and not options.decisions_of:
        community = stored.decided_by
    elif (community := _deciding_community(corpus, options)) is not None:
        corpus = additions.with_side_tables(corpus, community)
    with progress_bar() as progress:
        analysis = Analysis.as_decided(corpus, community, options.infer_replies, progress, refit=True)
    if options.command == "report":
        analysis.campaign = analysis.latest_campaign()
    if "meaning" in options:
        _choose_meaning(analysis, options)
    if given("labels"):
        table = _LABEL_TABLES.get(given("task") or options.command)
        if not table:
            raise SeeklibError("--labels goes with the tasks advocates and rhetorical.")
        own = {"advocates": corpus.advocates, "rhetorical": corpus.rhetorical}
        analysis.given_labels = own | {table: _labels(corpus, table, options)}
        analysis.campaign = Campaign()
        analysis.hashtags = HASHTAGS
    if "campaign" in options:
        analysis.campaign = _campaign(analysis, options)
    if given("words"):
        with on_disk(options.words, PurePosixPath(options.words.name)).text(options.encoding) as stream:
            analysis.word_lists = WordLists.parse(stream.read())
    if given("hashtags"):
        analysis.hashtags = hashtags_in(options.hashtags)
    return analysis


def _choose_meaning(analysis: Analysis, options: Namespace) -> None:
    decisions = analysis.decisions
    remembered = decisions.setting(MEANING) if decisions else None
    if options.meaning is None and not options.model:
        if remembered and not analysis.meaning:
            say(
                f"The sentence model {remembered} is gone, so words alone are matched. --meaning fetches it.",
                aside=True,
            )
        return
    analysis.meaning = None
    if options.meaning is not False:
        analysis.meaning = (
            SentenceModel(options.model or remembered or DEFAULT_MODEL, bool(options.meaning)).checked().name
        )
    is_stored = data.stored_community(options) is not None
    if decisions and is_stored and analysis.meaning != remembered and database.is_writable():
        decisions.set_setting(MEANING, analysis.meaning)
        say(f"From now on, this community is matched by {'meaning' if analysis.meaning else 'words'}.", aside=True)


def _deciding_community(corpus: Corpus, options: Namespace) -> int | None:
    if options.decisions_of:
        chosen = communities.named(options.decisions_of)
        if chosen is None:
            raise SeeklibError(f"There is no stored community '{options.decisions_of}'.")
        return chosen.decided_by
    if options.data == ["sample"]:
        return next((found.decided_by for found in communities.stored() if found.kind == communities.SAMPLE), None)
    community = matching.decided_by(corpus)
    for other in matching.sharing_accounts(corpus) if community is None else []:
        say(
            f"The decisions of '{other.name}' were not applied, since it shares accounts with this data but no "
            f"posts. To apply them, add --decisions-of '{other.name}', or add the data to it with `seeklib add`.",
            aside=True,
        )
    return community


def _labels(corpus: Corpus, table: str, options: Namespace) -> pd.DataFrame:
    checked = corpus.check(table, read_table(options.labels, table, Options(encoding=options.encoding)))
    if checked.rows.empty:
        what = "account" if table == "advocates" else "post"
        first = "".join(f"; the first is '{item}'" for item in checked.unmatched[:1])
        raise SeeklibError(f"No label in {options.labels} names a known {what}{first}.")
    for problem in import_problems(checked):
        say(f"{options.labels}: {problem}", aside=True)
    return checked.rows


def _campaign(analysis: Analysis, options: Namespace) -> Campaign:
    campaign = analysis.campaign if options.campaign is None else analysis.campaign_of(options.campaign)
    since = moment(options.since, options.date_order) if options.since else campaign.since
    until = moment(options.until, options.date_order) if options.until else campaign.until
    return Campaign.of(campaign.name, since, until)
