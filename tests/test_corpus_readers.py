from dataclasses import asdict
from hashlib import sha256

import pytest
from helpers import labelled, phrases, write_jsonl
from hypothesis import given
from hypothesis import strategies as st

from causelink.corpora.formats import FORMATS, read_labelled
from causelink.corpora.records import read_standoff
from causelink.corpora.restyle import with_fincausal_extent
from causelink.errors import InputError


def read(tmp_path, name, contents):
    (tmp_path / name).write_text(contents, encoding="utf-8")
    return read_labelled(tmp_path / name)


def test_fincausal_groups_by_text_and_reports_bad_rows(tmp_path):
    first, second = read(
        tmp_path,
        "f.csv",
        "Index; Text; Cause; Effect; Cause_Start; Effect_Start\n"
        "1; Fog came. Ships waited. Fog came.; Fog came.; Ships waited.;24.0;10.0\n"
        '1;"Tolls rose; trade fell"; Tolls rose; profit fell;;\n'
        "7; Fog came. Ships waited. Fog came.; Fog came.; Ships waited.; 0; 10\n",
    )
    assert [r.cause.start for r in first.relations] == [24, 0]
    assert second.text == "Tolls rose; trade fell"
    assert not second.relations and "row 1" in second.unusable[0]


def test_fincausal_as_a_spreadsheet_saves_it(tmp_path):
    saved = 'Labels\r\r"INDEX", Text ,Cause,Effect\r1,"Sea\u00a0fog, too, hid it",Sea fog,it\r,,,\r'
    (document,) = read(tmp_path, "F.CSV", saved)
    assert phrases(document.relations) == [("Sea\u00a0fog", "it", None)]


def test_causal_news(tmp_path):
    causal, plain = read(
        tmp_path,
        "c.csv",
        "\ufeffindex,text,causal_text_w_pairs\n"
        "a,Shops shut after riots .,"
        "['<ARG1>Shops shut</ARG1> <SIG0>after</SIG0> <ARG0>riots</ARG0> .']\n"
        "b,Shops opened .,[]\n",
    )
    assert phrases(causal.relations) == [("riots", "Shops shut", "after")]
    assert plain.relations == ()


def test_doccano(tmp_path):
    entities = [
        {"id": 1, "label": "cause", "start_offset": 0, "end_offset": 6},
        {"id": 2, "label": "effect", "start_offset": 13.0, "end_offset": "21"},
    ]
    rows = [
        {"id": 5, "text": "noise harms  sleep.;;", "entities": entities, "relations": links}
        for links in (
            [{"from_id": 2, "to_id": 1, "type": "Rel_CE"}],
            [{"from_id": 1, "to_id": 2, "type": "Rel_Zero"}],
            [],
        )
    ]
    linked, zero, unlinked = read_labelled(write_jsonl(tmp_path / "d.jsonl", rows))
    assert phrases(linked.relations) == [("noise", "sleep.", None)]
    assert (zero.relations, zero.unusable) == ((), ())
    assert "no link" in unlinked.unusable[0]


def test_brat_events_and_links(tmp_path):
    (tmp_path / "b.txt").write_text("Salt, we found, on the roads causes rust.")
    (document,) = read(
        tmp_path,
        "b.ann",
        "T1\tConsequence 29 35\tcauses\nT2\tArgument 0 4;16 28\tSalt on the roads\n"
        "T3\tArgument 36 40\trust\nE1\tConsequence:T1 Cause:T2 Effect:T3\nA1\tDegree E1 Inhibit\n"
        "E2\tNonCausal:T1 Arg0:T2 Arg1:T3\nE3\tConsequence:T1 Effect:T3\n"
        "T4\tCause 0 4\tSalt\nT5\tEffect 36 40\trust\nR1\tCauses Arg1:T4 Arg2:T5\t\n",
    )
    assert phrases(document.relations) == [
        ("on the roads", "rust", "causes"),
        ("Salt", "rust", None),
    ]
    assert document.unusable == ("b.ann E3: it lacks a cause or an effect",)


