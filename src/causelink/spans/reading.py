"""Add to the model's spans what rules can read from the words around them."""

from collections.abc import Sequence
from dataclasses import replace

from causelink.result import Relation
from causelink.spans.polarity import polarity
from causelink.spans.referents import referent
from causelink.spans.setting import setting_of
from causelink.spans.stance import stance
from causelink.text.sentences import sentence_ranges


def interpret(text: str, relations: Sequence[Relation]) -> list[Relation]:
    """The same relations, with their stance, polarity and referents."""
    sentences = sentence_ranges(text) if relations else []
    settings = (setting_of(text, sentences, relation) for relation in relations)
    return [
        replace(
            relation,
            stance=stance(setting),
            polarity=polarity(setting),
            cause_referent=referent(text, sentences, relation.cause),
            effect_referent=referent(text, sentences, relation.effect),
        )
        for relation, setting in zip(relations, settings, strict=True)
    ]
