"""Tell a page's content from the menus, banners and sidebars around it.

Only what the markup shows to be surroundings is taken out, so an unusual page keeps too much
rather than too little.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from lxml import etree

from causelink.readers.html.prose import BLOCKS, is_unread
from causelink.readers.html.tree import Element, empty

_ROLES = frozenset(
    """alertdialog banner complementary contentinfo dialog menu menubar navigation search
    toolbar""".split()  # noqa: SIM905
)
# Words in a class or id. The first kind can also be a report's own section: "consent-decree".
_PAGE_PARTS = re.compile(
    r"(?:(?:site|page|global|main|top|left|right|user|reader) )?"
    r"(?:header|footer|banner|comments?|consent|related|social|share|promo|popup|modal|ads?|menu)"
    r"(?: (?:area|articles|bar|box|buttons|container|content|links|list|news|posts|section|slot"
    r"|stories|tools|wrap|wrapper))?"
)
_WIDGETS = re.compile(
    r"\b(?:advert|advertisement|breadcrumbs?|cookies?|disqus|editsection|headerlink|masthead|nav"
    r"|navbar|navbox|navigation|newsletter|pagination|sidebar|sphinxsidebar|skip link|subscribe)\b"
)
_STATE = re.compile(r"(?:has|with|no|is|tag|category) ")
_NAME_BREAK = re.compile(r"[-_]+|(?<=[a-z])(?=[A-Z])")
_CONTENT = ("article", "main", "section", "blockquote", "figure", "table")
_LISTS = ("ul", "ol", "dl", "menu", "div", "p", "table")
_STORY_LENGTH = 500  # letters and digits
_MENU_LINKS = 3
_MENU_LINK_LENGTH = 30  # a linked sentence is longer


def keep_article(root: Element) -> None:
    """Empty the parts of a page that are not its content."""
    empty(_outermost(root, is_unread))
    sizes = _Sizes(root)
    main = [e for e in root.iter(etree.Element) if e.tag == "main" or e.get("role") == "main"]
    articles = list(root.iter("article"))
    marked = [*main, *sorted(articles, key=sizes.plain.__getitem__)[-1:]]
    marked_size = max((sizes.plain[element] for element in marked), default=0)
    in_content = {inner for e in _outermost(root, _is_content) for inner in e.iter()}
    titles = [h1 for h1 in root.iter("h1") if h1 in in_content] or list(root.iter("h1"))
    anchors, headed = _with_ancestors(marked), _with_ancestors(titles)

    def may_hold_the_story(element: Element) -> bool:
        """A wrapper can be named "sidebar-layout", with no <main> to say what is in it."""
        size = sizes.plain[element]
        no_rival = not (marked or titles) or size >= _STORY_LENGTH > marked_size
        return no_rival and size * 2 > sizes.plain[root] and element.tag not in ("aside", "footer")

    def is_surrounding(element: Element) -> bool:
        if element in anchors or element.tag in ("html", "body"):
            return False
        if element.tag in ("nav", "dialog") or element.get("role") in _ROLES:
            return True
        if element in headed or may_hold_the_story(element):
            return False
        return sizes.is_menu(element) or _is_named_as_surrounding(element, element in in_content)

    empty(_outermost(root, is_surrounding))
    _keep_only(root, main or articles, titles)


def _keep_only(root: Element, content: list[Element], titles: list[Element]) -> None:
    """Where marked content holds most of the text, what is outside it goes, but for the title."""
    sizes, marked = _Sizes(root), set(content)
    outermost = list(_outermost(root, marked.__contains__))
    if sum(sizes.plain[element] for element in outermost) * 3 < sizes.plain[root] * 2:
        return
    kept = _with_ancestors([*outermost, *titles])
    for parent in _with_ancestors([element.getparent() for element in outermost]):
        empty(child for child in parent if child not in kept and child.tag not in ("p", "section"))


def _is_content(element: Element) -> bool:
    return element.tag in _CONTENT or element.get("role") == "main"


def _is_named_as_surrounding(element: Element, in_content: bool) -> bool:
    if element.tag in ("header", "footer"):
        return not in_content
    if element.tag == "aside" and not re.search("note", element.get("class", "")):
        return True
    if element.tag not in BLOCKS - {"td", "th", "tr"} | {"a", "span"}:
        return False
    names = element.get("class", "").split()
    if not _opens_with_heading(element) or not in_content:  # else the id is made from the heading
        names.append(element.get("id", ""))
    words = (_NAME_BREAK.sub(" ", name).lower() for name in names)
    return any(
        not _STATE.match(name)
        and (_WIDGETS.search(name) or (element.tag != "p" and _PAGE_PARTS.fullmatch(name)))
        for name in words
    )


def _opens_with_heading(element: Element) -> bool:
    return any(re.fullmatch("h[1-6]", e.tag) for e in (element, *element[:2]))


class _Sizes:
    """For each element, its links and how much of its text is in and outside them."""

    def __init__(self, root: Element) -> None:
        self.plain: Counter[Element] = Counter()
        self._linked: Counter[Element] = Counter()
        self._links: Counter[Element] = Counter()
        for _, element in etree.iterwalk(root):  # children first
            own = [element.text, *(child.tail for child in element)]
            self.plain[element] += sum(map(str.isalnum, "".join(filter(None, own))))
            if element.tag == "a" and element.get("href"):
                self._linked[element] += self.plain.pop(element)
                self._links[element] += 1
            for counts in (self.plain, self._linked, self._links):
                counts[element.getparent()] += counts[element]

    def is_menu(self, element: Element) -> bool:
        """Several short links and next to nothing else."""
        links, linked = self._links[element], self._linked[element]
        return (
            element.tag in _LISTS
            and links >= _MENU_LINKS
            and linked <= links * _MENU_LINK_LENGTH
            and self.plain[element] <= min(linked // 5, 12)
        )


def _outermost(root: Element, test: Callable[[Element], bool]) -> Iterator[Element]:
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if test(element):
            walk.skip_subtree()
            yield element


def _with_ancestors(elements: list[Element]) -> set[Element]:
    found = set()
    for element in elements:
        while element is not None and element not in found:
            found.add(element)
            element = element.getparent()
    return found
