"""The command that finds what was asked before."""

from argparse import Namespace

from seeklib.analysis import Analysis
from seeklib.base.progress import Progress, part
from seeklib.cli.output import Output, save
from seeklib.community.similar import SimilarQuestions
from seeklib.corpus.times import moment
from seeklib.text.meaning import DEFAULT_MODEL, SentenceModel


def similar(analysis: Analysis, options: Namespace, progress: Progress) -> Output:
    start = moment(options.start)
    model = None
    if options.meaning or options.model:
        model = SentenceModel(options.model or DEFAULT_MODEL, fetch=options.meaning)
    questions = SimilarQuestions(analysis.corpus, model, analysis.vectors_folder, part(progress, 0, 0.7))
    table = questions.since(start, progress=part(progress, 0.7, 1) if model else progress)
    save(table, options.out)
    return "", [] if len(table) else [f"No question from {start:%Y-%m-%d %H:%M} UTC on has an earlier one."]
