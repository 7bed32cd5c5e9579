"""`GET /metrics`: what the server has counted, and its state at the moment of the scrape."""

import hmac
import ipaddress
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from domain.core.errors import Forbidden, Unauthenticated
from graphql_api.core.errors import refusal
from services.operations.health import is_ready
from services.operations.store_metrics import StoreCounter, StoreCounts
from services.resources import Resources
from synaptome.settings import Settings

METRICS_PATH = "/metrics"
_FROM_ELSEWHERE = ("origin", "forwarded", "x-forwarded-for")
"""A web page or a proxy reaches loopback on another's behalf."""


def metrics_route(resources: Resources, settings: Settings) -> Route:
    disable_created_metrics()  # type: ignore[no-untyped-call]
    taker = StoreCounter(resources)

    async def scrape(request: Request) -> Response:
        if objection := _objection(settings, request.headers):
            return objection
        up = await is_ready(resources)
        reading = _MetricsCollector(resources, up, await taker.recent() if up else None)
        encode, media_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(reading), headers={"Content-Type": media_type})

    return Route(METRICS_PATH, scrape)


def _objection(settings: Settings, headers: Headers) -> Response | None:
    """The refusal for a bad metrics token. It is no API key, so a scrape works without Neo4j."""
    if token := settings.metrics_token:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = hmac.compare_digest(given.encode("latin-1"), token.get_secret_value().encode())
        if matches and scheme.lower() == "bearer":
            return None
        wanted = "Send SYNAPTOME_METRICS_TOKEN as `Authorization: Bearer ...`"
        return refusal(Unauthenticated(wanted))
    private = all(map(_is_loopback, [settings.host, *settings.allowed_hosts]))
    if private and not any(name in headers for name in _FROM_ELSEWHERE):
        return None
    return refusal(Forbidden("Metrics beyond this machine need SYNAPTOME_METRICS_TOKEN"))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class _MetricsCollector:
    resources: Resources
    neo4j_up: bool
    counts: StoreCounts | None

    def collect(self) -> Iterator[Metric]:
        yield from self.resources.metrics.registry.collect()
        yield from _of_this_server(self.resources)
        yield GaugeMetricFamily("synaptome_neo4j_up", "Whether Neo4j answers.", self.neo4j_up)
        if self.counts:
            yield from _of_the_installation(self.counts)


def _of_this_server(resources: Resources) -> Iterator[Metric]:
    analyser, answers = resources.analyser, resources.metrics.llm_cache
    vectors = analyser.query_vector.cache_info()
    hits = {"query_vectors": vectors.hits, "llm_answers": answers["hits"]}
    misses = {"query_vectors": vectors.misses, "llm_answers": answers["misses"]}
    yield _counter("cache_hits", "Lookups that a cache answered.", "cache", hits)
    yield _counter("cache_misses", "Lookups that it didn't.", "cache", misses)
    failures = analyser.failures
    yield _counter("extraction_failures", "Texts that a model failed on.", "model", failures)
    depths = resources.queue_depths() | {"commits": resources.group_commits.queued}
    subscribers = depths.pop("subscriptions")
    yield _gauge("queue_depth", "What is under way, or waits for its turn.", "queue", depths)
    yield GaugeMetricFamily("synaptome_subscribers", "Open subscriptions.", subscribers)


def _of_the_installation(counts: StoreCounts) -> Iterator[Metric]:
    yield _gauge("items", "What all tenants hold.", "kind", counts.items)
    yield GaugeMetricFamily(
        "synaptome_pending_memories", "Memories that a model has yet to read.", counts.pending
    )
    successes = {
        job.name: job.last_success.timestamp() if job.last_success else 0 for job in counts.jobs
    }
    help = "When a job last ended well, on any server; 0 if no run on record did."
    yield _gauge("job_last_success_timestamp_seconds", help, "name", successes)


def _counter(name: str, help: str, label: str, values: Mapping[str, float]) -> Metric:
    return _filled(CounterMetricFamily(f"synaptome_{name}", help, labels=[label]), values)


def _gauge(name: str, help: str, label: str, values: Mapping[str, float]) -> Metric:
    return _filled(GaugeMetricFamily(f"synaptome_{name}", help, labels=[label]), values)


def _filled(family: CounterMetricFamily | GaugeMetricFamily, values: Mapping[str, float]) -> Metric:
    for label, value in values.items():
        family.add_metric([label], value)
    return family
