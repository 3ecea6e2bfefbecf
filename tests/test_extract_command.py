import io
import os
import pty
import subprocess
import sys

import openpyxl
import pytest
from helpers import records, run, write_jsonl
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from runs_helpers import load_small_once

from causelink.cli import progress
from causelink.runs.formats import FORMATS

TEXT = "The café closed because its oven broke."


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_small_once(monkeypatch)


def test_the_record(tmp_path):
    (tmp_path / "note.txt").write_text(TEXT, encoding="utf-8")
    result = run("extract", "note.txt", "--tasks", "spans")
    (record,) = records(result.stdout)
    assert 0.5 < record["relations"][0].pop("score") <= 1
    assert (result.exit_code, result.stderr) == (0, "")
    assert record == {
        "schema": 1,
        "id": "note.txt",
        "source": "note.txt",
        "meta": {},
        "text": TEXT,
        "relations": [
            {
                "cause": {"start": 24, "end": 38, "text": "its oven broke"},
                "effect": {"start": 0, "end": 15, "text": "The café closed"},
                "signal": {"start": 16, "end": 23, "text": "because"},
                "stance": "asserted",
                "polarity": "causes",
                "page": None,
                "cause_referent": None,
                "effect_referent": None,
            }
        ],
        "events": [],
        "event_links": [],
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_comes_back_unchanged(tmp_path, encoding):
    text = f"# Title\r\n\r\n  {TEXT}\r\n"
    (tmp_path / "NOTE.TXT").write_bytes(text.encode(encoding))
    (record,) = records(run("extract", "NOTE.TXT").stdout)
    assert record["text"] == text
    assert [r["effect"]["text"] for r in record["relations"]] == ["The café closed"]


def test_folders_standard_input_and_text_in_order(tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    for name in ("in/b.txt", "in/a.md", "in/sub/c.txt", "in/.hidden.txt", "in/photo.png"):
        (tmp_path / name).write_text("")
    result = run("extract", "in", "-", "--text", "", stdin=TEXT)
    assert [(r["id"], len(r["relations"])) for r in records(result.stdout)] == [
        *(("in/a.md", 0), ("in/b.txt", 0), ("in/sub/c.txt", 0), ("-", 1), ("text:1", 0))
    ]
    assert result.exit_code == 0 and "photo.png" in result.stderr


def test_jsonl_columns_and_meta(tmp_path):
    rows = [
        {"ID": 7, " Text": TEXT, "year": 2020, "gap": float("nan")},
        {"text": None},
        {"text": "a\u2028b \ud83d"},
    ]
    path = write_jsonl(tmp_path / "rows.jsonl", rows)
    first, empty, odd = records(run("extract", "rows.jsonl").stdout)
    assert (first["id"], first["meta"]) == ("7", {"year": 2020, "gap": None})
    assert (empty["id"], empty["text"], odd["text"]) == ("rows.jsonl:2", "", rows[2]["text"])
    assert records(run("extract", "-", stdin=path.read_text()).stdout)[0]["text"] == TEXT
    write_jsonl(path, [{"body": TEXT, "key": "k", "id": 1}])
    (named,) = records(run("extract", path, "--text-column", "Body", "--id-column", "key").stdout)
    assert (named["id"], named["text"], named["meta"]) == ("k", TEXT, {"id": 1})


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("gone.txt", None, "gone.txt: no such file"),
        ("a.jsonl", b"{broken\n", "a.jsonl, line 1: not valid JSON"),
        ("a.jsonl", b"\n[1]\n", "a.jsonl, line 2: not a JSON object"),
        ("a.jsonl", b"[" * 100_000, "nested too deeply"),
        ("a.jsonl", b'{"body": "x"}\n' * 50, "no column 'text' (found: 'body')"),
        ("a.jsonl", b'{"text": [1]}', "not a string"),
        ("a.jsonl", b'{"Text": "a", "TEXT": "b"}', "could each be 'text'"),
        ("a.txt", b"\x89PNG\0\0", "binary data"),
        ("a.txt", b"\x81\x8d", "not valid UTF-8"),
        ("a.rtf", b"{\\rtf1}", ".rtf files cannot be read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_input_gets_one_message_and_the_rest_goes_on(tmp_path, name, contents, message):
    if contents:
        (tmp_path / name).write_bytes(contents)
    result = run("extract", name, "--text", TEXT)
    assert result.exit_code == 1
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert [record["text"] for record in records(result.stdout)] == [TEXT]


def test_good_lines_survive_a_bad_one(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "one"}\nbroken\n{"text": "three"}\n')
    result = run("extract", "a.jsonl", "-o", "out.jsonl")
    assert result.exit_code == 1
    assert "documents 2, relations 0, event links 0, failures 1" in result.stderr
    assert [r["text"] for r in records((tmp_path / "out.jsonl").read_text())] == ["one", "three"]


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--model", "smal", "no model 'smal'"),
        ("--model", ".", "not a model folder"),
        ("--domain", "law", "general, finance"),
        ("--threshold", "nan", "between 0 and 1"),
        ("--tasks", "spans,moods", "'moods'"),
        ("--encoding", "runic", "no encoding 'runic'"),
        ("-o", "out.xyz", ".jsonl"),
        ("-o", "nowhere/out.jsonl", "folder that exists"),
    ],
)
def test_wrong_set_up(option, value, message):
    result = run("extract", "--text", TEXT, option, value)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_neither_an_input_nor_an_earlier_output_is_destroyed(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": TEXT}])
    before = path.read_text()
    assert run("extract", ".", "-o", "a.jsonl").exit_code == 2
    assert run("extract", "gone.txt", "-o", "a.jsonl").exit_code == 1
    assert path.read_text() == before and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", [*FORMATS, ".CSV"])
def test_every_output_format(tmp_path, suffix):
    result = run("extract", "--text", TEXT, "--text", "", "-o", f"out{suffix}")
    assert result.exit_code == 0
    assert f"Wrote out{suffix}: documents 2, relations 1, event links " in result.stderr
    (output,) = tmp_path.iterdir()
    if suffix == ".xlsx":
        written = str(list(openpyxl.load_workbook(output).active.values))
    else:
        files = output.glob("*.ann") if suffix == ".brat" else [output]
        written = "".join(file.read_text(encoding="utf-8") for file in files)
    assert "oven" in written


@pytest.mark.parametrize(("task", "noun"), [("spans", "relations"), ("events", "event links")])
def test_a_pipe_gets_a_summary_of_what_was_looked_for(task, noun):
    texts = ("--text", "The fire caused an explosion.") * 2
    result = run("extract", "gone.txt", *texts, "--tasks", task)
    assert result.stderr.endswith(f"Done: documents 2, {noun} 2, failures 1.\n")


def test_a_table_without_rows_gives_an_empty_output(tmp_path):
    (tmp_path / "none.jsonl").touch()
    assert run("extract", "none.jsonl", "-o", "out.jsonl").exit_code == 0
    assert (tmp_path / "out.jsonl").read_bytes() == b""


def test_encoding_and_sheet(tmp_path):
    (tmp_path / "mac.txt").write_bytes(TEXT.encode("mac-roman"))
    book = openpyxl.Workbook()
    for sheet, text in ((book.active, "First."), (book.create_sheet("Notes"), "Second.")):
        sheet.append(["text"])
        sheet.append([text])
    book.save("book.xlsx")
    result = run("extract", "mac.txt", "book.xlsx", "--encoding", "mac-roman", "--sheet", "Notes")
    assert [record["text"] for record in records(result.stdout)] == [TEXT, "Second."]


PIECES = [TEXT, " led to ", "📉", "e\u0301", "İ", "\r\n", "\u2028", "\0", "\ud800"]
UNICODE = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=6).map("".join)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(UNICODE, min_size=10, max_size=10))
def test_written_offsets_select_each_spans_text(tmp_path, texts):
    texts = [*texts, f"📉{texts[0]} {TEXT}"]
    rows = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    assert run("extract", rows, "--threshold", 0, "-o", "out.jsonl").exit_code == 0
    written = records((tmp_path / "out.jsonl").read_text(encoding="utf-8"))
    assert [record["text"] for record in written] == texts and written[-1]["relations"]
    for record in written:
        for found in record["relations"]:
            for span in (value for value in found.values() if isinstance(value, dict)):
                assert record["text"][span["start"] : span["end"]] == span["text"]


