"""XML as a tree whose elements know their lines. Entities are refused, never expanded."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from dagsmith.runtime.errors import InputError

MAX_DEPTH = 100
# The parser goes through the declared attributes again at each element.
MAX_DECLARED_ATTRIBUTES = 200
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'


@dataclass(slots=True)
class Element:
    """`tag` is in lower case and has no namespace prefix."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list[Element] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def all(self, *tags: str) -> list[Element]:
        return [child for child in self.children if child.tag in tags]

    def one(self, tag: str) -> Element:
        found = self.all(tag)
        if len(found) != 1:
            raise InputError(f"<{self.tag}> needs one <{tag}>, and has {len(found)}")
        return found[0]

    def attribute(self, name: str) -> str:
        if name not in self.attributes:
            raise InputError(f"<{self.tag}> needs the attribute {name!r}")
        return self.attributes[name]

    def descendants(self) -> Iterator[Element]:
        for child in self.children:
            yield child
            yield from child.descendants()


def parse_xml(text: str, root_tag: str) -> Element:
    builder = _Builder()
    parser = expat.ParserCreate()
    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler = lambda tag, given: builder.open(
        tag, given, parser.CurrentLineNumber
    )
    parser.EndElementHandler = lambda _: builder.open_elements.pop()
    parser.CharacterDataHandler = lambda piece: builder.open_elements[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = _refuse_entity
    parser.AttlistDeclHandler = builder.count_attribute
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
        raise InputError(f"line {error.lineno}: not valid XML: {problem}") from None
    except InputError as error:
        raise InputError(f"line {parser.CurrentLineNumber}: {error}") from None
    (root,) = builder.open_elements[0].children
    if root.tag != root_tag:
        raise InputError(f"line {root.line}: expected <{root_tag}>, not <{root.tag}>")
    return root


class _Builder:
    def __init__(self) -> None:
        self.open_elements = [Element("", {}, 0)]
        self.declared_attributes = 0

    def open(self, tag: str, attributes: dict[str, str], line: int) -> None:
        if len(self.open_elements) > MAX_DEPTH:
            raise InputError(f"elements are nested deeper than the limit of {MAX_DEPTH}")
        element = Element(tag.rpartition(":")[2].lower(), attributes, line)
        self.open_elements[-1].children.append(element)
        self.open_elements.append(element)

    def count_attribute(self, *_: object) -> None:
        self.declared_attributes += 1
        if self.declared_attributes > MAX_DECLARED_ATTRIBUTES:
            raise InputError(f"the DTD passes the limit of {MAX_DECLARED_ATTRIBUTES} attributes")


def _refuse_entity(name: str, *_: object) -> None:
    raise InputError(f"the entity {name!r} is not expanded: write its text in its place")
