"""Checking a command's options, and running it."""

import os
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from seeklib.base.errors import SeeklibError


def run(options: Namespace) -> None:
    if options.command == "app" and options.data in ([], ["sample"]) and _is_as_stored(options):
        _serve_at_once(options)
        return
    from seeklib.corpus.times import moment

    _check_outputs(options)
    for name in ("as_of", "start"):
        if time := vars(options).get(name):
            setattr(options, name, moment(time, options.date_order))
    module, function = options.run.split(".")
    command = getattr(import_module(f"seeklib.cli.{module}"), function)
    if module == "data":
        command(options)
    else:
        from seeklib.cli import analysing

        analysing.run(command, options)


def _is_as_stored(options: Namespace) -> bool:
    return not options.as_of and options.infer_replies is None


def _serve_at_once(options: Namespace) -> None:
    """With nothing to read first, the browser starts while pandas and the rest are being imported."""
    from seeklib.ui.server import serve
    from seeklib.workspace import communities

    if options.data:
        communities.mark_used(communities.sample())
    serve(options.port, open_browser=not options.no_browser)


def _check_outputs(options: Namespace) -> None:
    """Before the work is done, not after."""
    from seeklib.readers.selection import would_read

    inputs = [Path(path) for path in [*options.data, vars(options).get("labels"), vars(options).get("words")] if path]
    outputs = list(filter(None, map(vars(options).get, ("out", "key", "camps", "pairs"))))
    if len({out.resolve() for out in outputs}) < len(outputs):
        raise SeeklibError("Two options name one file, so one result would take the other's place.")
    for out in outputs:
        if any(path.exists() and would_read(out, path) for path in inputs):
            raise SeeklibError(
                f"{out} is part of the input, and would be overwritten or read back as data. Choose another path."
            )
        if out.exists() and out.is_dir() != (options.command == "convert"):
            raise SeeklibError(f"{out} is a {'folder' if out.is_dir() else 'file'}. Choose another path.")
        if not os.access(folder := next(path for path in (out, *out.resolve().parents) if path.exists()), os.W_OK):
            raise SeeklibError(f"{folder} cannot be written to.")
