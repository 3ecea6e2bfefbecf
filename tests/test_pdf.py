from concurrent.futures import ThreadPoolExecutor

import pytest
from documents import PICTURE, pdf, put

from causelink.errors import InputError
from causelink.readers.pdf import read_pdf

LEFT = "The storm tore down two\nof the lines that feed\nthe valley, and so the"
RIGHT = "pumps at the mine stood\nstill for most of the\nnight and half the day."
STORY = " ".join(f"{LEFT} {RIGHT}".split())
TITLE = put("What the storm did to the valley and its mine", y=90, size=14, font="Bold")
ROW_BY_ROW = "".join(
    put(left, y=120 + 12 * row) + put(right, x=222, y=120 + 12 * row)
    for row, (left, right) in enumerate(zip(LEFT.split("\n"), RIGHT.split("\n"), strict=True))
)


def paragraphs(*pages, **options):
    return read_pdf(pdf(*pages, **options), "a.pdf").text.split("\n\n")


def page_texts(*pages):
    document = read_pdf(pdf(*pages), "a.pdf")
    edges = [*document.page_starts, None]
    assert edges[0] == 0
    return [document.text[edges[n] : edges[n + 1]].strip() for n in range(len(edges) - 1)]


@pytest.mark.parametrize(
    "page",
    [
        TITLE + put(LEFT) + put(RIGHT, x=222),
        TITLE + put(RIGHT, x=222) + put(LEFT),
        put(LEFT) + put(RIGHT, x=222) + TITLE,
        TITLE + ROW_BY_ROW,
    ],
    ids=["in order", "right first", "title last", "row by row"],
)
def test_columns_are_read_in_order_however_they_are_drawn(page):
    assert paragraphs(page) == ["What the storm did to the valley and its mine", STORY]


def test_a_page_on_its_side():
    page = "q 0 1 -1 0 792 0 cm 1 0 0 1 0 -200 cm " + put(LEFT) + put(RIGHT, x=222) + "Q"
    assert paragraphs(page, page_extra="/Rotate 90") == [STORY]


@pytest.mark.parametrize(
    ("lines", "joined"),
    [
        ("Rain caused the flood-\ning of the cellar.", "flooding of"),
        ("It led to the evac-\nuation of the town.", "evacuation of"),
        ("It hurt our long-\nterm plans badly.", "long-term plans"),
        ("We fitted a steam-\ntrap; the steam-trap held.", "a steam-trap;"),
        ("We were told to self-\nisolate at home.", "self-isolate"),
        ("It stopped at Baden-\nOos for an hour.", "Baden-Oos"),
        ("Sales fell as COVID-\n19 closed the shops.", "COVID-19"),
        ("It has both short-\nand long-term effects.", "short- and long-term"),
        ("The pump was a state-of-\nthe-art machine.", "state-of-the-art"),
        ("It is all set out at https://\nexample.org for you.", "https://example.org"),
    ],
)
def test_hyphens_at_line_ends(lines, joined):
    assert joined in paragraphs(put(lines))[0]


def test_headings_paragraphs_items_and_rows_stay_apart():
    page = (
        put("Findings", font="Bold")
        + put("The seal wore out and then let oil into\nthe brake, which failed.", y=132)
        + put(
            "  A second seal was found to be worn by\nMaria Lund, who reported it at once.", y=156
        )
        + put("• Replace all of the seals this month\n• Check the brakes", y=180)
        + put("Seals      1,200      1,100\nBrakes       300        250", y=204)
        + put("Costs rose because of the extra work.", y=228)
    )
    assert paragraphs(page) == [
        "Findings",
        "The seal wore out and then let oil into the brake, which failed.",
        "A second seal was found to be worn by Maria Lund, who reported it at once.",
        "• Replace all of the seals this month",
        "• Check the brakes",
        "Seals 1,200 1,100",
        "Brakes 300 250",
        "Costs rose because of the extra work.",
    ]


def test_a_sentence_runs_on_past_furniture_and_a_blank_page():
    def page(number, body):
        stamp = put("Printed by the county", x=20, y=500, turned=True)
        return put("Valley Mining review", y=40) + body + put(f"Page {number}", y=760) + stamp

    pages = page(1, put(LEFT)), page(2, ""), page(3, put(RIGHT)), ""
    assert paragraphs(*pages) == [STORY]
    assert page_texts(*pages) == [LEFT.replace("\n", " "), "", RIGHT.replace("\n", " "), ""]


@pytest.mark.parametrize("y", [42, 72, 100])
def test_sentences_that_recur_at_the_top_are_not_furniture(y):
    texts = ["Rain caused flood number 1.", "Rain caused flood number 2."] * 2
    assert page_texts(*(put(text, y=y) for text in texts)) == texts


def test_a_heading_that_recurs_all_over_is_not_furniture():
    page = "".join(put("Action to be taken", y=y) for y in (60, 200, 300, 400))
    assert " ".join(paragraphs(page, page)).count("Action to be taken") == 8


def test_the_last_word_of_a_paragraph_at_the_top_of_pages_is_kept():
    page = put("respectively.", y=80) + put("Sales and costs rose by 1% and 2%,", y=400)
    assert " ".join(paragraphs(page, page, page)).count("respectively.") == 3


def test_a_footnote_stays_on_its_page_and_out_of_the_sentence():
    first = (
        put("It was a wet year.")
        + put("1", x=180, y=116, size=6)
        + put(LEFT, y=150)
        + put("1", y=697, size=5)
        + put("The wettest on record.", x=77, y=700, size=8)
    )
    assert paragraphs(first, put(RIGHT)) == ["It was a wet year.", "The wettest on record.", STORY]
    assert "wettest" in page_texts(first, put(RIGHT))[0]


def test_scanned_pages_are_named(caplog):
    assert page_texts(put(LEFT), PICTURE, PICTURE, put(RIGHT), PICTURE)[1:3] == ["", ""]
    assert "a.pdf: pages 2-3, 5 are scanned" in caplog.text


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (pdf(PICTURE), "is scanned"),
        (pdf(PICTURE + put("1", y=770), PICTURE + put("2", y=770)), "is scanned"),
        (pdf(""), "has no text"),
        (pdf("BT /Unmapped 10 Tf 72 600 Td <000300040005000600070008> Tj ET"), "fonts"),
        (pdf(put(LEFT), trailer=LOCK), "is encrypted"),
        (pdf(put(LEFT))[:200], "damaged"),
        (pdf(put(LEFT), put(RIGHT)).replace(b"5 0 R", b"9 0 R"), "page 2 of this PDF is damaged"),
        (b"<html>Not found</html>", "not a PDF"),
        (b"", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_without_readable_text_say_why(data, problem):
    with pytest.raises(InputError, match=rf"^a\.pdf: .*{problem}"):
        read_pdf(data, "a.pdf")


def test_threads_can_read_at_once():
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda _: paragraphs(ROW_BY_ROW), range(100)))
    assert found == [[STORY]] * 100
