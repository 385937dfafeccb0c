"""Value iteration, on a slippery maze. Run it: python examples/textbook/value_iteration.py

A model is two tables. `transitions[s, a, t]` is the chance that action `a` in state `s` leads to
state `t`, and `rewards[s, a]` is what the action pays. An end leads to itself and pays 0.
"""

import numpy as np

MAZE = [
    "S..#....",
    ".#.#.##.",
    ".#...#..",
    ".####.#.",
    ".......G",
]
STEPS = {"^": (-1, 0), ">": (0, 1), "v": (1, 0), "<": (0, -1)}


def action_values(transitions, rewards, gamma, values):
    """Q(s, a) = r(s, a) + γ Σ p(t | s, a) V(t)"""
    return rewards + gamma * transitions @ values


def sweeps(transitions, rewards, gamma):
    """Each table in turn, from all zeros: V(s) ← max over a of Q(s, a)."""
    values = np.zeros(len(rewards))
    while True:
        yield values
        values = action_values(transitions, rewards, gamma, values).max(axis=1)


def value_iteration(transitions, rewards, gamma, tolerance=1e-10):
    """Sweep until no value changes. The best policy is greedy for the last table."""
    tables = sweeps(transitions, rewards, gamma)
    previous, values = next(tables), next(tables)
    while np.abs(values - previous).max() >= tolerance:
        previous, values = values, next(tables)
    return values, action_values(transitions, rewards, gamma, values).argmax(axis=1)


def maze_model(rows, slip):
    """Each move costs 1, and goes to each side with the chance slip / 2. A wall stops it."""
    cells = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != "#"]
    states, steps = {cell: state for state, cell in enumerate(cells)}, list(STEPS.values())
    transitions, rewards = np.zeros((len(cells), 4, len(cells))), np.zeros((len(cells), 4))
    for (row, column), state in states.items():
        if rows[row][column] == "G":
            transitions[state, :, state] = 1
            continue
        rewards[state] = -1
        for action in range(4):
            for turn, chance in ((0, 1 - slip), (1, slip / 2), (-1, slip / 2)):
                down, right = steps[(action + turn) % 4]
                transitions[state, action, states.get((row + down, column + right), state)] += (
                    chance
                )
    return states, transitions, rewards


def main():
    states, transitions, rewards = maze_model(MAZE, slip=0.2)
    values, policy = value_iteration(transitions, rewards, gamma=1.0)
    for r, row in enumerate(MAZE):
        for c, mark in enumerate(row):
            state = states.get((r, c))
            shown = mark if mark in "#G" else f"{values[state]:.1f}{list(STEPS)[policy[state]]}"
            print(f"{shown:>8}", end="")
        print()


if __name__ == "__main__":
    main()
