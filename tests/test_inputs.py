"""Encodings, gzip, folders, limits and the language warning."""

import gzip
import io
import json
import os
import threading
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import read, texts, workbook

from causelink import Document
from causelink.errors import SetupError
from causelink.readers import files, limits
from causelink.readers.decoding import decode_lines
from causelink.readers.inputs import ReadOptions, expand, read_source
from causelink.readers.language import is_foreign

TEXT = "The café’s oven broke.\r\nSo it closed.\n"
RUSSIAN = "Сильный дождь вызвал наводнение, поэтому дорога была закрыта до самого утра. " * 3


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_are_recognised(tmp_path, caplog, encoding):
    assert texts(read(tmp_path / "a.txt", TEXT.encode(encoding))) == [TEXT]
    assert ("read as Windows-1252" in caplog.text) == (encoding == "cp1252")


def test_guesses_are_warned_of(tmp_path, caplog):
    late = "a " * files.CHUNK_BYTES + "é"
    assert texts(read(tmp_path / "a.txt", late.encode("cp1252"))) == [late]
    assert f"byte {len(late) - 1} is not valid UTF-8" in caplog.text
    assert texts(read(tmp_path / "a.txt", TEXT.encode() + TEXT.encode("cp1252"))) == [TEXT * 2]
    assert texts(read(tmp_path / "a.txt", RUSSIAN.encode("cp1251"))) == [RUSSIAN]
    assert caplog.text.count("give --encoding") == 3


def test_the_encoding_option(tmp_path):
    path = tmp_path / "a.txt"
    assert texts(read(path, TEXT.encode("mac-roman"), encoding="mac-roman")) == [TEXT]
    assert texts(read(path, TEXT.encode("utf-16"), encoding="mac-roman")) == [TEXT]
    assert texts(read(path, TEXT.encode("utf-16-be"), encoding="UTF16")) == [TEXT]
    assert "byte 7 is not valid UTF-8" in read(path, TEXT.encode("cp1252"), encoding="utf-8")[0]
    for name in ("klingon", "hex", ""):
        with pytest.raises(SetupError, match="no encoding"):
            ReadOptions(encoding=name)


@given(text=st.text("a\r\n\x0c\u2028é😀"), size=st.integers(1, 5))
def test_lines_do_not_depend_on_where_chunks_end(text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "CHUNK_BYTES", size)
        lines = list(decode_lines(io.BytesIO(text.encode()), "a", None))
    assert lines == list(io.StringIO(text, newline=""))


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.txt", "Fog delayed it."),
        ("a.log", "Fog delayed it."),
        ("a.md", "Fog *delayed* it."),
        ("a.html", "<html><body><p>Fog <b>delayed</b> it.</p></body></html>"),
        ("a.tsv", "id\ttext\n1\tFog delayed it."),
        ("a.json", '["Fog delayed it."]'),
        ("a.ndjson", '{"text": "Fog delayed it."}'),
    ],
)
def test_every_text_format_may_be_gzipped(tmp_path, name, contents):
    packed = gzip.compress(contents.encode())
    documents = read(tmp_path / name, contents) + read(tmp_path / f"{name}.gz", packed)
    assert [text.strip() for text in texts(documents)] == ["Fog delayed it."] * 2
    assert "damaged or cut short" in read(tmp_path / f"{name}.gz", packed[:-6])[0]


def test_a_pipe_is_read_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    packed = gzip.compress(b'[\n {"text": "Fog"}, {"text": "Ice"}]')
    threading.Thread(target=pipe.write_bytes, args=(packed,), daemon=True).start()
    assert texts(read_source(str(pipe), ReadOptions())) == ["Fog", "Ice"]


def test_without_an_extension_the_contents_decide(tmp_path):
    prose = "Images, text, and video were lost.\n"
    assert texts(read(tmp_path / "a", prose)) == [prose]
    assert texts(read(tmp_path / "a", 'id;"Text"\r\n1;Fog\r\n'.encode("utf-16"))) == ["Fog"]
    assert texts(read(tmp_path / "a", '\ufeff{"text": "Fog"}\n')) == ["Fog"]


def test_folders(tmp_path, caplog):
    wanted = ["in/B.PDF", "in/a.csv.gz", "in/z.xlsx", "in/b/c.docx", "in/linked/d.txt"]
    for name in [*wanted[:-1], "other/d.txt", "in/~$z.xlsx", "in/.git/e.txt", "in/f.png"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "in/linked").symlink_to(tmp_path / "other")
    (tmp_path / "in/b/loop").symlink_to(tmp_path / "in")
    os.mkfifo(tmp_path / "in/pipe.txt")
    assert expand([str(tmp_path / "in")]) == [str(tmp_path / name) for name in wanted]
    assert "skipped 2 file(s)" in caplog.text
    (tmp_path / "empty").mkdir()
    assert "no file in it ends in" in str(*expand([str(tmp_path / "empty")]))
    tmp_path.joinpath("deep", *"d" * (limits.MAX_NESTING + 1)).mkdir(parents=True)
    assert "nested too deeply" in str(*expand([str(tmp_path / "deep")]))


