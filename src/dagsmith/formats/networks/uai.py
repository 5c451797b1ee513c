"""The format of the UAI inference competitions, which numbers its variables and states."""

import re
from itertools import islice

from dagsmith.formats.aliases import positions
from dagsmith.formats.networks.disguise import Disguise
from dagsmith.formats.networks.draft import Draft
from dagsmith.formats.networks.numerals import parse_numbers, spell_rows
from dagsmith.formats.places import fault
from dagsmith.formats.remarks import spell_remarks
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError

# It leaves a space after the numbers of states, and a name in a comment after each scope.
_BY_PYAGRUM = re.compile(r"BAYES\s++\d++\s++(?:\d++ )++\r?\n\d++\s++(?:\d++ )++  # ")


class _Words:
    """`last` is where the words most recently taken begin."""

    def __init__(self, text: str) -> None:
        self.all = text.split()
        self.last = self.next = 0

    def take(self, count: int) -> list[str]:
        if self.next + count > len(self.all):
            raise InputError("the file is cut short")
        self.last, self.next = self.next, self.next + count
        return self.all[self.last : self.next]

    def whole_number(self, what: str) -> int:
        (word,) = self.take(1)
        if not (word.isdecimal() and len(word) < 19):
            raise InputError(f"expected {what}, not {word[:40]!r}")
        return int(word)


def parse(text: str) -> Network:
    draft = Draft(text)
    if _BY_PYAGRUM.match(text):
        draft.expect_pyagrum_order()
    text = re.sub(r"#.*", "", text)
    words = _Words(text)
    try:
        _read(words, draft)
    except InputError as error:
        place = next(islice(re.finditer(r"\S+", text), words.last, None), None)
        raise fault(text, place.start() if place else 0, error) from None
    return draft.finish()


def _read(words: _Words, draft: Draft) -> None:
    (kind,) = words.take(1)
    if kind.upper() != "BAYES":
        raise InputError(f"expected BAYES, which marks a Bayesian network, not {kind[:40]!r}")
    all_states = 0
    for variable in range(words.whole_number("the number of variables")):
        arity = words.whole_number("a number of states")
        all_states += arity
        if all_states > len(words.all):
            raise InputError("the file declares more states than it has numbers")
        draft.declare(str(variable), positions(range(arity)))
    scopes = [_scope(words, draft) for _ in range(words.whole_number("the number of tables"))]
    for *parents, child in scopes:
        numbers = parse_numbers(words.take(words.whole_number("the size of a table")))
        draft.add_numbers(child, parents, numbers)
    if words.next < len(words.all):
        raise InputError(f"expected the end of the file, not {words.take(1)[0][:40]!r}")


def _scope(words: _Words, draft: Draft) -> list[str]:
    scope = []
    for _ in range(words.whole_number("the number of variables in a table")):
        scope.append(str(words.whole_number("a variable's number")))
        draft.states(scope[-1])
    if not scope:
        raise InputError("a table needs at least one variable")
    return scope


def spell(network: Network) -> str:
    disguise = Disguise(network, positions, positions)
    nodes = disguise.tables("UAI").values()
    count = str(len(nodes))
    lines = ["BAYES", count, " ".join(str(len(node.states)) for node in nodes), count]
    lines += [" ".join([str(len(node.parents) + 1), *node.parents, node.name]) for node in nodes]
    for node in nodes:
        lines += ["", str(node.table.size), *spell_rows(node.table)]
    # The format has no comments of its own, so these come after all that a solver reads.
    return "\n".join([*lines, *spell_remarks(disguise.remarks, "#"), ""])
