"""Reading files with the user's earlier corrections to their columns."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from seeklib import __version__
from seeklib.base.progress import Progress, silent
from seeklib.readers import Loaded, read
from seeklib.readers.files import files_in
from seeklib.readers.rows import Options
from seeklib.workspace.database import exists, set_setting, setting, transaction


def remembered_columns(columns: Sequence[str]) -> dict[str, str]:
    return json.loads((exists() and setting(_name(columns))) or "{}")


def _name(columns: Sequence[str]) -> str:
    return f"columns {json.dumps(sorted(columns))}"


def read_remembering(sources: Sequence[str | Path], options: Options, progress: Progress = silent) -> Loaded:
    loaded = read(sources, replace(options, recall=remembered_columns), progress)
    for preview in loaded.previews if options.columns else []:
        set_setting(_name(list(preview.rows.columns)), json.dumps(preview.corrections))
    return loaded


def signature(paths: Sequence[Path], options: Options) -> str:
    """Changes if the files, or the way of reading them, do."""
    found = [
        path if path.is_file() else path.joinpath(*file.path.parts[1:]) for path in paths for file in files_in(path)
    ]
    with transaction() as database:
        corrections = sorted(database.execute("SELECT * FROM settings WHERE name LIKE 'columns %'"))
    files = sorted((str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in found)
    return repr((__version__, options, corrections, files))
