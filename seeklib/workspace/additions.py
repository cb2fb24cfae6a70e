"""A community's data is a list of additions, each a folder of Parquet tables. They are joined when it is opened."""

import json
import secrets
import shutil
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from seeklib.base.errors import SeeklibError
from seeklib.corpus import Corpus
from seeklib.corpus.notes import Note, Notes
from seeklib.history.chat import CONVERTED_CHAT, without_inferred
from seeklib.readers import load
from seeklib.readers.rows import Options
from seeklib.workspace import cache, communities
from seeklib.workspace.communities import Community, remove_unlisted_folders
from seeklib.workspace.database import folder, query, transaction


@dataclass(frozen=True)
class Addition:
    id: int
    folder: Path
    name: str
    digest: str
    posts: int
    at: str
    details: dict[str, Any] = field(compare=False)
    """`tables`, and for posts: `notes`, `formats`, `now` and the `options` that they were read with."""

    @property
    def sources(self) -> list[Path]:
        """The files to read again when its columns are corrected."""
        return sorted(self.folder.glob("sources/*/*")) or sorted(self.folder.glob("*.parquet"))

    @property
    def is_table(self) -> bool:
        """Whether it has posts whose columns were guessed."""
        return self.details.get("formats") == ["table"]

    @property
    def options(self) -> Options:
        return Options(**self.details.get("options", {}))

    @property
    def notes(self) -> Notes:
        notes = self.details.get("notes", [])
        return Notes({what: Note(what, count, tuple(examples), *more) for what, count, examples, *more in notes})

    def tables(self) -> dict[str, pd.DataFrame]:
        names = self.details.get("tables") or {"posts", *(path.stem for path in self.folder.glob("*.parquet"))}
        try:
            return {
                name: pd.read_parquet(self.folder / f"{name}.parquet", page_checksum_verification=True)
                for name in names
            }
        except (OSError, ValueError, pa.ArrowException):
            raise SeeklibError(
                f"The stored copy of '{self.name}' is damaged. Take it back on the Data page and add it again; "
                "decisions are kept."
            ) from None


def of(community: int) -> list[Addition]:
    """Oldest first. One that was cut short while being stored is left out."""
    rows = query(
        "SELECT id, folder, name, digest, posts, at, details FROM additions "
        "WHERE community = ? AND details IS NOT NULL ORDER BY id",
        community,
    )
    return [
        Addition(number, folder() / "datasets" / place, name, digest, posts, at, json.loads(details))
        for number, place, name, digest, posts, at, details in rows
    ]


def for_opening(community: Community) -> list[Addition]:
    """Its own, after the labels, ties and people that were added to the community whose decisions it follows."""
    borrowed = side_tables(community.decided_by) if community.decided_by != community.id else []
    return [*borrowed, *of(community.id)]


def side_tables(community: int) -> list[Addition]:
    return [addition for addition in of(community) if not addition.posts]


def reopen(community: Community) -> Corpus:
    """All its additions as one corpus."""
    if community.kind == communities.SAMPLE:
        return with_side_tables(load("sample"), community.decided_by)
    additions = for_opening(community)
    exports = [addition for addition in additions if addition.posts]
    if not exports:
        raise SeeklibError(f"'{community.name}' holds no posts. Add an export to it.")
    corpus = Corpus.joined((addition.tables() for addition in additions), name=community.name)
    corpus.formats = list(dict.fromkeys(name for export in exports for name in export.details["formats"]))
    if any(export.details.get("had_inferred_replies") for export in exports):
        corpus.formats.append(CONVERTED_CHAT)
    if len(exports) == 1:
        corpus.notes = exports[0].notes
        corpus.now = pd.Timestamp(exports[0].details["now"])
    else:
        for note in (note for export in exports for note in export.notes.values() if note.is_loss):
            earlier = corpus.notes.get(note.what)
            corpus.notes[note.what] = replace(note, count=note.count + (earlier.count if earlier else 0))
    return corpus


def with_side_tables(corpus: Corpus, community: int) -> Corpus:
    """A corpus that is not stored, with the labels, ties and people that were added to `community`."""
    for addition in side_tables(community):
        for table, rows in addition.tables().items():
            corpus = corpus.adding(table, rows)
    return corpus


