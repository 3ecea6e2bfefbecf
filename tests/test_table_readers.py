"""CSV, TSV, XLSX and JSON as people save them."""

import csv
import datetime
import gzip
import io
import json
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import read, texts, workbook

from causelink.readers import limits, rows
from causelink.readers.inputs import ReadOptions, read_source

ROWS = [
    ["id", "text", "site"],
    ["a", "The café closed; its oven broke.", "Zürich"],
    ["b", 'Fog, then "heavy" rain\r\ndelayed it.', ""],
]
EXPECTED = [(row[0], row[1], {"site": row[2]}) for row in ROWS[1:]]


def saved(table=ROWS, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(table)
    return out.getvalue()


def contents(documents):
    return [(d.id, d.text, d.meta) for d in documents]


def edited(book, old, new):
    """The workbook with a change to the XML of its first sheet."""
    with (
        zipfile.ZipFile(io.BytesIO(book)) as source,
        zipfile.ZipFile(out := io.BytesIO(), "w") as z,
    ):
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            z.writestr(name, source.read(name).replace(old, new))
    return out.getvalue()


AS_SAVED = {
    **{
        encoding: saved().encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
    },
    **{f"delimiter {d!r}": saved(delimiter=d) for d in ";\t|"},
    "old Mac lines": saved(lineterminator="\r"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "sep line": "sep=^\r\n" + saved(delimiter="^"),
    "titles": "Incidents, March, north\n\nExported;2024\n" + saved(delimiter=";"),
    "a title as wide": "Incidents, March, north\n" + saved(),
    "a title with a lone quote": '"Incidents\n' + saved(),
    "empty rows": saved([[], ROWS[0], ["", " ", ""], ROWS[1], [], ROWS[2], ["", "", ""]]),
    "empty columns": saved([["", *row, "", ""] for row in ROWS]),
    "letter case and spaces": saved([[" ID", "Text\u00a0", "site "], *ROWS[1:]]),
    "files joined": saved(ROWS[:2]) + "\ufeff" + saved([ROWS[0], ROWS[2]]),
    "a short row": saved([*ROWS[:2], ROWS[2][:2]]),
    "gzip": gzip.compress(saved().encode("utf-16")),
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_table_gives_the_same_however_it_was_saved(tmp_path, how):
    name = "A.CSV.GZ" if how == "gzip" else "A.CSV"
    assert contents(read(tmp_path / name, AS_SAVED[how])) == EXPECTED


@pytest.mark.parametrize(
    ("name", "table", "expected"),
    [
        ("a.csv", 'id, text\n1, "Fog, rain"\n', ["Fog, rain"]),
        ("a.csv", "id,text\n1,  Fog \n", ["  Fog "]),
        ("a.csv", 'text\nFog, rain; hail\n"Two\nlines"\n', ["Fog, rain; hail", "Two\nlines"]),
        ("a.csv", 'id,text\n1,"Big" storm\n2,A 5" pipe\n', ['"Big" storm', 'A 5" pipe']),
        ("a.csv", 'id,text\n1,"Say \\"go\\", then run"\n', ['Say "go", then run']),
        ("a.tsv", 'id\ttext\n1\t"Stop, he said\n2\t"Go" on\n', ['"Stop, he said', '"Go" on']),
        ("a.csv", f"id,text\n1,{'x' * 700_000}\n2,y", ["x" * 700_000, "y"]),
    ],
    ids=range(7),
)
def test_cells_keep_their_text(tmp_path, name, table, expected):
    assert texts(read(tmp_path / name, table)) == expected


def test_columns_are_named_loosely_and_ids_default_to_the_line(tmp_path):
    table = 'Report\n"Incident\nNotes",Ref no\n"Fog\nfell",\nIce,7\n'
    first, second = read(tmp_path / "a.csv", table, text_column="incident_notes", id_column="REFNO")
    assert (first.id, first.text, second.id) == (f"{tmp_path}/a.csv:4", "Fog\nfell", "7")


def test_repeated_and_empty_headers_lose_no_cell(tmp_path):
    (document,) = read(tmp_path / "a.csv", ",text,note,note,note (2),column 1\n0,Fog,a,b,c,d\n")
    assert document.meta == {
        **{"note": "a", "note (3)": "b", "note (2)": "c", "column 1": "d", "column 1+": "0"}
    }


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ('2,"Open quote', "line 3: a quoted cell is not closed"),
        ("2,Fog, then rain", "line 3: 3 cells under 2 columns"),
        ("2," + "x" * 60, "line 3: longer than the limit of 50 characters"),
    ],
)
@pytest.mark.parametrize("last", ["4,Hail", '4,"Hail\n"'])
def test_a_bad_row_is_named_and_the_rest_go_on(tmp_path, monkeypatch, bad, message, last):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 50)
    first, error, *rest = read(tmp_path / "a.csv", f"id,text\n1,Ice\n{bad}\n3,Wind\n{last}\n")
    assert message in error
    assert [(d.id, d.text.strip()) for d in (first, *rest)] == [
        *(("1", "Ice"), ("3", "Wind"), ("4", "Hail"))
    ]


