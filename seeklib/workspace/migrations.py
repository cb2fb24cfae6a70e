"""The workspace's format. Step n takes a file from version n to n + 1, and released steps never change.

Steps are SQL alone and move no file, so a workspace that cannot be written to is migrated in memory.
"""

_NOW = "(strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))"
_FORMAT_1 = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE communities (id INTEGER PRIMARY KEY, name TEXT NOT NULL)",
    "CREATE TABLE marks (community INTEGER, kind TEXT, mark INTEGER, PRIMARY KEY (community, kind, mark))",
    "CREATE TABLE exports (digest TEXT PRIMARY KEY, community INTEGER NOT NULL)",
    # A log: an item's newest row holds, and undoing deletes the newest change.
    f"""CREATE TABLE decisions (id INTEGER PRIMARY KEY, change INTEGER NOT NULL, community INTEGER NOT NULL,
        list TEXT NOT NULL, item TEXT NOT NULL, value TEXT, note TEXT NOT NULL, at TEXT NOT NULL DEFAULT {_NOW})""",
    "CREATE INDEX decisions_by_list ON decisions (community, list, item)",
    f"""CREATE TABLE datasets (digest TEXT PRIMARY KEY, name TEXT NOT NULL, posts INTEGER NOT NULL, source TEXT,
        details TEXT NOT NULL, at TEXT NOT NULL DEFAULT {_NOW})""",
)

_SAMPLE_IN_FORMAT_1 = "'fd20a0986a39e77d'"
# Format 1 guessed which data sets belong together, so none are joined: a community gets its newest, and each other
# one becomes an opened file that follows the community's decisions.
_FORMAT_2 = (
    "ALTER TABLE communities RENAME TO guessed",
    """CREATE TABLE communities (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, kind TEXT NOT NULL,
       follows INTEGER, used INTEGER NOT NULL DEFAULT 0)""",
    "CREATE UNIQUE INDEX one_of_each_name ON communities (name, kind) WHERE kind != 'file'",
    # `details` is missing until the folder is whole.
    f"""CREATE TABLE additions (id INTEGER PRIMARY KEY AUTOINCREMENT, community INTEGER NOT NULL, folder TEXT NOT NULL,
        name TEXT NOT NULL, digest TEXT NOT NULL, posts INTEGER NOT NULL, source TEXT, details TEXT,
        at TEXT NOT NULL DEFAULT {_NOW})""",
    """CREATE TEMP TABLE placed AS
       SELECT datasets.*, community,
              CASE WHEN community IS NOT NULL
                        AND row_number() OVER (PARTITION BY community ORDER BY at DESC, datasets.rowid DESC) = 1
                   THEN community ELSE datasets.rowid + (SELECT coalesce(max(id), 0) FROM guessed) END AS place
       FROM datasets LEFT JOIN exports USING (digest)""",
    f"""INSERT INTO communities (id, name, kind)
        SELECT id, name || CASE WHEN row_number() OVER (PARTITION BY name ORDER BY id) > 1
                                THEN ' (number ' || id || ')' ELSE '' END,
               CASE WHEN id IN (SELECT community FROM exports WHERE digest = {_SAMPLE_IN_FORMAT_1})
                         AND id NOT IN (SELECT place FROM placed) THEN 'sample' ELSE 'named' END
        FROM guessed WHERE id IN (SELECT community FROM decisions UNION SELECT place FROM placed)""",
    """INSERT INTO communities (id, name, kind, follows)
       SELECT place, name, 'file', community FROM placed WHERE place IS NOT community""",
    f"""INSERT INTO communities (name, kind, follows)
        SELECT 'Sample town', 'sample', id FROM communities
        WHERE kind = 'named' AND id IN (SELECT community FROM exports WHERE digest = {_SAMPLE_IN_FORMAT_1})""",
    """INSERT INTO additions (community, folder, name, digest, posts, source, details, at)
       SELECT place, digest, name, digest, posts, source, details, at FROM placed""",
    "UPDATE communities SET used = 1 WHERE id = (SELECT community FROM additions ORDER BY at DESC, id DESC LIMIT 1)",
    "DELETE FROM exports WHERE community NOT IN (SELECT id FROM communities)",
    *(f"DROP TABLE {table}" for table in ("placed", "guessed", "datasets", "marks")),
)

MIGRATIONS = (_FORMAT_1, _FORMAT_2)
