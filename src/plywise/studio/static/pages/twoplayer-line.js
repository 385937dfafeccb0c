// A game's tree in the server's terms. A move is an action, or one of these two.

export const RECORDED = "recorded";
export const RESIGN = -2;

export function branch(game, node) {
  const moves = game.movesTo(node);
  return {
    upto: moves.filter((move) => move === RECORDED).length,
    moves: moves.filter((move) => move >= 0),
  };
}

export const question = (game, agent, node = game.cursor) => ({
  ...game.setup,
  ...branch(game, node),
  resigned: game.moves[node] === RESIGN,
  corrections: game.note(node).corrections ?? [],
  agent,
});
