"""The ways in which a model can have no answer."""

from plywise.errors import InputError, PlywiseError


class ModelError(InputError):
    """A fault at one state or action, which a reader of named tables can put in its own words."""

    def __init__(self, cause: str, state: int, action: int | None = None) -> None:
        place = f"state {state}" if action is None else f"state {state}, action {action}"
        super().__init__(f"{place}: {cause}")
        self.cause, self.state, self.action = cause, state, action


class ConvergenceError(PlywiseError, RuntimeError):
    """The values could not be brought within the tolerance."""


class EndlessPolicyError(ConvergenceError):
    """Never ending seemed better than ending."""

    def __init__(self, state: int) -> None:
        super().__init__(
            "some cycle costs so little that rounding hides whether it pays to leave it; "
            "use a gamma below 1"
        )
        self.state = state
        """One of the states on the cycle."""


class Iterations:
    """Counts iterations, and makes reaching their limit an error."""

    def __init__(self, limit: int) -> None:
        self.limit, self.count = limit, 0

    def spend(self, count: int = 1) -> None:
        self.count += count
        if self.count > self.limit:
            raise ConvergenceError(
                f"the values had not settled at the limit of {self.limit:,} iterations; "
                "raise the limit, or use another method"
            )
