"""A web page or an HTML filing."""

import codecs
import re

from causelink.document import Document
from causelink.errors import InputError
from causelink.readers.decoding import decode_bytes

_DECLARED = re.compile(
    rb"""<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,100}?encoding)\s*=\s*["']?\s*([\w.:-]+)""",
    re.IGNORECASE,
)


def read_html(data: bytes, source: str, encoding: str | None = None) -> Document:
    """The page's content as paragraphs, without its menus, scripts and hidden parts."""
    from causelink.readers.html.article import keep_article
    from causelink.readers.html.prose import prose
    from causelink.readers.html.tree import parse

    root = parse(decode_bytes(data, source), source)
    keep_article(root)
    return Document(id=source, source=source, text=prose(root))
