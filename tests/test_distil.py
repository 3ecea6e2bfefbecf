"""Distillation, with the bundled models as teachers."""

from dataclasses import asdict

import pytest
from helpers import labelled, phrases, write_jsonl

from causelink import CauselinkError, Document
from causelink.training import distil
from causelink.training.recipe import Recipe, read_recipe
from causelink.training.sources import load_datasets
from causelink.training.span_model.targets import collate, make_examples

RECIPE = """
model.init = "small"
data = [
    { path = "labels.jsonl", validation = 0.5 },
    { path = "notes", teacher = "small", leave_out = ["secret*"] },
]
"""
RAIN = "Heavy rain caused flooding."


@pytest.fixture
def project(tmp_path):
    gold = [labelled(f"Fault {n} caused delay {n}.", ("Fault", "delay")) for n in range(12)]
    write_jsonl(tmp_path / "labels.jsonl", map(asdict, gold))
    (tmp_path / "notes").mkdir()
    for name, text in {"a": RAIN, "b": "The office is in Leith.", "secret": "Fog came."}.items():
        (tmp_path / f"notes/{name}.txt").write_text(text)
    (tmp_path / "student.toml").write_text(RECIPE)
    return tmp_path


def test_the_student_gets_the_teachers_spans_and_scores_once(project, encoder, monkeypatch):
    _, first = load_datasets(read_recipe(project / "student.toml"), project)
    assert [phrases(d.relations) for d in first.train] == [
        *([("Heavy rain", "flooding", "caused")], [])
    ]
    assert not first.validation
    score = first.train[0].relations[0].score
    for soft, target in ((True, score), (False, 1)):
        batch = collate(make_examples(first.train[0], encoder, 0, soft=soft)[0])
        assert batch["chances"].item() == batch["tags"].max().item() == pytest.approx(target)
    assert 0.5 < score < 1
    monkeypatch.setattr(distil, "Extractor", None)
    assert load_datasets(read_recipe(project / "student.toml"), project)[1] == first


def test_an_event_teacher(tmp_path):
    passages = distil.new_passages([Document(id="a", text=RAIN)], [])
    recipe = Recipe(name="student", method="event_model", data=[])
    (found,) = distil.taught(passages, "small", tmp_path, recipe=recipe, domain="general")
    scores = found.event_labels.scores
    best = max(scores, key=scores.get)
    assert [RAIN[slice(*found.events[n])] for n in best] == ["rain", "flooding"]
    assert scores.keys() == found.event_labels.links and 0.5 < scores[best] < 1


def test_near_copies_are_dropped():
    held_out = "Net sales rose 4% in 2019, driven by higher volume in the coatings segment."
    texts = [
        "All is well. Net sales rose 11% in 2020, driven by higher volume in the glass segment.",
        "Frost killed 40 of the seedlings in the upper field.",
        "Frost killed 12 of the seedlings in the lower field.",
        "Net sales fell because the plant was shut.",
    ]
    documents = [Document(id=str(n), text=text) for n, text in enumerate(texts)]
    kept = distil.new_passages(documents, [Document(id="test", text=held_out)])
    assert [passage.text for passage in kept] == texts[1::2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('teacher = "small"', 'teacher = "smal"', "There is no model"),
        ('"notes"', '"gone"', "gone"),
        ('teacher = "small",', "", "goes with 'teacher'"),
        ("data =", "folds.count = 3\ndata =", "may have seen the test fold"),
    ],
)
def test_a_bad_recipe(project, old, new, message):
    (project / "student.toml").write_text(RECIPE.replace(old, new))
    with pytest.raises(CauselinkError, match=message):
        load_datasets(read_recipe(project / "student.toml"), project)
