"""Keep parses between runs. The cache holds offsets, tags and heads, but no text."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from causelink.errors import SetupError
from causelink.training.parsing.parse import Parse, Parser, Word


def cached_parses(parser: Parser, texts: Sequence[str]) -> list[Parse]:
    home = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    path = home / "causelink" / "parses.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    keys = {t: hashlib.sha256(ascii((parser.identity, t)).encode()).digest() for t in texts}
    try:
        with closing(sqlite3.connect(path, timeout=60)) as cache, cache:
            cache.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, words TEXT)")
            found = {
                text: [Word(*fields) for fields in json.loads(words)]
                for text, key in keys.items()
                for (words,) in cache.execute("SELECT words FROM parses WHERE key = ?", (key,))
            }
            missing = [text for text in keys if text not in found]
            found |= zip(missing, parser(missing), strict=True) if missing else ()
            rows = [(keys[text], json.dumps(found[text])) for text in missing]
            cache.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", rows)
    except sqlite3.Error as error:
        raise SetupError(f"{path} cannot be used ({error}). Delete it; it is a cache.") from None
    return [found[text] for text in texts]
