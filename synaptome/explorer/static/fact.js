// A fact's details, and the memories that state it.

import { request } from "./api.js";
import { figureGrid, h, hint, rows, section, stored, tag } from "./dom.js";
import { day, number, percent, sentence, validity, words } from "./format.js";
import { entityChips, memoryRow } from "./links.js";

const FACT = `query ($id: ID!) {
  fact(id: $id) {
    subject negated predicate object objectId type confidence support asserted
    validFrom validTo retractedAt
    sources(first: 10) { nodes { id text at } }
  }
}`;

export async function factDetails({ id, scope }) {
  const { fact } = await request(FACT, { id });
  if (!fact) return hint("This fact is gone.");
  const ends = fact.objectId ? [fact.subject, fact.object] : [fact.subject];
  const sources = fact.sources.nodes.map((memory) => memoryRow(memory, scope, day(memory.at)));
  return [
    h("p.kind.FACT", {}, "fact"),
    h("h2", {}, stored(sentence(fact))),
    h("p.meta", {}, validity(fact), tag(words(fact.type)), fact.asserted && tag("asserted")),
    figureGrid([
      ["confidence", percent(fact.confidence)],
      ["sources", number(fact.support)],
    ]),
    section("About", entityChips(ends, scope)),
    sources.length > 0 && section("Stated by", rows(sources)),
  ];
}
