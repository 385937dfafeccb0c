"""A solved decision process, in its own names and its own sign."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywise.catalog.description import Values
from plywise.formats.mdp import Label, Process
from plywise.planning.mdp import Solution, action_values
from plywise.planning.mdp.terms import ActionValue, Outcome, bellman_terms
from plywise.views.words import count

Row = tuple[Any, ...]
MOST_SPELLS = 6


@dataclass(frozen=True, eq=False)
class SolvedProcess:
    process: Process
    solution: Solution
    gamma: float
    learned: Values | None = None
    """(S, A): a learner's action values, which the solution then follows."""
    exact: Values | None = None
    """(S,): the values to set beside those."""

    @property
    def states(self) -> list[Label]:
        return list(self.process.states)

    @property
    def horizon(self) -> int | None:
        return len(self.solution.policy) if self.solution.policy.ndim == 2 else None

    @property
    def error_bound(self) -> float:
        return self.solution.error_bound

    @cached_property
    def values(self) -> list[float | None]:
        """At the first step. None where, at γ = 1, no policy is sure to reach an end."""
        return self.shown(np.atleast_2d(self.solution.values)[0])

    @cached_property
    def policy(self) -> list[Label | None]:
        """At the first step. None there too, and at an end."""
        return self._named(np.atleast_2d(self.solution.policy)[0])

    @property
    def note(self) -> str | None:
        if not (lost := self.values.count(None)):
            return None
        return (
            f"From {count(lost, 'state')}, every policy may go on paying for ever, so none is "
            "best. Give a --gamma below 1, such as --gamma 0.95, or --horizon or --average."
        )

    def shown(self, values: Values) -> list[Any]:
        """For the states that the source has, as costs if it gives those."""
        values = self._signed(values[..., : len(self.process.states)])
        return np.where(np.isinf(values), np.array(None), values).tolist()  # type: ignore[no-any-return]

    def as_json(self, explain: bool = False) -> dict[str, object]:
        solution = self.solution
        row: dict[str, object] = {
            "states": self.states,
            "values": self.shown(solution.values),
            "policy": self._named(solution.policy),
            "gamma": self.gamma,
            "iterations": solution.iterations,
            "error_bound": self.error_bound,
        }
        more = {
            "horizon": self.horizon,
            "gain": None if solution.gain is None else self.shown(solution.gain),
            "exact": None if self.exact is None else self.shown(self.exact),
            "costs": self.process.has_costs,
            "note": self.note,
        }
        if explain:
            explained = self.action_values()
            row["action_values"] = [[a.as_json() for a in actions] for _, actions, _ in explained]
        return row | {key: value for key, value in more.items() if value}

    def action_values(self) -> Iterator[tuple[Label, list[ActionValue], Label | None]]:
        """Each state, the terms of its actions' values, and the action chosen. An end has none."""
        process, signed = self.process, self._signed
        names = [*self.states, None]  # The last is an end that the source only implies.
        terms = bellman_terms(
            process.transitions, process.rewards, self.gamma, self._next_values(0)
        )
        for state, (name, actions) in enumerate(zip(self.states, terms, strict=False)):
            named = [
                ActionValue(
                    process.actions.item(state, action.action),
                    signed(action.reward),
                    [Outcome(names[o.state], o.chance, signed(o.value)) for o in action.outcomes],
                    signed(action.value),
                )
                for action in ([] if self.solution.ends[state] else actions)
            ]
            yield name, named, self.policy[state]

    def q_table(self, step: int = 0) -> Values:
        """(S, A), as rewards. For the average, each is the bias of taking that action first."""
        if self.learned is not None:
            return self.learned
        process, gain = self.process, self.solution.gain
        table = action_values(
            process.transitions, process.rewards, self.gamma, self._next_values(step)
        )
        return table if gain is None else table - gain[:, None]

    def preferences(self) -> Values:
        """That table with the action chosen made the highest, since one that ties may loop."""
        table = self.q_table().copy()
        chosen = np.arange(len(table)), np.atleast_2d(self.solution.policy)[0].clip(min=0)
        table[chosen] = np.nextafter(table.max(axis=1), np.inf)
        return table

    def columns(self) -> dict[str, list[Any]]:
        """The figures for each state, at the first step."""
        word = "cost" if self.process.has_costs else "value"
        if self.solution.gain is not None:
            return {
                f"{word} per step" if word == "cost" else "gain": self.shown(self.solution.gain),
                "bias": self.values,
            }
        if self.exact is not None:
            return {f"learned {word}": self.values, "exact": self.shown(self.exact)}
        return {word: self.values}

    def advice(self) -> Iterator[Label]:
        """Each state's action, by step if that matters, or the reason why it has none."""
        for state, (value, action) in enumerate(zip(self.values, self.policy, strict=True)):
            if action is None:
                yield "(cannot reach an end)" if value is None else "(end)"
            else:
                yield self._schedule(state) if self.horizon else action

    def value_rows(self) -> Iterator[Row]:
        """A table to save, under its heading."""
        if not self.horizon:
            yield "state", *self.columns(), "action"
            yield from zip(self.states, *self.columns().values(), self.advice(), strict=True)
            return
        yield "step", "state", *self.columns(), "action"
        for step, (values, policy) in enumerate(
            zip(self.solution.values, self.solution.policy, strict=False)
        ):
            for state, value, action in zip(
                self.states, self.shown(values), self._named(policy), strict=True
            ):
                yield step, state, value, "(end)" if action is None else action

    def action_rows(self) -> Iterator[Row]:
        """Another: every action's value."""
        process, has_steps = self.process, bool(self.horizon)
        yield (
            *["step"] * has_steps,
            "state",
            "action",
            "cost" if process.has_costs else "value",
            "chosen",
        )
        is_open = ~self.solution.ends[: len(process.states), None]
        pairs = np.argwhere(is_open & (process.rewards[: len(is_open)] > -np.inf)).tolist()
        for step, policy in enumerate(np.atleast_2d(self.solution.policy)):
            table = self._signed(self.q_table(step))
            for state, action in pairs:
                names = process.states[state], process.actions.item(state, action)
                yield (
                    *[step] * has_steps,
                    *names,
                    table.item(state, action),
                    int(policy[state] == action),
                )

    def _next_values(self, step: int) -> Values:
        return self.solution.values[step + 1] if self.horizon else self.solution.values

    def _signed(self, values: Any) -> Any:
        return 0.0 - values if self.process.has_costs else values

    def _named(self, policy: NDArray[np.intp]) -> list[Any]:
        states = np.arange(len(self.process.states))
        names = self.process.actions[states, policy[..., states]].astype(object)
        names[(policy[..., states] < 0) | self.solution.ends[states]] = None
        return names.tolist()  # type: ignore[no-any-return]

    def _schedule(self, state: int) -> str:
        """Such as `wait in steps 0-3; sell in step 4`."""
        spells, first = [], 0
        for action, run in groupby(self.solution.policy[:, state].tolist()):
            last = first + len(list(run)) - 1
            steps = f"step {first}" if first == last else f"steps {first}-{last}"
            spells.append((self.process.actions.item(state, action), steps))
            first = last + 1
        if len(spells) == 1:
            return str(spells[0][0])
        listed = "; ".join(f"{action} in {steps}" for action, steps in spells[:MOST_SPELLS])
        return listed + "; ..." * (len(spells) > MOST_SPELLS)
