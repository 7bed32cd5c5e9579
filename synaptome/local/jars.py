"""Neo4j Community and Neo4j Browser, as the pinned jars of `neo4j-jars.txt`."""

from importlib import resources
from pathlib import Path

from domain.digests import digest
from synaptome.local.cache import FetchSettings
from synaptome.local.downloads import Download, ensure_downloads


def pinned_jars(settings: FetchSettings) -> list[Download]:
    import jgo

    repository = (settings.maven_mirror or jgo.MAVEN_CENTRAL_URL).rstrip("/")
    return [Download(f"{repository}/{path}", sha256, int(size)) for sha256, size, path in _pins()]


def jars_entry(settings: FetchSettings) -> Path:
    return settings.cache / f"neo4j-{digest([sha256 for sha256, _, _ in _pins()])[:12]}"


def ensure_jars(settings: FetchSettings) -> Path:
    remedy = "Check the network, or set SYNAPTOME_FETCH_MAVEN_MIRROR."
    return ensure_downloads(jars_entry(settings), "Neo4j", lambda: pinned_jars(settings), remedy)


def _pins() -> list[list[str]]:
    pins = resources.files(__package__).joinpath("neo4j-jars.txt").read_text()
    return [line.split() for line in pins.splitlines()]
