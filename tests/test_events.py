"""Event mentions and links: the NumPy parts, then the bundled model."""

import json
from itertools import combinations

import numpy as np
import pytest
from event_helpers import named_links
from helpers import records, run, write_jsonl
from hypothesis import given
from hypothesis import strategies as st

from causelink import CauselinkError, Document, Extractor, read_results
from causelink.events.candidates import BLOCK, PLACE_KINDS, REACH, plan_blocks
from causelink.events.linker import Candidates, EventText
from causelink.events.mentions import event_characters, with_detected_events
from causelink.events.pieces import Piece
from causelink.models.loading import BUNDLED, BUNDLED_EVENTS, load_event_model
from causelink.spans.finder import Domain

FLOOD = "Heavy rain caused flooding."


@pytest.fixture(scope="module")
def pieces():
    return load_event_model("small").link.encoder


@given(st.lists(st.integers(0, 45), max_size=12), st.integers(0, 4))
def test_blocks_score_every_pair_in_the_window_once(counts, window):
    pieces = [
        Piece(n, np.zeros(50), None, None, tuple((k, k + 1) for k in range(count)))
        for n, count in enumerate(counts)
    ]
    sentence = [n for n, count in enumerate(counts) for _ in range(count)]
    blocks = list(plan_blocks(pieces, window))
    assert [tuple(pair) for b in blocks for pair in (b.first + b.scored).tolist()] == [
        (a, b)
        for a, b in combinations(range(len(sentence)), 2)
        if b - a <= REACH and sentence[b] - sentence[a] <= window
    ]
    assert len(blocks) <= 1 + len(sentence) // REACH
    for block in blocks:
        assert len(block.near) <= BLOCK
        assert ((block.places >= 0) & (block.places < PLACE_KINDS)).all()
        held = [n for n, own, _ in block.shares for _ in range(counts[n])[own]]
        assert held == sentence[block.first : block.first + len(block.near)]


@given(st.text("ab .\n\x00é😀", min_size=1, max_size=400), st.data())
def test_every_given_event_gets_tokens(pieces, text, data):
    starts = data.draw(st.lists(st.integers(0, len(text) - 1), max_size=6))
    events = sorted({(at, min(at + 3, len(text))) for at in starts if text[at].strip()})
    found = pieces(EventText(text=text, events=events))
    placed = [(piece, event) for piece in found for event in piece.events]
    assert len(placed) == len(events) or not found
    assert all(1 <= start < end < len(piece) for piece, (start, end) in placed)


def test_tags_become_whole_words(pieces):
    text = "Staff walked out over the sell-off"
    (piece,) = pieces(EventText(text=text))
    tags = np.tile([0.9, 0.05, 0.05], (len(piece), 1))
    tags[2], tags[3], tags[6] = [0.1, 0.8, 0.1], [0.4, 0.1, 0.5], [0.3, 0.2, 0.5]
    found = event_characters(with_detected_events(piece, tags))
    assert [text[a:b] for a, b in found] == ["walked out", "sell-off"]


def test_the_likelier_direction_wins_and_both_make_the_score():
    probabilities = np.array([[0.4, 0.2], [0.1, 0.7], [0.2, 0.2]])
    found = Candidates([], np.array([[0, 1], [0, 2], [1, 2]]), probabilities)
    links = [(k.cause, k.effect, k.score) for k in found.links(Domain(index=0))]
    assert links == [(0, 1, 0.6), (2, 0, 0.8)]


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (FLOOD, ("rain", "flooding")),
        ("The bridge collapsed because of the earthquake.", ("earthquake", "collapsed")),
        ("The explosion killed four workers.", ("explosion", "killed")),
    ],
)
def test_the_bundled_model_links_events_in_raw_text(extractor, text, link):
    result = extractor(text)
    assert link in named_links(result)
    assert link[::-1] not in named_links(result)
    assert all(text[event.start : event.end] == event.text for event in result.events)


@pytest.mark.parametrize("text", ["", " \n", "Fire.", "She opened the door and read the paper."])
def test_texts_without_links(extractor, text):
    assert extractor(text).event_links == ()


def test_a_denied_link_is_left_out(extractor):
    assert extractor("The storm caused the outage.").event_links
    assert not extractor("The storm did not cause the outage.").event_links


