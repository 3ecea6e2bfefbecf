"""The items of a listed cause or effect."""

from itertools import pairwise

from causelink.graph import vocabulary as v
from causelink.graph.grammar import (
    core,
    first_sentence,
    is_clause,
    movement_at,
    remark_at,
    without_opening,
)
from causelink.graph.mentions import Mention, read_mention
from causelink.graph.tokens import Token, is_content

_JOINERS = {
    ("as", "well", "as"),
    ("to", "a", "lesser", "extent"),
    ("in", "addition", "to"),
    ("along", "with"),
    ("together", "with"),
    ("combined", "with"),
    ("coupled", "with"),
    ("and",),
    ("plus",),
    (",",),
}
_JOINER_STARTS = {joiner[0] for joiner in _JOINERS}
_LONGEST_ITEM = 80  # of tokens looked at, which keeps the work linear
_QUALITIES = v.words(
    "new continued favorable unfavorable favourable unfavourable poor bad heavy high low"
)
_CHANGES = v.words("change changes")
_FRESH = v.DETERMINERS | _QUALITIES
_MODIFIER_ENDINGS = ("al", "ic", "ive", "ous", "ed", "ile", "ary", "ign", "ate")
_STANDS_ALONE = v.stems("inflation productivity mix weather competition") | v.MEASURES


def read_items(tokens: list[Token], verb: str | None = None) -> list[Mention]:
    """A mention for each item. In "higher pay and fees" and "pay and fees rose", both move."""
    items = _items(first_sentence(without_opening(tokens)))
    if len(items) <= 1:
        return [read_mention(core(item), verb) for item in items]
    cores = [core(without_opening(item)) for item in items]
    places = [movement_at(phrase) for phrase in cores]
    moves = [None if at is None else c[at].word for c, at in zip(cores, places, strict=True)]
    shared_verb = moves[-1] if is_clause(cores[-1]) and moves[-1] not in v.MOVING_NOUNS else None
    mentions = []
    carried = None
    for phrase, at, move in zip(cores, places, moves, strict=True):
        if at is not None:
            carried = None if any(map(is_content, phrase[:at])) else move
        elif not _is_bare_measure(phrase):
            carried = None
        shared = shared_verb if _is_bare_measure(phrase) else None
        mentions.append(read_mention(phrase, carried or shared or verb))
    return mentions


def _is_bare_measure(phrase: list[Token]) -> bool:
    words = [token.word for token in phrase if token.kind == "word"]
    words = words[: words.index("per") if "per" in words else None]
    if not words or words[0] in _FRESH or any(word in v.PREPOSITIONS for word in words):
        return False
    return v.stem(words[-1]) in v.MEASURES


def _items(tokens: list[Token]) -> list[list[Token]]:
    if not any(token.word in _JOINER_STARTS or token.kind == "bullet" for token in tokens):
        return [tokens] if any(token.kind != "mark" for token in tokens) else []
    pieces = _pieces(tokens)
    items = [list(piece) for _, piece in pieces[:1]]
    ends_in_and = [False] * len(pieces)  # whether an "and" is still to come
    for n in reversed(range(len(pieces))):
        has_and = any(token.word != "," for token in pieces[n][0])
        ends_in_and[n] = has_and or (n + 1 < len(pieces) and ends_in_and[n + 1])
    for n, ((_, left), (joint, right)) in enumerate(pairwise(pieces), 1):
        if _begins_item(items[-1], left, joint, right, ends_in_and[n]):
            items[-1] += _shared_head(items[-1], right)
            items.append(list(right))
        else:
            items[-1] += joint + right
    return items


def _pieces(tokens: list[Token]) -> list[tuple[list[Token], list[Token]]]:
    """The runs between commas, bullets and conjunctions, each with the joint before it."""
    words = [token.word for token in tokens]
    pieces: list[tuple[list[Token], list[Token]]] = [([], [])]
    n = 0
    while n < len(tokens):
        size = int(tokens[n].kind == "bullet")
        if words[n] in _JOINER_STARTS:
            size = next((k for k in (4, 3, 2, 1) if tuple(words[n : n + k]) in _JOINERS), 0)
        if not size:
            pieces[-1][1].append(tokens[n])
        elif pieces[-1][1]:
            pieces.append((tokens[n : n + size], []))
        else:
            pieces[-1][0].extend(tokens[n : n + size])
        n += size or 1
    return [(joint, piece) for joint, piece in pieces if any(t.kind != "mark" for t in piece)]


