// Buttons that open a node's details.

import { button, h, stored } from "./dom.js";
import { clip, sentence, validity } from "./format.js";
import { emit } from "./state.js";

export function chip(node, length = 60) {
  const open = () => emit("open", node);
  return button(`.chip.${node.kind}`, open, stored(clip(node.label, length)));
}

export function entityChips(names, scope) {
  const chips = names.map((label) => chip({ kind: "ENTITY", label, scope }));
  return h("p.chips", {}, chips);
}

export function memoryRow({ id, text }, scope, note) {
  const open = () => emit("open", { kind: "MEMORY", id, scope });
  return button(".row.stacked", open, stored(clip(text, 140)), h("span.hint", {}, note));
}

export function factRow(fact, scope, ...below) {
  const open = () => emit("open", { kind: "FACT", id: fact.id, scope });
  const told = stored(clip(sentence(fact), 140));
  return button(".row.stacked", open, told, h("span.hint", {}, validity(fact)), below);
}
