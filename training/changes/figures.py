"""How the trained models do on the held-out groups and chats, as int8 ONNX."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from benchmarks.reporting import print_heading, print_row
from domain.knowledge.changes import MARKING
from domain.memories.analysis import Vector
from extraction.changes.models import JudgeModels
from extraction.changes.small_talk import substance
from training.changes import examples, small_talk
from training.changes.data import Data, Group
from training.changes.examples import Example

_SCOPE = 40


def report(data: Data, models: JudgeModels, weights: NDArray[np.float32]) -> None:
    def embed(texts: Sequence[str]) -> Vector:
        return np.stack(models.embed(texts))

    def passes(text: str) -> bool:
        return substance(text, weights) >= 0

    for label, wanted in (("Statements", True), ("Small talk", False)):
        texts = [text for text, states, _ in small_talk.examples(data) if states == wanted]
        print(f"{label}: {np.mean(list(map(passes, texts))):.3f} of {len(texts)} pass the filter")
    found = _ranks([group for group in data.groups if group.changes], embed)
    print(f"The matcher has the replaced one among its 3 of {_SCOPE}: {np.mean(found < 3):.3f}\n")

    sets: dict[str, list[Example]] = defaultdict(list)
    for group in data.groups:
        sets[group.file] += examples.written(group)
    for chat in data.chats:
        sets["chats"] += examples.neighbours(chat, embed)
    print_heading("File", "Pairs", "Area under the ROC curve", "Changes marked", "Others marked")
    for name, pairs in sets.items():
        scores = np.array(models.score([each.pair for each in pairs]))
        changed, marked = np.array([each.changed for each in pairs]), scores >= MARKING
        shares = roc_auc_score(changed, scores), marked[changed].mean(), marked[~changed].mean()
        print_row(name, len(pairs), *(f"{share:.3f}" for share in shares))


def _ranks(groups: Sequence[Group], embed: examples.Embed) -> NDArray[np.int64]:
    ranks: list[int] = []
    for at in range(0, len(groups), _SCOPE):
        scope = groups[at : at + _SCOPE]
        cosines = (
            embed([g.changes[0] for g in scope])[:, :-1]
            @ embed([g.earlier for g in scope])[:, :-1].T
        )
        ranks += list((cosines > cosines.diagonal()[:, None]).sum(axis=1))
    return np.array(ranks)
