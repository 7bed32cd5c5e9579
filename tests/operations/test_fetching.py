import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.pool import ThreadPool

import pytest

from domain.core.errors import SetupError
from synaptome.local import downloads
from synaptome.local.cache import FetchSettings, ensure_entry
from synaptome.local.downloads import Download, download_all
from synaptome.local.models import ensure_pipeline
from synaptome.local.runtime import ensure_jars, find_java, jars_entry


@pytest.fixture
def mirror(tmp_path):
    served = tmp_path / "served"
    served.mkdir()
    (served / "part.jar").write_bytes(b"whole")
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def fetching(mirror, expected):
    part = Download(f"{mirror}/part.jar", hashlib.sha256(expected).hexdigest(), len(expected))
    return lambda into: download_all("a part", [part], into, "Mend it.")


def test_a_wrong_checksum_leaves_nothing(mirror, tmp_path):
    with pytest.raises(SetupError, match="checksum"):
        ensure_entry(tmp_path / "cache" / "entry", fetching(mirror, b"other"))
    assert [path for path in (tmp_path / "cache").iterdir() if path.is_dir()] == []


def test_a_killed_fetch_is_redone_and_a_whole_one_is_not(mirror, tmp_path):
    (tmp_path / "entry.partial").mkdir()
    (tmp_path / "entry.partial" / "stray").write_bytes(b"wh")
    entry = ensure_entry(tmp_path / "entry", fetching(mirror, b"whole"))
    assert {path.name: path.read_bytes() for path in entry.iterdir()} == {"part.jar": b"whole"}
    assert ensure_entry(entry, lambda _: pytest.fail("fetched again")) == entry


def test_mirrors_are_used_and_named(mirror, tmp_path):
    settings = FetchSettings(cache=tmp_path / "cache", maven_mirror=mirror, conda_mirror=mirror)
    with pytest.raises(SetupError, match=r"404.*SYNAPTOME_FETCH_MAVEN_MIRROR"):
        ensure_jars(settings)
    assert not jars_entry(settings).exists()
    with pytest.raises(SetupError, match="SYNAPTOME_FETCH_CONDA_MIRROR"):
        ensure_pipeline("xx_not_installed", settings)


@pytest.mark.parametrize(
    ("banner", "usable"), [("17.0.15", False), ("1.8.0_402", False), ("21", True)]
)
def test_only_a_new_enough_java_is_used(tmp_path, monkeypatch, banner, usable):
    java = tmp_path / "java"
    java.write_text(f"#!/bin/sh\necho 'openjdk version \"{banner}\"' >&2\n")
    java.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    assert find_java(None, FetchSettings(cache=tmp_path)) == (java if usable else None)


def test_a_fetch_waits_as_it_is_told_and_resumes(tmp_path, monkeypatch):
    asked, pauses, busy = [], [], {"/b.jar"}

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(429 if self.path in busy else 200)
            self.send_header("Retry-After", "7")
            self.end_headers()
            self.wfile.write(b"whole")

    monkeypatch.setattr(downloads, "sleep", pauses.append)
    monkeypatch.setattr(downloads, "ThreadPool", lambda _: ThreadPool(1))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, sha256 = f"http://127.0.0.1:{server.server_port}", hashlib.sha256(b"whole").hexdigest()
        parts = [Download(f"{url}/{name}.jar", sha256, 5) for name in "ab"]
        fetch = partial(downloads.ensure_downloads, tmp_path / "entry", "parts", lambda: parts, "")
        with pytest.raises(SetupError, match="429"):
            fetch()
        busy.clear()
        assert sorted(path.name for path in fetch().iterdir()) == ["a.jar", "b.jar"]
        server.shutdown()
    assert (asked.count("/a.jar"), [pause for pause in pauses if pause]) == (1, [7, 7, 7])
