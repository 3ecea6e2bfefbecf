import textwrap
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causelink.text.sentences import sentence_ranges
from causelink.text.windows import plan_windows
from causelink.text.words import word_ranges

PIECES = [
    "Sales",
    " fell",
    ".",
    " ",
    "\n",
    "\r\n",
    '"',
    "(",
    "# ",
    "- ",
    "2020",
    "📉",
    "é",
    "\ud800",
    "\t",
    "\f",
    "•",
    "Risk",
    "The ",
    "1,200 ",
    "Table of Contents",
]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


@pytest.mark.parametrize(
    "parts",
    [
        ["Costs rose in 2020.", "The increase was small."],
        ["We raised cash during 2020.", "On May 2, we repaid it."],
        ["Margins grew 4%.", "Volumes did not."],
        ["Dr. Okafor left the U.S. in May. ", "She paid $4.2 million."],
        ["Sales fell in May. ", "Higher fares made riders ill. ", "See art. 5 and no. 7."],
        ["We thank Ms. Kondra. ", "Ms. Okafor left."],
        ["(a) Read the notice. ", "If it fails, stop.\n", "• Drain it. ", "Then wait."],
        ["See notes.txt or example.com for more."],
        ['He said "the pump failed. ', "Nobody noticed. ", 'Then came the "flood" itself.'],
        ["# Heading\n", "A wrapped\nline goes on.\n\n", "No stop\n", "- one\n", "- two"],
        ["Steps:\r\n\r\n", "1. Stop the pump.\r\n", "2. Drain it."],
        ["Root cause\n", "Heavy rain caused flooding."],
        ["RESULTS OF OPERATIONS\n", "Revenue fell because demand was weak."],
        ["Table of Contents\n", "higher costs cut profit."],
        ["See example.org/Final%20Report.pdf for more."],
        ["Results\n", "=======\n", "costs rose."],
        ["Causes\n", "1) worn seals\n", "2) late checks\n", "Both led to the leak."],
        ["Pump failed because of wear on the seal\n", "Valve stuck because of rust on the stem"],
        ["Costs rose.\n", "12\n", "Table of Contents\n", "Fuel was the reason."],
        ["Costs rose.\n", "Page 3 of 9\n\f", "Fuel was the reason."],
        ["Fuel    1,200    1,100\n", "Wages     300      250\n", "Dear oil raised costs."],
        ["Margins fell 1.5%.", "30Table of Contents", "Fuel Price Risk", "Changes in oil hurt us."],
        ["Overview", "We make pumps."],
        ["Freight revenues", "Freight revenues fell."],
        ["Legal Matters ", "The suit raised costs."],
        ["Fuel$1,200 $(1,100)", "Wages300 250", "Dear oil raised costs."],
        ["Fuel $ 1,200 $ (1,100 ) ", "Dear oil raised costs."],
        ["We took two steps:", "•Closing the mill.", "•Selling the land."],
        ["Costs rose due to:•dear oil and•higher wages."],
        ["Costs rose due to 12Table of Contentsdear oil."],
        ["PayPal, LinkedIn and the iPhone hurt the sales of TransUnion."],
        ["ConnectionPool errors at 100Mbps broke S3Bucket and maxRetries."],
        ["On March 3 2019 Boeing lost 5% in Class A shares."],
        ["See the Table of Contents for more."],
    ],
)
def test_sentences(parts):
    text = "".join(parts)
    assert [text[a:b] for a, b in sentence_ranges(text)] == [part.strip() for part in parts]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_hard_wrapping_changes_no_sentence(line_end):
    parts = [
        "The closure of the Port of Leith by Dr. Okafor on May 12, 2020 delayed 1,200 loads.",
        "Crews from the U.S. Coast Guard and North Sea Towing worked on (for $4.2 million).",
        "Fog - the worst in years - kept them in, and Storm Ada did the rest.",
    ]
    for width in range(36, 120):
        text = line_end.join(textwrap.wrap(" ".join(parts), width))
        assert [" ".join(text[a:b].split()) for a, b in sentence_ranges(text)] == parts


@pytest.mark.parametrize("unit", ["a", "word ", "Word ", "1,200 ", " "])
def test_a_megabyte_without_a_full_stop_is_one_sentence(unit):
    text = "x" + unit * (10**6 // len(unit)) + "x"
    assert sentence_ranges(text) == [(0, len(text))]


@given(TEXTS)
@pytest.mark.parametrize("ranges_of", [sentence_ranges, word_ranges])
def test_ranges_are_ordered_and_lose_nothing(ranges_of, text):
    ranges = ranges_of(text)
    assert all(a[1] <= b[0] for a, b in pairwise(ranges))
    assert all(text[a:b] == text[a:b].strip() != "" for a, b in ranges)
    assert "".join("".join(text[a:b] for a, b in ranges).split()) == "".join(text.split())


def test_words():
    text = "The sell-off didn’t cost $4,200.50, cafe\u0301s said."
    words = ["The", "sell-off", "didn’t", "cost", "$", "4,200.50", ",", "cafe\u0301s", "said", "."]
    assert [text[a:b] for a, b in word_ranges(text)] == words


@pytest.mark.parametrize("run_together", [False, True])
def test_sentences_agree_with_the_english_web_treebank(corpora, run_together):
    paragraphs = []
    for line in (corpora / "ud-ewt/en_ewt-ud-dev.conllu").read_text("utf-8").split("\n"):
        if line.startswith(("# newdoc", "# newpar")):
            paragraphs.append([])
        elif line.startswith("# text = "):
            paragraphs[-1].append(line.removeprefix("# text = "))
    gold, punctuated, found = set(), set(), set()
    for number, sentences in enumerate(paragraphs):
        text = ""
        for sentence in sentences:
            if text:
                last = text[-1]
                text += "" if run_together and last == "." and sentence[0].isupper() else " "
                gold.add((number, len(text)))
                if last in ".!?":
                    punctuated.add((number, len(text)))
            text += sentence
        found |= {(number, start) for start, _ in sentence_ranges(text)[1:]}
    assert len(punctuated) > 1000
    assert len(found & gold) / len(found) > 0.97
    assert len(found & punctuated) / len(punctuated) > 0.96


@given(st.lists(st.integers(1, 200), max_size=30))
def test_windows_cover_everything_and_hold_each_pair_of_neighbours(lengths):
    edges = [0, *accumulate(lengths)]
    windows = plan_windows(edges, 40, 80)
    assert {n for a, b in windows for n in range(a, b)} == set(range(edges[-1]))
    assert all(0 < b - a <= 80 for a, b in windows)
    for start, middle, end in zip(edges, edges[1:], edges[2:], strict=False):
        if max(middle - start, end - middle) <= 40:
            assert any(a <= start and end <= b for a, b in windows)
