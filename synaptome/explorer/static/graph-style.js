// How nodes and edges look, in the page's colours.

import { colour, reducedMotion } from "./theme.js";

const SHAPES = { MEMORY: "ellipse", ENTITY: "hexagon", FACT: "diamond", CUE: "round-rectangle" };

export function graphStyle() {
  const rules = { ...nodeRules(), ...edgeRules(), ...stateRules() };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}

function labelStyle() {
  return {
    color: colour("muted"),
    "font-family": getComputedStyle(document.body).fontFamily,
    "font-size": 11,
    "text-background-color": colour("page"),
    "text-background-opacity": 0.85,
    "text-background-padding": 1,
    "text-background-shape": "round-rectangle",
  };
}

function nodeRules() {
  const size = "mapData(level, 0, 1, 12, 30)";
  const kinds = Object.entries(SHAPES).map(([kind, shape]) => {
    const own = colour(kind.toLowerCase());
    return [`node[kind = "${kind}"]`, { shape, "background-color": own, "underlay-color": own }];
  });
  return {
    node: {
      ...labelStyle(),
      label: "data(caption)",
      width: size,
      height: size,
      "line-height": 1.2,
      "text-valign": "bottom",
      "text-margin-y": 6,
      "text-wrap": "wrap",
      "text-max-width": 132,
      "text-events": "yes",
      "underlay-shape": "ellipse",
      "underlay-padding": "mapData(level, 0, 1, 2, 8)",
      "underlay-opacity": 0.16,
      "overlay-opacity": 0,
    },
    ...Object.fromEntries(kinds),
    "node[?rank]": { color: colour("text") },
    'node[kind = "ENTITY"], #question': {
      color: colour("text"),
      "font-size": 12,
      "font-weight": 600,
    },
  };
}

function edgeRules() {
  const arrow = { "target-arrow-shape": "triangle", "target-arrow-color": colour("edge") };
  return {
    edge: { width: 1.2, "curve-style": "straight", "line-color": colour("edge"), events: "no" },
    "edge[?crossed]": { ...arrow, "arrow-scale": 0.7 },
    "edge[relation]": { ...arrow, ...labelStyle(), label: "data(relation)", width: 2 },
    "edge[weight > 0]": {
      width: "mapData(weight, 0.1, 1, 1, 11)",
      "line-color": colour("learned"),
      "line-opacity": 0.6,
      "line-cap": "round",
    },
    "edge[weight > 0][^relation]": { "target-arrow-shape": "none" },
    "edge[weight > 0][!crossed]": {
      "curve-style": "unbundled-bezier",
      "control-point-distances": 36,
    },
    "edge[?warning]": { "line-color": colour("bad"), "line-style": "dashed", "line-cap": "butt" },
  };
}

function stateRules() {
  const easing = (properties) => ({
    "transition-property": properties,
    "transition-duration": reducedMotion.matches ? 0 : 380,
    "transition-timing-function": "ease-out",
  });
  return {
    "node:childless": easing("opacity, underlay-padding, underlay-opacity"),
    "edge:simple": easing("opacity, width, line-color"),
    ".aside": { opacity: 0.25 },
    ".dormant": { opacity: 0.1, "transition-duration": 0 },
    "node.dormant, node.aside": { "underlay-opacity": 0 },
    "node.firing, node.pointed": { "underlay-padding": 16, "underlay-opacity": 0.35 },
    "edge.firing": { "line-color": colour("cue") },
  };
}
