"""Reads the named queries and the migrations in `cypher/`."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import resources

_NAME = re.compile(r"^// name: (\w+)\n", re.MULTILINE)
_WRITING = re.compile(r"\b(CREATE|MERGE|SET|REMOVE|DELETE|DROP|db\.create)\b")
_PARTS = re.compile(r"^// parts: (.+)$", re.MULTILINE)
_PARAMETER = re.compile(r"\$(?=\w)")
_NO_AREAS = ("migrations", "explore")
_PREFIX = "CYPHER 25 "
_SLOTTED = re.compile(r"\b(embedding|sketch|(?:passage|cue|entity)_vectors)\b")
_AS_READ = ".* /* as read */"
MEMORY_PROPERTIES = (
    *("uid", "id", "scope", "externalId", "arrival", "revision", "position", "retryAt", "unjudged"),
    *("dates", "vitals", "text", "kind", "offset", "speaker", "session", "tags", "metadata"),
    *("expiresAt", "agentId", "runId", "givenImportance", "givenSalience", "givenDecayRate"),
    *("givenType", "givenEntities", "details", "unindexed", "author", "dateOrder"),
)
"""What `memory_from` needs. Queries that must be quick fetch these, in place of `_AS_READ`."""


@cache
def named_queries() -> dict[str, str]:
    """Each query's text, with its comments."""
    queries: dict[str, str] = {}
    folders = (each for each in resources.files("cypher").iterdir() if each.is_dir())
    for file in (f for each in folders if each.name not in _NO_AREAS for f in each.iterdir()):
        if file.name.endswith(".cypher"):
            _, *pieces = _NAME.split(file.read_text(encoding="utf-8"))
            for name, body in zip(pieces[::2], pieces[1::2], strict=True):
                if queries.setdefault(name, body) is not body:
                    raise ValueError(f"Two queries are named {name}")
    return queries


@cache
def batches() -> dict[str, list[str]]:
    """The parts of each query that is made of others."""
    found = {name: _PARTS.search(body) for name, body in named_queries().items()}
    return {name: parts[1].split() for name, parts in found.items() if parts}


@cache
def query_text(name: str, slot: int = 0) -> str:
    """A query for this embedder. Files name the first one's index, which can't be a parameter."""
    if parts := batches().get(name):
        calls = (_as_part(part, slot) for part in parts)
        return f"{_PREFIX}WITH true AS sent\n{''.join(calls)}RETURN *"
    (statement,) = _statements(named_queries()[name])
    statement = statement.replace(_AS_READ, ", ".join(f".{each}" for each in MEMORY_PROPERTIES))
    return _SLOTTED.sub(lambda match: in_slot(match[0], slot), statement)


@cache
def only_reads(name: str) -> bool:
    return not _WRITING.search(query_text(name))


def _as_part(name: str, slot: int) -> str:
    body = _PARAMETER.sub(f"${name}.", query_text(name, slot).removeprefix(_PREFIX))
    return f"CALL () {{\n{body}\n}}\n"


def vector_properties(slots: Iterable[int]) -> list[str]:
    """Where a passage keeps what the embedders of these slots made."""
    return [in_slot(name, slot) for slot in slots for name in ("embedding", "sketch")]


def in_slot(name: str, slot: int) -> str:
    return f"{name}_{slot}" if slot else name


@cache
def migrations() -> dict[int, list[str]]:
    """The statements that lead to each format, in order."""
    files = sorted((resources.files("cypher") / "migrations").iterdir(), key=lambda f: f.name)
    return {int(file.name[:3]): _statements(file.read_text(encoding="utf-8")) for file in files}


def _statements(text: str) -> list[str]:
    code = re.sub(r"^\s*//.*$", "", text, flags=re.MULTILINE)
    # A server that we don't configure defaults to Cypher 5.
    return [_PREFIX + part.strip() for part in code.split(";") if part.strip()]
