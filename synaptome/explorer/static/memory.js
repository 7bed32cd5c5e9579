// A memory's details and lineage.

import { request } from "./api.js";
import { button, figureGrid, fill, h, hint, rows, section, stored, tag } from "./dom.js";
import { clip, day, percent, scopeName, words } from "./format.js";
import { entityChips, factRow, memoryRow } from "./links.js";
import { lineageScene } from "./scenes.js";
import { show } from "./stage.js";

const SHOWN_AT_FIRST = 1200;
const MEMORY = `query ($id: ID!) {
  memory(id: $id) {
    id scope text kind type tier speaker at tags strength importance pinned pending superseded archivedAt
    reputation { helpful }
    entities { nodes { name } }
    facts { nodes { id subject negated predicate object validFrom validTo retractedAt } }
    previous { id text }
    next { id text }
  }
}`;
const LINEAGE = `query ($id: ID!) {
  lineage(id: $id) { truncated links { relation confidence source { id text } target { id text } } }
}`;

export async function memoryDetails({ id, scope }) {
  const { memory } = await request(MEMORY, { id });
  if (!memory) return hint("This memory is gone.");
  const { lineage } = await request(LINEAGE, { id });
  const { entities, facts, previous, next } = memory;
  const names = entities.nodes.map(({ name }) => name);
  const turns = [
    previous && memoryRow(previous, scope, "before"),
    next && memoryRow(next, scope, "after"),
  ];
  return [
    h("p.kind.MEMORY", {}, words(memory.kind)),
    wholeText(memory.text),
    h("p.meta", {}, marks(memory)),
    figureGrid([
      ["strength", percent(memory.strength)],
      ["importance", percent(memory.importance)],
      ["times helpful", memory.reputation.helpful],
    ]),
    names.length > 0 && section("Mentions", entityChips(names, scope)),
    facts.nodes.length > 0 &&
      section("States", rows(facts.nodes.map((fact) => factRow(fact, scope)))),
    section("Lineage", causesAndEffects(memory, lineage, scope)),
    (previous || next) && section("In the conversation", rows(turns.filter(Boolean))),
  ];
}

function wholeText(text) {
  const quote = h("blockquote", {}, stored(text.slice(0, SHOWN_AT_FIRST)));
  if (text.length > SHOWN_AT_FIRST) {
    quote.append(
      "… ",
      button(".quiet", () => fill(quote, stored(text)), "Show all"),
    );
  }
  return quote;
}

function marks({ speaker, at, scope, type, tier, tags, pinned, pending, superseded, archivedAt }) {
  const flags = Object.entries({ pinned, pending, superseded, archived: archivedAt });
  return [
    speaker && stored(speaker),
    h("span", {}, day(at)),
    [scopeName(scope), words(type), `${words(tier)} tier`, ...tags].map((text) =>
      tag(clip(text, 40)),
    ),
    flags.map(([name, set]) => set && tag(name)),
  ];
}

function causesAndEffects(memory, { links, truncated }, scope) {
  if (!links.length) return hint("No cause or effect is known.");
  const sure = (link) => `${percent(link.confidence)} sure`;
  const causes = links
    .filter(({ target }) => target.id === memory.id)
    .map((link) => memoryRow(link.source, scope, `${words(link.relation)} → this · ${sure(link)}`));
  const effects = links
    .filter(({ source }) => source.id === memory.id)
    .map((link) => memoryRow(link.target, scope, `this → ${words(link.relation)} · ${sure(link)}`));
  const draw = () => show(() => lineageScene(scope, memory, links));
  return [
    rows([...causes, ...effects]),
    button(".quiet", draw, truncated ? "Draw the nearest links" : "Draw the whole chain"),
  ];
}