def test_the_file_limit_needs_no_reading(tmp_path):
    with (tmp_path / "a.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    (error,) = read_source(sparse.name, ReadOptions())
    assert "limit of 200 MB a file" in str(error)


def test_the_limits_on_characters_and_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 10)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
    assert texts(read(tmp_path / "a.txt", "é" * 10)) == ["é" * 10]
    assert "limit of 10 characters" in read(tmp_path / "a.txt", "é" * 11)[0]
    assert "limit of 10 characters" in read(tmp_path / "a.html", "<p>Fog delayed the ferry.</p>")[0]
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as z:
        z.writestr("a.xml", bytes(10**6 + 1))
    bombs = {"a.xlsx": archive.getvalue(), "a.docx": archive.getvalue()}
    for name, data in (bombs | {"a.csv.gz": gzip.compress(bytes(10**6 + 1))}).items():
        assert "unpacks to more than the limit of 1 MB" in read(tmp_path / name, data)[0]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_the_limit_on_nesting(tmp_path, name):
    def nested(levels):
        return '{"text": "Fog", "x": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"

    assert texts(read(tmp_path / name, nested(100))) == ["Fog"]
    for levels in (101, 100_000):
        assert "the limit is 100 levels" in read(tmp_path / name, nested(levels))[0]


@pytest.mark.parametrize(
    "text",
    [
        "Der Zug fiel aus, weil ein Baum auf die Gleise gestürzt war.",
        "La route a été fermée parce que la rivière est sortie de son lit.",
        "El vuelo fue cancelado debido a la niebla en el aeropuerto.",
        "Il treno è in ritardo per un guasto alla linea.",
        "A estrada foi fechada por causa da chuva.",
        "De trein viel uit omdat er een boom op het spoor lag.",
        "Tåget var försenat på grund av att det snöade.",
        "Pociąg się spóźnił, ponieważ drzewo spadło na tory w nocy.",
        "Mưa lớn đã gây ngập lụt ở nhiều tuyến đường.",
        "大雨导致道路被淹没。",
        "भारी बारिश के कारण सड़क बंद हो गई।",
        RUSSIAN,
    ],
)
def test_foreign_text(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "pump 3 tripped, low oil. reset ok. brg temp hi, die worn, op error",
        "pt c/o sob, hx copd, per md no meds, est 2 min eta, na 140, se 0.4",
        "2019 2020 2021\n1,204 (3.5)% 88.1\n— — n/a " * 50,
        "Los Angeles, Las Vegas, La Paz, El Paso, Rio de Janeiro, São Paulo: delayed",
        "de facto ban, en route delay, à la carte menu: all were dropped by the board",
        "α β γ δ λ σ 0.1 0.2 5 μm 10 Ω",
        "for i in xs: y = w * z + e",
        "www.la.de/en/un/et/les 404",
        "Иванов reported the leak.",
    ],
)
def test_terse_english_and_numbers_are_not_foreign(text):
    assert not is_foreign(text)


def test_language_is_one_warning_for_a_file(tmp_path, caplog):
    rows = json.dumps([{"id": "en", "text": "Fog fell."}, *[{"id": "ru", "text": RUSSIAN}] * 3])
    assert len(texts(read(tmp_path / "a.json", rows))) == 4
    read(tmp_path / "b.csv", "text\nFuite du joint\nPanne de pompe\nRetard au départ\n")
    first, second = caplog.messages
    assert "a.json: the text of 'ru' is not English" in first and "b.csv: the text is not" in second


PIECES = st.sampled_from(
    [
        *(b"id,text\n", b"text", b"sep=", b'{"text":', b'"id":', b"null", b"1e999", b"\\ud800"),
        *(b"\xff\xfe", b"\xef\xbb\xbf", b"\x1f\x8b\x08", b"PK\x03\x04", b"%PDF-", b"<p>"),
        *(bytes([byte]) for byte in b',;\t"\\\r\n {}[]:1\0\xe9\x1f'),
    ]
)
ANY_BYTES = st.lists(PIECES | st.binary() | st.text().map(str.encode), max_size=12).map(b"".join)


def assert_documents_or_named_errors(path, data, **options):
    for item in read(path, data, **options):
        if isinstance(item, Document):
            assert isinstance(item.text, str) and item.id
            json.dumps(item.meta, allow_nan=False)
        else:
            assert path.name in item


@pytest.mark.parametrize("suffix", ["", ".txt", ".md", ".html", ".pdf", ".csv", ".json", ".jsonl"])
@given(data=ANY_BYTES, encoding=st.sampled_from([None, None, "utf-16", "latin-1", "utf-7", "idna"]))
def test_no_bytes_end_in_a_traceback(tmp_path_factory, suffix, data, encoding):
    path = tmp_path_factory.getbasetemp() / f"fuzzed{suffix}"
    assert_documents_or_named_errors(path, data, encoding=encoding)


KEYS = st.sampled_from(["text", "Text", "id", "data", "0"])
ANY_JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@given(value=ANY_JSON)
def test_no_json_ends_in_a_traceback(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "fuzzed.json"
    assert_documents_or_named_errors(path, json.dumps(value))


BOOK = zipfile.ZipFile(io.BytesIO(workbook(S=[["id", "text"], [1.5, "Fog"], ["=A2", "Ice"]])))


@settings(max_examples=50)
@given(part=st.sampled_from(BOOK.namelist()), at=st.floats(0, 1), patch=ANY_BYTES)
def test_no_damaged_workbook_ends_in_a_traceback(tmp_path_factory, part, at, patch):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name in BOOK.namelist():
            data = BOOK.read(name)
            cut = int(at * len(data))
            archive.writestr(name, data[:cut] + patch + data[cut + 1 :] if name == part else data)
    assert_documents_or_named_errors(tmp_path_factory.getbasetemp() / "fuzzed.xlsx", out.getvalue())
