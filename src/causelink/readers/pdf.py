"""A PDF file."""

from causelink.document import Document
from causelink.errors import InputError


def read_pdf(data: bytes, source: str) -> Document:
    import pypdfium2

    try:
        pages = [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(data)]
    except pypdfium2.PdfiumError:
        raise InputError(f"{source}: this PDF is damaged.") from None
    starts = tuple(sum(map(len, pages[:number])) for number in range(len(pages)))
    return Document(id=source, source=source, text="".join(pages), page_starts=starts)
