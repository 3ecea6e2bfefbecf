"""Phrases that only point back at something said before."""

from causelink.spans.setting import pattern, tokens
from causelink.text.movement import NOUNS

MAX_CHARACTERS = 160

_PRONOUNS = "this|that|it|which|these|those|they|them|both"
CHANGES = "changes?|variances?|movements?|differences?|shifts?|swings?|fluctuations?"
_HAPPENINGS = """(?:factor|event|challenge|initiative|action|effort|issue|problem|situation
    |condition|development|trend|circumstance|measure|decision|move|step|result|outcome|incident
    |error|failure)s?"""
THINGS = "(?:item|matter|effect|impact|amount|cost|charge|benefit)s?"
_PERIOD = r"""(?:(?:the|fiscal|full|calendar|current|prior|previous|last|same|first|second|third
    |fourth|of) )*(?:(?:19|20)\d\d|years?|quarter|periods?|half|prior-year)"""
_AMOUNT = r"[$€£]|[\d.,]+|%|percent|percentage|[mb]illion|basis|points?"
_MODIFIER = rf"""{_AMOUNT}|overall|net|total|remaining|resulting|slight|small|modest|sharp|large
    |significant|substantial|sudden|same|sequential|annual|favou?rable|unfavou?rable
    |year-o(?:ver|n)-year|year over year"""
_TAIL = rf""",|(?:(?:in|for|during|from|over|versus|since|to|(?:as |when )?compared (?:to|with)) )?
    {_PERIOD}|year-o(?:ver|n)-year|year over year|of|or|{_AMOUNT}"""
_VERB_GROUP = r"""is|are|was|were|has|have|had|be|been|will|would|may|might|can|could|did|does|not
    |also|then|in turn|in part|alone|all|\w+ly|[,.]"""
_POINTER = pattern(
    rf"""(?:(?:and|but|however|so|most of|much of|all of|part of|some of|the majority of|,) )*
    (?:(?P<pronoun>{_PRONOUNS})
    |(?P<determiner>the|this|that|these|those|such) (?:(?:{_MODIFIER}) )*
    (?P<noun>{"|".join(NOUNS)}|{CHANGES}|{_HAPPENINGS}|{THINGS})(?: (?:{_TAIL}))*)
    (?: (?:{_VERB_GROUP}))*"""
)


def pointer(text: str) -> tuple[str, str] | None:
    """The word that points and its noun, which is empty for a pronoun: ("the", "increase")."""
    found = len(text) <= MAX_CHARACTERS and text != "IT" and _POINTER.fullmatch(tokens(text))
    return (found["pronoun"] or found["determiner"], found["noun"] or "") if found else None


def points_back(text: str) -> bool:
    """True for "This" and "The increase in 2019", but not for "The increase in fuel expense"."""
    return pointer(text) is not None
