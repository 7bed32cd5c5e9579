// An entity's details: its timeline, associations and memories.

import { request } from "./api.js";
import { button, h, hint, more, rows, section, stored, tag } from "./dom.js";
import { day, words } from "./format.js";
import { entityChips, memoryRow } from "./links.js";
import { entityScene } from "./scenes.js";
import { show } from "./stage.js";
import { timeline } from "./timeline.js";

const ENTITY = `query ($scope: String, $reach: Reach!, $name: String!, $after: String) {
  entities(scope: $scope, reach: $reach, name: $name, first: 1) {
    nodes {
      id name type aliases
      memories(first: 5, after: $after) { nodes { id text at } pageInfo { hasNextPage endCursor } }
    }
  }
}`;
const ASSOCIATIONS = `query ($scope: String, $reach: Reach!, $name: String!) {
  associations(scope: $scope, reach: $reach, entity: $name, first: 12) {
    nodes { source { id label } target { id label } }
  }
}`;

export async function entityDetails({ label: name, scope }) {
  const about = { scope, name, reach: "ANCESTORS" };
  // One that a recall found below the scope is looked for there.
  const entity = (await find(about)) ?? (await find(Object.assign(about, { reach: "ALL" })));
  if (!entity) return hint("This entity is gone.");
  const [history, { associations }] = await Promise.all([
    timeline(about),
    request(ASSOCIATIONS, about),
  ]);
  const partners = associations.nodes.map(({ source, target }) =>
    source.id === entity.id ? target.label : source.label,
  );
  return [
    h("p.kind.ENTITY", {}, words(entity.type)),
    h("h2", {}, stored(entity.name)),
    entity.aliases.length > 0 && h("p.meta", {}, "Also", entity.aliases.map(tag)),
    button(".quiet", () => show(() => entityScene(about)), "Draw its neighbourhood"),
    section("Facts and events", history),
    partners.length > 0 && section("Associated with", entityChips(partners, scope)),
    section("Mentioned in", mentions(about, entity)),
  ];
}

async function find(about) {
  return (await request(ENTITY, about)).entities.nodes[0];
}

function mentions(about, { memories }) {
  return [
    rows(memories.nodes.map((memory) => memoryRow(memory, about.scope, day(memory.at)))),
    more(memories.pageInfo, async (after) => mentions(about, await find({ ...about, after }))),
  ];
}
