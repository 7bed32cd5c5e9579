"""Changing the embedder or the extractor, by starting another server on the same Neo4j."""

from contextlib import closing
from copy import copy
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from domain.core.errors import SetupError
from domain.core.scopes import Scope
from extraction.analyser import Analyser
from extraction.models.embedder import MANIFEST, Embedder, Manifest
from extraction.models.reranker import Reranker
from extraction.parser import Parser, identify
from extraction.relevance.judge import RelevanceJudge
from extraction.settings import EmbedderSettings
from services.memories import rereading
from services.memories.pending import finish_pending, reembed_all, reembed_batch
from synaptome.local.cache import FetchSettings
from synaptome.local.models import ensure_embedder, ensure_endpoint, ensure_relevance
from synaptome.settings import load_settings
from tests.support.endpoint import Endpoint
from tests.support.harness import said
from tests.support.sockets import Replica
from tests.support.transfers import fill, mutate, view

WALRUS = "The walrus sleeps on the ice"


@pytest.fixture
def start(server, stack, tmp_path):
    """Starts a server with other models. Afterwards the store has the tests' own again."""
    own = server.resources.analyser

    def started(embedder=own.embedder, parser=own.parser):
        unused = Reranker("none", lambda: tmp_path, tmp_path)
        relevance = RelevanceJudge(lambda: ensure_relevance(server.settings.fetch))
        analyser = stack.enter_context(
            closing(Analyser(embedder, parser, [], False, unused, relevance=relevance))
        )
        resources = replace(server.resources, analyser=analyser)
        replica = Replica(
            SimpleNamespace(**vars(server) | {"resources": resources}, run=server.run)
        )
        stack.callback(replica.stop)
        return replica

    yield started
    started()
    server.run(reembed_all(server.resources))
    server.run(rereading.reread_all(server.resources))


@pytest.fixture
def narrow(server, stack, tmp_path):
    """The real model behind an endpoint that keeps 256 of its dimensions."""
    encoder = server.resources.analyser.embedder.encoder

    def embed(request):
        return {"data": [{"embedding": v[:256].tolist()} for v in encoder.encode(request["input"])]}

    settings = EmbedderSettings(url=stack.enter_context(Endpoint(embed)).url)
    return Embedder(settings, ensure_endpoint(settings, FetchSettings(cache=tmp_path)), tmp_path)


def status(api, model, running):
    found = api(f"{{ {model} {{ {running} superseded progress {{ done total }} }} }}")
    return found[running], found["superseded"], *found["progress"].values()


def test_a_changed_embedder_is_never_mixed_and_keeps_what_was_learned(
    api, server, start, narrow, caplog, monkeypatch
):
    def vectors():
        rows = server.cypher(
            "MATCH (p:Passage|Cue) WHERE p.scope STARTS WITH $tenant "
            "UNWIND [k IN keys(p) WHERE k STARTS WITH 'embedding'] AS slot "
            "RETURN size(p[slot]) AS size, count(*) AS count",
            tenant=api.tenant,
        )
        return {row["size"]: row["count"] for row in rows}

    def bookmark():
        return server.cypher("MATCH (s:Store) RETURN s.reembedAfter AS after")[0]["after"]

    api.remember(WALRUS, {"id": "pager", "text": "Ring 555"}, *(f"Note {n}" for n in range(8)))
    api.feedback("HELPFUL", ["pager"], query="Who is on call?")
    learned = api.edges(), api.memory("pager", "reputation { helpful }")

    second = start(narrow)
    assert "The embedder changed" in caplog.text
    assert status(second.client(api), "embedder", "reembedding") == (True, False, 0, 10)
    assert second.client(api).recalled("walrus")[0] == WALRUS
    with monkeypatch.context() as patch:
        patch.setattr("services.memories.pending._BATCH", 4)
        assert server.run(reembed_batch(second.resources))
    reached, again = bookmark(), start(narrow)
    current = again.client(api)
    assert bookmark() == reached != "", "a restart resumes"
    assert current("{ verify { sound } }") == {"sound": True}
    server.run(reembed_all(again.resources))
    assert status(current, "embedder", "reembedding") == (False, False, 10, 10)
    assert vectors() == {256: 11}
    assert current.recalled("arctic sea mammal")[0] == WALRUS
    assert current.recalled("Who is on call?")[0] == "Ring 555"
    assert (current.edges(), current.memory("pager", "reputation { helpful }")) == learned

    # The first server still runs, with the first model.
    assert status(api, "embedder", "reembedding")[1]
    assert api.recalled("walrus")[0] == WALRUS
    assert api.remember("From a stale server", fields="pending") == [{"pending": True}]
    assert not server.run(reembed_batch(server.resources))
    assert server.run(finish_pending(server.resources)) == 0
    server.run(finish_pending(again.resources))
    assert vectors() == {256: 12}


