"""A person who plays at the terminal."""

from collections.abc import Callable

from plywise.errors import InputError
from plywise.games.position import Position
from plywise.planning.ranking import Appraisal
from plywise.planning.search.players import RESIGN, Positions
from plywise.views import terminal
from plywise.views.twoplayer import hint_line

UNDO, HINT = -3, -4
COMMANDS = {"undo": UNDO, "hint": HINT, "resign": RESIGN}


class Person:
    """One may hold several seats."""

    def __init__(self, advise: Callable[[Position], Appraisal]) -> None:
        self._advise, self._turns = advise, list[Position]()

    def choose(self, games: Positions) -> dict[int, int]:
        ((slot, position),) = games.items()

        def understand(text: str) -> int:
            try:
                return position.action_named(text)
            except InputError:
                if (command := COMMANDS.get(text.lower())) is None:
                    raise
            if command == UNDO and not self._turns:
                raise InputError("you have no move to take back")
            return command

        legal = position.options()
        examples = ", ".join(dict.fromkeys(position.name_of(legal[n]) for n in (0, -1)))
        prompt = f"Your move (such as {examples}), hint, undo, resign, or q"
        while (action := terminal.ask(prompt, understand)) == HINT:
            terminal.console.print(terminal.printable(hint_line(self._advise(position))))
        self._turns += [position] * (action >= 0)
        return {slot: action}

    def take_back(self) -> Position:
        """The position of their last move."""
        return self._turns.pop()
