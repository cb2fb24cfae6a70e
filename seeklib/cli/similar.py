"""The command that finds what was asked before."""

from argparse import Namespace

from seeklib.analysis import Analysis
from seeklib.base.progress import Progress, part
from seeklib.cli.output import Output, save
from seeklib.corpus.times import moment


def similar(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    start = moment(options.start)
    questions = analysis.similar(part(progress, 0, 0.7))
    table = questions.since(start, progress=part(progress, 0.7, 1) if analysis.meaning else progress)
    save(table, options.out)
    return "", [] if len(table) else [f"No question from {start:%Y-%m-%d %H:%M} UTC on has an earlier one."]
