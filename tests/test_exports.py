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


def test_a_table_whose_first_part_is_empty_reads_back():
    labels = pd.DataFrame({"id": ["a", "b"], "label": [1, 0], "note": ["- twice", "ok"]})
    table = pd.concat([labels[:0], labels], ignore_index=True)
    again = pd.read_csv(io.BytesIO(exports.to_csv(table)))
    pd.testing.assert_frame_equal(again.assign(note=exports.restored(again.note)), labels)
    assert exports.to_csv(labels[:0]) == b"id,label,note\n"


def test_signed_figures_stay_as_they_are_shown():
    figures = ["-1e-05", "-0.35 (-0.61 to -0.09)", "+0.012, p < 0.001", "-12%", "-1,200"]
    formulae = ["-1 (sum(a1))", "-1+1", "-1, a!b", "-1 (cmd|x)"]
    table = pd.read_csv(io.BytesIO(exports.to_csv(pd.DataFrame({"cell": figures + formulae}))))
    assert list(table.cell) == figures + ["'" + formula for formula in formulae]
