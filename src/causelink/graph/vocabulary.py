"""The word classes that mentions are read with. All words are in lower case."""

from functools import lru_cache

from causelink.text import movement


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def _both(up: str, down: str) -> dict[str, movement.Direction]:
    return {**dict.fromkeys(words(up), "up"), **dict.fromkeys(words(down), "down")}


# A gain is more often a thing ("a gain on the sale") than a movement.
MOVING_NOUNS = {word: way for word, way in movement.NOUNS.items() if "gain" not in word} | _both(
    up="strength hike hikes", down="weakness softness cut cuts"
)
MOVING_VERBS = movement.VERBS | _both(
    up="raise raises raising boost boosts boosted strengthened strengthening expanding",
    down="lower lowers lowering cut cuts cutting slowed slowing weakened weakening softened",
)
MOVING_ADJECTIVES = movement.COMPARATIVES | _both(
    up="strong robust additional incremental elevated more", down="poor weak softer slower less"
)
MOVING = MOVING_NOUNS | MOVING_VERBS | MOVING_ADJECTIVES
# These judge a change, so for a burden such as a cost they mean the other way.
JUDGING = words("improve improves improved improving improvement improvements deteriorated") | {
    "deterioration"
}
# These move bodies as well as figures: "a tree fell", "the server is down".
PHYSICAL = words(
    """fall falls fell fallen falling drop drops dropped dropping jump jumps jumped climb climbed
    climbing slipped slid plunged tumbled dipped cut cuts cutting up down raise raises raised
    raising lowered lowering soft more less"""
)

# Verbs that say what becomes of their object: "frost damaged [the crop]".
_RESULTS = words(
    """blocked cancelled closed contaminated corrupted cracked crashed damaged delayed destroyed
    disabled disrupted eroded exhausted flooded grounded halted injured interrupted killed
    overheated overloaded overwhelmed ruined stranded"""
)

DETERMINERS = words("a an the our its their his her my your this that these those another some")
PRONOUNS = words("we i you he she it they there")
AUXILIARIES = words(
    """is are was were be been being has have had having do does did will would may might can could
    should must shall"""
)
NEGATIONS = words("not no never without cannot")
PREPOSITIONS = words(
    """of in on at for to from by with within into onto across over under about between among
    through throughout per against than around near off"""
)
# What stands on either side of these is not interchangeable.
ORDERING = words("against than per into")
# These begin a remark about a phrase, not the phrase itself.
REMARKS = words(
    """which who whose where when while whereas although though because as if since after before
    following during until upon including excluding include includes particularly especially notably
    principally primarily mainly mostly largely chiefly partly partially compared versus vs
    respectively driven due resulting reflecting attributable caused stemming arising discussed
    described noted mentioned representing leading such like based but so given despite
    relative exclusive"""
)
DEGREES = words(
    """significant significantly substantial substantially slight slightly modest modestly sharp
    sharply marginally considerably steep steeply rapid rapidly steady steadily somewhat much very
    moderate moderately large small broad-based solid approximate
    continued continuing continue continues ongoing further
    overall total aggregate consolidated average corresponding also again approximately nearly
    roughly generally constantly still then however therefore thus additionally both certain various
    several recent recently annual hypothetical related associated aforementioned each"""
)
FILLERS = DETERMINERS | PRONOUNS | AUXILIARIES | PREPOSITIONS | DEGREES | words("and or &")
# "the impact of X" and "the level of X" are X.
WRAPPERS = words("impact impacts effect effects result level levels amount amounts number")
# Alone, these name nothing that could be a node.
HOLLOW = (FILLERS | WRAPPERS | {*MOVING, *JUDGING}) | words(
    "change changes changed changing offset offsets affect affects affected affecting impacted "
    "cause causes caused causing lead leads led leading resulted resulting trigger triggers "
    "triggered drive drives drove driven compared event events factor factors action actions"
)
PAST_TENSES = words(
    """became began blew broke brought built burst came caught drove found froze gave got held hit
    kept left lost made met paid put ran said sank sent shut sold stood struck took went won"""
)

# Each of these names one thing, in spite of its "and".
PAIRS = frozenset(
    tuple(pair.split("/"))
    for pair in words(
        """research/development depreciation/amortization depreciation/amortisation supply/demand
        mergers/acquisitions property/equipment plant/equipment property/plant selling/general
        general/administrative selling/administrative sales/marketing selling/marketing oil/gas
        advertising/promotion advertising/promotional food/beverage health/safety wear/tear
        profit/loss gains/losses cash/cash terms/conditions shipping/handling goods/services
        trial/error checks/balances law/order loan/lease loans/leases property/casualty
        repairs/maintenance repair/maintenance"""
    )
)

_SYNONYMS = {
    "expense": "cost",
    "expenses": "cost",
    "spend": "spending",
    "labour": "labor",
    "adverse": "unfavorable",
    "negative": "unfavorable",
    "unfavourable": "unfavorable",
    "positive": "favorable",
    "favourable": "favorable",
    "no": "not",
    "never": "not",
    "cannot": "not",
    "without": "not",
}
# Without their endings these would be other words.
_WHOLE = words(
    """marketing housing earnings rating ratings building buildings accounting banking engineering
    production department statement basement apartment station position portion section question
    option mission pressure feature moisture future nature posture fracture gas news series"""
)


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """One form for "close", "closed" and "closures". Lighter than Porter's, which merges more."""
    word = _SYNONYMS.get(word, word)
    if len(word) <= 3 or not word.isalpha():
        return word
    if word.endswith("ies"):
        word = word[:-3] + "y"
    elif is_plural(word):
        word = word[:-1]
    if word in _WHOLE or word + "s" in _WHOLE:
        return word
    if word.endswith("ied"):
        return word[:-3] + "y"
    for ending in ("ing", "ed", "ment", "ure", "ion"):
        root = word.removesuffix(ending)
        if root != word and len(root) >= (3 if ending in ("ing", "ed") else 4):
            word = root
            break
    word = word.removesuffix("e")
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def is_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))


def stems(listing: str) -> frozenset[str]:
    return frozenset(map(stem, words(listing)))


RESULTS = {stem(word): word for word in _RESULTS}
SHARE_OF_SALES = "%share"
"""The word of the token for "as a percentage of sales"."""
PROFITS = stems("profit income margin")
BURDENS = stems("cost loss charge debt deficit delay latency error defect unemployment")
MEASURES = (
    PROFITS
    | BURDENS
    | stems(
        """price revenue sale rate volume fee demand earnings inventory receivable yield wage salary
    benefit tax rent spending payment balance share stock output production traffic capacity level
    temperature pressure speed hour order shipment investment expenditure flow value count usage"""
    )
)


def direction_of(word: str, terms: list[str]) -> movement.Direction:
    """The way that a word of movement moves a subject. Costs that improve go down."""
    direction = MOVING[word]
    if word in JUDGING and not BURDENS.isdisjoint(terms[-1:]):
        return "down" if direction == "up" else "up"
    return direction
