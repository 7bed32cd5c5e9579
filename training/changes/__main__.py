"""Trains the filter of small talk, the matcher and the judge, and prints their figures.

Usage: python -m training.changes
"""

import argparse
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

from domain.memories.analysis import Vector
from extraction.changes.models import JUDGE, MATCHER, WEIGHTS, JudgeModels
from extraction.changes.networks import JudgeNetwork, MatcherNetwork
from extraction.changes.small_talk import FILE
from extraction.onnx_export.judge import load_base, prepare
from synaptome.local.models import hub_cache
from synaptome.settings import load_settings
from training.changes import figures, judge, matcher, small_talk
from training.changes.data import Data, read_split


def train(data: Data, hub: Path, into: Path, epochs: int, seed: int) -> None:
    chance = random.Random(seed)
    torch.manual_seed(seed)
    np.save(into / FILE, small_talk.fit(data).astype(np.float16))

    base, matcher_tokenizer = load_base(MATCHER, hub)
    matching = MatcherNetwork(base, matcher.RANK)
    matcher.train(matching, matcher_tokenizer, data, chance)
    save_file(matching.adapter(), into / MATCHER.adapter)

    def embed(texts: Sequence[str]) -> Vector:
        with torch.no_grad():
            return np.asarray(matcher.embed(matching, matcher_tokenizer, texts))

    base, tokenizer = load_base(JUDGE, hub)
    judging = JudgeNetwork(base, judge.RANK)
    judge.train(judging, tokenizer, data, embed, epochs, chance)
    save_file(judging.adapter(), into / JUDGE.adapter)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=Path, default=WEIGHTS, help="the folder to write")
    parser.add_argument("--epochs", type=int, default=3, help="of the judge; 0 only measures")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    hub, (trained, held_out) = hub_cache(load_settings().fetch), read_split()
    if arguments.epochs:
        arguments.weights.mkdir(parents=True, exist_ok=True)
        train(trained, hub, arguments.weights, arguments.epochs, arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        prepare(arguments.weights, hub, Path(folder))
        figures.report(held_out, JudgeModels(Path(folder)), np.load(arguments.weights / FILE))


if __name__ == "__main__":
    main()
