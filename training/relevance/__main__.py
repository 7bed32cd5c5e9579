"""Trains the judge of relevance, and prints its figures on the scopes that were held out.

Usage: python -m training.relevance
"""

import argparse
import random
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.metrics import roc_auc_score

from benchmarks.reporting import print_heading, print_row
from benchmarks.scopes import LabelledScope, read_scopes
from extraction.models.embedder import Embedder
from extraction.models.reranker import OnnxScorer, RerankerManifest
from extraction.onnx_export.relevance import load_base, padded, prepare
from extraction.relevance.network import RelevanceNetwork
from extraction.relevance.pairs import ADAPTER, MOST_TOKENS
from synaptome.local.models import ensure_embedder, hub_cache
from synaptome.settings import Settings, load_settings
from training.descent import batched, descend
from training.relevance.changed import scopes_of_changes
from training.relevance.examples import Example, RankedScope, drawn, passages_of

FOLDER = Path(__file__).with_name("data")
_ONE_HELD_OUT_IN = 16
_RANK = 24
_RATE = 1.5e-3


def is_held_out(scope: LabelledScope) -> bool:
    return zlib.crc32(scope.title.encode()) % _ONE_HELD_OUT_IN == 0


def train(scopes: Sequence[LabelledScope], settings: Settings, epochs: int, seed: int) -> Any:
    chance, hub = random.Random(seed), hub_cache(settings.fetch)
    torch.manual_seed(seed)
    embedder = Embedder(
        settings.embedder, ensure_embedder(settings.embedder.model, settings.fetch), hub
    )
    ranked = [RankedScope.of(s, embedder.embed_queries, embedder.embed_passages) for s in scopes]
    base, tokenizer = load_base(hub)
    network = RelevanceNetwork(base, _RANK)

    def batches_of(_: int) -> list[list[Example]]:
        examples = [example for each in ranked for example in drawn(each, chance)]
        return batched(examples, lambda each: len(each.query + each.passage), chance)

    def loss_of(batch: list[Example]) -> Any:
        log_odds = network(**padded(tokenizer, [each[:2] for each in batch]))
        labels = torch.tensor([float(each.relevant) for each in batch])
        return torch.nn.functional.binary_cross_entropy_with_logits(log_odds, labels)

    descend(network, epochs, batches_of, loss_of, _RATE)
    return network.adapter()


def report(files: dict[str, list[LabelledScope]], scorer: OnnxScorer) -> None:
    print_heading("File", "Queries", "A needed memory is first", "Area: answered or not")
    for name, scopes in files.items():
        firsts, answered, best = [], [], []
        for scope in filter(is_held_out, scopes):
            for query in scope.queries:
                logits = scorer.score(query.text, passages_of(scope))
                answered.append(bool(query.needed))
                best.append(max(logits))
                if query.needed:
                    firsts.append(np.argmax(logits) + 1 in query.needed)
        if firsts:
            area = roc_auc_score(answered, best)
            print_row(name, len(best), f"{np.mean(firsts):.3f}", f"{area:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adapter", type=Path, default=ADAPTER, help="the file to write")
    parser.add_argument("--epochs", type=int, default=4, help="0 only measures")
    parser.add_argument("--seed", type=int, default=1)
    arguments, settings = parser.parse_args(), load_settings()
    files = {file.stem: read_scopes(file) for file in sorted(FOLDER.glob("*.txt"))}
    files["changes"] = list(scopes_of_changes(random.Random(arguments.seed)))
    if arguments.epochs:
        trained = [scope for scopes in files.values() for scope in scopes if not is_held_out(scope)]
        save_file(train(trained, settings, arguments.epochs, arguments.seed), arguments.adapter)
    with tempfile.TemporaryDirectory() as folder:
        prepare(str(arguments.adapter), hub_cache(settings.fetch), Path(folder))
        report(files, OnnxScorer(Path(folder), RerankerManifest(max_tokens=MOST_TOKENS)))


if __name__ == "__main__":
    main()
