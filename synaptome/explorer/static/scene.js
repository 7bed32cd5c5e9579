// What the graph shows: a few nodes and the edges among them, with no drawing.

import { clip } from "./format.js";

export const QUESTION = Symbol("question");

const ENDS = {
  ENTITIES: ["ENTITY", "ENTITY"],
  MEMORIES: ["MEMORY", "MEMORY"],
  CUE: ["CUE", "MEMORY"],
  WARNING: ["CUE", "MEMORY"],
};
const CUE_CHARACTERS = 70;

const folded = (text) => clip(text, CUE_CHARACTERS).toLowerCase();

export class Scene {
  nodes = new Map();
  edges = new Map();
  #cues = new Set();

  /** `about` has its scope, title and subtitle, and the question if it is a recall. */
  constructor(about) {
    Object.assign(this, about);
  }

  /** `step` is when it lights up, and `level` how strongly. */
  add({ id, kind, label, level = 0.4, step = 0, rank }) {
    if (this.#isQuestion({ kind, label }) && id !== QUESTION) this.#cues.add(id);
    if (!this.has(id)) this.nodes.set(id, { id, kind, label, level, step, rank });
  }

  has(id) {
    return this.nodes.has(this.#own(id));
  }

  /** Two nodes have one edge, which later calls add to. */
  join(from, to, properties = {}) {
    const [source, target] = [this.#own(from), this.#own(to)];
    if (source === target || !this.has(source) || !this.has(target)) return;
    const key = JSON.stringify([source, target].map(String).sort());
    this.edges.set(key, { source, target, ...this.edges.get(key), ...properties });
  }

  /** Replaces the weights. An association's far end is added only if `widen` is set. */
  weigh(associations, { widen = false } = {}) {
    for (const edge of this.edges.values()) Object.assign(edge, { weight: 0, warning: false });
    // The stronger of a question's two edges to a memory is the one that shows.
    const weakestFirst = associations.toSorted((a, b) => a.weight - b.weight);
    for (const { kind, source, target, weight } of weakestFirst) {
      [source, target].forEach((end, index) => {
        const node = { ...end, kind: ENDS[kind][index], level: weight / 2 };
        if (widen || this.#isQuestion(node)) this.add(node);
      });
      this.join(source.id, target.id, { weight, warning: kind === "WARNING" });
    }
  }

  /** Feedback stores a question as a cue, which is drawn as the question itself. */
  #isQuestion({ kind, label }) {
    return kind === "CUE" && this.query !== undefined && folded(label) === folded(this.query);
  }

  #own(id) {
    return this.#cues.has(id) ? QUESTION : id;
  }
}
