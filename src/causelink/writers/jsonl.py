"""JSON Lines: one record per document."""

import json
import re
from typing import TextIO

from causelink.result import Result

# UTF-8 cannot hold lone surrogates, and terminals or line readers act on the others.
_MUST_ESCAPE = re.compile(r"[\ud800-\udfff\x7f-\x9f\u2028\u2029]")


def write_jsonl(result: Result, out: TextIO) -> None:
    line = json.dumps(result.to_dict(), ensure_ascii=False)
    out.write(_MUST_ESCAPE.sub(lambda match: f"\\u{ord(match.group()):04x}", line) + "\n")
