"""Shallow tests of how a run of tokens is built."""

import re
from itertools import pairwise

from causelink.graph import vocabulary as v
from causelink.graph.tokens import Token, is_content

_OPENERS = v.REMARKS | v.PREPOSITIONS | v.words("however additionally also therefore overall")
_RELATIVES = v.words("which that who whose where when while because if but so although")
_PARTNERS = {"leading": "to", "relative": "to", "such": "as"}
_MAY_REMARK = v.REMARKS | v.words(", : – — - that led in on")
_FINITE = v.PAST_TENSES | {
    word for word in v.MOVING_VERBS.keys() - v.MOVING_NOUNS.keys() - {"lower"} if word[-3:] != "ing"
}
_FRAME = re.compile(
    r"(?:the following(?: \w+)? :|(?:the |a )?combination of|\w+ (?:believes?|said|says) that) "
)


def core(tokens: list[Token]) -> list[Token]:
    """A phrase without the remarks in and after it."""
    cut = remark_at(tokens)
    if cut is None:
        return tokens
    # "Sales, including exports, rose": the verb comes after the remark.
    is_relative = tokens[cut].word in _RELATIVES or movement_at(tokens[:cut]) is not None
    verb = next((n for n in range(cut + 1, len(tokens)) if _resumes(tokens, n, is_relative)), None)
    if verb is None or is_clause(tokens[:cut]):
        return tokens[:cut]
    rest = tokens[verb:]
    return tokens[:cut] + rest[: remark_at(rest)]


def without_opening(tokens: list[Token]) -> list[Token]:
    """Drop what comes before the subject: "Fuel. Compared to 2019, ..."."""
    start = 0
    for n, (token, following) in enumerate(pairwise(tokens), 1):
        if token.word in (".", ":", "-"):
            start = n if _is_heading(tokens[start : min(n - 1, start + 9)], following) else start
        elif following.text in ("The", "Our", "We", "In") and token.end == following.start:
            start = n  # "ExpensesThe rise ..."
    start += _frame_length(tokens[start : start + 5]) if len(tokens) > start + 2 else 0
    words = [token.word for token in tokens[start : start + 8]]
    # "Cargo Revenue Cargo revenue rose"
    start += next((n for n in (4, 3, 2) if len(words) > n and words[:n] == words[n : 2 * n]), 0)
    while start < len(tokens) and (
        tokens[start].word in _OPENERS or tokens[start].kind == "period"
    ):
        comma = next((n for n in range(start, len(tokens) - 1) if tokens[n].word == ","), None)
        if comma is None or not is_clause(tokens[comma + 1 :]):
            break
        start = comma + 1
    return tokens[start:] or tokens


def _frame_length(tokens: list[Token]) -> int:
    found = _FRAME.match(" ".join(token.word for token in tokens))
    return len(found.group().split()) if found else 0


def first_sentence(tokens: list[Token]) -> list[Token]:
    for n in range(1, len(tokens) - 1):
        is_short_form = len(tokens[n - 1].text) <= 4 and tokens[n - 1].text[0].isupper()
        if tokens[n].word == "." and tokens[n + 1].text[0].isupper() and not is_short_form:
            return tokens[:n]
    return tokens


def _is_heading(tokens: list[Token], following: Token) -> bool:
    if len(tokens) > 8 or not following.text[0].isupper():
        return False
    return all(token.text[0].isupper() for token in tokens if is_content(token))


def remark_at(tokens: list[Token]) -> int | None:
    """Where the first remark begins: ", which ...", "compared to ...", "driven by ..."."""
    begun = False
    for n, token in enumerate(tokens):
        if (
            begun
            and (token.word in _MAY_REMARK or token.kind == "bullet")
            and _opens_remark(tokens, n)
        ):
            return n
        begun = begun or is_content(token) or token.word in v.MOVING
    return None


