"""The three sources of parses, and their cache."""

import pytest
import stanza

from causelink import CauselinkError
from causelink.training.parsing import open_parser
from causelink.training.parsing.cache import cached_parses
from causelink.training.parsing.parse import ROOT, Word
from causelink.training.parsing.stanza import words_of

TEXT = "Ships can't sail.  Fog came"
ROWS = [
    [(1, "Ships", "NNS", 4), ("2-3", "can't", "_", "_"), (2, "ca", "MD", 4), (3, "n't", "RB", 4)],
    [(4, "sail", "VB", 0), (5, ".", ".", 4), None, (1, "Fog", "NN", 2), (2, "came", "VBD", 0)],
]
EXPECTED = [
    *(("Ships", "NNS", "sail"), ("ca", "MD", "sail"), ("n't", "RB", "sail"), ("sail", "VB", None)),
    *((".", ".", "sail"), ("Fog", "NN", "came"), ("came", "VBD", None)),
]


def readable(text, parse):
    forms = [text[word.start : word.end] for word in parse]
    return [
        (form, word.tag, None if word.head == ROOT else forms[word.head])
        for form, word in zip(forms, parse, strict=True)
    ]


def conllu_file(folder, line_end="\n"):
    lines = [
        "{}\t{}\t_\t_\t{}\t_\t{}\t_\t_\t_".format(*row) if row else "" for r in ROWS for row in r
    ]
    (folder / "parses.conllu").write_bytes(line_end.join(["# a comment", *lines, ""]).encode())
    return str(folder / "parses.conllu")


def test_spacy(spacy_pipeline):
    assert readable(TEXT, open_parser("spacy")([TEXT])[0])[:5] == EXPECTED[:5]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_conllu_sentences_are_found_whatever_the_spacing(tmp_path, line_end):
    both, second = open_parser(conllu_file(tmp_path, line_end))([TEXT, " Fog\ncame"])
    assert readable(TEXT, both) == EXPECTED
    assert readable(" Fog\ncame", second) == EXPECTED[5:]


def test_conllu_faults_are_named(tmp_path):
    with pytest.raises(CauselinkError, match="no sentence for 'late'"):
        open_parser(conllu_file(tmp_path))(["Fog came late"])
    (tmp_path / "bad.conllu").write_text("1\tFog\t_\t_\tNN\t_\t7\t_\t_\t_\n")
    with pytest.raises(CauselinkError, match="'Fog' has the head 7"):
        open_parser(str(tmp_path / "bad.conllu"))


def test_stanza_documents_convert():
    def word(number, text, xpos, head, start=None):
        place = {} if start is None else {"start_char": start, "end_char": start + len(text)}
        return {"id": number, "text": text, "xpos": xpos, "head": head, **place}

    first = [
        word(1, "Ships", "NNS", 4, 0),
        {"id": (2, 3), "text": "can't", "start_char": 6, "end_char": 11},
        *(word(2, "ca", "MD", 4, 6), word(3, "n't", "RB", 4)),
        *(word(4, "sail", "VB", 0, 12), word(5, ".", ".", 4, 16)),
    ]
    second = [word(1, "Fog", "NN", 2, 19), word(2, "came", "VBD", 0, 23)]
    parse = readable(TEXT, words_of(stanza.Document([first, second], text=TEXT)))
    assert parse == [*EXPECTED[:2], ("can't", "RB", "sail"), *EXPECTED[3:]]


@pytest.mark.parametrize(
    ("name", "remedy"),
    [("spacy:en_absent", "python -m spacy download en_absent"), ("spicy", "Choose spacy")],
)
def test_a_missing_parser(name, remedy):
    with pytest.raises(CauselinkError, match=remedy):
        open_parser(name)


def test_a_text_is_parsed_once_per_parser():
    class Counting:
        def __init__(self, identity):
            self.identity, self.seen = identity, []

        def __call__(self, texts):
            self.seen += texts
            return [[Word(0, len(text), "NN", ROOT)] for text in texts]

    first, second = Counting("first"), Counting("second")
    cached_parses(first, ["a", "bb", "a"])
    assert [parse[0].end for parse in cached_parses(first, ["ccc", "bb"])] == [3, 2]
    cached_parses(second, ["a"])
    assert (first.seen, second.seen) == (["a", "bb", "ccc"], ["a"])
