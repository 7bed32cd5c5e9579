"""Whatever happened to a scope, it knows what a fresh one would from the surviving memories."""

from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from domain.knowledge.claims import FactType
from domain.knowledge.timeline import Evidence, timeline
from tests.support.hostile import examples

TEXTS = [
    "Mel lives in Ghent",
    "Melanie moved to Porto last spring",
    "Melissa lives in Leeds",
    "MELANIE speaks Greek",
    "Melanie doesn't live in Porto anymore",
    "Mel used to live in Ghent",
    "I live in Ghent",
    "I moved to Porto yesterday",
    "You live in Leeds",
    "I like tea",
    "I hate tea",
    "Ana Silva works at Fernbank",
    "Ana works at Zentrix",
]
NAMES = st.sampled_from("abcde")
WRITE = st.fixed_dictionaries(
    {
        "externalId": NAMES,
        "text": st.sampled_from(TEXTS),
        "speaker": st.sampled_from(["Ana", "Melanie", "Ben", None]),
        "session": st.sampled_from(["s", "s", None]),
        "at": st.sampled_from(
            [f"{day}T00:00:00Z" for day in ("2023-01-01", "2025-01-01", "2025-07-01")]
        ),
    }
)


def knowledge(api, scope):
    sources = "{ nodes { externalId } }"
    facts = (
        f"subject predicate object negated validFrom validTo support confidence sources {sources}"
    )
    events = "nodes { text type dated participants when { start end } source { externalId } }"
    found = {
        "facts": api.facts(facts, scope=scope, history=True),
        "entities": api.entities(f"name aliases type memories {sources}", scope=scope),
        "events": api(f"query ($s: String) {{ temporalFacts(scope: $s) {{ {events} }} }}", s=scope)[
            "nodes"
        ],
        "memories": api.memories("externalId superseded next { externalId }", scope=scope)["nodes"],
    }
    return {name: sorted(items, key=str) for name, items in found.items()}


@examples(15)
@given(
    st.lists(
        st.one_of(st.lists(WRITE, min_size=1, max_size=3), WRITE.map(lambda w: [w]), NAMES),
        min_size=4,
        max_size=9,
    )
)
def test_writes_revisions_and_erasures_in_any_order(server, steps):
    api, surviving, ids = server.new_tenant(), {}, {}
    for step in steps:
        if isinstance(step, list):
            for memory, stored in zip(step, api.remember(*step, scope="worn"), strict=True):
                surviving[memory["externalId"]], ids[memory["externalId"]] = memory, stored["id"]
        elif surviving.pop(step, None):
            assert api.erase(scope="worn", ids=[ids[step]]) == 1
    api.remember(*surviving.values(), scope="fresh")
    assert knowledge(api, "worn") == knowledge(api, "fresh")


def day(number):
    return datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=100 * number)


@st.composite
def claims(draw):
    found = []
    for index in range(draw(st.integers(1, 7))):
        said, value = draw(st.integers(3, 9)), draw(st.sampled_from("xyz"))
        asserted = draw(st.integers(0, 3)) == 0
        ended = not asserted and draw(st.integers(0, 3)) == 0
        since = draw(st.integers(0, said) if asserted else st.none() | st.integers(0, said))
        until = draw(st.none() | st.integers((since or 0) + 1, 10)) if asserted or ended else None
        found.append(
            Evidence(
                source=str(index),
                position=f"{said} {index}",
                said_at=day(said),
                learned_at=day(said),
                group="",
                topic="",
                signature="",
                subject_id="",
                subject="",
                predicate="",
                value=value,
                object=value,
                type=FactType.RELATIONSHIP,
                negated=not ended and draw(st.integers(0, 3)) == 0,
                since=None if since is None else day(since),
                until=None if until is None else day(until if asserted else min(until, said)),
                ended=ended,
                asserted=asserted,
            )
        )
    return found


@examples(400)
@given(claims(), st.randoms())
def test_a_timeline_ignores_order_loses_nothing_and_holds_one_value_now(evidence, random):
    def summary(runs):
        return [
            (run.stance, run.start, run.end, run.replaced_by, [e.source for e in run.evidence])
            for run in runs
        ]

    runs = timeline(evidence)
    assert summary(timeline(random.sample(evidence, len(evidence)))) == summary(runs)
    assert sorted(e.source for run in runs for e in run.evidence) == [e.source for e in evidence]
    assert all(run.start <= run.end for run in runs if run.start and run.end)
    holding = [run.stance for run in runs if run.end is None]
    assert len(holding) == len(set(holding))
    assert sum(not negated for _, negated in holding) <= 1
    assert not any((value, not negated) in holding for value, negated in holding)
