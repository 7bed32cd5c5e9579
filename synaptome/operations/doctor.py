"""`synaptome doctor`: looks at a set-up without changing it."""

import asyncio
import os
import shutil
import socket
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import TypeVar

import httpx
import psutil

from domain.core.endpoints import EndpointError
from domain.core.errors import SetupError, Unavailable
from extraction.changes.models import JUDGE, MATCHER, JudgeModels
from extraction.llm.client import Prompt, complete, open_client
from extraction.models.embedder import Manifest, OnnxEncoder
from extraction.models.loading import MANIFEST
from extraction.models.remote_embedder import RemoteEncoder
from extraction.models.reranker import OnnxScorer, RerankerManifest
from extraction.relevance.pairs import BASE
from graph.core.settings import ConnectionSettings
from graph.memories.store import read_state
from graph.operations.migrations import await_server, stored_format
from synaptome.local.assets import assets_entry, load_assets
from synaptome.local.folder import DataFolder
from synaptome.local.models import (
    embedder_entry,
    find_pipeline,
    judge_entry,
    relevance_entry,
    reranker_entry,
)
from synaptome.local.runtime import OLDEST_JAVA, find_java, jars_entry, java_version, pinned_jars
from synaptome.operations.backend import connected, connection_of
from synaptome.settings import Settings

_GIGABYTE = 2**30
_TO_BE_FETCHED = "not here yet; the next start fetches it, which needs the network"


