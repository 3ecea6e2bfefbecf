"""The report in headless Chromium. Any console message or request fails the test."""

import os
import shutil
from dataclasses import replace
from itertools import combinations, product

import pytest
from helpers import relation
from playwright.sync_api import expect, sync_playwright
from report_helpers import HOSTILE, harbour, with_events, written

from causelink.graph import CausalGraph
from causelink.report import write_report
from causelink.result import Result

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PATIENCE = 60_000  # milliseconds, for a busy machine

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def tab():
    executable = next(filter(None, map(shutil.which, NAMES)), None)
    if not executable:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install Chromium to test the page")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=FLAGS)
        page = browser.new_page()
        page.set_default_timeout(PATIENCE)
        yield page
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    path, problems = tmp_path / "report.html", []
    listeners = {
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(str(error)),
        "request": lambda request: request.url == path.as_uri() or problems.append(request.url),
    }

    def open_report(results, view="Overview", width=1400):
        write_report(results, path)
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(path.as_uri())
        switch(tab, view)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_report
    tab.evaluate("new Promise(requestAnimationFrame)")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


def switch(page, view):
    page.get_by_role("tab", name=view).click()


def edge(page, words):
    return page.locator(f'.edge[aria-label^="{words}" i]')


def node(page, label):
    return page.locator(f'.node[aria-label^="{label}" i]')


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def boxes(page, selector):
    script = "all => all.map(element => element.getBoundingClientRect().toJSON())"
    return page.locator(selector).evaluate_all(script)


def click_line(page, line):
    """Click on the stroke itself, which need not pass through the middle of its box."""
    script = """path => {
        const middle = path.getPointAtLength(path.getTotalLength() / 2);
        const {x, y} = middle.matrixTransform(path.getScreenCTM());
        return [x, y];
    }"""
    page.mouse.click(*line.locator(".line").evaluate(script))


def many_rows():
    """A hub with 120 causes, and one weak link apart from it."""
    kinds = [
        "brass",
        "steel",
        "copper",
        "rubber",
        "glass",
        "nylon",
        "timber",
        "zinc",
        "lead",
        "tin",
    ]
    parts = ["pump", "valve", "belt", "cable", "door", "hose", "fan", "ramp", "bolt", "pipe"]
    names = [" ".join(pair) for pair in product(kinds, [*parts, "clamp", "wheel"])]
    rows = [
        written(f"row {n}", (f"The {name}| caused |downtime|.", {"score": 0.99 - n / 1000}))
        for n, name in enumerate(names)
    ]
    return [*rows, written("last", ("Moths| caused |holes|.", {"score": 0.1}))]


def test_the_overview_ranks_causes_and_leaves_out_what_is_not_one(show):
    page = show(harbour())
    causes = [label.lower() for label in texts(page, "#top-causes .label")]
    assert causes == ["fog", "higher wages", "rust", "delays", "ice"]
    assert texts(page, "#top-effects .label")[0].lower() == "delays"
    supports = [f"{each.support:.1f}" for each in CausalGraph(harbour()).edges if each.wordings]
    assert texts(page, "#top-links .value") == supports
    page.locator("#top-causes .row").first.click()
    expect(page.locator(".node.focus")).to_contain_text("fog", ignore_case=True)


def test_clicking_an_edge_shows_its_quotes_and_leads_to_the_passage(show):
    page = show(harbour(), "Graph")
    click_line(page, edge(page, "fog causes delays"))
    expect(page.locator("blockquote")).to_have_text(
        ["Fog caused delays.", "In May, fog led to delays."]
    )
    expect(page.locator(".source").first).to_contain_text("north.txt · page 3")
    page.get_by_role("button", name="south.txt").click()
    expect(page.locator(".target mark.signal")).to_have_text(["led to"])
    expect(page.locator(".note[aria-current]")).to_be_in_viewport()
    page.go_back()
    expect(edge(page, "fog causes delays")).to_have_attribute("aria-current", "true")


