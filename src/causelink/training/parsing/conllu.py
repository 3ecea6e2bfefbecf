"""Take parses from a CoNLL-U file, finding each text's sentences by their characters."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from causelink.errors import InputError
from causelink.readers.decoding import read_text
from causelink.training.parsing.parse import ROOT, Parse, Word


class ConlluParser:
    def __init__(self, path: Path) -> None:
        text = read_text(path)
        self._path = path
        self.identity = f"conllu {hashlib.sha256(text.encode()).hexdigest()}"
        try:
            self._sentences = dict(map(_sentence, conllu.parse(text.replace("\r\n", "\n"))))
        except (ParseException, LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"{path} is not CoNLL-U with a head for every word ({error}). Mend that line."
            ) from None
        self._lengths = sorted({len(letters) for letters in self._sentences} - {0})

    def __call__(self, texts: Sequence[str]) -> list[Parse]:
        return [self._parse(text) for text in texts]

    def _parse(self, text: str) -> Parse:
        places = [n for n, character in enumerate(text) if not character.isspace()]
        letters = "".join(text.split())
        # For each point that whole sentences reach, where the last of them starts.
        reached = {0: 0}
        for start in range(len(letters)):
            for end in (start + length for length in self._lengths) if start in reached else ():
                if end <= len(letters) and letters[start:end] in self._sentences:
                    reached.setdefault(end, start)
        if len(letters) not in reached:
            rest = text[places[max(reached)] :]
            raise InputError(f"{self._path} has no sentence for {rest[:60]!r}. Add its parse.")
        edges = [len(letters)]
        while edges[-1]:
            edges.append(reached[edges[-1]])
        words: Parse = []
        for start, end in zip(edges[:0:-1], edges[-2::-1], strict=True):
            first = len(words)
            words += [
                word._replace(
                    start=places[start + word.start],
                    end=places[start + word.end - 1] + 1,
                    head=ROOT if word.head == ROOT else first + word.head,
                )
                for word in self._sentences[letters[start:end]]
            ]
        return words


def _sentence(rows: conllu.TokenList) -> tuple[str, Parse]:
    """The sentence without white space, and its words with offsets into that."""
    plain = [row for row in rows if isinstance(row["id"], int)]
    forms = {row["id"]: row["form"] for row in plain}
    for row in rows:
        if isinstance(row["id"], tuple) and row["id"][1] == "-":  # a token of several words
            parts = range(row["id"][0], row["id"][2] + 1)
            if "".join(forms[n] for n in parts) != row["form"]:
                forms |= dict.fromkeys(parts, "") | {parts[0]: row["form"]}
    letters = ""
    words: Parse = []
    for row in plain:
        if not 0 <= row["head"] <= len(plain):
            raise ValueError(f"'{row['form']}' has the head {row['head']}")
        form = "".join(forms[row["id"]].split())
        start = len(letters) if form else words[-1].start
        letters += form
        words.append(Word(start, len(letters), row["xpos"] or "", row["head"] - 1))
    return letters, words
