import asyncio
import threading
from contextlib import closing

import pytest

from domain.core.errors import SetupError, Unavailable
from extraction.models.loading import MANIFEST, ONNX_MODEL
from extraction.models.reranker import Reranker, RerankerManifest
from synaptome.local.models import ensure_reranker, reranker_entry
from synaptome.operations import doctor
from synaptome.settings import load_settings

QUERY = "Which city does Ana live in?"
PASSAGES = ["The invoice is overdue.", "Ana lives in Porto.", "Ana asked which city Ben lives in."]


@pytest.fixture(scope="module")
def settings():
    return load_settings()


@pytest.fixture(scope="module")
def prepared(settings):
    return ensure_reranker(settings.extraction.reranker, settings.fetch)


@pytest.fixture
def reranker_of(settings):
    return lambda fetch: closing(
        Reranker(settings.extraction.reranker, fetch, settings.fetch.cache / "hub")
    )


def test_the_servers_reranker_puts_the_answer_first(server):
    rerank = server.resources.analyser.rerank
    unrelated, answer, near_miss = server.run(rerank(QUERY, PASSAGES))
    assert answer > near_miss > unrelated
    assert answer > 1 and unrelated < -1, "they are logits"
    assert server.run(rerank(QUERY, PASSAGES[1:2])) == [answer], "whatever else is in the call"


def test_it_is_quantised(prepared):
    assert (
        RerankerManifest.model_validate_json((prepared / MANIFEST).read_bytes()).export_error
        is None
    )
    assert (prepared / ONNX_MODEL).stat().st_size < 40e6


def test_long_and_odd_texts_are_cut_to_fit(prepared, reranker_of):
    passages = ["Ana lives in Porto. " * 50_000, "", "東京🙂" * 5_000, "x" * 100_000]
    with reranker_of(lambda: prepared) as reranker:
        logits = asyncio.run(reranker.rerank(f"{QUERY} " * 1_000, passages))
    assert len(logits) == len(passages) and max(logits) == logits[0]


def test_first_calls_share_one_fetch_even_if_one_gives_up(prepared, reranker_of):
    fetches, may_finish = [], threading.Event()

    def fetch():
        fetches.append(threading.current_thread())
        may_finish.wait()
        return prepared

    async def race(reranker):
        assert await reranker.rerank(QUERY, []) == [] and not fetches
        quitter, *others = (asyncio.create_task(reranker.rerank(QUERY, PASSAGES)) for _ in range(4))
        await asyncio.to_thread(int)  # Lets each of them start.
        quitter.cancel()
        await asyncio.wait([quitter])
        may_finish.set()
        return await asyncio.gather(*others)

    with reranker_of(fetch) as reranker:
        first, second, third = asyncio.run(race(reranker))
    assert first == second == third
    assert len(fetches) == 1 and fetches != [threading.current_thread()]


def test_a_failed_fetch_is_tried_again(prepared, reranker_of, caplog):
    outages = [SetupError("the hub is away")]

    def fetch():
        if outages:
            raise outages.pop()
        return prepared

    with reranker_of(fetch) as reranker:
        with pytest.raises(Unavailable, match=r"ms-marco.* could not be fetched"):
            asyncio.run(reranker.rerank(QUERY, PASSAGES))
        assert "the hub is away" in caplog.text
        assert len(asyncio.run(reranker.rerank(QUERY, PASSAGES))) == len(PASSAGES)


@pytest.mark.slow
def test_a_failed_export_falls_back_on_a_model_that_agrees(prepared, reranker_of, tmp_path):
    failed = RerankerManifest(max_tokens=512, export_error="unsupported operator")
    (tmp_path / MANIFEST).write_text(failed.model_dump_json())
    with reranker_of(lambda: prepared) as onnx, reranker_of(lambda: tmp_path) as torch:
        quantised, exact = (asyncio.run(each.rerank(QUERY, PASSAGES)) for each in (onnx, torch))
    assert quantised == pytest.approx(exact, abs=1)


def test_doctor_tells_absent_from_damaged_from_ready(prepared, settings, tmp_path):
    assert doctor._reranker(settings)[0] is doctor.CheckStatus.OK
    fresh = load_settings(fetch={"cache": tmp_path})
    verdict, advice = doctor._reranker(fresh)
    assert verdict is doctor.CheckStatus.NOTE and "THOROUGH" in advice
    reranker_entry(fresh.extraction.reranker, fresh.fetch).mkdir(parents=True)
    assert doctor._reranker(fresh)[0] is doctor.CheckStatus.PROBLEM
