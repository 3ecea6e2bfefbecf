"""What the writers for labelling tools share."""

import logging
import re

from causelink.result import Result

log = logging.getLogger(__name__)

# A mark at the start would be dropped as a byte order mark, and shift every offset.
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]|\A\ufeff")


def storable_text(result: Result) -> str:
    """The text with U+FFFD for each character that the tools cannot store. Offsets stay valid."""
    text, count = _UNSTORABLE.subn("\ufffd", result.text)
    if count:
        log.warning(
            "%s: %d character(s) that labelling tools cannot store are written as U+FFFD.",
            *(result.id, count),
        )
    return text
