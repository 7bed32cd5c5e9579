"""Fetches the spaCy pipeline and the other models into the cache, and loads them."""

import importlib.util
import logging
import os
import re
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.console import Console

from domain.core.digests import digest
from domain.core.endpoints import EndpointError
from domain.core.errors import SetupError
from extraction.analyser import Analyser
from extraction.changes.judge import ChangeJudge, weights_digest
from extraction.changes.models import WEIGHTS
from extraction.models.embedder import Embedder, describe_endpoint
from extraction.models.loading import MANIFEST
from extraction.models.reranker import Reranker
from extraction.parser import Parser
from extraction.relevance.judge import RelevanceJudge
from extraction.relevance.pairs import ADAPTER, adapter_digest
from extraction.settings import EmbedderSettings, ExtractionSettings
from extraction.validators import installed_validators
from synaptome.local.cache import FetchSettings, ensure_entry
from synaptome.local.downloads import unpack_packages

_SPACY_SERIES = "3.8"

log = logging.getLogger(__name__)


class _Role(NamedTuple):
    name: str
    exporter: str
    setting: str


_EMBEDDER = _Role("embedder", "extraction.onnx_export.embedder", "SYNAPTOME_EMBEDDER_MODEL")
_RERANKER = _Role("reranker", "extraction.onnx_export.reranker", "SYNAPTOME_EXTRACTION_RERANKER")
_JUDGE = _Role("judge of changes", "extraction.onnx_export.judge", "SYNAPTOME_FETCH_CACHE")
_RELEVANCE = _Role(
    "judge of relevance", "extraction.onnx_export.relevance", "SYNAPTOME_FETCH_CACHE"
)


def find_pipeline(name: str, settings: FetchSettings) -> str | Path | None:
    """What `spacy.load` takes, if the pipeline is on this machine."""
    if not name.isidentifier() or importlib.util.find_spec(name) or Path(name).is_dir():
        return name
    configs = _pipeline_entry(name, settings).glob(f"site-packages/{name}/*/config.cfg")
    return next((config.parent for config in configs), None)


def ensure_pipeline(name: str, settings: FetchSettings) -> str | Path:
    entry = _pipeline_entry(name, settings)
    if find_pipeline(name, settings) is None:
        spec = f"spacy-model-{name} {_SPACY_SERIES}.*"
        what = f"the spaCy pipeline {name}"
        ensure_entry(entry, lambda into: unpack_packages(what, [spec], into, settings))
    return find_pipeline(name, settings) or entry


def embedder_entry(model: str, settings: FetchSettings) -> Path:
    return _model_entry(_EMBEDDER, model, settings)


def ensure_embedder(model: str, settings: FetchSettings) -> Path:
    return _ensure_model(_EMBEDDER, model, settings)


def endpoint_entry(embedder: EmbedderSettings, settings: FetchSettings) -> Path:
    name = digest(str(embedder.url), embedder.model, embedder.query_prefix, embedder.passage_prefix)
    return settings.cache / "endpoints" / name


def ensure_endpoint(embedder: EmbedderSettings, settings: FetchSettings) -> Path:
    """Measures it at each start. While it is away, the last measurement serves."""
    entry = endpoint_entry(embedder, settings)
    try:
        manifest = describe_endpoint(embedder)
    except EndpointError as error:
        if not (entry / MANIFEST).exists():
            raise SetupError(
                f"The embedder's endpoint must work for a first start, but {error}. "
                "Check SYNAPTOME_EMBEDDER_URL, SYNAPTOME_EMBEDDER_MODEL and SYNAPTOME_EMBEDDER_KEY."
            ) from None
        log.warning("The embedder's endpoint failed: %s. Starting without it.", error)
        return entry
    entry.mkdir(parents=True, exist_ok=True)
    draft = entry / f"{os.getpid()}.json"
    draft.write_text(manifest.model_dump_json(), encoding="utf-8")
    draft.replace(entry / MANIFEST)
    return entry


def reranker_entry(model: str, settings: FetchSettings) -> Path:
    return _model_entry(_RERANKER, model, settings)


def ensure_reranker(model: str, settings: FetchSettings) -> Path:
    return _ensure_model(_RERANKER, model, settings)