def test_a_row_that_ends_before_its_text_is_warned_of(tmp_path, caplog):
    assert texts(read(tmp_path / "a.csv", "id,text\n1,Fog\nand rain\nmore\n")) == ["Fog", "", ""]
    assert [("line 3" in message) for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("Title\nref;body\n1;a, b, c\n", {}, "no column 'text' (found: 'ref', 'body')"),
        ("n,kind,body\n1,text,Fog\n", {}, "no column 'text' (found: 'n', 'kind', 'body')"),
        ("text,n,text\na,1,b\n", {}, "2 columns could each be 'text' (found: 'text', 'n', 'text')"),
        ("text,n\na,1\n", {"id_column": "ref"}, "no column 'ref' (found: 'text', 'n')"),
        ("text" + ",c" * 20_000, {}, "limit of 16,384 columns"),
        ("\n", {}, "it is empty"),
    ],
    ids=range(6),
)
def test_an_ambiguous_table_gets_one_message(tmp_path, table, options, message):
    (error,) = read(tmp_path / "a.csv", table, **options)
    assert message in error


def test_bad_rows_before_the_first_good_one_are_all_accounted_for(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "HELD_ERRORS", 2)
    one, two, more, good = read(tmp_path / "a.jsonl", "x\n" * 5 + '{"text": "Fog"}')
    assert "line 1" in one and "line 2" in two and "next 3 lines" in more and good.text == "Fog"
    (error,) = read(tmp_path / "a.jsonl", "x\n" * 5)
    assert "None of its 5 lines" in error


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl.gz"])
def test_rows_stream(tmp_path, name):
    text = "Fog delayed the ferry. " * 500
    table = f"text\n{f'{text}{chr(10)}' * 1500}"
    if name != "a.csv":
        table = gzip.compress(f'{{"text": "{text}"}}\n'.encode() * 1500, 1)
    (tmp_path / name).write_bytes(table.encode() if name == "a.csv" else table)
    tracemalloc.start()
    size = sum(len(d.text) for d in read_source(str(tmp_path / name), ReadOptions()))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size == 1500 * len(text) and peak < size / 2


OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
JSON_SHAPES = {
    "a list": json.dumps(OBJECTS, indent=2),
    "lines": "".join(json.dumps(row) + "\r\n" for row in OBJECTS),
    "jq": "\n".join(json.dumps(row, indent=2) for row in OBJECTS),
    "wrapped": json.dumps({"links": [{"to": "x"}], "data": OBJECTS}, indent=2),
    "pandas": json.dumps(
        {k: dict(enumerate(row[k] for row in OBJECTS)) for k in ROWS[0]}, indent=1
    ),
    "by id": json.dumps({i: {"text": text, "site": site} for i, text, site in ROWS[1:]}, indent=1),
}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("shape", JSON_SHAPES)
def test_json_shapes(tmp_path, name, shape):
    assert contents(read(tmp_path / name, JSON_SHAPES[shape])) == EXPECTED


