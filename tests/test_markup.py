"""HTML, Word and Markdown."""

import pytest
from documents import docx, paragraph, run

from causelink.errors import InputError
from causelink.readers import docx as docx_reader
from causelink.readers.docx import read_docx
from causelink.readers.html import read_html
from causelink.readers.markdown import read_markdown
from causelink.text.sentences import sentence_ranges

STORY = ["Frost hits orchards", "A late frost killed the blossom.", "Prices rose as a result."]
ARTICLE = "<h1>{}</h1><p>{}</p><p>{}</p>".format(*STORY)
LINKS = "<a href=/>Home</a> | <a href=/n>News</a> | <a href=/s>Sport</a>"


def html(markup):
    return read_html(markup.encode(), "a.html").text.split("\n\n")


def sentences(document):
    return [document.text[a:b] for a, b in sentence_ranges(document.text)]


@pytest.mark.parametrize(
    "page",
    [
        f"<title>Site</title><style>p {{}}</style><script>go('<p>x')</script>{ARTICLE}<!-- x -->",
        f"<header>Our site</header><nav>Home</nav>{ARTICLE}<footer>All ours.</footer>",
        f"<div>{LINKS}</div><div>{ARTICLE}</div><div class='site-footer'>All ours.</div>",
        f"<div id=cookieNotice>{'We use cookies. ' * 9}</div><article>{ARTICLE}</article>",
        f"<div id=cookieNotice>{'We use cookies. ' * 9}</div><div>{ARTICLE}</div>",
        f"<main>{ARTICLE}<aside>Read more</aside><div class=comments>First!</div></main>",
        f"<div>Weather: fair</div><article>{ARTICLE}</article><div>Our other titles</div>",
        f"<form><div class='sidebar-layout'>{ARTICLE}</div><button>Send</button></form>",
        f"<div style='display: none'>0001 FY</div>{ARTICLE}<p hidden>Not yet</p>",
        f"<body style='visibility:hidden'>{ARTICLE}<pre><code>make all</code></pre></body>",
        "<h1>{}</h1><p>{}</p></body></html><p>{}</p>".format(*STORY),
        "<article>{}</article><article>{}</article><article>{}</article>".format(*STORY),
        "{}<br><br>{}<div>{}</div>".format(*STORY),
        f"<header><h1>Our site</h1></header><main>{ARTICLE}</main>",
        "<font>" * 1000 + ARTICLE,
    ],
    ids=range(15),
)
def test_a_page_gives_its_article_and_nothing_else(page):
    assert html(page) == STORY


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Fog.", ["Fog."]),
        ("<p>Same.</p><p>Same.</p>", ["Same.", "Same."]),
        ("<p>R&amp;D\n  co<b>sts</b>&nbsp;ro&shy;se</p>", ["R&D costs rose"]),
        ("<p>It fell.<sup><a href=#n>[1]</a></sup> By 4 m<sup>2</sup>.", ["It fell. By 4 m2."]),
        ("<ul><li>One<ul><li>Two</ul><li>Three</ul>", ["One", "Two", "Three"]),
        (
            "<section id=cookies><h2>Cookies</h2>Burnt.</section>" + ARTICLE,
            ["Cookies", "Burnt.", *STORY],
        ),
        (
            "<table><tr><td>Sales<td>$<td><p>12<td>(3)<tr><td>•<td>It fell<td>It rose</table>",
            ["Sales $ 12 (3)", "• It fell", "It rose"],
        ),
        (
            "<p>Costs rose because</p><p>12</p><hr style='page-break-after:always'>"
            "<p><a href=#toc>Table of Contents</a></p><p>fuel was dear.</p>",
            ["Costs rose because fuel was dear."],
        ),
    ],
)
def test_html_as_paragraphs(markup, expected):
    assert html(markup) == expected


@pytest.mark.parametrize(
    ("declared", "saved_as", "text"),
    [
        ("<meta charset=iso-8859-2>", "iso-8859-2", "Łódź"),
        ('<?xml version="1.0" encoding="Shift_JIS"?>', "shift_jis", "東京"),
        ("<meta content='text/html; charset=ISO-8859-1'>", "cp1252", "“café”"),
        ("<meta charset=windows-1252>", "utf-8", "“café”"),
        ("<meta charset=utf-8>", "cp1252", "“café”"),
        ("<meta charset=utf-8>", "utf-16", "“café”"),
        ("<meta charset=utf-16>", "ascii", "even"),
        ("<meta charset=hex>", "ascii", "cafe"),
    ],
)
def test_html_encodings(declared, saved_as, text):
    assert read_html(f"{declared}<p>{text}".encode(saved_as), "a.html").text == text


