"""Makes scopes out of the questions that come with the data on changes."""

import random
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from benchmarks.scopes import LabelledScope, Note, Query
from training.changes.data import Later

FILE = Path(__file__).parents[1] / "changes" / "data" / "mixed.jsonl"
_GROUPS_IN_A_SCOPE = 24


class AskedGroup(BaseModel):
    domain: str
    earlier: str
    question: str
    later: list[Later]


def scopes_of_changes(chance: random.Random) -> Iterator[LabelledScope]:
    """Two scopes for each run of groups. What one of them tells, the other leaves untold."""
    lines = filter(str.strip, FILE.read_text(encoding="utf-8").split("\n"))
    groups = sorted(map(AskedGroup.model_validate_json, lines), key=lambda group: group.domain)
    for start in range(0, len(groups), _GROUPS_IN_A_SCOPE):
        for half in (0, 1):
            scope = LabelledScope(f"changes {start}")
            for place, group in enumerate(groups[start : start + _GROUPS_IN_A_SCOPE]):
                changes = [each.text for each in group.later if each.changed]
                others = [each.text for each in group.later if each.kind == "other"]
                is_told = place % 2 == half
                told = [group.earlier, *chance.sample(changes, min(1, len(changes)))]
                texts = told if is_told else others[: chance.random() < 0.3]
                notes = [Note(len(scope.notes) + n, text) for n, text in enumerate(texts, 1)]
                scope.notes.extend(notes)
                needed = [note.number for note in notes if is_told]
                scope.queries.append(Query("fact", group.question, needed, []))
            yield scope
