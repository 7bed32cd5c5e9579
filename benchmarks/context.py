"""Evidence inside a context, and empty contexts for unrelated questions, through HTTP.

Usage: python benchmarks/context.py DATA DATA
"""

import argparse
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.conversations import Conversation, read_conversations
from benchmarks.harness import Api, add_store_option, load, scope_of, serving
from benchmarks.reporting import grouped, print_heading, print_row

_CONTEXT = """query ($scope: String, $query: String!, $maxTokens: Int!) {
  context(scope: $scope, query: $query, maxTokens: $maxTokens) {
    tokens sources { externalId } } }"""


def measure(
    api: Api, conversations: Sequence[Conversation], max_tokens: int
) -> dict[str, list[tuple[float, int, int]]]:
    """For each kind of question, and for all: each one's share of evidence, tokens and sources."""
    results = []
    for conversation in conversations:
        scope = scope_of(conversation)
        for question in conversation.answerable:
            context = api(_CONTEXT, scope=scope, query=question.text, maxTokens=max_tokens)
            evidence, sources = set(question.evidence), context["sources"]
            found = evidence.intersection(source["externalId"] for source in sources)
            share = len(found) / len(evidence)
            results.append((question.kind, (share, context["tokens"], len(sources))))
    return grouped(results)


def empty_share(
    api: Api, asking: Sequence[Conversation], others: Sequence[Conversation], max_tokens: int
) -> float:
    """Puts each question to one of the `others`, in turn."""
    questions = [question.text for each in asking for question in each.questions]
    tokens = [
        api(_CONTEXT, scope=scope, query=question, maxTokens=max_tokens)["tokens"]
        for question, scope in zip(questions, cycle(map(scope_of, others)))
    ]
    return tokens.count(0) / len(tokens)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs=2, help="two files on different subjects")
    parser.add_argument("--max-tokens", type=int, default=1000)
    add_store_option(parser)
    arguments = parser.parse_args()
    files = [(path, read_conversations(path)) for path in arguments.data]
    with serving(arguments.store) as api:
        for _, conversations in files:
            load(api, conversations)
        for (path, conversations), (other, others) in zip(files, reversed(files), strict=True):
            print(f"\n{path.name}, in {arguments.max_tokens} tokens\n")
            print_heading("Kind", "Questions", "Evidence", "Mean tokens", "Mean sources")
            for kind, results in measure(api, conversations, arguments.max_tokens).items():
                share, tokens, sources = np.mean(results, axis=0)
                print_row(kind, len(results), f"{share:.3f}", f"{tokens:.0f}", f"{sources:.1f}")
            empty = empty_share(api, conversations, others, arguments.max_tokens)
            print(f"\nEmpty when its questions are put to {other.name}: {empty:.1%}")


if __name__ == "__main__":
    main()
