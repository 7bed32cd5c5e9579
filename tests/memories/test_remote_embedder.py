from contextlib import closing

import pytest

from domain.core.endpoints import BadReply, EndpointAway
from domain.core.errors import SetupError
from extraction.analyser import Analyser
from extraction.models.embedder import Embedder
from extraction.models.remote_embedder import RemoteEncoder
from extraction.models.reranker import Reranker
from extraction.models.tokens import TokenCounter
from extraction.settings import EmbedderSettings
from services.memories.pending import finish_pending
from synaptome.local.cache import FetchSettings
from synaptome.local.models import ensure_endpoint
from synaptome.operations.doctor import CheckStatus, _embedding_endpoint
from synaptome.settings import load_settings
from tests.support.endpoint import Endpoint
from tests.support.harness import eventually


@pytest.fixture
def endpoint(server):
    encoder = server.resources.analyser.embedder.encoder

    def embed(request):
        vectors = enumerate(encoder.encode(request["input"]))
        return {"data": [{"index": n, "embedding": v.tolist()} for n, v in vectors][::-1]}

    with Endpoint(embed) as running:
        yield running


def load(endpoint, cache):
    settings = EmbedderSettings(url=endpoint.url, retry_seconds=0.01, batch_size=8)
    return Embedder(settings, ensure_endpoint(settings, FetchSettings(cache=cache)), cache)


def test_recall_goes_by_keyword_while_it_is_away(api, server, endpoint, tmp_path, monkeypatch):
    own, remote, embed = server.resources.analyser, load(endpoint, tmp_path), endpoint.behave
    assert remote.identity.fingerprint != own.embedder.identity.fingerprint
    unused = Reranker("none", lambda: tmp_path, tmp_path)
    with closing(Analyser(remote, own.parser, [], False, unused)) as analyser:
        # Its vectors are the model's own, so here it may stand in the model's slot.
        monkeypatch.setitem(vars(server.resources), "analyser", analyser)
        api.remember("The walrus sleeps on the ice", "Invoices go out on Fridays")
        assert len(endpoint.requests[-1]["input"]) == 2
        assert api.recalled("arctic sea mammal")[0] == "The walrus sleeps on the ice"

        failures = iter([(503, {})])
        endpoint.behave = lambda r: next(failures, None) or (endpoint.released.wait() and embed(r))
        (stored,) = api.remember("The kiln is cracked", fields="id pending")
        found = api.recall("kiln")
        assert stored["pending"] and found["keywordOnly"]
        assert found["hits"][0]["memory"]["id"] == stored["id"]
        assert not any("query: kiln" in each["input"] for each in endpoint.requests)

        endpoint.released.set()
        eventually(lambda: not api.recall("kiln")["keywordOnly"])
        server.run(finish_pending(server.resources))
        assert api.memory(stored["id"], "pending") == {"pending": False}


def test_only_a_first_start_needs_it(endpoint, tmp_path):
    settings = load_settings(embedder={"url": endpoint.url})
    first = load(endpoint, tmp_path)
    assert _embedding_endpoint(settings)[0] is CheckStatus.OK
    endpoint.behave = lambda _: (401, {})
    again = load(endpoint, tmp_path)
    assert (again.identity, again.baseline.spread) == (first.identity, first.baseline.spread)
    assert _embedding_endpoint(settings)[0] is CheckStatus.PROBLEM
    with pytest.raises(SetupError, match=r"401.*SYNAPTOME_EMBEDDER_URL"):
        load(endpoint, tmp_path / "empty")


@pytest.mark.parametrize(
    "vectors", [[[1]], [[1], [1, 2]], [[1], [0]], [[1], [1e300]], [[1], [float("nan")]], [[1], "a"]]
)
def test_an_unusable_reply_is_refused(vectors):
    reply = {"data": [{"embedding": vector} for vector in vectors]}
    with Endpoint(lambda _: reply) as endpoint, pytest.raises(BadReply):
        RemoteEncoder(EmbedderSettings(url=endpoint.url)).encode(["one", "two"])


@pytest.mark.parametrize("status", [500, 400])
def test_a_text_that_is_too_long_for_it_is_split_and_the_rest_go_on(endpoint, status):
    embed, texts = (
        endpoint.behave,
        ["The kiln is cracked. " * 40, *(f"Note {n}" for n in range(15))],
    )
    endpoint.behave = lambda r: (status, {}) if max(map(len, r["input"])) > 300 else embed(r)
    encoder = RemoteEncoder(EmbedderSettings(url=endpoint.url))
    vectors = encoder.encode(texts)
    assert len(vectors) == 16
    assert (vectors @ encoder.encode(["a broken kiln"])[0]).argmax() == 0


def test_a_500_for_everything_is_an_outage():
    with Endpoint(lambda _: (500, {})) as endpoint, pytest.raises(EndpointAway):
        RemoteEncoder(EmbedderSettings(url=endpoint.url)).request(["one", "two"])
    assert len(endpoint.requests) == 2


def test_tokens_are_counted_closely_without_a_tokenizer(server):
    prose = "Tove adopted a cat on Friday, and she plans to visit her brother in Lisbon. " * 7
    real = server.resources.analyser.embedder.tokens.count(prose)
    assert real <= TokenCounter("none", None).count(prose) <= 1.5 * real
