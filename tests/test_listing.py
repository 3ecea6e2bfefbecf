"""The listing, on handwritten results."""

import io
from dataclasses import replace

import pytest
from helpers import relation, span

from causelink.result import Result
from causelink.writers.listing import write_listing

TEXT = "Rents rose.\nThis cut visits."
FOUND = relation(TEXT, "This", "visits", "cut")


def listed(text, *relations):
    out = io.StringIO()
    write_listing(Result(id="log", text=text, relations=relations), out)
    return out.getvalue().splitlines()


def test_lines_are_given_and_control_characters_disarmed():
    text = "Title\n\nBad\x1b[2J fuel\nmix stalled it."
    assert listed(text, relation(text, "Bad\x1b[2J fuel\nmix", "it.", "stalled", 0.875)) == [
        "log: 1 relation",
        "",
        "  1. line 3, score 0.88",
        "     link    asserted: causes",
        "     cause   Bad\ufffd[2J fuel mix",
        "     signal  stalled",
        "     effect  it.",
        "",
    ]


@pytest.mark.parametrize(
    ("stance", "polarity", "claim"),
    [
        ("asserted", "prevents", "asserted: prevents"),
        ("hedged", "causes", "hedged: may cause"),
        ("denied", "causes", "denied: does NOT cause"),
        ("denied", "prevents", "denied: does NOT prevent"),
    ],
)
def test_the_claim_comes_before_the_spans(stance, polarity, claim):
    lines = listed(TEXT, replace(FOUND, stance=stance, polarity=polarity))
    assert lines[3:5] == [f"     link    {claim}", "     cause   This"]


def test_a_page_takes_the_place_of_the_line():
    assert listed(TEXT, replace(FOUND, page=7))[2] == "  1. page 7, score 1.00"


def test_a_referent_follows_its_span():
    lines = listed(TEXT, replace(FOUND, cause_referent=span(TEXT, "Rents rose")))
    assert lines[4:6] == ["     cause   This", "       i.e.  Rents rose"]
