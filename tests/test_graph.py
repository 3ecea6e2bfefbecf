from dataclasses import replace

import pytest
from helpers import span
from hypothesis import given
from hypothesis import strategies as st
from stories import links, story

from causelink import CausalGraph
from causelink.result import EventLink, Relation, Result, Span


def cause_nodes(*phrases):
    """The nodes that each phrase becomes, in documents of their own."""
    graph = CausalGraph(story(f"[e The dispute] was [s due to] [c {text}].") for text in phrases)
    return [
        {edge.cause for edge in graph.edges if any(e.position == n for e in edge.evidence)}
        for n in range(len(phrases))
    ]


def test_wordings_of_one_movement_are_one_node_with_a_short_label():
    first, *others = cause_nodes(
        "higher fuel prices",
        "an increase in the price of fuel",
        "Fuel prices rose 22%",
        "Compared to 2018, the market price per gallon of fuel was significantly higher",
        "the impact of rising fuel prices, which began in May",
        "a 3% fuel price increase",
    )
    assert [(node.label, node.direction) for node in first] == [("higher fuel prices", "up")]
    assert others == [first] * 5


@pytest.mark.parametrize(
    "pair",
    [
        ("the closure of the mill", "the mill was closed"),
        ("There was a drop in toy sales", "Toy revenue fell $3 million in 2020"),
        ("improved freight costs", "lower freight expenses"),
        ("gross profit as a percentage of sales fell", "a decline in gross margin"),
    ],
)
def test_the_same_thing_merges(pair):
    one, other = cause_nodes(*pair)
    assert one == other


@pytest.mark.parametrize(
    "pair",
    [
        ("higher fuel prices", "lower fuel prices"),
        ("higher fuel prices", "higher fuel expense"),
        ("higher fuel prices", "fuel prices"),
        ("higher fuel costs", "higher non-fuel costs"),
        ("higher fuel prices", "fuel prices did not rise"),
        ("higher freight costs", "improved freight costs"),
        ("favorable product mix", "unfavorable product mix"),
        ("toy sales rose", "toy sales rose in Peru"),
        ("faster growth in lending", "slower growth in lending"),
        ("Toy sales following the merger rose", "Toy sales following the merger fell"),
        ("Toy sales, including exports, rose", "Toy sales, including exports, fell"),
        ("the cost of higher pay", "the cost of lower pay"),
        ("a stronger yen against the euro", "a stronger euro against the yen"),
        ("the valve opened", "the valve didn't open"),
        ("a fire in engine 1", "a fire in engine 2"),
        ("The increase", "The increase"),
        ("The increase in 2019", "The increase in 2019"),
        ("The increase at our Leith depot", "The increase at our Leith depot"),
        ("This", "This"),
        ("These revenues", "These revenues"),
    ],
)
def test_opposite_different_and_unresolved_things_stay_apart(pair):
    one, other = cause_nodes(*pair)
    assert one and other and not one & other


def test_a_body_that_falls_has_no_direction():
    ((node,),) = cause_nodes("a tree fell on the line")
    assert (node.label, node.direction) == ("tree fell on the line", None)


@pytest.mark.parametrize(
    ("listed", "items"),
    [
        ("higher wages and lower volume", ["higher wages", "lower volume"]),
        ("higher wages and rents", ["higher wages", "higher rents"]),
        ("higher wages and bad weather", ["higher wages", "bad weather"]),
        ("higher labor and fuel costs", ["higher labor costs", "higher fuel costs"]),
        ("fog, ice and heavy snow", ["fog", "ice", "heavy snow"]),
        ("(1) a strike; (2) weak demand as well as fog", ["strike", "weak demand", "fog"]),
        ("wages rose and output fell", ["higher wages", "lower output"]),
        ("higher research and development costs", ["higher research and development costs"]),
        ("research and development", ["research and development"]),
        ("the cost of parts and labor", ["cost of parts and labor"]),
        ("higher sales in Peru and Chile", ["higher sales in Peru and Chile"]),
        ("the pump overheated and failed", ["pump overheated and failed"]),
        ("new rules, including bans, permits and fines", ["new rules"]),
    ],
)
def test_a_listed_cause_counts_for_each_item(listed, items):
    assert {node.label for node in cause_nodes(listed)[0]} == set(items)