def _begins_item(
    item: list[Token], left: list[Token], joint: list[Token], right: list[Token], in_list: bool
) -> bool:
    """Whether `right` is a new item, or continues `item`, whose last piece is `left`."""
    first, last = right[0], left[-1]
    if not any(map(is_content, right[: remark_at(right)])):
        return False
    if not any(map(is_content, item[:_LONGEST_ITEM])):
        return False
    if any(token.kind == "bullet" for token in joint):
        return True
    if (
        (last.word, first.word) in v.PAIRS
        or first.word in v.REMARKS
        or first.word in ("or", "not", "that")
    ):
        return False
    named = right[1:2] if first.word == "other" else [first]
    if any(t.word in ("related", "associated") for t in named) or first.word in v.PREPOSITIONS:
        return False
    if last.word in v.MOVING_ADJECTIVES or last.word.endswith("-"):
        return False
    if any(token.word == "between" for token in left) and joint[0].word == "and":
        return False
    head = right[: remark_at(right)]
    moves = movement_at(head)
    item = item[:_LONGEST_ITEM]
    if is_clause(item):
        if is_clause(right):
            return _has_subject(right)
        has_speaker = any(token.word in v.PRONOUNS or token.word in v.AUXILIARIES for token in item)
        is_new = len(joint) > 2 or first.word in v.MOVING_ADJECTIVES or first.word in _QUALITIES
        return is_new and not has_speaker
    if is_clause(right):
        is_complete = remark_at(item) is not None or movement_at(item) is not None
        shares_verb = moves is not None and _is_bare_measure(item)
        return (is_complete or shares_verb) and _has_subject(right)
    if first.word.endswith("ing") and (not in_list or _is_gerund_remark(joint, right)):
        return False
    is_fresh = first.word in _FRESH or first.kind == "amount" or moves is not None
    if _is_name(last) and any(map(_is_name, right[:2])) and moves is None:
        return False
    if _is_name(last) and last is not item[0] and not is_fresh and joint[0].word == "and":
        return False  # "weaker U.S. and global economies"
    if remark_at(item) is not None and last.kind != "period" and last.word != "above":
        return is_fresh and in_list
    if is_fresh:
        return first.word in _FRESH or moves == 0 or not last.word.endswith(_MODIFIER_ENDINGS)
    if not in_list or (last.word.endswith(_MODIFIER_ENDINGS) and not _can_end(last)):
        return False
    # "The cost of parts and labor" is one item, and "the cost of parts and loss of trade" is two.
    return not _has_complement(item) or _has_complement(head) or joint[0].word == ","


def _is_gerund_remark(joint: list[Token], right: list[Token]) -> bool:
    """As in ", building on demand", which is a remark, unlike ", staffing costs"."""
    return len(right) > 1 and joint[-1].word == "," and not is_content(right[1])


def _has_subject(clause: list[Token]) -> bool:
    word = clause[0].word
    is_verb = word in v.AUXILIARIES or word in v.PAST_TENSES or word.endswith(("ed", "ly"))
    return not is_verb


def _is_name(token: Token) -> bool:
    return token.kind == "word" and token.text[0].isupper()


def _can_end(token: Token) -> bool:
    return v.is_plural(token.word) or v.stem(token.word) in _STANDS_ALONE


def _has_complement(tokens: list[Token]) -> bool:
    """Whether a preposition follows its noun. The "in" of "a rise in pay" does not count."""
    nouns = (n for n, t in enumerate(tokens) if is_content(t) and t.word not in _CHANGES)
    return any(
        token.word in v.PREPOSITIONS and (is_content(following) or following.word in v.DETERMINERS)
        for token, following in pairwise(tokens[next(nouns, len(tokens)) :])
    )


def _shared_head(item: list[Token], right: list[Token]) -> list[Token]:
    """In "labor and fuel costs", the word that the first item lacks."""
    head = [token for token in right[: remark_at(right)] if token.kind == "word"]
    if not 2 <= len(head) <= 4 or not all(map(is_content, head[:-1])) or head[0].word in _FRESH:
        return []
    lacks_noun = is_content(item[-1]) and not _can_end(item[-1]) and not _has_complement(item)
    if head[-1].word in v.MOVING_NOUNS:
        is_bare = not v.is_plural(item[-1].word) and movement_at(item) is None
        return head[-1:] if is_bare and is_content(item[-1]) and not _has_complement(item) else []
    return head[-1:] if lacks_noun and v.stem(head[-1].word) in v.MEASURES else []
