"""A phrase reduced to a subject and a direction, so that equal keys mean the same node."""

import re
from dataclasses import dataclass

from causelink.graph import vocabulary as v
from causelink.graph.grammar import core, movement_at, verb_at
from causelink.graph.tokens import Token, amounts, is_content
from causelink.spans.pointers import points_back
from causelink.text.movement import Direction

LABEL_CHARACTERS = 64

_CHANGES = v.words("change changes fluctuation fluctuations movement movements")
_WRAPPERS = v.WRAPPERS | _CHANGES
_PLACES = v.words("in at across within for")
_PARTICLES = v.words("up down more less")
_SPELLINGS = (
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\bcovid(?: 19)?(?: global)?(?: pandemic| outbreak)?\b": "covid",
        r"\b(?:foreign )?(?:currency|exchange rates?|foreign exchange)(?: exchange)?(?: rates?)?"
        r"(?: translation)?\b": "currency",
        r"\bu\.s\.|\bunited states\b": "us",
        r"\br&d\b": "research development",
        r"\bsg&a\b": "selling general administrative",
        r"\b(?:market |selling )?(prices?|pricing)(?: per \w+)?\b": "price",
        r"\bnon ": "non",
    }.items()
)
_SPELLING_RULES = tuple(_SPELLINGS)


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    key: str
    """Equal for the mentions of one node. Empty if the phrase does not say what it is about."""
    terms: frozenset[str]
    direction: Direction | None
    subject: str
    label: str
    start: int
    end: int
    amounts: tuple[str, ...]
    definite: bool
    """Whether it reads as something already introduced: "the leak"."""


def read_mention(tokens: list[Token], moved_by: str | None = None) -> Mention:
    """`moved_by` is a word of movement from outside, as "higher" is for "higher pay and fees"."""
    phrase = core(tokens)
    stated = amounts(phrase)
    kept = _unwrapped(_without_figures(phrase))
    at = movement_at(kept)
    word, subject = (kept[at].word, _subject(kept, at)) if at is not None else (moved_by, kept)
    subject = _trimmed(_unwrapped(subject))
    terms = _terms(subject)
    is_measured = bool(stated) or not v.MEASURES.isdisjoint(terms)
    if word and not _is_movement(word, kept, at, is_measured):
        word, subject = None, _trimmed(kept)
        terms = _terms(subject)
    direction = _direction(word, terms) if word else None
    name = _name(subject)
    if at is not None and direction and not is_measured and verb_at(kept) is not None:
        label = _name(_trimmed(kept))
    else:
        label = _label(word, direction, name)
    written = " ".join(token.text for token in phrase)
    resolved = bool(terms) and not points_back(written)
    return Mention(
        key=f"{direction or ''}:{_ordered(terms)}" if resolved else "",
        terms=frozenset(terms) - {"|"},
        direction=direction,
        subject=_shortened(name if resolved else written),
        label=_shortened(label if resolved else written),
        start=(phrase or tokens)[0].start,
        end=(_trimmed_end(phrase) or tokens)[-1].end,
        amounts=stated,
        definite=bool(phrase) and phrase[0].word in ("the", "this", "that", "these", "those"),
    )


def _without_figures(tokens: list[Token]) -> list[Token]:
    """Drop amounts, dates and asides, with the little words that lead to them."""
    kept: list[Token] = []
    after_figure = False
    for n, token in enumerate(tokens):
        following = tokens[n + 1] if n + 1 < len(tokens) else None
        if token.kind == "word" or token.word == ",":
            if not (after_figure and token.word == "of" and not kept):
                kept.append(token)
            after_figure = False
        elif token.kind in ("amount", "period"):
            modifies = following and (is_content(following) or following.word in v.MOVING_NOUNS)
            while not modifies and kept and _leads_to_figure(kept[-1]):
                kept.pop()
            after_figure = True
    return kept


def _leads_to_figure(token: Token) -> bool:
    word = token.word
    return word == "," or (word in v.FILLERS and word not in v.AUXILIARIES | v.PRONOUNS)


