"""brat standoff files: NAME.ann beside NAME.txt. BECAUSE uses them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from causelink.corpora.common import expecting, gold_span
from causelink.document import AnnotatedDocument
from causelink.readers.decoding import numbered_lines, read_text
from causelink.result import Relation, Span


def read_brat(paths: Iterable[Path]) -> Iterator[AnnotatedDocument]:
    """Read events with Cause and Effect arguments, and links between Cause and Effect entities.

    An event's trigger is the signal. A discontinuous span is represented by its longest fragment,
    and a discontinuous trigger by its first.
    """
    for path in paths:
        yield _document(path)


def _document(path: Path) -> AnnotatedDocument:
    text = read_text(path.with_suffix(".txt"))
    lines = numbered_lines(read_text(path).lower())
    entities: dict[str, tuple[str, list[Span]]] = {}
    for number, line in lines:
        if line.startswith("t"):
            with expecting("a brat entity", path, number):
                key, body, *_ = line.split("\t")
                label, offsets = body.split(" ", 1)
                ranges = (map(int, part.split()) for part in offsets.split(";"))
                entities[key] = label, [gold_span(text, *pair) for pair in ranges]
    relations, unusable = [], []
    for number, line in lines:
        if not line.startswith(("e", "r")):
            continue
        with expecting("a brat event or relation", path, number):
            key, head, *arguments = line.split()
            kind, _, trigger = head.partition(":")
            if kind in ("noncausal", "coref"):
                continue
            roles = {
                role if role in ("cause", "effect") else entities[target][0]: entities[target][1]
                for role, target in (argument.split(":") for argument in arguments)
            }
            signal = entities[trigger][1][0] if trigger else None
        if "cause" in roles and "effect" in roles:
            cause, effect = (
                max(roles[role], key=lambda span: len(span.text)) for role in ("cause", "effect")
            )
            relations.append(Relation(cause=cause, effect=effect, signal=signal))
        else:
            unusable.append(f"{path.name} {key.upper()}: it lacks a cause or an effect")
    return AnnotatedDocument(
        id=path.stem,
        text=text,
        source=str(path),
        relations=tuple(relations),
        marks_signals=any(relation.signal for relation in relations),
        unusable=tuple(unusable),
    )
