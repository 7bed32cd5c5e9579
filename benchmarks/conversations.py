"""Reads conversations: our JSON Lines, or LoCoMo's own `locomo10.json`.

`notes.jsonl` has notes, code notes and documents in the same format, with no speakers or sessions.
It is invented, model-written and model-labelled.
"""

import json
import re
import sys
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

_LOCOMO_KINDS = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


class Turn(BaseModel, coerce_numbers_to_str=True):
    id: str
    session: str | None = None
    speaker: str | None = None
    at: datetime
    text: str


class Question(BaseModel, coerce_numbers_to_str=True):
    text: str
    kind: str
    evidence: list[str]
    when: tuple[date, date] | None = None


class Conversation(BaseModel, coerce_numbers_to_str=True):
    id: str
    turns: list[Turn]
    questions: list[Question]

    @property
    def answerable(self) -> list[Question]:
        return [question for question in self.questions if question.evidence]


def read_conversations(path: Path) -> list[Conversation]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        if text.lstrip().startswith("["):
            return [_from_locomo(sample) for sample in json.loads(text)]
        lines = filter(str.strip, text.split("\n"))
        return [Conversation.model_validate_json(line) for line in lines]
    except (OSError, ValueError, KeyError, ValidationError) as error:
        sys.exit(f"Can't read conversations from {path}: {type(error).__name__}: {error}")


def _from_locomo(sample: dict[str, Any]) -> Conversation:
    sessions = sample["conversation"]
    turns = []
    for number in sorted(int(key[8:]) for key in sessions if re.fullmatch(r"session_\d+", key)):
        stamp = sessions[f"session_{number}_date_time"]
        start = datetime.strptime(stamp, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for index, turn in enumerate(sessions[f"session_{number}"]):
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            turns.append(
                Turn(
                    id=turn["dia_id"],
                    session=str(number),
                    speaker=turn["speaker"],
                    at=start + timedelta(seconds=index),
                    text=turn["text"] + photo,
                )
            )
    known = {turn.id for turn in turns}
    questions = []
    for asked in sample["qa"]:
        # Some entries hold several ids in one string, or name a turn that doesn't exist.
        named = re.findall(r"D\d+:\d+", " ".join(asked.get("evidence", [])))
        evidence = sorted(known.intersection(named))
        if evidence and asked["category"] in _LOCOMO_KINDS:
            kind = _LOCOMO_KINDS[asked["category"]]
            questions.append(Question(text=asked["question"], kind=kind, evidence=evidence))
    return Conversation(id=sample["sample_id"], turns=turns, questions=questions)
