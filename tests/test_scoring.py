import json
from dataclasses import asdict

import pytest
from helpers import labelled, relation, run, write_jsonl

from causelink.evaluation import score
from causelink.scoring.fincausal import fincausal_scores
from causelink.scoring.overlap import match, overlap_scores

TEXT = "a b c d so e f g h ."


@pytest.mark.parametrize(
    ("cause", "effect", "right"),
    [
        ("a b c d", "e f g h .", True),
        ("c d", "e f", True),
        ("d", "e f g h", False),
        ("b c d so", "f g h", True),
        ("e f g h", "a b c d", False),
    ],
)
def test_overlap_needs_half_of_the_union_on_both_sides(cause, effect, right):
    gold = [relation(TEXT, "a b c d", "e f g h")]
    assert match(TEXT, gold, [relation(TEXT, cause, effect)]) == [right]


def test_matching_is_one_to_one_and_as_large_as_possible():
    gold = [relation(TEXT, "a b", "e f"), relation(TEXT, "c d", "e f")]
    predicted = [
        relation(TEXT, "a b c d", "e f", score=0.9),  # fits either
        relation(TEXT, "a b", "e f", score=0.8),
        relation(TEXT, "a", "e f", score=0.7),
    ]
    assert match(TEXT, gold, predicted) == [True, True, False]


def test_non_causal_texts_count_and_repeated_gold_does_not():
    gold = [labelled(TEXT, ("a b", "e f"), ("a b", "e f")), labelled(TEXT)]
    scores = overlap_scores(gold, [[relation(TEXT, "a b", "e f")]] * 2)
    assert scores == pytest.approx(
        {"precision": 0.5, "recall": 1, "f1": 2 / 3, "gold": 1, "predicted": 2}
    )


def test_fincausal_by_hand():
    # Gold C C O E; predicted C O O E. F1 is 2/3 for C (2 tokens), 2/3 for O (1), 1 for E (1).
    scores = fincausal_scores(
        [("hard frost hurt vines", [("hard frost", "vines")], [("hard", "vines")])]
    )
    assert [scores[key] for key in ("precision", "recall", "f1", "exact_match")] == pytest.approx(
        [0.875, 0.75, 0.75, 0]
    )


def test_fincausal_pairs_rows_for_f1_but_not_for_exact_match():
    rows = [("a b", "e f"), ("c d", "g h")]
    scores = fincausal_scores([(TEXT, rows, rows[::-1])])
    assert (scores["f1"], scores["exact_match"], scores["exact_match_any_order"]) == (1, 0, 1)


def test_fincausal_takes_the_best_relations_in_text_order():
    gold = labelled(TEXT, ("a b", "e f"), ("c d", "g h"))
    predicted = [
        relation(TEXT, "c d", "g h", score=0.9),
        relation(TEXT, "a", "h", score=0.1),
        relation(TEXT, "a b", "e f", score=0.5),
    ]
    assert score([gold], [predicted], "fincausal")["exact_match"] == 1
    assert score([gold], [[]], "fincausal")["exact_match"] == 0


def test_fincausal_agrees_with_the_official_scorer(corpora):
    folder = corpora / "fincausal/scorer-check"
    result = run(
        *("evaluate", "--metric", "fincausal", "--json"),
        *("--gold", folder / "task2_ref_baseline.csv"),
        *("--predictions", folder / "task2_eval_baseline.csv"),
    )
    official = {"precision": 0.509887, "recall": 0.517431, "f1": 0.510629, "exact_match": 0.111111}
    scores = json.loads(result.stdout)
    assert {key: scores[key] for key in official} == pytest.approx(official, abs=0.005)


@pytest.fixture
def gold(tmp_path):
    documents = [
        labelled("The pipe burst because the water froze.", ("the water froze", "The pipe burst")),
        labelled("The office has two floors."),
    ]
    return write_jsonl(tmp_path / "gold.jsonl", map(asdict, documents))


def test_a_model_scores_the_same_as_its_saved_predictions(gold, tmp_path):
    run("extract", gold, "-o", tmp_path / "out.jsonl")
    saved = run("evaluate", "--gold", gold, "--predictions", tmp_path / "out.jsonl", "--json")
    direct = run("evaluate", "--gold", gold, "--json", "-o", tmp_path / "results.json")
    results = json.loads((tmp_path / "results.json").read_text())
    assert json.loads(saved.stdout) == json.loads(direct.stdout) == results["scores"]
    assert (results["format"], results["scores"]["f1"]) == (1, 1)
    assert results["hardware"]["cores"] and results["model"]["recipe"] and results["model"]["seed"]


def test_absent_predictions_are_misses_and_unrelated_ones_an_error(gold, tmp_path):
    part = write_jsonl(
        tmp_path / "a.jsonl", [{"text": "The office has two floors.", "relations": []}]
    )
    result = run("evaluate", "--gold", gold, "--predictions", part, "--json")
    assert json.loads(result.stdout)["recall"] == 0
    assert "no record for 1 gold texts" in result.stderr
    other = write_jsonl(tmp_path / "b.jsonl", [{"text": "Other.", "relations": []}])
    result = run("evaluate", "--gold", gold, "--predictions", other)
    assert result.exit_code == 2 and "none of its texts" in result.stderr