def judge_entry(settings: FetchSettings) -> Path:
    return settings.cache / "judges" / weights_digest()[:12]


def ensure_judge(settings: FetchSettings) -> Path:
    return ensure_entry(
        judge_entry(settings), lambda into: _export(_JUDGE, str(WEIGHTS), into, settings)
    )


def relevance_entry(settings: FetchSettings) -> Path:
    return settings.cache / "judges" / f"relevance-{adapter_digest()[:12]}"


def ensure_relevance(settings: FetchSettings) -> Path:
    return ensure_entry(
        relevance_entry(settings), lambda into: _export(_RELEVANCE, str(ADAPTER), into, settings)
    )


def load_analyser(
    embedder: EmbedderSettings, extraction: ExtractionSettings, fetch: FetchSettings
) -> Analyser:
    remote = embedder.url is not None
    folder = ensure_endpoint(embedder, fetch) if remote else ensure_embedder(embedder.model, fetch)
    pipeline = ensure_pipeline(extraction.pipeline, fetch)
    try:
        model = Embedder(embedder, folder, hub_cache(fetch))
    except SetupError:
        raise
    except Exception as error:
        raise SetupError(
            f"The embedder in {folder} doesn't load: {error}. Delete that folder to make it again."
        ) from error
    validators = installed_validators()
    fetch_reranker = partial(ensure_reranker, extraction.reranker, fetch)
    reranker = Reranker(extraction.reranker, fetch_reranker, hub_cache(fetch))
    judge = ChangeJudge(partial(ensure_judge, fetch)) if extraction.judge_changes else None
    relevance = RelevanceJudge(partial(ensure_relevance, fetch))
    # Without a judge the server still serves. Each tries again, and logs why it can't.
    for ensure in (ensure_relevance, *[ensure_judge] * bool(judge)):
        with suppress(SetupError):
            ensure(fetch)
    try:
        return Analyser(
            model,
            Parser(pipeline),
            validators,
            extraction.redact_credentials,
            reranker,
            judge,
            relevance,
        )
    except Exception as error:
        raise SetupError(
            f"The spaCy pipeline {pipeline} doesn't load: {error} "
            "Check SYNAPTOME_EXTRACTION_PIPELINE."
        ) from error


def _pipeline_entry(name: str, settings: FetchSettings) -> Path:
    return settings.cache / "spacy" / f"{name}-{_SPACY_SERIES}"


def hub_cache(settings: FetchSettings) -> Path:
    return settings.cache / "hub"


def _model_entry(role: _Role, model: str, settings: FetchSettings) -> Path:
    # A folder can be overwritten with another model under the same name.
    files = sorted(Path(model).rglob("*")) if Path(model).is_dir() else []
    state = [(str(file.resolve()), file.stat().st_mtime_ns) for file in files if file.is_file()]
    readable = re.sub(r"[^\w.-]", "-", Path(model).name)
    return settings.cache / f"{role.name}s" / f"{readable}-{digest(model, state)[:12]}"


def _ensure_model(role: _Role, model: str, settings: FetchSettings) -> Path:
    entry = _model_entry(role, model, settings)
    return ensure_entry(entry, lambda into: _export(role, model, into, settings))


def _export(role: _Role, model: str, into: Path, settings: FetchSettings) -> None:
    what = f"the {role.name}" if role in (_JUDGE, _RELEVANCE) else f"the {role.name} {model}"
    Console(stderr=True).print(f"Fetching and preparing {what}", markup=False)
    environment = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"}
    if settings.hub_mirror:
        environment["HF_ENDPOINT"] = settings.hub_mirror
    # -P, or a folder called `extraction` in the user's directory would be run instead.
    command = [sys.executable, "-P", "-m", role.exporter, model, hub_cache(settings), into]
    export = subprocess.run(
        list(map(str, command)), env=environment, stdout=subprocess.PIPE, text=True, check=False
    )
    if export.returncode:
        cause = export.stdout.strip()[-500:] or f"its process ended with {export.returncode}"
        raise SetupError(
            f"Couldn't prepare {what}: {cause}\n"
            f"Check {role.setting} and the network, or set SYNAPTOME_FETCH_HUB_MIRROR."
        )
