"""What episodes teach: the numbers behind it, and the procedure that a routine amounts to."""

from collections import Counter
from collections.abc import Callable, Sequence

from pydantic import Field

from domain.core.settings import Days, Fraction, OpenFraction, SettingsSection
from domain.tasks.episodes import Episode, Outcomes, Procedure

LESSON = "lesson"
"""The predicate of a fact that an episode's lesson became."""
_NAME_CHARACTERS = 120
_TRIGGER_STEPS = 50
_USUAL_WORD_SHARE = 0.6
_UNRELATED, _RIVAL = 0.7, 0.85
"""Shares of the best fit."""


class ExperienceSettings(SettingsSection):
    lesson_confidence: OpenFraction = Field(
        0.7, description="The confidence that one episode gives its lesson."
    )
    min_successes: int = Field(
        3, ge=2, description="Successes with the same steps that make a procedure."
    )
    min_success_rate: Fraction = Field(0.7, description="The success rate that they also need.")
    routine_episodes: int = Field(
        100, ge=2, description="The latest episodes with a procedure's steps that count for it."
    )
    reliability_weight: Fraction = Field(
        0.7, description="The share of a procedure's fit that depends on how reliable it is."
    )
    significance: OpenFraction = Field(
        0.03, description="The most that a reflection may risk finding anything in pure noise."
    )
    recent_days: Days = Field(
        7, description="The period whose changes a reflection reports, when it is given none."
    )
    baseline_days: Days = Field(30, description="How far before a period its baseline reaches.")


def match_score(
    fit: float, best_fit: float, outcomes: Outcomes, settings: ExperienceSettings
) -> float:
    """A procedure's score. Outcomes count only near the best fit, or a proven one always wins."""
    closeness = (fit / (best_fit or 1) - _UNRELATED) / (_RIVAL - _UNRELATED)
    reliability = outcomes.reliability * min(max(closeness, 0), 1)
    return fit * (1 - settings.reliability_weight * (1 - reliability))


def keeps_succeeding(outcomes: Outcomes, settings: ExperienceSettings) -> bool:
    rate = outcomes.success_rate or 0
    return outcomes.successes >= settings.min_successes and rate >= settings.min_success_rate


def procedure_from(
    successes: Sequence[Episode], min_sources: int, has_content: Callable[[str], object]
) -> Procedure:
    """Makes a procedure of one routine's episodes, from words that `min_sources` of them share.

    `has_content` says whether some words are more than stop words.
    """
    tasks = [set(_words(each.task)) for each in successes]
    counts = Counter(word for task in tasks for word in task)
    usual = {word for word, count in counts.items() if count >= _USUAL_WORD_SHARE * len(tasks)}
    if sum(usual <= task for task in tasks) < min_sources:
        usual = set.intersection(*tasks)
    model = next(each for each, task in zip(successes, tasks, strict=True) if usual <= task)
    shared = " ".join(word for word in model.task.split() if _plain(word) in usual)
    first_steps = ", ".join(model.steps[:_TRIGGER_STEPS])
    trigger = shared if has_content(shared) else model.task_type or first_steps
    name = f"{model.task_type or trigger[: _NAME_CHARACTERS // 2]}: {', '.join(model.steps)}"
    return Procedure(
        name=name[:_NAME_CHARACTERS], trigger=trigger, steps=model.steps, task_type=model.task_type
    )


def supports(episode: Episode, procedure: Procedure) -> bool:
    """Whether an episode of its routine has all of its words, and so may be its last source."""
    own = f"{episode.task} {episode.task_type or ''} {' '.join(episode.steps)}"
    return set(_words(procedure.trigger)) <= set(_words(own))


def _words(text: str) -> list[str]:
    return [_plain(word) for word in text.split()]


def _plain(word: str) -> str:
    return word.casefold().strip(".,;:!?")
