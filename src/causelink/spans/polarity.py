"""Whether a cause brings its effect about or stops it."""

from causelink.result import Polarity
from causelink.spans.setting import Setting, pattern

_STOPS = pattern(
    r"""(?:prevent|avert|avoid|block|thwart|foil|forestall|inhibit|prohibit|halt|suppress|restrain
    |protect|shield|safeguard|obstruct|pre-?empt|forbid)(?:s|ed|ing)?|stop(?:s|ped|ping)?
    |(?:preclud|eliminat|discourag|dissuad|depriv|obviat|spar|insulat)(?:e|es|ed|ing)
    |deter(?:s|red|ring)?|bar(?:s|red|ring)?|ban(?:s|ned|ning)?|forbade|forbidden
    |prevention|protection (?:against|from)|(?:guard|defend)\w* against
    |(?:ward|stav|head|fend|chok)\w* off|(?:rul|stamp)\w* out|put\w* (?:an end|a stop|paid) to
    |impossible"""
)
_KEEPS = pattern(r"keeps?|keeping|kept|sav(?:e|es|ed|ing)|h[eo]ld(?:s|ing)? back")
_FROM = pattern(r"(?:\S+ ){1,8}from")
_TOO = pattern(r"too \S+(?: \S+){0,6}$")


def polarity(setting: Setting) -> Polarity:
    """An effect that holds the stopping itself ("blocked the road") is caused, not prevented."""
    link = f"{setting.link} {setting.approach}" if len(setting.approach) < 20 else setting.link
    stops = any(not setting.effect.startswith(found[0]) for found in _STOPS.finditer(link))
    keeps_from = _KEEPS.search(link) and (_FROM.match(setting.after) or "from" in link.split())
    too_much = (setting.link in ("to", "for") and _TOO.search(setting.before)) or (
        setting.link.startswith("too ") or setting.link == "too"
    )
    return "prevents" if stops or keeps_from or (too_much and setting.cause_first) else "causes"