def test_the_encoding_option_overrules_the_page():
    assert read_html("<meta charset=latin1>Łódź".encode("cp1250"), "a", "cp1250").text == "Łódź"


def test_a_page_that_a_script_writes_gets_a_warning(caplog):
    assert html("<div id=app></div><script>go()</script>") == [""]
    assert "a.html: it holds no text" in caplog.text


def test_word_document():
    cells = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in ("Seals", "12", "They wore out"))
    body = (
        paragraph("Findings")
        + paragraph(
            "The ",
            "<w:del><w:r><w:delText>old </w:delText></w:r></w:del>",
            f"<w:ins>{run('worn ')}</w:ins>",
            "seal in table ",
            f'<w:fldSimple w:instr="REF t">{run("2")}</w:fldSimple>',
            '<w:r><w:footnoteReference w:id="1"/></w:r>',
            " leaked &lt;b&gt;.",
        )
        + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    )
    note = f'<w:footnote w:id="1">{paragraph("Heat had cracked it.")}</w:footnote>'
    assert sentences(read_docx(docx(body, note), "a.docx")) == [
        "Findings",
        "The worn seal in table 2 leaked <b>.",
        "Seals 12",
        "They wore out",
        "Heat had cracked it.",
    ]


def test_word_content_that_is_not_read_gets_a_warning(caplog):
    assert read_docx(docx("<w:altChunk/>"), "a.docx").text == ""
    assert "embedded" in caplog.text
    assert "holds no text" in caplog.text


@pytest.mark.parametrize(
    ("read", "content", "problem"),
    [
        (read_html, b"<div>" * 3000 + b"Lost", "nested more than 2048 deep"),
        (read_markdown, "> " * 150 + "Lost", "nested too deeply"),
        (read_markdown, "- " * 80 + "Lost", "nested too deeply"),
        (read_docx, docx("<w:ins>" * 2000 + "</w:ins>" * 2000), "nested too deeply"),
        (read_docx, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "encrypted.*before 2007"),
        (read_docx, docx("<w:p>"), "damaged"),
        (read_docx, b"Plain text", "damaged"),
    ],
    ids=range(7),
)
def test_refusals(read, content, problem):
    with pytest.raises(InputError, match=f"^name: .*{problem}"):
        read(content, "name")


def test_a_word_document_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(docx_reader, "MAX_XML_BYTES", 1000)
    with pytest.raises(InputError, match="more than the limit"):
        read_docx(docx(paragraph("Rain. " * 200)), "a.docx")


MARKDOWN = """\
---
title: Outage
---
## What happened {#what}
the **disk** filled, so [`write_all`](https://example.org "x") failed[^1]
for *an hour* &amp; more. ![chart](a.png)
```sh
rm -r cache  # caused by nothing
```
- [x] bigger disk
- fewer logs
  > quoted \\*text\\*

    indented = "in the list"

| Part | Fault |
|---|---|
| Disk | Full |

    code()

!!! note "Title"
    Called out.

<details><summary>More</summary><p>It was <b>old</b>.</p></details>

<!-- unseen -->

[^1]: Twice.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown_loses_its_markup_and_keeps_its_lines(line_end):
    document = read_markdown(MARKDOWN.replace("\n", line_end), "a.md")
    text = document.text
    assert [(text.count("\n", 0, a) + 1, text[a:b]) for a, b in sentence_ranges(text)] == [
        (4, "What happened"),
        (5, "the disk filled, so write_all failed\nfor an hour & more."),
        (10, "bigger disk"),
        (11, "fewer logs"),
        (12, "quoted *text*"),
        (14, 'indented = "in the list"'),
        (16, "Part"),
        (16, "Fault"),
        (18, "Disk"),
        (18, "Full"),
        (23, "Called out."),
        (25, "More"),
        (25, "It was old."),
        (29, "Twice."),
    ]


def test_text_between_two_rules_is_not_front_matter():
    assert sentences(read_markdown("---\nIt rained.\n\n---\nIt dried.", "a.md"))[0] == "It rained."


def test_an_unclosed_code_block_gets_a_warning(caplog):
    assert read_markdown("Kept.\n\n```\nx = 1\n\nLost.\n", "a.md").text == "Kept."
    assert "a.md, line 3: this code block is never closed" in caplog.text
