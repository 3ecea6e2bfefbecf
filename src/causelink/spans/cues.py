"""The English wording that the rules of stance look for, as patterns over a `Setting`."""

from causelink.spans.setting import pattern

_MODAL = "may|might|could|can|would|should"
_BE = "is|are|was|were|be|been|being"
_NEGATIVE = r"(?:not|never)(?! (?:only|just|merely|least|solely|surprisingly|to mention)\b)"
_ADVERBS = r"(?:(?:\w+ly|yet|been|be|at all|ever|still|now) ){0,3}"
_SUPPOSED = r"""thought|believed|said|presumed|assumed|suspected|alleged|claimed|reported|rumou?red
    |supposed|considered|expected|anticipated|projected|predicted|forecast(?:ed)?|hypothesi[sz]ed
    |postulated|proposed|suggested|feared|intended|designed|meant|likely|appear(?:s|ed|ing)?
    |seem(?:s|ed|ing)?|threaten(?:s|ed|ing)?|potential|aim(?:s|ed)?"""
_PERHAPS = """possibly|probably|perhaps|maybe|likely|potentially|presumably|apparently|allegedly
    |reportedly|supposedly|seemingly|arguably|conceivably|plausibly|tentatively|purportedly
    |ostensibly|putatively|hopefully"""
_UNABLE = """(?:fail(?:s|ed|ing)?|unable|unlikely|insufficient|nothing|little|yet) to"""
_ROLE = """(?:effect|impact|influence|bearing|role|part|difference|contribution|factor|cause|reason
    |explanation|result|consequence|source|culprit|trigger|driver|contributor|protection)s?"""

# The words that stand directly before a link and belong to it: "is not thought to have been".
GROUP_WORD = pattern(
    rf"""{_BE}|{_MODAL}|{_PERHAPS}|has|have|had|having|do|does|did|will|shall|must|not|never|neither
    |nor|\w+ly|also|still|yet|even|ever|just|well|either|itself|themselves|alone|then|therefore|thus
    |often|sometimes|always|further|all|both|most|more|very|quite|longer|partly|help|helped|so"""
)
GROUP_PHRASE = pattern(
    rf"""(?:(?:{_SUPPOSED}|found|shown|known|proven|proved|demonstrated|determined|observed|going
    |continue|enough|able|sufficient|begin|tend) to|{_UNABLE}|(?:has|have|had) the potential to
    |in (?:part|turn|fact|itself|the future|any way|no way|large part|some cases)|by itself
    |by no means|at (?:all|least|times)|no longer|rather than|instead of|ruled? out as
    |(?:{_SUPPOSED}|considered|seen|regarded|identified|cited)(?: as)?(?= (?:a|an|the)\b)
    |(?<=\w )(?<!and), (?:however|therefore|in turn|in fact|for \w+|of course|individually[^,]*
    |either[^,]*|if[^,]*|in (?:our|my|their) \w+) ,)$"""
)
ROLE = pattern(_ROLE)
ROLE_OPENING = pattern(
    r"(?:play\w* |ma[dk]\w+ )?(?:an?|the|no|any|little|one|much)(?: [\w-]+){0,3}$"
)

NEGATION = pattern(
    rf"""{_NEGATIVE}|neither|nor|no(?! doubt)|nothing|{_UNABLE}|hardly|unrelated|unaffected
    |rather than|instead of|(?:wrongly|falsely|mistakenly|erroneously|incorrectly)|ruled out as"""
)
NO_ROLE = pattern(
    rf"""(?:no|little|negligible|hardly any) (?:[\w-]+ ){{0,3}}?{_ROLE}(?: (?:on|in|to|against))
    |(?:nothing|little) to do with"""
)
NO_SUBJECT = pattern(r"neither|none of|no (?:single|one|other)|nothing")
NOT_THIS_ONE = pattern(rf"(?:{_NEGATIVE}|nor|no|neither|rather than|instead of)(?: \w+){{0,2}}$")
HEDGE = pattern(
    rf"""{_MODAL}|{_PERHAPS}|(?:{_SUPPOSED}) (?:to|as)|possible(?! for| to|$)|probable|potential
    |likeliest|suspected|presumed|apparent|plausible|alleged"""
)
MAY_NOT = pattern(r"(?:may|might) (?:or may )?not")
MODAL = pattern(
    rf"""may|might|(?:could|can|would|should)(?! (?:not|never|no|hardly|barely|only)\b)
    |(?:likely|expected) to"""
)
AUXILIARY = pattern(f"{_BE}|{_MODAL}|has|have|had|do|does|did|will")
CONNECTIVE = pattern(
    """because|since|as|due|owing|thanks|given|so|therefore|thus|hence|consequently|accordingly
    |on account|in (?:response|light|view|consequence)|for th(?:is|at)|why|after|when|following"""
)

# Matrix clauses, which take the statement of the link as their complement.
_THINK = r"""believ\w+|think\w*|thought|expect\w*|anticipat\w+|suspect\w*|suggest\w*|appears?|seems?
    |hypothesi[sz]\w+|speculat\w+|assum\w+|presum\w+|suppos\w+|reckon\w*|guess\w*|predict(?:s|ed)?"""
