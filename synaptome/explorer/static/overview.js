// The scope's counts, what is about to fade, and the jobs.

import { request } from "./api.js";
import { button, byId, figureGrid, h, hint, load, meter, rows } from "./dom.js";
import { count, DAY, day, number, percent, time } from "./format.js";
import { memoryRow } from "./links.js";
import { on, state } from "./state.js";

const DAYS_AHEAD = 30;
const LARGE_SCOPE = 10_000;
const PAUSE_PER_WORK = 10;
const BETWEEN_JOB_CHECKS = 30_000;

const SIZE =
  "query ($scope: String) { scopes(scope: $scope, first: 1) { nodes { path memoryCount } } }";
const COUNTS = `query ($scope: String) {
  stats(scope: $scope) { memories entities sessions pending }
  factStats(scope: $scope) { holding }
  graphStats(scope: $scope) { associations archived }
}`;
const FADING = `query ($scope: String, $then: DateTime) {
  memories(scope: $scope, order: WEAKEST_FIRST, first: 3, filter: { archived: false, pinned: false }) {
    nodes { id text strength later: strength(at: $then) }
  }
}`;
const JOBS = "{ jobs { name running runs { startedAt error } } }";

let pause = null;
let stale = false;

export function startOverview() {
  on("scope", () => refresh(false));
  on("changed", () => (pause ? (stale = true) : refresh(true)));
  load(byId("jobs"), jobs);
  setInterval(
    () => document.hidden || load(byId("jobs"), jobs, { quietly: true }),
    BETWEEN_JOB_CHECKS,
  );
}

/** Counting reads the whole scope, so the longer it took, the longer the pause. */
async function refresh(quietly) {
  const started = performance.now();
  const mine = (pause = Symbol());
  stale = false;
  await Promise.all([
    load(byId("counts"), counts, { quietly }),
    load(byId("fading"), fadingUnlessLarge, { quietly }),
  ]);
  setTimeout(
    () => {
      if (pause !== mine) return;
      pause = null;
      if (stale) refresh(true);
    },
    PAUSE_PER_WORK * (performance.now() - started),
  );
}

async function counts() {
  const { stats, factStats, graphStats } = await request(COUNTS, { scope: state.scope });
  const totals = {
    memories: stats.memories,
    entities: stats.entities,
    facts: factStats.holding,
    associations: graphStats.associations,
    sessions: stats.sessions,
    archived: graphStats.archived,
  };
  const figures = Object.entries(totals).map(([name, total]) => [name, number(total)]);
  return [
    figureGrid(figures),
    stats.pending > 0 && hint(`${number(stats.pending)} still pending.`),
  ];
}

async function fadingUnlessLarge() {
  const { scope } = state;
  const [found] = (await request(SIZE, { scope })).scopes.nodes;
  if (found?.path !== scope || found.memoryCount < LARGE_SCOPE) return fading();
  const label = `Look through ${count(found.memoryCount, "memory", "memories")}`;
  return button(".quiet", () => load(byId("fading"), fading), label);
}

async function fading() {
  const { scope } = state;
  const { memories } = await request(FADING, {
    scope,
    then: new Date(Date.now() + DAYS_AHEAD * DAY),
  });
  const row = (memory) =>
    memoryRow(memory, scope, [
      meter(memory.later),
      `${percent(memory.strength)} now, ${percent(memory.later)} in ${DAYS_AHEAD} days`,
    ]);
  return memories.nodes.length ? rows(memories.nodes.map(row)) : hint("Nothing.");
}

async function jobs() {
  const listed = (await request(JOBS)).jobs.map((job) => [
    h("dt", {}, job.name),
    h(job.runs[0]?.error ? "dd.failed" : "dd", {}, lastRun(job)),
  ]);
  return h("dl.pairs", {}, listed);
}

function lastRun({ running, runs: [last] }) {
  if (running) return "running";
  if (!last) return "not run yet";
  const when = day(last.startedAt) === day(Date.now()) ? time(last.startedAt) : day(last.startedAt);
  return last.error ? `failed ${when}: ${last.error}` : `ran ${when}`;
}
