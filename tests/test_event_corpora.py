"""The event corpora, their protocols and their metric."""

import zipfile
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest
from event_helpers import linked, record
from helpers import labelled, records, run, write_jsonl

from causelink.corpora.catalogue import find_corpus
from causelink.corpora.events import CatFile
from causelink.corpora.eventstoryline import LINKS, link_rows
from causelink.corpora.formats import read_labelled
from causelink.errors import InputError, SetupError
from causelink.event_evaluation import event_text, labelled_pairs, stored_links
from causelink.scoring.events import GOLD, count_links, link_scores, sentence_finder
from causelink.training.head_events import with_head_events
from causelink.training.protocols import protocol_splits
from causelink.training.recipe import Folds, Recipe, Source
from causelink.training.sources import load_datasets


def whole(name):
    return list(chain(*find_corpus(name).load().values()))


def pairs_by_scope(documents):
    counts = [0, 0]
    for document in documents:
        sentences = list(map(sentence_finder(document), document.events))
        for a, b in labelled_pairs(document):
            counts[sentences[a] != sentences[b]] += 1
    return counts


def links_by_scope(documents):
    return sum(count_links(document, []) for document in documents)[:, GOLD].tolist()


def words(document):
    return [tuple(document.text[a:b] for a, b in link) for link in stored_links(document)]


@pytest.fixture(scope="module")
def storyline(corpora):
    return find_corpus("eventstoryline").load()


def fold(storyline, protocol, number=0):
    folds = Folds(count=5, fold=number, protocol=protocol)
    return protocol_splits(storyline["train"], storyline["validation"], folds, 13)


def test_eventstoryline_counts(corpora, storyline):
    paths = sorted(corpora.glob("eventstoryline/annotated_data/v0.9/*/*.xml"))
    anchored = [m for path in paths for m in CatFile.parse(path.read_bytes()).anchored()]
    assert sum("ACTION" in markable.tag for markable in anchored) == 5334
    assert sum(len(link_rows(path, LINKS)) for path in paths) == 5625
    documents = list(chain(*storyline.values()))
    assert (len(documents), len({d.event_labels.group for d in documents})) == (258, 22)
    assert sum(len(d.events) for d in documents) == 4695
    assert pairs_by_scope(documents) == [7805, 46251]
    assert links_by_scope(documents) == [1746, 3833]


def test_causal_timebank_counts(corpora):
    documents = whole("causal-timebank")
    assert (len(documents), sum(len(d.events) for d in documents)) == (183, 6811)
    assert sum(len(d.event_labels.links) for d in documents) == 318
    assert (pairs_by_scope(documents), links_by_scope(documents)) == ([9721, 0], [298, 0])


