"""Reading the data, and the commands that need no model."""

import json
import os
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from seeklib.base.errors import SeeklibError
from seeklib.base.paths import SAMPLE
from seeklib.cli.terminal import progress_bar, say
from seeklib.corpus import Corpus
from seeklib.corpus.schema import COLUMNS
from seeklib.corpus.times import moment
from seeklib.readers.rows import Options
from seeklib.workspace import datasets, reading


def run(options: Namespace) -> None:
    _check_outputs(options)
    for name in ("as_of", "start"):
        if time := vars(options).get(name):
            setattr(options, name, moment(time, options.date_order))
    if options.command == "app":
        _app(options)
    elif options.command == "inspect":
        _inspect(_load(options), options.json)
    elif options.command == "convert":
        say("\n".join(map(str, _load(options).save(options.out))))
    else:
        from seeklib.cli import analysing

        analysing.run(options, _load(options))


def _check_outputs(options: Namespace) -> None:
    """Before the work is done, not after."""
    inputs = [Path(path) for path in [*options.data, vars(options).get("labels"), vars(options).get("words")] if path]
    outputs = list(filter(None, map(vars(options).get, ("out", "key", "camps", "pairs"))))
    if len({out.resolve() for out in outputs}) < len(outputs):
        raise SeeklibError("Two options name one file, so one result would take the other's place.")
    for out in outputs:
        if any(path.exists() and _is_read(out.resolve(), path.resolve()) for path in inputs):
            raise SeeklibError(
                f"{out} is part of the input, and would be overwritten or read back as data. Choose another path."
            )
        if out.exists() and out.is_dir() != (options.command == "convert"):
            raise SeeklibError(f"{out} is a {'folder' if out.is_dir() else 'file'}. Choose another path.")
        if not os.access(folder := next(path for path in (out, *out.resolve().parents) if path.exists()), os.W_OK):
            raise SeeklibError(f"{folder} cannot be written to.")


def _is_read(file: Path, source: Path) -> bool:
    if file.parent == source and file.stem.lower() in COLUMNS:
        return True
    # Beside a table called posts, other files are left unread.
    among_exports = (
        source in file.parents and file.is_file() and file.suffix != ".html" and not any(source.glob("posts.*"))
    )
    return file == source or among_exports


def _reading(options: Namespace) -> Options:
    return Options(dict(options.map), options.encoding, options.date_order)


def _load(options: Namespace) -> Corpus:
    with progress_bar() as progress:
        corpus = reading.read_remembering(options.data, _reading(options), progress).corpus
    if options.command != "inspect" and (losses := [note for note in corpus.notes.values() if note.is_loss]):
        say("\n".join(f"{note.what} ({note.count:,}). `seeklib inspect` has examples." for note in losses), aside=True)
    return corpus.as_of(options.as_of) if options.as_of else corpus


def _inspect(corpus: Corpus, as_json: bool) -> None:
    others = {table: len(rows) for table, rows in corpus.tables.items() if table != "posts"}
    facts = (
        corpus.summary() | others | {"formats": corpus.formats, "synthetic": corpus.synthetic, "digest": corpus.digest}
    )
    if as_json:
        print(json.dumps(facts | {"notes": [asdict(note) for note in corpus.notes.values()]}, indent=2))
        return
    facts |= {"formats": ", ".join(corpus.formats), "synthetic": "yes" if corpus.synthetic else None}
    say(
        "\n".join(
            f"{name:<11}{f'{value:,}' if isinstance(value, int) else value}"
            for name, value in facts.items()
            if value is not None
        )
    )
    for note in corpus.notes.values():
        say(
            f"\n{note.what} ({note.count:,})\n  such as: "
            f"{' | '.join(' '.join(example.split()) for example in note.examples)}"
        )


def _app(options: Namespace) -> None:
    digest = None
    if options.data not in ([], ["sample"]) or options.as_of:
        options.data = options.data or ["sample"]
        paths = [SAMPLE if path == "sample" else Path(path).expanduser() for path in options.data]
        source, stored = f"{reading.signature(paths, _reading(options))} {options.as_of}", datasets.stored()
        digest = next(iter(stored.index[stored.source == source]), None)
        if digest is None:
            datasets.store(corpus := _load(options), source)
            digest = corpus.digest
    from seeklib.ui.server import serve

    serve(digest, options.port, open_browser=not options.no_browser)
