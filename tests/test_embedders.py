"""Changing the embedder changes the whole store, so these tests have a Neo4j of their own."""

import subprocess
import sys

import numpy as np
import pytest

from domain.errors import SetupError
from extraction.embedder import MANIFEST, Embedder, Manifest
from extraction.settings import EmbedderSettings
from services.pending import finish_pending, reembed_batch
from synaptome.local.models import ensure_embedder
from synaptome.settings import load_settings
from tests.harness import Api, LiveServer

SAME_SIZE = "sentence-transformers/all-MiniLM-L6-v2"
NARROWING = """
import sys, torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense
torch.manual_seed(0)
model = SentenceTransformer(sys.argv[1], cache_folder=sys.argv[2])
model.append(Dense(384, 256, bias=False, activation_function=torch.nn.Identity()))
model.save(sys.argv[3])
"""


@pytest.fixture(scope="module")
def other_size():
    """A model in a folder. It is kept in the cache, so that it is exported only once."""
    cache = load_settings().fetch.cache
    folder = cache / "test-models" / "narrow"
    if not (folder / "modules.json").exists():
        subprocess.run(
            [sys.executable, "-c", NARROWING, SAME_SIZE, cache / "hub", folder], check=True
        )
    return str(folder)


def test_a_changed_embedder_is_noticed_and_never_mixed(tmp_path, other_size, caplog):
    def restarted(name, model):
        connection = first.resources.database.settings
        neo4j = {"uri": connection.uri, "password": connection.password}
        return LiveServer(
            load_settings(data=tmp_path / name, neo4j=neo4j, embedder={"model": model})
        )

    def vectors(server):
        rows = server.cypher(
            "MATCH (p:Passage) UNWIND [k IN keys(p) WHERE k STARTS WITH 'embedding'] AS slot "
            "RETURN slot, size(p[slot]) AS size, count(*) AS count"
        )
        return {(row["slot"], row["size"]): row["count"] for row in rows}

    with LiveServer(load_settings(data=tmp_path / "first")) as first:
        api = first.new_tenant()
        walrus, *_ = api.remember("The walrus sleeps on the ice", *(f"Note {n}" for n in range(99)))

        with restarted("second", other_size) as second:
            assert "The embedder changed" in caplog.text
            assert Api(second.url, api.key)("{ embedder { reembedding } }") == {"reembedding": True}
            assert second.run(reembed_batch(second.resources))
        with restarted("second", other_size) as second:
            assert second.run(reembed_batch(second.resources))
            assert not second.run(reembed_batch(second.resources)), "it resumed where it was"
            assert vectors(second) == {("embedding_1", 256): 100}

        with restarted("third", SAME_SIZE) as third:
            current = Api(third.url, api.key)
            assert current.recall("walrus")["hits"][0]["memory"]["id"] == walrus["id"]
            while third.run(reembed_batch(third.resources)):
                pass
            assert vectors(third) == {("embedding_2", 384): 100}
            assert current.recall("arctic sea mammal")["hits"][0]["memory"]["id"] == walrus["id"]

            # The first server still runs, with the first model.
            assert api.recalled("walrus") == ["The walrus sleeps on the ice"]
            assert api.remember("From a stale server", fields="pending") == [{"pending": True}]
            assert first.run(finish_pending(first.resources)) == 0
            assert third.run(finish_pending(third.resources)) == 1
            assert vectors(third) == {("embedding_2", 384): 101}


def test_a_failed_export_falls_back_on_a_model_that_agrees(tmp_path):
    fetch, settings = load_settings().fetch, EmbedderSettings()
    exported = ensure_embedder(settings.model, fetch)
    manifest = Manifest.model_validate_json((exported / MANIFEST).read_bytes())
    assert (manifest.query_prefix, manifest.passage_prefix) == ("query: ", "passage: ")
    failed = manifest.model_copy(update={"export_error": "unsupported operator"})
    (tmp_path / MANIFEST).write_text(failed.model_dump_json())
    onnx, torch = (
        Embedder(settings, folder, fetch.cache / "hub") for folder in (exported, tmp_path)
    )
    assert (torch.encoder.runtime, torch.identity) == ("torch", onnx.identity)
    assert np.dot(*(model.embed_queries(["Where is Ana?"])[0] for model in (onnx, torch))) > 0.97


def test_a_folder_without_a_model_is_a_clear_error(tmp_path):
    with pytest.raises(SetupError, match="SYNAPTOME_EMBEDDER_MODEL"):
        ensure_embedder(str(tmp_path), load_settings().fetch)
