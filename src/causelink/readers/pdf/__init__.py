"""A PDF file. Its pages become lines, which lose their furniture and are joined as paragraphs."""

import logging
import threading
from collections import Counter
from dataclasses import replace
from itertools import groupby

import pypdfium2

from causelink.document import Document
from causelink.errors import InputError
from causelink.readers.limits import check_characters
from causelink.readers.pdf.furniture import drop_furniture
from causelink.readers.pdf.lines import Page, read_page
from causelink.readers.pdf.paragraphs import running_text

log = logging.getLogger(__name__)

_PDFIUM = threading.Lock()  # the library is not thread-safe, even across separate files
_OCR = "Run it through OCR first, for example with ocrmypdf."
_PICTURED = 0.25  # a page with this share of pictures and next to no text is taken for a scan
_LITTLE_TEXT = 200


def read_pdf(data: bytes, source: str) -> Document:
    """The text in reading order, without running headers and footers."""
    with _PDFIUM:
        pages = _read_pages(data, source)
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    bodies = [replace(page) for page in pages]
    drop_furniture(bodies, body_size)
    if any(page.lines for page in bodies) or any(map(_is_scan, bodies)):
        pages = bodies  # else the file has a line or two a page, and those are its text
    _check_for_text(pages, source)
    text, page_starts = running_text(pages, body_size)
    return Document(id=source, source=source, text=text, page_starts=page_starts)


def _read_pages(data: bytes, source: str) -> list[Page]:
    if b"%PDF-" not in data[:1024]:
        problem = "this is not a PDF" if data else "the file is empty"
        raise InputError(f"{source}: {problem}. Check its extension, or fetch it again.")
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise InputError(
                f"{source}: this PDF is encrypted. Save a copy without the password, for example "
                "with qpdf --decrypt."
            ) from None
        raise InputError(
            f"{source}: this PDF is damaged or incomplete. Fetch or export it again."
        ) from None
    pages: list[Page] = []
    length = 0
    try:
        for page in document:
            pages.append(read_page(page))
            page.close()
            length += sum(len(line.text) for line in pages[-1].lines)
            check_characters(length, source)
    except (pypdfium2.PdfiumError, ValueError, OverflowError):  # the last two: places such as NaN
        raise InputError(
            f"{source}: page {len(pages) + 1} of this PDF is damaged. Fetch or export it again."
        ) from None
    finally:
        document.close()
    return pages


def _is_scan(page: Page) -> bool:
    return page.pictured >= _PICTURED and sum(len(line.text) for line in page.lines) < _LITTLE_TEXT


def _check_for_text(pages: list[Page], source: str) -> None:
    scanned = [number for number, page in enumerate(pages, 1) if _is_scan(page)]
    garbled = [number for number, page in enumerate(pages, 1) if page.garbled]
    if not any(page.lines for page in pages):
        if garbled:
            raise InputError(
                f"{source}: this PDF's fonts do not say which letters they draw. {_OCR}"
            )
        if any(page.pictured for page in pages):
            raise InputError(f"{source}: this PDF is scanned: it has pictures but no text. {_OCR}")
        raise InputError(f"{source}: this PDF has no text: it is blank, scanned or drawn. {_OCR}")
    if scanned:
        log.warning(
            "%s: %s scanned or mostly pictures, and text in pictures is not read. %s",
            *(source, _pages_are(scanned), _OCR),
        )
    if garbled:
        log.warning(
            "%s: %s left out, because the fonts do not say which letters they draw. %s",
            *(source, _pages_are(garbled), _OCR),
        )


def _pages_are(numbers: list[int]) -> str:
    """For example "page 2 is" or "pages 2, 5-9 are"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {listed} are" if numbers[1:] else f"page {listed} is"
