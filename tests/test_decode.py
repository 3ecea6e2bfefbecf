import numpy as np
import pytest
from helpers import phrases, relation
from hypothesis import given
from hypothesis import strategies as st

from causelink.result import Relation, Span
from causelink.spans.calibration import Calibration
from causelink.spans.decode import (
    CAUSE_FIRST,
    EFFECT_FIRST,
    Proposals,
    decode,
    distinct,
    weigh_by_tags,
)
from causelink.spans.encode import Window, batches_by_length
from causelink.text.words import word_ranges

#       1     2   3     4     5     6      7   8    9
TEXT = "heavy ice broke power lines halting all city trams"


def decoded(*proposals, floor=0.0, tags="", tag_weight=0.0, text=TEXT):
    """Each proposal: probability, order, left span, right span, signal, in 1-based words."""
    words = word_ranges(text)
    size = len(words) + 2
    window = Window(np.zeros(size), np.ones((size, 4)), np.array([words[0], *words, words[-1]]))
    hinges = [(order, left[1], right[0]) for _, order, left, right, _ in proposals]
    targets = [(left[0], right[1], *signal) for _, _, left, right, signal in proposals]
    probabilities = [proposal[0] for proposal in proposals]
    odds = np.array(
        [[3 if tag == role else -3 for role in "CES"] for tag in f" {tags}".ljust(size)]
    )
    pointers = np.eye(size)[np.array(targets)]
    output = Proposals(np.array(hinges), np.array(probabilities), pointers, odds)
    return decode(text, window, weigh_by_tags(output, tag_weight, floor), floor)


def test_tags_settle_a_doubt_and_leave_other_places_alone():
    proposals = (
        (0.5, CAUSE_FIRST, (1, 2), (4, 5), (0, 0)),
        (0.3, EFFECT_FIRST, (1, 2), (4, 5), (0, 0)),
        (0.4, CAUSE_FIRST, (6, 6), (8, 9), (0, 0)),
    )
    assert decoded(*proposals, tags="EE.CC")[0].cause.text == "heavy ice"
    doubted, other = decoded(*proposals, tags="EE.CC", tag_weight=1.0)
    assert doubted.cause.text == "power lines"
    assert (doubted.score, other.score) == pytest.approx(((0.3 + 0.8) / 2, 0.4))


def test_a_chain_shares_its_middle_span():
    found = decoded(
        (0.7, CAUSE_FIRST, (4, 5), (7, 9), (6, 6)), (0.9, CAUSE_FIRST, (1, 2), (4, 5), (3, 3))
    )
    assert phrases(found) == [
        ("heavy ice", "power lines", "broke"),
        ("power lines", "all city trams", "halting"),
    ]
    assert [r.score for r in found] == pytest.approx([0.9, 0.7])


def test_effect_first_and_no_signal():
    found = decoded((0.6, EFFECT_FIRST, (1, 2), (4, 5), (0, 0)))
    assert phrases(found) == [("power lines", "heavy ice", None)]


def test_readings_of_one_relation_pool_their_probability():
    (found,) = decoded(
        (0.3, CAUSE_FIRST, (4, 5), (8, 9), (6, 6)), (0.45, CAUSE_FIRST, (4, 5), (7, 9), (6, 6))
    )
    assert (found.effect.text, found.score) == ("all city trams", pytest.approx(1 - 0.7 * 0.55))


def test_the_weaker_direction_is_dropped_and_adds_nothing():
    (found,) = decoded(
        (0.3, EFFECT_FIRST, (1, 2), (4, 5), (3, 3)), (0.5, CAUSE_FIRST, (1, 2), (4, 5), (3, 3))
    )
    assert (found.cause.text, found.score) == ("heavy ice", 0.5)


@pytest.mark.parametrize("marks", ["()", "[]", "“”", '""'])
def test_a_span_keeps_the_other_half_of_a_pair(marks):
    text = "ice {0}hail{1} broke {0}old{1} lines".format(*marks)
    found = decoded((0.9, CAUSE_FIRST, (1, 3), (7, 9), (5, 5)), text=text)
    assert phrases(found) == [(*text.split(" broke "), "broke")]
    (inside,) = decoded((0.9, CAUSE_FIRST, (3, 3), (7, 7), (5, 5)), text=text)
    assert (inside.cause.text, inside.effect.text) == ("hail", "old")


def test_punctuation_alone_is_no_span():
    assert decoded((0.9, CAUSE_FIRST, (1, 2), (3, 3), (0, 0)), text="ice fell.") == []


def test_hinges_under_the_floor_are_ignored():
    assert decoded((0.01, CAUSE_FIRST, (1, 2), (4, 5), (3, 3)), floor=0.02) == []


def test_one_cause_keeps_two_effects():
    both = [relation(TEXT, "heavy ice", "power lines"), relation(TEXT, "heavy ice", "city trams")]
    assert distinct(both) == both


@given(st.lists(st.tuples(st.sets(st.integers(0, 49), min_size=4, max_size=4), st.floats(0, 1))))
def test_overlapping_windows_never_double_a_relation(drawn):
    relations = [
        Relation(cause=Span.of(TEXT, a, b), effect=Span.of(TEXT, c, d), score=score)
        for (a, b, c, d), score in ((sorted(points), score) for points, score in drawn)
    ]
    once = distinct(relations)
    assert distinct(relations + relations) == once
    assert len({(r.cause, r.effect) for r in once}) == len(once)
    assert max((r.score for r in once), default=0) == max((s for _, s in drawn), default=0)


def test_calibration_recovers_true_rates():
    calibration = Calibration.fit(
        [0.9] * 1000 + [0.3] * 1000, [n < 600 for n in range(1000)] + [n < 100 for n in range(1000)]
    )
    assert [calibration(0.9), calibration(0.3)] == pytest.approx([0.6, 0.1], abs=0.01)
    assert 0 <= calibration(0) < calibration(0.5) < calibration(1.4) < 1


@given(st.lists(st.integers(1, 150)))
def test_batches_hold_every_index_once_within_the_budget(lengths):
    batches = list(batches_by_length(lengths, 100))
    assert sorted(n for batch in batches for n in batch) == list(range(len(lengths)))
    assert all(len(b) == 1 or len(b) * max(lengths[n] for n in b) <= 100 for b in batches)
