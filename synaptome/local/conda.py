"""Fetches packages from conda-forge, checked against the channel's SHA-256 sums."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from domain.errors import SetupError
from synaptome.local.cache import FetchSettings
from synaptome.local.downloads import Download, download_all


def unpack_packages(what: str, specs: Sequence[str], into: Path, settings: FetchSettings) -> None:
    """Unpacks the newest match of each spec, without its dependencies, over one another."""
    from rattler.package_streaming import extract, extract_tar_bz2

    remedy = "Check the network, or set SYNAPTOME_FETCH_CONDA_MIRROR."
    with tempfile.TemporaryDirectory(dir=into) as temporary:
        scratch = Path(temporary)
        try:
            with Console(stderr=True).status(f"Looking up {what}"):
                packages = asyncio.run(_look_up(specs, settings.conda_mirror, scratch))
        except Exception as error:  # Rattler's errors share no base class.
            raise SetupError(f"Couldn't look up {what}: {error}. {remedy}") from error
        download_all(what, packages, scratch, remedy)
        for package in packages:
            unpack = extract if package.name.endswith(".conda") else extract_tar_bz2
            unpack(scratch / package.name, into)


async def _look_up(specs: Sequence[str], channel: str, scratch: Path) -> list[Download]:
    import rattler

    gateway = rattler.Gateway(cache_dir=scratch)
    platforms = [rattler.Subdir.current(), rattler.Subdir("noarch")]
    packages = []
    for spec in specs:
        found = await gateway.query([channel], platforms, [spec], recursive=False)
        matches = [record for platform in found for record in platform]
        newest = max(
            matches, key=lambda record: (record.version, record.build_number), default=None
        )
        if newest is None or newest.sha256 is None:
            raise LookupError(f"the channel has no {spec} for {platforms[0]}")
        packages.append(Download(newest.url, newest.sha256.hex(), newest.size or 0))
    return packages
