from dataclasses import replace
from datetime import timedelta

import pytest

from domain.core.paging import BATCH
from domain.core.scopes import Scope
from domain.events.events import EventSettings
from graph.core.transactions import write_scope
from services.events.events import expire_events, next_expiry
from services.operations.sweep import Sweep
from tests.support.event_log import append, clear, listed, log_event, page
from tests.support.harness import START


def test_filters(api, server, clock):
    append(server, api, "a", "m1", ("MISLED", "m2"))
    clock.advance(days=1)
    append(server, api, "b", ("ARCHIVED", "m1"))
    log_event(api, "deploy")
    own = listed(api)[-1]
    for filter, expected in [
        ({"types": ["HELPED", "MISLED"]}, ["m1", "m2"]),
        ({"types": []}, []),
        ({"subjectId": "m1"}, ["m1", "m1"]),
        ({"names": ["deploy", "other"]}, [own]),
        ({"since": "2026-01-16T14:00:00+02:00"}, ["m1", own]),
        ({"before": "2026-01-16T14:00:00+02:00", "subjectId": "m1"}, ["m1"]),
    ]:
        assert listed(api, filter=filter) == expected
        assert page(api, filter=filter)["totalCount"] == len(expected)


def test_a_callers_own_event(api):
    data = {"version": "2.1", "hosts": ["é", None, 3]}
    logged = log_event(api, "deploy", data, scope="ops")
    assert (logged["type"], logged["scope"], logged["data"]) == ("CUSTOM", "ops", data)
    (node,) = page(api)["nodes"]
    assert (node["name"], node["data"], node["cursor"]) == ("deploy", data, logged["cursor"])
    assert page(api)["pageInfo"]["endCursor"] == logged["cursor"]


def test_a_callers_event_is_redacted(api, server):
    log_event(api, "login", {"user": "ana", "password": "hunter2hunter2"})
    assert listed(api, "data")[0]["user"] == "ana"
    assert "hunter2" not in server.everything_of(api)


def test_what_is_refused(api, server, refused):
    pinned, reader, other = api.mint(pin="a"), api.mint(readOnly=True), server.new_tenant()
    backwards = {"since": "2026-02-01", "before": "2026-01-01"}
    for code, attempt in [
        ("INVALID_INPUT", lambda: log_event(api, " ")),
        ("LIMIT_EXCEEDED", lambda: log_event(api, "big", "x" * 70_000)),
        ("FORBIDDEN", lambda: log_event(pinned, "x", scope="b")),
        ("FORBIDDEN", lambda: log_event(reader, "x")),
        ("FORBIDDEN", lambda: clear(reader)),
        ("FORBIDDEN", lambda: clear(pinned, scope="")),
        ("INVALID_INPUT", lambda: clear(api, scope="a", reach="ALL")),
        ("INVALID_INPUT", lambda: page(api, filter=backwards)),
        ("INVALID_INPUT", lambda: page(api, after="ZXZlbnRzOng=")),
        ("INVALID_INPUT", lambda: page(api, after=log_event(other, "x")["cursor"])),
        ("FORBIDDEN", lambda: pinned('{ learningStats(scope: "b") { events } }')),
        ("LIMIT_EXCEEDED", lambda: api("{ consolidationReport(limit: 201) { faded { count } } }")),
    ]:
        with refused(code):
            attempt()


def test_erasing_by_pattern_takes_callers_events(api, server):
    log_event(api, 'met "Wendeline"')
    log_event(api, "visit", {"notes": ['saw "Wendeline"']}, scope="a")
    log_event(api, "visit", {'"Wendeline"': 1}, scope="a")
    log_event(api, "kept", {"who": "Bruno"}, scope="a")
    selection = {"pattern": '"Wendeline"', "reach": "SUBTREE"}
    assert api.erase("events", **selection, filter={"tags": ["x"]}) == 0
    assert api.erase("events", **selection, dryRun=True) == 3
    assert api.erase("events", **selection) == 3
    assert listed(api, "name") == ["kept"]
    assert "wendeline" not in server.everything_of(api)


