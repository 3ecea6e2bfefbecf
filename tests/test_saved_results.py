import gzip
import json
from dataclasses import replace

import pytest
from helpers import span, write_jsonl
from stories import story

from causelink import CauselinkError, read_results
from causelink.result import EventLink


def full_result():
    result = story(
        "Pay rose 🙂.\u2028 [e The rise] may be [s due to] [c a new deal].",
        source="pay.pdf",
        meta={"year": 2020, "tags": ["a"]},
        score=0.5,
        stance="hedged",
        polarity="prevents",
        page=3,
    )
    relation = replace(result.relations[0], effect_referent=span(result.text, "Pay rose"))
    return replace(
        result,
        relations=(relation,),
        events=(span(result.text, "rose"), span(result.text, "deal")),
        event_links=(EventLink(cause=1, effect=0, score=0.25),),
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_results_come_back_whole(tmp_path, encoding, pack):
    line = json.dumps(full_result().to_dict(), ensure_ascii=False)
    (tmp_path / "r").write_bytes(pack(f"{line}\r\n\r\n{line}\n".encode(encoding)))
    assert list(read_results(tmp_path / "r")) == [full_result()] * 2


def test_added_fields_are_ignored(tmp_path):
    record = full_result().to_dict() | {"language": "en"}
    record["relations"][0]["strength"] = 2
    record["relations"][0]["cause"]["head"] = 1
    assert list(read_results(write_jsonl(tmp_path / "r.jsonl", [record]))) == [full_result()]


def with_relation(**fields):
    record = full_result().to_dict()
    return record | {"relations": [record["relations"][0] | fields]}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": "An input, not a result."}, "not a results file"),
        ([1], "not a results file"),
        (full_result().to_dict() | {"schema": 2}, "schema 2.*Upgrade"),
        (full_result().to_dict() | {"relations": [3]}, "list of objects"),
        (full_result().to_dict() | {"events": []}, "there are 0 events"),
        (with_relation(cause={"start": 0, "end": 999}), "offsets 0:999"),
        (with_relation(cause={"start": 0, "end": 3, "text": "Tax"}), "select 'Pay', not 'Tax'"),
        (with_relation(cause=None), "'cause' is missing"),
        (with_relation(stance="sure"), "must be one of asserted"),
        (with_relation(score=float("nan")), "not between 0 and 1"),
        (with_relation(page="3"), "'page' cannot be"),
    ],
)
def test_a_bad_record_is_named_after_the_good_ones_are_read(tmp_path, record, message):
    results = read_results(write_jsonl(tmp_path / "r.jsonl", [full_result().to_dict(), record]))
    assert next(results) == full_result()
    with pytest.raises(CauselinkError, match=rf"r\.jsonl, line 2: .*{message}"):
        next(results)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Plain prose.", "not JSON"),
        (b"%PDF-\xff\xfe\x80", "not UTF-8"),
        (b'{"schema": 1, "id": "a", "te', "cut short"),
        (gzip.compress(b" " * 999)[:-9], "gzip data is damaged"),
        (None, "no such file"),
    ],
    ids=["prose", "binary", "cut", "gzip", "missing"],
)
def test_a_file_that_is_not_results_says_so(tmp_path, data, message):
    if data:
        (tmp_path / "r").write_bytes(data)
    with pytest.raises(CauselinkError, match=message):
        list(read_results(tmp_path / "r"))