def test_meci_scores_every_pair_and_keeps_an_article_on_one_side(corpora):
    splits = find_corpus("meci").load()
    train, validation = ({d.event_labels.group for d in splits[n]} for n in ("train", "validation"))
    assert not train & validation
    dev = splits["test"]
    assert (len(dev), sum(d.event_labels.group in train | validation for d in dev)) == (88, 37)
    assert sum(pairs_by_scope(dev)) == sum(len(d.events) * (len(d.events) - 1) // 2 for d in dev)
    assert sum(links_by_scope(dev)) == 448


@pytest.mark.parametrize("protocol", ["topics", "documents", "iccl-code"])
def test_each_document_is_tested_once_and_dev_is_fixed(storyline, protocol):
    folds = [fold(storyline, protocol, n) for n in range(5)]
    assert sorted(d.id for f in folds for d in f["test"]) == sorted(
        d.id for d in storyline["train"]
    )
    for splits in folds:
        topics = {n: {d.event_labels.group for d in part} for n, part in splits.items()}
        assert topics["validation"] == {"37", "41"}
        assert not {d.id for d in splits["train"]} & {d.id for d in splits["test"]}
        assert bool(topics["train"] & topics["test"]) == (protocol != "topics")


@pytest.mark.parametrize(
    ("protocol", "leaks"), [("topics", False), ("documents", False), ("iccl-code", True)]
)
def test_only_iccl_code_lets_the_label_change_the_input(storyline, protocol, leaks):
    def inputs(splits):
        return [event_text(d) for d in chain(*fold(splits, protocol).values())]

    erased = {
        name: [replace(d, event_labels=replace(d.event_labels, links=frozenset())) for d in part]
        for name, part in storyline.items()
    }
    assert (inputs(erased) != inputs(storyline)) == leaks


def test_iccl_code_reverses_the_pairs_that_the_public_code_does(storyline):
    labels = [d.event_labels for d in chain(*fold(storyline, "iccl-code").values())]
    assert sum(len(own.swapped) for own in labels) == 19600
    assert not any(own.linked(*pair) for own in labels for pair in own.swapped)


def test_timebank_validates_apart_from_the_test_fold(corpora):
    folds = Folds(count=10, fold=3, protocol="documents")
    splits = protocol_splits(whole("causal-timebank"), [], folds, 1)
    assert all(splits.values())
    assert len({d.id for d in chain(*splits.values())}) == sum(map(len, splits.values())) == 183
    with pytest.raises(SetupError, match="is for EventStoryLine"):
        protocol_splits(whole("causal-timebank"), [], replace(folds, protocol="iccl-code"), 1)


def cat(markables, relations="", token="t_id"):
    sentences = ["Frost split pipes .", "Shops shut down ."]
    numbered = [(s, word) for s, sentence in enumerate(sentences) for word in sentence.split()]
    tokens = "".join(
        f'<token {token}="{n}" sentence="{s}">{word}</token>'
        for n, (s, word) in enumerate(numbered, 1)
    )
    return f"<D>{tokens}<Markables>{markables}</Markables><Relations>{relations}</Relations></D>"


def test_eventstoryline_keeps_direction(tmp_path):
    mention = '<{0} m_id="{1}">{2}</{0}>'.format
    anchor = '<token_anchor t_id="{}"/>'.format
    markables = (
        mention("ACTION_OCCURRENCE", 9, anchor(1))
        + mention("NEG_ACTION_STATE", 2, anchor(2))
        + mention("ACTION_OCCURRENCE", 3, anchor(6) + anchor(7))
        + mention("ACTION_REPORTING", 4, anchor(3))
    )
    tables = tmp_path / "evaluation_format/full_corpus/v0.9"
    rows = "1\t2\tPRECONDITION\n2\t6_7\tFALLING_ACTION\n1\t3\tPRECONDITION\n"
    for path, contents in {
        tmp_path / "annotated_data/v0.9/7/7_1.xml.xml": cat(markables),
        tables / "event_mentions_extended/7/7_1.tab": rows,
        tables / "coref_chain/7/7_1.tab": "1\t2 6_7\tPRECONDITION\n",
    }.items():
        path.parent.mkdir(parents=True)
        path.write_text(contents)
    (document,) = read_labelled(tmp_path, "eventstoryline")
    assert words(document) == [("Frost", "split"), ("shut down", "split")]
    assert (document.event_labels.listing, len(document.unusable)) == ((9, 2, 3), 1)
    assert {1, 2} in document.event_labels.chains
    (tables / "event_mentions_extended/7/7_1.tab").write_text("1\t2\tSOON\n")
    with pytest.raises(InputError, match=r"7_1.tab, line 1"):
        read_labelled(tmp_path, "eventstoryline")


def test_causal_timebank_keeps_direction(tmp_path):
    events = "".join(f'<EVENT id="{n}"><token_anchor id="{n}"/></EVENT>' for n in (1, 2))
    link = '<CLINK><source id="2"/><target id="1"/></CLINK>'
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("one.xml", cat(events, link, "id"))
    assert words(*read_labelled(tmp_path / "a.zip", "causal-timebank")) == [("split", "Frost")]
    (tmp_path / "a.zip").write_text("no archive")
    with pytest.raises(InputError, match=r"a.zip cannot be read"):
        read_labelled(tmp_path / "a.zip", "causal-timebank")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_meci_keeps_direction(tmp_path, line_end):
    rows = [
        "Text\tShops shut .\tFrost came .",
        "Event\tT1\tFrost\tEVENT\t13",
        "Event\tT2\tshut\tEVENT\t6",
        "Relation\tT2\tT1\tEffectCause\ttrue\tshut\tFrost",
    ]
    path = tmp_path / "cold-1_chunk_0.ann.tsvx"
    path.write_bytes(line_end.join(rows).encode())
    assert words(*read_labelled(path)) == [("Frost", "shut")]
    path.write_text("\n".join(rows).replace("13", "12"))
    with pytest.raises(InputError, match=r"line 2: .*'Frost' is not at offset 12"):
        read_labelled(path)


def test_scores_by_scope_and_direction():
    document = linked("[Rain] led to [mud] and [rust]. [Delays] came.", (0, 1), (0, 2), (1, 3))
    rain, mud, rust, delays = document.events
    predicted = [(rain, mud), (rust, rain), (rain, delays), (rain, mud)]
    scores = link_scores([count_links(document, predicted)])
    assert (scores["within_f1"], scores["across_f1"], scores["directed_within_f1"]) == (1, 0, 0.5)
    assert [scores["f1"], scores["directed_f1"]] == pytest.approx([2 / 3, 1 / 3])


def test_a_link_of_unknown_direction_counts_once_and_either_way():
    document = linked("[Rain] and [mud].", (0, 1), (1, 0))
    scores = link_scores([count_links(document, [document.events[::-1]])])
    assert (scores["gold"], scores["directed_f1"]) == (1, 1)


def test_the_interval_surrounds_the_score():
    document = linked("[Rain] made [mud].", (0, 1))
    counts = [count_links(document, [document.events] * (n % 2)) for n in range(40)]
    scores = link_scores(counts)
    assert 0.45 < scores["f1_low"] < scores["f1"] < scores["f1_high"] < 0.85


def test_predictions_are_scored_from_a_file(tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", [record("[Rain] made [mud].", (0, 1))])
    given = write_jsonl(tmp_path / "given.jsonl", [record("[Rain] made [mud].", (1, 0))])
    (scores,) = records(run("evaluate", "--gold", gold, "--predictions", given, "--json").stdout)
    assert (scores["f1"], scores["directed_f1"]) == (1, 0)


def test_spans_become_links_between_their_heads(spacy_pipeline):
    stated, denied, verbal = with_head_events(
        [
            labelled("A leak in the roof ruined the stock.", ("A leak in the roof", "the stock")),
            labelled("The leak did not cause the fire.", ("The leak", "the fire", "cause")),
            labelled("The blast killed two men.", ("The blast", "two men", "killed")),
        ]
    )
    assert words(verbal) == [("blast", "killed")]
    assert (words(stated), words(denied)) == ([("leak", "stock")], [])
    unknown = [
        [stated.text[slice(*stated.events[n])] for n in p] for p in stated.event_labels.unknown
    ]
    assert unknown == [["roof", "stock"]]


def test_a_fold_by_topic_loses_no_training_document_to_boilerplate(storyline):
    source = Source(corpus="eventstoryline")
    recipe = Recipe(name="a", method="iccl", data=[source], folds=Folds(count=5))
    (data,) = load_datasets(recipe, Path())
    assert len(data.train) + len(data.validation) + len(data.test) == 258
