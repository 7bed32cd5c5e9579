"""The per-user cache of fetched parts. An entry is either whole or absent."""

import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock
from pydantic import Field

from domain.settings import Section


class FetchSettings(Section):
    cache: Path = Field(
        default_factory=lambda: platformdirs.user_cache_path("synaptome"),
        description="Where fetched parts are kept. Default: the user's cache folder.",
    )
    maven_mirror: str | None = Field(
        None, description="A Maven repository to fetch Neo4j from. Default: Maven Central."
    )
    conda_mirror: str = Field(
        "conda-forge", description="The channel, or its mirror's URL, for Java and spaCy pipelines."
    )
    hub_mirror: str | None = Field(
        None, description="A mirror of huggingface.co. Default: `HF_ENDPOINT`, else the hub."
    )


def ensure_entry(entry: Path, build: Callable[[Path], None]) -> Path:
    """Builds `entry` in a folder beside it, and renames that only once it is complete."""
    if entry.exists():
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    partial = entry.with_name(f"{entry.name}.partial")
    with FileLock(entry.with_name(f"{entry.name}.lock")):
        if not entry.exists():
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                build(partial)
                partial.rename(entry)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return entry
