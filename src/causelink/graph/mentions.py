"""A phrase reduced to a subject and a direction, so that equal keys mean the same node."""

from dataclasses import dataclass

from causelink.graph import vocabulary as v
from causelink.graph.grammar import movement_at, verb_at
from causelink.graph.labels import moving_label, shortened, written
from causelink.graph.terms import BAR, key_of, read_terms
from causelink.graph.tokens import Token, amounts, is_content
from causelink.result import Span
from causelink.spans.pointers import points_back
from causelink.text.movement import Direction

_PLACES = v.words("in at across within for against")
_JUDGEMENTS = v.stems("favorable unfavorable")
_PLAIN_MOVEMENTS = v.stems("increase decrease rise decline reduction improvement")
_DEMONSTRATIVES = v.words("this that these those such")
_POINTING = _DEMONSTRATIVES | v.words("the which most much all part some both them")
_LEADS_TO_FIGURE = (v.FILLERS - v.AUXILIARIES - v.PRONOUNS) | v.words(", during more less least")
_LOOSE = v.FILLERS | v.words("during")


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    key: str = ""
    """Equal for the mentions of one node. Empty if the phrase does not say what it is about."""
    terms: frozenset[str] = frozenset()
    direction: Direction | None = None
    subject: str
    label: str
    start: int
    end: int
    amounts: tuple[str, ...] = ()
    definite: bool = False
    """Whether it reads as something already introduced: "the leak", but not "the rise in pay"."""

    @classmethod
    def unread(cls, span: Span) -> "Mention":
        """For a span in which no word names anything."""
        label = shortened(span.text)
        return cls(subject=label, label=label, start=span.start, end=span.end)


def read_mention(phrase: list[Token], verb: str | None = None) -> Mention:
    """Read the `core` of a phrase. `verb` acts on it from outside, as in "lowered [costs]"."""
    stated = amounts(phrase)
    kept = _unwrapped(_without_figures(phrase))
    at = movement_at(kept)
    word, subject = (kept[at].word, _subject(kept, at)) if at is not None else (verb, kept)
    subject = _trimmed(_unwrapped(subject))
    terms = read_terms(token.word for token in subject)
    is_measured = bool(stated) or not v.MEASURES.isdisjoint(terms)
    direction = None
    name = label = written(subject)
    if word and word not in v.MOVING:
        terms += [v.stem(word)] * bool(terms)
        name = label = f"{name} {word}"
    elif word and _is_movement(word, kept, at, is_measured):
        direction = v.direction_of(word, terms)
        reads_well = at is not None and _reads_well(kept, at, is_measured)
        label = written(_trimmed(kept)) if reads_well else moving_label(word, direction, name)
    elif word:
        terms = read_terms(token.word for token in kept)
        name = label = written(_trimmed(kept))
    is_resolved = bool(terms) and not _only_points(phrase, terms)
    return Mention(
        key=f"{direction or ''}:{key_of(terms)}" if is_resolved else "",
        terms=frozenset(terms) - {BAR},
        direction=direction,
        subject=shortened(name if is_resolved else written(phrase)),
        label=shortened(label if is_resolved else written(phrase)),
        start=phrase[0].start,
        end=(_trimmed_end(phrase) or phrase)[-1].end,
        amounts=stated,
        definite=phrase[0].word in _DEMONSTRATIVES or (phrase[0].word == "the" and not is_measured),
    )


def _reads_well(tokens: list[Token], at: int, is_measured: bool) -> bool:
    """True of "the river rose" and "economic growth", which "higher ..." would spoil."""
    if verb_at(tokens) is not None:
        return not is_measured
    is_plain = v.stem(tokens[at].word) in _PLAIN_MOVEMENTS
    return at > 0 and is_content(tokens[at - 1]) and not is_plain


def _only_points(phrase: list[Token], terms: list[str]) -> bool:
    """True of "the increase in 2019", "these revenues" and "it failed"."""
    if len(terms) > 3:
        return False
    first = phrase[0].word
    if first in _DEMONSTRATIVES and (len(terms) == 1 or verb_at(phrase) == 1):
        return True
    if first in ("it", "they", "he", "she"):
        return True
    return len(terms) <= 2 and first in _POINTING and points_back(written(phrase))


