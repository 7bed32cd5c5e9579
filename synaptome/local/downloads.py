"""Downloads files, and packages from conda-forge, and checks each one's SHA-256."""

import asyncio
import hashlib
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from time import sleep

import httpx
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from domain.core.errors import SetupError
from extraction.models.endpoints import seconds_in
from synaptome.local.cache import FetchSettings, ensure_entry

_ATTEMPTS = 4
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 300
_PASSING = (408, 429)


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str
    size: int

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    def is_intact(self, folder: Path) -> bool:
        try:
            with (folder / self.name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        except FileNotFoundError:
            return False


def download_all(what: str, downloads: Sequence[Download], folder: Path, remedy: str) -> None:
    columns = ("{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with (
        httpx.Client(follow_redirects=True, timeout=120) as client,
        Progress(*columns, console=Console(stderr=True)) as progress,
        ThreadPool(8) as pool,  # Unlike an executor's, its threads let Ctrl-C end the process.
    ):
        task = progress.add_task(f"Fetching {what}", total=sum(each.size for each in downloads))

        def fetch(download: Download) -> None:
            if problem := _download(client, download, folder, lambda n: progress.advance(task, n)):
                raise SetupError(f"Couldn't fetch {download.name}: {problem}. {remedy}")

        list(pool.imap_unordered(fetch, downloads))


def ensure_downloads(
    entry: Path, what: str, downloads: Callable[[], Sequence[Download]], remedy: str
) -> Path:
    """A cache entry. The files that an earlier attempt finished are not fetched again."""

    def build(into: Path) -> None:
        kept, wanted = entry.with_name(f"{entry.name}.downloads"), downloads()
        kept.mkdir(exist_ok=True)
        download_all(what, wanted, kept, remedy)
        for each in wanted:
            (kept / each.name).rename(into / each.name)
        shutil.rmtree(kept)

    return ensure_entry(entry, build)


def _download(
    client: httpx.Client, download: Download, folder: Path, advance: Callable[[int], None]
) -> str | None:
    """What went wrong, if no attempt worked."""
    if download.is_intact(folder):
        advance(download.size)
        return None
    pause = 0.0
    for attempt in range(_ATTEMPTS):
        sleep(pause)
        pause = _FIRST_PAUSE * 2**attempt
        with (folder / download.name).open("wb") as file:
            try:
                with client.stream("GET", download.url) as response:
                    for chunk in response.raise_for_status().iter_bytes():
                        advance(file.write(chunk))
                problem = "its checksum is wrong"
            except httpx.HTTPStatusError as error:
                problem = f"the server answered {error.response.status_code}"
                if error.response.is_client_error and error.response.status_code not in _PASSING:
                    return problem
                asked = seconds_in(error.response.headers.get("Retry-After", ""))
                if asked > _LONGEST_PAUSE:
                    return f"{problem}, and asks to wait {asked / 60:.0f} minutes"
                pause = max(pause, asked)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                problem = str(error) or type(error).__name__
            received = file.tell()
        if download.is_intact(folder):
            return None
        advance(-received)
    return problem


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
