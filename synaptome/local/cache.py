"""The per-user cache of fetched parts. An entry is either whole or absent."""

import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock
from pydantic import Field

from domain.core.settings import SettingsSection


class FetchSettings(SettingsSection):
    cache: Path = Field(
        default_factory=lambda: platformdirs.user_cache_path("synaptome"),
        description="Where fetched parts are kept. Default: the user's cache folder.",
    )
    maven_mirror: str | None = Field(
        None,
        description="A Maven repository to fetch Neo4j and the explorer's libraries from. "
        "Default: Maven Central.",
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
    with FileLock(entry.with_name(f"{entry.name}.lock")):
        if not entry.exists():
            for abandoned in entry.parent.glob(f"{entry.name}.partial*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            # A new name each time, since a killed builder's child may still write to the old one.
            partial = entry.with_name(f"{entry.name}.partial-{secrets.token_hex(4)}")
            partial.mkdir()
            try:
                build(partial)
                partial.rename(entry)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return entry
