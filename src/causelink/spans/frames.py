"""What the rest of a sentence says about a link that one of its clauses states.

"There is no evidence that ...", "It is unclear whether ...", "..., but this was disproved".
"""

from typing import Literal

from causelink.spans.setting import Rule, Setting, pattern
from causelink.spans.verb_group import AUXILIARY, NOT

Frame = Literal["denied", "open", "hedged"]
"""An open frame leaves even a negated link undecided. A hedged one leaves it denied."""

_ADVERBS = r"(?:(?:\w+ly|yet|been|be|at all|ever|still|now) ){0,3}"
_THINK = r"""believ(?:e|es|ed)|thinks?|thought|expect(?:s|ed)?|anticipat(?:e|es|ed)
    |suspect(?:s|ed)?|suggest(?:s|ed|ing)?|appears?|seems?|hypothesi[sz]\w+|speculat(?:e|es|ed)
    |assum(?:e|es|ed)|presum(?:e|es|ed)|suppose|reckon\w*|guess\w*|feels?"""
_SHOW = r"""f[io]u?nds?|show\w*|indicat\w+|support\w*|establish\w*|demonstrat\w+|prove[dns]?|mean
    |impl(?:y|ies)|conclude\w*|accept\w*|agree\w*|consider\w*|say|saying|claim|foresee|see|reveal\w*
    |convinced|observed?"""
_EVIDENCE = """(?:evidence|proof|signs?|indications?|suggestions?|reason|basis|data|grounds|support
    |stud(?:y|ies)|research)"""
_CLAIM = r"""(?:claim|suggestion|idea|notion|allegation|report|theor|hypothes|argument|assertion
    |accusation|speculation|rumou?r|possibilit|view|belief|contention|explanation|link
    |finding)\w*"""
_REJECT = r"""den(?:y|ies|ied|ying)|reject\w*|dismiss\w*|disput(?:es?|ed)|refut\w+|disprov\w+
    |debunk\w*|rul\w+ out|discount(?:s|ed)|doubt(?:ed)?|disagree[sd]?|contradict\w*"""
_UNSURE = r"""unclear|uncertain|unknown|unsure|debatable|question\w*|wonder\w*|ask\w*|investigat\w+
    |examin\w+|test\w*|explor\w+|determine|assess\w*|clear|known?|say|seen?"""
_NO_EVIDENCE = rf"""(?:no|little|scant|insufficient|{NOT}(?: \w+){{0,2}} (?:any|enough|sufficient)
    |{NOT} (?:f[io]u?nd|provide|see))(?: [\w-]+){{0,2}} {_EVIDENCE}(?: [\w-]+){{0,6}}?
    (?: that| to (?:{_THINK}|{_SHOW})| (?:{_THINK}|{_SHOW}))"""

_AFFIRMS = pattern(
    rf"""(?:no|little|{NOT}|nobody|no one) (?:\w+ )?(?:doubts?|question|den(?:y|ies|ied|ying)
    |disput\w+)"""
)
_OPENS = pattern(
    rf"""^whether|(?:{_UNSURE})(?: of| as to)? (?:whether|if)|no (?:assurances?|guarantee)
    |(?:{NOT}|unable to|impossible to|yet to) {_ADVERBS}(?:rul\w+ out|exclud\w+|discount\w*|predict
    |(?:sure|certain|clear|known?|confirm\w*|assure(?: you)?|guarantee) (?:that|how))
    |(?:unclear|uncertain|unknown) (?:that|how|to what)"""
)
_DENIES = pattern(
    rf"""{_NO_EVIDENCE}|(?:{NOT}|nothing|nobody|no one|fail\w+ to) {_ADVERBS}
    (?:{_THINK}|(?:{_SHOW})(?: (?:the|this) {_CLAIM})? that)
    |(?:{_REJECT})(?: (?:[\w-]+ ){{0,2}}{_CLAIM})? that
    |(?:unlikely|improbable|doubtful|untrue|false|myth|misconception) that
    |not (?:true|the case|likely) that
    |(?:wrongly|falsely|mistakenly|erroneously|incorrectly) (?:{_THINK}|claim\w*|said|report\w*)"""
)
_HEDGES = pattern(
    rf"""(?:{_THINK}|alleg(?:es?|ed|ing)|claim(?:ed|ing)|feared|hoped|propos(?:es?|ed)|postulat\w+
    |predict(?:s|ed)?|possible|probable|likely|plausible|conceivable|(?:may|might|could) be) that
    |(?:we|i|they|he|she|management|company|police) (?:\w+ly |also |still |now )?
    (?:believes?|thinks?|suspects?|expects?|anticipates?|reckons?|guess|suggests?|fears?|hopes?)
    |it (?:seems|appears|looks like|is (?:thought|believed))|^perhaps|^maybe"""
)
# Inside a span these could be the cause or the effect itself: "Fears that ... triggered a run".
_OPENS_OUTSIDE = pattern("whether")
_DENIES_OUTSIDE = pattern(
    rf"""(?:{_REJECT}|{NOT} (?:{_SHOW}|that)|no|nor(?: {AUXILIARY.pattern})?
    |(?:no|without)(?: \w+)? {_EVIDENCE}(?: \w+)?)$
    |no (?:\w+ ){{0,2}}(?:link|connection|relationship) between"""
)
_HEDGES_OUTSIDE = pattern(
    rf"""(?:claims?|fears?|hopes?|possibility|chance|hypothesis|theory|suspicions?|speculation
    |allegations?|rumou?rs?|concerns?|concerned|worr\w+|risk) that|possibility of
    |(?:{_THINK})(?: this| it)?$|(?<!even )(?<!as )if(?! any| not)|unless|^should|in the event
    |assuming"""
)
_FRAMES: tuple[tuple[Frame, Rule, Rule], ...] = (
    ("open", _OPENS, _OPENS_OUTSIDE),
    ("denied", _DENIES, _DENIES_OUTSIDE),
    ("hedged", _HEDGES, _HEDGES_OUTSIDE),
)
_EXCLUDES = pattern(rf"(?:{NOT}|rather than|instead of)(?: the| an?)?$")  # "It was not [frost] ..."
_SURELY_A_FRAME = pattern(rf"{_NO_EVIDENCE}|^it is (?:\w+ ){{1,2}}(?:that|whether)|^whether")

