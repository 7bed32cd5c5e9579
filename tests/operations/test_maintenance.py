from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.operations.jobs import Cycle
from jobs.scheduler import run_if_due
from jobs.settings import JobSettings
from services.learning import decay
from services.operations import jobs, maintenance
from tests.support.harness import START, together
from tests.support.hostile import examples

TERMS = jobs.JobLimits(timedelta(seconds=30), runs_kept=3)
NOTHING = {"edgesPruned": 0, "edgesPromoted": 0, "orphansCompensated": 0}


def importances(api, **arguments):
    return {m["id"]: m["importance"] for m in api.memories("id importance", **arguments)["nodes"]}


def test_promotion_is_logged_once_and_boosts_the_memories_that_earned_it(api):
    api.remember(*(together("Ana", "Bo", id=id, importance=0.5) for id in "abc"))
    assert api.maintain("edgesPromoted memoriesBoosted") == {
        "edgesPromoted": 1,
        "memoriesBoosted": 2,
    }
    assert api.maintain() == NOTHING
    assert importances(api) == {"a": 0.515, "b": 0.515, "c": 0.5}
    assert api("{ consolidationReport { promoted { count } } }")["promoted"]["count"] >= 1


def test_an_orphan_of_any_tier_is_compensated_once_for_each_orphaning(api, clock):
    api.remember(together("Ana", "Bo", id="m", importance=0.6), together("Bo", "Cy", id="n"))
    clock.advance(days=10)
    api.remember(together("Bo", "Cy"))
    api.maintain()
    assert api.memory("m", "tier") == {"tier": "LONG_TERM"}
    clock.advance(days=5)
    assert api.maintain() == NOTHING | {"edgesPruned": 1, "orphansCompensated": 1}
    clock.advance(days=100)
    assert api.maintain("orphansCompensated") == 2, "those of Cy, and not m again"
    assert api.maintain() == NOTHING
    assert importances(api)["m"] == pytest.approx(0.65)
    api.remember(together("Ana", "Di"))
    clock.advance(days=15)
    api.maintain()
    assert importances(api)["m"] == pytest.approx(0.7)


def test_a_dry_run_changes_nothing_and_foretells_the_real_one(api, clock, server):
    api.remember(*(together(f"One{n}x", f"Two{n}x") for n in range(230)))
    api.remember({"text": "Gone soon", "expiresAt": "2026-02-01T00:00:00Z"})
    fields = "edgesPruned orphansCompensated memoriesPromoted memoriesErased"
    before = server.everything_of(api)
    foretold = api.maintain(fields, dryRun=True, at="2026-03-16T12:00:00Z")
    assert server.everything_of(api) == before
    clock.advance(days=60)
    real = api.maintain(fields)
    assert real == foretold
    assert list(real.values()) == [230, 230, 230, 1]


def test_maintain_refuses_what_it_cannot_do(api, refused):
    with refused("INVALID_INPUT", "dryRun"):
        api.maintain(at="2030-01-01T00:00:00Z")
    with refused("INVALID_INPUT", "100 years"):
        api.maintain(at="9999-01-01T00:00:00Z", dryRun=True)
    with refused("INVALID_INPUT", "ancestor"):
        api.maintain(reach="ALL")
    with refused("FORBIDDEN"):
        api.mint(readOnly=True).maintain()
    assert api.maintain(scope="never/written", cycle="HEAVY") == NOTHING
    assert api("{ scopes { totalCount } }") == {"totalCount": 0}


steps = st.tuples(
    st.sampled_from([0, 1, 5, 30, 170, 400]),
    st.sampled_from(["Ana Bo", "Ana Bo", "Bo Cy", "HELPFUL", "MISLEADING"]),
)


