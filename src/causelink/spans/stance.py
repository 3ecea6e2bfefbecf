"""Whether the text asserts, hedges or denies a link."""

from causelink.result import Stance
from causelink.spans.setting import Setting, pattern

_GROUP = pattern(
    r"""(?:(?:is|are|was|were|be|been|has|have|had|do|does|did|to|not|never|may|might|could|can|would
    |should|will|\w+ly|a|an|the|no|failed|seems?|appears?|thought|expected)(?: |$))+$"""
)
_NOT = pattern(r"not(?! only)|never|no|nothing|failed to|unlikely")
_MAYBE = pattern(
    r"may|might|could|can|would|should|possibly|probably|likely|seems?|appears?|thought|expected"
)


def stance(setting: Setting) -> Stance:
    found = _GROUP.search(setting.before)
    group = f"{found[0] if found else ''} {setting.link}"
    return "denied" if _NOT.search(group) else "hedged" if _MAYBE.search(group) else "asserted"
