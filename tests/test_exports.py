import io

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd

from seeklib.numerics.arrays import Matrix
from seeklib.views import exports

CELLS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", " =1", "{=1}", "1201505319257403393", "007", "-1", "https://a.org"]
TABLE = pd.DataFrame({"=id": CELLS, "score": -0.5})


def test_csv_holds_no_formula():
    table = pd.read_csv(io.BytesIO(exports.to_csv(TABLE)), dtype=str)
    assert list(table["'=id"]) == ["'" + cell for cell in CELLS[:6]] + CELLS[6:] and set(table.score) == {"-0.5"}


def test_excel_holds_text_as_text():
    sheet = openpyxl.load_workbook(io.BytesIO(exports.to_excel(TABLE))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=id", *CELLS]
    ]
    assert sheet["B2"].value == -0.5


def test_gexf_holds_the_ties_and_attributes():
    nodes = pd.DataFrame({"label": ["<a>\x01", "b"], "score": [0.25, np.nan]})
    graph = nx.read_gexf(io.BytesIO(exports.to_gexf(nodes, Matrix(np.array([[0, 2], [0, 0]])))))
    assert dict(graph.nodes(data=True)) == {"0": {"label": "<a>", "score": 0.25}, "1": {"label": "b"}}
    assert list(graph.edges(data="weight")) == [("0", "1", 2)]
