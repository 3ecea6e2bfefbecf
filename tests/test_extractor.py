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


@pytest.mark.parametrize(("on_stance", "size", "may_fail"), [(False, 39, 6), (True, 9, 1)])
def test_probes(extractor, on_stance, size, may_fail):
    lines = (Path(__file__).parent / "fixtures/probes.jsonl").read_bytes().splitlines()
    probes = [p for p in map(json.loads, lines) if (p["kind"] == "stance") == on_stance]
    assert len(probes) == size
    failures = len(failed_probes(probes, extractor.pipe(probe["text"] for probe in probes)))
    assert failures <= may_fail


def test_a_probe_fails_on_the_wrong_stance(extractor):
    def passes(**labels):
        probe = {"expect": [{"cause": "winds", "effect": "ferry", **labels}]}
        return not failed_probes([probe], [extractor(TEXT)])

    assert passes(stance="asserted", polarity="causes")
    assert not passes(stance="denied")
    assert not passes(polarity="prevents")


@pytest.fixture(scope="module", params=["general", "finance"])
def in_each_domain(request):
    return Extractor(domain=request.param)


@pytest.mark.parametrize(
    ("text", "stance", "polarity"),
    [
        ("The ferry did not sail because the winds were high.", "asserted", "causes"),
        ("The delay may have been caused by high winds.", "hedged", "causes"),
        ("The delay was not caused by high winds.", "denied", "causes"),
        ("There is no evidence that high winds caused the delay.", "denied", "causes"),
        ("High winds prevented the ferry from sailing.", "asserted", "prevents"),
    ],
)
def test_stance_and_polarity(in_each_domain, text, stance, polarity):
    (found,) = in_each_domain(text).relations
    assert (found.stance, found.polarity) == (stance, polarity)


def test_a_phrase_that_points_back_keeps_its_span(extractor):
    text = "Clay costs rose 4% in 2019. The increase was due to higher freight rates."
    found = extractor(text).relations[-1]
    assert (found.effect.text, found.cause_referent) == ("The increase", None)
    assert found.effect_referent.text == "Clay costs rose 4% in 2019"


def test_a_relation_is_on_the_page_where_it_starts(extractor):
    document = Document(id="a", text=f"{TEXT}\n\n{TEXT}", page_starts=(0, len(TEXT) + 2))
    assert [found.page for found in extractor(document).relations] == [1, 2]


def test_a_result_draws_itself_in_a_notebook(extractor):
    html = extractor(f"{TEXT} <script>")._repr_html_()
    assert "high winds" in html and "&lt;script&gt;" in html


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
    end = "and the ferry was cancelled because of high winds"
    prose, figures = "the crew checked the ropes and " * 210, "12 34 56 " * 400
    assert extractor(prose + end).relations[-1].cause.text == "high winds"
    # A window full of figures lowers the score below the default threshold.
    assert Extractor(threshold=0.05)(figures + end).relations[-1].cause.text == "high winds"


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
        ("config.json", '{"format": 99}', "Upgrade causelink"),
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
