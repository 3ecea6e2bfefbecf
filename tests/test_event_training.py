"""The event model from recipe to export, on a tiny random encoder."""

import json
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from event_helpers import WORDS, linked, named_links, write_corpus
from helpers import records, run, write_jsonl
from tiny import save_tiny_encoder

from causelink import Extractor
from causelink.events.linker import Candidates, EventText
from causelink.events.pieces import padded
from causelink.models.folder import read_config
from causelink.models.loading import load_event_model, piece_encoder
from causelink.spans.finder import Domain
from causelink.training.event_model.backend import load_network
from causelink.training.event_model.examples import make_examples, needed_window
from causelink.training.event_model.frozen import FrozenLayers
from causelink.training.event_model.linker import GROWTH, WIDTH, directed, levelled
from causelink.training.event_model.losses import EventLoss, Memory
from causelink.training.event_model.settings import EventSettings
from causelink.training.event_model.task import EventTask, rejecting_swapped
from causelink.training.recipe import read_recipe
from causelink.training.sources import load_datasets

RECIPE = """
method = "event_model"
model = { encoder = "./encoder", contrast = 0.2, mention_masking = 0.2, mention_dropout = 0.1 }
training = { epochs = 5, batch_tokens = 100, learning_rate = 5e-3, head_learning_rate = 5e-3 }
data = [{ path = "labels.jsonl" }]
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    save_tiny_encoder(folder / "encoder", WORDS, initializer_range=0.15)
    write_corpus(folder / "labels.jsonl")
    (folder / "tiny.toml").write_text(RECIPE)
    for command in (
        ("train", folder / "tiny.toml", "-o", folder / "run"),
        ("export", folder / "run", "-o", folder / "model"),
    ):
        result = run(*command)
        assert result.exit_code == 0, result.stderr
    return folder


@pytest.mark.parametrize("model", ["run/model", "model"])
def test_it_learns_mentions_links_and_direction(project, model):
    extractor = Extractor(project / model, tasks=["events"])
    assert named_links(extractor("The fog caused the mud.")) == [("fog", "mud")]
    assert named_links(extractor("The fog came from the mud.")) == [("mud", "fog")]
    assert named_links(extractor("The fog met the mud.")) == []


def test_onnx_agrees_with_pytorch_on_other_sizes(project):
    texts = [EventText(text="The fog caused the mud and the rust met the heat. " * 25)]
    domain = Domain(index=0, window=2)
    (ours,), (theirs,) = (
        load_event_model(project / m).link(texts, domain) for m in ("model", "run/model")
    )
    assert ours.events == theirs.events and len(ours.events) > 64
    assert np.abs(ours.probabilities - theirs.probabilities).mean() < 0.01


def test_evaluate_with_given_and_detected_mentions(project):
    for flags in ([], ["--detect"]):
        gold, model = project / "labels.jsonl", project / "model"
        (scores,) = records(
            run("evaluate", "--gold", gold, "--model", model, "--json", *flags).stdout
        )
        assert scores["directed_f1"] > 0.9
        assert ("mention_f1" in scores) == bool(flags)
    assert "links between them" in (project / "model/README.md").read_text()


def test_a_damaged_linker_is_noticed(project, tmp_path):
    for path in (project / "model").iterdir():
        (tmp_path / path.name).write_bytes(
            path.read_bytes()[: -(path.name == "linker.onnx") or None]
        )
    assert "linker.onnx is damaged" in run("extract", "--text", "a", "--model", tmp_path).stderr


@pytest.mark.parametrize("count", [0, 1])
def test_cached_layers_give_what_the_encoder_does(project, count):
    network = load_network(project / "run/model", read_config(project / "run/model"))
    rows = [np.array([2, 6, 12, 7, 3]), np.array([2, 13, 3])]
    inputs = {name: torch.from_numpy(array) for name, array in padded(rows).items()}
    frozen, domain = FrozenLayers(network, count), torch.tensor([0])
    expected = network.encoder(inputs["ids"], attention_mask=inputs["present"]).last_hidden_state
    for _ in ("computed", "cached"):
        tokens, *_ = network.finish(*frozen(rows), domain, count)
        kept = inputs["present"].bool()
        assert torch.allclose(tokens[kept][:, 64:96], expected[kept], atol=0.02)


def test_the_memory_pulls_a_pair_towards_its_own_class():
    memory, causal = Memory(), torch.tensor([True, False])
    offsets = torch.eye(WIDTH)[:2]
    assert memory(offsets, causal, 0.2) == 0  # nothing is remembered yet
    assert memory(offsets, causal, 0.2) < 0.1 < 2 < memory(offsets, ~causal, 0.2)


def test_the_window_holds_the_training_links():
    near = linked("[Rain] made [mud]. [Delays] came. [Fines] came.", (0, 1), (0, 2))
    assert needed_window([near] * 5) == 1


def test_swapped_pairs_are_answered_none():
    found = Candidates([], np.array([[0, 1], [0, 2]]), np.full((2, 2), 0.45))
    link = rejecting_swapped(lambda texts, domain, advance: [found])
    (ruled,) = link([EventText(text="", swapped=frozenset([(0, 1)]))], Domain(index=0))
    assert ruled.pairs.tolist() == [[0, 2]]


def test_folds_of_a_corpus_that_the_start_has_seen_are_refused(project, corpora):
    def train(name, model, *options):
        (project / f"{name}.toml").write_text(
            f'method = "event_model"\nmodel.{model}\ntraining.epochs = 1\n'
            'folds = { count = 5, protocol = "iccl-code" }\ndata = [{ corpus = "eventstoryline" }]'
        )
        return run("train", project / f"{name}.toml", "-o", project / name, "--max-batches", 1)

    first = train("first", 'init = "run/model"')
    assert first.exit_code == 0 and "gives its label away" in first.stderr
    assert "label away" in json.loads((project / "first/results.json").read_text())["warning"]
    assert "cannot be exported" in run("export", project / "first", "-o", project / "no").stderr
    assert "has seen eventstoryline" in train("second", 'init = "first/model"').stderr
    (project / "notes.txt").write_text("Heavy rain caused flooding.")
    taught = RECIPE.replace("}]", '}, { path = "notes.txt", teacher = "small" }]')
    (project / "taught.toml").write_text(taught.replace("epochs = 5", "epochs = 1"))
    student = run("train", project / "taught.toml", "-o", project / "taught", "--max-batches", 1)
    assert student.exit_code == 0, student.stderr
    assert "has seen eventstoryline" in train("third", 'init = "taught/model"').stderr


def test_texts_that_deny_a_link_have_their_own_weight(project, spacy_pipeline):
    rows = [
        {
            "text": f"The fog {verb} the mud.",
            "relations": [
                {
                    "cause": {"start": 0, "end": 7},
                    "effect": {"start": len(verb) + 9, "end": len(verb) + 16},
                }
            ],
        }
        for verb in ("caused", "did not cause", "prevented")
    ]
    write_jsonl(project / "spans.jsonl", rows)
    path = project / "denials.toml"
    source = '{ path = "spans.jsonl", validation = 0, denials = 3 }'
    path.write_text(RECIPE.replace("[{", f"[{source}, {{"))
    recipe = read_recipe(path)
    task = EventTask(
        recipe, load_datasets(recipe, project), base=project, folder=project / "no", origin={}
    )
    drawn = Counter(n for b in task.batches(random.Random(0)) for n, _ in b["examples"].tolist())
    assert [drawn[n] for n in range(4)] == [1, 3, 3, 1]
    path.write_text(f'model.encoder = "./encoder"\ndata = [{source}]')
    assert "'denials' is for an event_model" in run("train", path, "-o", project / "no").stderr


def test_a_doubted_link_is_learnt_as_a_mix_of_link_and_none(project):
    folder, document = project / "run/model", linked("The [fog] met the [mud].", (1, 0))
    config = read_config(folder)
    network = EventLoss(load_network(folder, config), EventSettings(init="run")).eval()

    def loss(**changes):
        changed = replace(document, event_labels=replace(document.event_labels, **changes))
        examples = make_examples(changed, piece_encoder(folder, config), Domain(index=0))
        return network(list(examples)).item()

    sure, none = loss(), loss(links=frozenset())
    assert sure > none + 0.1
    assert loss(scores={(1, 0): 0.3}) == pytest.approx(0.3 * sure + 0.7 * none, rel=1e-4)


@pytest.mark.parametrize("confidence", [-9, -1])
def test_levelling_gives_a_document_the_usual_number_of_links(confidence):
    logits = torch.randn(12, 12, generator=torch.Generator().manual_seed(0)) + confidence
    scopes = torch.stack([1 - torch.eye(12), torch.zeros(12, 12)])
    links = directed(levelled(logits, scopes, torch.tensor([0.3, 0.3]))) * scopes[0]
    assert links.sum().item() == pytest.approx(0.3 * 66**GROWTH, rel=0.02)
    assert torch.equal(levelled(logits, scopes, torch.zeros(2)), logits)
