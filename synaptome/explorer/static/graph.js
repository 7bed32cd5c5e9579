// Draws a scene with Cytoscape, and lets the pointer and the keyboard move about it.

import { arrange } from "./arrange.js";
import { clip, words } from "./format.js";
import { graphStyle } from "./graph-style.js";
import { emit, on } from "./state.js";
import { reducedMotion } from "./theme.js";

const PIXELS_PER_NODE = 19_000;
const FEWEST_NODES = 11;
const MOST_NODES = 60;
const STEP = 480;
const ZOOM = { "+": 1.25, "=": 1.25, "-": 0.8 };
const MOVE = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

// A memory's id may be any text, so it is kept apart from the question's and the edges'.
const elementId = (id) => (typeof id === "symbol" ? "question" : `node ${id}`);

export class Graph {
  #cy;
  #caption;
  #scope;
  #timers = [];

  constructor(container, caption) {
    const cy = cytoscape({
      container,
      style: graphStyle(),
      minZoom: 0.4,
      maxZoom: 3,
      autounselectify: true,
    });
    this.#cy = cy;
    this.#caption = caption;
    cy.on("tap", "node", ({ target }) => this.#open(target));
    cy.on("mouseover", "node", ({ target }) => this.#point(target));
    cy.on("mouseout", "node", () => this.#point(cy.collection()));
    container.onkeydown = (event) => this.#press(event);
    container.onblur = container.onpointerleave = () => this.#point(cy.collection());
    new ResizeObserver(() => this.fit()).observe(container);
    on("point", (id) => this.#point(cy.getElementById(id === null ? "" : elementId(id))));
    on("theme", () => cy.style(graphStyle()));
  }

  /** How many nodes can be read at once. */
  get room() {
    const fitting = Math.round((this.#cy.width() * this.#cy.height()) / PIXELS_PER_NODE);
    return Math.min(Math.max(fitting, FEWEST_NODES), MOST_NODES);
  }

  clear() {
    this.#timers.forEach(clearTimeout);
    this.#cy.elements().remove();
    this.#caption.textContent = "";
  }

  draw(scene) {
    this.clear();
    this.#scope = scene.scope;
    this.#cy.add([...scene.nodes.values()].map(nodeElement));
    this.#cy.add([...scene.edges].map(edgeElement));
    this.fit();
    if (scene.query !== undefined) this.spread();
  }

  fit() {
    this.#cy.resize().reset();
    arrange(this.#cy);
  }

  /** Lights the nodes hop by hop. */
  spread() {
    if (reducedMotion.matches) return;
    this.#timers.forEach(clearTimeout);
    this.#cy.elements().removeClass("firing").addClass("dormant");
    const steps = Map.groupBy(this.#cy.nodes().toArray(), (node) => node.data("step"));
    for (const [step, nodes] of steps) {
      const lit = this.#cy.collection(nodes);
      this.#later(step * STEP, () => {
        lit.removeClass("dormant");
        const edges = lit
          .connectedEdges()
          .filter((edge) => edge.connectedNodes(".dormant").empty());
        this.#flash(lit.union(edges.removeClass("dormant").filter("[?crossed]")));
      });
    }
  }

  /** Changes the edges' widths in place, and flashes those that moved. */
  reweigh(scene) {
    for (const { data } of [...scene.edges].map(edgeElement)) {
      const known = this.#cy.getElementById(data.id);
      const edge = known.empty() ? this.#cy.add({ data: { ...data, weight: 0 } }) : known;
      const moved = Math.abs(edge.data("weight") - data.weight) > 0.01;
      edge.data({ weight: data.weight, warning: data.warning });
      if (moved && !reducedMotion.matches) this.#flash(edge);
    }
  }

  #flash(elements) {
    elements.addClass("firing");
    this.#later(STEP, () => elements.removeClass("firing"));
  }

  #later(milliseconds, action) {
    this.#timers.push(setTimeout(action, milliseconds));
  }

  #open(node) {
    emit("open", { ...node.data("node"), scope: this.#scope });
  }

  #point(node) {
    this.#cy.elements().removeClass("pointed aside");
    this.#cy.container().style.cursor = node.empty() ? "" : "pointer";
    this.#caption.textContent = "";
    if (node.empty()) return;
    this.#cy.elements().difference(node.addClass("pointed").closedNeighborhood()).addClass("aside");
    const { kind, label } = node.data("node");
    this.#caption.textContent = `${kind === "CUE" ? "question" : words(kind)}: ${clip(label, 160)}`;
  }

  #press(event) {
    const cy = this.#cy;
    const pointed = cy.nodes(".pointed");
    if (event.ctrlKey || event.metaKey || event.altKey || cy.nodes().empty()) return;
    if (event.key in MOVE) {
      const nodes = cy.nodes().toArray();
      const place = nodes.findIndex((node) => node.same(pointed));
      const next = nodes.at(place < 0 ? 0 : (place + MOVE[event.key]) % nodes.length);
      this.#point(next);
      if (cy.zoom() > 1) cy.center(next);
    } else if (event.key in ZOOM) {
      const renderedPosition = { x: cy.width() / 2, y: cy.height() / 2 };
      cy.zoom({ level: cy.zoom() * ZOOM[event.key], renderedPosition });
    } else if (event.key === "Enter" && pointed.nonempty()) {
      this.#open(pointed[0]);
    } else {
      return;
    }
    event.preventDefault();
  }
}

function nodeElement(node) {
  const { id, kind, label, level, step, rank } = node;
  const text = kind === "FACT" ? label.replaceAll("_", " ") : label;
  const caption = clip(rank ? `${rank} · ${text}` : text, 39);
  return {
    data: { id: elementId(id), node, kind, caption, level: Math.min(level, 1), step, rank },
  };
}

function edgeElement([key, { source, target, weight = 0, ...rest }]) {
  return {
    data: {
      id: `edge ${key}`,
      source: elementId(source),
      target: elementId(target),
      weight,
      ...rest,
    },
  };
}
