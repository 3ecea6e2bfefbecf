"""Labels must stay on their words on the way to the network."""

import json
import random
from pathlib import Path

import numpy as np
from helpers import labelled, phrases
from hypothesis import given
from hypothesis import strategies as st

from causelink.corpora.formats import read_labelled
from causelink.corpora.splits import text_key
from causelink.spans.decode import Proposals, decode
from causelink.training.recipe import read_recipe
from causelink.training.span_model.augment import join_some, vary, vary_ending
from causelink.training.span_model.targets import make_examples

ROOT = Path(__file__).parents[1]
DOCUMENTS = [
    labelled(
        "The miners ' strike ( day 3 ) did n't end , so prices rose 4 % .",
        ("The miners ' strike ( day 3 ) did n't end", "prices rose 4 % .", "so"),
    ),
    labelled(
        "Ana's van stalled. That delayed (part of) the order, angering Bo.",
        ("Ana's van stalled.", "(part of) the order", "delayed"),
        ("(part of) the order", "Bo", "angering"),
    ),
    labelled("Nothing happened"),
]


def keys(documents):
    return sorted(tuple(map(text_key, row)) for d in documents for row in phrases(d.relations))


@given(st.integers())
def test_variation_keeps_labels_on_their_words(seed):
    rng = random.Random(seed)
    joined = join_some([vary(document, rng) for document in DOCUMENTS], 0.7, rng, 60)
    assert keys(vary_ending(document, rng) for document in joined) == keys(DOCUMENTS)


def test_variation_changes_spacing_and_case():
    texts = {vary(DOCUMENTS[0], random.Random(seed)).text for seed in range(100)}
    assert "The miners ' strike (day 3) didn't end, so prices rose 4%." in texts
    assert any(map(str.isupper, texts)) and any(map(str.islower, texts))


def test_targets_decode_back_to_the_labels(encoder):
    for document in DOCUMENTS[:2]:
        (example,), lost = make_examples(document, encoder, 0)
        rows = np.array(example.rows)
        size = len(example.window)
        perfect = Proposals(
            rows[:, :3], np.ones(len(rows)), np.eye(size)[rows[:, 3:]], np.zeros((size, 3))
        )
        assert (decode(document.text, example.window, perfect, 0), lost) == (
            list(document.relations),
            0,
        )


def test_relations_that_no_window_holds_are_counted(encoder):
    text = "Frost came. " + "Days passed by. " * 200 + "Vines died."
    assert make_examples(labelled(text, ("Frost came", "Vines died")), encoder, 0)[1] == 1


def test_no_training_passage_resembles_a_probe():
    def words(text):
        return {text_key(word) for word in text.split() if len(word) > 3}

    lines = (ROOT / "tests/fixtures/probes.jsonl").read_text("utf-8").splitlines()
    probes = [words(json.loads(line)["text"]) for line in lines]
    written = (read_labelled(ROOT / "data" / name) for name in ("passages", "prose"))
    passages = [words(document.text) for folder in written for document in folder]
    assert len(passages) > 5000
    assert max(len(a & b) / len(a | b) for a in probes for b in passages) <= 0.5


def test_the_projects_recipes_parse():
    paths = [
        path for path in (ROOT / "recipes").rglob("*.toml") if path.parent.name != "experiments"
    ]
    paths.remove(ROOT / "recipes/span-base-data.toml")  # read through the two that extend it
    recipes = list(map(read_recipe, paths))
    assert recipes and all(r.data and r.model.keys() & {"encoder", "init"} for r in recipes)
