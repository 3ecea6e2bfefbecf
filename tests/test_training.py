"""Training, export and their command line, on a tiny random encoder."""

import json
import random
import signal
import subprocess
import sys
import time
from dataclasses import asdict
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import labelled, phrases, records, run, write_jsonl
from onnx import helper, numpy_helper
from safetensors.torch import load_file
from tiny import RECIPE, span_project

from causelink import Extractor
from causelink.models.folder import read_config
from causelink.training import export, loop
from causelink.training.quantize import dequantize, quantize
from causelink.training.recipe import Schedule, fine_tuning_recipe, read_recipe
from causelink.training.sources import load_datasets
from causelink.training.span_model.backend import load_network


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return span_project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def trained(project):
    result = run("train", project / "toy.toml", "-o", project / "run", "--device", "cpu")
    assert result.exit_code == 0, result.stderr
    return project / "run"


@pytest.fixture(scope="module")
def exported(project, trained):
    result = run("export", trained, "-o", project / "model")
    assert result.exit_code == 0, result.stderr
    return project / "model"


def test_both_backends_have_learnt_direction_and_silence(trained, exported):
    for folder in (trained / "model", exported):
        results = Extractor(folder).pipe(["fog causes mud.", "fog from mud.", "fog and mud."])
        assert [phrases(result.relations) for result in results] == [
            *([("fog", "mud", "causes")], [("mud", "fog", "from")], [])
        ]


def test_the_run_records_how_it_was_made(trained):
    results = json.loads((trained / "results.json").read_text())
    assert {"format", "recipe", "split", "seed", "commit", "hardware"} <= results.keys()
    assert results["history"][-1]["loss"] < results["history"][0]["loss"] / 5


def test_the_exported_folder(project, exported):
    names = sorted(path.name for path in exported.iterdir())
    assert names == ["README.md", "config.json", "model.onnx", "tokenizer.json"]
    assert "## Limits\n\nIt knows ten nouns." in (exported / "README.md").read_text()
    scored = run("evaluate", "--gold", project / "labels.jsonl", "--model", exported, "--json")
    assert records(scored.stdout)[0]["f1"] > 0.95


def test_export_falls_back_to_fp32_when_int8_does_harm(trained, tmp_path, monkeypatch):
    monkeypatch.setattr("causelink.training.quantize.WEIGHT_LEVELS", 0.01)  # all weights round to 0
    monkeypatch.setattr("causelink.training.quantize.MIN_WEIGHTS", 1000)
    result = run("export", trained, "-o", tmp_path / "model")
    assert "the model is fp32" in result.stderr
    assert Extractor(tmp_path / "model")("fog from mud.").relations[0].cause.text == "mud"


def test_a_failed_export_leaves_the_old_model(trained, exported, monkeypatch):
    before = (exported / "model.onnx").read_bytes()
    monkeypatch.setattr(export, "MAX_F1_CHANGE", -1)
    with pytest.raises(export.SetupError, match="nothing was written"):
        export.export_run(trained, exported)
    assert (exported / "model.onnx").read_bytes() == before


def test_stochastic_rounding_keeps_a_change_of_less_than_a_step():
    table = np.full((100, 1000), 10.2, dtype=np.float32)
    table[:, 0] = 127  # makes the step 1
    for stochastic, mean in ((False, 10.0), (True, 10.2)):
        lookup = helper.make_node("Gather", ["table", "ids"], ["rows"])
        graph = helper.make_graph([lookup], "", [], [], [numpy_helper.from_array(table, "table")])
        quantize(model := helper.make_model(graph), stochastic=stochastic)
        assert dequantize(model)["table"][:, 1:].mean() == pytest.approx(mean, abs=0.01)


def test_exported_weights_can_be_restored(trained, exported):
    original, restored = (
        load_network(folder, read_config(folder)).state_dict()
        for folder in (trained / "model", exported)
    )
    rounded = [name for name in original if not torch.equal(original[name], restored[name])]
    assert "hinge_state.weight" in rounded
    for name in rounded:
        assert torch.allclose(original[name], restored[name], atol=original[name].abs().max() / 120)


def test_a_folder_of_format_1_runs_and_can_be_trained_further(project, tmp_path):
    old = Path(__file__).parent / "fixtures/models/format-1"
    assert read_config(old).format == 1
    assert phrases(Extractor(old)("fog from mud.").relations) == [("mud", "fog", "from")]
    run("train", project / "labels.jsonl", "--init", old, "-o", tmp_path / "r", "--max-batches", 1)
    assert json.loads((tmp_path / "r/results.json").read_text())["before"]["score"] > 0.9


