"""Ranges of days."""

from datetime import date

import strawberry
from strawberry import field

from domain import dates


@strawberry.type(description="A range of days: 'in May 2024' is 2024-05-01 to 2024-06-01.")
class DateSpan:
    start: date = field(description="The first day.")
    end: date = field(description="The day after the last.")

    @staticmethod
    def of(span: dates.DateSpan) -> "DateSpan":
        return DateSpan(start=span.start, end=span.end)
