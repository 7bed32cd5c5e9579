"""What the local Neo4j runs on: its pinned jars, and a Java that is found or fetched."""

import os
import re
import shutil
import subprocess
import sys
from importlib import resources
from pathlib import Path

from domain.core.digests import digest
from domain.core.errors import SetupError
from synaptome.local.cache import FetchSettings, ensure_entry
from synaptome.local.downloads import Download, ensure_downloads, unpack_packages

OLDEST_JAVA = 21
_FETCHED_JAVA = 25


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


def java_version(java: Path | str) -> int | None:
    """The major version of this Java, or None if it doesn't run."""
    try:
        banner = subprocess.run([java, "-version"], capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.search(r'version "(?:1\.)?(\d+)', banner.stderr)
    return int(match[1]) if match else None


def find_java(chosen: Path | None, settings: FetchSettings) -> Path | None:
    if chosen:
        if (java_version(chosen) or 0) < OLDEST_JAVA:
            raise SetupError(
                f"{chosen} is not a working Java {OLDEST_JAVA} or later. "
                "Correct SYNAPTOME_NEO4J_JAVA, or unset it to have one fetched."
            )
        return chosen
    fetched = _entry(settings)
    folders = [fetched / "lib" / "jvm" / "bin", fetched / "Library" / "lib" / "jvm" / "bin"]
    if home := os.environ.get("JAVA_HOME"):
        folders.append(Path(home, "bin"))
    found = [shutil.which("java", path=folder) for folder in folders] + [shutil.which("java")]
    return next(
        (Path(java) for java in found if java and (java_version(java) or 0) >= OLDEST_JAVA), None
    )


def ensure_java(chosen: Path | None, settings: FetchSettings) -> Path:
    if java := find_java(chosen, settings):
        return java
    # Its other dependencies serve graphics and sound, which a server doesn't use.
    specs = [f"openjdk {_FETCHED_JAVA}.*"] + ([] if sys.platform == "win32" else ["libzlib"])
    entry = ensure_entry(
        _entry(settings),
        lambda into: unpack_packages(f"Java {_FETCHED_JAVA}", specs, into, settings),
    )
    if java := find_java(None, settings):
        return java
    raise SetupError(
        f"The Java in {entry} doesn't run. Delete that folder to fetch it again, "
        f"or install Java {OLDEST_JAVA} or later."
    )


def _entry(settings: FetchSettings) -> Path:
    return settings.cache / f"java-{_FETCHED_JAVA}"
