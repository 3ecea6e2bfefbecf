"""Results out to brat and Label Studio, and corrected files back in as labels."""

import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import phrases, relation, span, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st

from causelink.corpora.formats import read_labelled
from causelink.errors import InputError
from causelink.result import EventLink, Relation, Result, Span
from causelink.writers.brat import write_brat
from causelink.writers.label_studio import write_label_studio

TEXT = "🌧 Heavy\r\n  rain may have\nprevented the match. Fans left. Ice cracked the pipe."
RAIN = replace(
    relation(TEXT, "Heavy\r\n  rain", "the match", "have\nprevented"),
    stance="hedged",
    polarity="prevents",
)
FANS = replace(relation(TEXT, "the match", "Fans left"), stance="denied")
RESULTS = [
    Result(
        id="../notes/a.txt",
        text=TEXT,
        relations=(RAIN, FANS),
        events=(span(TEXT, "rain"), span(TEXT, "left")),
        event_links=(EventLink(cause=0, effect=1),),
    ),
    Result(id="calm", text="All is well."),
]
ICE = relation(TEXT, "Ice", "the pipe", "cracked")
WRITERS = {"out.brat": write_brat, "out.json": write_label_studio}


@pytest.mark.parametrize("name", WRITERS)
def test_round_trip(tmp_path, name):
    WRITERS[name](RESULTS, tmp_path / name)
    documents = read_labelled(tmp_path / name)
    assert [(d.text, d.relations, d.unusable) for d in documents] == [
        (result.text, result.relations, ()) for result in RESULTS
    ]
    assert documents[0].marks_signals


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=40)
@given(parts=st.lists(st.text(st.characters() | st.sampled_from("\r\n\t\0\ufeff")), min_size=3))
def test_any_text_keeps_its_offsets(tmp_path_factory, name, parts):
    before, cause, effect = parts[0], f"a{parts[1]}b", f"c{parts[2]}d"
    text, middle = f"{before}{cause} {effect}", len(before + cause)
    spans = Span.of(text, len(before), middle), Span.of(text, middle + 1, len(text))
    result = Result(id=before, text=text, relations=(Relation(cause=spans[0], effect=spans[1]),))
    WRITERS[name]([result], path := tmp_path_factory.mktemp("any") / name)
    (document,) = read_labelled(path)
    (found,) = document.relations
    assert all(new in (old, "\ufffd") for old, new in zip(text, document.text, strict=True))
    assert [(s.start, s.end) for s in (found.cause, found.effect)] == [
        (s.start, s.end) for s in spans
    ]


def test_brat_names_are_safe_and_distinct(tmp_path):
    ids = ["../../x", "/x", "X", "CON", "", "é" * 500, "y" * 500]
    write_brat([Result(id=identity, text="") for identity in ids], tmp_path / "out.brat")
    names = [path.name for path in tmp_path.rglob("*.ann")]
    assert len({name.lower() for name in names}) == len(ids)
    assert all(re.fullmatch(r"\d{6}[\w-]{0,81}\.ann", name, re.ASCII) for name in names)


def test_brat_lines_fit_the_configuration(tmp_path):
    write_brat(RESULTS, tmp_path)
    lines = (tmp_path / "000001-notes-a-txt.ann").read_text().splitlines()
    assert lines[0] == "T1\tCause 2 7;11 15\tHeavy rain"
    assert "A1\tStance E1 hedged" in lines and "A2\tPolarity E1 prevents" in lines
    used = {re.split("[\t :]", line)[1] for line in lines if not line.startswith("#")}
    assert used <= set(re.findall(r"(?m)^\w+", (tmp_path / "annotation.conf").read_text()))


def test_corrected_brat(tmp_path, caplog):
    write_brat(RESULTS, tmp_path)
    path = tmp_path / "000001-notes-a-txt.ann"
    kept = [line for line in path.read_text().splitlines() if "E1" not in line]
    marks = {"Cause": ICE.cause, "Effect": ICE.effect, "Signal": ICE.signal}
    added = [
        f"T{n}\t{label} {s.start} {s.end}\t{s.text}"
        for n, (label, s) in enumerate(marks.items(), 20)
    ]
    path.write_text("\n".join([*kept, *added, "E9\tSignal:T22 Cause:T20 Effect:T21"]))
    assert read_labelled(tmp_path)[0].relations == (FANS, ICE)
    assert "linked to nothing" in caplog.text
    path.with_suffix(".txt").write_text("Edited: " + TEXT)
    with pytest.raises(InputError, match=r"line 1: .*the offsets of 'heavy rain' select"):
        read_labelled(tmp_path)


