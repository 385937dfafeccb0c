"""The lines that keep a game in plain Python, each with a way to rewrite it.

Numba stops at a function's first fault. So the source is read for the usual ones, then each other
line is compiled alone, and Numba's own words cover whatever is left.
"""

import ast
import builtins
import inspect
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from numba.core.registry import cpu_target

from plywise.compiled.binding import is_typable
from plywise.compiled.sources import is_users
from plywise.games.compiling import compile_errors, slow_methods
from plywise.games.line_trials import Trials
from plywise.games.twoplayer import Game

AS_A_LOOP = "write it as a `for` loop"
SYNTAX = {
    ast.GeneratorExp: f"a generator expression; {AS_A_LOOP}, which can count, or return early",
    ast.NamedExpr: "`:=`; assign on a line of its own",
    ast.SetComp: f"a set comprehension; {AS_A_LOOP} that marks an array",
    ast.Global: "`global`; keep all that changes in the state",
    ast.Import: "an import; move it to the top of the file",
    ast.ImportFrom: "an import; move it to the top of the file",
    ast.With: "`with`; do that work once, outside the rules",
}
CONTAINERS = {
    list: "make it a tuple, with tuples inside, or a NumPy array",
    tuple: "make all that is in it numbers or tuples",
    dict: "make it a tuple or a NumPy array, indexed by number",
    set: "make it a tuple",
    object: "keep its numbers in tuples or NumPy arrays",
}
ADVICE = {
    "unify": "a variable or a result must keep one type on every path",
    "": "compiled code can use numbers, tuples, loops and most of NumPy",
}
MISSING = object()


class SlowLine(NamedTuple):
    file: str
    number: int
    advice: str


def slow_lines(game: Game) -> list[SlowLine]:
    if not (names := slow_methods(game)):
        return []
    functions, readers = [getattr(type(game), name) for name in names], []
    found = set[SlowLine]()
    for function in functions:  # It grows.
        readers.append(_Reader(game, function, functions))
        found.update(readers[-1].lines())
    known, trials = {line[:2] for line in found}, Trials(game, functions)
    found.update(line for each in readers for line in each.tried(trials) if line[:2] not in known)
    read = {line[:2] for line in found}
    files = {Path(each.__code__.co_filename).name: each.__code__.co_filename for each in functions}
    for name, error in compile_errors(game).items():
        code = getattr(type(game), name).__code__
        if line := _in_numbas_words(error, files):
            found.update([] if line[:2] in read else [line])
        elif not read:
            found.add(SlowLine(code.co_filename, code.co_firstlineno, _advice_for(error)))
    return sorted(found)