class CheckStatus(Enum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"


CheckResult = tuple[CheckStatus, str]
_Manifest = TypeVar("_Manifest", Manifest, RerankerManifest)


def examine(settings: Settings) -> list[tuple[str, CheckStatus, str]]:
    local = {} if settings.neo4j.uri else {"Java": _java, "Neo4j's files": _jars}
    checks: dict[str, Callable[[Settings], CheckResult]] = {
        "Memory": _memory,
        "Data folder": _data_folder,
        "Cache": lambda settings: _room_in(settings.fetch.cache, "set SYNAPTOME_FETCH_CACHE"),
        **local,
        "spaCy pipeline": _pipeline,
        "Embedder": _embedding_endpoint if settings.embedder.url else _embedder,
        **({"LLM": _llm} if settings.llm.url else {}),
        **({"Judge of changes": _judge} if settings.extraction.judge_changes else {}),
        "Judge of relevance": _relevance,
        "Reranker": _reranker,
        "Explorer": _explorer,
        "Server": _server,
        "Database": _database,
    }
    findings = []
    for subject, check in checks.items():
        try:
            findings.append((subject, *check(settings)))
        except (SetupError, Unavailable, OSError) as error:
            findings.append((subject, CheckStatus.PROBLEM, str(error)))
    return findings


def _memory(_: Settings) -> CheckResult:
    total = psutil.virtual_memory().total / _GIGABYTE
    if total < 3:
        return CheckStatus.NOTE, f"{total:.1f} GB is tight; lower SYNAPTOME_NEO4J_HEAP to 512m"
    return CheckStatus.OK, f"{total:.0f} GB"


def _room_in(path: Path, remedy: str) -> CheckResult:
    existing = next(each for each in (path, *path.absolute().parents) if each.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        return CheckStatus.PROBLEM, f"{existing} is not a folder that you can write to; {remedy}"
    free = shutil.disk_usage(existing).free / _GIGABYTE
    if free < 1:
        return CheckStatus.PROBLEM, f"only {free:.1f} GB is free in {path}; make room, or {remedy}"
    return CheckStatus.OK, f"{path}, {free:.0f} GB free"


def _data_folder(settings: Settings) -> CheckResult:
    folder = DataFolder(settings.data)
    for secret in (folder.password_file, folder.key_file):
        if os.name == "posix" and secret.exists() and secret.stat().st_mode & 0o077:
            return CheckStatus.PROBLEM, f"others can read a secret; run: chmod 600 {secret}"
    return _room_in(folder.path, "pass another --data")


def _java(settings: Settings) -> CheckResult:
    if java := find_java(settings.neo4j.java, settings.fetch):
        return CheckStatus.OK, f"version {java_version(java)}, {java}"
    return CheckStatus.NOTE, f"version {OLDEST_JAVA} or later is {_TO_BE_FETCHED}"


def _jars(settings: Settings) -> CheckResult:
    entry = jars_entry(settings.fetch)
    if not entry.exists():
        return CheckStatus.NOTE, _TO_BE_FETCHED
    if damaged := [jar.name for jar in pinned_jars(settings.fetch) if not jar.is_intact(entry)]:
        return CheckStatus.PROBLEM, f"{damaged[0]} is damaged; delete {entry} to fetch it again"
    return CheckStatus.OK, f"every checksum matches in {entry}"


def _pipeline(settings: Settings) -> CheckResult:
    name = settings.extraction.pipeline
    found = find_pipeline(name, settings.fetch)
    if found is None:
        return CheckStatus.NOTE, f"{name} is {_TO_BE_FETCHED}"
    if not name.isidentifier() and not Path(name, "config.cfg").exists():
        return (
            CheckStatus.PROBLEM,
            f"{name} holds no pipeline; correct SYNAPTOME_EXTRACTION_PIPELINE",
        )
    return CheckStatus.OK, name


def _embedder(settings: Settings) -> CheckResult:
    model = settings.embedder.model
    entry = embedder_entry(model, settings.fetch)
    if not entry.exists():
        return CheckStatus.NOTE, f"{model} is {_TO_BE_FETCHED}"

    def probe(manifest: Manifest) -> str:
        OnnxEncoder(entry, manifest).encode(["probe"])
        return f"{model}, {manifest.dimensions} dimensions"

    return _prepared_model(model, entry, Manifest, probe)


def _prepared_model(
    model: str, entry: Path, shape: type[_Manifest], probe: Callable[[_Manifest], str]
) -> CheckResult:
    try:
        manifest = shape.model_validate_json((entry / MANIFEST).read_bytes())
        if manifest.export_error:
            return (
                CheckStatus.NOTE,
                f"{model} runs on torch, which is slower: {manifest.export_error}",
            )
        return CheckStatus.OK, probe(manifest)
    except Exception:  # Whatever is wrong with the files, the remedy is the same.
        return CheckStatus.PROBLEM, f"{model} is damaged; delete {entry} to make it again"


def _embedding_endpoint(settings: Settings) -> CheckResult:
    embedder = settings.embedder
    try:
        (vector,) = RemoteEncoder(embedder).request(["probe"])
    except EndpointError as error:
        return CheckStatus.PROBLEM, f"{error}; check SYNAPTOME_EMBEDDER_URL, _MODEL and _KEY"
    return CheckStatus.OK, f"{embedder.model} at an endpoint, {len(vector)} dimensions"


def _llm(settings: Settings) -> CheckResult:
    async def ask() -> None:
        async with open_client(settings.llm) as client:
            await complete(client, settings.llm, Prompt("Reply with {}.", []))

    try:
        asyncio.run(ask())
    except EndpointError as error:
        return CheckStatus.PROBLEM, f"{error}; check SYNAPTOME_LLM_URL, _MODEL and _KEY"
    return CheckStatus.OK, f"{settings.llm.model} answers"


def _judge(settings: Settings) -> CheckResult:
    entry = judge_entry(settings.fetch)
    if not entry.exists():
        return CheckStatus.NOTE, _TO_BE_FETCHED
    try:
        models = JudgeModels(entry)
        models.embed(["probe"])
        models.score([("probe", "probe")])
    except Exception as error:
        return CheckStatus.PROBLEM, f"it doesn't run: {error}. Delete {entry} to make it again"
    return CheckStatus.OK, f"{JUDGE.base} and {MATCHER.base}, with our adapters"


def _relevance(settings: Settings) -> CheckResult:
    entry = relevance_entry(settings.fetch)
    if not entry.exists():
        return CheckStatus.NOTE, _TO_BE_FETCHED

    def probe(manifest: RerankerManifest) -> str:
        OnnxScorer(entry, manifest).score("probe", ["probe"])
        return f"{BASE}, with our adapter"

    return _prepared_model(BASE, entry, RerankerManifest, probe)


def _reranker(settings: Settings) -> CheckResult:
    model = settings.extraction.reranker
    entry = reranker_entry(model, settings.fetch)
    if not entry.exists():
        return CheckStatus.NOTE, f"{model} is not here yet; the first THOROUGH recall fetches it"

    def probe(manifest: RerankerManifest) -> str:
        OnnxScorer(entry, manifest).score("probe", ["probe"])
        return model

    return _prepared_model(model, entry, RerankerManifest, probe)


def _explorer(settings: Settings) -> CheckResult:
    entry = assets_entry(settings.fetch)
    if not entry.exists():
        return CheckStatus.NOTE, _TO_BE_FETCHED
    load_assets(settings.fetch)
    return CheckStatus.OK, f"every checksum matches in {entry}"


def _server(settings: Settings) -> CheckResult:
    folder = DataFolder(settings.data)
    if running := folder.running():
        try:
            httpx.get(f"{running.url}/readyz", trust_env=False).raise_for_status()
        except httpx.HTTPError:
            logs = folder.neo4j_home / "logs"
            return (
                CheckStatus.PROBLEM,
                f"process {running.pid} is not ready; see its output and {logs}",
            )
        return CheckStatus.OK, f"ready at {running.url}, process {running.pid}"
    if folder.in_use():
        return CheckStatus.NOTE, "starting"
    try:
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        socket.create_server((settings.host, settings.port), family=family).close()
    except OSError as error:
        return CheckStatus.PROBLEM, f"can't use port {settings.port} ({error}); pass another --port"
    return CheckStatus.NOTE, "not running; start it with `synaptome serve`"


def _database(settings: Settings) -> CheckResult:
    running = DataFolder(settings.data).running()
    if settings.neo4j.uri:
        return asyncio.run(_look_inside(settings.neo4j, settings))
    if running:
        return asyncio.run(_look_inside(connection_of(running), settings))
    return CheckStatus.NOTE, "not looked at, since the server isn't running"


async def _look_inside(connection: ConnectionSettings, settings: Settings) -> CheckResult:
    async with connected(connection, 0) as database:
        version = await await_server(database, 0)
        if not await stored_format(database):
            return CheckStatus.OK, f"Neo4j {version}, with no Synaptome data yet"
        state = await read_state(database)
    summary = f"Neo4j {version}, format {state.format}"
    if state.embedder and state.embedder.name != settings.embedder.model:
        return CheckStatus.NOTE, (
            f"{summary}, embedded by {state.embedder.name}; "
            f"a start with {settings.embedder.model} embeds every memory again"
        )
    if state.reembed_after is not None:
        return CheckStatus.NOTE, f"{summary}; memories are being embedded again"
    return CheckStatus.OK, summary
