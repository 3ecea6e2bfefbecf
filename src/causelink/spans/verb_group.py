"""The words directly before a link that belong to it: "is not thought to have been"."""

from causelink.spans.setting import Setting, pattern

PHRASE_TOKENS = 9  # the longest phrase that a verb group can hold

NOT = r"(?:not|never)(?! (?:only|just|merely|least|solely|surprisingly|to mention)\b)"
_MODAL = "may|might|could|can|would|should"
_AUXILIARY = f"{_MODAL}|is|are|was|were|be|been|being|has|have|had|do|does|did|will|shall|must"
_SUPPOSED = """thought|believed|felt|said|presumed|assumed|suspected|alleged|claimed|reported
    |rumou?red|supposed|considered|expected|anticipated|projected|predicted|forecast(?:ed)?
    |estimated|hypothesi[sz]ed|theori[sz]ed|postulated|proposed|suggested|feared|intended|designed
    |meant|likely|appear(?:s|ed|ing)?|seem(?:s|ed|ing)?|threaten(?:s|ed|ing)?|potential
    |aim(?:s|ed)?|hope[sd]?"""
_SUPPOSEDLY = (
    f"(?:{_SUPPOSED}) (?:to|as)|(?:suspected|accused|capable) of|(?:has|have|had) the potential to"
)
_PERHAPS = """possibly|probably|perhaps|maybe|likely|potentially|presumably|apparently|allegedly
    |reportedly|supposedly|seemingly|arguably|conceivably|plausibly|tentatively|purportedly
    |ostensibly|putatively|hopefully"""
_ADVERB = (
    r"(?!(?:\w*ply|fly|rely|rally|early|friendly|timely|costly|family|july)\b)\w+ly|simply|sharply"
)
_UNABLE = "(?:fail(?:s|ed|ing)?|unable|unlikely|insufficient|powerless|nothing|little|yet) to"
_ROLE = """(?:effect|impact|influence|bearing|role|part|difference|contribution|factor|cause|reason
    |explanation|result|consequence|source|culprit|trigger|driver|contributor|protection)s?"""

AUXILIARY = pattern(_AUXILIARY)
_WORD = pattern(
    rf"""{_AUXILIARY}|{_PERHAPS}|having|not|never|neither|nor|without|{_ADVERB}|also|still|yet|even
    |ever|just|well|either|itself|themselves|alone|then|therefore|thus|often|sometimes|always
    |further|all|both|most|more|very|quite|much|help|helped|so|indeed|"|'"""
)
_PHRASE = pattern(
    rf"""(?:{_SUPPOSEDLY}|{_UNABLE}|(?:found|shown|known|proven|proved|demonstrated|determined
    |observed|going|continue|enough|able|sufficient|begin|tend|serve|anything|much) to
    |(?:has|have|had) (?:nothing|anything)|by itself|by no means|at (?:all|least|times)|no longer
    |in (?:part|turn|fact|itself|general|the future|any way|no way|large part|some cases)
    |rather than|instead of|ruled out as|to date|so far|(?:seen|regarded|identified|viewed) as
    |considered|deemed|, (?:{_PERHAPS}) ,|cleared of)$"""
)
_ASIDE = pattern(rf"(?:{_AUXILIARY}|not) (?P<aside>, (?!(?:{_PERHAPS}) ,)[^,]+ ,)$")
_ROLE_NOUN = pattern(rf"(?!results? in){_ROLE} (?:of|on|upon|in|for|to|behind|against|,)")
_ROLE_OPENING = pattern(
    r"""(?:play\w* |ma[dk]\w+ )?(?:an?|the|no|any|little|one|much)
    (?: (?!(?:that|which|of)\b)[\w-]+){0,3}$"""
)

NEGATION = pattern(
    rf"""{NOT}|neither|nor|(?<!with )no(?! doubt| wonder)|nothing|{_UNABLE}|without(?! doubt|$)
    |hardly|unrelated|unaffected|rather than|instead of|wrongly|falsely|mistakenly|erroneously
    |incorrectly|ruled out as|cleared of"""
)
NO_ROLE = pattern(
    rf"""(?:no|(?<!too )little|(?:an? )?(?:negligible|insignificant|immaterial)|hardly any)
    (?: [\w-]+){{0,3}}? (?!results? in){_ROLE} (?:on|upon|in|to|against)
    |(?:nothing|little) to do with"""
)
HEDGE = pattern(
    rf"""{_MODAL}|{_PERHAPS}|{_SUPPOSEDLY}|must (?:have|be)|^ ?if$|risks$|(?:possible|probable
    |potential|likeliest|suspected|presumed|apparent|plausible|alleged)(?: \w+)? {_ROLE}"""
)


def verb_group(setting: Setting) -> tuple[str, str]:
    """Split what stands before the link into the rest and the verb group."""
    words = setting.before.split()
    group: list[str] = []
    names_a_role = _ROLE_NOUN.search(f"{setting.link} {setting.after.partition(' ')[0]}")
    if names_a_role and (found := _ROLE_OPENING.search(" ".join(words[-5:]))):
        group = found[0].split()
        del words[-len(group) :]
    while words:
        last = " ".join(words[-PHRASE_TOKENS:])
        if aside := _ASIDE.search(last):
            del words[-len(aside["aside"].split()) :]
        elif found := _PHRASE.search(last) or _WORD.fullmatch(words[-1]):
            group[:0] = found[0].split()
            del words[-len(found[0].split()) :]
        else:
            break
    return " ".join(words), " ".join(group)
