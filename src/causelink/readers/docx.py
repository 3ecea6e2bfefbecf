"""A Word document, by way of the HTML that mammoth makes of it."""

import io
import logging
import re
import zipfile

import mammoth

from causelink.document import Document
from causelink.errors import InputError
from causelink.readers.html.prose import prose
from causelink.readers.html.tree import empty, parse
from causelink.readers.limits import check_zip

log = logging.getLogger(__name__)

MAX_XML_BYTES = 50_000_000  # mammoth needs some fifty times as much memory

# mammoth would drop these elements with their text, so they take the name of one that it reads.
_RENAMED = (
    (re.compile(rb"(</?w:)(?:fldSimple|dir|bdo)\b"), rb"\1smartTag"),
    (re.compile(rb"(</?w:)cr\b"), rb"\1br"),
    (re.compile(rb"(</?w:)ptab\b"), rb"\1tab"),
)
_BACK_LINKS = "//a[starts-with(@href, '#footnote-ref-') or starts-with(@href, '#endnote-ref-')]"


def read_docx(data: bytes, source: str) -> Document:
    """The body as it reads with tracked changes accepted, then the footnotes and endnotes."""
    check_zip(data, source)
    try:
        converted = mammoth.convert_to_html(
            _text_parts(data, source),
            convert_image=lambda image: [],
            include_embedded_style_map=False,
        )
    except InputError:
        raise
    except RecursionError:
        raise InputError(
            f"{source}: its tables or text boxes are nested too deeply. Save it as plain text."
        ) from None
    except Exception:  # mammoth has no error class: a bad part fails wherever it is first used
        raise InputError(
            f"{source}: it is damaged, or not a Word document. Open it and save it as .docx again."
        ) from None
    if any("w:altChunk" in message.message for message in converted.messages):
        log.warning("%s: a file embedded in it is not read. Open it in Word and save it.", source)
    root = parse(converted.value, source)
    empty(root.xpath(_BACK_LINKS))
    if not (text := prose(root)):
        log.warning("%s: it holds no text. Text in pictures is not read.", source)
    return Document(id=source, source=source, text=text)


def _text_parts(data: bytes, source: str) -> io.BytesIO:
    """The archive without its pictures and attachments."""
    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(repacked, "w") as copy:
        parts = {part.filename: part for part in archive.infolist()}
        names = [name for name in parts if name.lower().endswith((".xml", ".rels"))]
        if sum(parts[name].file_size for name in names) > MAX_XML_BYTES:
            raise InputError(
                f"{source}: its text and formatting unpack to more than the limit of "
                f"{MAX_XML_BYTES // 10**6} MB. Split it, or save it as plain text."
            )
        for name in names:
            content = archive.read(name)
            for tag, replacement in _RENAMED:
                content = tag.sub(replacement, content)
            copy.writestr(name, content)
    return repacked
