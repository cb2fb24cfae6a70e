"""Any table, as the posts, people, ties or labels that it holds."""

from dataclasses import replace

import pandas as pd

from seeklib.base.errors import SeeklibError
from seeklib.corpus.schema import COLUMNS, REQUIRED, as_flags, parsed
from seeklib.readers import content, post_table
from seeklib.readers.columns import guess, is_known, plain
from seeklib.readers.errors import MissingColumnsError, Preview, UnrecognisedError, showing
from seeklib.readers.grids import Grid
from seeklib.readers.platforms import stackexchange
from seeklib.readers.rows import Rows

_POSTS_NEED = {"author_id": ("author_id", "author_name"), "created_at": ("created_at",), "text": ("text", "title")}
_LIST_TITLES = {"ids", "handles", "accounts", "advocates", "users", "usernames", "names", "people", "questions"}


def read(grid: Grid, rows: Rows, table: str | None = None) -> None:
    """Add `grid` to `rows` as `table`. Without that, its name says which table it is; failing that, its columns do."""
    is_asked_for = table is not None
    table = table or (grid.name if grid.name in COLUMNS else None)
    with showing(_preview(grid, grid.top(), table or "posts") if grid.first_rows else None):
        header_row = rows.options.header_row
        if header_row and grid.header_row and header_row > len(grid.first_rows) and (is_asked_for or table is None):
            raise SeeklibError(f"It has no row {header_row} to take as its header.")
        frame = _without_filler(grid.read().rename(columns=str))
        table = table or _table_by_content(frame, grid.name, rows)
    if table == "posts":
        _read_posts(frame, _preview(grid, frame, table), rows)
        return
    if table not in ("people", "ties") and not header_row and _lacks_header(frame):
        frame = _with_header_as_row(frame)
        grid = replace(grid, header_row=None)
    preview = _corrected(_preview(grid, frame, table), rows.options.columns if is_asked_for else {})
    if is_asked_for:
        rows.previews.append(preview)
    with showing(preview):
        rows.frames[table].append(_side_table(frame, table, preview.mapping, rows))


def _preview(grid: Grid, frame: pd.DataFrame, table: str) -> Preview:
    fields = "labels" if table in ("advocates", "rhetorical") else table
    top = frame.head(5).astype(object).infer_objects()  # even a copy of Arrow's rows keeps whole columns in memory
    return Preview(top, guess(fields, frame.columns), {}, fields, grid.header_row, grid.first_rows)


def _corrected(preview: Preview, corrections: dict[str, str]) -> Preview:
    with showing(preview):
        mapping = guess(preview.table, preview.rows.columns, corrections)
    if preview.table == "people" and "name" in mapping:
        mapping.setdefault("person_id", mapping["name"])
    if preview.table == "labels" and len(preview.rows.columns) == 1:
        mapping = {"id": preview.rows.columns[0]}
    return replace(preview, mapping=mapping, corrections=corrections)


def _missing_columns(missing: list[str], frame: pd.DataFrame) -> MissingColumnsError:
    return MissingColumnsError(
        f"No column was recognised as {' or '.join(missing)}. Its columns are: {', '.join(frame.columns[:30])}.",
        advice=f"Say which with --map {missing[0]}=COLUMN.",
    )


def _side_table(frame: pd.DataFrame, table: str, mapping: dict[str, str], rows: Rows) -> pd.DataFrame:
    named = pd.DataFrame({field: frame[column] for field, column in mapping.items() if column}, index=frame.index)
    if "label" in COLUMNS[table] and (len(frame.columns) == 1 or mapping.get("label") == ""):
        named["label"] = True  # a bare list names the ones that are
    if missing := [field for field in REQUIRED[table] if field not in named]:
        error = _missing_columns(missing, frame)
        error.advice = f"Name the column {missing[0]}."  # --map is for posts
        raise error
    if "created_at" in named:
        named["created_at"] = parsed(named.created_at, "time", rows.notes, rows.options.date_order)
    # The other columns stay, for a caller that knows more of them.
    return named.join(frame[[column for column in frame if column not in {*mapping, *mapping.values()}]])