def test_edges_run_left_to_right_and_differ_by_more_than_colour(show):
    page = show(harbour(), "Graph")
    lefts = [node(page, label).bounding_box()["x"] for label in ("fog", "delays", "refunds")]
    assert lefts[0] < lefts[1] < lefts[2]
    captions = ["counteracts", "denied", "disputed", "may cause", "prevents"]
    assert sorted(texts(page, ".caption")) == captions
    shapes = page.locator(".edge").evaluate_all(
        """all => all.map(edge => [edge.querySelector(".head").getAttribute("d"),
            getComputedStyle(edge.querySelector(".line")).strokeDasharray,
            edge.querySelectorAll(".split").length].join())"""
    )
    assert len(set(shapes)) == len(captions) + 1
    edge(page, "rust causes leaks, disputed").locator(".caption").click()
    expect(page.locator("figcaption .badge")).to_have_text(["denied", "asserted"])


@pytest.mark.parametrize(
    ("control", "value", "relations", "links"),
    [
        ("Lowest score", "0.85", 5, 6),
        ("Denied", None, 7, 7),
        ("Document", "north.txt", 4, 4),
        ("Document", "site: leith", 4, 4),
    ],
)
def test_a_filter_acts_on_every_view(show, control, value, relations, links):
    page = show(harbour())
    field = page.locator("#filters").get_by_label(control)
    field.fill(value) if value else field.uncheck()
    expect(page.locator("#tally")).to_have_text(f"{relations} of 9 shown")
    assert texts(page, ".figure")[-1] == str(links)
    switch(page, "Graph")
    expect(page.locator(".edge")).to_have_count(links)
    switch(page, "Documents")
    expect(page.locator(".note")).to_have_count(relations)
    expect(page.locator("article mark.signal")).to_have_count(relations)
    page.get_by_role("button", name="Clear filters").click()
    expect(page.locator(".note")).to_have_count(9)


def test_search_finds_nodes_and_plain_text(show):
    page = show(harbour(), "Graph")
    page.locator("#search").fill("REFUND")
    expect(page.locator(".edge")).to_have_count(1)
    page.locator("#search").fill("(soup")
    expect(page.locator(".empty")).to_contain_text("Nothing matches")
    page.locator("#search").fill("soup")
    switch(page, "Documents")
    expect(page.locator("article h2")).to_have_text(["north.txt"])
    assert page.evaluate("[...CSS.highlights.get('search')].map(String)") == ["soup"]


def test_the_keyboard_alone_reaches_a_quote_and_its_passage(show):
    page = show([written("a", "Fog| caused |delays|.")])
    focused = page.locator(":focus")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("ArrowRight", *["Tab"] * 7)
    expect(node(page, "fog")).to_be_focused()
    press("ArrowRight", "Enter")
    expect(focused).to_contain_text("Fog caused delays.")
    press("Escape")
    expect(edge(page, "fog")).to_be_focused()
    press("Space", "Tab", "Tab", "Enter")
    expect(focused).to_have_class("note")
    press("Tab", "Enter", "/")
    expect(page.locator(".edge[aria-current]")).to_have_count(1)
    expect(page.locator("#search")).to_be_focused()


def test_highlights_are_right_after_emoji(show):
    result = written("a", "👩‍👩‍👧 𝒳 🌧️\r\n|Heavy rain 🌧️| caused |flooding|. 🌊")
    page = show([result], "Documents")
    assert texts(page, "article mark") == ["Heavy rain 🌧️", "caused", "flooding"]
    assert texts(page, "article .text") == [result.text]
    page.get_by_role("button", name="In the graph").click()
    expect(page.locator("blockquote mark.effect")).to_have_text("flooding")


def test_overlapping_relations_are_all_shown_and_can_be_told_apart(show):
    text = "Rain caused floods, which shut the road."
    first = relation(text, "Rain", "floods", "caused")
    second = replace(relation(text, "Rain caused floods", "the road", "shut"), stance="hedged")
    page = show([Result(id="a", text=text, relations=(first, second))], "Documents")
    assert texts(page, "article mark.cause.effect") == ["floods"]
    tags = page.locator("article .tag").evaluate_all("all => all.map(tag => tag.dataset.tag)")
    assert tags == ["C1", "E1", "C2", "E2 hedged"]
    page.locator(".note").first.hover()
    expect(page.locator("article mark.cause")).to_have_text(["Rain"])