def _without_figures(tokens: list[Token]) -> list[Token]:
    """Drop amounts, dates and asides, with the little words that lead to them."""
    kept: list[Token] = []
    for n, token in enumerate(tokens):
        if token.kind == "word" or token.word == ",":
            if not (token.word == "of" and n and tokens[n - 1].kind == "amount"):
                kept.append(token)
        elif token.kind in ("amount", "period"):
            after = tokens[n + 1 : n + 2]
            if any(is_content(t) or t.word in v.MOVING_NOUNS or t.word == "of" for t in after):
                continue
            while kept and kept[-1].word in _LEADS_TO_FIGURE:
                kept.pop()
            if token.kind == "period" and _ends_in_participle(kept):
                kept.pop()
    return kept


def _ends_in_participle(tokens: list[Token]) -> bool:
    """As in "pay increases implemented [in 2017]"."""
    last = tokens[-1].word if tokens else ""
    is_participle = last.endswith("ed") or last in ("beginning", "starting", "effective")
    return is_participle and last not in v.MOVING and movement_at(tokens[:-1]) is not None


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """From "the impact of higher pay on us", take "higher pay"."""
    if len(tokens) > 2 and tokens[0].word == "there" and tokens[1].word in v.AUXILIARIES:
        tokens = tokens[2:]
    for n, token in enumerate(tokens[:-2]):
        if token.word in v.WRAPPERS and tokens[n + 1].word in ("of", "from", "on"):
            rest = tokens[n + 2 :]
            if verb_at(rest) is None:
                rest = rest[: next((k for k, t in enumerate(rest) if k and t.word == "on"), None)]
            # In "the negative impact of higher pay" the judgement adds nothing to the movement.
            judged = [t for t in tokens[:n] if v.stem(t.word) in _JUDGEMENTS]
            return rest if movement_at(rest) is not None else judged + rest
        if token.word not in v.FILLERS and v.stem(token.word) not in _JUDGEMENTS:
            break
    return tokens


def _subject(tokens: list[Token], at: int) -> list[Token]:
    """What moves."""
    before, after = tokens[:at], tokens[at + 1 :]
    if len(after) > 1 and after[0].word == "than" and after[1].word.endswith("ed"):
        after = after[2:]  # "higher than expected"
    verb = verb_at(tokens)
    if verb is None or at < verb:
        named = (token.word for token in before if token.word not in v.FILLERS)
        if all(word == "net" or v.stem(word) in _JUDGEMENTS for word in named):
            # "The increase at our Leith depot" does not say what increased.
            is_place = after and after[0].word in ("at", "from", "for", "over", "across")
            return [] if is_place else after
        return before if after and after[0].word == "from" else before + after
    rest = [token for token in after if token.word not in v.DEGREES and token.word[-2:] != "ly"]
    if not rest or rest[0].word in _PLACES or rest[0].word == v.SHARE_OF_SALES:
        return tokens[:verb] + rest
    has_object = rest[0].word not in v.PREPOSITIONS and any(map(is_content, rest[:4]))
    return after if has_object else tokens[:verb]


def _is_movement(word: str, tokens: list[Token], at: int | None, is_measured: bool) -> bool:
    """False for "costs did not rise" and for "a tree fell"."""
    if any(token.word in v.NEGATIONS for token in tokens[: at or 0]):
        return False
    if at is not None and any(token.word == "or" for token in tokens[at + 1 : at + 2]):
        return False
    if word in ("more", "less") and at == 0:
        return True
    if word in v.PHYSICAL and not is_measured and at is not None:
        return word in v.MOVING_NOUNS and any(t.word == "in" for t in tokens[at + 1 : at + 2])
    return True


def _trimmed(tokens: list[Token]) -> list[Token]:
    start = 0
    while start < len(tokens) and _is_loose(tokens[start]) and tokens[start].word not in v.PRONOUNS:
        start += 1
    return _trimmed_end(tokens[start:])


def _trimmed_end(tokens: list[Token]) -> list[Token]:
    end = len(tokens)
    while end and _is_loose(tokens[end - 1]):
        end -= 1
    return tokens[:end]


def _is_loose(token: Token) -> bool:
    return token.kind in ("mark", "bullet") or token.word in _LOOSE
