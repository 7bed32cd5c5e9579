"""Whose day "yesterday" is, and which month 4/5 is in."""

from datetime import UTC, datetime

import pytest

from domain.core.calendars import DateOrder
from synaptome_client import Synaptome
from tests.support.calls import call_tool
from tests.support.commands import as_json, point_at, printed
from tests.support.transfers import exported, imported, mutate

EVENING_IN_CALIFORNIA = datetime(2026, 1, 16, 2, 2, tzinfo=UTC)
SURGERY, OPTICIAN = "My surgery is on 4/5/2027", "I saw the optician yesterday."


def starts(api, text, scope=None, **fields):
    (stored,) = api.remember({"text": text, **fields}, scope=scope, fields="dates { start }")
    return [each["start"] for each in stored["dates"]]


@pytest.fixture
def evening(clock):
    clock.now = EVENING_IN_CALIFORNIA


@pytest.mark.parametrize("given", [{}, {"at": "2026-01-16T02:02Z"}, {"at": "2026-01-15T18:02"}])
def test_a_scopes_zone_is_inherited_and_a_calls_outranks_it(api, evening, given):
    mutate(api, 'setCalendar(scope: "us", timeZone: "America/Los_Angeles") { timeZone }')
    api.http.headers["X-Synaptome-Device-Zone"] = "Asia/Tokyo"
    assert starts(api, OPTICIAN, "us/ana", **given) == ["2026-01-14"]
    assert starts(api, OPTICIAN, "elsewhere") == ["2026-01-15"]
    api.http.headers["X-Synaptome-Time-Zone"] = "+09:00"
    assert starts(api, OPTICIAN, "us/ana") == ["2026-01-15"]


def test_an_offset_that_was_given_is_kept_and_a_retry_is_no_conflict(api):
    turn = {"id": "m", "text": OPTICIAN, "at": "2026-01-16T02:02Z"}
    api.remember(turn)
    api.http.headers["X-Synaptome-Time-Zone"] = "America/Los_Angeles"
    assert api.remember(turn, fields="revision") == [{"revision": 1}]
    assert starts(api, OPTICIAN, at="2026-01-16T11:02+09:00") == ["2026-01-15"]


def test_the_shell_and_the_client_send_their_own_zone(api, evening, monkeypatch):
    point_at(monkeypatch, api)
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "America/Los_Angeles")
    for day, dish in ((13, "noodles"), (14, "soup"), (15, "tacos")):
        printed("remember", "--at", f"2026-01-{day}T12:30", f"I had {dish} for lunch")
    first = as_json("recall", "What did I have for lunch yesterday?")["hits"][0]
    assert first["excerpt"] == "I had soup for lunch"
    with Synaptome(api.url, api.key) as client:
        assert client.remember(OPTICIAN).at.isoformat() == "2026-01-15T18:02:00-08:00"
        assert client.with_calendar("Asia/Tokyo").remember(OPTICIAN).at.day == 16


def test_mcp_takes_the_headers(api, evening):
    api.http.headers["X-Synaptome-Time-Zone"] = "America/Los_Angeles"
    call_tool(api, "", "remember", {"text": OPTICIAN})
    assert api.memories("dates { start }")["nodes"] == [{"dates": [{"start": "2026-01-14"}]}]


def test_an_unknown_order_gives_both_readings_and_dates_no_event(api):
    assert sorted(starts(api, SURGERY)) == ["2027-04-05", "2027-05-04"]
    assert not any(each["dated"] for each in api("{ temporalFacts { nodes { dated } } }")["nodes"])


def test_an_order_reaches_memories_questions_and_exports(api, server, tmp_path):
    mutate(api, "setCalendar(dateOrder: DMY) { dateOrder }")
    assert starts(api, SURGERY) == ["2027-05-04"]
    api.remember("My audit is on 5 April 2027")
    assert api.recalled("What is on 4/5/2027?")[0] == SURGERY
    assert api.recalled("What is on 5/4/2027?")[0] == "My audit is on 5 April 2027"
    other = server.new_tenant()
    imported(other, None, exported(api, "", tmp_path / "all.jsonl"))
    assert starts(other, SURGERY) == ["2027-05-04"]


def test_an_imports_order_reaches_its_texts(api, monkeypatch, tmp_path):
    point_at(monkeypatch, api)
    (file := tmp_path / "notes.csv").write_text(f"text\n{SURGERY}\n")
    printed("import", file, "--date-order", "dmy")
    assert api.memories("dates { start }")["nodes"] == [{"dates": [{"start": "2027-05-04"}]}]


@pytest.mark.parametrize(
    ("text", "order", "days"),
    [
        ("It is on 25/12/2026 or 4/5/2027", None, ["2026-12-25", "2027-05-04"]),
        ("It is on Tuesday 4/5/2027", None, ["2027-05-04"]),
        ("It is on 4.5.2027", DateOrder.MDY, ["2027-05-04"]),
        ("It is on 5/5/2027", None, ["2027-05-05"]),
        ("It is on 2027/4/5", DateOrder.DMY, ["2027-04-05"]),
        ("It is on 24/05/04", DateOrder.YMD, ["2024-05-04"]),
        ("It is on 24/05/04", None, ["2004-05-24", "2024-05-04"]),
        ("It will be on 4/5", None, ["2024-04-05", "2024-05-04"]),
    ],
)
def test_what_settles_the_order(read, text, order, days):
    assert [str(each.span.start) for each in read(text, order=order).dates] == days


@pytest.mark.parametrize(
    ("header", "message"),
    [("X-Synaptome-Time-Zone", "no time zone"), ("X-Synaptome-Date-Order", "no date order")],
)
@pytest.mark.parametrize("value", ["Mars/Olympus", "../../etc/passwd", "+99:00", "Europe"])
def test_a_wrong_calendar_is_refused(api, refused, header, message, value):
    api.http.headers[header] = value
    with refused("INVALID_INPUT", message):
        api.remember(OPTICIAN)