@examples(3)
@given(st.lists(steps, min_size=5, max_size=9))
def test_jobs_run_hourly_once_or_twice_give_the_same_weights(server, history):
    api, clock, scopes = server.new_tenant(), server.clock, ("hourly", "once", "twice", "never")
    clock.now = START
    for scope in scopes:
        api.remember(together("Ana", "Bo", id=scope), scope=scope)
    for hours, action in history:
        # Hour by hour at first, and then in a few strides.
        for stride in [1] * min(hours, 2) + [(hours - 2) / 2] * 2 * (hours > 2):
            clock.advance(hours=stride)
            api.maintain(scope="hourly")
        for scope in scopes:
            if action.isupper():
                api.feedback(action, [scope], query="who", scope=scope)
            else:
                api.remember(together(*action.split()), scope=scope)
    clock.advance(days=3)
    for scope in ("hourly", "once", "twice", "twice"):
        api.maintain(scope=scope)
    hourly, *others = (api.edges("weight tier potentiation fadesAt", scope=s) for s in scopes)
    assert others == [hourly] * 3
    assert all(0 <= edge["weight"] <= 1 for edge in hourly.values())


def runs(api, name):
    found = api("{ jobs { name running runs { startedAt seconds error } } }")
    return next(job for job in found if job["name"] == name)


def test_a_cycle_visits_only_the_scopes_that_are_due(
    api, server, clock, no_other_jobs, monkeypatch
):
    visited, review = [], decay.review_edges
    monkeypatch.setattr(decay, "review_edges", lambda s: visited.append(s.scope.path) or review(s))

    def cycle(**span):
        clock.advance(**span)
        visited.clear()
        server.run(maintenance.run_cycle(Cycle.LIGHT, server.resources))
        return sorted(visited)

    api.remember(together("Ana", "Bo", importance=0), scope="edges")
    api.remember(together("Ana", importance=0), scope="plain")
    assert cycle(hours=1) == ["edges", "plain"]
    assert cycle(hours=1) == []
    assert cycle(days=7) == ["edges"]
    written = "MATCH ()-[e:ASSOCIATED]->() WHERE e.scope STARTS WITH $t RETURN e.weight AS weight"
    assert server.cypher(written, t=api.tenant) == [
        {"weight": api.edges(scope="edges")["Ana - Bo"]}
    ]
    assert cycle(days=30) == ["edges"]
    assert server.cypher(written, t=api.tenant) == cycle(days=30) == []


def test_one_failing_scope_stops_no_other_and_is_on_record(
    api, server, clock, no_other_jobs, monkeypatch
):
    review = decay.review_edges

    async def failing(sweep):
        if sweep.scope.path == "a":
            raise KeyError("a memory's words")
        await review(sweep)

    for scope in "ab":
        api.remember({"id": scope, "text": "noted"}, scope=scope)
    clock.advance(hours=1)
    with monkeypatch.context() as patch:
        patch.setattr(decay, "review_edges", failing)
        assert server.run(jobs.run(server.resources, "light", TERMS))
    assert [api.memory(id, "tier")["tier"] for id in "ab"] == ["WORKING", "SESSION"]
    clock.advance(minutes=5)
    server.run(jobs.run(server.resources, "light", TERMS))
    assert api.memory("a", "tier") == {"tier": "SESSION"}
    job = runs(api, "light")
    assert [run["error"] for run in job["runs"]] == [None, "KeyError"]
    assert not job["running"] and all(run["seconds"] > 0 for run in job["runs"])


def test_the_heavy_cycle_runs_once_a_night_and_makes_up_for_a_missed_one(
    api, server, clock, no_other_jobs
):
    def tried(name, **span):
        clock.advance(**span)
        return server.run(run_if_due(server.resources, name, JobSettings(runs_kept=2)))

    assert [tried("heavy", minutes=0), tried("heavy", seconds=1)] == [True, False]
    assert [tried("heavy", days=1), tried("heavy", days=3), tried("heavy", days=0)] == [
        True,
        True,
        False,
    ]
    assert [tried("light", minutes=0), tried("light", minutes=1), tried("light", minutes=4)] == [
        True,
        False,
        True,
    ]
    assert len(runs(api, "heavy")["runs"]) == 2
