// Apply labels, cuts, joins and moved boundaries to detections, as modedetect/timeline/cells.py does.

import { seconds } from "./intervals.js";
import { isLeg, isReviewed } from "./rows.js";

export const SLIVER_S = 20;
export const NO_CUT = -1;
export const NO_DETECTION = { start: 0, end: 0, mode: "gap", confidence: null, position: -1 };
const STRANDED = { start: 0, end: 0, mode: "unsure", confidence: null, position: -2 };
const KINDS = ["label", "cut", "join", "extend_start", "extend_end"];

/**
 * Time cut at every edge of a detection or a mark. Cell `i` runs from `edges[i]` to `edges[i + 1]`, and shows its
 * `label` or else its `detection`. `cuts[i]` is the rank of whoever split the trace at `edges[i]`.
 */
export class Cells {
  constructor(detections, edits, moreEdges) {
    const marks = edits.flatMap((edit) => edit.marks.map((mark) => ({ ...mark, edit })));
    const applied = marks.filter((mark) => KINDS.includes(mark.kind));
    const known = [...detections, ...applied].flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b);
    const inner = moreEdges.filter((t) => known[0] < t && t < known.at(-1));
    this.edges = [...new Set([...known, ...inner])].sort((a, b) => a - b);
    this.cuts = this.edges.map(() => NO_CUT);
    this.cells = this.edges.slice(1).map(() => ({ label: null, detection: NO_DETECTION, rank: -1, deliberate: false }));
    const positions = new Map(this.edges.map((t, i) => [t, i]));
    this.detections = detections.map((row, position) => ({ ...row, position }));
    for (const row of this.detections) {
      for (const cell of this.cells.slice(positions.get(row.start), positions.get(row.end))) cell.detection = row;
    }

    for (const mark of applied) {
      const [first, after, { rank }] = [positions.get(mark.start), positions.get(mark.end), mark.edit];
      if (mark.kind === "label") this.#applyLabel(first, after, mark);
      else if (mark.kind === "cut") this.cuts[first] = Math.max(this.cuts[first], rank);
      else if (mark.kind === "join") this.#applyJoin(first, after, rank);
      else this.#applyExtension(first, after, rank, mark.kind === "extend_end");
    }
    this.#absorbSlivers(0, this.cells.length);
  }

  /** Return the first cell of each run that shows one label or detection and has no cut, and the cell after it. */
  runs() {
    const shown = this.cells.map((cell) => cell.label ?? cell.detection);
    const firsts = [...shown.keys()].filter((i) => shown[i] !== shown[i - 1] || this.cuts[i] !== NO_CUT);
    return firsts.map((first, n) => [first, firsts[n + 1] ?? shown.length]);
  }

  #applyLabel(first, after, label) {
    const { rank } = label.edit;
    for (const cell of this.cells.slice(first, after)) if (cell.rank <= rank) Object.assign(cell, { label, rank });
    if (isReviewed(label.edit)) this.#removeCuts(first, after, rank);
  }

  #removeCuts(first, after, rank) {
    const { cells, cuts } = this;
    for (let i = first + 1; i < after; i++) {
      if (Math.max(cuts[i], cells[i - 1].rank, cells[i].rank) <= rank) cuts[i] = NO_CUT;
    }
  }

  #applyJoin(first, after, rank) {
    const filled = new Map();
    for (let i = first; i < after; i++) {
      const { detection } = this.cells[i];
      filled.set(detection, (filled.get(detection) ?? 0) + this.edges[i + 1] - this.edges[i]);
    }
    const [detection] = [...filled.keys()].sort(
      (a, b) => isLeg(b) - isLeg(a) || filled.get(b) - filled.get(a) || b.position - a.position,
    );
    for (const cell of this.cells.slice(first, after)) Object.assign(cell, { detection, deliberate: true });
    this.#removeCuts(first, after, rank);
  }

  #applyExtension(first, after, rank, forwards) {
    const { cells, cuts } = this;
    const [oldEdge, newEdge, anchor] = forwards ? [first, after, cells[first - 1]] : [after, first, cells[after]];
    const moved = cells.slice(first, after);
    if (moved.some((cell) => cell.rank > rank) || cuts[oldEdge] > rank) return;
    this.#absorbSlivers(first, after);
    const { label = null, detection = NO_DETECTION, rank: anchorRank = -1 } = anchor ?? {};
    for (const cell of moved) Object.assign(cell, { label, detection, rank: Math.min(anchorRank, rank) });
    this.#removeCuts(first, after, rank);
    [cuts[newEdge], cuts[oldEdge]] = [Math.max(cuts[newEdge], cuts[oldEdge]), NO_CUT];
    for (const run of this.#slivers(first, after)) for (const cell of cells.slice(...run)) cell.deliberate = true;
  }

  #slivers(first, after) {
    const { cells, edges } = this;
    const isShort = (a, b) => !cells[a].label && edges[b] - edges[a] < Math.min(SLIVER_S, seconds(cells[a].detection));
    return this.runs().filter(
      ([a, b]) => a <= after && b >= first && isShort(a, b) && !cells.slice(a, b).some((cell) => cell.deliberate),
    );
  }

  #absorbSlivers(first, after) {
    const { cells, cuts } = this;
    const side = (cell, edge) => (cell ? [{ cell, isCut: cuts[edge] !== NO_CUT }] : []);
    for (const [a, b] of this.#slivers(first, after)) {
      const sides = [...side(cells[a - 1], a), ...side(cells[b], b)];
      const free = sides.filter(({ cell }) => !cell.label);
      if (free.length === sides.length || (free.length ? free : sides).every(({ isCut }) => isCut)) continue;
      for (const cell of cells.slice(a, b)) cell.detection = free[0]?.cell.detection ?? STRANDED;
    }
  }
}
