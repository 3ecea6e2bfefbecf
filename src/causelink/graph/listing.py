"""Answers as text for people."""

import textwrap
from collections.abc import Iterator

import click

from causelink.graph.answers import Answer, Answers, Group
from causelink.graph.parts import Evidence, Node
from causelink.writers.listing import printable

WIDTH = 100
SOURCES = 3
"""The wordings named under an answer. The first is quoted."""

_MOVES = {"up": ", up", "down": ", down", None: ""}
_HEADINGS = {
    ("causes", "causes"): "caused by",
    ("causes", "prevents"): "prevented by",
    ("causes", "counteracts"): "counteracted by",
    ("effects", "causes"): "leads to",
    ("effects", "prevents"): "prevents",
    ("effects", "counteracts"): "counteracts",
}
_STOPS = {"cycle": "cycle", "repeat": "followed elsewhere", "depth": "goes on"}


def listing(answers: Answers) -> str:
    """In colour, which `click.echo` removes unless it writes to a terminal."""
    return "\n".join(_Listing(answers).lines() if answers else _not_found(answers))


def _not_found(answers: Answers) -> Iterator[str]:
    query = printable(answers.query)
    if answers.matches:
        yield f'No {answers.question} of "{query}" are stated, though it is in the graph.'
    else:
        yield f'No match for "{query}".'
    if answers.nearest:
        yield f"Nearest nodes with {answers.question}:"
        yield from (f"  {printable(node.label)}" for node in answers.nearest)


class _Listing:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._backwards = answers.question == "causes"
        self._quoted: dict[str, int] = {}

    def lines(self) -> Iterator[str]:
        for n, group in enumerate(self._answers.groups):
            if n:
                yield ""
            asked = {self._asked(answer) for answer in group.answers}
            only = next(iter(asked)) if len(asked) == 1 and not group.more else None
            yield click.style(self._heading(group, only), bold=True)
            for number, answer in enumerate(group.answers, 1):
                yield from self._answer(answer, f"{number:>3}. ", 1, named=only is not None)
            if group.more:
                yield f"     ... and {group.more} more"

    def _asked(self, answer: Answer) -> Node:
        return answer.edges[0].effect if self._backwards else answer.edges[0].cause

    def _heading(self, group: Group, only: Node | None) -> str:
        link = _HEADINGS[self._answers.question, group.kind]
        if group.denied:
            link = f"DENIED {'to be' if self._backwards else 'that it'} {link}"
        subject = only.subject if only else self._answers.subject
        return f"{printable(subject)}{_MOVES[group.direction]}: {link}"

    def _answer(self, answer: Answer, lead: str, step: int, *, named: bool = True) -> Iterator[str]:
        """`named` is whether the lines above say which node this is an answer for."""
        indent = " " * (2 + 3 * step)
        label = click.style(printable(answer.label), fg="cyan" if self._backwards else "green")
        yield f"{lead}{label}  [{', '.join(self._notes(answer))}]"
        asked = self._asked(answer)
        if not named and asked.subject != self._answers.subject:
            yield f"{indent}{'for' if self._backwards else 'from'}: {printable(asked.label)}"
        yield from self._evidence(answer, indent)
        for further in answer.further:
            link = f"{indent}{'<-' if self._backwards else '->'} "
            if further.kind == "prevents":
                link += f"{_HEADINGS[self._answers.question, 'prevents']}: "
            yield from self._answer(further, link, step + 1)
        if answer.more:
            yield f"{indent}   ... and {answer.more} more"

    def _notes(self, answer: Answer) -> Iterator[str]:
        if answer.stance != "denied":
            yield f"support {answer.support:.2f}"
            yield _counted(answer.documents, "document")
        if answer.stance != "asserted":
            yield answer.stance
        if answer.contested:
            yield "CONTESTED"
        if answer.node.unresolved:
            yield "unresolved"
        if self._answers.depth > 1 and answer.stop in _STOPS:
            yield _STOPS[answer.stop]
        if self._answers.depth > 1 and answer.stop == "end" and self._backwards:
            yield "root cause" if answer.kind == "causes" else "root"

    def _evidence(self, answer: Answer, indent: str) -> Iterator[str]:
        """The firmest wording, where else the link is stated, and a denial if there is one."""
        wordings: dict[tuple[str, bool], list[Evidence]] = {}
        for item in answer.evidence:
            wordings.setdefault((item.wording, item.stance == "denied"), []).append(item)
        first, *others = sorted(wordings.values(), key=lambda same: same[0].stance == "denied")
        yield from self._quote(first, indent)
        denials = [same for same in others if answer.contested and same[0].stance == "denied"][:1]
        also = dict.fromkeys(_source(same) for same in others if same[0].stance != "denied")
        also.pop(_source(first), None)
        for source in list(also)[: SOURCES - 1]:
            yield _dim(f"{indent}  also {source}")
        if left := max(0, len(also) - SOURCES + 1):
            yield _dim(f"{indent}  ... and {left} more")
        for same in denials:
            yield from self._quote(same, indent)

    def _quote(self, same: list[Evidence], indent: str) -> Iterator[str]:
        """A quote is printed once, and after that by its number."""
        quote = printable(same[0].quote)
        if quote in self._quoted:
            yield _dim(f"{indent}({self._quoted[quote]}) above, {_source(same)}")
            return
        number = self._quoted[quote] = len(self._quoted) + 1
        yield from textwrap.wrap(
            f'({number}) "{quote}"',
            max(WIDTH, len(indent) + 40),
            initial_indent=indent,
            subsequent_indent=indent + "  ",
            break_on_hyphens=False,
        )
        yield _dim(f"{indent}  {_source(same)}")


def _source(same: list[Evidence]) -> str:
    """Where a wording stands, and the amounts that it states."""
    item = same[0]
    where = item.document
    if item.source and not item.document.startswith(item.source):
        where += f" in {item.source}"
    if item.page is not None:
        where += f", page {item.page}"
    if others := len({other.position for other in same}) - 1:
        where += f" and {_counted(others, 'other')}"
    if item.stance != "asserted" or item.forecast:
        where += f" ({'forecast' if item.stance == 'asserted' else item.stance})"
    role = "factor" if item.counteracting else "cause"
    stated = ((role, item.cause_amounts), ("effect", item.effect_amounts))
    figures = [f"{role} {', '.join(amounts)}" for role, amounts in stated if amounts]
    return printable("; ".join([where, *figures]))


def _dim(line: str) -> str:
    return click.style(line, dim=True)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
