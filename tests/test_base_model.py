"""The real model behind --model base."""

import os

import pytest
from helpers import phrases, records, run
from huggingface_hub import try_to_load_from_cache

from causelink import Extractor


@pytest.fixture(scope="module")
def base():
    fetched = try_to_load_from_cache("FacebookAI/roberta-base", "model.safetensors")
    if not fetched and not os.environ.get("CI"):
        pytest.skip('run once: causelink extract --model base --text "Hello."')
    return Extractor("base")


def test_it_finds_spans_and_events(base):
    result = base("The road flooded because of a storm.")
    assert phrases(result.relations) == [("a storm", "The road flooded", "because of")]
    (link,) = result.event_links
    assert (result.events[link.cause].text, result.events[link.effect].text) == ("storm", "flooded")
    assert not base("The shop has been shut since Monday.").relations


def test_a_denied_event_link_is_left_out(base):
    assert base("The storm caused the outage.").event_links
    assert not base("The storm did not cause the outage.").event_links


def test_spacing_changes_no_result(base):
    words = ["The", "café", "🚢", "closed", "because", "of", "a", "fire."]
    plain, wrapped = (base(gap.join(words)) for gap in (" ", " \t "))
    (ours,), (theirs,) = plain.relations, wrapped.relations
    assert (ours.effect.text.split(), ours.score) == (theirs.effect.text.split(), theirs.score)


def test_the_command_takes_its_name(base):
    text = "Sales fell due to weak demand."
    result = run("extract", "--model", "base", "--tasks", "spans", "--text", text)
    assert records(result.stdout)[0]["relations"][0]["score"] == base(text).relations[0].score


def test_its_events_are_not_the_small_models(base, extractor):
    text = "The road flooded because of a storm."
    assert base(text).event_links[0].score != extractor(text).event_links[0].score
