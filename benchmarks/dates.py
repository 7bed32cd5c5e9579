"""How often the first date is an accepted reading. Usage: python benchmarks/dates.py DATA"""

import argparse
import sys
from datetime import date, datetime
from pathlib import Path

from pydantic import BaseModel

from benchmarks.samples import load_parser


class Case(BaseModel):
    text: str
    said_at: datetime
    readings: list[tuple[date, date]]


def read_cases(path: Path) -> list[Case]:
    try:
        lines = filter(str.strip, path.read_text(encoding="utf-8-sig").split("\n"))
        cases = [Case.model_validate_json(line) for line in lines]
    except (OSError, ValueError) as error:
        sys.exit(f"Can't read date cases from {path}: {type(error).__name__}: {error}")
    return cases or sys.exit(f"{path} has no date cases.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="JSON Lines of text, said_at and readings")
    parser.add_argument("--misses", action="store_true", help="list the cases that were missed")
    arguments = parser.parse_args()
    cases = read_cases(arguments.data)
    reader, right = load_parser(), 0
    for case in cases:
        dates = reader.read(case.text, None, case.said_at).dates
        if dates and (dates[0].span.start, dates[0].span.end) in case.readings:
            right += 1
        elif arguments.misses:
            found = [f"{each.text}: {each.span.start} to {each.span.end}" for each in dates]
            print(f"{case.text!r} on {case.said_at.date()} gave {found}")
    print(f"{arguments.data.name}: {right} of {len(cases)} right, {right / len(cases):.1%}")


if __name__ == "__main__":
    main()
