"""A client of graphql-transport-ws, and a second server on the tests' Neo4j."""

import asyncio
import json
import socket
from contextlib import contextmanager
from dataclasses import replace

from websockets.sync.client import connect

from domain.events.events import EventSettings
from graph.core.database import Database
from services.resources import open_resources
from synaptome.http.app import create_app
from synaptome.http.draining import DrainingServer
from tests.support.harness import Api, ApiError

PATIENCE = 60


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def receive(self):
        return json.loads(self.connection.recv(PATIENCE))

    def subscribe(self, document, id="1", **variables):
        self.send(type="subscribe", id=id, payload={"query": document, "variables": variables})

    def next(self):
        """The next item, or the error that came instead."""
        message = self.receive()
        errors = (
            message["payload"] if message["type"] == "error" else message["payload"].get("errors")
        )
        if errors:
            assert message["type"] == "error" or self.receive()["type"] == "complete"
            raise ApiError(errors[0])
        return next(iter(message["payload"]["data"].values()))

    def take(self, count, field="subjectId"):
        return [self.next()[field] for _ in range(count)]


@contextmanager
def socket_of(api, **options):
    url = api.url.replace("http", "ws") + "/graphql"
    with connect(url, subprotocols=["graphql-transport-ws"], proxy=None, **options) as connection:
        client = Socket(connection)
        client.send(type="connection_init", payload={"authorization": f"Bearer {api.key}"})
        assert client.receive()["type"] == "connection_ack"
        yield client


def subscribers(server, api):
    """How many of the tenant's subscriptions have begun on that server."""
    watch = server.resources.hub.watches.get(api.tenant)
    return len(watch.subscribers) if watch else 0


def until(server, condition):
    """Waits on the server's own loop. The protocol doesn't say when a subscription has begun."""

    async def spin():
        async with asyncio.timeout(PATIENCE):
            while not condition():  # noqa: ASYNC110 (there is nothing to be woken by)
                await asyncio.sleep(0)

    server.run(spin())


class Replica:
    """It shares only Neo4j, the models and the clock with `server`."""

    def __init__(self, server, **settings):
        self._first = server
        server.run(self._start(EventSettings(**settings)))

    def client(self, api):
        return Api(self.url, api.key)

    def stop(self):
        self._first.run(self._stop())

    async def _start(self, events):
        first = self._first.resources
        self.resources = await open_resources(
            Database(first.database.settings),
            first.analyser,
            first.limits,
            replace(first.tuning, events=events),
            first.clock,
        )
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        app = create_app(self.resources, self._first.settings)
        self.uvicorn = DrainingServer(app, first.limits.body_bytes)
        self._serving = asyncio.create_task(self.uvicorn.serve([listener]))

    async def _stop(self):
        self.uvicorn.should_exit = True
        await asyncio.wait_for(self._serving, PATIENCE)
        await self.resources.database.aclose()
