"""Keep what is slow to work out between runs. The cache holds offsets and labels, but no text."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from causelink.errors import SetupError

TEXTS_AT_ONCE = 500  # a killed run loses no more than these


def cached(work: Callable[[list[str]], Sequence[Any]], identity: Any, texts: Sequence[str]) -> Any:
    """What `work` gives for each text, as it comes back from JSON. `identity` names the work."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    path = home / "causelink" / "cache.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    keys = {text: hashlib.sha256(ascii((identity, text)).encode()).digest() for text in texts}
    try:
        with closing(sqlite3.connect(path, timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS work (key BLOB PRIMARY KEY, value TEXT)")
            found = {
                text: value
                for text, key in keys.items()
                for (value,) in cache.execute("SELECT value FROM work WHERE key = ?", (key,))
            }
            missing = [text for text in keys if text not in found]
            for start in range(0, len(missing), TEXTS_AT_ONCE):
                some = missing[start : start + TEXTS_AT_ONCE]
                found |= zip(some, map(json.dumps, work(some)), strict=True)
                with cache:
                    rows = [(keys[text], found[text]) for text in some]
                    cache.executemany("INSERT OR REPLACE INTO work VALUES (?, ?)", rows)
    except sqlite3.Error as error:
        raise SetupError(f"{path} cannot be used ({error}). Delete it; it is a cache.") from None
    return [json.loads(found[text]) for text in texts]
