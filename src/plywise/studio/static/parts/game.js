// A game on any page: how it began, a tree of moves, and a cursor. Nothing in the tree is ever lost.

const ROOT = 0;

export class Game {
  /** A node is an index into these. Its `next` is the child that was last played or looked at. */
  parents = [null];
  moves = [null];
  nexts = [null];
  notes = {};
  cursor = ROOT;

  constructor(setup) {
    this.setup = setup;
  }

  get canGoBack() {
    return this.cursor !== ROOT;
  }

  get canGoOn() {
    return this.next !== null;
  }

  get next() {
    return this.nexts[this.cursor];
  }

  /** Whatever a page wants to keep about a node. */
  note(node = this.cursor) {
    return this.notes[node] ?? {};
  }

  annotate(changes, node = this.cursor) {
    this.notes[node] = { ...this.note(node), ...changes };
  }

  children(node) {
    if (this.nexts[node] === null) return [];
    return [...this.parents.keys()].filter((other) => this.parents[other] === node);
  }

  /** A move that differs from those played here before begins a variation. */
  play(move) {
    let child = this.children(this.cursor).find((other) => this.moves[other] === move);
    if (child === undefined) {
      child = this.moves.push(move) - 1;
      this.parents.push(this.cursor);
      this.nexts.push(null);
    }
    this.nexts[this.cursor] = child;
    this.cursor = child;
  }

  go(node) {
    for (const each of this.path(node)) this.nexts[this.parents[each]] = each;
    this.cursor = node;
  }

  back() {
    this.cursor = this.parents[this.cursor] ?? ROOT;
  }

  forward() {
    this.cursor = this.next ?? this.cursor;
  }

  toStart() {
    this.cursor = ROOT;
  }

  toEnd() {
    this.cursor = this.end();
  }

  end(from = this.cursor) {
    let node = from;
    while (this.nexts[node] !== null) node = this.nexts[node];
    return node;
  }

  /** The nodes after the root, as far as that one. */
  path(node = this.cursor) {
    const nodes = [];
    for (let each = node; each !== ROOT; each = this.parents[each]) nodes.push(each);
    return nodes.reverse();
  }

  movesTo(node = this.cursor) {
    return this.path(node).map((each) => this.moves[each]);
  }

  /** The last node of each variation. */
  ends() {
    return [...this.nexts.keys()].filter((node) => node !== ROOT && this.nexts[node] === null);
  }

  /** The moves that were tried in place of the last one, and that one. */
  siblings() {
    return this.canGoBack ? this.children(this.parents[this.cursor]) : [];
  }
}
