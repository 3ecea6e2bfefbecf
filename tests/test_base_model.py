"""The real model behind --model base."""

import os

import pytest
from helpers import phrases, records, run
from huggingface_hub import try_to_load_from_cache

from causelink import Extractor
from causelink.errors import SetupError


@pytest.fixture(scope="module")
def base():
    fetched = try_to_load_from_cache("FacebookAI/roberta-base", "model.safetensors")
    if not fetched and not os.environ.get("CI"):
        pytest.skip('run once: causelink extract --model base --text "Hello."')
    return Extractor("base")


def test_it_finds_spans_and_leaves_events_to_the_small_model(base, extractor):
    result = base(text := "The road flooded because of a storm.")
    assert phrases(result.relations) == [("a storm", "The road flooded", "because of")]
    assert result.event_links and result.event_links == extractor(text).event_links
    assert not base("The shop has been shut since Monday.").relations


def test_spacing_changes_no_result(base):
    words = ["The", "café", "🚢", "closed", "because", "of", "a", "fire."]
    plain, wrapped = (base(gap.join(words)) for gap in (" ", " \t "))
    (ours,), (theirs,) = plain.relations, wrapped.relations
    assert (ours.effect.text.split(), ours.score) == (theirs.effect.text.split(), theirs.score)


def test_the_command_takes_its_name(base):
    text = "Sales fell due to weak demand."
    result = run("extract", "--model", "base", "--tasks", "spans", "--text", text)
    assert records(result.stdout)[0]["relations"][0]["score"] == base(text).relations[0].score


def test_the_small_event_model_never_passes_for_it(tmp_path):
    with pytest.raises(SetupError, match="'base' finds spans"):
        Extractor("base", tasks=["events"])
    labels = tmp_path / "labels.jsonl"
    run("extract", "--text", "The road flooded because of a storm.", "-o", labels)
    refused = run("evaluate", "--gold", labels, "--metric", "events", "--model", "base")
    assert refused.exit_code == 2 and "'base' finds spans" in refused.stderr
