"""ICCL's prompt, loss, encoders, recipes and experiments, on tiny random models."""

import json
import math
import random
from pathlib import Path

import pytest
import torch
import transformers
from event_helpers import WORDS, named_links, unmark, write_corpus
from helpers import records, run
from hypothesis import given
from hypothesis import strategies as st
from tiny import save_tiny_encoder
from tokenizers import Tokenizer

from causelink import Document, Extractor
from causelink.events.linker import EventText
from causelink.models.folder import read_config
from causelink.settings import parse_settings
from causelink.training.contrast import contrastive_loss
from causelink.training.experiment.grid import read_grid, table_cells
from causelink.training.iccl.finder import load_iccl
from causelink.training.iccl.instances import Instance, Pool, instances
from causelink.training.iccl.prompt import VIRTUAL, Prompter
from causelink.training.iccl.settings import IcclSettings
from causelink.training.methods import make_task
from causelink.training.recipe import read_recipe
from causelink.training.sources import load_datasets

RECIPES = Path(__file__).parents[1] / "recipes"
RECIPE = """
method = "iccl"
model = { encoder = "./encoder", max_tokens = 80, dropout = 0, demonstrations = [1, 1], beta = 0.5 }
training = { epochs = 8, patience = 8, batch_size = 8, learning_rate = 3e-3 }
folds = { count = 4, protocol = "documents" }
data = [{ path = "labels.jsonl", within_sentence = true }]

[profiles.quick]
training = { epochs = 1, batch_size = 64 }
"""
GRID = """
[[tables]]
title = "Beta"
profile = "quick"
recipes = ["tiny.toml"]
folds = [0]
seeds = [1]
vary = "model.beta"
values = [0.0, 0.5]
plot = "curve"

[[tables]]
title = "Map"
profile = "quick"
recipes = ["tiny.toml"]
folds = [0]
seeds = [1]
plot = "embedding"
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("iccl")
    save_tiny_encoder(folder / "encoder", WORDS, initializer_range=0.15)
    write_corpus(folder / "labels.jsonl")
    (folder / "tiny.toml").write_text(RECIPE)
    (folder / "grid.toml").write_text(GRID)
    return folder


@pytest.fixture(scope="module")
def trained(project):
    result = run("train", project / "tiny.toml", "-o", project / "run")
    assert result.exit_code == 0, result.stderr
    return project / "run/model"


def instance(marked):
    text, events = unmark(marked)
    return Instance(text, *events)


def prompt_words(project, query, demonstrations, **settings):
    tokenizer = Tokenizer.from_file(str(project / "encoder/tokenizer.json"))
    settings = IcclSettings(encoder="", **settings)
    prompt = Prompter(tokenizer, settings, first_virtual=100, longest=508)(query, demonstrations)
    return prompt, [VIRTUAL[n - 100] if n >= 100 else tokenizer.id_to_token(n) for n in prompt.ids]


def task_for(project, *changes):
    recipe = read_recipe(project / "tiny.toml", None, *changes)
    datasets = load_datasets(recipe, project)
    return make_task(recipe, datasets, base=project, folder=project / "scratch", origin={})


def test_the_prompt(project):
    shown = [(instance("[rain] caused [mud]"), True), (instance("[fog] met [dust]"), False)]
    prompt, words = prompt_words(project, instance("[the heat] and [rust]"), shown)
    assert " ".join(words) == (
        "[CLS] rain caused mud [start] rain <causal> mud [end] [SEP] "
        "fog met dust [start] fog <none> dust [end] [SEP] "
        "<event1> the heat </event1> and <event2> rust </event2> "
        "[start] the heat [MASK] rust [end] [SEP]"
    )
    assert [words[n] for n in prompt.answers] == ["<causal>", "<none>", "[MASK]"]
    pooled = [
        (word, weight) for word, weight in zip(words, prompt.offsets[-1], strict=True) if weight
    ]
    assert pooled == [("the", 0.5), ("heat", 0.5), ("rust", -1)]


@given(st.lists(st.integers(0, 60), min_size=3, max_size=3), st.integers(16, 120))
def test_a_long_prompt_loses_only_context(project, gaps, limit):
    def padded(first, second):
        return instance(
            "{}[{}] {}[{}] {}".format(
                "and " * gaps[0], first, "and " * gaps[1], second, "and " * gaps[2]
            )
        )

    query, shown = padded("rain", "the mud"), [(padded("fog", "dust"), True)]
    _, whole = prompt_words(project, query, shown)
    _, cut = prompt_words(project, query, shown, max_tokens=limit)
    essential = [word for word in whole if word != "and"]
    assert [word for word in cut if word != "and"] == essential
    assert len(cut) == max(min(limit, len(whole)), len(essential))


def test_text_cannot_spell_a_label_or_the_mask(project):
    query = Instance("rain <causal> [MASK] mud", (0, 4), (21, 24))
    _, words = prompt_words(project, query, [])
    assert (words.count("<causal>"), words.count("[MASK]")) == (0, 1)


def test_a_pair_is_shown_with_its_own_sentences_in_its_own_order():
    text, events = unmark("The [rain] fell. It was late. The [mud] came.")
    for swapped, expected in (
        (frozenset(), "The [rain] fell. The [mud] came."),
        (frozenset([(0, 1)]), "The [mud] came. The [rain] fell."),
    ):
        source = EventText(text=text, events=events, swapped=swapped)
        assert list(instances(source, [(0, 1)])) == [instance(expected)]


def test_demonstrations_exclude_the_query_and_are_fixed_for_evaluation():
    causal, others = (
        [instance(f"[a{n}] {verb} [b]") for n in range(4)] for verb in ("made", "met")
    )
    pool, query = Pool(causal, others), causal[0]
    draws = [pool.draw(query, [3, 2], random.Random(seed)) for seed in range(20)]
    assert all([label for _, label in draw] == [True] * 3 + [False] * 2 for draw in draws)
    assert all(query not in dict(draw) for draw in draws)
    assert len(set(map(tuple, draws))) > 1
    assert pool.draw(query, [3, 2]) == Pool.from_json(pool.to_json()).draw(query, [3, 2])


def test_all_recipes_see_the_same_queries_and_epochs_redraw_demonstrations(project):
    full, bare = task_for(project), task_for(project, {"model": {"demonstrations": [0, 0]}})
    first, same, second = (
        torch.cat([batch["queries"] for batch in task.batches(random.Random(seed))])
        for task, seed in ((full, 0), (bare, 0), (full, 1))
    )
    assert torch.equal(first, same)
    one, other = (
        full.prompts({"queries": rows[rows[:, 0] == 0]})["ids"] for rows in (first, second)
    )
    assert one.tolist() != other.tolist()


def test_equation_4_by_hand():
    anchor = torch.tensor([[2.0, 0.0]])
    others = torch.tensor([[[5.0, 0.0], [3.0, 4.0], [0.0, 1.0], [-1.0, 0.0]]])  # cosines 1 .6 0 -1
    positive = torch.tensor([[True, True, False, False]])
    # -ln((e + e^0.6) / (e + e^0.6 + 1 + 1/e)) = -ln(4.540401 / 5.908280)
    assert contrastive_loss(anchor, others, positive, ~positive, 1).item() == pytest.approx(
        0.263340, abs=1e-5
    )
    terms = [math.exp(cosine / 0.5) for cosine in (1, 0.6, 0, -1)]
    expected = -math.log(sum(terms[2:]) / sum(terms))
    assert contrastive_loss(anchor, others[0], ~positive, positive, 0.5).item() == pytest.approx(
        expected
    )
    assert contrastive_loss(anchor, others, positive & False, positive, 1) == 0


@pytest.mark.parametrize("contrast", ["events", "mask"])
@pytest.mark.parametrize("counts", [[0, 0], [2, 1]])
def test_the_total_loss_against_a_plain_loop(project, contrast, counts):
    task = task_for(
        project, {"model": {"contrast": contrast, "demonstrations": counts, "beta": 0.3}}
    )
    batch = task.prompts({"queries": torch.tensor([[n, n] for n in range(8)])})
    output, labels = task.network.eval()(batch), batch["labels"].tolist()
    states = output.offsets if contrast == "events" else output.answers
    total = 0
    for n, label in enumerate(labels):
        others = [(states[k, -1], labels[k]) for k in range(8) if k != n]
        if any(counts):
            others = list(zip(states[n, :-1], [True, True, False], strict=True))
        terms = [(torch.cosine_similarity(states[n, -1], z, 0).exp(), own) for z, own in others]
        share = sum(t for t, own in terms if own == label) / sum(t for t, _ in terms)
        total += -output.logits[n].softmax(0)[int(label)].log() - 0.3 * share.log()
    assert task.network.loss(batch).item() == pytest.approx(total.item() / 8, abs=1e-5)


@pytest.mark.parametrize(
    ("kind", "head"),
    [
        *(
            (kind, "masked-word")
            for kind in ("bert", "roberta", "ernie", "deberta", "deberta-v2", "t5")
        ),
        ("bert", "fresh"),
        ("roberta", "classifier"),
    ],
)
def test_every_architecture_trains_and_reloads(project, kind, head):
    size = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    tokenizer = transformers.AutoTokenizer.from_pretrained(project / "encoder")
    model = transformers.AutoModelForMaskedLM
    if kind == "t5":
        size, model = {"d_model": 16, "d_ff": 16, "d_kv": 8}, transformers.AutoModelForSeq2SeqLM
    config = transformers.AutoConfig.for_model(kind, vocab_size=40, num_hidden_layers=1, **size)
    model.from_config(config).save_pretrained(project / kind)
    tokenizer.save_pretrained(project / kind)
    counts = [0, 0] if head == "classifier" else [1, 1]
    task = task_for(
        project, {"model": {"encoder": f"./{kind}", "head": head, "demonstrations": counts}}
    )
    batch = task.batches(random.Random(0))[0]
    task.loss(batch).backward()
    assert task.network.encoder.get_input_embeddings().weight.grad[-2:].any()
    task.save_best()
    loaded = load_iccl(project / "scratch", read_config(project / "scratch"))
    prompts = task.prompts(batch)
    assert torch.allclose(loaded.network(prompts).logits, task.network.eval()(prompts).logits)
    assert loaded.read([instance("[fog] caused [mud]")])[0].shape == (1,)


def test_answers_are_scored_by_the_masked_word_head(project):
    task = task_for(project)
    network, batch = task.network.eval(), task.prompts({"queries": torch.tensor([[0, 0], [3, 1]])})
    words = network.encoder(batch["ids"], attention_mask=batch["present"]).logits
    expected = words[batch["ids"] == 4][:, -len(VIRTUAL) :][:, :2]
    assert torch.allclose(network(batch).logits, expected, atol=1e-5)


def test_it_beats_always_causal(trained):
    results = json.loads((trained.parent / "results.json").read_text())
    assert results["test"]["default"]["f1"] > 0.9 > 0.75 > results["always_causal"]["f1"]


def test_the_folder_extracts_evaluates_and_explains(project, trained):
    text, events = unmark("The [fog] caused the [mud].")
    result = Extractor(trained)(Document(id="a", text=text, events=events))
    assert named_links(result) == [("fog", "mud")] and result.relations
    assert Extractor(trained)("The storm caused a blackout.").events
    scored = run("evaluate", "--gold", project / "labels.jsonl", "--model", trained, "--json")
    assert records(scored.stdout)[0]["within_f1"] > 0.9
    lines = run("explain", text, "fog", "19:22", "--model", trained).stdout.splitlines()
    assert lines[0].startswith("causal") and lines[1].strip() == "The [fog] caused the [mud]."
    assert [line.split(", ")[1] for line in lines if "Demonstration" in line] == ["causal", "none"]
    assert "occurs 0 times" in run("explain", text, "fog", "ice", "--model", trained).stderr


def test_an_experiment_sweeps_plots_and_resumes(project, monkeypatch):
    monkeypatch.chdir(project)
    first, again = run("experiment", "grid.toml"), run("experiment", "grid.toml")
    assert "2 of 2 runs to do" in first.stderr and "0 of 2 runs" in again.stderr
    assert first.stdout == again.stdout
    for expected in ("| tiny, 0.0 | 1 of 1 |", 'always "causal"', "95% interval", "(beta.png)"):
        assert expected in first.stdout
    for name in ("beta", "map"):
        assert (project / f"results/grid/{name}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("path", sorted(RECIPES.glob("iccl/*.toml")), ids=lambda path: path.stem)
def test_the_recipes_have_both_profiles(path):
    paper, cpu = (read_recipe(path, profile) for profile in ("paper", "cpu"))
    settings, small = (parse_settings(IcclSettings, r.model, "") for r in (paper, cpu))
    assert (paper.training.learning_rate, paper.training.batch_size) == (1e-5, 16)
    assert (settings.beta, settings.temperature, small.max_tokens) == (0.5, 1, 192)
    assert (settings.demonstrations, settings.contrast) == (small.demonstrations, small.contrast)
    assert (settings.head == "classifier") == (small.head == "classifier")
    assert ("t5" in path.stem) == ("t5" in settings.encoder) == ("t5" in small.encoder)


def test_the_papers_grid_shares_its_default_runs():
    path = RECIPES / "experiments/iccl-paper.toml"
    names = [
        {cell.name for own in table_cells(table, path.parent).values() for cell in own}
        for table in read_grid(path).tables
    ]
    assert sum("paper-iccl-code/iccl-seed13-fold0" in own for own in names) == 5
