"""The readers of prose on broken and on real files."""

import random
import re
from contextlib import suppress

import pytest
from documents import PICTURE, docx, paragraph, pdf, put
from hypothesis import given
from hypothesis import strategies as st

from causelink.errors import InputError
from causelink.readers.docx import read_docx
from causelink.readers.html import read_html
from causelink.readers.markdown import read_markdown
from causelink.readers.pdf import read_pdf
from causelink.text.sentences import sentence_ranges

PAGE = put("Notes", y=40) + put("• The rain came and the riv-\ner rose over it.   1,200") + PICTURE
BODY = paragraph("Rain") + f"<w:tbl><w:tr><w:tc>{paragraph('12')}</w:tc></w:tr></w:tbl>"
MARKUP = (
    b"---\na: b\n---\n# A\n- *b* [c](d)\n\n|e|\n|-|\n|f|\n\n```\ng\n```\n<meta charset=latin1>"
    b"<main><table><tr><td>1<sup>2</sup></table><pre>h\n\ni</pre></main><nav>j</nav>"
)


def markdown(data, source):
    return read_markdown(data.decode(errors="surrogateescape"), source)


SAMPLES = {  # a reader, what to damage, and how to make a file of that
    "pdf": (read_pdf, pdf(PAGE, PAGE), bytes),
    "pdf page": (read_pdf, PAGE.encode(), lambda page: pdf(page.decode("ascii", "ignore"), PAGE)),
    "docx": (read_docx, docx(BODY), bytes),
    "docx body": (read_docx, BODY.encode(), lambda body: docx(body.decode("latin-1"))),
    "html": (read_html, MARKUP, bytes),
    "markdown": (markdown, MARKUP, bytes),
}


def check(read, data):
    with suppress(InputError):
        document = read(data, "name")
        starts = list(document.page_starts)
        assert starts == sorted(starts)
        assert all(0 <= start <= len(document.text) for start in starts)
        assert not re.search("[\0\ud800-\udfff]", document.text)


@pytest.mark.parametrize("read", [read_pdf, read_docx, read_html, markdown])
@given(start=st.sampled_from([b"", b"%PDF-1.4\n", b"PK\3\4", b"<p>"]), data=st.binary())
def test_any_bytes_give_a_document_or_an_input_error(read, start, data):
    check(read, start + data)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_a_document_or_an_input_error(name):
    read, sample, pack = SAMPLES[name]
    chance = random.Random(0)
    for _ in range(200):
        data = bytearray(sample)
        for _ in range(chance.randint(1, 4)):
            at, other = chance.randrange(len(sample)), chance.randrange(len(sample))
            new = chance.choice([chance.randbytes(1), b"", b"0", b"-", sample[other : other + 12]])
            data[at : at + chance.choice([0, 1, len(new)])] = new
        check(read, pack(bytes(data)))


@pytest.fixture
def real(corpora):
    return lambda name: (corpora.parent / "documents" / name).read_bytes()


def test_a_real_pdf_in_three_columns(real):
    document = read_pdf(real("federal_register_737max.pdf"), "name")
    assert len(document.page_starts) == 15
    assert len(document.text) > 54_000
    assert not re.search(r"VerDate|Jkt|4770\d|\w- [a-z]|[^\n]\n[^\n]", document.text)
    assert sum(part[0].islower() for part in document.text.split("\n\n")) <= 2  # table cells


def test_a_real_filing_keeps_its_body(real):
    from lxml import html

    data = real("sec_10k.html")
    text = "".join(read_html(data, "name").text.split())
    written = ["".join(p.text_content().split()) for p in html.fromstring(data).iter("p")]
    written = [part for part in written if len(part) > 100]
    assert len(written) > 250
    assert all(part in text for part in written)
    assert len(text) < 1.5 * sum(map(len, written))
    assert "us-gaap" not in text


def test_real_word_and_markdown_files(real):
    assert len(read_docx(real("handbook.docx"), "name").text) > 3400
    data = real("postmortem_mybinder.md")
    text = markdown(data, "name").text
    assert not re.search(r"#|\]\(|^ *- ", text, re.MULTILINE)
    assert text.count("\n") == data.rstrip().count(b"\n")


def test_page_furniture_in_real_filings_opens_no_sentence(corpora):
    for path in sorted((corpora.parent / "documents/mdna").glob("*.txt"))[::4]:
        text = path.read_text("utf-8")
        for start, end in sentence_ranges(text):
            assert not re.search(r"\d ?Table of Contents ?[A-Z]", text[start:end])