def add_posts(
    community: Community,
    corpus: Corpus,
    sources: Sequence[Path] = (),
    options: dict[str, Any] | None = None,
    signature: str | None = None,
    replacing: Addition | None = None,
) -> None:
    """Store an export. Copies of `sources` are kept, so that its columns can be corrected, `replacing` this one.

    Inferred replies are not stored: they are inferred on opening, when they can reach into other additions.
    """

    def write(place: Path) -> None:
        without_inferred(corpus).save(place)
        for number, source in enumerate(sources):
            copies = place / "sources" / f"{number:06}"
            copies.mkdir(parents=True)
            shutil.copyfile(source, copies / source.name)

    details = {
        "tables": list(corpus.tables),
        "notes": [astuple(note) for note in corpus.notes.values()],
        "formats": corpus.formats,
        "had_inferred_replies": bool(corpus.posts.reply_inferred.any()),
        "now": str(corpus.now),
        "options": options or {},
    }
    name = replacing.name if replacing else corpus.name
    _add((community.id, name, corpus.digest, len(corpus.posts), signature), details, write, replacing)


def add_table(community: int, table: str, rows: pd.DataFrame, name: str) -> None:
    """Store people, ties or labels from the file `name`."""

    def write(place: Path) -> None:
        place.mkdir()
        rows.to_parquet(place / f"{table}.parquet", index=False, write_page_checksum=True)

    digest = f"{table} {pd.util.hash_pandas_object(rows, index=False).sum()}"
    same = next((addition for addition in of(community) if addition.digest == digest), None)
    _add((community, name, digest, 0, None), {"tables": [table]}, write)
    if same:  # the new row takes its place at the end, where it overrules what came between
        _remove(same)


def _add(
    row: tuple[Any, ...], details: dict[str, Any], write: Callable[[Path], None], replacing: Addition | None = None
) -> None:
    place = folder() / "datasets" / secrets.token_hex(8)
    with transaction() as database:
        (number,) = database.execute(
            "INSERT INTO additions (community, name, digest, posts, source, folder) "
            "VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
            (*row, place.name),
        ).fetchone()
    try:
        place.parent.mkdir(exist_ok=True)
        write(place)
        with transaction() as database:
            if not database.execute(
                "UPDATE additions SET details = ? WHERE id = ?", (json.dumps(details), number)
            ).rowcount:
                raise SeeklibError("The community was deleted while this was being added.")
            if replacing:
                database.execute("DELETE FROM additions WHERE id = ?", (replacing.id,))
                database.execute(
                    "UPDATE additions SET id = ?, at = ? WHERE id = ?", (replacing.id, replacing.at, number)
                )
    finally:
        with transaction() as database:
            database.execute("DELETE FROM additions WHERE id = ? AND details IS NULL", (number,))
            remove_unlisted_folders(database)


def _remove(addition: Addition) -> None:
    with transaction() as database:
        database.execute("DELETE FROM additions WHERE id = ?", (addition.id,))
        remove_unlisted_folders(database)


def take_back(addition: Addition) -> None:
    """As if it had never been added. Decisions stay."""
    _remove(addition)
    cache.clear()


def delete_posts(community: Community) -> None:
    """Decisions stay for its next export, and so do labels, ties and people."""
    for opened in communities.opened_files(community):
        communities.forget(opened)
    exports = [addition for addition in of(community.id) if addition.posts]
    with transaction() as database:
        for export in exports:
            (export.folder / "posts.parquet").unlink(missing_ok=True)
            shutil.rmtree(export.folder / "sources", ignore_errors=True)
            kept = [path.stem for path in export.folder.glob("*.parquet")]
            database.execute(
                "UPDATE additions SET posts = 0, digest = '', source = NULL, details = ? WHERE id = ?",
                (json.dumps({"tables": kept}) if kept else None, export.id),
            )
        database.execute("DELETE FROM additions WHERE community = ? AND details IS NULL", (community.id,))
        remove_unlisted_folders(database)
        cache.clear()