def test_new_rules_read_all_again_and_keep_what_was_learned(api, server, clock, start, monkeypatch):
    fill(api, clock)
    before, parser = view(api, "shop"), copy(server.resources.analyser.parser)
    monkeypatch.setattr("extraction.parser.RULES", 1_000)
    parser.identity = identify(parser.nlp)
    second = start(parser=parser)
    running, _, done, total = status(second.client(api), "extractor", "rereading")
    assert (running, done) == (True, 0)

    server.run(rereading.reread(second.resources, Scope(api.tenant, "shop"), ["cat", "fix"]))
    again = start(parser=parser)
    assert status(again.client(api), "extractor", "rereading") == (True, False, 2, total)
    with monkeypatch.context() as patch:
        patch.setattr(again.resources.analyser.embedder, "embed_passages", None)
        assert server.run(rereading.reread_all(again.resources)) is None
    assert status(again.client(api), "extractor", "rereading") == (False, False, total, total)
    assert view(again.client(api), "shop") == before

    # The first server still writes, and leaves the other's work alone.
    api.remember("Tove works at Zentrix")
    assert not server.run(rereading.any_due(server.resources))
    assert status(api, "extractor", "rereading") == (False, True, 1, total + 1)
    server.run(rereading.reread_all(again.resources))
    assert status(again.client(api), "extractor", "rereading")[2] == total + 1


def test_facts_follow_the_pipeline_and_callers_verdicts_stay(
    api, server, start, tmp_path, monkeypatch
):
    def write(client, text):
        mutate(
            client, f'writeDocument(uri: "resources/a.md", document: {{text: "{text}"}}) {{ uri }}'
        )

    api.remember(
        said("Ana lives in Porto", "2025-01-01"), said("Bruno works at Zentrix", "2025-01-02")
    )
    (job,) = api.facts("id", subject="Bruno")
    mutate(api, f'retractFact(id: "{job["id"]}") {{ id }}')
    api.assert_fact("Kestrel", "owner", "Dara")
    type(server.resources.analyser.parser.nlp)().to_disk(tmp_path / "blank")

    blank = start(parser=Parser(tmp_path / "blank"))
    server.run(rereading.reread_all(blank.resources))
    write(blank.client(api), "# One\\nTove lives in Oslo.\\n# Two\\nDraft.")
    assert api.facts() == ["Kestrel owner Dara"]

    own = start()
    write(api, "# One\\nTove lives in Oslo.\\n# Two\\nDone.")
    assert "Tove lives_in Oslo" in api.facts(), "a rewrite reuses no other extractor's reading"
    with monkeypatch.context() as patch:
        patch.setattr(own.resources.analyser.parser, "parse", None)
        server.run(rereading.reread_all(own.resources))
    assert api.memory("Ana lives in Porto", "pending") == {"pending": True}
    server.run(finish_pending(own.resources))
    assert api.facts() == ["Ana lives_in Porto", "Kestrel owner Dara", "Tove lives_in Oslo"]
    assert api("{ verify { sound } }") == {"sound": True}


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_folder_without_a_model_is_a_clear_error(tmp_path):
    with pytest.raises(SetupError, match="SYNAPTOME_EMBEDDER_MODEL"):
        ensure_embedder(str(tmp_path), load_settings().fetch)
