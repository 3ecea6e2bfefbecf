"""Rank the causes or the effects of the nodes that match a query, and follow their chains."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import get_args

from causelink.errors import SetupError
from causelink.graph.answers import Answer, Answers, Group, Question
from causelink.graph.parts import Edge, Kind, Node, weight
from causelink.graph.search import NodeIndex, subject_of
from causelink.text.movement import Direction

MAX_DEPTH = 100
NEAREST = 5

_KINDS = get_args(Kind)


class Inquiry:
    """One question on some edges. `limit` caps each group and each step, unless it is 0."""

    def __init__(self, question: Question, edges: Sequence[Edge], depth: int, limit: int) -> None:
        if not 1 <= depth <= MAX_DEPTH:
            raise SetupError(f"The depth is {depth}, but must be between 1 and {MAX_DEPTH}.")
        if limit < 0:
            raise SetupError(f"The limit is {limit}, but must be positive, or 0 for all answers.")
        self._question, self._depth, self._limit = question, depth, limit or None
        self._edges: dict[Node, list[Edge]] = defaultdict(list)
        self._next: dict[Node, list[Answer]] = {}
        for edge in edges:
            self._edges[self._ends(edge)[0]].append(edge)

    def answer(self, query: str, index: NodeIndex) -> Answers:
        matches = index.matches(query)
        by_direction: dict[Direction | None, dict[Node, float]] = defaultdict(dict)
        for node, closeness in matches.items():
            by_direction[node.direction][node] = closeness
        ranked = [(way, self._ranked(nodes)) for way, nodes in by_direction.items()]
        ranked = [(way, answers) for way, answers in ranked if answers]
        ranked.sort(key=lambda pair: self._rank(pair[1][0], matches))
        groups = tuple(group for way, answers in ranked for group in self._groups(way, answers))
        best_first = sorted(matches, key=lambda node: (-matches[node], node not in self._edges))
        is_exact = bool(matches) and matches[best_first[0]] == 1
        return Answers(
            question=self._question,
            query=query,
            depth=self._depth,
            subject=best_first[0].subject if is_exact else subject_of(query),
            matches=tuple(best_first),
            groups=groups,
            nearest=() if groups else self._nearest(index.nearest(query)),
        )

    def _ends(self, edge: Edge) -> tuple[Node, Node]:
        """The node that is asked about, and the one that answers."""
        return (
            (edge.effect, edge.cause) if self._question == "causes" else (edge.cause, edge.effect)
        )

    def _ranked(self, closeness: Mapping[Node, float]) -> list[Answer]:
        links: dict[tuple[Node, Kind], list[Edge]] = defaultdict(list)
        for node in sorted(closeness, key=lambda node: -closeness[node]):
            for edge in self._edges.get(node, ()):
                links[self._ends(edge)[1], edge.kind].append(edge)
        answers = [
            Answer(
                node=node,
                kind=kind,
                edges=tuple(edges),
                evidence=tuple(item for edge in edges for item in edge.evidence),
                support=self._support(edges, closeness),
            )
            for (node, kind), edges in links.items()
        ]
        return sorted(answers, key=lambda answer: self._rank(answer, closeness))

    def _support(self, edges: Iterable[Edge], closeness: Mapping[Node, float]) -> float:
        """As for an edge, but a statement about a near match counts for less."""
        best: dict[str, float] = defaultdict(float)
        for edge in edges:
            share = closeness[self._ends(edge)[0]]
            for item in edge.evidence:
                best[item.wording] = max(best[item.wording], share * weight(item))
        return round(sum(best.values()), 4)

    def _rank(self, answer: Answer, closeness: Mapping[Node, float]) -> tuple[float, ...]:
        """Findings come before suppositions and forecasts, and exact matches before near ones."""
        stance = answer.stance
        is_exact = any(
            closeness[self._ends(edge)[0]] == 1 for edge in answer.edges if edge.stance == stance
        )
        return (
            stance == "denied",
            _KINDS.index(answer.kind),
            all(item.stance != "asserted" or item.forecast for item in answer.evidence),
            answer.node.unresolved,
            not is_exact,
            -answer.support,
            -answer.documents,
        )

    def _groups(self, direction: Direction | None, answers: list[Answer]) -> Iterable[Group]:
        parted: dict[tuple[Kind, bool], list[Answer]] = defaultdict(list)
        for answer in answers:
            parted[answer.kind, answer.stance == "denied"].append(answer)
        for (kind, denied), part in parted.items():
            shown = part[: self._limit]
            yield Group(
                direction=direction,
                kind=kind,
                denied=denied,
                answers=self._followed(shown),
                more=len(part) - len(shown),
            )

    def _followed(self, answers: list[Answer]) -> tuple[Answer, ...]:
        """Follow chains. A node is opened once, where it is nearest, so the work stays linear."""
        distances = self._distances(answers)
        opened: set[Node] = set()

        def follow(answer: Answer, path: set[Node], depth: int) -> Answer:
            node = answer.node
            if not self._carries_on(answer):
                return answer
            if node in path:
                return replace(answer, stop="cycle")
            if not (steps := self._steps(node)):
                return replace(answer, stop="end")
            if node in opened or distances[node] < depth:
                return replace(answer, stop="repeat")
            if depth == self._depth:
                return replace(answer, stop="depth")
            opened.add(node)
            further = [follow(step, path | {node}, depth + 1) for step in steps[: self._limit]]
            return replace(answer, further=tuple(further), more=len(steps) - len(further))

        return tuple(
            follow(answer, {self._ends(edge)[0] for edge in answer.edges}, 1) for answer in answers
        )

    def _distances(self, answers: list[Answer]) -> dict[Node, int]:
        distances: dict[Node, int] = {}
        queue = deque((answer, 1) for answer in answers)
        while queue:
            answer, depth = queue.popleft()
            if self._carries_on(answer) and answer.node not in distances:
                distances[answer.node] = depth
                if depth < self._depth:
                    steps = self._steps(answer.node)[: self._limit]
                    queue.extend((step, depth + 1) for step in steps)
        return distances

    def _carries_on(self, answer: Answer) -> bool:
        """What is prevented has no effects, though what prevents has causes."""
        is_real = answer.kind == "causes" or self._question == "causes"
        return is_real and answer.stance != "denied"

    def _steps(self, node: Node) -> list[Answer]:
        if node not in self._next:
            stated = (answer for answer in self._ranked({node: 1.0}) if answer.stance != "denied")
            self._next[node] = [answer for answer in stated if answer.kind != "counteracts"]
        return self._next[node]

    def _nearest(self, likeness: Mapping[Node, float]) -> tuple[Node, ...]:
        """Nodes that do have answers. With no likeness to go by, the best supported ones."""
        alike = [node for node in likeness if node in self._edges]
        nodes = alike or [node for node in self._edges if not node.unresolved]
        support = {node: sum(edge.support for edge in self._edges[node]) for node in nodes}
        nodes.sort(key=lambda node: (-likeness.get(node, 0), -support[node], node.label))
        return tuple(nodes[:NEAREST])