def _opens_remark(tokens: list[Token], n: int) -> bool:
    word, before = tokens[n].word, tokens[n - 1].word
    after = tokens[n + 1].word if n + 1 < len(tokens) else ""
    if tokens[n].kind == "bullet" or word in (":", "–", "—", "-"):
        return True
    if word == "," and after == "or":
        return all(token.kind != "amount" for token in tokens[n + 2 : n + 4])
    if word == ",":
        return after in v.PREPOSITIONS or after.endswith("ing") or after == "that"
    if word == "that":
        return before not in v.PREPOSITIONS
    if word == "led" or (word == "in" and after in ("order", "response", "part", "comparison")):
        return word == "in" or after == "by"
    if word == "on":  # "on higher volume"
        following = (token for token in tokens[n + 1 : n + 5] if token.kind == "word")
        first = next((token.word for token in following if token.word not in v.FILLERS), "")
        return first in v.MOVING and before not in v.WRAPPERS
    if word in _PARTNERS:
        return _PARTNERS[word] in (token.word for token in tokens[n + 1 : n + 4])
    return word in v.REMARKS and before not in v.DETERMINERS and before not in v.AUXILIARIES


def _resumes(tokens: list[Token], n: int, needs_comma: bool) -> bool:
    word = tokens[n].word
    is_verb = word in v.AUXILIARIES or (word in v.MOVING_VERBS and not word.endswith(("ing", "s")))
    takes_object = n + 1 < len(tokens) and is_content(tokens[n + 1])
    if tokens[n - 1].word == ",":
        return is_verb and not takes_object
    follows_noun = is_content(tokens[n - 1]) or tokens[n - 1].kind in ("period", "aside")
    return is_verb and word in v.MOVING and follows_noun and not takes_object and not needs_comma


def is_clause(tokens: list[Token]) -> bool:
    """Whether a subject and a verb come before any remark."""
    return verb_at(tokens[: remark_at(tokens)]) is not None


def verb_at(tokens: list[Token]) -> int | None:
    """Where the main verb probably is."""
    for n in range(1, len(tokens)):
        word, before = tokens[n].word, tokens[n - 1]
        if word in v.AUXILIARIES or (before.word in v.PRONOUNS and before.text != "IT"):
            return n
        if (word in _FINITE or word[-2:] == "ed") and _ends_subject(before):
            # "Pay increases agreed in May" and "damage caused by hail" have no verb.
            after = tokens[n + 1].word if n + 1 < len(tokens) else ""
            has_moved = any(token.word in v.MOVING for token in tokens[:n])
            modifies = after == "by" or (has_moved and (after in _OPENERS or not after))
            if word not in v.DEGREES and (word in v.MOVING or not modifies):
                return n
    return None


def _ends_subject(token: Token) -> bool:
    return is_content(token) or token.kind in ("aside", "period") or token.word in v.MOVING_NOUNS


def movement_at(tokens: list[Token]) -> int | None:
    """Where the word is that says how the whole phrase moves. "Costs of higher pay" has none."""
    verb = verb_at(tokens)
    if verb is not None:
        n = verb
        while n < len(tokens) and _precedes_verb(tokens[n]):
            n += 1
        if n < len(tokens) and tokens[n].word in v.MOVING:
            return n
    for n, token in enumerate(tokens[:verb]):
        if token.word in v.MOVING:
            return None if n > 1 and tokens[n - 1].word == "and" else n
        if token.word in v.PREPOSITIONS and any(map(is_content, tokens[:n])):
            # "The price of fuel increases", but not "the cost of wage increases for pilots".
            last = len(tokens) - 1
            return last if tokens[last].word in v.MOVING_VERBS and verb is None else None
    return None


def _precedes_verb(token: Token) -> bool:
    word = token.word
    return (
        word in v.AUXILIARIES
        or word in v.NEGATIONS
        or word in v.DEGREES
        or word in ("to", "expected", "likely")
        or word.endswith("ly")
        or token.kind == "amount"
    )
