"""HTML to a tree that holds all of it."""

import re
from collections.abc import Iterable
from typing import Any

from lxml import etree

from causelink.errors import InputError

Element = Any  # lxml has no type annotations

MAX_DEPTH = 2048  # libxml2's own limit, beyond which it drops the rest of the page
# Browsers read on after these tags, but libxml2 would stop.
_EARLY_END = re.compile(r"</(?:body|html)\s*+>", re.IGNORECASE)


def parse(markup: str, source: str) -> Element:
    """The root element of a page or a fragment."""
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    markup = _EARLY_END.sub("", markup).replace("\0", "")
    root = etree.fromstring(b"<html>" + markup.encode(errors="replace"), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise InputError(
            f"{source}: its elements are nested more than {MAX_DEPTH} deep, which is the limit. "
            "Close the open tags, or save it as plain text."
        )
    return root


def empty(elements: Iterable[Element]) -> None:
    """Take out all that these elements hold, and leave the text that follows them."""
    for element in list(elements):
        del element[:]
        element.text = None