_SHOW = r"""f[io]u?nd|show\w*|indicat\w+|support\w*|establish\w*|demonstrat\w+|prove[dns]?|mean
    |impl(?:y|ies)|conclude\w*|accept\w*|agree\w*|consider\w*|say|foresee|see|reveal\w*|convinced"""
_EVIDENCE = r"""(?:evidence|proof|signs?|indications?|suggestions?|reasons?|basis|data|grounds
    |support|stud(?:y|ies)|research|reports?)"""
_CLAIM = r"""(?:claim|suggestion|idea|notion|allegation|report|theor|hypothes|argument|assertion
    |accusation|speculation|rumou?r|possibilit|view|belief|contention)\w*"""
_REJECT = r"""den(?:y|ies|ied|ying)|reject\w*|dismiss\w*|disput\w+|refut\w+|disprov\w+|debunk\w*
    |rul\w+ out|exclud\w+|discount\w*|doubt\w*|disagree\w*"""
AFFIRMING_FRAME = pattern(
    rf"""(?:no|little|{_NEGATIVE}|nobody|no one) (?:\w+ )?(?:doubts?|question|den(?:y|ies|ied|ying)
    |disput\w+)"""
)
OPEN_FRAME = pattern(
    rf"""whether|(?:{_NEGATIVE}|unable to|impossible to|yet to) {_ADVERBS}(?:rul\w+ out|exclud\w+
    |discount\w*|(?:sure|certain|clear|known?|confirm\w*|assure(?: you)?|guarantee) (?:that|if|how))
    |no (?:assurances?|guarantee)|(?:unclear|uncertain|unknown|unsure|wonder\w*|ask\w*) (?:if|how)"""
)
DENYING_FRAME = pattern(
    rf"""(?:no|little|insufficient|lack of|{_NEGATIVE} (?:\w+ ){{0,2}}(?:any|enough|sufficient))
    (?: [\w-]+){{0,2}} {_EVIDENCE}(?: [\w-]+){{0,6}}? (?:that|to (?:{_THINK}|{_SHOW})|{_THINK}|{_SHOW})
    |(?:{_NEGATIVE}|nothing|nobody|no one|fail\w+ to) {_ADVERBS}(?:{_THINK}|(?:{_SHOW}) that)
    |(?:{_REJECT})(?: (?:[\w-]+ ){{0,2}}{_CLAIM})? that
    |(?:unlikely|improbable|doubtful|untrue|false|myth|misconception|not (?:true|the case|likely)) that
    |(?:wrongly|falsely|mistakenly|erroneously|incorrectly) \w+"""
)
# These count only outside the spans, where they cannot be a part of the cause or the effect.
BARE_DENIAL = pattern(
    rf"""(?:{_REJECT}|{_NEGATIVE}(?: (?:{_SHOW}|that))?|no|nor|(?:no|without) (?:\w+ )?{_EVIDENCE}(?: \w+)?)$"""
)
HEDGING_FRAME = pattern(
    rf"""(?:{_THINK}|alleg\w+|claim(?:s|ed|ing)?|fear\w*|hop(?:e|es|ed|ing)|propos\w+|postulat\w+|argu(?:e|es|ed)
    |contend\w*|possible|probable|likely|plausible|conceivable|possibility|chance|hypothesis|theory
    |suspicion|rumou?rs?|concerns?|risk) that
    |(?:we|i|they|management|company|\w+s|police) (?:\w+ly |also |still |now )?
    (?:believes?|thinks?|suspects?|expects?|anticipates?|reckons?|guess|suggests?|fears?)
    |it (?:seems|appears|looks like|is (?:thought|believed))|perhaps|maybe"""
)
CONDITION = pattern(
    r"(?<!even )(?<!as )if(?! any| not)|unless|^should|in the event|assuming|hypothetical"
)
CLAUSE_BREAK = pattern(r";|but|whereas|while|although|though|yet(?! been| to)|, (?:and|so|which)")

# What follows the statement of the link and takes it back.
_VERDICT = rf"(?:{_BE}|has|have|had|remains?|seems?|appears?|proved|turned out)(?: (?:\w+ly|been|since|later|now|still|to be))*"
REFUTATION = pattern(
    rf"""{_VERDICT} (?:disproved|disproven|refuted|debunked|discredited|ruled out|unfounded|untrue
    |false|wrong|a myth|baseless|not (?:true|the case|supported|borne out))"""
)
RESERVATION = pattern(
    rf"""{_VERDICT} (?:unclear|unknown|uncertain|unconfirmed|unproven|disputed|debated|controversial
    |not (?:yet )?(?:been )?(?:clear|known|confirmed|proven|established))
    |, (?:[\w-]+ ){{1,4}}(?:believes?|thinks?|suspects?|suggests?|claim(?:s|ed)?|alleges?|fears?) \.?$"""
)
