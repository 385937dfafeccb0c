"""SGF's trees of nodes, through sgfmill. Values stay exactly as they were written."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sgfmill import sgf_grammar

from plywise.errors import InputError

MAX_PARTS = 20_000
"""Values, nodes and brackets in a main line."""

START = re.compile(r"\(\s*(?:;|(?=[A-Z]{1,2}\[))")
# People type brackets in names and comments. A `]` that is followed by no SGF closes one of those.
INNER_BRACKETS = r"\[[^\[\]\\]*+\](?!\s*+(?:[\[;()]|[A-Za-z]++\s*+\[|\Z))"
TOKEN = re.compile(
    rf"\s*+(?:(?P<mark>[;()])|(?P<name>[A-Za-z]*+)\s*+"
    rf"\[(?P<value>(?:[^\[\]\\]++|\\.|{INNER_BRACKETS}|\[)*+)\])",
    re.DOTALL,
)
OPEN_ENDED = re.compile(r"\s*+[A-Za-z]*+\s*+(?:\[|\Z)")
BARE_BRACKET = re.compile(r"(\\.)|\]", re.DOTALL)


@dataclass(eq=False)
class Node:
    properties: dict[str, list[bytes]] = field(default_factory=dict)
    """As the file has them, escapes included, in UTF-8."""
    children: list["Node"] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, texts: Mapping[str, str]) -> "Node":
        node = cls()
        for name, text in texts.items():
            node.set(name, text)
        return node

    def texts(self, name: str) -> list[str]:
        return [sgf_grammar.text_value(raw).decode() for raw in self.properties.get(name, ())]

    def text(self, name: str) -> str:
        return "\n".join(self.texts(name))

    def set(self, name: str, text: str) -> None:
        self.properties[name] = [sgf_grammar.escape_text(text.encode(errors="replace"))]

    def main_line(self) -> Iterator["Node"]:
        yield (node := self)
        while node.children:
            yield (node := node.children[0])

    def as_sgf(self) -> str:
        """The game that starts here. It is to be saved in UTF-8, and says so."""
        self.set("CA", "UTF-8")
        tree = sgf_grammar.make_coarse_game_tree(self, lambda n: n.children, lambda n: n.properties)
        return str(sgf_grammar.serialise_game_tree(tree).decode().rstrip())


def next_game(text: str, after: int = 0) -> tuple[Node, slice] | None:
    """The root of the first game past a place in the text, and where that game lies."""
    if not (start := START.search(text, after)):
        return None
    parts, end = _in_strict_form(text, start.end())
    try:
        tree = sgf_grammar.parse_sgf_game(f"(;{''.join(parts)}".encode())
    except ValueError as error:
        raise InputError(
            f"{line_at(text, start.start())}: this game is not SGF: {error}"
        ) from error
    root = Node(tree.sequence[0])
    sgf_grammar.make_tree(tree, root, lambda _, own: Node(own), lambda a, b: a.children.append(b))
    return root, slice(start.start(), end)


def line_at(text: str, place: int) -> str:
    return f"line {text.count(chr(10), 0, place) + 1}"


def _in_strict_form(text: str, place: int) -> tuple[list[str], int]:
    """The rest of a game as sgfmill takes it, and where it ends. sgfmill's errors name no line."""
    parts: list[str] = []
    depth, on_main_line = 1, True
    while depth:
        if not (token := TOKEN.match(text, place)):
            raise InputError(_fault(text, place))
        mark, name, value = token.groups()
        depth += (mark == "(") - (mark == ")")
        on_main_line &= mark != ")"
        if on_main_line and len(parts) > MAX_PARTS:
            raise InputError(f"the main line has more than the limit of {MAX_PARTS:,} parts")
        if not mark:
            # Old records spell `AB` as `AddBlack`, so only a name with no such capitals is raised.
            name = name.upper() if len(name) <= 2 or name.islower() else name
            if "]" in value:
                value = BARE_BRACKET.sub(lambda found: found[1] or r"\]", value)
        parts.append(mark or f"{name}[{value}]")
        place = token.end()
    return parts, place


def _fault(text: str, place: int) -> str:
    if OPEN_ENDED.match(text, place):
        return f"{line_at(text, len(text.rstrip()))}: the record is cut short"
    rest = text[place:].lstrip()
    return f"{line_at(text, len(text) - len(rest))}: not SGF at {rest[:25]!r}"
