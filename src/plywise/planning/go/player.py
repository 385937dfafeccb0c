"""Playing Go with good manners: when to pass, when to resign, and how to meet a handicap."""

import numpy as np

from plywise.games.go import board
from plywise.games.go.board import EMPTY
from plywise.games.go.positions import go_of, stones_of, with_extra_komi, with_turn
from plywise.games.go.scoring import Rules, dame
from plywise.games.position import Position
from plywise.games.twoplayer import Mask
from plywise.planning.go.referee import NEARLY_ALL, SETTLED, Referee
from plywise.planning.search.players import RESIGN, Effort, Positions
from plywise.planning.search.search import UNLIMITED, Search

LOST = -0.9
FULL_ENOUGH, FULL_ENOUGH_WITH_HANDICAP = 0.3, 0.6
"""The share of the board that stones must cover before a game can be called lost."""
COSTLY = 0.5
"""Playing on is worse than a pass if it loses this much value, as in a seki."""
NEEDLESS = 0.25
"""A move into settled territory is needless if doing without loses less value than this."""
SECOND_THOUGHT = 0.15
"""The share of a move's time that is kept back, in case a search among fewer moves is needed."""
SAFE_LEAD, CLOSE_LEAD, KOMI_STEP = 0.08, 0.02, 0.03
"""As shares of the board. In a handicap game the search sees no wider a lead or a gap."""


class GoPlayer:
    """Plays one game at a time.

    Programs count every stone on the board, so it captures dead stones before it passes. If it is
    `courteous`, as it is with a person or under Japanese rules, it passes once every point's owner
    is plain.
    """

    def __init__(
        self, search: Search, referee: Referee, effort: Effort, courteous: bool = False
    ) -> None:
        self.search, self.referee, self.effort, self.courteous = search, referee, effort, courteous

    def choose(self, games: Positions) -> dict[int, int]:
        return {slot: self.move(position, self.effort) for slot, position in games.items()}

    def move(self, position: Position, effort: Effort, cleans_up: bool = False) -> int:
        position = with_turn(position, position.to_play)
        passing, sign = go_of(position).size ** 2, 1 - 2 * position.to_play
        by_territory = Rules.of(position.state) == Rules.JAPANESE and not cleans_up
        courteous = by_territory or (self.courteous and not cleans_up)
        searched, gap = self._evened(
            self.referee.between_people(position) if courteous else position
        )
        self.search.set_position(searched)
        result = self.search.run(effort.simulations, effort.seconds * (1 - SECOND_THOUGHT))
        action, value = int(result.actions[0]), float(result.values[0])
        is_lost = value <= LOST or gap > SAFE_LEAD * passing
        if action != passing and not (is_lost or courteous):
            if effort.simulations < UNLIMITED:
                return action
            better = int(self.search.run(seconds=effort.seconds * SECOND_THOUGHT).actions[0])
            return action if better == passing else better

        owners, stones = self.referee.ownership(position), stones_of(position)
        final = self.referee.count(position, owners)
        is_settled = owners * final.owners > SETTLED
        is_plain = (is_settled | (by_territory & dame(final.owners))).all()
        winning, is_answer = sign * final.lead > 0, position.state[board.PASSES] > 0
        if courteous and is_plain and (is_answer or (winning and is_settled.all())):
            return passing
        behind = sign * (owners.sum() - position.state[board.KOMI] / board.KOMI_UNITS) < 0
        full = 0.0 if is_settled.all() else FULL_ENOUGH
        full = FULL_ENOUGH_WITH_HANDICAP if position.state[board.HANDICAP] else full
        if is_lost and behind and (stones != EMPTY).mean() >= full:
            return RESIGN
        if action != passing:
            if by_territory and is_settled[action] and is_settled.mean() >= NEARLY_ALL:
                other, other_value = self._among(searched, np.append(~is_settled, True), effort)
                return other if other_value > value - NEEDLESS else action
            return action

        if courteous:
            must_play, should_play = is_settled.mean() < NEARLY_ALL or not winning, not is_plain
        else:
            must_play = _passing_loses(position)
            should_play = bool((final.dead & (stones == 1 - position.to_play)).any())
        if (by_territory and is_plain) or not (must_play or should_play):
            return passing
        points = ~is_settled if by_territory else np.ones(passing, np.bool_)
        other, other_value = self._among(searched, np.append(points, False), effort)
        return other if must_play or other_value > value - COSTLY else passing

    def _evened(self, position: Position) -> tuple[Position, float]:
        """In a handicap game every move seems to win or to lose, and so none is better than the
        next. So the search gets the komi of a close game. Also returns the points it is given."""
        if not position.state[board.HANDICAP] or position.state[board.AGREED]:
            return position, 0.0
        area, sign = go_of(position).size ** 2, 1 - 2 * position.to_play
        lead, step = sign * self.referee.lead(position), max(1, round(KOMI_STEP * area))
        given = step * round((np.clip(lead, -CLOSE_LEAD * area, SAFE_LEAD * area) - lead) / step)
        return with_extra_komi(position, -sign * given), float(given)

    def _among(self, position: Position, allowed: Mask, effort: Effort) -> tuple[int, float]:
        """The best of the sensible moves that are `allowed`; a pass, if there is none."""
        moves = position.legal()
        go_of(position).candidates(position.state, moves)
        moves &= allowed
        moves[-1] = allowed[-1] or not moves[:-1].any()
        self.search.set_position(position, moves=moves)
        result = self.search.run(effort.simulations, effort.seconds * SECOND_THOUGHT)
        return int(result.actions[0]), float(result.values[0])


def _passing_loses(position: Position) -> bool:
    answered = position.after(go_of(position).size ** 2)
    if answered.is_over:
        return answered.result(position.to_play) < 0
    return go_of(position).can_win(answered.state)
