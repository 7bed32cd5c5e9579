"""Downloads files in parallel, with a progress bar, and checks each one's SHA-256."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from time import sleep

import httpx
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from domain.errors import SetupError
from extraction.endpoints import seconds_in
from synaptome.local.cache import ensure_entry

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
