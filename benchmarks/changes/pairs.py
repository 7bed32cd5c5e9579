"""Reads pairs of an earlier and a later statement, each with the question that it answers."""

from pathlib import Path

from pydantic import BaseModel


class Pair(BaseModel):
    earlier: str
    later: str
    question: str
    changed: bool
    domain: str = "all"


def read_pairs(path: Path) -> list[Pair]:
    lines = filter(str.strip, path.read_text(encoding="utf-8-sig").split("\n"))
    return [Pair.model_validate_json(line) for line in lines]
