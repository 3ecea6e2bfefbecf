"""The Python interface, on the bundled model."""

import json
import shutil
from itertools import count, islice
from pathlib import Path

import pytest
from helpers import phrases
from hypothesis import given
from hypothesis import strategies as st

from causelink import CauselinkError, Document, Extractor
from causelink.models.loading import BUNDLED
from causelink.scoring.probes import failed_probes
from causelink.text.words import word_ranges

TEXT = "The ferry was cancelled because of high winds."
FOUND = [("high winds", "The ferry was cancelled", "because of")]


def test_one_relation(extractor):
    assert phrases(extractor(TEXT).relations) == FOUND


def test_finance_takes_the_closing_stop():
    text = "Net sales increased $12 million primarily due to higher unit volumes."
    assert phrases(Extractor(domain="finance")(text).relations) == [
        ("higher unit volumes.", "Net sales increased $12 million", "due to")
    ]


def test_probes(extractor):
    probes = [
        json.loads(line) for line in (Path(__file__).parent / "fixtures/probes.jsonl").open("rb")
    ]
    probes = [probe for probe in probes if probe["kind"] != "stance"]
    assert len(probes) == 39
    assert len(failed_probes(probes, extractor.pipe(probe["text"] for probe in probes))) <= 6


@pytest.mark.parametrize("text", ["", " \n\t", "\u200b", "..."])
def test_empty_text(extractor, text):
    result = extractor(text)
    assert (result.text, result.relations) == (text, ())


def test_case_and_spacing_do_not_matter(extractor):
    for text in (TEXT.upper(), TEXT.lower(), TEXT.replace(" ", "  \n").replace(".", " .")):
        (found,) = extractor(text).relations
        assert found.cause.text.lower().split() == ["high", "winds"]


def test_a_long_text_reports_each_relation_once(extractor):
    unit = f"The harbour has two piers. {TEXT} Tickets are sold at the kiosk. "
    relations = extractor(unit * 40).relations
    assert phrases(relations) == FOUND * 40
    assert [r.effect.start for r in relations] == [27 + n * len(unit) for n in range(40)]


def test_the_end_of_an_endless_sentence_is_read(extractor):
    text = "12 34 56 " * 400 + "and the ferry was cancelled because of high winds"
    assert extractor(text).relations[-1].cause.text == "high winds"


def test_a_result_does_not_depend_on_its_batch(extractor):
    alone = extractor(TEXT).relations
    together = next(extractor.pipe([TEXT, "Prices rose sharply last year, " * 5, "No."])).relations
    assert phrases(together) == phrases(alone)
    assert together[0].score == pytest.approx(alone[0].score, abs=1e-3)


def test_pipe_is_lazy_ordered_and_reports_progress(extractor):
    assert [r.text for r in islice(extractor.pipe(map(str, count())), 3)] == ["0", "1", "2"]
    done = []
    items = [TEXT, Document(id="b", text="Hello.", meta={"year": 2020})]
    results = list(extractor.pipe(items, progress=done.append))
    assert [(r.id, r.meta) for r in results] == [("0", {}), ("b", {"year": 2020})]
    assert sum(done) == pytest.approx(len(TEXT) + 6)


def test_wrong_types(extractor):
    with pytest.raises(TypeError, match="many texts"):
        extractor.pipe(TEXT)
    with pytest.raises(TypeError, match="NoneType"):
        extractor(None)


@pytest.fixture(scope="module")
def keep_all():
    return Extractor(threshold=0)


PIECES = [
    TEXT,
    " led to ",
    "sell-off",
    "4.2",
    "e\u0301",
    "📉",
    "東京",
    "İ",
    "[SEP]",
    "\n",
    "\0",
    "\ud800",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=8).map("".join))
def test_spans_are_whole_words_of_the_text(keep_all, text):
    words = word_ranges(text)
    for found in keep_all(text).relations:
        assert 0 <= found.score <= 1
        assert found.cause.end <= found.effect.start or found.effect.end <= found.cause.start
        for span in filter(None, (found.cause, found.effect, found.signal)):
            assert text[span.start : span.end] == span.text == span.text.strip() != ""
            assert not any(a < span.start < b or a < span.end < b for a, b in words)


def test_the_threshold_only_filters(extractor, keep_all):
    text = f"{TEXT} The harbour has two piers."
    everything = keep_all(text).relations
    assert len(everything) > 1
    assert phrases(r for r in everything if r.score > 0.5) == phrases(extractor(text).relations)


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("config.json", None, "not a model folder"),
        ("config.json", "{", "cannot be read as JSON"),
        ("config.json", '{"model_type": "bert"}', "no format version"),
        ("config.json", '{"format": 2}', "Upgrade causelink"),
        ("config.json", '{"format": 1}', "'name' is missing"),
        ("model.onnx", None, "model.onnx is missing"),
        ("model.onnx", "cut", "model.onnx is damaged"),
        ("tokenizer.json", "{}", "tokenizer.json is damaged"),
    ],
)
def test_a_broken_model_folder(tmp_path, name, contents, message):
    folder = shutil.copytree(BUNDLED["small"], tmp_path / "model")
    (folder / name).unlink()
    if contents:
        (folder / name).write_text(contents)
    with pytest.raises(CauselinkError, match=message):
        Extractor(folder)
