"""Servers that crash, freeze, lose connections and fill their disk, on a Neo4j of their own."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from functools import partial

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from benchmarks.faults.proxy import BoltProxy
from benchmarks.faults.servers import eventually, pair_in
from benchmarks.faults.trial import run_trial
from domain.core.errors import Unavailable
from graph.core.database import Database
from synaptome.operations.backend import connection_of
from tests.support.harness import Api
from tests.support.sockets import socket_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It limits another process's files")

LOCK = "MATCH (s:Scope) WHERE s.key ENDS WITH '/drain/' SET s.locked = true REMOVE s.locked"
BLOCKED = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with pair_in(tmp_path_factory.mktemp("faults")) as pair:
        yield pair


def api_of(server, pair):
    return Api(server.running.url, pair.owner.key)


def with_database(pair, work, **settings):
    async def connected():
        connection = connection_of(pair.owner.running).model_copy(update=settings)
        async with aclosing(Database(connection)) as database:
            return await work(database)

    return asyncio.run(connected())


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def withstands(pair, *kinds):
    trial = run_trial(pair, kinds, writes=120, seed=1)
    assert (trial.findings, trial.wrong_errors, trial.false_greens) == ([], [], 0)
    assert [fault.kind for fault in trial.faults if not trial.failed_during(fault)] == []
    assert "Traceback" not in pair.owner.output + pair.guest.output
    api = api_of(pair.owner, pair)
    eventually(lambda: {index["state"] for index in api("{ indexes { state } }")} == {"ONLINE"}, 60)


def test_cuts_a_freeze_and_a_crash_lose_nothing(pair):
    withstands(pair, "cut_commits", "freeze_neo4j", "kill_neo4j")


@pytest.mark.slow
def test_a_full_disk_and_a_killed_server_lose_nothing(tmp_path):
    with pair_in(tmp_path) as pair:
        # What a first start fetched is enough for every later one.
        for source in ("MAVEN", "CONDA", "HUB"):
            pair.owner.variables[f"SYNAPTOME_FETCH_{source}_MIRROR"] = "none"
        withstands(pair, "fill_disk", "kill_owner")
        assert "Stopping a Neo4j that was left behind" in pair.owner.output
        api = api_of(pair.owner, pair)
        assert api("{ keys { totalCount } }") == {"totalCount": 1}
        assert api.http.get("/explorer/libraries/cytoscape.min.js").status_code == 200


@pytest.mark.parametrize("lands", [True, False])
def test_a_commit_that_is_cut_is_not_sent_again(pair, lands):
    async def count(database):
        return (await database.run("read_store"))[0]["store"].get("probes", 0)

    async def write(database):
        before = await count(database)
        proxy.cuts.append(lands)
        with pytest.raises(Unavailable, match="may or may not have been stored"):
            await database.write(lambda transaction: transaction.run("probe_disk"))
        return await count(database) - before

    with BoltProxy(pair.owner.running.neo4j_uri) as proxy:
        assert with_database(pair, write, uri=proxy.url, silence_seconds=60) == lands


class Held(BoltProxy):
    """Nothing reaches Neo4j until it is `released`."""

    released = False

    def forward(self, data, client, server):
        eventually(lambda: self.released)
        super().forward(data, client, server)


def test_a_neo4j_at_work_is_waited_for_and_an_idle_one_is_not(pair):
    async def ask(database):
        looks = []

        def is_busy():
            looks.append(True)
            proxy.released = len(looks) >= 4
            return True

        with pytest.raises(Unavailable, match="is not answering"):
            await database.run("ping")
        proxy.released, database.watchdog.is_busy = True, lambda: True
        await asyncio.to_thread(eventually, lambda: not database.watchdog.outage)
        proxy.released, database.watchdog.is_busy = False, is_busy
        return await database.run("ping")

    with Held(pair.owner.running.neo4j_uri) as proxy:
        assert with_database(pair, ask, uri=proxy.url, silence_seconds=0.5) == [{"alive": 1}]


def test_writes_wait_for_a_lost_constraint_which_the_servers_build_again(pair, refused):
    def cypher(*statements):
        async def run(database):
            return [await database.run_text(each) for each in statements][-1]

        return with_database(pair, run)

    def is_refused(api):
        probe = {"query": 'mutation { logEvent(name: "probe") { type } }'}
        errors = api.http.post("/graphql", json=probe).json().get("errors", [])
        assert {error["extensions"]["code"] for error in errors} <= {"UNAVAILABLE"}
        return bool(errors)

    apis = [api_of(server, pair) for server in (pair.owner, pair.guest)]
    cypher("DROP CONSTRAINT job_name", "CREATE (:Job {name: 'twin'}), (:Job {name: 'twin'})")
    assert (pair.owner.ready(), pair.guest.ready()) == (False, False)
    for api in apis:
        eventually(partial(is_refused, api))
        with refused("UNAVAILABLE", "index is being built"):
            api.remember("Too early", scope="constraint")
        assert api.texts(scope="constraint") == []
    cypher("MATCH (job:Job {name: 'twin'}) DELETE job")
    eventually(lambda: pair.owner.ready() and pair.guest.ready())
    assert cypher("SHOW CONSTRAINTS YIELD name WHERE name = 'job_name'") == [{"name": "job_name"}]
    assert not any(map(is_refused, apis))


def test_sigterm_finishes_requests_and_tells_subscribers(pair, refused):
    api, process = api_of(pair.guest, pair), pair.guest.process
    cursor = api("{ eventCursor }")
    (first,) = api.remember("Before the signal", scope="drain")

    async def stop_while_a_write_waits(database):
        async def hold(transaction):
            await transaction._transaction.run(LOCK)
            writing = pool.submit(api.remember, "During the signal", scope="drain")
            while not await database.run_text(BLOCKED):
                assert not writing.done(), writing.result()
            process.terminate()
            eventually(lambda: not pair.guest.ready())
            with refused("UNAVAILABLE", "stopping"):
                api.remember("After the signal", scope="drain")
            assert api.http.get("/healthz").is_success
            assert not writing.done()
            return writing

        return await database.write(hold)

    with socket_of(api) as subscriber, ThreadPoolExecutor(1) as pool:
        events = """subscription ($after: String) {
            events(scope: "drain", after: $after, filter: {types: [REMEMBERED]}) { subjectId } }"""
        subscriber.subscribe(events, after=cursor)
        assert subscriber.take(1) == [first["id"]]
        assert with_database(pair, stop_while_a_write_waits).result()
        with pytest.raises(ConnectionClosed, match="1012"):
            subscriber.take(2)
    assert process.wait(120) == 0
    assert api_of(pair.owner, pair).texts(scope="drain") == [
        "Before the signal",
        "During the signal",
    ]


@pytest.mark.slow
def test_a_neo4j_that_stays_frozen_is_replaced_and_sigterm_stops_that_one(pair, refused):
    api, frozen = api_of(pair.owner, pair), pair.owner.neo4j
    frozen.suspend()
    with refused("UNAVAILABLE", "is not answering"):
        api.recall("anything")
    assert (api.http.get("/healthz").is_success, pair.owner.ready()) == (True, False)
    eventually(pair.owner.ready)
    replacement = pair.owner.neo4j
    assert (has_ended(frozen), has_ended(replacement)) == (True, False)
    assert pair.owner.stop() == 0
    assert has_ended(replacement)