def _unwrapped(tokens: list[Token]) -> list[Token]:
    """ "The impact of higher pay" is "higher pay"."""
    for n, token in enumerate(tokens[:-2]):
        if token.word in _WRAPPERS and tokens[n + 1].word in ("of", "from", "in", "on"):
            # In "the negative impact of higher pay" the judgement adds nothing to the movement.
            rest = _unwrapped(tokens[n + 2 :])
            judged = [t for t in tokens[:n] if v.stem(t.word) in _JUDGEMENTS]
            return rest if movement_at(rest) is not None else judged + rest
        if token.word not in v.FILLERS and v.stem(token.word) not in _JUDGEMENTS:
            break
    return tokens


_JUDGEMENTS = v.stems("favorable unfavorable")


def _subject(tokens: list[Token], at: int) -> list[Token]:
    """What moves."""
    before, after = tokens[:at], tokens[at + 1 :]
    verb = verb_at(tokens)
    if verb is None or at < verb:
        named = [token for token in before if token.word not in v.FILLERS]
        if not named:
            return after
        if all(v.stem(token.word) in _JUDGEMENTS or token.word == "net" for token in named):
            return after
        return before + after
    has_object = after and after[0].word not in v.PREPOSITIONS and any(map(is_content, after[:4]))
    if has_object and not after[0].word.endswith("ly"):
        return after
    place = next((n for n, token in enumerate(after) if token.word not in v.DEGREES), 0)
    return tokens[:verb] + (after[place:] if after and after[place].word in _PLACES else [])


def _is_movement(word: str, tokens: list[Token], at: int | None, is_measured: bool) -> bool:
    if any(token.word in v.NEGATIONS for token in tokens[: at or 0]):
        return False
    if word in v.PHYSICAL or word in _PARTICLES:
        names_change = at is not None and any(t.word == "in" for t in tokens[at + 1 : at + 2])
        return is_measured or (names_change and word in v.MOVING_NOUNS)
    return True


def _direction(word: str, terms: list[str]) -> Direction:
    direction = v.MOVING[word]
    if word in v.JUDGING and not v.BURDENS.isdisjoint(terms[-1:]):
        return "down" if direction == "up" else "up"
    return direction


def _terms(tokens: list[Token]) -> list[str]:
    """The stems that identify a subject. A bar parts those whose order matters."""
    text = " ".join(token.word for token in tokens).replace("-", " ")
    for pattern, replacement in _SPELLING_RULES:
        text = pattern.sub(replacement, text)
    terms = []
    for word in text.split():
        if word in v.ORDERING:
            terms.append("|")
        elif word in v.MOVING and word not in v.PHYSICAL:
            terms += ["|", v.MOVING[word]]
        elif word not in v.FILLERS and word != ",":
            terms.append(v.stem(word))
    return terms if any(term not in ("|", "up", "down") for term in terms) else []


def _ordered(terms: list[str]) -> str:
    parts = (sorted(set(part.split())) for part in " ".join(terms).split("|"))
    return "|".join(" ".join(part) for part in parts if part)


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
    return token.kind in ("mark", "bullet") or token.word in v.FILLERS


def _name(tokens: list[Token]) -> str:
    return " ".join(token.text for token in tokens).replace(" ,", ",")


def _label(word: str | None, direction: Direction | None, name: str) -> str:
    if word is None or direction is None:
        return name
    if word in v.MOVING_ADJECTIVES and word not in ("up", "down"):
        return f"{word} {name}"
    if word in ("growth", "strength", "weakness", "softness", "expansion", "deterioration"):
        return f"{word} {'of' if word == 'expansion' else 'in'} {name}"
    if word.startswith("improv"):
        return f"improved {name}"
    return f"{'higher' if direction == 'up' else 'lower'} {name}"


def _shortened(label: str) -> str:
    label = " ".join(label.split())
    if len(label) <= LABEL_CHARACTERS:
        return label
    return label[:LABEL_CHARACTERS].rsplit(" ", 1)[0].rstrip(",")[: LABEL_CHARACTERS - 1] + "…"
