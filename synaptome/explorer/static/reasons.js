// Why a hit ranked where it did: each stage's effect, and the path that led to it.

import { h, hint, span } from "./dom.js";
import { words } from "./format.js";
import { chip } from "./links.js";

const SHOWN = 5;
const STAGES = {
  VECTOR: "Meaning",
  KEYWORD: "Words",
  CONVERSATION: "Nearby turns",
  DATES: "Dates",
  ENTITIES: "Names",
  FACTS: "Facts",
  ASSOCIATIONS: "Associations",
  SPREADING: "Activation",
  SECOND_HOP: "Like other hits",
  PRIORS: "Worth, novelty",
  FEEDBACK: "Feedback",
  RERANKER: "Reranker",
};

const signed = (effect) => `${effect < 0 ? "−" : "+"}${Math.abs(effect).toFixed(1)}`;

export function reasons({ signals, path }, scope) {
  const stages = [...Map.groupBy(signals, (signal) => signal.stage)]
    .map(([stage, parts]) => ({
      stage,
      parts,
      effect: parts.reduce((sum, p) => sum + p.effect, 0),
    }))
    .filter(({ effect }) => Math.abs(effect) >= 0.05)
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
    .slice(0, SHOWN);
  const bars = stages.map((stage) => bar(stage, Math.abs(stages[0].effect)));
  const steps = path
    .slice(0, -1)
    .map((step, index) => [
      chip({ ...step, scope }, 28),
      ` ${words(path[index + 1].via ?? "")} → `,
    ]);
  return [
    bars.length ? h("div.effects", {}, bars) : hint("Nothing set it apart from the others."),
    steps.length > 0 && h("p.hint.path", {}, "Reached from ", steps, "this"),
  ];
}

function bar({ stage, parts, effect }, largest) {
  const title = parts.map((part) => `${words(part.name)} ${signed(part.effect)}`).join("\n");
  const length = span(effect < 0 ? ".against" : "", 0, Math.abs(effect) / largest);
  return [
    h("span", { title }, STAGES[stage] ?? words(stage)),
    h("span.meter", { title }, length),
    h("span", {}, signed(effect)),
  ];
}