def test_clearing(api, server, clock):
    for path in ("", "a", "ab"):
        append(server, api, path, f"/{path}")
    append(server, api, "a/b", *map(str, range(BATCH + 1)))
    clock.advance(hours=1)
    append(server, api, "a/b", "new")
    assert clear(api, scope="a", reach="SUBTREE", before=clock().isoformat()) == BATCH + 2
    assert listed(api) == ["/", "/ab", "new"]
    assert clear(api) == 1
    assert listed(api) == ["/ab", "new"]


def test_a_cursor_is_told_of_a_hole_that_opened_in_front_of_it(api, server, refused):
    for path, subject in [("a", "1"), ("b", "2"), ("a", "3")]:
        append(server, api, path, subject)
    first, second, _ = listed(api, "cursor")
    clear(api, scope="b")
    with refused("CURSOR_EXPIRED"):
        page(api, after=first)
    assert listed(api, after=first, scope="a") == listed(api, after=second) == ["3"]
    assert listed(api, after=listed(api, "cursor")[0]) == ["3"]


@pytest.mark.parametrize(
    ("days", "dry", "left"), [(90, False, 1), (90, True, 202), (0, False, 202)]
)
def test_retention(api, server, clock, days, dry, left):
    append(server, api, "a", *map(str, range(201)))
    clock.advance(seconds=1)
    append(server, api, "a", "young")
    settings, scope = EventSettings(retention_days=days), Scope(api.tenant, "a")
    resources = replace(server.resources, tuning=replace(server.resources.tuning, events=settings))

    def due(scope):
        return server.run(
            write_scope(resources.database, scope, clock, lambda held: next_expiry(held, settings))
        )

    assert due(scope) == (START + timedelta(days=90) if days else None)
    assert due(Scope(api.tenant, "empty")) is None
    server.run(expire_events(Sweep(resources, scope, START + timedelta(days=90), dry)))
    assert page(api)["totalCount"] == left


@pytest.fixture
def history(api, server, clock):
    append(server, api, "a", ("EDGE_FORMED", "e0"))
    clock.advance(days=1)
    append(server, api, "a", ("EDGE_STRENGTHENED", "e1"), "m1", ("EDGE_STRENGTHENED", "e2"))
    clock.advance(days=2)
    append(server, api, "a/b", ("EDGE_STRENGTHENED", "e1"), ("MISLED", "m2"), ("EDGE_PRUNED", "e0"))
    append(server, api, "other", "m3")
    return api


def test_the_consolidation_report(history):
    report = history("""{ consolidationReport(scope: "a", reach: SUBTREE, since: "2026-01-16", limit: 2) {
        strengthened { count subjectIds byType { type count subjectIds } }
        formed { count subjectIds } weakened { subjectIds } pruned { subjectIds } } }""")
    assert report == {
        "strengthened": {
            "count": 4,
            "subjectIds": ["e1", "e2"],
            "byType": [
                {"type": "EDGE_STRENGTHENED", "count": 3, "subjectIds": ["e1", "e2"]},
                {"type": "HELPED", "count": 1, "subjectIds": ["m1"]},
            ],
        },
        "formed": {"count": 0, "subjectIds": []},
        "weakened": {"subjectIds": ["m2"]},
        "pruned": {"subjectIds": ["e0"]},
    }


def test_learning_stats(history):
    document = """query ($before: DateTime) { learningStats(scope: "a", reach: SUBTREE, before: $before) {
        events byType { type count } feedback { helped misled accessed } perDay { day count }
        firstEventAt lastEventAt } }"""
    stats = history(document)
    assert stats.pop("byType")[0] == {"type": "EDGE_STRENGTHENED", "count": 3}
    assert stats == {
        "events": 7,
        "feedback": {"helped": 1, "misled": 1, "accessed": 0},
        "perDay": [
            {"day": "2026-01-15", "count": 1},
            {"day": "2026-01-16", "count": 3},
            {"day": "2026-01-18", "count": 3},
        ],
        "firstEventAt": "2026-01-15T12:00:00+00:00",
        "lastEventAt": "2026-01-18T12:00:00+00:00",
    }
    empty = history(document, before="2026-01-15")
    assert (empty["events"], empty["perDay"], empty["lastEventAt"]) == (0, [], None)