def test_json_items_and_errors(tmp_path):
    path = tmp_path / "a.json"
    plain, error, row = read(path, '["Fog", 5, {"text": "Ice", "id": 7.0}]')
    assert (plain.id, plain.text, row.id) == (f"{path}:1", "Fog", "7") and "item 2" in error
    assert texts(read(path, '{"text": "Fog", "tags": [{"a": 1}]}')) == ["Fog"]
    assert "line 2: not valid JSON" in read(path, '[{"text": "Fog"},\n]')[0]
    assert "'a', 'b' could each be" in read(path, '{"a": [{"text": ""}], "b": [{"text": ""}]}')[0]
    assert "(found: 'body')" in read(path, '{"data": [{"body": "Fog"}]}')[0]


def test_a_sheet_with_a_title_gaps_and_wrong_dimensions(tmp_path):
    table = [["Incidents"], [], *([None, *row] for row in ROWS[:2]), [], [None, *ROWS[2]]]
    book = edited(workbook(Cover=table), b'<dimension ref="A1:D6"/>', b'<dimension ref="A1"/>')
    assert contents(read(tmp_path / "a.XLSX", book)) == [
        *(EXPECTED[0], (*EXPECTED[1][:2], {"site": None}))
    ]


def test_cells_of_every_type(tmp_path):
    cells = {
        "text": (404, None),
        "id": (7.0, None),
        "day": (datetime.date(2024, 3, 1), "2024-03-01"),
        "moment": (datetime.datetime(2024, 3, 1, 9, 30), "2024-03-01T09:30:00"),
        "time": (datetime.time(9, 30), "09:30:00"),
        "outage": (datetime.timedelta(hours=26, minutes=5), "26:05:00"),
        2024: (-1.5, -1.5),
        "open": (True, True),
        "note": ("a_x000D_b", "a\rb"),
        "sum": ("=1+1", "=1+1"),
    }
    book = workbook(S=[list(cells), [*(cell for cell, _ in cells.values()), "beyond"]])
    meta = {str(name): value for name, (_, value) in cells.items() if value}
    assert contents(read(tmp_path / "a.xlsx", book)) == [
        ("7", "404", meta | {"column 11": "beyond"})
    ]


def test_a_formula_gives_its_saved_result(tmp_path):
    book = workbook(S=[["text"], ["Ice"], ["=B1"], ["=B2"], ["Hail"], ["=B3", 1]])
    book = edited(book, b'"A3"><f>B1</f><v></v>', b'"A3" t="str"><f>B1</f><v>Fog</v>')
    book = edited(book, b'"A6"><f>', b'"A6" t="str"><f>')
    ice, fog, error, *rest = read(tmp_path / "a.xlsx", book)
    assert texts([ice, fog, *rest]) == ["Ice", "Fog", "Hail", ""]
    assert "row 4: its text is a formula whose result was not saved" in error


def test_choosing_a_sheet(tmp_path):
    path = tmp_path / "a.xlsx"
    sheets = {"Notes": [["about"]], "North": [["text", "n"], ["Fog"]], "South": [["Text"], ["Ice"]]}
    book = workbook(**sheets)
    assert "sheet 'North': 'text', 'n'; sheet 'South': 'Text'). Name" in read(path, book)[0]
    assert texts(read(path, book, sheet="south") + read(path, book, sheet="2")) == ["Ice", "Fog"]
    assert "no sheet 'West' (found: 'Notes', 'North', 'South')" in read(path, book, sheet="West")[0]
    assert "no column 'text' (found: 'about')" in read(path, book, sheet="Notes")[0]
    assert "no sheet has a column 'body' (found: sheet" in read(path, book, text_column="body")[0]
    assert texts(read(path, workbook(hidden=["North"], **sheets))) == ["Ice"]


def test_workbooks_that_cannot_be_read(tmp_path):
    book = workbook(S=ROWS)
    for data, message in [
        (book[:-30], "damaged"),
        (edited(book, b"</sheetData>", b"</sheet"), "damaged"),
        (edited(book, b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet'), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    ]:
        (error,) = read(tmp_path / "a.xlsx", data)
        assert message in error


@given(
    cells=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), max_size=5),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_cell_comes_back_unchanged(tmp_path_factory, cells, delimiter, encoding):
    table = saved([["id", "text"], *enumerate(cells)], delimiter=delimiter).encode(encoding)
    assert texts(read(tmp_path_factory.getbasetemp() / "any.csv", table)) == cells
