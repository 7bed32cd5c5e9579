"""What the clients asked for, and what they were told."""

import threading
from dataclasses import dataclass, field
from enum import Enum, auto

# With the largest batch, a scope stays below what one vector search returns.
_SCOPE_SIZE = 32
_PEOPLE = ("Ana Silva", "Ben Okafor", "Chen Wei", "Dora Kovacs", "Emil Novak")
_PLACES = ("Porto", "Lagos", "Oslo", "Lima", "Kyoto", "Quebec", "Cairo")


@dataclass(frozen=True)
class Note:
    """One version of a memory."""

    number: int
    revision: int = 1

    @property
    def word(self) -> str:
        """No other text has it."""
        digits = f"{self.number}a{self.revision}"
        return "zq" + digits.translate(str.maketrans("0123456789", "bcdfghjkmp")) + "x"

    @property
    def text(self) -> str:
        person = _PEOPLE[self.number % len(_PEOPLE)]
        place = _PLACES[(self.number + self.revision) % len(_PLACES)]
        return f"{person} lives in {place}. The parcel is marked {self.word}."


class Action(Enum):
    REMEMBER = auto()
    UPDATE = auto()
    ERASE = auto()


@dataclass
class Write:
    """One request, however often it was sent. A try that failed may have landed."""

    action: Action
    scope: str
    notes: list[Note]
    repeatable: bool = True
    """False if it gives no ids, so that each try may store its memories again."""
    tries: int = 0
    acknowledged: bool = False
    ids: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Call:
    started: float
    ended: float
    error: str | None


class History:
    def __init__(self) -> None:
        self.writes: list[Write] = []
        self.calls: list[Call] = []
        self._notes = 0
        self._numbering = threading.Lock()

    @property
    def acknowledged(self) -> int:
        """Each memory that was stored, revised or erased counts once."""
        return sum(len(write.notes) for write in self.writes if write.acknowledged)

    def new_notes(self, count: int) -> tuple[str, list[Note]]:
        """With their scope, which all clients share until it is full."""
        with self._numbering:
            first, self._notes = self._notes, self._notes + count
        return f"faults/{first // _SCOPE_SIZE}", [Note(first + n) for n in range(count)]