@pytest.mark.parametrize(
    "sentence",
    [
        "[e Costs rose] [s due to] [c higher wages, partially offset by lower fuel prices.]",
        "[e Costs rose] [s due to] [c higher wages], partially offset by lower fuel prices.",
        "[e Costs rose] [s due to] [c higher wages, which was offset in part by lower fuel prices]",
        "[e Costs rose] [s due to] [c higher wages]. This was partly offset by lower fuel prices.",
        "[e Costs rose] [s as] [c higher wages more than offset lower fuel prices].",
        "[e Costs rose despite lower fuel prices], [s due to] [c higher wages].",
        "[c Higher wages] [s led to] [e higher costs, offset by lower fuel prices].",
    ],
)
def test_what_follows_offset_by_counteracts(sentence):
    found = {tuple(part.lower() for part in link) for link in links(CausalGraph(story(sentence)))}
    assert found == {
        ("higher wages", "causes", "higher costs"),
        ("lower fuel prices", "counteracts", "higher costs"),
    }


@pytest.mark.parametrize(
    "sentence",
    [
        "[e Higher costs] were partly [s offset by] [c lower fuel prices].",
        "[e Higher costs] came from wages, partly offset by [c lower fuel prices].",
    ],
)
def test_a_cause_span_after_offset_by_is_no_cause(sentence):
    assert links(CausalGraph(story(sentence))) == {
        ("lower fuel prices", "counteracts", "higher costs")
    }


def test_an_offset_can_be_a_thing():
    graph = CausalGraph(story("[c A wrong offset in the table] [s caused] [e the crash]."))
    assert links(graph) == {("wrong offset in the table", "causes", "crash")}


def test_a_referent_names_the_node_and_is_quoted():
    result = story(
        "Freight costs rose $4 million.", "[e The increase] was [s due to] [c a strike]."
    )
    referent = span(result.text, "Freight costs rose $4 million")
    result = replace(result, relations=(replace(result.relations[0], effect_referent=referent),))
    (edge,) = CausalGraph([result]).edges
    assert edge.effect.label.lower() == "higher freight costs"
    assert edge.evidence[0].quote == result.text.strip()
    assert edge.evidence[0].effect_amounts == ("$4 million",)


def test_the_verb_of_the_signal_acts_on_the_effect():
    result = story("[c Hedging] [s lowered] [e our costs].", "[c Fog] [s delayed] [e the ferry].")
    assert {edge.effect.label for edge in CausalGraph(result).edges} == {
        "lower costs",
        "ferry delayed",
    }


def test_evidence_keeps_its_place_and_figures():
    sentence = "[e Rent rose $2.5 million, or 4%,] [s on] [c a 12% rise in floor space]."
    result = story("Intro.", sentence, id="r7", source="a.pdf", meta={"y": 1}, page=4, score=0.8)
    (item,) = CausalGraph([story("Nothing."), result]).edges[0].evidence
    assert (item.position, item.document, item.source, item.page) == (1, "r7", "a.pdf", 4)
    assert (item.score, item.stance, item.polarity, item.meta) == (
        0.8,
        "asserted",
        "causes",
        {"y": 1},
    )
    assert item.quote == result.text[item.start : item.end] == result.text[7:].strip()
    assert result.text[slice(*item.cause)] == "a 12% rise in floor space"
    assert (item.cause_amounts, item.effect_amounts) == (("12%",), ("$2.5 million", "4%"))