class _Reader:
    """Reads one function, and adds those that it calls to `functions`."""

    def __init__(self, game: Game, function: Any, functions: list[Any]) -> None:
        self._game, self._function, self._functions = game, function, functions
        code = function.__code__
        is_method = getattr(type(game), function.__name__, None) is function
        self._self = code.co_varnames[0] if is_method and code.co_argcount else None
        self._tree: ast.AST = ast.Module([], [])
        with suppress(OSError, SyntaxError):  # Its source may be gone.
            self._tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
        nodes = list(ast.walk(self._tree))
        self._locals = {n.arg for n in nodes if isinstance(n, ast.arg)} | {
            n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
        growing = {
            ast.unparse(n.value)
            for n in nodes
            if isinstance(n, ast.Attribute) and n.attr == "append"
        }
        self._appended_to = [
            n.value
            for n in nodes
            if isinstance(n, ast.Assign) and ast.unparse(n.targets[0]) in growing
        ]

    def lines(self) -> Iterator[SlowLine]:
        code, named = self._function.__code__, dict[int, list[str]]()
        for definition in getattr(self._tree, "body", ()):
            for node in (node for part in definition.body for node in ast.walk(part)):
                if advice := self._advice(node):
                    number = code.co_firstlineno - 1 + getattr(node, "lineno", 1)
                    named.setdefault(number, []).append(advice)
        for number, advices in named.items():
            has_loop = SYNTAX[ast.GeneratorExp] in advices  # `any(... for ...)` is one fault.
            for advice in advices:
                if not (has_loop and re.match("Numba has no `(any|all|next)`", advice)):
                    yield SlowLine(code.co_filename, number, advice)

    def tried(self, trials: Trials) -> Iterator[SlowLine]:
        for number, error in trials.errors(self._function, self._tree, self._meaning):
            yield SlowLine(self._function.__code__.co_filename, number, _advice_for(error))

    def _advice(self, node: ast.AST) -> str | None:
        match node:
            case ast.List(elts=[]) if node not in self._appended_to:
                return "an empty list has no type; for one of whole numbers, write `[0][:0]`"
            case ast.Attribute(attr="tolist"):
                return "Numba has no `tolist`; use the array as it is"
            case ast.Attribute(value=ast.Name(id=owner), ctx=ast.Store()) if owner == self._self:
                return f"it changes `{ast.unparse(node)}`; keep all that changes in the state"
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner == self._self:
                if isinstance(
                    inspect.getattr_static(self._game, name, 0), staticmethod | classmethod
                ):
                    return (
                        f"`{name}` is a static or class method; make it a plain method or function"
                    )
        return self._about(ast.unparse(node), self._meaning(node)) or SYNTAX.get(type(node))

    def _meaning(self, node: ast.AST) -> object:
        match node:
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner == self._self:
                value = getattr(self._game, name, MISSING)
                return getattr(value, "__func__", value)
            case ast.Attribute(value=ast.Name(id=owner), attr=name):
                module = self._global(owner)
                return getattr(module, name, MISSING) if inspect.ismodule(module) else MISSING
            case ast.Name(id=name):
                return self._global(name)
        return MISSING

    def _global(self, name: str) -> object:
        known = vars(builtins) | self._function.__globals__
        return MISSING if name in self._locals else known.get(name, MISSING)

    def _about(self, name: str, value: Any) -> str | None:
        if value is MISSING or inspect.ismodule(value) or is_typable(value):
            return None
        if inspect.isfunction(value) and is_users(value):
            self._functions += [value] * (value not in self._functions)
            return None
        if not callable(value):
            kind = next(kind for kind in CONTAINERS if isinstance(value, kind))
            return f"`{name}` is a Python {type(value).__name__}; {CONTAINERS[kind]}"
        if hasattr(value, "cache_info"):
            return f"`{name}` has a cache; take that off, since compiled code is faster without"
        with suppress(ValueError):
            cpu_target.typing_context.resolve_value_type(value)
            return None
        return f"Numba has no `{name}`; {AS_A_LOOP}, over numbers and arrays"


def _innermost(error: Exception) -> str:
    """Numba nests its messages. The innermost gives the cause, and the user's line."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    return re.split(r"Failed in nopython mode pipeline.*\n", text)[-1].strip()


def _advice_for(error: Exception) -> str:
    innermost = _innermost(error)
    cause = " ".join(re.split(r'File "|There are \d|During:|Raised from', innermost)[0].split())
    cause = re.sub(r"No implementation of .* >>>", "it has no", cause)
    if "not_(list" in cause:
        return "Numba has no `not` for a list; test `len(...) == 0`"
    cause = re.sub(r"(?:, defined at|, assigned to).*|_[0-9a-f]{12}\b|<iv=None>", "", cause)
    advice = next(advice for sign, advice in ADVICE.items() if sign in innermost)
    return f"Numba cannot compile this ({cause[:160]}); {advice}"


def _in_numbas_words(error: Exception, files: dict[str, str]) -> SlowLine | None:
    names = "|".join(map(re.escape, files))
    found = re.search(rf"({names})\"?(?:, line | \()(\d+)", _innermost(error))
    return SlowLine(files[found[1]], int(found[2]), _advice_for(error)) if found else None
