"""Whether the text asserts, hedges or denies a link.

Only words that govern the link count. They are found by their place next to it and not by the
edges of the spans, which often swallow them.
"""

from causelink.result import Stance
from causelink.spans.frames import afterthought, frame, last_clause
from causelink.spans.setting import Setting, pattern
from causelink.spans.verb_group import AUXILIARY, HEDGE, NEGATION, NO_ROLE, NOT, verb_group

_CONNECTIVE = pattern(
    """because|since|as|due|owing|thanks|given|so|therefore|thus|hence|consequently|accordingly
    |based on|on account|in (?:response|light|view|consequence)|for th(?:is|at)|after|when
    |following"""
)
_VERB = pattern(f"{AUXILIARY.pattern}|help|helped")
_COPULAS = ("is", "are", "was", "were", "be", "been")
_NO_SUBJECT = pattern(
    r"(?:neither|none of|no (?:single|one|other))(?! .* (?:that|which|,)(?: |$))|nothing$"
)
_NOT_THIS_ONE = pattern(rf"(?:{NOT}|nor|no|neither|rather than|instead of)(?: \w+){{0,2}}$")
_NOT_THIS_OR = pattern(rf"{AUXILIARY.pattern} {NOT}(?: [\w-]+){{1,8}} or$")
_BUT_BECAUSE = pattern("but (?:rather |simply )?(?:because|due to)(?! .* ,)")
_MAY_NOT = pattern(r"(?:may|might) (?:or may |well )?not")
# "Could not" and "nobody could" state an inability, and "you should" gives advice.
_MODAL = pattern(
    r"""may|might|must have|(?:likely|expected|projected) to
    |(?<!you )(?:could|can|would)(?! (?:not|never|no|hardly|barely|only)\b)"""
)
_INABILITY = pattern(r"no|nobody|nothing|few|fewer")
_NEW_CLAUSE = pattern("that|which|who|than")


def stance(setting: Setting) -> Stance:
    subject, group = verb_group(setting)
    # "... fell because" attaches to a whole clause, but "... is because" is the clause's predicate.
    verbs = _VERB.findall(group)
    adverbial = bool(_CONNECTIVE.match(setting.link)) and not (verbs and verbs[-1] in _COPULAS)
    if adverbial and verbs:  # "... but could not because": these words are the effect's own
        subject, group = setting.before, ""
    group = f"{group} {setting.link}"
    framed, later = frame(setting, subject, adverbial), afterthought(setting)
    if _negated(setting, subject, group, adverbial):
        undecided = framed in ("denied", "open") or _MAY_NOT.search(group) or _asked(setting)
        return "hedged" if undecided else "denied"
    if "denied" in (framed, later) or (not adverbial and _NO_SUBJECT.match(last_clause(subject))):
        return "denied"
    doubted = framed or later or HEDGE.search(group) or _asked(setting)
    return "hedged" if doubted or _under_a_modal(setting, subject, adverbial) else "asserted"


def _negated(setting: Setting, subject: str, group: str, adverbial: bool) -> bool:
    if "but" in setting.approach.split():  # "not because of X but because of [Y]"
        return False
    excluded = _NOT_THIS_ONE.search(setting.approach)
    if NEGATION.search(group) or (excluded and (excluded.start() or not adverbial)):
        return True
    if adverbial:  # "did not leave because of X, but because of Y"
        return bool(NEGATION.search(subject) and _BUT_BECAUSE.search(setting.after))
    no_role = NO_ROLE.search(f"{group} {setting.after[:60]}")
    return bool(
        (no_role and no_role.start() <= len(group) + 1) or _NOT_THIS_OR.search(last_clause(subject))
    )


def _asked(setting: Setting) -> bool:
    """A question leaves the link open, unless it asks only why or how."""
    question = setting.after.rstrip("\"') ").endswith("?")
    return question and not setting.before.startswith(("why ", "how "))


def _under_a_modal(setting: Setting, subject: str, adverbial: bool) -> bool:
    """A modal further off: "may fall because of", "could fail, causing", "may do X and cause"."""
    if adverbial:
        main = _NEW_CLAUSE.split(setting.effect)[0]
        if _INABILITY.match(main) or "thanks" in setting.link:
            return False
        # The effect may be only the object of its verb: "would cut [sales], because of".
        verb = [] if setting.cause_first else setting.opening.split()[-3:]
        return bool(_MODAL.search(" ".join([*verb, main])))
    if setting.link.startswith(("the reason", "the cause", "the explanation", "one reason")):
        return bool(HEDGE.search(setting.approach))
    first = setting.link.partition(" ")[0]
    continues = subject.endswith((" and", " or", ",", " by")) and not first.endswith(("ed", "s"))
    return continues and bool(_MODAL.search(last_clause(subject.removesuffix(" and"))))
