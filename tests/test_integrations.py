"""spaCy, pandas and threads."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import relation
from runs_helpers import CAUSAL

from causelink import CauselinkError, Extractor, Result, to_dataframe
from causelink.result import EventLink, Span

TEXTS = [f"📉 {CAUSAL}", "", "The harbour has two piers.", "Worn brakes caused the crash."]


def test_threads_that_share_an_extractor_get_the_same_results(extractor):
    texts = [f"Report {n}. {TEXTS[n % 4]} " * (1 + n % 3) for n in range(24)]
    expected = [extractor(text) for text in texts]
    fresh = Extractor()  # so that its first use is contended too
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(fresh, texts)) == expected
    assert sum(len(result.relations) for result in expected) >= 12


@pytest.fixture(scope="module")
def nlp():
    pipeline = pytest.importorskip("spacy").blank("en")
    pipeline.add_pipe("causelink", config={"threshold": 0.4})  # found by its entry point
    return pipeline


def annotations(doc):
    spans = [(span.label_, span.text) for span in doc.spans["causelink"]]
    return list(doc._.causal_relations), spans


def test_a_doc_gets_the_records_relations_and_spans(nlp):
    relations, spans = annotations(nlp(CAUSAL))
    assert relations == Extractor(threshold=0.4)(CAUSAL).to_dict()["relations"]
    assert spans == [
        *(("EFFECT", "The ferry was cancelled"), ("SIGNAL", "because of"), ("CAUSE", "high winds"))
    ]
    assert annotations(nlp("")) == ([], [])


def test_pipe_sends_docs_to_the_model_together(nlp, monkeypatch):
    one_by_one = [annotations(nlp(text))[1] for text in TEXTS]
    pipe, sizes = Extractor.pipe, []

    def spy(extractor, texts):
        sizes.append(len(texts := list(texts)))
        return pipe(extractor, texts)

    monkeypatch.setattr(Extractor, "pipe", spy)
    assert [annotations(doc)[1] for doc in nlp.pipe(TEXTS, batch_size=3)] == one_by_one
    assert sizes == [3, 1]


def test_a_doc_still_serialises(nlp):
    from spacy.tokens import Doc, DocBin

    docs = list(nlp.pipe(TEXTS))
    stored = DocBin(store_user_data=True, docs=docs).to_bytes()
    for copies in (
        [Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in docs],
        DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab),
        pickle.loads(pickle.dumps(docs)),
    ):
        assert list(map(annotations, copies)) == list(map(annotations, docs))


def test_a_pipeline_saves_loads_and_pickles(nlp, tmp_path):
    import spacy

    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert copy.get_pipe_config("causelink")["threshold"] == 0.4
        assert annotations(copy(CAUSAL)) == annotations(nlp(CAUSAL))


def test_a_frame_has_a_row_for_each_relation_and_link():
    pd = pytest.importorskip("pandas")
    text = "Fog \ud83d delayed the ferry."
    result = Result(
        id="7",
        meta={"score": "high", "meta": 1},
        text=text,
        relations=(relation(text, "Fog \ud83d", "the ferry", "delayed", 0.75),),
        events=(Span.of(text, 0, 3), Span.of(text, 6, 13)),
        event_links=(EventLink(cause=0, effect=1, score=0.5),),
    )
    frame = to_dataframe(iter([Result(id="6", text=""), result]))
    assert frame[["id", "kind", "cause", "score", "signal_start", "meta"]].to_numpy().tolist() == [
        ["7", "relation", "Fog \ud83d", 0.75, 6, result.meta],
        ["7", "event_link", "Fog", 0.5, pd.NA, result.meta],
    ]
    assert frame.equals(to_dataframe(result))
    empty = to_dataframe([])
    assert empty.empty and list(empty.dtypes.items()) == list(frame.dtypes.items())
    assert [empty[name].dtype for name in ("cause", "page", "score")] == ["string", "Int64", float]


def test_a_frame_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(CauselinkError, match=r'pip install "\.\[pandas\]"'):
        to_dataframe([])
