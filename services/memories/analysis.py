"""Runs the models over new texts, sparing them what stored documents already hold."""

from collections.abc import Iterable, Sequence

from domain.documents.documents import Document
from domain.memories.analysis import Analysis, AnalysisInput, AnalysisMode
from domain.memories.memories import Memory
from graph.documents import folders
from services.resources import Resources


async def analyse(
    resources: Resources, said: Sequence[AnalysisInput], stored: Iterable[Memory], wait: bool = True
) -> dict[AnalysisInput, Analysis]:
    """Runs the models on texts, reusing what they found in the `stored` memories."""
    if not said:
        return {}
    earlier = [memory for memory in stored if isinstance(memory.content.details, Document)]
    known = await folders.known_passages(
        resources.database, resources.slot, resources.extractor, earlier
    )
    model = resources.analyser.analyse if wait else resources.analyser.outline

    async def read(texts: Sequence[AnalysisInput]) -> dict[AnalysisInput, Analysis]:
        return dict(zip(texts, await model(texts, known), strict=True)) if texts else {}

    # Equal records are read once, whenever each was made, unless they hold a date.
    timeless = {s: s._replace(at="") if s.handling is AnalysisMode.RECORD else s for s in said}
    samples = {key: each for each, key in timeless.items()}
    found = await read(list(samples.values()))
    for each, key in timeless.items():
        if not found[samples[key]].reading.dates:
            found[each] = found[samples[key]]
    return found | await read([each for each in said if each not in found])
