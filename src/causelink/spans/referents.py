"""What a phrase such as "This" or "The increase" stands for."""

import re
from collections.abc import Iterator, Sequence

from causelink.result import Span
from causelink.spans.clauses import bare, statements
from causelink.spans.figures import implied_direction
from causelink.spans.pointers import CHANGES, THINGS, pointer
from causelink.spans.setting import REACH, sentence_index
from causelink.text.movement import NOUNS, VERBS, Direction, direction
from causelink.text.words import Range

LOOK_BACK = 4  # sentences, counting page furniture and those that point back themselves
SIMPLE_WORDS = 15  # a longer sentence holds too many things that "It" could be

_CLAUSE_END = re.compile(r"(?:[;—–]|,?\s(?:and|but|so))\s*$")
_COMMA = re.compile(r"[,—–]\s*$")
_FURNITURE = re.compile(r"[\d\s]*(?:Table of Contents)?[\d\s]*")
_FINISHED = re.compile(r"""[.!]["”’')]*$""")
_OPENS_WITH_POINTER = re.compile(r"(.{3,120}?),? (?:was|were|is|are|\w+ly|reflect\w*|result\w*)\b")
_PROSE = re.compile(r"\b(?!(?:and|for|the|from|with)\b)[a-z]{3}")  # a heading has capitals
_YEAR = re.compile(r"\d{4}")
_GAINS = re.compile(r"(?i)\bgains?\b(?! of)")  # more often an item than a movement
_WORD = re.compile(r"[a-z]+")


def referent(text: str, sentences: Sequence[Range], span: Span) -> Span | None:
    """The statement that `span` points back to. None if it does not, or if that is in doubt."""
    if not (found := pointer(span.text)):
        return None
    word, noun = found
    index = sentence_index(sentences, span.start)
    start = sentences[index][0]
    if span.start - start > REACH or "remaining" in span.text:
        return None
    lead = text[start : span.start]
    joint = (_COMMA if word == "which" else _CLAUSE_END).search(lead)
    clause = bare(text, start, start + joint.start()) if joint else None
    earlier = _sentences_before(text, sentences, index)
    if noun in NOUNS or re.fullmatch(CHANGES, noun):
        return (clause and _statement(text, clause, noun)) or _movement(text, earlier, noun)
    if word in ("the", "they", "them", "both") or re.fullmatch(THINGS, noun):
        return None  # these stand for things, not for statements
    if clause:
        return clause if len(clause.text.split()) > 1 else None
    if word == "which" or (not noun and word != "this" and len(lead.split()) > 1):
        return None
    sentence = next(earlier, None)
    if sentence and word == "it" and len(sentence.text.split()) > SIMPLE_WORDS:
        return None
    return sentence


def _sentences_before(text: str, sentences: Sequence[Range], index: int) -> Iterator[Span]:
    """Nearest first, as far as a heading, a table row or anything else that is not prose."""
    for start, end in reversed(sentences[max(0, index - LOOK_BACK) : index]):
        if end - start > 2 * REACH:
            return
        if not _FURNITURE.fullmatch(text, start, end):
            sentence = bare(text, start, end)
            if not _FINISHED.search(text, start, end) or not _PROSE.search(sentence.text):
                return
            yield sentence


def _movement(text: str, earlier: Iterator[Span], noun: str) -> Span | None:
    """The one statement of a movement that fits `noun`, in the nearest sentence of its own."""
    for sentence in earlier:
        opening = _OPENS_WITH_POINTER.match(sentence.text)
        if not (opening and pointer(opening[1])):
            return _statement(text, sentence, noun)
        if _YEAR.search(opening[1]):
            return None  # it may be about another year
        if noun.endswith("s") and not opening[1].endswith("s"):
            return None  # "These increases" are the reasons that "The increase" was given
    return None


def _statement(text: str, sentence: Span, noun: str) -> Span | None:
    clauses = statements(text, sentence, _has_moving_verb)
    fitting = [clause for clause in clauses if _fits(noun, _moved(clause.text))]
    if len(fitting) > 1 and len(fitting) == len(clauses) and noun.endswith("s"):
        return Span.of(text, fitting[0].start, fitting[-1].end)
    return fitting[0] if len(fitting) == 1 else None


def _fits(noun: str, moved: Direction | None) -> bool:
    return moved is not None and NOUNS.get(noun, moved) == moved


def _moved(clause: str) -> Direction | None:
    """A verb outweighs the other words: "Gains on sales fell"."""
    clause = _GAINS.sub("", clause)
    verbs = (VERBS[word] for word in _WORD.findall(clause.lower()) if _is_verb(word))
    return (
        next(verbs, None)
        or direction(clause.partition(", ")[2])  # "..., a decline of $23 million"
        or implied_direction(clause)
        or direction(clause)
    )


def _is_verb(word: str) -> bool:
    return word in VERBS and word not in NOUNS and not word.endswith("ing")


def _has_moving_verb(text: str) -> bool:
    return any(_is_verb(word) or word in ("up", "down") for word in _WORD.findall(text))
