"""Adapters on a tiny frozen encoder."""

import json
import shutil

import pytest
import torch
from helpers import phrases, run
from safetensors.torch import load_file, save_file
from tiny import RECIPE, span_project

from causelink import CauselinkError, Document, Extractor
from causelink.training import adapters, distil
from causelink.training.recipe import Recipe, Schedule

EVENTS = """
method = "event_model"
model = { START }
training = { epochs = 1, learning_rate = 3e-3 }
data = [{ path = "events.jsonl" }]
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = span_project(tmp_path_factory.mktemp("adapted"), layers=2)
    recipe = RECIPE.replace("[model]", "[model]\nadapted_layers = 1\nscreen_layers = 1")
    (folder / "toy.toml").write_text(recipe)
    assert run("train", folder / "toy.toml", "-o", folder / "run").exit_code == 0
    for _ in range(2):  # an export may replace an earlier one
        assert run("export", folder / "run", "-o", folder / "model").exit_code == 0
    return folder


def assert_only_adapters_of_the_top_layer(model):
    weights = load_file(model / "model.safetensors")
    own = [name for name in weights if name.startswith("encoder.")]
    assert len(own) == 12 and all(".layer.1." in name and ".lora_" in name for name in own)
    assert all(weights[name].any() for name in own)


def test_a_span_model_learns_and_stores_no_pretrained_weight(project):
    assert_only_adapters_of_the_top_layer(project / "model")
    assert phrases(Extractor(project / "model")("fog from mud.").relations) == [
        ("mud", "fog", "from")
    ]


def test_merged_adapters_give_the_same_scores(project, monkeypatch):
    (merged,) = Extractor(project / "model")("fog from mud.").relations
    monkeypatch.setattr(adapters, "merge_adapters", lambda network: None)
    (apart,) = Extractor(project / "model")("fog from mud.").relations
    assert merged.score == pytest.approx(apart.score, abs=1e-3)


def test_it_can_teach_in_bfloat16(project, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    recipe = Recipe(name="student", training=Schedule(bfloat16=True), data=[])
    passages = distil.new_passages([Document(id="a", text="fog from mud.")], [])
    (found,) = distil.taught(passages, "model", project, recipe=recipe, domain="general")
    assert phrases(found.relations) == [("mud", "fog", "from")]


@pytest.mark.parametrize("start", ['encoder = "./encoder", adapted_layers = 1', 'init = "model"'])
def test_an_event_model_too_and_from_a_span_models_encoder(project, tmp_path, start):
    rows = map(json.loads, (project / "labels.jsonl").read_text().splitlines())
    records = [
        {
            "text": row["text"],
            "events": [row["relations"][0][side] for side in ("cause", "effect")],
            "event_links": [{"cause": 0, "effect": 1}],
        }
        for row in rows
        if row["relations"]
    ]
    (project / "events.jsonl").write_text("\n".join(map(json.dumps, records)))
    (project / "events.toml").write_text(EVENTS.replace("START", start))
    trained = run("train", project / "events.toml", "-o", tmp_path / "run")
    assert trained.exit_code == 0 and "before fine-tuning" not in trained.stdout
    assert run("export", tmp_path / "run", "-o", tmp_path / "model").exit_code == 0
    assert_only_adapters_of_the_top_layer(tmp_path / "model")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{tmp}/changed", "not those that the model 'toy' was trained on"),
        ("{tmp}/gone", "Put it back"),
        ("nobody/nothing", "Connect to the internet once"),  # the tests run with the hub offline
    ],
)
def test_a_missing_or_changed_encoder(project, tmp_path, source, message):
    changed = shutil.copytree(project / "encoder", tmp_path / "changed") / "model.safetensors"
    save_file({name: weight + 1 for name, weight in load_file(changed).items()}, changed)
    path = shutil.copytree(project / "model", tmp_path / "model") / "config.json"
    config = json.loads(path.read_text())
    config["network"]["adapters"]["pretrained"] = source.format(tmp=tmp_path)
    path.write_text(json.dumps(config))
    with pytest.raises(CauselinkError, match=message):
        Extractor(tmp_path / "model")
