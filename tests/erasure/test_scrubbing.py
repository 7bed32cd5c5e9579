"""Erased text leaves the local Neo4j's files with no command. These have a Neo4j of their own."""

import asyncio
import shutil
from contextlib import nullcontext
from datetime import timedelta
from types import SimpleNamespace

import pytest

from synaptome.local import rewriting
from synaptome.local.folder import DataFolder
from synaptome.operations import scrubber as scrubbing
from synaptome.operations.scrubber import Scrubber
from synaptome.settings import load_settings
from tests.support.harness import LiveServer, eventually
from tests.support.processes import Serve

WORDS = ("quillon", "varga", "zentrix", "peloponnesian")
ERASED, KEPT = "Quillon Varga works at Zentrix. " * 5, "Odile speaks Peloponnesian " * 5


def found_in(data):
    found = set()
    for path in data.rglob("*"):
        if path.is_file():
            content = path.read_bytes().lower()
            found |= {word for word in WORDS if word.encode() in content}
    return found


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with LiveServer(load_settings(data=tmp_path_factory.mktemp("scrubbed"))) as live:
        yield live


@pytest.fixture
def scrubber(server, api):
    api.remember(ERASED, KEPT)
    api.erase(pattern="Quillon")
    folder, supervisor = DataFolder(server.settings.data), server.backend.supervisor
    return Scrubber(server.settings, folder, server.resources, supervisor, nullcontext, nullcontext)


@pytest.fixture
def meanwhile(monkeypatch):
    """Calls something once the store has been copied out, in place of building the new one."""

    def call(action):
        async def build(*_):
            await asyncio.to_thread(action)
            raise OSError("No space left on device")

        monkeypatch.setattr(rewriting, "build", build)

    return call


def test_it_waits_for_a_quiet_time_and_a_write_gives_it_up(server, api, clock, scrubber, meanwhile):
    attempts = []
    meanwhile(lambda: attempts.append(api.remember("It came meanwhile")))
    assert (server.run(scrubber.look()), attempts) == (False, [])
    clock.now += scrubbing.QUIET
    assert not server.run(scrubber.look())
    eventually(lambda: attempts)
    assert "It came meanwhile" in api.texts()
    assert not scrubber.folder.rewrite.exists()


def test_an_overdue_one_refuses_writes_and_serves_reads(server, api, clock, scrubber, meanwhile):
    replies = []
    write = 'mutation { logEvent(name: "probe") { type } }'
    meanwhile(lambda: replies.extend([api.texts(), api.post(write).status_code]))
    clock.now += scrubbing.OVERDUE
    server.resources.admission.last_write = clock.now
    assert not server.run(scrubber.look())
    assert replies == [[KEPT], 503]
    # The disk was full, and the old store goes on.
    assert api.remember("Afterwards") and not scrubber.folder.rewrite.exists()


def test_it_leaves_a_nearly_full_disk_alone(server, scrubber, monkeypatch, caplog):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    assert not server.run(scrubber.look(starting=True))
    assert "MB of free disk" in caplog.text


def test_an_idle_server_clears_its_files_and_goes_on_serving(server, api, clock, scrubber):
    assert found_in(server.settings.data) == set(WORDS)
    clock.now += timedelta(days=30)
    assert server.run(scrubber.look())
    assert found_in(server.settings.data) == {"peloponnesian"}
    assert api.recalled("What does Odile speak?") == [KEPT.strip()]
    assert api.remember("Afterwards") and not server.run(scrubber.look(starting=True))


@pytest.mark.slow
def test_a_server_that_starts_does_so_too(tmp_path):
    with Serve(data := tmp_path / "data") as served:
        served.api.remember(ERASED, KEPT)
        served.api.erase(pattern="Quillon")
    assert found_in(data) == set(WORDS)
    with Serve(data) as served:
        eventually(lambda: rewriting.last_rewritten(served.folder), 600)
        assert served.api.texts() == [KEPT]
    assert found_in(data) == {"peloponnesian"}