def test_semeval(tmp_path):
    causal, other = read(
        tmp_path,
        "s.txt",
        '1\t"The <e1>dent</e1> came from <e2>hail</e2>."\r\nCause-Effect(e2,e1)\r\nComment:\r\n\r\n'
        '2\t"The <e1>lid</e1> of the <e2>pot</e2>."\r\nComponent-Whole(e1,e2)\r\nComment:\r\n',
    )
    assert causal.text == "The dent came from hail."
    assert phrases(causal.relations) == [("hail", "dent", None)]
    assert other.relations == ()


def test_own_records_round_trip_and_stale_offsets_are_refused(tmp_path):
    document = labelled("📉 Fees hurt sales.", ("Fees", "sales", "hurt"))
    row = asdict(document)
    assert (
        read_labelled(write_jsonl(tmp_path / "r.jsonl", [row]))[0].relations == document.relations
    )
    with pytest.raises(InputError, match=r"r\.jsonl, line 1: .*'Fees' select"):
        read_labelled(write_jsonl(tmp_path / "r.jsonl", [row | {"text": "x" + row["text"]}]))
    with pytest.raises(InputError, match="schema 2"):
        read_labelled(write_jsonl(tmp_path / "r.jsonl", [row | {"schema": 2}]))


def test_standoff_checks_the_text_that_it_points_into(tmp_path):
    relations = [{"cause": {"start": 0, "end": 4}, "effect": {"start": 10, "end": 15}}]
    digest = sha256(b"Fees hurt sales.").hexdigest()[:16]
    row = {"file": "t.txt", "start": 7, "end": 23, "sha256": digest, "relations": relations}
    labels = [write_jsonl(tmp_path / "l.jsonl", [row])]
    (tmp_path / "t.txt").write_text("Intro. Fees hurt sales.")
    assert phrases(next(read_standoff(labels, tmp_path)).relations) == [("Fees", "sales", None)]
    (tmp_path / "t.txt").write_text("Intro: our fees hurt sales.")
    with pytest.raises(InputError, match="not the text that was labelled"):
        next(read_standoff(labels, tmp_path))


def test_fincausal_extent():
    plain = labelled("Sales fell due to fees.", ("fees", "Sales fell"))
    pointing = labelled("Sales fell 5%. The drop was due to fees.", ("fees", "The drop"))
    (kept,) = with_fincausal_extent([plain, pointing])
    assert phrases(kept.relations) == [("fees.", "Sales fell", None)]


def test_a_missing_column_lists_those_found(tmp_path):
    with pytest.raises(InputError, match=r"f\.csv: .*cause, effect \(found: index, text, why\)"):
        read(tmp_path, "f.csv", "Index;Text;Why\n1;a;b\n")


FRAGMENTS = [
    *("Index;Text;Cause;Effect;Cause_Start\n", "index,text,causal_text_w_pairs\n", "a;a;a;a;inf\n"),
    *(
        '{"text":"a b","relations":',
        '{"text":5,"entities":[],"relations":',
        '[{"cause":1}]}',
        "[]}",
    ),
    *("T1\tCause 0 1\ta\n", "E1\tX:T1 Cause:T9\n", '1\t"<e1>a</e1> <e2>', "</e2>", "['<ARG0>']"),
    *('[{"data":{"text":"a b"},"annotations":[{"result":', '[{"type":"labels"}]', "}]}]", "5"),
    *("\n", "\r", ";", ",", '"', "a", "["),
]


@pytest.mark.parametrize("form", FORMATS)
@given(contents=st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join))
def test_any_file_gives_true_offsets_or_an_error_that_names_it(tmp_path_factory, form, contents):
    path = tmp_path_factory.getbasetemp() / "fuzzed.data"
    path.write_text(contents)
    path.with_suffix(".txt").write_text("a b")
    try:
        documents = read_labelled(path, form)
    except InputError as error:
        assert "fuzzed.data" in str(error)
    else:
        spans = [(d.text, s) for d in documents for r in d.relations for s in (r.cause, r.effect)]
        assert all(text[s.start : s.end] == s.text != "" for text, s in spans)
