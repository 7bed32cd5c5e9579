"""The JavaScript libraries of the explorer and GraphiQL, as pinned WebJars."""

import logging
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile

from domain.core.digests import digest
from domain.core.errors import SetupError
from synaptome.local.cache import FetchSettings
from synaptome.local.downloads import Download, ensure_downloads

log = logging.getLogger(__name__)


class _WebJar(NamedTuple):
    name: str
    version: str
    size: int
    sha256: str
    files: tuple[str, ...]

    @property
    def file_name(self) -> str:
        return f"{self.name}-{self.version}.jar"

    def download_from(self, repository: str) -> Download:
        folder = f"{repository}/org/webjars/npm/{self.name}/{self.version}"
        return Download(f"{folder}/{self.file_name}", self.sha256, self.size)


_WEBJARS = (
    _WebJar(
        "cytoscape",
        "3.33.1",
        1454324,
        "62ca1549b677163bd154184ac3b2d9686b082708d1c3364ca969e18869e107e5",
        ("dist/cytoscape.min.js",),
    ),
    _WebJar(
        "graphql-ws",
        "5.16.0",
        115460,
        "feb4603ba4eab87b02f8aab5f8d2189a00f20a857f2debfa5977fe91d148e6e9",
        ("umd/graphql-ws.min.js",),
    ),
    _WebJar(
        "graphiql",
        "2.4.7",
        2610755,
        "ac67a4428b8d3ac2a8110246387929179c54d7742de3306f9504db34c641c841",
        ("graphiql.min.js", "graphiql.min.css"),
    ),
    _WebJar(
        "react",
        "18.3.1",
        98876,
        "18590234b5081b389dfceee69ffaa364a796db8e05c371953445171113e1fbc2",
        ("umd/react.production.min.js",),
    ),
    _WebJar(
        "react-dom",
        "18.3.1",
        1128424,
        "4fb1597d26fe78d91eac19e59b5b57d6b99c4dcd2463db336e0c4e060ec21f69",
        ("umd/react-dom.production.min.js",),
    ),
)


def assets_entry(settings: FetchSettings) -> Path:
    return settings.cache / f"explorer-{digest([jar.sha256 for jar in _WEBJARS])[:12]}"


def load_assets(settings: FetchSettings) -> dict[str, bytes]:
    """The files by name, from jars that are fetched if need be, and checked."""
    entry = _ensure_webjars(settings)
    assets = {}
    for jar, download in zip(_WEBJARS, _downloads(settings), strict=True):
        if not download.is_intact(entry):
            raise SetupError(f"{download.name} is damaged; delete {entry} to fetch it again")
        with ZipFile(entry / download.name) as archive:
            for file in jar.files:
                member = f"META-INF/resources/webjars/{jar.name}/{jar.version}/{file}"
                assets[PurePosixPath(file).name] = archive.read(member)
    return assets


def prefetch_assets(settings: FetchSettings) -> None:
    """Downloads the pages' libraries. The API doesn't need them, so a failure is only logged."""
    try:
        _ensure_webjars(settings)
    except (SetupError, OSError) as error:
        log.warning("The explorer and GraphiQL can't be shown yet. %s", error)


def _ensure_webjars(settings: FetchSettings) -> Path:
    remedy = "Check the network, or set SYNAPTOME_FETCH_MAVEN_MIRROR."
    what = "the explorer's libraries"
    return ensure_downloads(assets_entry(settings), what, lambda: _downloads(settings), remedy)


def _downloads(settings: FetchSettings) -> list[Download]:
    import jgo

    repository = (settings.maven_mirror or jgo.MAVEN_CENTRAL_URL).rstrip("/")
    return [jar.download_from(repository) for jar in _WEBJARS]
