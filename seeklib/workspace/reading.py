"""Reading files with the user's earlier corrections to their columns, and storing what was read."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

from seeklib import __version__
from seeklib.base.progress import Progress, silent
from seeklib.corpus import Corpus
from seeklib.readers import Loaded, read
from seeklib.readers.files import files_in
from seeklib.readers.rows import Options
from seeklib.workspace import additions, communities, database, matching
from seeklib.workspace.additions import Addition
from seeklib.workspace.communities import FILE, Community


def remembered_columns(columns: Sequence[str]) -> dict[str, str]:
    return json.loads(database.setting(_name(columns)) or "{}")


def _name(columns: Sequence[str]) -> str:
    return f"columns {json.dumps(sorted(columns))}"


def read_remembering(sources: Sequence[str | Path], options: Options, progress: Progress = silent) -> Loaded:
    loaded = read(sources, replace(options, recall=remembered_columns), progress)
    if options.columns and database.is_writable():
        for preview in loaded.previews:
            database.set_setting(_name(list(preview.rows.columns)), json.dumps(preview.corrections))
    return loaded


def signature(paths: Sequence[Path], options: Options, more: object = None) -> str:
    """Changes if the files, the way of reading them or `more` do."""
    found = [
        path if path.is_file() else path.joinpath(*file.path.parts[1:]) for path in paths for file in files_in(path)
    ]
    corrections = sorted(database.query("SELECT * FROM settings WHERE name LIKE 'columns %'"))
    files = sorted((str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in found)
    return hashlib.sha256(repr((__version__, options, more, corrections, files)).encode()).hexdigest()


def opened_before(signature: str) -> Community | None:
    """The opened file that was read from just these files, so that they need not be read again."""
    numbers = database.query("SELECT community FROM additions WHERE source = ? AND details IS NOT NULL", signature)
    return next((found for found in communities.stored() if found.kind == FILE and (found.id,) in numbers), None)


@dataclass(frozen=True)
class Added:
    community: Community
    posts: int
    new: int
    """How many of the `posts` the community did not hold yet."""


def add(name: str, loaded: Loaded, options: Options) -> Added:
    """Add an export to the community `name`, which is created if need be."""
    corpus = loaded.corpus
    community = communities.named(name) or communities.create(name)
    new = len(corpus.posts) - matching.shared_posts(corpus, additions.of(community.id))
    store(community, loaded, options, replacing=_copy_of(corpus, community))
    for other in matching.sharing_posts(corpus):
        if other.kind == FILE and other.decided_by == other.id:  # what was decided on that file belongs here
            communities.follow(other, community.decided_by)
        if other.kind == FILE and _copy_of(corpus, other):
            communities.forget(other)
    return Added(community, len(corpus.posts), new)


def open_file(loaded: Loaded, options: Options, signature: str | None = None, follows: int | None = None) -> Community:
    """Keep a file to look at, apart from every community. The same content is kept once."""
    corpus = loaded.corpus
    for community in communities.stored():
        if community.kind == FILE and (copy := _copy_of(corpus, community)):
            store(community, loaded, options, signature, replacing=copy)
            return community
    community = communities.create(corpus.name, FILE, follows or matching.decided_by(corpus))
    store(community, loaded, options, signature)
    return community


def _copy_of(corpus: Corpus, community: Community) -> Addition | None:
    """Storing the same content again takes this one's place, and so mends it if it is damaged."""
    return next((addition for addition in additions.of(community.id) if addition.digest == corpus.digest), None)


def store(
    community: Community,
    loaded: Loaded,
    options: Options,
    signature: str | None = None,
    replacing: Addition | None = None,
) -> None:
    """Only tables have columns to correct, so only their files are kept as well."""
    sources = loaded.sources if loaded.corpus.formats == ["table"] else []
    chosen = {field.name: getattr(options, field.name) for field in fields(options) if field.name != "recall"}
    additions.add_posts(community, loaded.corpus, sources, chosen, signature, replacing)