def test_a_terminal_gets_the_coloured_listing():
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "causelink", "extract", "--text", TEXT]
    subprocess.run(command, stdout=terminal, check=True)
    assert "cause   \x1b[36mits oven broke" in os.read(reader, 4096).decode()


def test_long_work_shows_progress_on_a_terminal_only(monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    for name in ("TTY_COMPATIBLE", "TTY_INTERACTIVE", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    for is_terminal in (True, False):
        stream = io.StringIO()
        stream.isatty = lambda answer=is_terminal: answer
        monkeypatch.setattr(sys, "stderr", stream)
        with progress.progress_bar("Extracting", 4) as bar:
            bar.advance(1)
        assert ("25%" in stream.getvalue()) == is_terminal


@pytest.mark.parametrize(
    ("arguments", "banned"),
    [(["--help"], "onnxruntime"), (["extract", "--text", TEXT], "torch")],
)
def test_heavy_packages_stay_unloaded(arguments, banned):
    command = [sys.executable, "-X", "importtime", "-m", "causelink", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported and not imported & {banned, "transformers", "nltk"}


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    command = [sys.executable, "-m", "causelink", "extract", "--text", TEXT]
    subprocess.run(command, env={"HOME": str(tmp_path)}, capture_output=True, check=True)
    assert not list(tmp_path.iterdir())  # it would have stored a device id and its events here
