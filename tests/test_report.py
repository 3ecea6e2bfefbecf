"""The report's command, its passages and the notebook drawing. No browser is needed."""

from itertools import pairwise

import pytest
from helpers import run, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from report_helpers import HOSTILE, harbour, with_events, written

from causelink.report.data import page_data
from causelink.report.notebook import result_html
from causelink.report.passages import passages
from causelink.result import Relation, Result, Span


@pytest.fixture
def saved(tmp_path):
    return write_jsonl(tmp_path / "saved.jsonl", [result.to_dict() for result in harbour()])


def test_the_command_writes_the_same_page_each_time(saved, tmp_path):
    outcome = run("report", saved, "-o", tmp_path / "a.html")
    run("report", "-", "-o", tmp_path / "b.html", stdin=saved.read_bytes())
    assert outcome.exit_code == 0
    assert "documents 2, relations 9" in outcome.stderr
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_extract_writes_a_report(tmp_path):
    outcome = run("extract", "--text", "Heavy rain caused flooding.", "-o", tmp_path / "r.html")
    assert outcome.exit_code == 0
    assert '"Heavy rain"' in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "message"), [("saved.jsonl", "End its name in .html"), ("no/r.html", "folder")]
)
def test_a_wrong_output_is_refused(saved, tmp_path, name, message):
    outcome = run("report", saved, "-o", tmp_path / name)
    assert outcome.exit_code == 2
    assert message in outcome.stderr


def test_an_input_is_never_overwritten(saved):
    path = saved.rename(saved.with_suffix(".html"))
    before = path.read_bytes()
    outcome = run("report", path, "-o", path)
    assert (outcome.exit_code, path.read_bytes()) == (2, before)
    assert "also an input" in outcome.stderr


def test_an_earlier_report_is_kept_unless_some_input_can_be_read(saved, tmp_path):
    output, bad = tmp_path / "r.html", tmp_path / "notes.txt"
    output.write_text("earlier")
    bad.write_text("Not results.")
    outcome = run("report", bad, "-o", output)
    assert (outcome.exit_code, output.read_text()) == (1, "earlier")
    assert "notes.txt" in outcome.stderr
    assert run("report", bad, saved, "-o", output).exit_code == 1
    assert "north.txt" in output.read_text(encoding="utf-8")
    assert {path.name for path in tmp_path.iterdir()} == {"r.html", "notes.txt", "saved.jsonl"}


@st.composite
def results(draw):
    parts = ["Fog came. ", "\n\n", " ", "🌧️", "ships were late ", "Word " * 60 + "end. "]
    text = "".join(draw(st.lists(st.sampled_from(parts), max_size=12)))
    offset = st.integers(0, len(text))
    span = st.tuples(offset, offset).map(lambda ends: Span.of(text, *sorted(ends)))
    relation = st.builds(Relation, cause=span, effect=span, signal=st.none() | span)
    return Result(id="x", text=text, relations=tuple(draw(st.lists(relation, max_size=3))))


@given(results())
def test_passages_hold_all_the_text_and_never_cut_a_relation(result):
    parts = passages(result)
    assert (parts[0].start, parts[-1].end) == (0, len(result.text))
    assert all(one.end == following.start for one, following in pairwise(parts))
    held = [(part, each) for part in parts for each in part.statements]
    assert sorted(each.index for _, each in held) == list(range(len(result.relations)))
    assert all(part.start <= each.start and each.end <= part.end for part, each in held)


@given(results())
def test_the_pieces_given_to_the_script_spell_the_text_and_each_cause(result):
    (document,) = page_data([result])["documents"]
    pieces = document["pieces"]
    ranges = [each["cause"] for part in document["passages"] for each in part["statements"]]
    assert "".join(pieces) == result.text
    assert sorted("".join(pieces[first:last]) for first, last in ranges) == sorted(
        relation.cause.text for relation in result.relations
    )


def test_a_notebook_gets_highlights_stance_and_polarity():
    drawing = html.fromstring(harbour()[1]._repr_html_())
    words = " ".join(drawing.text_content().split())
    assert "Gulls does not cause delays · denied" in words
    assert "Radar prevents collisions" in words
    assert drawing.xpath("//span[contains(@style, 'solid')]/text()")[:2] == ["fog", "Rust"]
    assert drawing.xpath("//span[contains(@style, 'double')]/text()")[:2] == ["delays", "leaks"]


def test_a_notebook_gets_no_script_no_style_sheet_and_text_as_text():
    result = written(HOSTILE, f"🌧️\ud800 |{HOSTILE}| caused |delays|.")
    drawing = html.fromstring(result_html(with_events(result, [HOSTILE, "delays"], [(0, 1)])))
    assert not drawing.xpath("//script | //style | //img | //link | //comment()")
    assert drawing.xpath("//span[contains(@style, 'border-bottom:2px')]/text()") == [HOSTILE]
    assert drawing.xpath("//svg/text/text()") == [HOSTILE, "delays"]
    assert len(drawing.xpath("//svg/g")) == 1


def test_a_notebook_counts_what_it_leaves_out_of_a_long_document():
    drawing = result_html(written("long", *["Fog| caused |delays|.\n\n"] * 50))
    assert "Not shown: 30 passages, with 30 relations." in drawing
