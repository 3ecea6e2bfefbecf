"""Whether a cause brings its effect about or stops it."""

from causelink.result import Polarity
from causelink.spans.setting import Setting, pattern

_STOPS = pattern(
    r"""(?:prevent|avert|avoid|block|thwart|foil|forestall|inhibit|prohibit|halt|suppress|restrain
    |protect|shield|safeguard|pre-?empt|forbid)(?:s|ed|ing)?|stop(?:s|ped|ping)?
    |(?:preclud|eliminat|discourag|dissuad|depriv|obviat|spar|insulat)(?:e|es|ed|ing)
    |deter(?:s|red|ring)?|bar(?:s|red|ring)?|ban(?:s|ned|ning)?|forbade|forbidden
    |prevention|protection (?:against|from)|(?:guard|defend)\w* against
    |(?:ward|stav|head|fend)\w* off|(?:rul|stamp)\w* out|put\w* (?:an end|a stop) to
    |impossible"""
)
_KEEPS = pattern(r"keeps?|keeping|kept|sav(?:e|es|ed|ing)|h[eo]ld(?:s|ing)? back")
_FROM = pattern(r"(?:\S+ ){1,8}(?:from|out of)")
_TOO = pattern(r"too \S+(?: \S+){0,6}$")


def polarity(setting: Setting) -> Polarity:
    """Read from the link and the last words before the span that follows it, never from a span."""
    link = " ".join([setting.link, *setting.approach.split()[-3:]])
    stops = _STOPS.search(link)
    keeps_from = _KEEPS.search(link) and (_FROM.match(setting.after) or "from" in link.split())
    too_much = (setting.link in ("to", "for") and _TOO.search(setting.before)) or (
        setting.link.partition(" ")[0] == "too"
    )
    return "prevents" if stops or keeps_from or (too_much and setting.cause_first) else "causes"