def test_boilerplate_is_one_wording_and_new_figures_are_not():
    same = [story(f"In {year}, [c storms] [s caused] [e delays].") for year in (2018, 2019, 2020)]
    (edge,) = CausalGraph(same).edges
    assert (edge.support, edge.wordings, edge.documents, len(edge.evidence)) == (1, 1, 3, 3)
    (edge,) = CausalGraph(story(f"[e Pay rose {n}%] [s on] [c the deal].") for n in (2, 5)).edges
    assert edge.support == 2


def test_denials_give_no_support_and_flag_the_edge():
    denied = story("[e The crash] was not [s caused by] [c engine failure].", stance="denied")
    hedged = story("[c Engine failure] may have [s caused] [e the crash].", stance="hedged")
    asserted = story("[c Engine failure] [s caused] [e the crash].")
    (edge,) = CausalGraph([denied]).edges
    assert (edge.support, edge.stance, edge.contested, edge.documents) == (0, "denied", False, 0)
    (edge,) = CausalGraph([denied, hedged, asserted]).edges
    assert (edge.support, edge.stance, edge.contested) == (1.5, "asserted", True)
    assert [item.stance for item in edge.evidence] == ["asserted", "hedged", "denied"]


def test_prevention_is_an_edge_of_its_own():
    prevents = story("[c The dam] [s prevented] [e flooding].", polarity="prevents")
    graph = CausalGraph([prevents, story("[c The dam] [s caused] [e flooding].")])
    assert links(graph) == {("dam", "prevents", "flooding"), ("dam", "causes", "flooding")}


def test_event_links_join_without_doubling_a_relation():
    result = story("[c Heavy rain] [s caused] [e severe flooding].", "An evacuation followed.")
    result = replace(
        result,
        events=tuple(span(result.text, word) for word in ("rain", "flooding", "evacuation")),
        event_links=(EventLink(cause=0, effect=1), EventLink(cause=1, effect=2, score=0.7)),
    )
    stated, linked = CausalGraph([result]).edges
    assert [item.origin for item in stated.evidence] == ["relation"]
    assert (linked.cause, linked.effect.label, linked.support) == (stated.effect, "evacuation", 0.7)
    assert (linked.evidence[0].origin, linked.evidence[0].index) == ("event_link", 1)


def test_event_links_add_nothing_within_a_relation_or_from_a_hollow_word():
    result = story("[e Costs rose] [s due to] [c fuel, offset by hedging].", "Fares increased.")
    words = ("rose", "offset", "hedging", "increased")
    links = (
        EventLink(cause=1, effect=0),
        EventLink(cause=2, effect=0),
        EventLink(cause=0, effect=3),
    )
    linked = replace(result, events=tuple(span(result.text, w) for w in words), event_links=links)
    assert {item.origin for e in CausalGraph([linked]).edges for item in e.evidence} == {"relation"}


def test_a_phrase_that_refers_back_continues_the_chain():
    sentences = [
        "[c Ice] [s meant] [e the depot was closed].",
        "[c The closure] [s led to] [e fines].",
    ]
    first, second = CausalGraph(story(*sentences)).edges
    assert first.effect == second.cause
    first, second = CausalGraph(map(story, sentences)).edges
    assert first.effect != second.cause


WORDS = (
    "the higher lower costs rose and , . of in offset by 5% $3 (1) ( ) not This 2019 due to - : 🙂"
)


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=25), st.data())
def test_any_spans_give_a_graph_whose_offsets_hold(words, data):
    text = " ".join(words)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=6, max_size=6)))
    spans = data.draw(st.permutations([Span.of(text, *cuts[n : n + 2]) for n in (0, 2, 4)]))
    relation = Relation(cause=spans[0], effect=spans[1], signal=spans[2])
    link = EventLink(cause=2, effect=0)
    result = Result(
        id="a", text=text, relations=(relation,), events=tuple(spans), event_links=(link,)
    )
    graph = CausalGraph([result])
    for edge in graph.edges:
        for item in edge.evidence:
            assert item.quote == text[item.start : item.end]
            assert item.start <= min(item.cause + item.effect)
            assert max(item.cause + item.effect) <= item.end
    assert graph.causes(text, depth=3).query == text
