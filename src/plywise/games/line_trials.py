"""Compiling a function one statement at a time, so that its first fault does not hide the rest.

A random game in plain Python shows what type each variable has on each line, and what each of the
user's functions returns.
"""

import ast
import copy
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from types import CodeType, FrameType
from typing import Any

import numba
import numpy as np
from numba import types

from plywise.games.position import random_game
from plywise.games.twoplayer import Game

WATCHED_MOVES = 200
HEADERS = {ast.If: "test", ast.While: "test", ast.For: "iter"}
SIMPLE = ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.Assert


class Trials:
    def __init__(self, game: Game, functions: Iterable[Any]) -> None:
        self._codes = {function.__code__ for function in functions}
        self._variables: dict[tuple[CodeType, int], dict[str, Any]] = {}
        self._results: dict[CodeType, Any] = {}
        before = sys.gettrace()
        sys.settrace(self._watch)
        try:
            for position in islice(random_game(game, np.random.default_rng(0)), WATCHED_MOVES):
                position.payoffs() if position.is_over else position.planes()
        finally:
            sys.settrace(before)

    def _watch(self, frame: FrameType, event: str, result: Any) -> Any:
        if frame.f_code not in self._codes:
            return None
        if event == "line" and (place := (frame.f_code, frame.f_lineno)) not in self._variables:
            self._variables[place] = {name: _type_of(v) for name, v in frame.f_locals.items()}
        elif event == "return" and (frame.f_code not in self._results or _is_filled(result)):
            self._results[frame.f_code] = _type_of(result)
        return self._watch

    def errors(
        self, function: Any, tree: ast.AST, meaning: Callable[[ast.AST], object]
    ) -> Iterator[tuple[int, Exception]]:
        """By line. `meaning` gives what a global name or an attribute of `self` stands for."""
        code = function.__code__
        for node in ast.walk(tree):
            if isinstance(node, SIMPLE) or type(node) in HEADERS:
                number = code.co_firstlineno - 1 + node.lineno  # type: ignore[attr-defined]
                if (seen := self._variables.get((code, number))) is not None:
                    alone = _Alone(seen, self._results, meaning)
                    if error := alone.error_in(copy.deepcopy(node), function.__globals__):
                        yield number, error


class _Alone(ast.NodeTransformer):
    """Makes an argument of each variable, attribute of the game, and call of the user's own."""

    def __init__(self, seen: Any, results: Any, meaning: Callable[[ast.AST], object]) -> None:
        self._seen, self._results, self._meaning = seen, results, meaning
        self._arguments: dict[str, Any] = {}

    def error_in(self, node: Any, namespace: dict[str, Any]) -> Exception | None:
        if type(node) in HEADERS:
            node.body, node.orelse = [ast.Return()], []
        if any(isinstance(part, ast.List) and not part.elts for part in ast.walk(node)):
            return None  # Only the lines after it can give it a type.
        body = ast.unparse(self.visit(node)).replace("\n", "\n ")
        if any(kind is None for kind in self._arguments.values()):
            return None  # The fault is where that value was made.
        scope = dict(namespace)
        exec(f"def line({', '.join(self._arguments)}):\n {body}", scope)
        try:
            numba.njit(no_cpython_wrapper=True)(scope["line"]).compile((*self._arguments.values(),))
        except Exception as error:  # Numba's errors share no type.
            return error
        return None

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self._seen:
            self._arguments[node.id] = self._seen[node.id]
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        code = getattr(self._meaning(node.func), "__code__", None)
        return (
            self._given(self._results[code]) if code in self._results else self.generic_visit(node)
        )

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_games = isinstance(node.value, ast.Name) and self._seen.get(node.value.id, 0) is None
        return self._given(_type_of(self._meaning(node))) if is_games else self.generic_visit(node)

    def _given(self, kind: Any) -> ast.Name:
        self._arguments[name := f"given_{len(self._arguments)}"] = kind
        return ast.Name(name)


def _is_filled(value: object) -> bool:
    return isinstance(value, list) and bool(value)


def _type_of(value: object) -> Any:
    """None if Numba has none for it. A game has none here, though it may be a tuple."""
    if isinstance(value, list):
        item = _type_of(value[0]) if value else types.int64
        return None if item is None else types.List(item)
    with suppress(ValueError, TypeError, numba.TypingError):
        return None if hasattr(value, "step") and hasattr(value, "legal") else numba.typeof(value)
    return None