def region(key, label, s, shift=0):
    value = {"start": s.start + shift, "end": s.end + shift, "labels": [label]}
    return {"id": key, "type": "labels", "value": value | {"text": s.text.replace("\n", "\\n")}}


def arrow(start, end):
    return {"type": "relation", "from_id": start, "to_id": end, "direction": "right"}


def exported(tmp_path, *annotations_by_task):
    tasks = [
        {"id": n, "data": {"text": TEXT}, "annotations": annotations, "predictions": [n]}
        for n, annotations in enumerate(annotations_by_task)
    ]
    (tmp_path / "project-1.json").write_text(json.dumps(tasks, indent=2))
    return tmp_path / "project-1.json"


def predicted(tmp_path):
    write_label_studio(RESULTS, tmp_path / "tasks")
    return json.loads((tmp_path / "tasks").read_text())[0]["predictions"][0]["result"]


@pytest.mark.parametrize("shift", [0, 1], ids=["code points", "UTF-16"])
def test_corrected_label_studio(tmp_path, caplog, shift):
    items = [item for item in predicted(tmp_path) if item.get("from_id") != "cause2"]
    items += [region("c", "Cause", ICE.cause, shift), region("e", "Effect", ICE.effect, shift)]
    items += [region("s", "Signal", ICE.signal, shift), arrow("e", "c"), arrow("c", "s")]
    old = {"result": [], "updated_at": "2024-01-01"}
    skipped = {"result": [], "updated_at": "2024-03-01", "was_cancelled": True}
    new = {"result": items, "updated_at": "2024-02-01"}
    path = exported(tmp_path, [new, old, skipped], [], [new, old | {"ground_truth": True}])
    corrected, emptied = read_labelled(path)
    assert (corrected.relations, emptied.relations) == ((RAIN, ICE), ())
    assert "left out 1 task(s)" in caplog.text and "linked to nothing" in caplog.text
    assert len(read_labelled(tmp_path)) == 2


def test_label_studio_files_that_cannot_be_used(tmp_path):
    with pytest.raises(InputError, match=r"task 1: .*the offsets of 'Ice' select"):
        read_labelled(exported(tmp_path, [{"result": [region("c", "Cause", ICE.cause, 5)]}]))
    with pytest.raises(InputError, match="no task in it is annotated"):
        read_labelled(exported(tmp_path, []))
    (tmp_path / "min.json").write_text('[{"text": "Fog", "label": []}]')
    with pytest.raises(InputError, match="JSON-MIN"):
        read_labelled(tmp_path / "min.json")


def test_the_documented_labelling_setup_covers_the_tasks(tmp_path):
    page = (Path(__file__).parents[1] / "docs/outputs.md").read_text(encoding="utf-8")
    view = ElementTree.fromstring(re.search(r"(?s)<View.*</View>", page)[0])
    for item in predicted(tmp_path):
        tag, labels = "Relation", item.get("labels")
        if item["type"] == "labels":
            tag, labels = "Label", item["value"]["labels"]
            assert view.find("Labels").get("name") == item["from_name"]
            assert view.find("Text").get("name") == item["to_name"]
        assert set(labels) <= {node.get("value") for node in view.iter(tag)}


def test_doccano_with_a_signal(tmp_path):
    marks = {"Cause": ICE.cause, "Effect": ICE.effect, "Signal": ICE.signal}
    entities = [
        {"id": label, "label": label, "start_offset": s.start, "end_offset": s.end}
        for label, s in marks.items()
    ]
    links = [{"from_id": start, "to_id": "Effect", "type": "x"} for start in ("Cause", "Signal")]
    row = {"text": TEXT, "entities": entities, "relations": links}
    (document,) = read_labelled(write_jsonl(tmp_path / "admin.jsonl", [row]))
    assert phrases(document.relations) == [("Ice", "the pipe", "cracked")] and not document.unusable
