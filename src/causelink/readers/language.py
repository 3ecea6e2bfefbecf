"""Notice text that is plainly not English. Anything in doubt passes."""

import logging
import re
from collections.abc import Iterable, Iterator

from causelink.document import Document
from causelink.errors import InputError

log = logging.getLogger(__name__)

SAMPLE_CHARACTERS = 1500
POOLED_ROWS = 50


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ENGLISH = _words(
    "the and of to that with for from this was were are is be been by it at not have has had "
    "which because due after but or they we you will would"
)
# Function words that are neither English words nor usual abbreviations in English notes.
_FOREIGN = tuple(
    map(
        _words,
        (
            "der das dem den des die und nicht ist sind ein eine einen einem einer mit von vom zu "
            "zum zur auf für über wegen weil durch wurde wurden wird sich auch nach bei im dass",
            "le la les de des du un une et est sont été à au aux dans sur avec pour par parce que "
            "qui ne pas ce cette ces en il elle nous ont se",
            "el la los las de del un una y que en es por para porque con se su sus al fue fueron "
            "debido más pero como está muy",
            "il la le lo gli di del della dei delle dello un una che è e per perché con sono nel "
            "nella alla dalla non si ha stato stata",
            "os o de da das dos um uma que e em na nas não por para porque com foi foram ao à se "
            "pelo pela devido é são mais",
            "de het een en van niet zijn op voor omdat door werd wordt aan ook bij naar dat te er",
            "och og att det som på är er av af ikke inte för til till med ett en har blev fordi",
            "nie się jest że na w z przez od po oraz dla je se že pro byl był była jsou",
            "yang dan di ke dari untuk dengan tidak ini itu karena pada adalah oleh",
            "ja ei että oli ovat koska mutta myös ve bir bu için ile çünkü olarak és az egy hogy",
        ),
    )
)
_WORD = re.compile(r"[^\W\d_]++")
_BETWEEN_SPACES = re.compile(r"""(?<![^\s("'’“«])[^\W\d_]++(?=[.,;:!?)"”»]*+(?:\s|$))""")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1cff\u1f00-\u1fff\u3040-\ud7ff]{2,}")  # so no lone symbol


def is_foreign(text: str) -> bool:
    """Judge by the start, the middle and the end."""
    last = max(0, len(text) - SAMPLE_CHARACTERS)
    starts = (0, last // 2, last) if last else (0,)
    return _is_foreign(" ".join(text[start : start + SAMPLE_CHARACTERS] for start in starts))


def _is_foreign(sample: str) -> bool:
    if not sample.isascii():
        letters = "".join(_WORD.findall(sample))
        other = "".join(_OTHER_SCRIPT.findall(sample))
        if len(other) >= 6 and len(other) > 0.6 * len(letters):
            return True
    # Capitalised words are left out, so that names such as "Los Angeles" count for nothing.
    words = [word for word in _BETWEEN_SPACES.findall(sample) if word.islower()]
    english = sum(word in _ENGLISH for word in words)
    if english > 0.08 * len(words):
        return False
    accented = [word for word in words if len(word) > 1 and not word.isascii()]
    if len(set(accented)) >= 4 and len(accented) >= 0.3 * len(words):
        return True
    return any(
        len(known.intersection(words)) >= 3
        and len(found := [word for word in words if word in known]) >= 0.12 * len(words)
        and any(len(word) > 1 for word in found)
        for known in _FOREIGN
    )


def warn_if_foreign(
    items: Iterable[Document | InputError], source: str
) -> Iterator[Document | InputError]:
    """Pass on one file's items, and warn once. Rows too short to judge are judged together."""
    warned = False
    opening: list[str] = []
    for item in items:
        if isinstance(item, Document) and not warned:
            if warned := is_foreign(item.text):
                _warn(source, "the text" if item.id == source else f"the text of '{item.id}'")
            elif len(opening) < POOLED_ROWS:
                opening.append(item.text[:SAMPLE_CHARACTERS])
        yield item
    if not warned and len(opening) > 1 and is_foreign("\n".join(opening)):
        _warn(source, "the text")


def _warn(source: str, what: str) -> None:
    log.warning(
        "%s: %s is not English, so expect few or wrong relations. Translate it first.", source, what
    )