def test_event_links_are_drawn_from_word_to_word_at_any_width(show):
    plain = written("a", "🌧️ The storm hit the coast one night, and a blackout followed.")
    page = show([with_events(plain, ["storm", "blackout"], [(0, 1)])], "Documents")
    for width in (1400, 340):
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("new Promise(requestAnimationFrame).then(() => new Promise(setTimeout))")
        (head,), (_, word) = boxes(page, ".arc .head"), boxes(page, "article mark.event")
        assert word["left"] < head["left"] < word["right"]
        assert abs(head["bottom"] - word["top"]) < 3
    switch(page, "Graph")
    expect(edge(page, "storm causes blackout")).to_have_count(1)


def test_users_text_stays_text(show):
    sentence = f"{HOSTILE}| caused |delays|. \u2028\x00 ]]>"
    result = written(HOSTILE, sentence, meta={HOSTILE: HOSTILE, "__proto__": [float("nan")]})
    page = show([result, written("\ud800", "Fog \ud800| caused |delays|.")], "Documents")
    assert texts(page, "article .text")[0] == result.text
    assert texts(page, "article h2")[0] == HOSTILE
    page.get_by_role("button", name="In the graph").first.click()
    expect(page.locator(".source").first).to_contain_text(HOSTILE)
    for view in ("Graph", "Overview", "Documents"):
        switch(page, view)
        assert page.locator("img, style, script").count() == 3
    policy = page.locator("meta[http-equiv]").get_attribute("content")
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


@pytest.mark.parametrize("results", [[], [written("a", "All is well."), written("empty")]])
def test_a_report_without_relations_says_so(show, results):
    page = show(results)
    expect(page.locator(".empty")).to_have_text("No causes or effects were found.")
    switch(page, "Graph")
    expect(page.locator(".empty")).to_have_text("No causes or effects were found.")
    switch(page, "Documents")
    assert texts(page, "article .text") == [result.text for result in results]


def test_cycles_are_drawn_and_a_self_loop_is_counted(show):
    pairs = ["stress insomnia", "insomnia fatigue", "fatigue stress", "insomnia stress"]
    sentences = [pair.replace(" ", "| causes |") + "|." for pair in [*pairs, "panic panic"]]
    page = show([written("a", *sentences)], "Graph")
    expect(page.locator(".edge")).to_have_count(4)
    expect(page.locator(".unlinked")).to_contain_text("1 relation made no link")
    node(page, "fatigue").click()
    expect(page.locator(".node")).to_have_count(3)


def test_a_large_graph_opens_on_its_best_part_and_every_node_can_be_reached(show):
    page = show(many_rows(), "Graph")
    expect(page.locator("#drawn")).to_contain_text("of 121 links")
    assert page.locator(".edge").count() <= 20
    assert (node(page, "brass pump").count(), node(page, "tin wheel").count()) == (1, 0)
    for a, b in combinations(boxes(page, ".node rect"), 2):
        assert a["x"] != b["x"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    page.get_by_role("button", name="Draw more").click()
    expect(page.locator(".edge")).to_have_count(40)

    node(page, "downtime").click()
    for left in (112, 104, 88, 56):
        page.get_by_role("button", name=f"Show more ({left} not shown)").click()
    page.locator(".panel .row").last.click()
    expect(edge(page, "tin wheel")).to_have_attribute("aria-current", "true")
    page.locator(".source").click()
    expect(page.locator(".target")).to_be_in_viewport()
    expect(page.locator(".pager").first).to_contain_text("81–120 of 121")
    page.get_by_role("button", name="Next").first.click()
    expect(page.locator("article h2")).to_have_text(["last"])

    switch(page, "Graph")
    page.locator("#search").fill("moths")
    expect(page.locator(".node")).to_have_count(2)


def test_text_without_relations_is_folded_and_counted(show):
    filler = ["The tide came in and went out again. " * 8 + "\n\n"] * 5
    page = show([written("a", *filler, "Fog| caused |delays|.")], "Documents")
    expect(page.locator("article .text")).to_have_count(1)
    page.get_by_text("5 passages without a relation").click()
    expect(page.locator("article .text")).to_have_count(6)


def test_a_narrow_window_never_scrolls_sideways(show):
    page = show([*harbour(), written("x" * 200, f"{'y' * 200}| caused |delays|.")], width=360)
    for view in ("Overview", "Graph", "Documents"):
        switch(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
