"""Prometheus metrics, served only when METRICS_PORT is set."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    start_http_server,
)

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 1.5, 3, 10, 30)


class Metrics:
    def __init__(self, address: str, port: int) -> None:
        own = CollectorRegistry()
        ProcessCollector(registry=own)
        self._seconds = Histogram(
            "keeper_interaction_seconds", "Time to finish one", ["command"], buckets=SECONDS, registry=own
        )
        self._errors = Counter("keeper_errors", "Interactions that failed", registry=own)
        self.owed = Gauge("keeper_messages_owed", "Messages waiting in the outbox", registry=own)
        self.server, _ = start_http_server(port, address, own)

    def observe(self, command: str, seconds: float, failed: bool) -> None:
        self._seconds.labels(command).observe(seconds)
        self._errors.inc(failed)
