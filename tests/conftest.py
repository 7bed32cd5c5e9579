import os
from contextlib import ExitStack, contextmanager
from datetime import datetime

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.samples import load_parser
from synaptome.settings import load_settings
from tests.support.harness import START, ApiError, LiveServer
from tests.support.sockets import Replica

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=2000
)
settings.register_profile("ci", settings.get_profile("seeded"), max_examples=200)
settings.load_profile("seeded")

BOOT_THEIR_OWN = (
    "test_faults.py",
    "test_backup.py",
    "test_upgrade.py",
    "test_scrubbing.py",
    "test_serve.py",
    "test_embedders.py",
    "test_integrity.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks those that need Neo4j. Those that boot their own go first, to balance the processes."""
    for item in items:
        if "server" in item.fixturenames or item.path.name in BOOT_THEIR_OWN:
            item.add_marker(pytest.mark.neo4j)
    items.sort(key=lambda item: item.path.name not in BOOT_THEIR_OWN)


@pytest.fixture(scope="session", autouse=True)
def _no_personal_settings(tmp_path_factory):
    """A developer's own Neo4j is never touched. Only where to fetch from carries over."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("SYNAPTOME_") and not name.startswith("SYNAPTOME_FETCH_"):
                patch.delenv(name)
        empty = tmp_path_factory.mktemp("config") / "config.toml"
        empty.touch()
        # A run is too short for Java's optimising compiler to earn back its time.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        # A tiny store's statistics swing with each test, and every swing has queries planned anew.
        patch.setenv("SYNAPTOME_NEO4J_OPTIONS", '{"dbms.cypher.min_replan_interval": "1h"}')
        patch.setenv("SYNAPTOME_CONFIG", str(empty))
        yield


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with LiveServer(load_settings(data=data, allowed_origins=["https://app.example"])) as live:
        yield live


@pytest.fixture
def clock(server):
    server.clock.now = START
    return server.clock


@pytest.fixture
def api(server, clock):
    """A tenant of its own."""
    return server.new_tenant()


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def replica(server, stack):
    """Starts another server on the same Neo4j."""

    def start(**settings):
        started = Replica(server, **settings)
        stack.callback(started.stop)
        return started

    return start


@pytest.fixture
def no_other_jobs(server):
    """Leaves other tests' scopes out of a cycle, and out of its check of the store."""
    server.cypher("MATCH (s:Scope) REMOVE s.lightAt, s.heavyAt")
    server.cypher("MATCH (j:Job) DELETE j")
    server.cypher("MATCH (s:Store) SET s.verifyAfter = '~', s.verifyBegan = $now", now=START)


@pytest.fixture
def refused():
    @contextmanager
    def check(code, message=None):
        with pytest.raises(ApiError, match=message) as caught:
            yield caught
        assert caught.value.code == code

    return check


@pytest.fixture
def break_embedder(server, monkeypatch):
    """Makes the real embedder fail on texts with a word in them. Returns what mends it."""

    def on(word):
        encoder = server.resources.analyser.embedder.encoder
        encode = encoder.encode

        def failing(texts):
            if any(word in text for text in texts):
                raise RuntimeError(f"can't embed {texts}")
            return encode(texts)

        monkeypatch.setattr(encoder, "encode", failing)
        server.resources.analyser.query_vector.cache_clear()
        return monkeypatch.undo

    return on


@pytest.fixture(scope="session")
def read():
    """The extractors alone, with the real pipeline and no Neo4j."""
    parser = load_parser()

    def reading_of(text, speaker=None, at="2024-03-01T12:00:00+00:00", order=None):
        return parser.read(text, speaker, datetime.fromisoformat(at), order)

    return reading_of


@pytest.fixture
def saved(tmp_path):
    """Writes a file, and returns its path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
