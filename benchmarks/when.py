"""How often the first temporal fact dates a question. Usage: python benchmarks/when.py DATA..."""

import argparse
from datetime import date
from pathlib import Path

from benchmarks.conversations import Conversation, read_conversations
from benchmarks.harness import Api, add_store_option, load, scope_of, serving
from benchmarks.reporting import print_heading, print_row
from domain.knowledge.dates import DateSpan

_WEEK = 7
_FIRST_FACT = """query ($scope: String, $query: String!) {
  temporalFacts(scope: $scope, query: $query, first: 1) { nodes { when { start end } } } }"""


def is_right(found: DateSpan, expected: DateSpan) -> bool:
    """A wide span would overlap anything, so it may be no longer than the answer or a week."""
    return found.overlaps(expected) and found.days <= max(expected.days, _WEEK)


def measure(api: Api, conversation: Conversation) -> list[bool]:
    """One result for each question that has a `when`."""
    scope, results = scope_of(conversation), []
    for question in conversation.questions:
        if question.when:
            nodes = api(_FIRST_FACT, scope=scope, query=question.text)["nodes"]
            spans = [_span_of(node["when"]) for node in nodes]
            results.append(bool(spans) and is_right(spans[0], DateSpan(*question.when)))
    return results


def _span_of(when: dict[str, str]) -> DateSpan:
    return DateSpan(date.fromisoformat(when["start"]), date.fromisoformat(when["end"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="JSON Lines whose questions have `when`")
    add_store_option(parser)
    arguments = parser.parse_args()
    conversations = [
        conversation
        for path in arguments.data
        for conversation in read_conversations(path)
        if any(question.when for question in conversation.questions)
    ]
    if not conversations:
        parser.error("no question in the data has a `when`")
    with serving(arguments.store) as api:
        load(api, conversations)
        results = {each.id: measure(api, each) for each in conversations}
    results["all"] = [result for each in results.values() for result in each]
    print_heading("Conversation", "Questions", "Right")
    for name, each in results.items():
        print_row(name, len(each), f"{sum(each) / len(each):.1%}")


if __name__ == "__main__":
    main()
