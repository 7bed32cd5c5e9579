import io
import json
import logging
import re
import subprocess
import sys

import pytest

from graph.memories import memories
from synaptome.http import app
from synaptome.logs import JsonFormatter
from synaptome.mcp_api.search import Recall
from tests.support.harness import eventually
from tests.support.sockets import socket_of

SECRET = "mar" + "zipan"


class Log(io.StringIO):
    def entries(self):
        return [json.loads(line) for line in self.getvalue().splitlines()]


@pytest.fixture
def log(caplog):
    """Every logger at debug, the libraries' too, which is more than any setting allows."""
    caplog.set_level(logging.DEBUG, "uvicorn.error")  # A replica raises it for the process.
    caplog.set_level(logging.DEBUG)
    handler = logging.StreamHandler(Log())
    handler.setFormatter(JsonFormatter())
    logging.root.addHandler(handler)
    yield handler.stream
    logging.root.removeHandler(handler)


@pytest.fixture
def own(log):
    """The product's lines for a request. The last may be written after the reply."""

    def lines(request_id):
        def written():
            ours = ("graphql_api", "services", "synaptome", "extraction")
            return [
                e
                for e in log.entries()
                if e.get("request_id") == request_id and e["logger"].startswith(ours)
            ]

        return eventually(written)

    return lines


def call_tool(api, name, **arguments):
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": name, "arguments": arguments},
    }
    return api.http.post(
        "/mcp", json=call, headers={"Accept": "application/json, text/event-stream"}
    )


async def failing(*_, **__):
    raise KeyError(SECRET) from ValueError(SECRET)


def test_an_operation_has_one_line(api, own):
    key_id = api("{ keys { nodes { id } } }")["nodes"][0]["id"]
    reply = api.post("query Mine { alias: memories { totalCount } }")
    (line,) = own(reply.headers["X-Request-Id"])
    assert line.pop("duration_ms") > 0
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]{12}\+00:00", line.pop("time"))
    assert line == {
        "level": "info",
        "logger": "graphql_api.extensions",
        "message": "operation",
        "type": "query",
        "fields": ["memories"],
        "outcome": "OK",
        "request_id": reply.headers["X-Request-Id"],
        "tenant": api.tenant,
        "key_id": key_id,
    }


@pytest.mark.parametrize("offered", ["", "two words", "é".encode(), "x" * 65, 'a"b'])
def test_an_ill_formed_id_is_replaced(api, offered):
    reply = api.http.get("/healthz", headers={"X-Request-Id": offered})
    assert re.fullmatch("[0-9a-f]{16}", reply.headers["X-Request-Id"])


def test_every_way_in_carries_the_callers_id(api, own):
    api.http.headers["X-Request-Id"] = "by-mcp"
    assert call_tool(api, "remember", text="Noted").headers["X-Request-Id"] == "by-mcp"
    assert own("by-mcp")[0]["fields"] == ["remember"]

    api.http.get("/export", headers={"X-Request-Id": "by-route"})
    (line,) = own("by-route")
    assert (line["route"], line["status"], line["tenant"]) == ("/export", 200, api.tenant)

    api.http.post("/graphql", headers={"X-Request-Id": "keyless", "Authorization": "none"})
    (line,) = own("keyless")
    assert line["status"] == 401
    assert "tenant" not in line

    with socket_of(api, additional_headers={"X-Request-Id": "by-socket"}) as socket:
        assert socket.connection.response.headers["X-Request-Id"] == "by-socket"
        socket.subscribe("{ memories { totalCount } }")
        socket.next()
        (line,) = own("by-socket")
    assert (line["fields"], line["outcome"], line["tenant"]) == (["memories"], "OK", api.tenant)


@pytest.mark.parametrize(
    ("place", "request_of"),
    [
        ((memories, "in_order"), lambda api: api.post("{ memories { nodes { id } } }")),
        ((Recall, "run"), lambda api: call_tool(api, "recall", query="anything")),
        ((app, "is_ready"), lambda api: api.http.get("/readyz")),
    ],
    ids=["resolver", "tool", "route"],
)
def test_an_internal_error_names_its_request(api, log, own, monkeypatch, place, request_of):
    monkeypatch.setattr(*place, failing)
    reply = request_of(api)
    request_id = reply.headers["X-Request-Id"]
    assert "INTERNAL" in reply.text
    assert request_id in reply.text
    (traceback,) = (line["traceback"] for line in own(request_id) if line["level"] == "error")
    assert re.fullmatch("(?s)KeyError.*in failing.*Caused by ValueError", traceback)
    assert SECRET not in reply.text + log.getvalue()


def test_no_key_or_text_reaches_the_log(api, log, break_embedder):
    api.remember(f"Ana likes {SECRET}", scope=SECRET)
    api.post(f'query {SECRET} {{ {SECRET}: recall(query: "{SECRET}") {{ {SECRET} }} }}')
    api.http.get(f"/{SECRET}?key={api.key}", headers={"X-Request-Id": api.key})
    api.http.post("/mcp", json={"jsonrpc": "2.0", "method": SECRET, "params": SECRET})
    call_tool(api, "recall", query=SECRET, scope=SECRET)
    with socket_of(api) as socket:
        socket.subscribe(f'{{ recall(query: "{SECRET}") {{ keywordOnly }} }}')
        socket.next()
    break_embedder(SECRET)
    api.remember(f"More {SECRET}")

    loggers = {entry["logger"].partition(".")[0] for entry in log.entries()}
    assert loggers >= {"neo4j", "uvicorn", "websockets", "httpx", "mcp", "extraction"}
    assert SECRET not in log.getvalue()
    assert api.key[4:20] not in log.getvalue()


NOISY_PROCESS = """
import asyncio, logging, os, threading, warnings
from synaptome.logs import set_up_logging
from synaptome.settings import load_settings

def fail(*_):
    raise KeyError(secret)

async def forgotten():
    fail()

async def forget():
    asyncio.create_task(forgotten())
    await asyncio.sleep(0)

secret = os.environ["SECRET"]
set_up_logging(load_settings())
logging.getLogger("services.any").info("routine", extra={"details": {"fields": ["a", "b"]}})
logging.getLogger("httpx").info("chatter")
logging.getLogger("uvicorn.error").warning(f"About {secret}")
warnings.warn(secret)
asyncio.run(forget())
type("Doomed", (), {"__del__": fail})()
threading.Thread(target=fail).start()
"""


@pytest.mark.parametrize("level", [None, "debug"])
def test_what_python_itself_reports_is_safe_too(level, monkeypatch):
    monkeypatch.setenv("SECRET", SECRET)
    monkeypatch.setenv("SYNAPTOME_LOG_LEVEL", level or "")
    ran = subprocess.run(
        [sys.executable, "-c", NOISY_PROCESS], capture_output=True, text=True, check=True
    )
    assert ("INFO services.any: routine fields=a,b\n" in ran.stderr) == bool(level)
    assert ran.stderr.count("\nKeyError\n") == 3
    assert "UserWarning at" in ran.stderr
    assert "WARNING uvicorn.error: " in ran.stderr
    assert "httpx" not in ran.stderr
    assert SECRET not in ran.stderr