_BREAK = pattern(
    r";|but|whereas|while|although|though|(?<!not )(?<!as )yet(?! been| to)|, (?:and|so|which)"
)
_SUBORDINATE = pattern(r"(?:although|though|while|whereas) [^;]* ,")
_RELATIVE = pattern("(?<!said )(?<!says )that|which|who")
_PARTICIPLE = pattern(r"(?<!, )(?!nothing)\w+ing")

_IS = r"""(?:is|are|was|were|has|have|had|remains?|seems?|appears?|proved|turned out)
    (?: (?:\w+ly|been|since|later|now|still|soon|to be))*"""
_THE_LINK = rf"""(?:^|(?:but|though|although|yet|however ,|[;,]) (?:this|that|it|which
    |(?:the|this|that|an?) {_CLAIM}(?: that)?) )"""
_REFUTED = rf"""{_IS} (?:disproved|disproven|refuted|debunked|discredited|ruled out|rejected
    |dismissed|unfounded|untrue|false|wrong|a myth|baseless|not (?:true|the case|so|supported
    |borne out))"""
_UNSETTLED = rf"""{_IS} (?:unclear|unknown|uncertain|unconfirmed|unproven|disputed|debated
    |controversial|(?:not|never|yet to be) (?:yet )?(?:been )?(?:clear|known|confirmed|proven
    |established))"""
_REFUTES_AFTER = pattern(
    rf"""{_THE_LINK}{_REFUTED}|(?:but|though|although) (?:[\w-]+ ){{1,5}}
    (?:(?:disproved|refuted) (?:this|that|it)|ruled (?:this|that|it) out)(?= [.,;]|$)"""
)
_HEDGES_AFTER = pattern(
    rf"""{_THE_LINK}{_UNSETTLED}
    |, (?:[\w-]+ ){{1,4}}(?:believes?|thinks?|suspects?|suggests?|alleges?|fears?) \.?$"""
)


def frame(setting: Setting, subject: str, adverbial: bool) -> Frame | None:
    """`subject` is the sentence up to the link's verb group, whether in a span or not."""
    opening, clause = min(setting.opening, subject, key=len), last_clause(subject)
    if _EXCLUDES.search(opening):
        return "denied"
    if _AFFIRMS.search(clause):
        return None
    outside = last_clause(opening) if len(clause) >= len(subject) - len(opening) else ""
    # "He denied that he was there because he was afraid" gives the reason for a denial.
    swallowed = clause if not adverbial or _SURELY_A_FRAME.search(clause) else ""
    for kind, anywhere, only_outside in _FRAMES:
        if (
            anywhere.search(outside)
            or only_outside.search(outside)
            or _governs(anywhere, swallowed)
        ):
            return kind
    return None


def afterthought(setting: Setting) -> Frame | None:
    """What the end of the sentence takes back."""
    texts = (f"{setting.link} {setting.after}", setting.closing)
    if any(_REFUTES_AFTER.search(text) for text in texts):
        return "denied"
    return "hedged" if any(_HEDGES_AFTER.search(text) for text in texts) else None


def last_clause(text: str) -> str:
    return _BREAK.split(_SUBORDINATE.sub(";", text))[-1].strip()


def _governs(rule: Rule, clause: str) -> bool:
    """Whether a frame that a span has swallowed reaches the link."""
    found = rule.search(clause)
    if not found:
        return False
    before, after = clause[: found.start()], clause[found.end() :].removeprefix(" that")
    if _RELATIVE.search(before) or _PARTICIPLE.match(clause, found.start()):
        return False  # "A storm that nobody expected", "Reports suggesting that"
    # A frame is spent on the first verb after it, unless that is in a relative clause.
    return bool(after) and not AUXILIARY.search(_RELATIVE.split(after)[0])
