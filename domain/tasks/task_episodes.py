"""The episode that a task and its scratchpad amount to, cut down to the limits of a memory."""

from collections.abc import Sequence
from dataclasses import replace

from domain.core.limits import Limits
from domain.tasks.episodes import Action, Episode, Outcome
from domain.tasks.working_memory import ScratchpadEntry, ScratchpadEntryKind, Task

_LESSON_LABEL = len("\nlesson: ")


def episode_of(task: Task, entries: Sequence[ScratchpadEntry], limits: Limits) -> Episode:
    """Makes an episode of a task. One that never got an outcome counts as partly done."""
    seconds = max(0, (task.ended_at - task.started_at).total_seconds()) if task.ended_at else None
    episode = Episode(
        task=task.goal,
        task_type=task.type,
        outcome=task.outcome or Outcome.PARTIAL,
        actions=_actions(entries, limits),
        seconds=seconds,
        tokens=task.tokens,
    )
    room = limits.text_characters - len(episode.text)
    return replace(episode, lessons=_lessons(entries, room, limits))


def _actions(entries: Sequence[ScratchpadEntry], limits: Limits) -> tuple[Action, ...]:
    """The latest. Once their arguments have used up the room, they keep only their names."""
    given = [
        Action(each.text, each.data) for each in entries if each.kind is ScratchpadEntryKind.ACTION
    ]
    actions, room = [], limits.details_bytes
    for action in given[-limits.episode_actions :]:
        room -= action.argument_bytes
        actions.append(action if room >= 0 else Action(action.name))
    return tuple(actions)


def _lessons(entries: Sequence[ScratchpadEntry], room: int, limits: Limits) -> tuple[str, ...]:
    """The latest that fit into `room` characters of the episode's text."""
    given = dict.fromkeys(
        each.text.strip()[: limits.query_characters]
        for each in entries
        if each.kind is ScratchpadEntryKind.LESSON
    )
    lessons = list(given)[-limits.list_items :]
    while lessons and sum(len(each) + _LESSON_LABEL for each in lessons) > room:
        del lessons[0]
    return tuple(lessons)
