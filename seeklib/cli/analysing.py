"""Running a command on an analysis: the data with the decisions and settings that apply to it."""

from argparse import Namespace
from contextlib import nullcontext
from importlib import import_module
from pathlib import PurePosixPath

from seeklib.advocacy.campaign import Campaign
from seeklib.analysis import Analysis
from seeklib.base.errors import SeeklibError
from seeklib.cli.terminal import progress_bar, say
from seeklib.corpus import Corpus
from seeklib.corpus.times import moment
from seeklib.parallel import cluster
from seeklib.readers import read_table
from seeklib.readers.files import on_disk
from seeklib.readers.rows import Options
from seeklib.rhetoric.context import hashtags_in
from seeklib.text.lexicons import WordLists
from seeklib.workspace import database
from seeklib.workspace.decisions import Decisions

_LABEL_TABLES = {"advocates": "advocates", "report": "advocates", "rhetorical": "rhetorical", "inbox": "rhetorical"}


def run(options: Namespace, corpus: Corpus) -> None:
    module, function = options.run.split(".")
    command = getattr(import_module(f"seeklib.cli.{module}"), function)
    analysis = _analysis(options, corpus)
    address = vars(options).get("scheduler")
    with cluster(address) if address else nullcontext(), progress_bar() as progress:
        text, remarks = command(analysis, options, progress)
    for remark in remarks:
        say(remark, aside=True)
    if text:
        say(text)


def _analysis(options: Namespace, corpus: Corpus) -> Analysis:
    given = vars(options).get
    days = [given(name) and moment(given(name), options.date_order) for name in ("since", "until")]
    analysis = Analysis(corpus, campaign=Campaign.of(given("campaign") or "", *days))
    if given("labels"):
        table = _LABEL_TABLES.get(given("task") or options.command)
        if not table:
            raise SeeklibError("--labels goes with the tasks advocates and rhetorical.")
        labels, matched = corpus.match(table, read_table(options.labels, table, Options(encoding=options.encoding)))
        if not matched.any():
            what = "account" if table == "advocates" else "post"
            raise SeeklibError(
                f"No label in {options.labels} names a known {what}"
                + "".join(f"; the first is '{first}'." for first in labels.id[:1])
            )
        analysis.given_labels = {"advocates": corpus.advocates, "rhetorical": corpus.rhetorical, table: labels}
    if database.exists() and (not given("labels") or options.command in ("inbox", "report")):
        analysis.decisions = Decisions(corpus)
    if given("words"):
        with on_disk(options.words, PurePosixPath(options.words.name)).text(options.encoding) as stream:
            analysis.word_lists = WordLists.parse(stream.read())
    if given("hashtags"):
        analysis.hashtags = hashtags_in(options.hashtags)
    return analysis
