"""The public corpora: counts, splits and downloads."""

import threading
from dataclasses import replace
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from helpers import labelled, run

from causelink.corpora.catalogue import catalogue
from causelink.corpora.fincausal import read_rows
from causelink.corpora.formats import read_labelled
from causelink.corpora.splits import HeldOut, split_of, text_key
from causelink.scoring.overlap import unique


@pytest.mark.parametrize(
    ("path", "texts", "relations", "unusable"),
    [
        ("fincausal/2021", 2087, 2393, 0),
        ("fincausal/2022", 446, 535, 3),
        ("causal-news-corpus/train_subtask2_grouped.csv", 3075, 2257, 0),
        ("causal-news-corpus/dev_subtask2_grouped.csv", 340, 249, 0),
        ("sociocausanet/doccano_train.jsonl", 2109, 1504, 2),
        ("sociocausanet/doccano_val.jsonl", 453, 310, 0),
        ("because", 15, 481, 73),
        ("semeval2010", 8000, 1003, 0),
    ],
)
def test_counts(corpora, path, texts, relations, unusable):
    documents = read_labelled(corpora / path)
    assert len(documents) == texts
    assert sum(len(d.relations) for d in documents) == relations
    assert sum(len(d.unusable) for d in documents) == unusable


def test_fincausal_rows(corpora):
    files = sorted(corpora.glob("fincausal/202[12]/*.csv"))
    practice, trial, addition = (list(read_rows(path)) for path in files)
    assert (len(practice), len(trial), len(addition)) == (1752, 641, 538)
    assert sum(not row.cause for row in addition) == 2
    documents = read_labelled(files[2])
    # 83 rows repeat another exactly, and two more but for white space around a cell.
    assert sum(len(d.relations) - len(unique(d.relations)) for d in documents) == 83 + 2


@pytest.mark.parametrize(("name", "held_out"), [("fincausal-2021", 378), ("fincausal-2022", 89)])
def test_the_held_out_fifths_are_fixed_and_apart(corpora, name, held_out):
    splits = catalogue()[name].load()
    train, validation, test = ({text_key(d.text) for d in part} for part in splits.values())
    assert not (train & validation or train & test or validation & test)
    assert len(splits["test"]) == held_out


def test_a_split_depends_on_the_words_alone():
    split = partial(split_of, test=0.2, validation=0.1)
    drawn = [split(f"Sales fell {n}%.") for n in range(3000)]
    assert drawn == [split(f"SALES  fell {n} % ") for n in range(3000)]
    shares = [drawn.count(name) / 3000 for name in ("train", "validation", "test")]
    assert shares == pytest.approx([0.72, 0.08, 0.2], abs=0.025)


def test_a_shared_sentence_counts_as_overlap():
    held_out = HeldOut([labelled("Read on. Sales fell sharply in the second half.")])
    assert held_out.overlaps(labelled("Costs rose. sales fell sharply in the second half ."))
    assert not held_out.overlaps(labelled("Read on. Sales rose sharply in the first half."))


CONTENTS = b"Index;Text;Cause;Effect\n1;Fog delayed ships;Fog;ships\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file that a loopback server offers for the only corpus, "toy"."""
    corpus = replace(
        catalogue()["fincausal-2022"],
        name="toy",
        folder="toy",
        files={"toy.csv": sha256(CONTENTS).hexdigest()},
    )
    file = tmp_path / "web" / corpus.repository / corpus.commit / corpus.remote_folder / "toy.csv"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENTS)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "web")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr("causelink.corpora.catalogue.catalogue", lambda: {"toy": corpus})
        monkeypatch.setenv("CAUSELINK_DATA_SERVER", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("CAUSELINK_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("no_proxy", "*")
        yield file
        server.shutdown()


def test_download_list_check_and_repair(served, tmp_path):
    assert "missing" in run("data", "list").stdout
    assert "causelink data download toy" in run("data", "check").stderr
    assert "1 file(s) downloaded" in run("data", "download", "toy").stdout
    assert "0 file(s) downloaded" in run("data", "download").stdout
    assert "1 texts, 1 relations" in run("data", "check").stdout
    local = tmp_path / "data/toy/toy.csv"
    local.write_text("edited")
    assert run("data", "check").exit_code == 1
    run("data", "download")
    assert local.read_bytes() == CONTENTS
    assert local.with_name("toy.csv.changed").read_text() == "edited"


@pytest.mark.parametrize("problem", ["checksum", "404"])
def test_a_failed_download_leaves_no_file(served, tmp_path, problem):
    served.unlink()
    if problem == "checksum":
        served.write_text("something else")
    result = run("data", "download")
    assert result.exit_code == 1 and problem in result.stderr
    assert not list((tmp_path / "data/toy").iterdir())
