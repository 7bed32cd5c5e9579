// Decides which scene the graph shows, and keeps its weights current.

import { button, byId, h, hint, load } from "./dom.js";
import { clip } from "./format.js";
import { Graph } from "./graph.js";
import { activationOf, activationScene, associationsIn, latestScene } from "./scenes.js";
import { on, state } from "./state.js";

const WAIT_FOR_ACTIVATION = 700;
const BETWEEN_RECALLS = 2500;

let graph;
let scene = null;
/** This page's last recall: its question, and its activation and answer as they arrive. */
let own = null;
/** While other clients' recalls come faster than they can be watched, only the last one waits. */
const following = { timer: null, waiting: null };

export function startStage() {
  graph = new Graph(byId("canvas"), byId("pointed"));
  byId("fit").onclick = () => graph.fit();
  byId("replay").onclick = () => graph.spread();
  byId("latest").onclick = () => showLatest();
  on("scope", () => {
    own = following.waiting = null;
    graph.clear();
    showLatest();
  });
  on("asking", (query) => (own = { query }));
  on("recalled", onAnswer);
  on("activation", onActivation);
  on("judged", () =>
    own?.answer && own.activation && scene !== own.scene ? showOwn() : reweigh(),
  );
  on("changed", () => (scene?.latest ? showLatest({ quietly: true }) : reweigh()));
}

/** `make` is given the number of nodes that there is room for. */
export function show(make, { quietly = false } = {}) {
  if (!quietly) scene = null;
  const render = async (current) => {
    const next = await make(graph.room);
    next.weigh(await associationsIn(next));
    if (!current()) return null;
    if (quietly && scene && [...next.nodes.keys()].join() === [...scene.nodes.keys()].join()) {
      graph.reweigh(next);
    } else {
      graph.draw(next);
    }
    scene = next;
    byId("title").textContent = clip(scene.title, 200);
    byId("subtitle").textContent = scene.subtitle;
    byId("replay").hidden = scene.query === undefined;
    return scene.nodes.size === 0 && nothingYet();
  };
  return load(byId("curtain"), render, { quietly });
}

export function showActivation(activation) {
  show((room) => activationScene(activation, room));
}

function showLatest(options) {
  show((room) => latestScene(state.scope, room), options);
}

function showOwn() {
  const recall = own;
  show((room) => (recall.scene = activationScene(recall.activation, room, recall.answer.hits)));
}

function onAnswer(answer) {
  if (own?.query !== answer.query) return;
  const recall = Object.assign(own, { answer });
  if (recall.activation) return showOwn();
  setTimeout(() => {
    if (own !== recall || recall.activation) return;
    recall.activation = activationOf(answer);
    showOwn();
  }, WAIT_FOR_ACTIVATION);
}

function onActivation(activation) {
  if (own?.query !== activation.query || own.heard) return follow(activation);
  Object.assign(own, { activation, heard: true });
  const movedOn = own.scene && own.scene !== scene;
  if (own.answer && !movedOn) showOwn();
}

function follow(activation) {
  following.waiting = activation;
  if (following.timer || !activation || !byId("follow").checked) return;
  following.waiting = null;
  showActivation(activation);
  following.timer = setTimeout(() => {
    following.timer = null;
    follow(following.waiting);
  }, BETWEEN_RECALLS);
}

async function reweigh() {
  const weighed = scene;
  // If this fails, the old weights stay until the next change.
  const associations = weighed && (await associationsIn(weighed).catch(() => null));
  if (!associations || weighed !== scene) return;
  scene.weigh(associations);
  graph.reweigh(scene);
}

function nothingYet() {
  return h(
    "div.empty",
    {},
    h("h2", {}, "Nothing is stored in this scope yet"),
    hint(
      "Memories appear as they arrive. For a story to try, start with ",
      h("code", {}, "serve --demo"),
      ".",
    ),
    button(".quiet", () => byId("scope").click(), "Choose another scope"),
  );
}
