"""brat standoff files: NAME.ann beside NAME.txt. BECAUSE uses them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from causelink.corpora.common import expecting, gold_span
from causelink.corpora.links import Mark, has_loose_marks, qualified, warn_of_loose_marks
from causelink.document import AnnotatedDocument
from causelink.readers.decoding import numbered_lines, read_text
from causelink.result import Relation, Span

NO_SIGNAL = "no_signal"  # the event type whose trigger only anchors it
_NOT_SPAN_RELATIONS = ("noncausal", "coref", "leads_to")

Lines = list[tuple[int, str]]
Entities = dict[str, tuple[str, list[Span]]]


def read_brat(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    """Read events with Cause and Effect arguments, and links between Cause and Effect entities.

    An event's trigger is the signal. A discontinuous span is represented by its longest fragment,
    and a discontinuous trigger by its first.
    """
    loose = []
    for path in paths:
        text = read_text(path.with_suffix(".txt"))
        lines = numbered_lines(read_text(path).lower())
        entities = _entities(lines, text, path)
        document = _document(lines, entities, text, path)
        marks = (Mark(label, _longest(spans)) for label, spans in entities.values())
        if has_loose_marks(marks, document.relations):
            loose.append(str(path))
        yield document
    warn_of_loose_marks(loose)


def _entities(lines: Lines, text: str, path: Path) -> Entities:
    entities = {}
    for number, line in lines:
        if line.startswith("t"):
            with expecting("a brat entity", path, number):
                key, body, *quoted = line.split("\t", 2)
                label, offsets = body.split(" ", 1)
                ranges = (map(int, part.split()) for part in offsets.split(";"))
                spans = [gold_span(text, *pair) for pair in ranges]
                selected = " ".join(span.text for span in spans)
                if quoted and quoted[0].split() != selected.lower().split():
                    raise ValueError(f"the offsets of {quoted[0]!r} select {selected!r}")
                entities[key] = label, _joined_across_lines(spans, text)
    return entities


def _joined_across_lines(spans: list[Span], text: str) -> list[Span]:
    """brat splits a span at each line end, which does not make it discontinuous."""
    joined = spans[:1]
    for span in spans[1:]:
        gap = text[joined[-1].end : span.start]
        if gap.isspace() and gap.splitlines() != [gap]:
            span = Span.of(text, joined.pop().start, span.end)
        joined.append(span)
    return joined


def _longest(spans: list[Span]) -> Span:
    return max(spans, key=lambda span: len(span.text))


def _document(lines: Lines, entities: Entities, text: str, path: Path) -> AnnotatedDocument:
    attributes = defaultdict(list)
    for _, line in lines:
        match line.split():
            case [key, "stance" | "polarity", target, value] if key.startswith("a"):
                attributes[target].append(value)
    relations, unusable = [], []
    marks_signals = False
    for number, line in lines:
        if not line.startswith(("e", "r")):
            continue
        with expecting("a brat event or relation", path, number):
            key, head, *arguments = line.split()
            kind, _, trigger = head.partition(":")
            if kind in _NOT_SPAN_RELATIONS:
                continue
            roles = {
                role if role in ("cause", "effect") else entities[target][0]: entities[target][1]
                for role, target in (argument.split(":") for argument in arguments)
            }
            signal = entities[trigger][1][0] if trigger and kind != NO_SIGNAL else None
        if "cause" in roles and "effect" in roles:
            cause, effect = _longest(roles["cause"]), _longest(roles["effect"])
            relation = Relation(cause=cause, effect=effect, signal=signal)
            relations.append(qualified(relation, attributes[key]))
            marks_signals |= bool(trigger)
        else:
            unusable.append(f"{path.name} {key.upper()}: it lacks a cause or an effect")
    return AnnotatedDocument(
        id=path.stem,
        text=text,
        source=str(path),
        relations=tuple(relations),
        marks_signals=marks_signals,
        unusable=tuple(unusable),
    )
