"""A web page or an HTML filing."""

import codecs
import logging
import re

from causelink.document import Document
from causelink.readers.decoding import SAMPLE_BYTES, decode_bytes
from causelink.readers.html.article import keep_article
from causelink.readers.html.prose import prose
from causelink.readers.html.tree import parse

log = logging.getLogger(__name__)

_DECLARED = re.compile(
    rb"""<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,100}?encoding)\s*+=[\s"']*+([\w.:-]++)""",
    re.IGNORECASE,
)


def read_html(data: bytes, source: str, encoding: str | None = None) -> Document:
    """The page's content as paragraphs, without its menus, scripts and hidden parts."""
    root = parse(decode_bytes(data, source, encoding or _declared_encoding(data)), source)
    keep_article(root)
    if not (text := prose(root)):
        log.warning(
            "%s: it holds no text outside menus and scripts. If a script writes the page, save it "
            "from a browser once it has loaded.",
            source,
        )
    return Document(id=source, source=source, text=text)


def _declared_encoding(data: bytes) -> str | None:
    """What the page says it is in, unless its bytes show that it has been saved otherwise since."""
    found = _DECLARED.search(data, 0, SAMPLE_BYTES)
    if not found or (not data.isascii() and _decoded(data, "utf-8")):
        return None
    name = found[1].decode()
    if _decoded(found[0], name) != found[0].decode("latin-1"):
        return None
    if codecs.lookup(name).name in ("ascii", "iso8859-1"):
        name = "cp1252"  # as in every browser
    return name if _decoded(data, name) else None


def _decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except (LookupError, ValueError):
        return None
