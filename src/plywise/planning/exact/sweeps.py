"""The Bellman equations of a listed game, solved one component at a time.

A state on no cycle takes one update. A component with cycles is swept from zeros until it settles.
Its equations may have other solutions, in which a cycle holds up a value that no end ever pays.
Endless play is worth 0, so such states are set to 0, and the sweeps go on.
"""

from typing import Any

import numpy as np

from plywise.chance import CHANCE
from plywise.compiled import jit
from plywise.compiled.bits import wide
from plywise.planning.exact.table import ENDED, Indices, Table, kernel, steps_of

inlined = jit(inline="always")

SETTLED, TIE = 1e-13, 1e-10
"""Both are shares of the largest value, or of 1."""
NEVER = 2**32 - 1
PLAIN_SWEEPS = 300
"""Later ones go half way, which stops a value from running round a cycle."""
PATIENCE, MOST_RESETS = 2000, 200
PROGRESS = np.dtype(
    [("place", "i8"), ("sweeps", "i8"), ("stalled", "i8"), ("resets", "i8"), ("least", "f8")]
)


@inlined
def worth(table: Table, step: int, player: int) -> float:
    """Of a step, to one player."""
    if table.values.shape[1] > 1:
        return table.values[table.targets[step], player]  # type: ignore[no-any-return]
    value = table.values[table.targets[step], 0]
    if len(table.rewards):
        value += table.rewards[step]
    return -value if player == 1 else value  # type: ignore[no-any-return]


@kernel
def _update(table: Table, states: Indices, share: float) -> float:
    """Move their values that share of the way to the equations'. Returns how far off they were."""
    values, change = table.values, 0.0
    margin = TIE if values.shape[1] > 1 else 0.0  # Others may care which of two equals it is.
    for state in states:
        player, steps = table.players[state], range(table.first[state], table.first[state + 1])
        chosen, best = steps.start, -np.inf
        if player >= 0:
            for step in steps:
                own = worth(table, step, player)
                if own > best + margin:
                    chosen, best = step, own
            table.choices[state] = chosen - steps.start
        for column in range(0 if player == ENDED else values.shape[1]):
            new, old = 0.0, values[state, column]
            if player == CHANCE:
                for step in steps:
                    new += table.chances[step] * worth(table, step, column)
            else:
                new = worth(table, chosen, column)
            change = max(change, abs(new - old) / max(1.0, abs(new)))
            values[state, column] = new if share == 1 else old + share * (new - old)
    return change


@kernel
def is_as_good(table: Table, state: int, step: int) -> bool:
    """Whether a move gives every player the state's own value."""
    for column in range(table.values.shape[1]):
        value = table.values[state, column]
        if abs(worth(table, step, column) - value) > TIE * max(1.0, abs(value)):
            return False
    return True


@kernel
def _measure(table: Table, state: int) -> bool:
    """Set its distance, and its choice among equal moves. Returns whether the distance fell."""
    player, values, size = table.players[state], table.values[state], 0.0
    for value in values:
        size = max(size, abs(value))
    distance = 0
    if player != ENDED and size > TIE:
        own = (
            values[max(player, 0)] if len(values) > 1 else -values[0] if player == 1 else values[0]
        )
        sign, best = -1 if player != CHANCE and own < -TIE else 1, 2 * NEVER
        for step in steps_of(table, state):
            if player == CHANCE or is_as_good(table, state, step):
                further = sign * wide(table.distances[table.targets[step]])
                if further < best:
                    best, table.choices[state] = further, step - table.first[state]
        distance = min(abs(best) + 1, NEVER)
    has_fallen = distance < table.distances[state]
    table.distances[state] = distance
    return has_fallen  # type: ignore[no-any-return]


@kernel
def _reset_unfounded(table: Table, states: Indices) -> bool:
    """Measure a component. Returns whether some value had no end behind it."""
    for state in states:
        table.distances[state] = NEVER
    is_falling, any_reset = True, False
    while is_falling:
        is_falling = False
        for state in states:
            is_falling |= _measure(table, wide(state))
    for state in states:
        if table.distances[state] == NEVER:
            any_reset = True
            for column in range(table.values.shape[1]):
                table.values[state, column] = 0.0
    return any_reset


@kernel
def sweep(table: Table, order: Indices, closes: Any, progress: Any, work: int) -> bool:
    """Go on for about `work` updates. Returns False if the values will not settle."""
    now = progress[0]
    while work > 0 and now.place < len(order):
        end, state = now.place + 1, wide(order[now.place])
        while not closes[end - 1]:
            end += 1
        states, has_cycle = order[now.place : end], end > now.place + 1
        for step in steps_of(table, state):
            has_cycle |= table.targets[step] == state
        change = _update(table, states, 1.0 if now.sweeps < PLAIN_SWEEPS else 0.5)
        work -= len(states)
        if not has_cycle:
            _measure(table, state)
        elif change > SETTLED:
            is_nearer = now.sweeps == 0 or change < now.least
            now.least, now.stalled = (change, 0) if is_nearer else (now.least, now.stalled + 1)
            now.sweeps += 1
            if now.stalled > PATIENCE + len(states) * (table.values.shape[1] == 1):
                return False
            continue
        elif _reset_unfounded(table, states):
            now.sweeps, now.resets = 0, now.resets + 1
            if now.resets > MOST_RESETS:
                return False
            continue
        now.place, now.sweeps, now.resets = end, 0, 0
    return True
