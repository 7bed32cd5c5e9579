"""How much is redacted in text that holds no credential, and how long that takes.

Usage: python -m benchmarks.redaction PATH... [--show]
A path is a file of conversations, or a folder of source code.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.conversations import read_conversations
from extraction.text.redaction import redact

_SOURCE = (".py", ".js", ".ts", ".go", ".java", ".c", ".h", ".rs", ".md", ".toml", ".yml")


def texts_at(path: Path) -> Iterator[str]:
    if path.is_file():
        yield from (turn.text for each in read_conversations(path) for turn in each.turns)
        return
    for file in sorted(path.rglob("*")):
        if file.suffix in _SOURCE and file.is_file():
            yield file.read_text("utf-8", errors="replace")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print each with what precedes it")
    arguments = parser.parse_args()
    redact("a-first-call-loads-the-rules")
    for path in arguments.paths:
        texts, changed, total, seconds = list(texts_at(path)), 0, 0, 0.0
        for text in texts:
            found: list[str] = []
            started = time.process_time()
            redact(text, found)
            seconds += time.process_time() - started
            changed, total = changed + bool(found), total + len(found)
            for secret in dict.fromkeys(found if arguments.show else ()):
                at = text.find(secret)
                print(f"  {text[max(0, at - 40) : at]!r} {secret[:50]!r}")
        lines = sum(text.count("\n") + 1 for text in texts)
        print(
            f"{path.name}: {total:,} redactions in {changed:,} of {len(texts):,} texts "
            f"({lines:,} lines), {seconds / len(texts) * 1000:.2f} ms a text"
        )


if __name__ == "__main__":
    main()
