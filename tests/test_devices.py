"""`--device`. The PyTorch path that a GPU takes is run on the processor, under the name cpu:0."""

import pytest
import torch
from helpers import phrases, records, run

from causelink import CauselinkError, Extractor

TEXT = "Heavy rain caused flooding. The office is in Leith. Sales fell because of the strike."


def test_pytorch_finds_what_the_bundled_graphs_do(extractor, monkeypatch):
    monkeypatch.setattr("causelink.models.loading.usable_device", lambda device: "cpu:0")
    monkeypatch.setattr("causelink.models.loading.OnnxBackend", None)
    ours, theirs = Extractor(device="cuda")(TEXT), extractor(TEXT)
    assert len(ours.relations) == 2 and phrases(ours.relations) == phrases(theirs.relations)
    assert ours.events == theirs.events and ours.event_links
    assert {(link.cause, link.effect): link.score for link in ours.event_links} == pytest.approx(
        {(link.cause, link.effect): link.score for link in theirs.event_links}, abs=0.05
    )


def test_without_a_gpu_the_processor_works_and_a_warning_says_so(extractor, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    result = run("extract", "--text", TEXT, "--device", "cuda")
    assert result.exit_code == 0 and result.stderr.count("no CUDA device") == 1
    assert records(result.stdout)[0]["relations"] == extractor(TEXT).to_dict()["relations"]


def test_wrong_use():
    with pytest.raises(CauselinkError, match="Use cpu or cuda"):
        Extractor(device="tpu")
    result = run("extract", "--text", TEXT, "--device", "cuda", "--workers", 2)
    assert result.exit_code == 2 and "one process" in result.stderr
