"""A brat collection: a text and its annotations for each document, and the configuration."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from causelink.result import Relation, Result, Span
from causelink.text.words import trim
from causelink.writers.labelling import storable_text

NAME_CHARACTERS = 80

# brat gives attributes to events but not to relations, and every event needs a trigger. So a
# causal relation is an event on its signal or, when it has none, on its effect.
CONFIGURATION = {
    "annotation.conf": """\
[entities]
Cause
Effect
Event

[events]
Signal\tCause:Cause, Effect:Effect
No_signal\tCause:Cause, Effect:Effect

[relations]
Causes\tArg1:Cause, Arg2:Effect
Leads_to\tArg1:Event, Arg2:Event
<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>

[attributes]
Stance\tArg:<EVENT>, Value:asserted|hedged|denied
Polarity\tArg:<EVENT>, Value:causes|prevents
""",
    "visual.conf": """\
[labels]
No_signal | No signal
Leads_to | Leads to

[drawing]
Cause\tbgColor:#9fd8ef
Effect\tbgColor:#a9e5b0
Signal\tbgColor:#ffe08a
No_signal\tbgColor:#ffe08a
Event\tbgColor:#dddddd
Stance\tglyph:+|?|not, position:left
Polarity\tglyph:causes|prevents
""",
}

_WITHIN_A_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def write_brat(results: Iterable[Result], path: Path) -> None:
    path.mkdir(exist_ok=True)
    for name, contents in CONFIGURATION.items():
        (path / name).write_bytes(contents.encode())
    for number, result in enumerate(results, 1):
        name, text = _file_name(number, result.id), storable_text(result)
        (path / f"{name}.txt").write_bytes(text.encode())
        (path / f"{name}.ann").write_bytes(_Annotations(result, text).contents().encode())


def _file_name(number: int, identity: str) -> str:
    """The number keeps names in order and apart, on any file system and whatever the ids are."""
    words = re.findall(r"[A-Za-z0-9]+", identity[-NAME_CHARACTERS:])
    return "-".join([f"{number:06}", *words])


class _Annotations:
    def __init__(self, result: Result, text: str) -> None:
        self.text = text
        self.lines: list[str] = []
        self.counts: Counter[str] = Counter()
        self.marks: dict[tuple[str, Span], str] = {}
        for relation in result.relations:
            self._relation(relation)
        events = [self._mark("Event", span) for span in result.events]
        for link in result.event_links:
            key = self._add("R", f"Leads_to Arg1:{events[link.cause]} Arg2:{events[link.effect]}")
            self._add("#", f"AnnotatorNotes {key}\tscore {link.score:.2f}")

    def contents(self) -> str:
        return "".join(self.lines)

    def _relation(self, relation: Relation) -> None:
        cause, effect = self._mark("Cause", relation.cause), self._mark("Effect", relation.effect)
        kind = "Signal" if relation.signal else "No_signal"
        trigger = self._mark(kind, relation.signal or relation.effect)
        key = self._add("E", f"{kind}:{trigger} Cause:{cause} Effect:{effect}")
        self._add("A", f"Stance {key} {relation.stance}")
        self._add("A", f"Polarity {key} {relation.polarity}")
        self._add("#", f"AnnotatorNotes {key}\tscore {relation.score:.2f}")

    def _mark(self, label: str, span: Span) -> str:
        """An annotation is one line of its file, so a span is a fragment for each of its lines."""
        if (label, span) not in self.marks:
            lines = _WITHIN_A_LINE.finditer(self.text, span.start, span.end)
            ranges = [trim(self.text, *line.span()) for line in lines if line[0].strip()]
            offsets = ";".join(f"{start} {end}" for start, end in ranges)
            words = " ".join(self.text[start:end] for start, end in ranges)
            self.marks[label, span] = self._add("T", f"{label} {offsets}\t{words}")
        return self.marks[label, span]

    def _add(self, kind: str, body: str) -> str:
        self.counts[kind] += 1
        key = f"{kind}{self.counts[kind]}"
        self.lines.append(f"{key}\t{body}\n")
        return key
