"""What a server counts and times as it works. No label takes a value that a caller chose."""

from collections import Counter as Tally
from contextlib import AbstractContextManager

from prometheus_client import CollectorRegistry, Counter, GCCollector, Histogram, ProcessCollector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_JOB_SECONDS = (0.1, 1, 10, 60, 600, 3600)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        GCCollector(registry=self.registry)
        self.requests = self._counter("http_requests", "HTTP requests.", "route", "status")
        self.operations = self._counter(
            "operations", "GraphQL operations, once for each root field.", "field", "outcome"
        )
        self.operation_seconds = self._histogram(
            "operation_seconds", "The duration of queries and mutations.", _SECONDS, "field"
        )
        self.stage_seconds = self._histogram(
            "stage_seconds", "The stages of recalls and writes.", _SECONDS, "work", "stage"
        )
        # Prometheus keeps the label `job` for itself.
        self.job_runs = self._counter("job_runs", "Runs of jobs.", "name", "outcome")
        self.job_seconds = self._histogram(
            "job_seconds", "The duration of jobs' runs.", _JOB_SECONDS, "name"
        )
        self.llm_cache: Tally[str] = Tally()
        """Hits and misses, which a scrape reports beside those of the other caches."""

    def writing(self, stage: str) -> AbstractContextManager[object]:
        return self.stage_seconds.labels("write", stage).time()

    def _counter(self, name: str, help: str, *labels: str) -> Counter:
        return Counter(name, help, labels, "synaptome", registry=self.registry)

    def _histogram(
        self, name: str, help: str, buckets: tuple[float, ...], *labels: str
    ) -> Histogram:
        return Histogram(name, help, labels, "synaptome", registry=self.registry, buckets=buckets)
