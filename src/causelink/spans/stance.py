"""Whether the text asserts, hedges or denies a link.

Only words that govern the link count. They are found by their place next to it and not by the
edges of the spans, which often swallow them.
"""

import re

from causelink.result import Stance
from causelink.spans import cues
from causelink.spans.setting import Setting

PHRASE_TOKENS = 9  # the longest phrase that a verb group can hold


def stance(setting: Setting) -> Stance:
    rest, group = _verb_group(setting)
    # "... fell because" attaches to a whole clause, but "... is because" is the clause's predicate.
    adverbial = bool(cues.CONNECTIVE.match(setting.link)) and not cues.AUXILIARY.search(group)
    group = f"{group} {setting.link}"
    frame = _frame(setting, rest, adverbial)
    if _taken_back(cues.REFUTATION, setting):
        return "denied"
    if _negated(setting, rest, group, adverbial):
        doubly = frame in ("denied", "open") or cues.MAY_NOT.search(group) or _asked(setting)
        return "hedged" if doubly else "denied"
    if frame == "denied":
        return "denied"
    hedged = (
        frame
        or cues.HEDGE.search(group)
        or _asked(setting)
        or _taken_back(cues.RESERVATION, setting)
        or _under_a_modal(setting, rest, adverbial)
        or cues.CONDITION.search(setting.opening)
    )
    return "hedged" if hedged else "asserted"


def _verb_group(setting: Setting) -> tuple[str, str]:
    """Split what stands before the link into the rest and its auxiliaries, adverbs and the like."""
    words = setting.before.split()
    cut = len(words)
    if cues.ROLE.search(setting.link) and (
        opening := cues.ROLE_OPENING.search(" ".join(words[-5:]))
    ):
        cut -= len(opening[0].split())
    while cut:
        if phrase := cues.GROUP_PHRASE.search(" ".join(words[max(0, cut - PHRASE_TOKENS) : cut])):
            cut -= len(phrase[0].split())
        elif cues.GROUP_WORD.fullmatch(words[cut - 1]):
            cut -= 1
        else:
            break
    return " ".join(words[:cut]), " ".join(words[cut:])


def _negated(setting: Setting, rest: str, group: str, adverbial: bool) -> bool:
    if "but" in setting.approach.split():  # "not because of X but because of [Y]"
        return False
    following = " ".join(setting.after.split()[:6])
    return bool(
        cues.NEGATION.search(group)
        or cues.NOT_THIS_ONE.search(setting.approach)
        or (not adverbial and cues.NO_ROLE.match(following))
        or cues.NO_ROLE.search(setting.link)
        or (not adverbial and cues.NO_SUBJECT.match(_last_clause(rest)))
    )


def _frame(setting: Setting, rest: str, adverbial: bool) -> str | None:
    """What a matrix clause says of the link: "open", "denied", "hedged" or nothing."""
    clause = _last_clause(setting.opening if adverbial else rest)
    if cues.AFFIRMING_FRAME.search(clause):
        return None
    if cues.OPEN_FRAME.search(clause):
        return "open"
    if cues.DENYING_FRAME.search(clause) or cues.BARE_DENIAL.search(setting.opening):
        return "denied"
    return "hedged" if cues.HEDGING_FRAME.search(clause) else None


def _last_clause(text: str) -> str:
    return cues.CLAUSE_BREAK.split(text)[-1].strip()


def _asked(setting: Setting) -> bool:
    """A question leaves the link open, unless it asks only why or how."""
    return setting.after.rstrip("\"') ").endswith("?") and not setting.before.startswith(
        ("why ", "how ")
    )


def _taken_back(verdict: re.Pattern[str], setting: Setting) -> bool:
    return bool(verdict.search(setting.closing))


def _under_a_modal(setting: Setting, rest: str, adverbial: bool) -> bool:
    """A modal further off: "may fall because of", "could fail, causing", "may do X and cause"."""
    if adverbial:
        return bool(cues.MODAL.search(setting.effect))
    continues = rest.endswith((" and", " or", ",")) and not setting.link.endswith("ed")
    return continues and bool(cues.MODAL.search(_last_clause(rest.removesuffix(" and"))))
