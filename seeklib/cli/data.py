"""Reading DATA, and the commands that need no model."""

import json
from argparse import Namespace
from dataclasses import asdict, replace
from pathlib import Path

from seeklib.base.errors import SeeklibError
from seeklib.base.phrases import counted
from seeklib.cli.terminal import progress_bar, say
from seeklib.corpus import Corpus
from seeklib.history import chat
from seeklib.readers import Loaded
from seeklib.readers.rows import Options
from seeklib.workspace import additions, communities, reading
from seeklib.workspace.communities import Community
from seeklib.workspace.decisions import INFER_REPLIES, set_setting


def stored_community(options: Namespace) -> Community | None:
    """The one that DATA names, unless a file or folder has that name."""
    name = options.data[0]
    community = communities.named(name) if len(options.data) == 1 and name != "sample" else None
    if community and Path(name).exists():
        return None
    if community and _reading(options) != Options():
        raise SeeklibError(f"'{name}' is stored, and was read when it was added. The Data page corrects its columns.")
    return community


def load(options: Namespace) -> Corpus:
    """As it was read or stored, with nothing inferred or decided."""
    if community := stored_community(options):
        corpus = additions.reopen(community)
        return corpus.as_of(options.as_of) if options.as_of else corpus
    return _read(options).corpus


def _reading(options: Namespace) -> Options:
    return Options(
        columns=dict(options.map),
        encoding=options.encoding,
        date_order=options.date_order,
        header_row=options.header_row,
        private=options.private_messages,
    )


def _read(options: Namespace) -> Loaded:
    with progress_bar() as progress:
        loaded = reading.read_remembering(options.data, _reading(options), progress)
    for note in loaded.corpus.notes.values():
        if note.is_loss and options.command != "inspect":
            say(f"{note.what} ({note.count:,}). `seeklib inspect` has examples.", aside=True)
    return replace(loaded, corpus=loaded.corpus.as_of(options.as_of)) if options.as_of else loaded


def _understood(options: Namespace) -> Corpus:
    """With a chat's replies inferred and, for a stored community, with what was decided on it."""
    corpus = load(options)
    with progress_bar() as progress:
        if community := stored_community(options):
            from seeklib.analysis import Analysis  # slow to import

            return Analysis.as_decided(corpus, community.decided_by, options.infer_replies, progress, refit=True).corpus
        return chat.without_inferred(corpus) if options.infer_replies is False else chat.linked(corpus, progress)


def _remember_switch(community: Community, options: Namespace) -> None:
    if options.infer_replies is not None:
        set_setting(community.decided_by, INFER_REPLIES, options.infer_replies)


def convert(options: Namespace) -> None:
    say("\n".join(map(str, _understood(options).save(options.out))))


def add(options: Namespace) -> None:
    added = reading.add(options.name, _read(options), _reading(options))
    _remember_switch(added.community, options)
    say(f"Added {counted(added.posts, 'post')} to '{added.community.name}', {added.new:,} of them new.")


def app(options: Namespace) -> None:
    from seeklib.ui.server import serve

    if options.data or options.as_of:
        options.data = options.data or ["sample"]
        community = _to_open(options)
        communities.mark_used(community)
        _remember_switch(community, options)
    serve(options.port, open_browser=not options.no_browser)


def _to_open(options: Namespace) -> Community:
    community = communities.sample() if options.data == ["sample"] else stored_community(options)
    if community and not options.as_of:
        return community
    if community:
        return reading.open_file(Loaded(load(options), [], []), Options(), follows=community.decided_by)
    paths = [Path(path).expanduser() for path in options.data if path != "sample"]
    signature = reading.signature(paths, _reading(options), (options.data, options.as_of))
    return reading.opened_before(signature) or reading.open_file(_read(options), _reading(options), signature)


def inspect(options: Namespace) -> None:
    corpus = _understood(options)
    others = {table: len(rows) for table, rows in corpus.tables.items() if table != "posts"}
    facts = (
        corpus.summary() | others | {"formats": corpus.formats, "synthetic": corpus.synthetic, "digest": corpus.digest}
    )
    if options.json:
        print(json.dumps(facts | {"notes": [asdict(note) for note in corpus.notes.values()]}, indent=2))
        return
    facts |= {"formats": ", ".join(corpus.formats), "synthetic": "yes" if corpus.synthetic else None}
    say(
        "\n".join(
            f"{name:<18}{f'{value:,}' if isinstance(value, int) else value}"
            for name, value in facts.items()
            if value is not None
        )
    )
    for note in corpus.notes.values():
        say(
            f"\n{note.what} ({note.count:,})\n  such as: "
            f"{' | '.join(' '.join(example.split()) for example in note.examples)}"
        )
