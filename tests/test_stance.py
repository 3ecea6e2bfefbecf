"""Stance and polarity, on handwritten spans: [cause], {effect} and <signal>."""

import re

import pytest

from causelink.result import Relation, Span
from causelink.spans.reading import interpret


def read(marked):
    text = re.sub(r"[][{}<>]", "", marked)

    def span(marks):
        if marks[0] not in marked:
            return None
        start, end = (len(re.sub(r"[][{}<>]", "", marked[: marked.index(m)])) for m in marks)
        return Span.of(text, start, end)

    relation = Relation(cause=span("[]"), effect=span("{}"), signal=span("<>"))
    return interpret(text, [relation])[0]


ASSERTED = """
{The kiln cracked} <because of> [frost].
{The bakery did not trade} <because> [the baker had no flour].
{The ship could not dock} <because of> [ice].
{Nobody could sleep} <because of> [the drums].
<Because> [the valve may not be opened by hand], {we fitted a motor}.
[Not oiling the chain] <caused> {the wear}.
[No rain for a month] <led to> {a hosepipe ban}.
[The failure to sound the horn] <caused> {the collision}.
[Fears that the bank might fold] <triggered> {a run}.
[Doubts about whether the dam would hold] <prompted> {an evacuation}.
[The leak] <meant> {that we could not use the attic}.
[Frost] not only <cracked> {the kiln} but also burst a pipe.
{The kiln cracked} not only <because of> [frost] but because it was old.
{The kiln cracked} not because of frost but <because> [it was old].
{The kiln cracked} not <because of> frost but because [it was old].
{The crack} was not <caused by> frost but by [a falling slate].
{The crack} was <caused by> [frost], not by heat.
There is no doubt that [frost] <cracked> {the kiln}.
The potter does not deny that [frost] <cracked> {the kiln}.
The potter said that [frost] <cracked> {the kiln}.
Heat did not harm the glaze, but [frost] <cracked> {the kiln}.
Although we do not think the glaze suffered, [frost] <cracked> {the kiln}.
While heat may harm the glaze, [frost] <cracked> {the kiln}.
It may be old. [Frost] <cracked> {the kiln}.
{Orders fell in May} <due to> [the strike].
[The strike in May] <cut> {orders}.
{Orders were lower than expected} <due to> [the strike].
[A wrongly wired fuse] <started> {the fire}.
[The new ramp] <made it possible> {to load the van alone}.
{The lease excludes losses} <arising from> [floods].
Why did [frost] <crack> {the kiln}?
{He denied that he had been there} <because> [he was afraid].
[The alarm did not ring]. <As a result>, {nobody left}.
{The gate was no longer locked} <because> [the key was lost].
[Frost] <cracked> {the kiln}, but the date is unknown.
{The rule does not apply} <because> [the kiln is small].
{The heater did not help} <because> [the door was open].
{We meant to fire it but could not} <because of> [frost].
{Orders fell sharply, though not everywhere}, <because of> [the strike].
[A frost that nobody expected] <cracked> {the kiln}.
[Reports suggesting that the clay ran out] <caused> {a rush}.
<Without> [a lid], {the pot boiled dry}.
{The fair closed} <because> not [enough people came].
It was not frost but [heat] that <cracked> {the kiln}.
[No rain] <results in> {poor clay}.
[No ventilation] <causes> {mould}.
[Too little flux] <results in> {a dry glaze}.
"""
HEDGED = """
[Frost] may have <cracked> {the kiln}.
[Frost may have] <cracked> {the kiln}.
[Frost] <may have cracked> {the kiln}.
[Frost] may have cracked {the kiln}.
[Frost] could, in our view, <crack> {the kiln}.
{The crack} is thought to have been <caused by> [frost].
{The crack} is probably <due to> [frost].
{The kiln cracked}, possibly <because of> [frost].
A cold spell would cut {our output}, <as a result of> [frozen clay].
{The kiln may crack} <because of> [frost].
[Frost] is a possible <cause of> {the crack}.
[Frost] is suspected of <cracking> {the kiln}.
[Frost] could lift the tiles and <crack> {the kiln}.
[The flue could ice up], <cracking> {the kiln}.
It is unclear whether [frost] <cracked> {the kiln}.
[It is unclear whether frost] <cracked> {the kiln.}
Whether [frost] <cracked> {the kiln} is not known.
It is not known if [frost] <cracked> {the kiln}.
Did [frost] <crack> {the kiln}?
If [frost] <cracked> {the kiln}, the insurer will pay.
The potter did not rule out that [frost] <cracked> {the kiln}.
The potter has not ruled out [frost] as <the cause of> {the crack}.
There can be no assurance that [frost] will not <crack> {the kiln}.
She suspects {the crack} was <caused by> [frost].
The marks suggest that [frost] <cracked> {the kiln}.
[Frost] <cracked> {the kiln}, the potter believes.
[Frost] <cracked> {the kiln}, though this has not been confirmed.
{The kiln cracked}. <The reason> may be that [it froze].
"""
DENIED = """
[Frost] did not <crack> {the kiln}.
[Frost] DIDN’T <crack> {the kiln}.
[Frost did not] <crack> {the kiln}.
[Frost] <did not crack> {the kiln}.
[Frost] did not crack {the kiln}.
[Frost] did not, however, <crack> {the kiln}.
{The crack} was never <due to> [frost].
{The crack} cannot be <blamed on> [frost].
{The crack} is unlikely to have been <caused by> [frost].
{The kiln cracked} not <because of> [frost] but because it was old.
{The crack} was <caused by> heat, not by [frost].
{The crack} was <caused by> heat rather than [frost].
[Frost] had no lasting <effect on> {the kiln}.
[Frost] <had> {no lasting effect on the kiln.}
[Frost] had nothing <to do with> {the crack}.
[Frost] is not expected to <have a material impact on> {the kiln}.
[Frost] failed to <crack> {the kiln}.
[Frost] did n't <crack> {the kiln}.
[Frost] did not lift the tiles or <crack> {the kiln}.
[Frost] came and went without <cracking> {the kiln}.
It was not [frost] but heat that <cracked> {the kiln}.
{The kiln did not crack} <because of> [frost], but because it was old.
[Frost] had little <effect on> {the kiln}.
[No single factor] <caused> {the crack}.
[Frost] <caused> no {cracks}.
No {cracks} were <caused by> [frost].
[Neither frost nor heat] <cracked> {the kiln}.
Neither [frost] nor heat <cracked> {the kiln}.
Heat did not harm the glaze, nor did [frost] <crack> {the kiln}.
There is no evidence that [frost] <cracked> {the kiln}.
[There is no evidence that frost] <cracked> {the kiln.}
{There is no evidence that the kiln cracked} <because of> [frost.]
Nothing suggests that [frost] <cracked> {the kiln}.
The potter denied that [frost] <cracked> {the kiln}.
{The potter denied that the crack was} <due to> [frost.]
The potter rejected claims that {the kiln cracked} <because of> [frost].
We do not believe [frost] <cracked> {the kiln}.
The potter ruled out [frost] as <the cause of> {the crack}.
It was not [frost] that <cracked> {the kiln}.
It is a myth that [frost] <cracks> {kilns}.
Potters do not <attribute> {the crack} to [frost].
{The crack} was <blamed on> [frost], but this was disproved.
{The crack was} <blamed on> [frost, but this was later ruled out.]
The claim that [frost] <cracked> {the kiln} is false.
"""
PREVENTS = """
[The lid] <prevented> {a spill}.
[The lid] prevented {a spill}.
{A spill} was <averted by> [the lid].
[The lid] <kept> {the soup from spilling}.
[The lid] <kept> {flies out of the soup}.
[The lid] <protects against> {flies}.
[The lid] failed to <stop> {the spill}.
[The pot was too heavy] <to> {lift}.
"""
CAUSES = """
[The lid] <kept> {the soup warm}.
{The trains were stopped} <because of> [snow].
[The failure to prevent rust] <caused> {the leak}.
[The leak] <led us to> {stop the pump}.
[The lid] <helped> {prevent a spill}.
[The pot was too heavy], <so> {we left it}.
"""


def cases(**texts):
    return [(label, line) for label, text in texts.items() for line in text.strip().split("\n")]


@pytest.mark.parametrize(
    ("stance", "marked"), cases(asserted=ASSERTED, hedged=HEDGED, denied=DENIED)
)
def test_stance(stance, marked):
    assert read(marked).stance == stance


@pytest.mark.parametrize(("polarity", "marked"), cases(prevents=PREVENTS, causes=CAUSES))
def test_polarity(polarity, marked):
    assert read(marked).polarity == polarity


def test_a_failure_to_prevent_is_denied_prevention():
    found = read("[The lid] failed to <prevent> {a spill}.")
    assert (found.stance, found.polarity) == ("denied", "prevents")


def test_an_endless_sentence_is_read_near_the_link():
    assert (
        read("word " * 20_000 + "[frost] did not <crack> {it}" + " word" * 20_000).stance
        == "denied"
    )
