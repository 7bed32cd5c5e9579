// The scenes. Each is a neighbourhood of bounded size, however large the scope.

import { request } from "./api.js";
import { count, scopeName, sentence, words } from "./format.js";
import { QUESTION, Scene } from "./scene.js";
import { state } from "./state.js";

const WEIGHED = { MEMORY: 20, ENTITY: 8 };
const ASSOCIATION = "nodes { kind weight source { id label } target { id label } }";
const LATEST = `query ($scope: String, $first: Int!) {
  memories(scope: $scope, first: $first) { nodes { id text entities(first: 4) { nodes { id name } } } }
}`;
const AROUND = `query ($scope: String, $reach: Reach!, $name: String!) {
  entities(scope: $scope, reach: $reach, name: $name, first: 1) {
    nodes { id name memories(first: 8) { nodes { id text } } }
  }
  associations(scope: $scope, reach: $reach, entity: $name, first: 14) { ${ASSOCIATION} }
  facts(scope: $scope, reach: $reach, entity: $name, first: 8) {
    nodes { id subject subjectId negated predicate object objectId }
  }
}`;

const memoryNode = ({ id, text }) => ({ id, kind: "MEMORY", label: text });

/** The newest memories and their entities, up to `room` nodes. */
export async function latestScene(scope, room) {
  const { memories } = await request(LATEST, { scope, first: room });
  const scene = new Scene({ scope, title: "Latest memories", latest: true });
  const naming = memories.nodes.filter((memory) => memory.entities.nodes.length);
  for (const memory of new Set([...naming, ...memories.nodes])) {
    if (scene.nodes.size >= room) break;
    scene.add({ ...memoryNode(memory), level: 0.25 });
    for (const { id, name } of memory.entities.nodes) {
      scene.add({ id, kind: "ENTITY", label: name, level: 0.7 });
      scene.join(memory.id, id);
    }
  }
  scene.subtitle = scene.nodes.size ? "With the entities that they mention" : "";
  return scene;
}

/** The `room` most active nodes of a recall, each with the path that led to it. */
export function activationScene({ query, scope, nodes, edges }, room, hits = []) {
  const scene = new Scene({ scope, query, title: query });
  scene.add({ id: QUESTION, kind: "CUE", label: query, level: 1 });
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const sources = new Map(edges.map(({ source, target }) => [target, byId.get(source)]));
  const ranks = new Map(hits.map((hit, index) => [hit.memory.id, index + 1]));

  function light(node) {
    if (scene.has(node.id)) return;
    const rank = ranks.get(node.id);
    const level = Math.max(node.level, rank ? hits[rank - 1].score : 0);
    scene.add({ ...node, level, rank, step: node.hop + 1 });
    const source = sources.get(node.id);
    if (source) light(source);
    scene.join(source?.id ?? QUESTION, node.id, { crossed: true });
  }

  const priority = (node) => node.level + ranks.has(node.id) + (node.kind === "ENTITY" ? 0.2 : 0);
  for (const node of nodes.toSorted((a, b) => priority(b) - priority(a))) {
    if (scene.nodes.size <= room) light(node);
  }
  const shown = nodes.filter((node) => scene.has(node.id)).length;
  scene.subtitle = [
    `Reached ${count(nodes.length, "node")}`,
    scope === state.scope ? "" : ` in ${scopeName(scope)}`,
    shown < nodes.length ? `; the ${shown} most active are shown` : "",
  ].join("");
  return scene;
}

/** What the hits' own paths tell of an activation, for when the socket doesn't bring it. */
export function activationOf({ query, scope, hits }) {
  const steps = hits.flatMap(({ score, explain: { path } }) =>
    path.map((step, hop) => ({ ...step, hop, level: score, source: path[hop - 1]?.id })),
  );
  const nodes = [...new Map(steps.toReversed().map((step) => [step.id, step])).values()];
  return { query, scope, nodes, edges: nodes.map(({ source, id }) => ({ source, target: id })) };
}

export async function entityScene({ scope, reach, name }) {
  const { entities, associations, facts } = await request(AROUND, { scope, reach, name });
  const scene = new Scene({ scope, title: name, subtitle: "Its associations, facts and memories" });
  for (const { id, memories } of entities.nodes) {
    scene.add({ id, kind: "ENTITY", label: name, level: 1 });
    scene.weigh(associations.nodes, { widen: true });
    for (const memory of memories.nodes) {
      scene.add({ ...memoryNode(memory), level: 0.25 });
      scene.join(id, memory.id);
    }
    for (const fact of facts.nodes) {
      scene.add({ id: fact.id, kind: "FACT", label: sentence(fact) });
      for (const end of [id, fact.subjectId, fact.objectId]) scene.join(fact.id, end);
    }
  }
  return scene;
}

export function lineageScene(scope, memory, links) {
  const scene = new Scene({ scope, title: "Lineage", subtitle: "From causes to effects" });
  scene.add({ ...memoryNode(memory), level: 1 });
  for (const { source, target, relation } of links) {
    scene.add(memoryNode(source));
    scene.add(memoryNode(target));
    scene.join(source.id, target.id, { relation: words(relation) });
  }
  return scene;
}

/** The learned edges of a scene's foremost memories and entities, in one request. */
export async function associationsIn({ scope, nodes }) {
  const ofKind = (kind) =>
    [...nodes.values()].filter((node) => node.kind === kind).slice(0, WEIGHED[kind]);
  const wanted = [
    ...ofKind("MEMORY").map(({ id }) => ({ argument: "memoryId", type: "ID", value: id })),
    ...ofKind("ENTITY").map(({ label }) => ({ argument: "entity", type: "String", value: label })),
  ];
  if (!wanted.length) return [];
  const parameters = wanted.map(({ type }, n) => `$of${n}: ${type}`);
  const fields = wanted.map(
    ({ argument }, n) => `of${n}: associations(scope: $scope, reach: ANCESTORS,
      ${argument}: $of${n}, kinds: [ENTITIES, MEMORIES, CUE, WARNING], first: 48) { ${ASSOCIATION} }`,
  );
  const values = Object.fromEntries(wanted.map(({ value }, n) => [`of${n}`, value]));
  const query = `query ($scope: String, ${parameters}) { ${fields} }`;
  const found = await request(query, { scope, ...values });
  return Object.values(found).flatMap((page) => page.nodes);
}