def test_fine_tuning_starts_from_the_model_and_keeps_its_domains(project, exported, tmp_path):
    labels = (project / "labels.jsonl", "--init", exported, "--domain", "finance")
    result = run("train", *labels, "-o", tmp_path / "run", "--max-batches", 1)
    assert "before fine-tuning" in result.stdout
    assert json.loads((tmp_path / "run/results.json").read_text())["before"]["score"] > 0.9
    assert run("export", tmp_path / "run", "-o", tmp_path / "model").exit_code == 0
    for domain in ("general", "finance"):
        found = Extractor(tmp_path / "model", domain=domain)("fog from mud.")
        assert phrases(found.relations) == [("mud", "fog", "from")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["labels.jsonl"], "--init small"),
        (["labels.jsonl", "--init", "smal"], "There is no model"),
        (["toy.toml", "labels.jsonl"], "Give it alone"),
    ],
)
def test_wrong_use_of_train(project, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(project)
    result = run("train", *arguments, "-o", tmp_path / "run")
    assert result.exit_code == 2 and message in result.stderr


def test_one_long_document_is_cut_up_for_validation(tmp_path):
    sentences = [f"On day {n} the rain{n}x caused the flood{n}x." for n in range(200)]
    pairs = [(f"rain{n}x", f"flood{n}x") for n in range(200)]
    write_jsonl(tmp_path / "one.jsonl", [asdict(labelled(" ".join(sentences), *pairs))])
    recipe = fine_tuning_recipe([tmp_path / "one.jsonl"], init="small", domain="general")
    (dataset,) = load_datasets(recipe, tmp_path)
    assert dataset.train and dataset.validation
    assert sorted(pairs) == sorted(
        (d.text[r.cause.start : r.cause.end], d.text[r.effect.start : r.effect.end])
        for d in dataset.train + dataset.validation
        for r in d.relations
    )


def test_other_folders_are_never_overwritten(project, trained):
    for command in (("export", trained), ("train", project / "toy.toml")):
        assert run(*command, "-o", project / "encoder").exit_code == 2
    assert (project / "encoder/model.safetensors").exists()


def test_a_killed_run_resumes_to_the_same_weights(project, tmp_path):
    recipe = project / "often.toml"
    recipe.write_text('extends = "toy.toml"\n[training]\nepochs = 2\ncheckpoint_seconds = 0')
    arguments = ["train", str(recipe), "--device", "cpu", "-o"]
    child = subprocess.Popen([sys.executable, "-m", "causelink", *arguments, tmp_path / "killed"])
    while child.poll() is None and not (tmp_path / "killed/checkpoint.pt").exists():
        time.sleep(0.01)
    child.kill()
    assert child.wait() == -signal.SIGKILL
    assert "Resuming" in run(*arguments, tmp_path / "killed").stderr
    run(*arguments, tmp_path / "whole")
    killed, whole = (
        load_file(tmp_path / n / "model/model.safetensors") for n in ("killed", "whole")
    )
    assert all(torch.equal(killed[name], whole[name]) for name in whole)


def test_a_changed_recipe_does_not_resume(project, trained):
    (project / "other.toml").write_text('extends = "toy.toml"\nseed = 2')
    result = run("train", project / "other.toml", "-o", trained)
    assert result.exit_code == 2 and "different recipe" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs = 5", "epoch = 5", "unknown key 'epoch'"),
        ("epochs = 5", 'epochs = "5"', "must be of type int"),
        ("epochs = 5", "epochs = 0", "epochs is 0"),
        ("epochs = 5", "epochs =", "not valid TOML"),
        ("./encoder", "./encodr", "does not exist"),
        ("word_dropout = 0.02", "layers = 3", "has 1"),
        ("word_dropout = 0.02", "screen_layers = 1", "screen_layers is 1, but the encoder has 1"),
        ("labels.jsonl", "gone.jsonl", "no such file"),
        ("join = 0.3", 'corpus = "because"', "either 'corpus' or 'path'"),
        ("join = 0.3", "validation = 0", "no relation in its validation split"),
        ("join = 0.3", "weight = 0", "nothing to train on"),
        ("[model]", 'extends = "bad.toml"\n[model]', "another recipe"),
    ],
)
def test_a_bad_recipe(project, tmp_path, old, new, message):
    (project / "bad.toml").write_text(RECIPE.replace(old, new))
    result = run("train", project / "bad.toml", "-o", tmp_path / "run")
    assert result.exit_code == 2 and message in result.stderr


def test_no_source_trains_on_what_another_validates_on(project):
    second = '[[data]]\npath = "labels.jsonl"\nvalidation = 0\ndomain = "finance"\n'
    (project / "twice.toml").write_text(RECIPE + second)
    first, second = load_datasets(read_recipe(project / "twice.toml"), project)
    assert first.validation and second.train == first.train


def test_early_stopping_keeps_the_best_epoch(tmp_path):
    class Scripted:
        network = torch.nn.Linear(1, 1)
        scores = iter([0.2, 0.6, 0.5, 0.6, 0.9])
        saves = 0

        def batches(self, rng: random.Random):
            return [{"x": torch.ones(1)}]

        def loss(self, batch):
            return self.network(batch["x"]).sum()

        def validate(self):
            return {"score": next(self.scores)}

        def save_best(self):
            self.saves += 1

    task, schedule = Scripted(), Schedule(epochs=9, patience=2)
    state = loop.fit(task, schedule, seed=0, checkpoint=tmp_path / "state.pt", device="cpu")
    assert (state.epoch, state.best(schedule)["epoch"], task.saves) == (4, 2, 2)


@pytest.mark.parametrize(("native", "allowed"), list(product([True, False], repeat=2)))
def test_only_losses_are_in_bfloat16_and_only_where_it_is_native(
    tmp_path, monkeypatch, native, allowed
):
    seen = {}

    class Watched:
        network = torch.nn.Linear(1, 1)

        def batches(self, rng):
            return [{"x": torch.ones(1)}]

        def loss(self, batch):
            seen["loss"] = self.network(batch["x"]).sum()
            return seen["loss"]

        def validate(self):
            seen["validation"] = self.network(torch.ones(1))
            return {}

        def save_best(self):
            seen["weights"] = self.network.weight

    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    schedule = Schedule(epochs=1, bfloat16=allowed)
    loop.fit(Watched(), schedule, seed=0, checkpoint=tmp_path / "state.pt", device="cpu")
    assert {name: tensor.dtype for name, tensor in seen.items()} == {
        "loss": torch.bfloat16 if native and allowed else torch.float32,
        "validation": torch.float32,
        "weights": torch.float32,
    }
    assert not torch.backends.cuda.fp16_bf16_reduction_math_sdp_allowed()
