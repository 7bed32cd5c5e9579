"""An episode, which is one attempt at a task, and a procedure, which is steps to take."""

import json
import math
from dataclasses import dataclass
from enum import Enum
from itertools import groupby
from typing import Any

from domain.core.checks import check_metadata, check_name, check_text
from domain.core.digests import digest
from domain.core.errors import InvalidInput
from domain.core.limits import Limits

_LONGEST_SECONDS = 100 * 366 * 86_400


class Outcome(Enum):
    SUCCESS = "success"
    PARTIAL = "partial"
    FAILURE = "failure"

    @property
    def credit(self) -> float:
        return _CREDITS[self]


_CREDITS = {Outcome.SUCCESS: 1.0, Outcome.PARTIAL: 0.5, Outcome.FAILURE: 0.0}


@dataclass(frozen=True)
class Outcomes:
    """How some attempts ended."""

    successes: int = 0
    partials: int = 0
    failures: int = 0

    @classmethod
    def of(cls, outcomes: list[Outcome]) -> "Outcomes":
        return cls(*map(outcomes.count, Outcome))

    @property
    def count(self) -> int:
        return self.successes + self.partials + self.failures

    @property
    def success_rate(self) -> float | None:
        return self._credit / self.count if self.count else None

    @property
    def reliability(self) -> float:
        """The rate's posterior mean under a flat prior, less one standard deviation."""
        mean = (self._credit + 1) / (self.count + 2)
        return mean - math.sqrt(mean * (1 - mean) / (self.count + 3))

    @property
    def _credit(self) -> float:
        return self.successes + Outcome.PARTIAL.credit * self.partials


@dataclass(frozen=True)
class Action:
    name: str
    arguments: Any = None

    @property
    def argument_bytes(self) -> int:
        """The size of its arguments as compact JSON."""
        if self.arguments is None:
            return 0
        return len(json.dumps(self.arguments, ensure_ascii=False, separators=(",", ":")).encode())


@dataclass(frozen=True, kw_only=True)
class Episode:
    task: str
    outcome: Outcome
    task_type: str | None = None
    actions: tuple[Action, ...] = ()
    seconds: float | None = None
    tokens: int | None = None
    lessons: tuple[str, ...] = ()

    @property
    def facets(self) -> list[tuple[str, str | None]]:
        return [("task type", self.task_type), ("outcome", self.outcome.value)]

    @property
    def steps(self) -> tuple[str, ...]:
        """Its actions' names, with immediate repeats counted once."""
        return tuple(name for name, _ in groupby(action.name for action in self.actions))

    @property
    def routine(self) -> str:
        """A key that is equal for episodes that took the same steps for the same type of task."""
        return digest(self.task_type, self.steps)

    @property
    def text(self) -> str:
        """What its memory says. Arguments and costs are left out, as they would drown the task."""
        lines = [
            ("task type", self.task_type),
            ("actions", ", ".join(self.steps)),
            ("outcome", self.outcome.value),
            *(("lesson", lesson) for lesson in self.lessons),
        ]
        return "\n".join([self.task, *(f"{label}: {value}" for label, value in lines if value)])

    def check(self, where: str, limits: Limits) -> None:
        check_text(self.task, f"{where}.task", limits, "query_characters")
        check_name(self.task_type, f"{where}.taskType", limits)
        limits.check("episode_actions", len(self.actions), f"The number of {where}.actions")
        size = 0
        for index, action in enumerate(self.actions):
            place = f"{where}.actions[{index}]"
            check_name(action.name, f"{place}.name", limits)
            check_metadata(action.arguments, f"{place}.arguments", limits, "details_bytes")
            size += action.argument_bytes
            limits.check("details_bytes", size, f"The size of {where}.actions' arguments")
        if self.seconds is not None and not 0 <= self.seconds <= _LONGEST_SECONDS:
            raise InvalidInput(f"{where}.durationSeconds must be between 0 and 100 years")
        if self.tokens is not None and not 0 <= self.tokens < 2**31:
            raise InvalidInput(f"{where}.tokens can't be negative, and must fit in 32 bits")
        limits.check("list_items", len(self.lessons), f"The number of {where}.lessons")
        for index, lesson in enumerate(self.lessons):
            check_text(lesson, f"{where}.lessons[{index}]", limits, "query_characters")


@dataclass(frozen=True, kw_only=True)
class Procedure:
    name: str
    trigger: str
    steps: tuple[str, ...]
    task_type: str | None = None

    @property
    def facets(self) -> list[tuple[str, str | None]]:
        return [("task type", self.task_type)]

    @property
    def text(self) -> str:
        steps = (f"{number}. {step}" for number, step in enumerate(self.steps, 1))
        return "\n".join([self.name, f"when: {self.trigger}", *steps])

    def check(self, where: str, limits: Limits) -> None:
        check_name(self.name, f"{where}.name", limits)
        check_text(self.trigger, f"{where}.trigger", limits, "query_characters")
        check_name(self.task_type, f"{where}.taskType", limits)
        if not self.steps:
            raise InvalidInput(f"{where}.steps is empty")
        limits.check("episode_actions", len(self.steps), f"The number of {where}.steps")
        for index, step in enumerate(self.steps):
            check_text(step, f"{where}.steps[{index}]", limits, "query_characters")
