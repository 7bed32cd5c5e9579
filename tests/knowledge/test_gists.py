"""Adding a repeat to a gist gives what recomputing from all the evidence gives."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.knowledge.claims import FactType
from domain.knowledge.gists import EvidenceSummary
from domain.knowledge.timeline import Evidence, timeline
from graph.knowledge import timelines
from tests.support.harness import START

days = st.integers(0, 40).map(lambda n: START + timedelta(days=n))
traits = {
    "value": st.sampled_from(["porto", "ghent"]),
    "object": st.sampled_from(["Porto", "porto"]),
    "negated": st.booleans(),
    "confidence": st.sampled_from([0.6, 0.8, 0.9]),
    "learned_at": days,
    "expires_at": st.none() | days,
}
stories = st.fixed_dictionaries(
    traits | {"ended": st.booleans(), "said_at": days, "since": st.none() | days}
)


def evidence(number, said_at, since=None, **fields):
    return Evidence(
        source=str(number),
        position=f"{said_at.isoformat()} {number:03d}",
        said_at=said_at,
        since=since and min(since, said_at),
        group="g",
        topic="t",
        signature="s",
        subject_id="ana",
        subject="Ana",
        predicate="lives_in",
        type=FactType.RELATIONSHIP,
        **fields,
    )


@given(st.lists(stories, max_size=25), st.fixed_dictionaries(traits), st.fixed_dictionaries(traits))
def test_a_late_repeat_changes_only_the_run_that_it_joins(told, last, repeat):
    def stored(runs):
        return [timelines._properties("id", run, [], gisted=True) for run in runs]

    earlier = [evidence(number, **fields) for number, fields in enumerate(told)]
    earlier.append(evidence(98, START + timedelta(days=41), **last))
    stance = {"value": last["value"], "negated": last["negated"]}
    fresh = evidence(99, START + timedelta(days=42), **repeat | stance)
    extended = [
        EvidenceSummary.of(run).repeated([fresh])
        if run.end is None and run.stance == (fresh.value, fresh.negated)
        else run
        for run in timeline(earlier)
    ]
    assert stored(extended) == stored(timeline([*earlier, fresh]))


@pytest.fixture
def edges_read(monkeypatch):
    counts, stored = [], timelines._stored

    def counted(rows):
        counts.append(sum(len(row["edges"]) for row in rows))
        return stored(rows)

    monkeypatch.setattr(timelines, "_stored", counted)
    return counts


def test_a_repeated_fact_is_not_read_again_in_full(api, server, edges_read):
    def lives(day, city):
        at = (START - timedelta(days=100 - day)).isoformat()
        return {"text": f"I live in {city}.", "speaker": "Ana", "at": at, "id": f"day {day}"}

    def facts():
        return server.cypher(
            "MATCH (f:Fact) WHERE f.scope STARTS WITH $tenant "
            "RETURN f {.*} AS fact, COUNT { (f)<-[:STATES]-() } AS edges ORDER BY f.position",
            tenant=api.tenant,
        )

    api.remember(lives(0, "Ghent"), *(lives(day, "Porto") for day in range(2, 20)))
    api.remember(lives(20, "Porto"))
    api.remember(lives(22, "Porto"), lives(21, "Porto"))
    assert edges_read == [0, 0, 0]
    extended = facts()
    assert [(row["fact"]["support"], row["edges"]) for row in extended] == [(1, 1), (21, 21)]

    api.remember(lives(1, "Porto"))
    assert edges_read[-1] == 22, "an earlier one can move the start"
    api.erase(ids=["day 1"])
    assert facts() == extended

    api.remember(lives(23, "Ghent"))
    assert api.facts() == ["Ana lives_in Ghent"]
    api.erase(ids=[f"day {day}" for day in range(2, 23)])
    assert "porto" not in server.everything_of(api)