def _lacks_header(labels: pd.DataFrame) -> bool:
    """Whether the first line of a list of ids, or of ids and labels, is one of them."""
    names = list(labels.columns)
    if len(names) == 1:
        is_title = is_known(names[0]) or plain(names[0]) in _LIST_TITLES
        return names[0].startswith("@") or not is_title
    is_one_line = labels.empty and not any(map(is_known, names))
    return is_one_line or as_flags(pd.Series(names[1:2])).notna().any()


def _with_header_as_row(labels: pd.DataFrame) -> pd.DataFrame:
    names = list(labels.columns)
    if labels.empty and as_flags(pd.Series(names[1:2])).isna().all():  # one line, such as "@ann, @bob"
        return pd.DataFrame({"id": names})
    labels = pd.concat([pd.DataFrame([names], columns=names), labels], ignore_index=True)
    return labels.rename(columns=dict(zip(names, ("id", "label", "note"), strict=False)))


def _without_filler(frame: pd.DataFrame) -> pd.DataFrame:
    """Less its empty rows, and the header again where files were joined."""
    if not all(dtype == "str" for dtype in frame.dtypes):
        return frame
    empty = pd.Series(True, frame.index)
    header = pd.Series(True, frame.index)
    for column in frame:
        cells = frame[column][empty | header].str.strip("\ufeff \t").fillna("")
        empty &= (cells == "").reindex(frame.index, fill_value=False)
        header &= cells.isin([column, ""]).reindex(frame.index, fill_value=False)
    return frame[~(empty | header)]


def _table_by_content(frame: pd.DataFrame, name: str, rows: Rows) -> str:
    posts = guess("posts", frame.columns)
    if {"text", "title"} & set(posts) or _has_corrected_columns(frame, rows):
        return "posts"
    if {"source", "target"} <= set(guess("ties", frame.columns)):
        return "ties"
    if "label" in guess("labels", frame.columns):
        for table, hint in (("advocates", "advoca"), ("rhetorical", "rhetoric")):
            if hint in " ".join([name, *frame.columns]).lower():
                return table
        raise UnrecognisedError(
            "It holds labels, but does not say of what. Name it advocates or rhetorical.",
            advice="Or pass it with --labels.",
        )
    if "created_at" not in posts and {"person_id", "name"} <= set(guess("people", frame.columns)):
        return "people"
    return "posts"


def _has_corrected_columns(frame: pd.DataFrame, rows: Rows) -> bool:
    named = {plain(column) for column in rows.options.columns.values() if column}
    return bool(rows.options.recall(list(frame.columns))) or (bool(named) and named <= set(map(plain, frame.columns)))


def _read_posts(frame: pd.DataFrame, preview: Preview, rows: Rows) -> None:
    given = rows.options.columns
    if not given and stackexchange.is_table(frame):
        rows.frames["posts"].append(stackexchange.posts(frame))
        return
    recalled = {
        field: column
        for field, column in rows.options.recall(list(frame.columns)).items()
        if field not in given and not (column and column in given.values())
    }
    rows.notes.add(
        "Columns read as you corrected them earlier", [f"{field}={column}" for field, column in recalled.items()]
    )
    preview = _corrected(preview, recalled | given)
    if "synthetic" not in frame.attrs:  # or seeklib wrote the table, and its columns mean what they say
        preview = replace(preview, mapping=content.refined(frame, preview.mapping, preview.corrections, rows.notes))
    with showing(preview):
        if missing := [need for need, fields in _POSTS_NEED.items() if not set(fields) & set(preview.mapping)]:
            if len(frame) == 1 and not preview.first_rows and not preview.mapping and rows.files:
                raise UnrecognisedError("It is a single record, and no table or export that seeklib reads.")
            if len(frame.columns) == 1 and not rows.options.header_row:
                raise UnrecognisedError("It is text without columns, and no export that seeklib reads.")
            raise _missing_columns(missing, frame)
        post_table.read(frame, preview.mapping, rows)
    rows.previews.append(preview)
