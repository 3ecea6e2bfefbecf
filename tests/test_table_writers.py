"""CSV, TSV and XLSX output."""

import csv
from dataclasses import replace

import openpyxl
import pytest
from helpers import relation, span
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from causelink.result import EventLink, Result
from causelink.writers import cells
from causelink.writers.csv import write_csv, write_tsv
from causelink.writers.rows import COLUMNS, CONTEXT_CHARACTERS, result_rows
from causelink.writers.xlsx import write_xlsx

TEXT = "All was calm. The café flooded. This may have prevented\nthe sale. Nobody minded."
FOUND = replace(
    relation(TEXT, "This", "the sale", "prevented", 0.75),
    stance="hedged",
    polarity="prevents",
    page=2,
    cause_referent=span(TEXT, "The café flooded"),
)
RESULT = Result(
    id="n1",
    source="notes.csv",
    text=TEXT,
    relations=(FOUND,),
    events=(span(TEXT, "flooded"), span(TEXT, "sale")),
    event_links=(EventLink(cause=0, effect=1, score=0.5),),
)


def noted(**meta):
    return replace(RESULT, meta=meta, event_links=())


def table(tmp_path, suffix, results):
    """Write the results and read the first sheet back, as a header and rows."""
    path = tmp_path / f"out{suffix}"
    {".csv": write_csv, ".tsv": write_tsv, ".xlsx": write_xlsx}[suffix](results, path)
    if suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path, data_only=True).active.values
    else:
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file, delimiter="," if suffix == ".csv" else "\t")
    return list(header), [dict(zip(header, row, strict=True)) for row in rows]


def test_a_row_for_each_relation_and_link():
    first, link = result_rows(RESULT)
    assert first == {
        **{"id": "n1", "source": "notes.csv", "page": 2, "kind": "relation", "score": 0.75},
        **{"cause": "This", "signal": "prevented", "effect": "the sale"},
        **{"stance": "hedged", "polarity": "prevents"},
        "sentence": "This may have prevented\nthe sale.",
        **{"cause_referent": "The café flooded", "effect_referent": None},
        **{"cause_start": 32, "cause_end": 36, "signal_start": 46, "signal_end": 55},
        **{"effect_start": 56, "effect_end": 64},
    }
    assert list(first) == list(link) == list(COLUMNS)
    assert (link["kind"], link["cause"], link["effect_start"]) == ("event_link", "flooded", 60)
    assert link["sentence"] == "The café flooded. This may have prevented\nthe sale."


def test_an_endless_sentence_is_not_repeated_in_every_row():
    text = "on and " * 2000 + "fog hid it " + "on and " * 2000
    (row,) = result_rows(Result(id="a", text=text, relations=(relation(text, "fog", "it"),)))
    assert row["sentence"][0] == row["sentence"][-1] == "…"
    assert len(row["sentence"]) == 2 * CONTEXT_CHARACTERS + len("…fog hid it…")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_columns_that_differ_or_collide(tmp_path, suffix):
    results = [noted(site="Leith", Score="high"), noted(**{"meta.Score": "x", "tags": ["é", 1]})]
    header, (first, second) = table(tmp_path, suffix, results)
    assert header == [*COLUMNS, "site", "meta.Score", "meta.meta.Score", "tags"]
    assert (float(first["score"]), first["meta.Score"], second["tags"]) == (
        0.75,
        "high",
        '["é", 1]',
    )
    assert first["sentence"] == "This may have prevented\nthe sale." and not second["site"]
    assert table(tmp_path, suffix, [Result(id="a", text="Calm.")]) == (list(COLUMNS), [])


FORMULAS = ["=1+1", "+44 20", "-2+3", "@SUM(A1)", "\t=1", "\rx", " =1"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_csv_disarms_formulas_but_not_numbers(tmp_path, suffix):
    values = [*FORMULAS, -5, -0.5, "-12.5"]
    _, rows = table(tmp_path, suffix, [noted(**{"=x": value}) for value in values])
    assert [row["'=x"] for row in rows] == [
        *(f"'{text}" for text in FORMULAS),
        "-5",
        "-0.5",
        "-12.5",
    ]


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    values = [*FORMULAS, "#N/A", "007", -5, -0.5, True]
    _, rows = table(tmp_path, ".xlsx", [noted(**{"=x": value}) for value in [*values, 2**60]])
    assert [row["=x"] for row in rows] == [*values, str(2**60)]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n", "b"}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_characters_that_no_table_holds_are_spelt_out(tmp_path, caplog, suffix):
    _, rows = table(tmp_path, suffix, [noted(x="a\0b\ud83d")] * 2)
    assert rows[0]["x"] == "a\\u0000b\\ud83d" and len(caplog.messages) == 1


@settings(max_examples=25)
@given(values=st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1)), max_size=6))
def test_any_text_survives(tmp_path_factory, values):
    values = [f"a{value}" for value in (*values, "\x1b\r\n\uffff", "_x0041_", "_x0041\x01")]
    results = [noted(x=value) for value in values]
    folder = tmp_path_factory.getbasetemp()
    assert [row["x"] for row in table(folder, ".csv", results)[1]] == values
    assert [unescape(row["x"]) for row in table(folder, ".xlsx", results)[1]] == values


def test_a_cell_too_long_for_excel_is_kept_whole(tmp_path, caplog):
    long = "".join(f"{n} 😀" for n in range(5200))
    assert len(long) < cells.EXCEL_CELL_UNITS
    _, (row,) = table(tmp_path, ".xlsx", [noted(x=long)])
    _, *pieces = openpyxl.load_workbook(tmp_path / "out.xlsx")["long cells"].values
    assert row["x"].startswith("0 😀") and row["x"].endswith("[whole on sheet 'long cells']")
    assert {piece[:2] for piece in pieces} == {("relations", "T2")}
    assert "".join(piece[2] for piece in pieces) == long
    assert table(tmp_path, ".csv", [noted(x=long)])[1][0]["x"] == long
    assert len(caplog.messages) == 2


def test_rows_and_columns_beyond_excels_limits_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "EXCEL_ROWS", 3)
    monkeypatch.setattr(cells, "EXCEL_COLUMNS", len(COLUMNS) + 2)
    table(tmp_path, ".xlsx", [noted(n=n, a=1, b=2) for n in range(3)])
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    header, others = ("n", "meta.others"), '{"a": 1, "b": 2}'
    assert {sheet.title: [row[-2:] for row in sheet.values] for sheet in book} == {
        "relations": [header, (0, others), (1, others)],
        "relations 2": [header, (2, others)],
    }