def test_given_events_keep_their_order_and_need_two(extractor):
    result = extractor(Document(id="a", text=FLOOD, events=[(18, 26), (0, 10), (18, 26)]))
    assert [event.text for event in result.events] == ["flooding", "Heavy rain", "flooding"]
    assert [(link.cause, link.effect) for link in result.event_links] == [(1, 0)]
    for events in ([], [(6, 10)]):
        result = extractor(Document(id="a", text=FLOOD, events=events))
        assert (len(result.events), result.event_links) == (len(events), ())


def test_a_long_text_is_linked_to_its_end_within_the_window():
    text = "The storm caused a blackout. " * 150
    result = Extractor(tasks=["events"], threshold=0)(text)
    sentence = [event.start // 29 for event in result.events]
    apart = {abs(sentence[k.cause] - sentence[k.effect]) for k in result.event_links}
    assert apart == set(range(load_event_model("small").domain("general").window + 1))
    assert max(sentence[link.effect] for link in result.event_links) == 149


def test_a_result_does_not_depend_on_its_batch(extractor):
    texts = [FLOOD, "After a long and bitter winter, the thaw set off landslides in the valley."]
    alone, together = extractor(FLOOD), next(extractor.pipe(texts))
    assert named_links(alone) == named_links(together)
    assert alone.event_links[0].score == pytest.approx(together.event_links[0].score, abs=0.01)


@pytest.mark.parametrize(
    ("tasks", "filled"),
    [("spans", [True, False]), ("events", [False, True]), ("events, spans", [True, True])],
)
def test_tasks(tasks, filled):
    (row,) = records(run("extract", "--text", FLOOD, "--tasks", tasks).stdout)
    assert [bool(row["relations"]), bool(row["event_links"])] == filled


@pytest.mark.parametrize("folder", [BUNDLED["small"], BUNDLED_EVENTS["small"]])
def test_a_folder_replaces_its_own_task_only(extractor, folder):
    assert Extractor(folder)(FLOOD) == extractor(FLOOD)


def test_a_folder_that_would_go_unused_is_an_error():
    with pytest.raises(CauselinkError, match="Add that to the tasks"):
        Extractor(BUNDLED_EVENTS["small"], tasks=["spans"])


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"start": 18, "end": 99}, "outside the text's 27 characters"),
        ({"start": -1, "end": 4}, "outside"),
        ({"start": 10, "end": 6}, "is reversed"),
        ({"start": 6, "end": 6}, "is empty"),
        ({"start": 5, "end": 6}, "is empty"),
        ({"start": "six", "end": 10}, "whole number"),
        ({"start": 5, "end": 9, "text": "rain"}, "its offsets select ' rai'"),
        ({"start": 6}, "whole number"),
        ("rain", "whole number"),
    ],
)
def test_a_bad_mention_fails_its_row_alone(tmp_path, event, message):
    good = [{"start": 6, "end": 10}, {"start": 18.0, "end": 26}]
    rows = [{"text": FLOOD, "events": [good[0], event]}, {"text": FLOOD, "events": good, "k": 1}]
    result = run("extract", write_jsonl(tmp_path / "rows.jsonl", rows))
    assert result.exit_code == 1
    assert "rows.jsonl, line 1: event 1" in result.stderr and message in result.stderr
    (row,) = records(result.stdout)
    assert row["meta"] == {"k": 1}
    assert [(link["cause"], link["effect"]) for link in row["event_links"]] == [(0, 1)]


@pytest.mark.parametrize("cell", [3, "gala", ["gala"], None, [{"start": "2024-05-01"}]])
def test_another_kind_of_events_column_stays_in_meta(cell):
    (row,) = records(run("extract", "-", stdin=json.dumps({"text": FLOOD, "events": cell})).stdout)
    assert row["meta"] == {"events": cell} and row["events"]


def test_links_carry_their_page_through_a_results_file(tmp_path, extractor):
    text = f"A title\n\n{FLOOD}"
    result = extractor(Document(id="a", text=text, page_starts=(0, 9)))
    assert {link.page for link in result.event_links} == {2}
    assert list(read_results(write_jsonl(tmp_path / "r.jsonl", [result.to_dict()]))) == [result]


def test_the_listing_shows_links(tmp_path):
    run("extract", "--text", FLOOD, "-o", tmp_path / "out.txt")
    assert "rain -> flooding  (line 1, score" in (tmp_path / "out.txt").read_text()


def test_the_bundled_model_is_small_and_never_saw_timebank():
    folder = BUNDLED_EVENTS["small"]
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 40_000_000
    assert "timebank" not in (folder / "config.json").read_text()
