"""A result as static HTML. Styles are inline, so that none reaches the rest of a notebook."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from causelink.report.passages import Passage, Statement, passages
from causelink.report.templating import render
from causelink.result import Relation, Result

_MOST_PASSAGES = 20
_ROLES = ("cause", "signal", "effect")


def result_html(result: Result) -> str:
    """All of a short document. Of a long one, the first passages that hold a relation."""
    parts = passages(result)
    shown = parts
    if len(parts) > _MOST_PASSAGES:
        shown = ([part for part in parts if part.statements] or parts)[:_MOST_PASSAGES]
    drawn, count = [], 0
    for part in shown:
        relations = [each for each in part.statements if each.origin == "relation"]
        numbered = list(enumerate(relations, count + 1))
        count += len(numbered)
        links = [each for each in part.statements if each.origin == "event_link"]
        pieces = list(_pieces(result, part, numbered))
        drawn.append({"pieces": pieces, "relations": numbered, "diagram": _diagram(links)})
    return render(
        "notebook.html",
        result=result,
        passages=drawn,
        passages_left=len(parts) - len(shown),
        relations_left=len(result.relations) - count,
    )


def _pieces(
    result: Result, passage: Passage, numbered: list[tuple[int, Statement]]
) -> Iterator[dict[str, Any]]:
    """Runs of text, each with the roles that it plays and the tags of the spans that it ends."""
    marks = [
        (span, role, _tag(role, number, statement.relation))
        for number, statement in numbered
        for role, span in statement.spans.items()
        if role in _ROLES
    ]
    marks += [(e, "event", "") for e in result.events if passage.start <= e.start < passage.end]
    last = passage.start + len(result.text[passage.start : passage.end].rstrip())
    cuts = {passage.start, last}.union(*((span.start, span.end) for span, _, _ in marks))
    for start, end in pairwise(sorted(cut for cut in cuts if cut <= passage.end)):
        covering = [mark for mark in marks if mark[0].start <= start and end <= mark[0].end]
        yield {
            "text": result.text[start:end],
            "roles": {role for _, role, _ in covering},
            "tags": [tag for span, _, tag in covering if tag and span.end == end],
        }


def _tag(role: str, number: int, relation: Relation) -> str:
    caveat = "" if relation.stance == "asserted" else f" {relation.stance}"
    return {"cause": f"C{number}", "effect": f"E{number}{caveat}"}.get(role, "")


def _diagram(links: list[Statement]) -> dict[str, Any] | None:
    """Linked events in a row, in text order, and an arc for each link."""
    if not links:
        return None
    events = {span for link in links for span in link.spans.values()}
    centres, width = {}, 0
    for event in sorted(events, key=lambda span: (span.start, span.end)):
        room = 9 * len(event.text) + 36
        centres[event], width = width + room // 2, width + room
    arcs: list[dict[str, Any]] = []
    for link in links:
        start, end = centres[link.relation.cause], centres[link.relation.effect]
        rise = min(24 + abs(end - start) // 6, 90)
        arcs.append({"start": start + 6, "end": end - 6, "rise": rise, "link": link.relation})
    return {"width": width, "base": max(a["rise"] for a in arcs), "events": centres, "arcs": arcs}
