"""Phrases that point back, on handwritten spans."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causelink.result import Relation, Span
from causelink.spans.pointers import points_back
from causelink.spans.reading import interpret
from causelink.spans.referents import referent
from causelink.text.sentences import sentence_ranges
from causelink.text.words import word_ranges


@pytest.mark.parametrize(
    "phrase",
    [
        *("This", "that", "It", "which", "The increase", "These decreases", "these factors."),
        "The increase in 2019",
        "This change was primarily",
        "The $4.5 million year-over-year decline compared to the prior year",
        "However, this",
    ],
)
def test_points_back(phrase):
    assert points_back(phrase)


@pytest.mark.parametrize(
    "phrase",
    [
        *("", "growth", "an increase", "This kiln", "It rained", "IT", "The fall of Rome"),
        "The increase in fuel expense",
        "The increase in 2019 sales",
        "The price increase",
    ],
)
def test_names_its_own_subject(phrase):
    assert not points_back(phrase)


def resolve(before, phrase):
    text = f"{before}{phrase} was due to the weather."
    found = referent(text, sentence_ranges(text), Span.of(text, len(before), len(before + phrase)))
    return found and found.text


@pytest.mark.parametrize(
    ("before", "phrase", "expected"),
    [
        ("The kiln cracked. ", "This", "The kiln cracked"),
        ("The kiln cracked. We think ", "this", "The kiln cracked"),
        ("It snowed. The kiln cracked, and ", "this", "The kiln cracked"),
        ("It snowed. The kiln cracked, ", "which", "The kiln cracked"),
        ("Clay costs rose $7 million. ", "The increase", "Clay costs rose $7 million"),
        ("Clay costs rose 4%, mainly due to lower stocks. ", "The rise", "Clay costs rose 4%"),
        ("Sales fell 2%, while clay costs rose 4%. ", "The increase", "clay costs rose 4%"),
        ("Sales fell 2% and clay costs rose 4%. ", "The decline", "Sales fell 2%"),
        ("Sales rose and rents rose. ", "These increases", "Sales rose and rents rose"),
        ("Clay and glaze costs rose. In 2019, ", "the change", "Clay and glaze costs rose"),
        ("Gains on sales fell. ", "The decrease", "Gains on sales fell"),
        (
            "Rent was $9, a drop of $2 from 2018. ",
            "The drop",
            "Rent was $9, a drop of $2 from 2018",
        ),
        ("Rent was $9 in 2019 and $7 in 2018. ", "The rise", "Rent was $9 in 2019 and $7 in 2018"),
        ("Rent rose. The increase was due to fees. ", "The increase", "Rent rose"),
        ("Clay CostsClay costs rose. ", "The increase", "Clay costs rose"),
        ("2019 compared to 2018 Clay costs rose. ", "The increase", "Clay costs rose"),
        ("Total 1,204 1,100 Clay costs rose. ", "The increase", "Clay costs rose"),
        ("Clay costs rose.\n\n14\n\nTable of Contents\n\n", "The increase", "Clay costs rose"),
    ],
)
def test_resolved(before, phrase, expected):
    assert resolve(before, phrase) == expected


@pytest.mark.parametrize(
    ("before", "phrase"),
    [
        ("", "This"),
        ("Clay costs rose. ", "The increase in rent"),
        ("Clay costs fell. ", "The increase"),
        ("Clay costs fell due to higher stocks. ", "The increase"),
        ("Rent was $7 in 2019 and $9 in 2018. ", "The increase"),
        ("Rent was $900 million in 2019 and $1.1 billion in 2018. ", "The increase"),
        ("Sales rose 2% and clay costs rose 4%. ", "The increase"),
        ("Clay costs rose. We make pots. ", "The increase"),
        ("Clay costs rose.\n\nIncrease in Rent\n\n", "The increase"),
        ("Net increase 1,204 1,100\n\n", "The increase"),
        ("Kiln Repairs and Upkeep. ", "This"),
        ("The kiln cracked. We sold the pot ", "which"),
        ("The kilns cracked. ", "They"),
    ],
)
def test_left_unresolved(before, phrase):
    assert resolve(before, phrase) is None


PIECES = [
    "This",
    "The increase",
    "which",
    "Sales rose",
    " not ",
    " due to ",
    ". ",
    ", ",
    "; ",
    "\n\n",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join), st.data())
def test_any_spans_are_read_and_left_as_they_are(text, data):
    text = f"{text} This a"
    words = st.sampled_from([Span.of(text, *word) for word in word_ranges(text)])
    cause, effect = data.draw(st.lists(words, min_size=2, max_size=2, unique=True))
    signal = data.draw(st.none() | words)
    (found,) = interpret(text, [Relation(cause=cause, effect=effect, signal=signal)])
    assert (found.cause, found.effect, found.signal) == (cause, effect, signal)
    for span, meant in ((cause, found.cause_referent), (effect, found.effect_referent)):
        if meant:
            assert text[meant.start : meant.end] == meant.text != ""
            assert meant.end <= span.start
