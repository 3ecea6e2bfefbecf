"""The tagger from recipe to submission, and experiments, on a tiny random encoder."""

import csv
import json
from itertools import permutations
from pathlib import Path

import pytest
from helpers import phrases, records, run
from tiny import THINGS, save_tiny_encoder

from causelink import Extractor
from causelink.training.experiment.grid import Row, read_grid, table_cells
from causelink.training.experiment.tables import paired_p
from causelink.training.recipe import read_recipe
from causelink.training.sources import load_datasets

RECIPES = Path(__file__).parents[1] / "recipes"
RECIPE = """
method = "dependency_tagger"
model = { encoder = "./encoder", graph_hidden = 16, graph_output = 8, max_tokens = 20, dropout = 0 }
training = { epochs = 8, patience = 8, batch_size = 8, learning_rate = 5e-3 }
folds.count = 3
data = [{ path = "rows.csv" }]

[profiles.quick]
training.epochs = 1
folds.validation = 0
"""
GRID = """
[[tables]]
title = "Both"
profile = "quick"
recipes = ["plain.toml", "full.toml"]
folds = [0, 1]
seeds = [1]
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory, spacy_pipeline):
    folder = tmp_path_factory.mktemp("tagger")
    words = [".", "the", "caused", "came", "from", "and", "1", "2", *THINGS]
    save_tiny_encoder(folder / "encoder", words, initializer_range=0.15)
    rows = [("lost.1", "The fog caused the mud.", "smog", "mud")]
    rows += [("lost.2", "fog caused " + "and " * 30 + "mud.", "fog", "mud")]
    for n, (a, b) in enumerate(permutations(THINGS, 2)):
        c = next(thing for thing in THINGS[n % 8 :] if thing not in (a, b))
        rows += [(f"{n}.a", f"The {a} caused the {b}.", f"The {a}", f"the {b}.")]
        rows += [(f"{n}.b", f"The {a} came from {b}.", f"{b}.", f"The {a}")]
        rows += [(f"{n}.c.{k}", f"{a} caused {b} and {c}", a, x) for k, x in ((1, b), (2, c))]
    with (folder / "rows.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("Index", "Text", "Cause", "Effect"), *rows])
    (folder / "full.toml").write_text(RECIPE)
    (folder / "plain.toml").write_text(
        'extends = "full.toml"\nmodel = { pos = false, graph = false }'
    )
    (folder / "grid.toml").write_text(GRID)
    return folder


@pytest.fixture(scope="module")
def trained(project):
    result = run("train", project / "full.toml", "-o", project / "run")
    assert result.exit_code == 0, result.stderr
    return project / "run"


def test_it_learns_and_reports_the_rows_that_it_cannot(trained):
    results = json.loads((trained / "results.json").read_text())
    assert results["test"]["default"]["exact_match"] > 0.9
    assert results["test"]["without Viterbi"]["rows"] == results["test"]["default"]["rows"]
    assert [line.split(":")[0] for line in results["lost"]] == ["row lost.1", "row lost.2"]


def test_its_folder_extracts_where_the_bundled_model_finds_a_cause(trained):
    result = Extractor(trained / "model")("It is Monday. The rain caused the mud. We are here.")
    assert phrases(result.relations) == [("The rain", "the mud.", "caused")]


def test_a_passage_too_long_for_it_keeps_the_bundled_spans(trained, extractor):
    text = "Worn brakes" + " on the old lorry" * 4 + " caused the crash."
    assert Extractor(trained / "model")(text).relations == extractor(text).relations != ()


@pytest.mark.parametrize("model", ["small", "tagger"])
def test_a_submission_keeps_the_rows(trained, tmp_path, model):
    texts = [" The fog caused the rust.", *["heat caused dust and smoke"] * 2, 'Rain; "so" mud.']
    with (tmp_path / "blind.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("Index", " Text"), *enumerate(texts)])
    folder = trained / "model" if model == "tagger" else model
    run("submission", tmp_path / "blind.csv", "-o", tmp_path / "out.csv", "--model", folder)
    header, *rows = csv.reader((tmp_path / "out.csv").open(newline=""), delimiter=";")
    assert header == ["Index", "Text", "Cause", "Effect"]
    assert [row[:2] for row in rows] == [[str(n), text] for n, text in enumerate(texts)]
    assert all(cause in text and effect in text for _, text, cause, effect in rows)
    assert rows[0][2] == "The fog"
    if model == "tagger":
        assert [row[3] for row in rows[1:3]] == ["dust", "smoke"]


def test_evaluate_takes_its_folder_and_export_explains(project, trained):
    options = ("--gold", project / "rows.csv", "--metric", "fincausal", "--json")
    scored = run("evaluate", *options, "--model", trained / "model")
    assert records(scored.stdout)[0]["f1"] > 0.9 and "1 texts are longer" in scored.stderr
    assert "needs no export" in run("export", trained, "-o", project / "model").stderr


@pytest.mark.parametrize("by", ["text", "row"])
def test_every_row_is_tested_once(project, by):
    tested, shared = [], set()
    for fold in range(3):
        recipe = read_recipe(project / "full.toml", None, {"folds": {"fold": fold, "by": by}})
        (dataset,) = load_datasets(recipe, project)
        tested += [row.index for document in dataset.test for row in document.rows]
        shared |= {d.text for d in dataset.test} & {d.text for d in dataset.train}
    assert len(tested) == len(set(tested)) == 361
    assert bool(shared) == (by == "row")


def test_an_experiment_resumes_and_refuses_changed_settings(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = run("experiment", project / "grid.toml")
    assert (
        "4 of 4 runs to do" in first.stderr and "| full, without Viterbi | 2 of 2" in first.stdout
    )
    (tmp_path / "results/grid/quick/full-seed1-fold1.json").unlink()
    assert "| full | 1 of 2" in run("experiment", project / "grid.toml", "--plan").stdout
    again = run("experiment", project / "grid.toml")
    assert "1 of 4 runs to do" in again.stderr
    # So a fold owes nothing to the folds before it.
    assert again.stdout == first.stdout == (tmp_path / "results/grid/tables.md").read_text()
    (project / "plain.toml").write_text('extends = "full.toml"\nmodel.graph = false')
    assert "other settings" in run("experiment", project / "grid.toml").stderr


def test_the_paired_test_against_a_worked_value():
    ours, baseline = ([{"f1": x} for x in row] for row in ((2, 4, 6), (1, 2, 3)))
    t = 2 * 3**0.5  # differences of 1, 2 and 3; with two degrees of freedom p has a closed form
    assert paired_p(ours, baseline, "f1") == pytest.approx(1 - t / (2 + t * t) ** 0.5)
    assert paired_p([*ours[:1], None, None], baseline, "f1") is None


def test_the_paper_grid_has_the_papers_settings():
    path = RECIPES / "experiments/tagger-paper.toml"
    for table in read_grid(path).tables:
        cells = table_cells(table, path.parent)
        assert len({json.dumps(group[0].recipe.model) for group in cells.values()}) == 7
        assert {len(group) for group in cells.values()} == {15}
        recipe = cells[Row("baseline")][0].recipe
        assert table.title in recipe.model["encoder"]
        schedule = recipe.training
        assert (schedule.learning_rate, schedule.batch_size, schedule.epochs) == (2e-5, 4, 10)
