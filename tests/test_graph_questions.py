import json
from itertools import pairwise, permutations

import pytest
from helpers import run, write_jsonl
from stories import story

from causelink import CausalGraph, CauselinkError, Document, Extractor

FILINGS = [
    story(
        "[e Fuel expense rose $9 million] [s due to] [c a 20% rise in oil prices and more flights],"
        " partly offset by lower hedge losses.",
        "[e The increase in fuel costs] [s reflects] [c higher oil prices].",
        "[e Aircraft fuel expense rose] [s because of] [c a new tax].",
        "[e Non-fuel expense rose] [s on] [c higher wages].",
        id="acme-2018.txt",
        meta={"Year": 2018},
    ),
    story(
        "[e Fuel expense fell $4 million] [s due to] [c lower oil prices].",
        id="acme-2019.txt",
        meta={"Year": 2019},
        page=7,
    ),
]


@pytest.fixture(scope="module")
def graph():
    return CausalGraph(FILINGS)


@pytest.fixture
def saved(tmp_path):
    return write_jsonl(tmp_path / "r.jsonl", [result.to_dict() for result in FILINGS])


def outline(answers):
    return [(g.direction, g.kind, [answer.label for answer in g.answers]) for g in answers.groups]


def chain(*names):
    return CausalGraph(story(f"[c {a}] [s caused] [e {b}].") for a, b in pairwise(names))


def test_answers_are_ranked_and_grouped_with_near_matches_last(graph):
    assert outline(graph.causes("fuel expense")) == [
        ("up", "causes", ["higher oil prices", "more flights", "new tax"]),
        ("up", "counteracts", ["lower hedge losses"]),
        ("down", "causes", ["lower oil prices"]),
    ]


@pytest.mark.parametrize(
    ("query", "directions"),
    [
        ("Why did fuel expense rise?", {"up"}),
        ("higher fuel costs", {"up"}),
        ("why did the cost of fuel go down", {"down"}),
        ("What caused the decrease in fuel expense?", {"down"}),
        ("why did fuel expense change?", {"up", "down"}),
    ],
)
def test_a_question_may_give_a_direction(graph, query, directions):
    assert {group.direction for group in graph.causes(query).groups} == directions


def test_effects_keep_counteraction_apart(graph):
    assert outline(graph.effects("lower oil prices")) == [
        ("down", "causes", ["lower fuel expense"])
    ]
    assert outline(graph.effects("hedge losses"))[0][1] == "counteracts"


def test_findings_come_before_suppositions_and_forecasts():
    supposed = story("[c Frost] may [s cause] [e cracks].", stance="hedged")
    foreseen = story("[c Heat] will [s cause] [e cracks].")
    found = story("[c Salt] [s caused] [e cracks].", score=0.2)
    assert outline(CausalGraph([supposed, foreseen, found]).causes("cracks"))[0][2][0] == "Salt"


@pytest.mark.parametrize(
    "only", [{"source": "2019"}, {"source": ["ACME-*9.txt"]}, {"meta": {"year": "2019"}}]
)
def test_filters_choose_documents(graph, only):
    assert outline(graph.causes("fuel expense", **only)) == [
        ("down", "causes", ["lower oil prices"])
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": "1999"}, "Sources: acme-2018.txt, acme-2019.txt"),
        ({"meta": {"firm": "x"}}, "Columns: Year"),
        ({"meta": {"year": 1999}}, "Values: 2018, 2019"),
        ({"depth": 0}, "between 1 and 100"),
        ({"limit": -1}, "0 for all"),
    ],
)
def test_a_wrong_option_names_the_choices(graph, options, message):
    with pytest.raises(CauselinkError, match=message):
        graph.causes("fuel expense", **options)


def test_no_match_offers_the_nearest_nodes(graph):
    answers = graph.causes("feul expnse")
    assert not answers and answers.nearest[0].subject == "fuel expense"
    assert str(answers).startswith('No match for "feul expnse".\nNearest')
    assert "though it is in the graph" in str(graph.causes("wages"))
    assert str(CausalGraph([]).effects("fog")) == 'No match for "fog".'


def test_a_denial_never_reads_as_a_finding():
    denied = story("[e The crash] was not [s caused by] [c engine failure].", stance="denied")
    (group,) = CausalGraph([denied]).causes("crash").groups
    assert group.denied
    assert str(CausalGraph([denied]).causes("crash")).startswith("crash: DENIED to be caused by")
    text = str(CausalGraph([denied]).effects("engine"))
    assert "DENIED that it leads to" in text
    text = str(
        CausalGraph([denied, story("[c Engine failure] [s caused] [e a crash].")]).causes("crash")
    )
    assert "CONTESTED" in text and "was not caused by" in text


