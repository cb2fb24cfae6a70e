"""The stored communities, and the files that were opened without being added to one."""

import shutil
import sqlite3
from dataclasses import dataclass

from seeklib.base.errors import SeeklibError
from seeklib.base.paths import SAMPLE_NAME
from seeklib.workspace.database import folder, query, transaction

NAMED, FILE, SAMPLE = "named", "file", "sample"


@dataclass(frozen=True)
class Community:
    id: int
    name: str
    kind: str
    """NAMED for a community proper, FILE for an opened file, or SAMPLE."""
    follows: int | None = None
    """The community whose decisions it takes on. Its own id says that the user chose none."""

    @property
    def decided_by(self) -> int:
        return self.follows or self.id


def stored() -> list[Community]:
    """All of them, the one used last first."""
    return [Community(*row) for row in query("SELECT id, name, kind, follows FROM communities ORDER BY used DESC, id")]


def numbered(number: int) -> Community | None:
    return next((community for community in stored() if community.id == number), None)


def named(name: str) -> Community | None:
    return next((found for found in stored() if found.kind == NAMED and found.name == name.strip()), None)


def create(name: str, kind: str = NAMED, follows: int | None = None) -> Community:
    with transaction() as database:
        name = _free_name(name, database) if kind == NAMED else name
        row = database.execute(
            "INSERT INTO communities (name, kind, follows) VALUES (?, ?, ?) RETURNING id", (name, kind, follows)
        ).fetchone()
    return Community(row[0], name, kind, follows)


def sample() -> Community:
    """Where the decisions on the sample are kept."""
    if not any(community.kind == SAMPLE for community in stored()):
        with transaction() as database:
            database.execute("INSERT OR IGNORE INTO communities (name, kind) VALUES (?, ?)", (SAMPLE_NAME, SAMPLE))
    return next(community for community in stored() if community.kind == SAMPLE)


def rename(community: Community, name: str) -> None:
    """An opened file that is given a name becomes a community."""
    with transaction() as database:
        row = _free_name(name, database, besides=community.id), NAMED, community.id
        database.execute("UPDATE communities SET name = ?, kind = ? WHERE id = ?", row)


def _free_name(name: str, database: sqlite3.Connection, besides: int = 0) -> str:
    name = name.strip()
    if not name or name == "sample":
        raise SeeklibError("A community needs a name, and 'sample' is the built-in one's.")
    if database.execute(
        "SELECT 1 FROM communities WHERE kind = ? AND name = ? AND id != ?", (NAMED, name, besides)
    ).fetchone():
        raise SeeklibError(f"There is a community called '{name}' already. Add to it, or choose another name.")
    return name


def follow(community: Community, leader: int) -> None:
    """From now on, `community` takes on the decisions of `leader`. Its own are copied where the leader has none."""
    copy_own = """INSERT INTO decisions (change, community, list, item, value, note, at)
                  SELECT (SELECT max(id) + 1 FROM decisions), :leader, list, item, value, note, at FROM decisions
                  WHERE community = :own AND (list, item) NOT IN
                        (SELECT list, item FROM decisions WHERE community = :leader) ORDER BY id"""
    ids = {"own": community.id, "leader": leader}
    with transaction() as database:
        database.execute(copy_own, ids)
        database.execute("UPDATE additions SET community = :leader WHERE community = :own AND posts = 0", ids)
        database.execute("UPDATE communities SET follows = :leader WHERE id = :own OR follows = :own", ids)


def mark_used(community: Community) -> None:
    with transaction() as database:
        database.execute(
            "UPDATE communities SET used = (SELECT max(used) + 1 FROM communities) WHERE id = ?", (community.id,)
        )


def opened_files(community: Community) -> list[Community]:
    """Those that take on its decisions. They hold its posts too, and so are deleted with it."""
    return [other for other in stored() if other.kind == FILE and other.follows == community.id != other.id]


def delete(community: Community) -> None:
    """Everything: its posts, the tables added to it, its decisions, and whatever was computed from them."""
    from seeklib.workspace import cache  # it imports pandas, which the dashboard's server starts without

    cache.clear()  # first too, in case the process is killed below
    for doomed in (*opened_files(community), community):
        forget(doomed)
    cache.clear()


def forget(community: Community) -> None:
    """As `delete`, for an opened file whose posts now stand in a community."""
    with transaction() as database:
        for table in ("decisions", "additions", "exports"):
            database.execute(f"DELETE FROM {table} WHERE community = ?", (community.id,))
        database.execute("UPDATE communities SET follows = NULL WHERE follows = ?", (community.id,))
        database.execute("DELETE FROM communities WHERE id = ?", (community.id,))
        remove_unlisted_folders(database)


def remove_unlisted_folders(database: sqlite3.Connection) -> None:
    """An addition is listed before its folder is written, so an unlisted folder is nobody's."""
    listed = {name for (name,) in database.execute("SELECT folder FROM additions")}
    for path in folder().glob("datasets/*/"):
        if path.name not in listed:
            shutil.rmtree(path)
