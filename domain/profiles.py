"""What is known of a person, read from the facts that hold now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.facts import Fact, TemporalFact
from domain.roles import USERS


@dataclass(frozen=True, kw_only=True)
class Profile:
    """The surest facts come first, and the latest events."""

    name: str
    aliases: list[str]
    attributes: list[Fact]
    preferences: list[Fact]
    people: list[Fact]
    events: list[TemporalFact]
    truncated: bool

    @property
    def markdown(self) -> str:
        # "User" is a role, so they go by what they said that they are called.
        is_role = self.name.lower() in USERS
        called = max(self.aliases, key=len, default="The user") if is_role else self.name

        def sentences(facts: Sequence[Fact]) -> list[str]:
            named = (replace(f, subject=called) if f.subject == self.name else f for f in facts)
            return [fact.sentence for fact in named if fact.object != fact.subject]

        sections = {
            "Attributes": sentences(self.attributes),
            "Preferences": sentences(self.preferences),
            "People": sentences(self.people),
            "Events": [
                f"{'Said on ' * (not e.dated)}{e.when.start}: {e.text}" for e in self.events
            ],
        }
        blocks, shown = [f"# {_one_line(called)}"], set[str]()
        for title, lines in sections.items():
            if new := [line for line in dict.fromkeys(map(_one_line, lines)) if line not in shown]:
                blocks += [f"## {title}", "\n".join(f"- {line}" for line in new)]
                shown.update(new)
        return "\n\n".join(blocks) + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())
