"""What each family of claim rules adds: the facts that are lost when it is switched off."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from unittest.mock import patch

from benchmarks.conversations import read_conversations
from benchmarks.facts import wording_of
from benchmarks.reporting import print_heading, print_row
from benchmarks.samples import load_parser
from domain.knowledge.dates import DateMention
from domain.memories.analysis import AnalysisInput
from domain.memories.messages import voice_of
from extraction.claims import finder
from extraction.dates.finder import dates_in
from extraction.parser import Parser, pieces_of
from extraction.text.passages import TextStretch
from extraction.text.utterance import Utterance

FAMILIES = (
    "findings_of",
    "identity_findings",
    "equations",
    "presupposed_by",
    "tools",
    "note_clauses",
    "other_names",
    "instructions",
    "methods",
)
"""The functions of `extraction.claims.finder` that each stand for one."""

Parsed = list[tuple[Utterance, list[DateMention]]]


def parse(parser: Parser, inputs: Iterable[AnalysisInput]) -> Parsed:
    pieces = [p for each in inputs for p in pieces_of(each, [TextStretch(0, each.text)]).values()]
    docs = parser.nlp.pipe(piece.text for piece in pieces)
    utterances = [Utterance(doc, *piece[1:]) for doc, piece in zip(docs, pieces, strict=True)]
    return [(each, dates_in(each)) for each in utterances]


def facts_in(parsed: Parsed) -> set[tuple[str, str]]:
    """Each fact, with the text that it came from."""
    found = ((claim, each) for each, dates in parsed for claim in finder.claims_in(each, dates))
    return {(wording_of(claim), each.doc.text) for claim, each in found}


def lost_without(family: str, parsed: Parsed, every: set[tuple[str, str]]) -> list[tuple[str, str]]:
    with patch.object(finder, family, lambda *_: iter(())):
        return sorted(every - facts_in(parsed))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, nargs="+", help="conversations, as JSON Lines")
    arguments.add_argument("--show", action="store_true", help="print each fact, to judge it")
    given = arguments.parse_args()
    turns = [t for path in given.data for each in read_conversations(path) for t in each.turns]
    parsed = parse(
        load_parser(),
        (
            AnalysisInput(t.speaker, t.text, t.at.isoformat(), voice=voice_of(t.speaker))
            for t in turns
        ),
    )
    every = facts_in(parsed)
    print_heading("Family", f"Facts lost, of {len(every)} in {len(turns)} turns")
    for family in FAMILIES:
        lost = lost_without(family, parsed, every)
        print_row(family, len(lost))
        for fact, text in lost if given.show else ():
            print(f"    {fact}    <- {text!r}")


if __name__ == "__main__":
    main()
