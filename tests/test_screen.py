"""Early exit: which sentences go on, and a tiny screened model from training to fine-tuning."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from helpers import phrases, run
from hypothesis import given
from hypothesis import strategies as st
from tiny import RECIPE, span_project

from causelink import CauselinkError, Extractor
from causelink.models.loading import load_model
from causelink.spans.encode import STARTS_SENTENCE
from causelink.spans.screen import LONGEST_SCREENED, Stretch, passing, without_repeats
from causelink.text.sentences import sentence_ranges


def words(text, stretch):
    return text[stretch.window.offsets[0, 0] : stretch.window.offsets[-1, 1]]


def test_runs_of_sentences_pass_between_the_markers(encoder):
    text = "It rained. We waited. Dogs bark. Cats nap."
    (window,) = encoder(text)
    states = np.arange(len(window) + 3)[:, None]
    first, second = passing(Stretch(0, window), states, np.array([1, 0.9, 0.1, 0, 0.5]), 0.1)
    assert (words(text, first), words(text, second)) == ("It rained. We waited.", "Cats nap.")
    assert second.window.ids.tolist() == encoder("Cats nap.")[0].ids.tolist()
    assert second.states[:, 0].tolist() == [0, 10, 11, 12, 13]


@given(st.lists(st.tuples(st.integers(1, 150), st.booleans()), min_size=1, max_size=12))
def test_neighbours_that_pass_are_read_together_and_no_other_is_read(encoder, plan):
    text = " ".join("Then " + "rain " * length + "fell." for length, _ in plan)
    plans = {start: own for (start, _), own in zip(sentence_ranges(text), plan, strict=True)}
    passes = {start: ok or length + 3 > LONGEST_SCREENED for start, (length, ok) in plans.items()}
    parts = []
    for window in encoder(text):
        starts = window.offsets[window.features[:, STARTS_SENTENCE], 0]
        chances = np.array([0, *(plans[start][1] for start in starts)])
        parts += passing(Stretch(0, window), window.ids, chances, 0.5)
    read = [
        set(s.window.offsets[s.window.features[:, STARTS_SENTENCE], 0])
        for s in without_repeats(parts)
    ]
    assert set().union(*read) == {start for start in passes if passes[start]}
    for pair in zip(passes, list(passes)[1:], strict=False):
        assert all(map(passes.get, pair)) == any(set(pair) <= sentences for sentences in read)
    assert not any(a <= b for a in read for b in read if a is not b)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = span_project(tmp_path_factory.mktemp("screened"), layers=2)
    recipe = RECIPE.replace("[model]", "[model]\nscreen_layers = 1")
    (folder / "toy.toml").write_text(recipe.replace("epochs = 5", "epochs = 10\nkeep_last = true"))
    for command in (("train", folder / "toy.toml"), ("export", folder / "run")):
        result = run(*command, "-o", folder / ("run" if "train" in command else "model"))
        assert result.exit_code == 0, result.stderr
    return folder


@pytest.mark.parametrize("device", ["cpu", "cpu:0"], ids=["onnx", "restored"])
def test_a_rejected_sentence_skips_the_upper_layers(project, device):
    model, rows = load_model(project / "model", device), []

    def counting(inputs):
        rows.append(len(inputs["states"]))
        return model.find.backend(inputs)

    find, domain = replace(model.find, backend=counting), model.domain("general")
    texts = ["fog and mud.", "fog from mud.", "rust and heat."]
    assert list(map(phrases, find(texts, domain))) == [[], [("mud", "fog", "from")], []]
    assert rows == [1]
    assert all(find(texts, replace(domain, threshold=0))) and rows == [1, 3]


def test_more_sentences_than_the_trace_saw(project):
    onnx, torch = (load_model(project / name).find for name in ("model", "run/model"))
    (window,) = onnx.encoder("Fog and mud.\n\nFog from mud.\n\n" * 4)
    inputs = {"ids": window.ids[None], "features": window.features[None].astype(np.float32)}
    ours, theirs = (find.screen(inputs | {"domain": np.array([0])})[1] for find in (onnx, torch))
    assert ours.shape == (1, 9) and np.allclose(ours, theirs, atol=0.05)


def test_fine_tuning_keeps_the_screen(project, tmp_path):
    labels = (project / "labels.jsonl", "--init", project / "model")
    run("train", *labels, "-o", tmp_path / "run", "--max-batches", 1)
    assert json.loads((tmp_path / "run/results.json").read_text())["before"]["score"] > 0.9
    shutil.copytree(project / "model", tmp_path / "model")
    assert run("export", tmp_path / "run", "-o", tmp_path / "model").exit_code == 0
    assert load_model(tmp_path / "model").domain("general").screen > 0


def test_a_damaged_screen_is_noticed(project, tmp_path):
    shutil.copytree(project / "model", tmp_path / "model")
    (tmp_path / "model/screen.onnx").write_bytes(b"")
    with pytest.raises(CauselinkError, match=r"screen\.onnx is damaged"):
        Extractor(tmp_path / "model")
