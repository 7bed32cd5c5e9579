"""Exporting a scope or a subtree as JSON Lines. It takes no lock, and holds a page at a time."""

from collections.abc import AsyncIterator

from domain.core.errors import InvalidInput
from domain.core.scopes import Reach
from domain.transfer.lines import FORMAT, VERSION, Checksum, line_of
from domain.transfer.records import EmbedderPart, ExportHeader, Record
from graph.transfer import export as stored
from graph.transfer.export import Export, working_memory
from graph.transfer.export_learning import learning
from services.resources import Caller

_CHUNK_BYTES = 2**17


def export(caller: Caller, path: str | None, reach: Reach, vectors: bool) -> AsyncIterator[bytes]:
    """Streams an export as chunks of whole lines. A refusal comes before the first."""
    if reach.upward:
        raise InvalidInput("An export never reaches an ancestor; reach must be SCOPE or SUBTREE")
    view, resources, now = caller.reading(path, reach), caller.resources, caller.now
    header = ExportHeader(
        format=FORMAT,
        version=VERSION,
        scope=view.scope.path,
        subtree=view.subtree,
        exported_at=now,
        embedder=EmbedderPart(**vars(resources.analyser.embedder.identity)) if vectors else None,
        extractor=resources.extractor,
    )
    source = Export(caller.database, view, caller.key.horizon, resources.slot.number, vectors, now)
    return _chunks(header, _records(source))


async def _chunks(header: ExportHeader, records: AsyncIterator[Record]) -> AsyncIterator[bytes]:
    checksum, chunk = Checksum(), bytearray(line_of(header.model_dump(mode="json")))
    checksum.add(bytes(chunk))
    async for record in records:
        line = line_of(record.as_json())
        checksum.add(line)
        chunk += line
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk + line_of(checksum.end))


async def _records(source: Export) -> AsyncIterator[Record]:
    """Yields the records so that none names a later one. Feedback spans scopes, so it is last."""
    current = None
    async for current, heading in stored.scopes(source):
        yield heading
        for part in (
            stored.rules(source, current),
            stored.sessions(source, current),
            stored.sources(source, current, heading.salt),
            stored.links(source, current),
            working_memory(source, current),
            stored.erased(source, current),
        ):
            async for record in part:
                yield record
    async for scope, heading in stored.scopes(source):
        async for record in learning(source, scope):
            if scope != current:
                current = scope
                yield heading
            yield record
