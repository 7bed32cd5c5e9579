import asyncio
import socket
from dataclasses import replace
from datetime import timedelta

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from graph.core.database import Database
from services.core.metrics import Metrics
from services.operations import jobs, store_metrics
from synaptome.http.app import create_app
from synaptome.settings import load_settings
from tests.support.harness import eventually
from tests.support.plans import operators
from tests.support.sockets import socket_of, until

TOKEN = "a-token-for-scrapes"
TERMS = jobs.JobLimits(timedelta(seconds=30), 5)


class Scrape:
    """Calling it gives a sample's value, by its name and its labels' values in their order."""

    def __init__(self, reply):
        assert reply.status_code == 200
        self.text = reply.text
        self.samples = {
            (sample.name.removeprefix("synaptome_"), *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(self.text)
            for sample in family.samples
        }

    def __call__(self, *key):
        return self.samples.get(key, 0)


@pytest.fixture
def scrape(api, monkeypatch):
    monkeypatch.setattr(store_metrics, "_PATIENCE_SECONDS", 60)
    return lambda: Scrape(api.http.get("/metrics"))


@pytest.fixture
def grown(scrape):
    """Each call returns by how much any sample has grown since the test began."""
    before = scrape()

    def since():
        after = scrape()
        return lambda *key: after(*key) - before(*key)

    return since


def get_metrics(server, resources=None, headers=None, **settings):
    app = create_app(resources or server.resources, load_settings(**settings))

    async def get():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return await client.get("http://localhost/metrics", headers=headers)

    return server.run(get())


def test_operations_are_counted_by_field_and_outcome(api, grown):
    api.remember("Ana lives in Porto")
    api.recall("Who counts operations?")
    api.recall("Who counts operations?")
    api.post('{ recall(query: "x", limit: -1) { keywordOnly } }')
    api.post(
        "{ ...A } fragment A on Query { memories { totalCount } ... { scopes { totalCount } } }"
    )
    api.post("{ ...A } fragment A on Query { keys { totalCount } ...A }")
    api.post("{ broken")
    api.post("{ " + "a { " * 99 + "b" + " }" * 100)
    api.http.post("/graphql", headers={"Authorization": "none"})
    by = grown()
    assert by("operations_total", "remember", "OK") == 1
    assert by("operations_total", "recall", "OK") == 2
    assert by("operations_total", "recall", "INVALID_INPUT") == 1
    assert by("operations_total", "memories", "OK") == by("operations_total", "scopes", "OK") == 1
    assert by("operations_total", "keys", "INVALID_INPUT") == 1
    assert by("operations_total", "none", "INVALID_INPUT") == 1
    assert by("operations_total", "none", "LIMIT_EXCEEDED") == 1
    assert by("http_requests_total", "/graphql", "401") == 1
    assert by("operation_seconds_count", "recall") == 3
    assert by("operation_seconds_count", "several") == 1
    for stage in ("keyword", "embedding", "vector", "ranking", "reading"):
        assert by("stage_seconds_count", stage, "recall") == 2
    for stage in ("analysis", "commit", "storing", "knowledge"):
        assert 0 < by("stage_seconds_sum", stage, "write") < by("operation_seconds_sum", "remember")
    assert by("cache_hits_total", "query_vectors") == by("cache_misses_total", "query_vectors") == 1


def test_no_label_is_a_callers_choice(api, scrape):
    api.remember("The walrus sleeps", scope="walrus")
    api.post('query walrus { walrus: recall(query: "walrus", scope: "walrus") { keywordOnly } }')
    api.post("{ walrus }")
    api.http.get("/walrus")
    api.http.get("/explorer/walrus")
    text = scrape().text
    assert 'route="/explorer/{name}"' in text
    assert not [word for word in ("walrus", api.key, api.tenant) if word in text]


def test_failures_pending_memories_and_jobs(api, server, clock, scrape, break_embedder):
    clock.advance(days=1)
    server.run(jobs.run(server.resources, "pending", TERMS))
    before = scrape()
    mend = break_embedder("narwhal")
    api.remember("A narwhal swims")
    assert scrape()("items", "memories") == before("items", "memories")
    clock.advance(minutes=1)
    during = scrape()
    for key in [
        ("extraction_failures_total", "embedder"),
        ("pending_memories",),
        ("items", "memories"),
    ]:
        assert during(*key) == before(*key) + 1

    mend()
    clock.advance(minutes=1)
    assert server.run(jobs.run(server.resources, "pending", TERMS))
    after = scrape()
    assert after("pending_memories") <= before("pending_memories")
    assert after("job_runs_total", "pending", "OK") == before("job_runs_total", "pending", "OK") + 1
    assert after("job_seconds_sum", "pending") > before("job_seconds_sum", "pending")
    assert 0 < after("job_last_success_timestamp_seconds", "pending") - clock().timestamp() < 60


def test_a_failed_job_is_counted_and_is_no_success(server, grown, scrape, clock, monkeypatch):
    async def failing(_):
        raise RuntimeError

    monkeypatch.setitem(jobs.JOBS, "doomed", jobs.JobDefinition(failing))
    server.run(jobs.run(server.resources, "doomed", TERMS))
    clock.advance(minutes=1)
    assert grown()("job_runs_total", "doomed", "FAILED") == 1
    assert scrape().samples["job_last_success_timestamp_seconds", "doomed"] == 0


def test_subscribers_are_counted(api, server, grown):
    watches = server.resources.hub.watches
    with socket_of(api) as client:
        client.subscribe("subscription { events { type } }")
        until(server, lambda: api.tenant in watches)
        assert grown()("subscribers") == 1
    until(server, lambda: api.tenant not in watches)
    by = grown()
    assert (by("subscribers"), by("operations_total", "events", "OK")) == (0, 1)


def test_writes_that_wait_are_counted(server, scrape):
    gate = asyncio.Event()

    async def commit(items):
        await gate.wait()
        return items

    async def join():
        return asyncio.create_task(server.resources.group_commits.join("a scope", None, commit))

    async def finish(tasks):
        gate.set()
        await asyncio.gather(*tasks)

    tasks = [server.run(join()) for _ in range(3)]
    waiting = scrape().samples
    assert waiting["queue_depth", "commits"] == 2
    assert waiting["queue_depth", "operations_waiting"] == waiting["queue_depth", "parser"] == 0
    server.run(finish(tasks))
    assert scrape().samples["queue_depth", "commits"] == 0


def test_a_slow_count_is_kept_for_the_next_scrape(server, monkeypatch):
    monkeypatch.setattr(store_metrics, "_PATIENCE_SECONDS", 0)
    taker = store_metrics.StoreCounter(server.resources)
    assert server.run(taker.recent()) is None
    assert eventually(lambda: server.run(taker.recent())).taken_at == server.clock()


def test_counting_reads_no_item(server):
    used = list(operators(server.run(server.resources.database.plan("take_census"))))
    assert sum(operator.endswith("FromCountStore") for operator in used) == 9


def test_a_scrape_works_while_neo4j_is_away(server, scrape):
    assert scrape()("neo4j_up") == 1
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        settings = server.resources.database.settings
        away = Database(settings.model_copy(update={"uri": f"bolt://127.0.0.1:{port}"}))
        resources = replace(server.resources, database=away, metrics=Metrics())
        scraped = Scrape(get_metrics(server, resources))
        server.run(away.aclose())
    assert scraped.samples["neo4j_up",] == scraped.samples["subscribers",] == 0
    assert "synaptome_items" not in scraped.text
    assert "synaptome_operations_total{" not in scraped.text


@pytest.mark.parametrize(
    ("settings", "headers", "status"),
    [
        ({"host": "::1", "allowed_hosts": ["localhost"]}, {}, 200),
        ({"host": "0.0.0.0"}, {}, 403),
        ({"allowed_hosts": ["memory.example"]}, {}, 403),
        ({}, {"Host": "memory.example"}, 403),
        ({}, {"X-Forwarded-For": "192.0.2.1"}, 403),
        ({"allowed_origins": ["*"]}, {"Origin": "https://app.example"}, 403),
        ({"metrics_token": TOKEN}, {}, 401),
        ({"metrics_token": TOKEN}, {"Authorization": "Bearer wröng".encode()}, 401),
        ({"metrics_token": TOKEN}, {"Authorization": f"Bearer {TOKEN}", "Host": "pod"}, 200),
    ],
)
def test_who_may_scrape(server, settings, headers, status):
    assert get_metrics(server, headers=headers, **settings).status_code == status
