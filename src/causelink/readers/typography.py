"""What typesetting adds to words, and how to take it out again."""

import re

BULLETS = "•▪◦●■□‣○◆►➢✓·"
LIST_MARK = re.compile(rf"[{BULLETS}*–—-]|\(?(?:\d{{1,2}}|[A-Za-z]|[ivx]{{2,4}})[.)]")
PAGE_NUMBER = re.compile(
    r"(?:[Pp]age |PAGE )?(?:[-–] ?)?(?:[A-Z]-)?(?:\d{1,3}|[ivx]{1,5})(?: ?[-–]| ?(?:of|/) ?\d+)?"
)

_PLAIN = {
    **dict.fromkeys([*range(0x09), *range(0x0E, 0x1C), 0x7F, 0xFFFE, 0xFFFF]),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff")),  # invisible, but they split a word
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    **dict.fromkeys((0xF06C, 0xF06E, 0xF076, 0xF0A7, 0xF0B7, 0xF0D8, 0xF0FC), "•"),  # Wingdings
    **dict(zip(range(0xFB00, 0xFB07), ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+m")  # in text pasted from a terminal
_NOTE_MARK = re.compile(r"[\[(]\w{1,3}[\])]|\[[^\]]{1,20}\]|[*†‡§/]{1,3}")
_NOTE_NUMBERS = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*+/?")
_TAKES_A_NOTE = re.compile(r"""(?:[^\W\d]{3}|\d{4}|[.,;:!?)"”’]|\s|^)\Z""")


def tidy(text: str) -> str:
    """Single spaces, ligatures spelled out, and no invisible characters."""
    return " ".join(_COLOUR_CODE.sub("", text).translate(_PLAIN).split())


def is_note_mark(raised: str, before: str) -> bool:
    """Whether raised text points to a footnote, unlike that in "m²", "10³" or "1ˢᵗ"."""
    raised = raised.strip()
    return bool(
        _NOTE_MARK.fullmatch(raised)
        or (_NOTE_NUMBERS.fullmatch(raised) and _TAKES_A_NOTE.search(before[-4:]))
    )
