"""One result as statements: a cause, an effect and the evidence for the link."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from causelink.graph.chains import join_mentions
from causelink.graph.claims import Claim, read_claims
from causelink.graph.mentions import Mention, read_mention
from causelink.graph.parts import Evidence
from causelink.graph.places import Places
from causelink.graph.tokens import YEARS, amounts, tokenize
from causelink.graph.vocabulary import HOLLOW
from causelink.result import Relation, Result, Span
from causelink.text.sentences import sentence_ranges
from causelink.text.words import Range

# A quote is whole sentences, unless they run this far beyond the words that it is for.
QUOTE_MARGIN = 300

_WILL = re.compile(r"\b(?:will|would)\b(?! have been| be[.,])")


@dataclass(frozen=True, slots=True)
class Statement:
    cause: Mention
    effect: Mention
    evidence: Evidence


def read_statements(result: Result, position: int) -> list[Statement]:
    if not result.relations and not result.event_links:
        return []
    reader = _Reader(result, position)
    stated = _without_repeats(list(reader.relations()))
    joined = join_mentions([(statement.cause, statement.effect) for statement in stated])
    stated = [Statement(*pair, old.evidence) for pair, old in zip(joined, stated, strict=True)]
    statements = stated + list(reader.event_links(stated))
    # "Costs rose because costs rose" comes from a misreading, and says nothing.
    return [s for s in statements if not s.cause.key or s.cause.key != s.effect.key]


def _without_repeats(statements: list[Statement]) -> list[Statement]:
    """Relations that overlap may read the same link from the same words. Keep the surest."""
    best: dict[object, Statement] = {}
    for statement in sorted(statements, key=lambda s: -s.evidence.score):
        cause, effect, evidence = statement.cause, statement.effect, statement.evidence
        link = cause.key, cause.start, effect.key or effect.start, evidence.kind, evidence.stance
        best.setdefault(link, statement)
    return sorted(best.values(), key=lambda s: (s.evidence.index, s.cause.start, s.effect.start))


class _Reader:
    def __init__(self, result: Result, position: int) -> None:
        self._result, self._position, self._text = result, position, result.text
        self._sentences = sentence_ranges(result.text) or [(0, len(result.text))]
        self._starts = [start for start, _ in self._sentences]
        self._relations = Places((r.start, r.end, r) for r in result.relations)

    def relations(self) -> Iterator[Statement]:
        for index, relation in enumerate(self._result.relations):
            for claim in read_claims(self._text, relation, self._following(relation)):
                yield self._statement(_with_amounts(claim, relation), relation, "relation", index)

    def event_links(self, stated: list[Statement]) -> Iterator[Statement]:
        """The links that lie within no relation. An event inside a span stands for its node."""
        links = self._result.event_links
        pairs = [(s.cause, s.effect) for s in stated] if links else []
        mentions = Places((m.start, m.end, m) for pair in pairs for m in pair)
        effects = Places((cause.start, cause.end, effect) for cause, effect in pairs)
        for index, link in enumerate(links):
            cause, effect = self._result.events[link.cause], self._result.events[link.effect]
            around = self._relations.over(cause.start, cause.end)
            if any(r.start < effect.end and effect.start < r.end for r in around) or any(
                _meet(other, effect) for other in effects.over(cause.start, cause.end)
            ):
                continue
            if any(
                event.text.lower() in HOLLOW and not mentions.over(event.start, event.end)
                for event in (cause, effect)
            ):
                continue
            claim = Claim(self._event(cause, mentions), self._event(effect, mentions))
            page = link.page or next((r.page for r in around), None)
            relation = Relation(cause=cause, effect=effect, score=link.score, page=page)
            yield self._statement(claim, relation, "event_link", index)

    def _event(self, event: Span, mentions: Places[Mention]) -> Mention:
        if around := mentions.over(event.start, event.end):
            return min(around, key=lambda mention: mention.end - mention.start)
        tokens = tokenize(self._text, event.start, event.end)
        return read_mention(tokens) if tokens else Mention.unread(event)

    def _following(self, relation: Relation) -> list[Range]:
        """The text after a relation in which an "offset by" would be about its effect."""
        if any(
            other.cause.start <= relation.effect.start
            and relation.effect.end <= other.cause.end
            and other.effect.end <= relation.effect.start
            for other in self._relations.over(relation.effect.start, relation.effect.end)
        ):
            return []
        start = max(relation.cause.end, relation.effect.end)
        n = self._sentence(start - 1)
        end = max(start, min(self._sentences[n][1], start + 2 * QUOTE_MARGIN))
        for other in self._relations.over(start, end):
            is_later = other.effect.start >= start
            if is_later and "offset" not in self._text[start : other.effect.start].lower():
                return []
        return [(start, end), *self._sentences[n + 1 : n + 2]]

    def _sentence(self, offset: int) -> int:
        return max(0, bisect_right(self._starts, offset) - 1)

    def _statement(
        self,
        claim: Claim,
        relation: Relation,
        origin: Literal["relation", "event_link"],
        index: int,
    ) -> Statement:
        cause, effect, result = claim.cause, claim.effect, self._result
        spans = relation.cause, relation.effect
        beyond = [m for m in (cause, effect) if not any(_holds(span, m) for span in spans)]
        parts = self._quoted((*spans, *beyond))
        quote = " […] ".join(self._text[start:end] for start, end in parts)
        evidence = Evidence(
            position=self._position,
            document=result.id,
            source=result.source,
            meta=result.meta,
            page=relation.page,
            origin=origin,
            index=index,
            quote=quote,
            start=parts[0][0],
            end=parts[-1][1],
            cause=(cause.start, cause.end),
            effect=(effect.start, effect.end),
            score=relation.score,
            stance=relation.stance,
            polarity=relation.polarity,
            forecast=_is_forecast(self._text, relation),
            counteracting=claim.counteracting,
            cause_amounts=cause.amounts,
            effect_amounts=effect.amounts,
            wording=_wording(quote, with_figures=relation.stance == "asserted"),
        )
        return Statement(cause, effect, evidence)

    def _quoted(self, stretches: tuple[Span | Mention, ...]) -> list[Range]:
        """The sentences that hold the stretches, with a gap where others lie between."""
        parts: list[Range] = []
        for stretch in sorted(stretches, key=lambda stretch: stretch.start):
            start = min(stretch.start, self._sentences[self._sentence(stretch.start)][0])
            end = max(stretch.end, self._sentences[self._sentence(stretch.end - 1)][1])
            if stretch.start - start > QUOTE_MARGIN:
                start = stretch.start
            if end - stretch.end > QUOTE_MARGIN:
                end = stretch.end
            if parts and start - parts[-1][1] <= QUOTE_MARGIN:
                parts[-1] = min(start, parts[-1][0]), max(end, parts[-1][1])
            else:
                parts.append((start, end))
        return parts


def _holds(span: Span, mention: Mention) -> bool:
    return span.start <= mention.start and mention.end <= span.end


def _meet(one: Span | Mention, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _is_forecast(text: str, relation: Relation) -> bool:
    spans = (span for span in (relation.signal, relation.effect) if span)
    return any(_WILL.search(text, max(0, span.start - 24), span.end) for span in spans)


def _with_amounts(claim: Claim, relation: Relation) -> Claim:
    """ "The $5 million increase" keeps its amount when its referent states none."""
    if relation.effect_referent and not claim.effect.amounts:
        own = amounts(tokenize(relation.effect.text))
        return replace(claim, effect=replace(claim.effect, amounts=own))
    return claim


@lru_cache(maxsize=64)
def _wording(quote: str, with_figures: bool) -> str:
    """Dates never make a new wording. Figures do, except in what is only supposed."""
    words = re.findall(r"\w+" if with_figures else r"[^\W\d]+", YEARS.sub(" ", quote).casefold())
    return hashlib.blake2b(" ".join(words).encode(), digest_size=8).hexdigest()
