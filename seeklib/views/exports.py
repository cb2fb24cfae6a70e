"""Tables as files that a spreadsheet opens safely, and networks for Gephi."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from seeklib.base.errors import SeeklibError
from seeklib.numerics.arrays import Matrix

_EXCEL_ROWS = 1_048_575
_FORMULA_START = r"\s*[=+\-@＝＋－＠]|[\t\r]"
_SIGNED_FIGURE = r"[+\-]\d[\d,]*(?:\.\d+)?(?:e[+\-]?\d+)?%?(?:(?: \(|, )[a-z\d .,()<=%+\-]*)?"
"""Such as -1e-05 or "-0.35 (-0.61 to -0.09)". With no word before a bracket, it can call no function."""


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    lists = [
        name for name in table if table[name].dtype == object or isinstance(table[name].dtype, pd.CategoricalDtype)
    ]
    joined = {
        name: table[name].map(lambda cell: " ".join(cell) if isinstance(cell, list | tuple) else cell) for name in lists
    }
    return table.assign(**{name: column.astype("str") for name, column in joined.items()})


def to_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers are left alone."""
    table = _flat(table)
    for name in table:
        if isinstance(table[name].dtype, pd.DatetimeTZDtype):
            table[name] = table[name].dt.strftime("%Y-%m-%dT%H:%M:%SZ")
        elif pd.api.types.is_string_dtype(table[name]):
            table[name] = _defused(table[name])
    stream = io.BytesIO()
    stream.write(
        pd.DataFrame(columns=_defused(pd.Series(table.columns, dtype="str")))
        .to_csv(index=False, lineterminator="\n")
        .encode()
    )
    # Arrow's writer emits stray memory for a column whose first chunk is empty.
    rows = pa.Table.from_pandas(table, preserve_index=False).combine_chunks()
    if len(rows):
        pyarrow.csv.write_csv(rows, stream, pyarrow.csv.WriteOptions(include_header=False))
    return stream.getvalue()


def _defused(texts: pd.Series) -> pd.Series:
    distinct = texts.drop_duplicates()  # a column of ids repeats a few, millions of times
    risky = distinct[distinct.str.match(_FORMULA_START)]
    harmless = risky.str.fullmatch(_SIGNED_FIGURE) & ~risky.str.contains(r"[a-z] *\(")
    return texts if harmless.all() else texts.mask(texts.isin(risky[~harmless]), "'" + texts)


def restored(texts: pd.Series) -> pd.Series:
    """Texts that `to_csv` wrote, without the apostrophes that it added."""
    return texts.str.replace(f"^'({_FORMULA_START})", r"\1", regex=True)


def to_excel(table: pd.DataFrame) -> bytes:
    """Text is written as text, so ids stay exact and nothing becomes a formula or a link."""
    import xlsxwriter

    if len(table) > _EXCEL_ROWS:
        raise SeeklibError(f"Excel holds {_EXCEL_ROWS:,} rows, and this table has {len(table):,}. Use CSV.")
    stream = io.BytesIO()
    table = _flat(table)
    with xlsxwriter.Workbook(stream, {"remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm"}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(
            str, lambda sheet, row, column, text, *style: sheet.write_string(row, column, text[:32_767], *style)
        )
        sheet.write_row(0, 0, [str(name) for name in table], workbook.add_format({"bold": True}))
        cells = table.replace([np.inf, -np.inf], np.nan).astype(object)
        for number, row in enumerate(cells.where(cells.notna(), None).to_numpy().tolist(), 1):
            sheet.write_row(
                number, 0, [cell.to_pydatetime() if isinstance(cell, pd.Timestamp) else cell for cell in row]
            )
        sheet.freeze_panes(1, 0)
        sheet.autofit(400)
    return stream.getvalue()


def to_gexf(nodes: pd.DataFrame, ties: Matrix) -> bytes:
    """`nodes` has a `label` and any other attributes; `ties` has row i, column j for a tie from node i to node j."""
    import networkx as nx

    graph = nx.from_scipy_sparse_array(ties.astype(float), create_using=nx.DiGraph)
    nodes = nodes.replace(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", regex=True)  # XML cannot hold them
    for node, values in enumerate(nodes.to_dict("records")):
        graph.nodes[node].update((name, value) for name, value in values.items() if pd.notna(value))
    stream = io.BytesIO()
    nx.write_gexf(graph, stream)
    return stream.getvalue()