def steps(answer):
    return [(answer.label, answer.stop), *(step for a in answer.further for step in steps(a))]


def test_depth_follows_a_chain_to_its_root():
    graph = chain("frost", "cracks", "leaks", "mould")
    assert steps(graph.causes("mould", depth=2).groups[0].answers[0]) == [
        ("leaks", None),
        ("cracks", "depth"),
    ]
    assert steps(graph.causes("mould", depth=9).groups[0].answers[0])[-1] == ("frost", "end")
    assert "<- frost  [support 1.00, 1 document, root cause]" in str(graph.causes("mould", depth=9))
    assert steps(graph.effects("frost", depth=9).groups[0].answers[0])[-1] == ("mould", "end")


def test_depth_survives_cycles():
    (answer,) = chain("debt", "fear", "cuts", "debt").causes("debt", depth=100).groups[0].answers
    assert steps(answer)[-1] == ("debt", "cycle")
    names = [f"node{n}" for n in range(12)]
    dense = CausalGraph(story(f"[c {a}] [s caused] [e {b}].") for a, b in permutations(names, 2))
    answers = dense.causes("node0", depth=100, limit=0).groups[0].answers
    assert sum(len(steps(answer)) for answer in answers) == len(dense.edges)


def test_chains_stop_at_what_is_denied_or_prevented():
    graph = CausalGraph(
        [
            story("[c Salt] [s prevented] [e ice].", polarity="prevents"),
            story("[c Ice] [s caused] [e skids]."),
            story("[c Fog] did not [s cause] [e ice].", stance="denied"),
        ]
    )
    assert steps(graph.effects("salt", depth=5).groups[0].answers[0]) == [("ice", None)]
    text = str(graph.causes("skids", depth=5))
    assert "<- prevented by: Salt" in text and "Fog" not in text


def test_the_command_lists_quotes_sources_amounts_and_the_rest(saved):
    done = run("causes", "fuel expense", saved, "--limit", 1)
    assert done.exit_code == 0
    for part in (
        "fuel expense, up: caused by\n  1. higher oil prices  [support 2.00, 1 document]",
        "acme-2018.txt; cause 20%; effect $9 million",
        "... and 2 more",
        "fuel expense, up: counteracted by",
        '"Fuel expense fell $4 million due to lower oil prices."',
        "acme-2019.txt, page 7; effect $4 million",
    ):
        assert part in done.stdout


def test_json_is_what_python_gives(saved, graph):
    done = run(
        "effects", "oil prices", "-", "--json", "--meta", "year=2018", stdin=saved.read_bytes()
    )
    assert json.loads(done.stdout) == graph.effects("oil prices", meta={"year": 2018}).to_dict()
    assert json.loads(done.stdout)["groups"][0]["answers"][0]["evidence"][0]["quote"]


def test_a_bad_file_is_reported_and_the_rest_answer(saved, tmp_path):
    done = run("causes", "fuel expense", tmp_path / "gone.jsonl", saved)
    assert done.exit_code == 1 and "gone.jsonl" in done.stderr and "oil prices" in done.stdout
    assert run("causes", "fuel", saved, "--meta", "year").exit_code == 2


def test_a_date_in_a_question_gets_a_warning(saved):
    done = run("causes", "why did fuel expense fall in 2019", saved)
    assert "date in a question is ignored" in done.stderr and "lower oil prices" in done.stdout


def test_the_listing_disarms_control_characters():
    text = str(
        CausalGraph(story("[c Fog\x1b] [s caused] [e delays]\x07.", id="a\x1b")).causes("delay")
    )
    assert "Fog" in text and "\x1b" not in text and "\x07" not in text


def test_the_reason_after_a_concession_is_a_cause():
    result = story("[e Costs fell] [s despite] [c higher rents, due to lower wages].")
    groups = CausalGraph(result).causes("costs").groups
    assert [(group.kind, answer.label) for group in groups for answer in group.answers] == [
        ("causes", "lower wages"),
        ("counteracts", "higher rents"),
    ]


def test_a_real_filing_explains_its_fuel_expense(corpora):
    filing = corpora.parent / "documents" / "mdna" / "dal-0000027904-20-000004.txt"
    lines = [line for line in filing.read_text("utf-8").splitlines() if "Fuel expense de" in line]
    result = Extractor(domain="finance")(Document(id="dal", text="\n".join(lines)))
    group = CausalGraph([result]).causes("fuel expense").groups[0]
    assert group.direction == "down" and "price" in group.answers[0].label
